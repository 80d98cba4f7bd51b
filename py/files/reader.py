"""From a user's file or pasted text to a table, and on to points."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..dataset import Dataset, InputError
from ..formatting import counted
from ..work import Work, pausable
from .choices import AUTOMATIC, Choices, NeedsChoice
from .delimited import split_text
from .grid import MAX_BYTES, Grid
from .lists import read_lists
from .packs import is_workbook
from .points import REASONS, convert
from .preview import FAULT, Preview, preview
from .shapes import quoted, without_marks
from .table import Table
from .tabulation import lay_out

__all__ = ["EVEN", "MAX_BYTES", "Choices", "NeedsChoice", "Reading", "Table", "read_file", "read_table"]

EVEN = ""
"""In place of a column's name for x: evenly spaced inputs."""
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# A table has too few words for the library's language statistics, which mistake even valid UTF-8.
_DETECT: dict[str, Any] = {"cp_isolation": _ENCODINGS, "steps": 1, "chunk_size": 1, "threshold": 100.0}
_OTHER_FILES = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0"
    rb"|....ftyp(hei|avi|mif)|(<\?xml[^>]*>\s*)?<svg",
    "a PDF document": rb"%PDF-",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!",
    "a web page": rb"(?i:\s*<(!doctype html|html))",
}


@dataclass(frozen=True, eq=False)
class Reading:
    """As much as could be read. There is either a `dataset` or a `problem`."""

    preview: Preview
    found: Choices
    """Each choice as it was made, or None where it did not arise."""
    sheets: tuple[str, ...] = ()
    table: Table | None = None
    columns: tuple[int | None, int] | None = None
    dataset: Dataset | None = None
    problem: InputError | None = None

    def dataset_or_raise(self, hints: Mapping[str, str]) -> Dataset:
        """For callers that cannot ask. `hints` says how their users make each choice."""
        if isinstance(problem := self.problem, NeedsChoice) and problem.choice in hints:
            message, choice = str(problem), problem.choice
            ending = ". To leave it out, name it" if choice == "missing" else ". Choose"
            ending = "" if ". Choose " in message else ending  # It may ask for the choice already.
            if ". Choose from " not in message and not (ending and choice == "columns"):
                raise NeedsChoice(f"{message[:-1]}{ending} with {hints[choice]}.", choice, problem.answers)
        if self.dataset is None:
            raise self.problem or AssertionError
        return self.dataset

    def summary(self) -> str:
        """What was read, and how much was left out."""
        if not (self.table and self.columns and self.dataset):
            return ""
        table, count = self.table, len(self.dataset.x)
        line = "column" if table.grid.transposed else "row"
        first, last = (table.grid.numbers[table.body[end]] for end in (0, -1))
        names = " and ".join(quoted(table.columns[index]) for index in self.columns if index is not None)
        sheet = f" of the sheet {quoted(self.found.sheet or '')}" * (len(self.sheets) > 1)
        sheet = f" (table {table.choices.table} of {len(table.tables)})" * (len(table.tables) > 1) + sheet
        header = f", with the titles in row {self.found.header_row}" * bool(self.found.header_row)
        text = f"Read {counted(count, 'point')} from {names}, {line}s {first} to {last}{sheet}{header}."
        counts = dict(self.preview.left_out)
        parts = [f"{counts[why]:,} {REASONS[why][counts[why] > 1]}" for why in REASONS if why in counts]
        return f"{text} Left out: {', '.join(parts).replace('row', line)}." if parts else text


@pausable
def read_table(content: bytes | str, name: str, choices: Choices = AUTOMATIC) -> Work[Table]:
    """Find the table in a file or in text. `name` becomes the dataset's name."""
    grid = yield from _read_grid(content, choices)
    return (yield from lay_out.within(grid, name, choices))


@pausable
def read_file(
    content: bytes | str,
    name: str,
    x: str | None = None,
    t: str | None = None,
    choices: Choices = AUTOMATIC,
    suggest: bool = False,
) -> Work[Reading]:
    """Read the columns named `x` and `t`. It raises nothing, so that a fault can be shown among the rows.

    With `suggest`, the likeliest columns stand in for any that are not named, or are not there.
    """
    grid, table, columns, points, problem = Grid([], []), None, None, None, None
    try:
        grid = yield from _read_grid(content, choices)
        table = yield from lay_out.within(grid, name, choices)
        if t is not None and t not in table.columns and table.numeric_header and choices.series is None:
            with suppress(InputError):  # Naming a row, such as a country, asks for rows as series.
                turned = yield from lay_out.within(grid, name, replace(choices, series="rows"))
                table = turned if t.casefold() in map(str.casefold, turned.columns) else table
        if suggest and not (x in (EVEN, *table.columns) and t in table.columns):
            columns = table.default_columns
        else:
            columns = (None, table.column(t)) if x == EVEN and t else table.choose(x or None, t)
        points = yield from convert.within(table, *columns)
    except InputError as error:
        problem = error.with_traceback(None)

    found = replace(points.found if points else AUTOMATIC, sheet=grid.sheet)
    if table:
        row, series = (None, "rows") if table.grid.transposed else (table.header.row, "columns")
        found = replace(found, header_row=row, series=series, table=table.choices.table)
    roles = points.left_out if points else table.left_out if table else {}
    if isinstance(problem, NeedsChoice) and problem.index is not None:
        roles = roles | {problem.index: FAULT}
    shown = preview(table.grid if table else grid, table, columns, roles)
    return Reading(shown, found, grid.sheets, table, columns, points.dataset if points else None, problem)


def _read_grid(content: bytes | str, choices: Choices) -> Work[Grid]:
    if len(content) > MAX_BYTES:
        raise InputError(f"The data is larger than {MAX_BYTES >> 20} MB, which is the limit.")
    if isinstance(content, bytes) and is_workbook(content):
        from .workbook import read_workbook

        return (yield from read_workbook.start(content, choices.sheet))
    if isinstance(content, bytes):
        for called, signature in _OTHER_FILES.items():
            if re.match(signature, content[:300], re.DOTALL):
                raise InputError(f"This is {called}, not a table of numbers.")
    text = content if isinstance(content, str) else decode_text(content, choices.encoding)
    # Instruments pad their lines with NUL, but no text is full of other control characters.
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > len(text[:2000]) / 50:
        raise InputError("This is a binary file, not a text table or a workbook.")
    text = without_marks(text).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise InputError("This is empty, so there are no rows of numbers.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return (yield from read_lists.start(text)) or (yield from split_text.start(text, choices.decimal))


def decode_text(content: bytes, encoding: str | None = None) -> str:
    from charset_normalizer import from_bytes

    try:
        return content.decode(encoding, "replace") if encoding else str(from_bytes(content, **_DETECT).best())
    except LookupError, ValueError:
        raise NeedsChoice(f"There is no text encoding called “{encoding}”.", "encoding") from None
