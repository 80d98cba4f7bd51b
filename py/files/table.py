"""A table that has been found in a file, and the choice of its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..dataset import Dataset
from .choices import Choices, NeedsChoice, find_name
from .columns import Column
from .grid import DATE, NUMBER, Grid, Row, cell_at
from .points import convert
from .shapes import list_names, quoted
from .titles import Header


@dataclass(frozen=True, eq=False)
class Table:
    """Methods take and give a column as its index in `columns`."""

    name: str
    grid: Grid
    choices: Choices
    usable: tuple[Column, ...]
    header: Header
    numeric_header: bool
    """Whether the titles are years or other values, so that the rows could be series."""
    body: list[int]
    """The rows of data, by their index in the grid."""
    left_out: dict[int, str]
    """Why each other row of the grid, but for the header, is not data."""
    notes: str
    """The text around the table."""
    notices: tuple[str, ...]
    tables: list[int]
    """The number of the first row of each of the file's tables."""

    @cached_property
    def rows(self) -> list[Row]:
        return list(map(self.grid.rows.__getitem__, self.body))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns that hold numbers or dates, all different."""
        uses = Counter(column.title for column in self.usable)
        names = []
        for column in self.usable:
            if not column.title:
                names.append(f"{'Series' if self.grid.transposed else 'Column'} {column.position + 1}")
            elif uses[column.title] > 1:
                names.append(f"{column.title} (column {column.position + 1})")
            else:
                names.append(column.title)
        return tuple(names)

    @property
    def needs_choice(self) -> bool:
        return len(self.usable) > 2

    @property
    def default_columns(self) -> tuple[int | None, int]:
        """Dates, else a column named x, else the first, against a column named y or t, else the next."""
        indices = range(len(self.usable))
        if len(indices) == 1:
            return None, 0
        titles = [column.title.lower() for column in self.usable]
        # Beside t, a column named x is as likely to be a position that depends on time.
        x = min(indices, key=lambda k: (self.usable[k].kind != DATE, titles[k] != "x" or "y" not in titles))
        targets = [k for k in indices if k != x]
        return x, min(targets, key=lambda k: (self.usable[k].kind != NUMBER, titles[k] != "y"))

    def column(self, name_or_number: str) -> int:
        """Find a column by name, in any case and with or without its unit, or by its place in the file."""
        numbers = [str(column.position + 1) for column in self.usable]
        without_units = [re.sub(r" ?[(\[].*", "", name) for name in self.columns]
        groups = [cell_at(self.header.above, column.position) for column in self.usable]
        if (index := find_name(name_or_number.strip(), self.columns, numbers, without_units, groups)) is None:
            cause = f"There is no column {quoted(name_or_number)} of numbers or dates"
            raise NeedsChoice(f"{cause}. Choose from {list_names(self.columns)}.", "columns")
        return index

    def choose(self, x: str | None, t: str | None) -> tuple[int | None, int]:
        """The columns for `dataset`, by name or number. Either may be None where there is no doubt."""
        usual_x, usual_t = self.default_columns
        across = usual_x if x is None else self.column(x)
        up = usual_t if t is None else self.column(t)
        has_own_x = self.grid.transposed and t is not None
        if self.needs_choice and (x is None or t is None) and not has_own_x:
            cause = f"There are {len(self.columns)} columns: {list_names(self.columns)}"
            raise NeedsChoice(f"{cause}. Choose two.", "columns")
        if across == up and usual_x is not None and not self.needs_choice:
            # Naming one of two columns leaves the other for the other role.
            return (1 - up, up) if x is None else (up, 1 - up if t is None else up)
        return across, up

    def dataset(self, x: int | None, t: int) -> Dataset:
        """The points in two columns. With `x` None, the inputs are evenly spaced on [0, 1]."""
        return convert(self, x, t).dataset
