"""Opening a user's file or pasted text. Until it has been read whole, the work on screen stays."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..dataset import Dataset, InputError
from ..files import reader
from ..files.choices import Choices
from ..lab import actions, links
from ..lab.state import OWN, Source
from ..work import Work
from .session import File, Session

COLUMN_FIELDS = {"x-column": "x", "t-column": "t"}
CHOICE_FIELDS = {f"read-{name.replace('_', '-')}": name for name in vars(Choices())}
FIELDS = COLUMN_FIELDS | CHOICE_FIELDS
# Pasted text with fewer rows is more likely a stray paste than a dataset, so it needs confirmation.
MIN_PASTED_ROWS = 3


def check_size(size: int, name: str) -> None:
    """Refuse a file before it is read into memory."""
    if size > reader.MAX_BYTES:
        raise InputError(
            f"“{name}” is {size / 2**20:,.1f} MB, and the limit is {reader.MAX_BYTES // 2**20} MB."
        )


def open_content(session: Session, content: bytes | str, name: str) -> Work[None]:
    """Load the points if there is no doubt about them. In any case, show how the file was read."""
    if links.is_saved(content):
        session.replace(links.reopen(content))
        session.drawer = None
        return
    file = yield from read(File(name, content))
    session.drawer, session.problem, session.note = "open", "", ""
    if file.reading and file.reading.problem and not (file.reading.preview.lines or file.reading.sheets):
        session.file = session.loaded_file
        raise InputError(f"“{name}” cannot be opened. {file.reading.problem}")
    _show(session, file, afresh=True)


def change(session: Session, field: str, value: str) -> Work[None]:
    """Take the value of one of FIELDS at once, and return the work of reading the file again."""
    if (file := session.file) and field in COLUMN_FIELDS:
        names = file.reading.table.columns if file.reading and file.reading.table else ()
        name = names[int(value)] if value.isdecimal() and int(value) < len(names) else reader.EVEN
        session.file = replace(file, x=name) if field == "x-column" else replace(file, t=name)
    elif file:
        session.file = replace(file, choices=_chosen(file.choices, CHOICE_FIELDS[field], value.strip()))
    if session.file:
        session.file, session.problem = replace(session.file, stale=True), ""
    return _read_again(session)


def use_columns(session: Session) -> Work[None]:
    """Load what the drawer shows, and close it."""
    if (file := session.file) is None:
        return
    if file.stale:
        file = yield from read(file)
    _show(session, replace(file, accepted=True))
    if file.reading and file.reading.dataset:
        session.drawer = None


def read(file: File) -> Work[File]:
    reading = yield from reader.read_file.start(
        file.content, file.name, file.x, file.t, file.choices, suggest=True
    )
    if reading.table and reading.columns:
        x, t = reading.columns
        file = replace(
            file, x=reader.EVEN if x is None else reading.table.columns[x], t=reading.table.columns[t]
        )
    return replace(file, reading=reading, stale=False)


def _read_again(session: Session) -> Work[None]:
    if session.file:
        _show(session, (yield from read(session.file)))


def _show(session: Session, file: File, afresh: bool = False) -> None:
    """Load the points, unless the user has yet to accept a pair of columns or a very short paste."""
    session.file, reading = file, file.reading
    if not (reading and reading.table and reading.dataset):
        return
    is_stray_paste = isinstance(file.content, str) and len(reading.table.body) < MIN_PASTED_ROWS
    if not file.accepted and (reading.table.needs_choice or is_stray_paste):
        return
    is_correction = (
        file.accepted and session.loaded_file is not None and session.loaded_file.content is file.content
    )
    if is_correction and session.state.data == OWN and session.state.about.name == file.name:
        _apply_correction(session, reading.dataset)
    elif afresh or not file.gave(session.state):
        session.commit(actions.load(session.state, reading.dataset, locked=True))
        session.typed["first-row"] = "1"
    session.file = session.loaded_file = replace(file, accepted=True)


def _apply_correction(session: Session, dataset: Dataset) -> None:
    """Load another reading of the loaded file. A sealed test set stays sealed, and any loss is reported."""
    state, settings, loaded = session.state, session.state.settings, session.state.source.dataset
    if np.array_equal(dataset.x, loaded.x) and np.array_equal(dataset.t, loaded.t):
        if dataset.about != loaded.about:
            session.commit(state._replace(source=Source(OWN, dataset)))
        return
    corrected = actions.load(state, dataset, locked=True)
    if settings.test == "sealed":
        corrected = actions.change(
            corrected, test="sealed", test_set=settings.test_set, data_seed=settings.data_seed
        )
    is_edited = not actions.reset(state).points.same_as(state.points)
    is_redrawn = settings.test == "sealed" and not np.array_equal(
        corrected.points.sealed, state.points.sealed
    )
    losses = {
        "your edits were discarded": is_edited,
        "the test set was drawn and sealed again": is_redrawn,
        "the revealed test set was put back": settings.test == "revealed",
    }
    session.commit(corrected)
    session.typed["first-row"] = "1"
    if lost := " and ".join(text for text, applies in losses.items() if applies):
        session.problem = f"The points were read again, so {lost}. Undo goes back. {session.problem}".strip()


def _chosen(choices: Choices, name: str, text: str) -> Choices:
    changes: dict[str, Any] = {name: text or None}
    if name in ("sheet", "table"):  # Each has its own rows.
        changes = {"header_row": None, "table": None} | changes
    elif name == "header_row" and text.isdecimal() and len(text) < 9:
        changes[name] = int(text)
    return replace(choices, **changes)
