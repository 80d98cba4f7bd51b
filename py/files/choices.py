"""What a user can say about how a file is read, and the error that asks them to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..dataset import InputError

NO_CODE = "none"
ALL_TABLES = "all"
DATE_ORDERS = {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
DECIMAL_MARKS = {".": "Point", ",": "Comma"}
X_TYPES = {"number": "Numbers", "date": "Dates"}


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to the reader."""

    sheet: str | None = None
    """A workbook's sheet, by name or by number from 1."""
    header_row: int | None = None
    """The row with the titles, by its number in the file. 0 says that there is none."""
    series: str | None = None
    """Whether each series fills one of the file's "columns" or one of its "rows"."""
    missing: str | None = None
    """Further codes for a missing value, separated by semicolons. NO_CODE keeps every number."""
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    x_type: str | None = None
    table: str | None = None
    """A table's number from 1, or ALL_TABLES to join those with the same titles."""
    where: str | None = None
    """Conditions such as Column=value or Column!=value, separated by semicolons."""

    def __post_init__(self) -> None:
        for name in "sheet", "missing", "table", "where":  # Python callers also pass numbers and collections.
            if isinstance(given := getattr(self, name), Mapping):
                given = [f"{column}={value}" for column, value in given.items()]
            if given is not None:
                parts = given if isinstance(given, list | tuple | set) else [given]
                object.__setattr__(self, name, ";".join(map(str, parts)))
        for called, value, allowed in (
            ("Series are in", self.series, ("columns", "rows")),
            ("The decimal mark is", self.decimal, tuple(DECIMAL_MARKS)),
            ("The date order is", self.date_order, tuple(DATE_ORDERS)),
            ("The type of x is", self.x_type, tuple(X_TYPES)),
        ):
            if value is not None and value not in allowed:
                raise InputError(f"{called} “{'” or “'.join(allowed)}”, not “{value}”.")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise InputError(f"The header row is a row's number, or 0 for none, not “{self.header_row}”.")


AUTOMATIC = Choices()
type Answers = Mapping[str, str] | None
"""The values of a choice that would settle a question, each with a label."""


class NeedsChoice(InputError):
    """`choice`, a field of `Choices` or "columns", must be set or corrected. `index` is the row in doubt."""

    def __init__(self, message: str, choice: str, answers: Answers = None, index: int | None = None) -> None:
        super().__init__(message)
        self.choice, self.answers, self.index = choice, answers or {}, index

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.choice, self.answers, self.index)


def find_name(name: str, *name_lists: Sequence[str]) -> int | None:
    """The index of `name` in the first list that has it exactly once, or else once when case is ignored."""
    for names in name_lists:
        for keys, key in (names, name), ([each.casefold() for each in names], name.casefold()):
            if key and keys.count(key) == 1:
                return keys.index(key)
    return None
