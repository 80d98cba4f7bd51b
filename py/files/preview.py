"""The first and last rows of a file, marked with what became of them."""

from bisect import bisect, bisect_left
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from .columns import DATE_AND_TIME
from .grid import Grid, Row, cell_at
from .shapes import shortened
from .table import Table

HEADER, USED, UNREAD, FAULT = "header", "used", "unread", "fault"
MOST_COLUMNS = 12
_LONGEST_CELL = 80


class Line(NamedTuple):
    number: int
    """The row's number in the file."""
    cells: Row
    """One for each of the preview's `positions`; or a single one, for a note."""
    role: str
    """HEADER, USED, FAULT, UNREAD where no table was found, or the reason why it was left out."""
    after_gap: bool
    """Whether rows before it are not shown."""


@dataclass(frozen=True)
class Preview:
    lines: tuple[Line, ...] = ()
    positions: tuple[int, ...] = ()
    """The columns that are shown, by their place in the file from 0."""
    x: tuple[int, ...] = ()
    """The positions of the inputs: none, one, or a date's and a time's."""
    t: int | None = None
    transposed: bool = False
    """Whether each line is a column of the file."""
    left_out: tuple[tuple[str, int], ...] = ()
    """How many rows were left out for each reason, comments included."""


def preview(
    grid: Grid, table: Table | None, columns: tuple[int | None, int] | None, roles: dict[int, str]
) -> Preview:
    """Both ends of the file and the table, and the first row with each of the `roles`, given by index."""
    count, header = len(grid.rows), table.header.rows if table else {}
    firsts = {why: index for index, why in sorted(roles.items(), reverse=True)}
    indices = {*range(2), *range(count - 2, count), *firsts.values()}
    indices |= {*table.body[:4], *table.body[-3:]} if table else {*range(10), *range(count - 4, count)}
    usual_role, shown_indices = USED if table else UNREAD, [k for k in indices if 0 <= k < count]
    rows = {grid.numbers[k]: (grid.rows[k], roles.get(k, usual_role)) for k in shown_indices}
    comments = list(grid.comments)
    rows |= {number: ((grid.comments[number],), "comment") for number in comments[:2]}
    rows |= {number: (cells, HEADER) for number, cells in header.items()}

    x: tuple[int, ...] = ()
    t = table.usable[columns[1]].position if table and columns else None
    if table and columns and columns[0] is not None:
        column = table.usable[columns[0]]
        x = (column.position, column.position + 1)[: 1 + (column.spelling == DATE_AND_TIME)]
    tabular = [cells for cells, role in rows.values() if role in (HEADER, USED, UNREAD, FAULT, "missing")]
    width = max(map(len, tabular), default=1)
    positions = sorted({*range(min(width, MOST_COLUMNS)), *x, *([] if t is None else [t])})

    lines: list[Line] = []
    for number, (cells, role) in sorted(rows.items()):
        is_note = role in ("above", "below", "note", "comment")
        shown = [" ".join(cells[:50])] if is_note else [cell_at(cells, k) for k in positions]
        previous = lines[-1].number if lines else 0
        after_gap = any(bisect_left(ns, number) > bisect(ns, previous) for ns in (grid.numbers, comments))
        lines.append(Line(number, tuple(shortened(cell, _LONGEST_CELL) for cell in shown), role, after_gap))
    counts = Counter(roles.values()) + Counter(comment=len(grid.comments.keys() - set(header)))
    del counts[FAULT]
    return Preview(tuple(lines), tuple(positions), x, t, grid.transposed, tuple(counts.items()))
