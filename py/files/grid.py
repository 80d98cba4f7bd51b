"""Rows of text cells, which is what every kind of file is turned into first."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from ..dataset import MAX_POINTS, InputError
from ..work import Work, pausable
from .dates import pattern_of
from .numbers import spelling_of
from .shapes import BATCH, LONGEST_VALUE, UNCALCULATED, is_missing, plain, quoted, shape_of

type Row = tuple[str, ...]
type Kinds = tuple[str, ...]
"""The kind of each cell in a row."""

MAX_BYTES = 20 * 2**20
MAX_COLUMNS = 1000
# Titles and notes may take this many rows beside the table's own.
MAX_NOTES = 1000
MISSING, TEXT, DATE, CLOCK, NUMBER = "missing", "text", "date", "clock", "number"
FAULTY = "faulty"
"""Text that starts like a value, such as 2O.5."""
NO_VALUE = frozenset((MISSING, TEXT, FAULTY))


@dataclass(frozen=True, eq=False)
class Grid:
    rows: list[Row]
    """The rows that are neither empty nor comments."""
    numbers: Sequence[int]
    """The number of each row in the file, from 1."""
    separator: str = ""
    """A space stands for any run of blanks. Empty for a workbook or a single column."""
    lines: Sequence[str] = ()
    """A text file's lines, with the comments blanked."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """By row number."""
    notices: tuple[str, ...] = ()
    notes: str = ""
    """Text that is in no row, but may declare a missing-value code."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    transposed: bool = False
    """Whether the file's columns are these rows."""
    hidden: Set[int] = frozenset()
    """The numbers of a workbook's hidden rows."""

    def place(self, index: int) -> str:
        return f"{'column' if self.transposed else 'row'} {self.numbers[index]}"

    def describe(self, index: int) -> str:
        return f"{self.place(index)}: {quoted(' '.join(self.rows[index]))}"

    def transpose(self, rows: list[Row], numbers: Sequence[int]) -> Grid:
        return replace(self, rows=rows, numbers=numbers, lines=(), comments={}, transposed=True, hidden=set())

    @cached_property
    def spacing(self) -> int:
        """The usual step between row numbers. Some programs leave an empty line after every row."""
        return min((b - a for a, b in pairwise(self.numbers[:50])), default=1)

    def follows_gap(self, index: int) -> bool:
        return self.numbers[index] - self.numbers[index - 1] > self.spacing


def too_many_points() -> InputError:
    return InputError(f"There are more than {MAX_POINTS:,} points, which is the limit.")


def cell_at(row: Sequence[str], position: int) -> str:
    return row[position] if position < len(row) else ""


def kind_of(cell: str) -> str:
    """MISSING, TEXT, FAULTY, DATE, CLOCK, or NUMBER followed by any unit written beside it."""
    return _kind_of_shape(shape_of(cell[: LONGEST_VALUE + 1]))


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if is_missing(shape := shape.strip()):
        return MISSING
    if pattern := pattern_of(shape):
        return DATE if pattern.formats else CLOCK
    if spelling := spelling_of(shape):
        return NUMBER + (spelling.base_unit if " " in shape else spelling.unit)
    return FAULTY if shape == UNCALCULATED or re.match(r"\W{0,3}9", shape) else TEXT


@pausable
def classify(rows: list[Row]) -> Work[list[Kinds]]:
    """The kinds of every row. Rows of the same shape are examined once."""
    kinds: list[Kinds] = []
    step = max(2 * BATCH // max(map(len, rows), default=1), 1)
    for start in range(0, len(rows), step):
        shapes = shape_of("\1".join(map("\0".join, rows[start : start + step]))).split("\1")
        known = {shape: tuple(map(_kind_of_shape, shape.split("\0"))) for shape in set(shapes)}
        kinds += map(known.__getitem__, shapes)
        yield start / len(rows)
    return kinds


def is_value(cell: str) -> bool:
    return kind_of(cell) not in NO_VALUE


def is_rule(row: Row) -> bool:
    """Whether a row is a line drawn with dashes."""
    return re.fullmatch(r"[-=:+ ]*(?:---|===)[-=:+ ]*", "".join(row)[:200]) is not None


def rough_number(cell: str) -> float:
    """A plainly written number, or NaN. Good enough to judge a row by, not to fit."""
    try:
        return float(plain(cell).replace(",", "."))
    except ValueError:
        return math.nan


def spread[T](items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the items, evenly spread from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[k * (len(items) - 1) // (most - 1)] for k in range(most)]
