"""From an element's attributes to its state. Attributes that are not ours are the page's own business."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..dataset import Dataset, InputError
from ..files import reader
from ..lab import actions, links
from ..lab.kinds import written
from ..lab.settings import FIELDS, read
from ..lab.state import OWN, State
from ..models import MODELS
from ..work import Work, finish
from .session import Session

OF_DATA = ("data", "points", "packed", "x-column", "y-column")
# An element has no attributes for these choices, so it answers its own questions, and says so in a notice.
_DEFAULT_ANSWERS = {"missing": "none", "table": "1", "header_row": "0", "x_type": "date", "decimal": "."}


def data_address(given: Mapping[str, str]) -> str | None:
    """The URL of the author's file, if `data` is one. No preset has a dot or a slash in its name."""
    data = given.get("data", "")
    return data if "." in data or "/" in data else None


def state_of(given: Mapping[str, str]) -> State:
    """The state that attributes describe. A file that has yet to arrive starts with no points."""
    if "points" in given:
        rows = given["points"].replace(";", "\n")
        return links.restore(given, finish(_dataset(rows, "Inline points", given)))
    return links.restore(given, actions.NO_POINTS if data_address(given) else None)


def restarted(state: State, given: Mapping[str, str], fields: Mapping[str, str]) -> State:
    """The state of the attributes with `fields` on top. An author's file need not be fetched again."""
    merged = {**given, **fields}
    return links.restore(merged, state.source.dataset) if data_address(merged) else state_of(merged)


def first_state(given: Mapping[str, str], saved: str | None = None) -> tuple[State, str]:
    """The state to start in, and what was wrong with any attributes that had to be passed over."""
    if saved:
        return links.reopen(saved), ""
    sound, problems = dict(given), []
    for name in FIELDS.keys() & given.keys():
        try:
            read(name, given[name])
        except InputError as error:
            del sound[name]
            problems.append(str(error))
    try:
        state = state_of(sound)
    except InputError as error:
        state = actions.start(actions.NO_POINTS)
        problems.append(str(error))
    return state, " ".join(sorted(problems))


def apply(session: Session, name: str, value: str | None, given: Mapping[str, str]) -> bool:
    """Follow a change to one attribute, and say whether it was one of ours."""
    if name in OF_DATA:
        described = state_of(given)
        if "packed" in given:
            session.replace(described)
        else:
            own = described.source.name == OWN
            session.commit(
                _loaded(session, described.source.dataset if own else described.source.name, given)
            )
    elif name in FIELDS:
        usual = actions.defaults(session.state.data).value(FIELDS[name].key)
        session.configure({name: written(usual) if value is None else value})
    return name in OF_DATA or name in FIELDS


def load_file(session: Session, content: bytes, given: Mapping[str, str], first: bool) -> Work[None]:
    """Show the author's file, which may also be a saved lab."""
    if links.is_saved(content):
        state = actions.configure(
            links.reopen(content), {name: given[name] for name in FIELDS if name in given}
        )
    else:
        dataset = yield from _dataset(content, given["data"].partition("?")[0].rpartition("/")[2], given)
        state = _loaded(session, dataset, given)
    session.replace(state, undoable=not first)


def _loaded(session: Session, data: str | Dataset, given: Mapping[str, str]) -> State:
    """New data brings its own priors, split and level, except those that the author has set."""
    return actions.configure(actions.load(session.state, data), _afresh(given))


def _afresh(given: Mapping[str, str]) -> dict[str, str]:
    keys = {*actions.TIED_TO_DATA, "data_seed", *(model.knob.key for model in MODELS.values())}
    return {name: text for name, text in links.migrate_settings(given).items() if FIELDS[name].key in keys}


def _dataset(content: bytes | str, name: str, given: Mapping[str, str]) -> Work[Dataset]:
    answers: dict[str, Any] = {}
    notices: list[str] = []
    while True:
        columns, choices = (given.get("x-column"), given.get("y-column")), reader.Choices(**answers)
        reading = yield from reader.read_file.start(content, name, *columns, choices)
        if not (answer := _find_default_answer(problem := reading.problem)) or answer[0] in answers:
            break
        choice, value = answer
        answers[choice] = int(value) if choice == "header_row" else value
        notices.append(
            f"{str(problem).partition(' Choose ')[0]} It was read with {choice.replace('_', '-')} “{value}”."
        )
    dataset = reading.dataset_or_raise({"columns": "x-column and y-column"})
    return replace(dataset, about=replace(dataset.about, notices=(*notices, *dataset.about.notices)))


def _find_default_answer(problem: InputError | None) -> tuple[str, str] | None:
    """The choice and the value that keep the numbers as they are written. 1,234 has no such value."""
    if not isinstance(problem, reader.NeedsChoice):
        return None
    value = _DEFAULT_ANSWERS.get(problem.choice, "")
    return (problem.choice, value) if value in problem.answers else None
