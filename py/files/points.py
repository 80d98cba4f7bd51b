"""Two columns of a table as points, with an account of every row that is not among them."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats
from ..dataset import LARGEST_T, LARGEST_X, MAX_POINTS, About, Dataset, TimeAxis, check_scale
from ..work import Work, pausable
from .cells import format_value
from .choices import AUTOMATIC, NO_CODE, Choices, NeedsChoice
from .columns import DIGITS, Column, explain_type
from .dates import find_zone, on_axis, read_moments
from .grid import DATE, NUMBER, cell_at, is_value, spread, too_many_points
from .missing import chosen_codes, find_numeric_codes, missing_words
from .numbers import decimal_mark, read_numbers
from .shapes import UNCALCULATED, CellError, Cells, quoted, shape_cells
from .summaries import find_summaries
from .titles import with_unit

if TYPE_CHECKING:
    from .table import Table

# How a notice calls one row, and several, for each reason to leave rows out.
REASONS = {
    "comment": ("comment", "comments"),
    "above": ("row above the table", "rows above the table"),
    "repeated header": ("repeated header row", "repeated header rows"),
    "excluded": ("row of another table or group", "rows of other tables or groups"),
    "note": ("row of text", "rows of text"),
    "too few cells": ("row with too few cells", "rows with too few cells"),
    "missing": ("row with a missing value", "rows with missing values"),
    "summary": ("row of totals or averages", "rows of totals or averages"),
    "below": ("row below the table", "rows below the table"),
}


class Points(NamedTuple):
    dataset: Dataset
    left_out: dict[int, str]
    """Why rows of the grid, by index, gave no point."""
    found: Choices


@pausable
def convert(table: Table, x: int | None, t: int) -> Work[Points]:
    """The points in two of the table's columns. With `x` None, the inputs are evenly spaced on [0, 1]."""
    t_column = table.usable[t].with_type(NUMBER if table.usable[t].spelling == DIGITS else None)
    if t_column.kind == DATE:
        raise NeedsChoice(f"{quoted(table.columns[t])} holds dates or times, which can only be x.", "columns")
    parser, grid, x_title, inputs = _ColumnParser(table), table.grid, "x", np.full(len(table.rows), np.nan)
    if x is not None:
        x_title, inputs = yield from parser.parse(table.usable[x].with_type(table.choices.x_type), "x")
    yield 0.5
    t_title, targets = yield from parser.parse(t_column, "t")

    # A first column that only numbers the rows can hold a label too.
    numeric = {column.position for k, column in enumerate(table.usable) if k in (x, t) or k > 0}
    positions = [position for position in range(len(table.rows[-1])) if position not in numeric][:3]
    labels = [[cell_at(row, position) for row in table.rows] for position in positions]
    yield None
    is_summary, lookalikes = find_summaries(labels, inputs + (np.nan if parser.time else 0), targets)
    if NO_CODE in chosen_codes(table.choices.missing):
        is_summary[:], lookalikes = False, []
    yield None
    notices = list(table.notices)
    if x is None:
        inputs[~is_summary] = np.linspace(0.0, 1.0, (~is_summary).sum())
        notices.append("x is evenly spaced from 0 to 1.")
    kept = ~(is_summary | np.isnan(inputs) | np.isnan(targets))
    if not kept.any():
        raise NeedsChoice("No row has a value in both columns.", "columns")
    if kept.sum() > MAX_POINTS:
        raise too_many_points()
    check_scale(targets[kept], f"values in {quoted(table.columns[t])}")

    notices += parser.notices
    if codes := list(dict.fromkeys(parser.codes)):
        notices.append(f"{' and '.join(map(quoted, codes[:5]))} counted as missing.")
    if lookalikes := [table.body[k] for k in lookalikes if kept[k]]:
        row = grid.describe(lookalikes[0])
        notices.append(f"A row that may be a total or an average was kept ({row}). If it is one, delete it.")
    if grid.hidden and (hidden := grid.hidden & {grid.numbers[table.body[k]] for k in np.flatnonzero(kept)}):
        notices.append(f"Hidden rows are among the points: {len(hidden):,}, from row {min(hidden)}.")
    dropped = {table.body[k]: "summary" if is_summary[k] else "missing" for k in np.flatnonzero(~kept)}
    left_out = table.left_out | dropped
    about = About(table.name, x_title, t_title, time=parser.time, notices=_account(table, left_out, notices))
    found = replace(parser.found, missing="; ".join(codes) or None, x_type=DATE if parser.time else NUMBER)
    return Points(Dataset(inputs[kept], targets[kept], about), left_out, found)


def _account(table: Table, left_out: dict[int, str], notices: list[str]) -> tuple[str, ...]:
    """`notices`, and one for each reason. Titles above the table need none, unless they hold numbers."""
    grid, line = table.grid, "column" if table.grid.transposed else "row"
    for reason, words in REASONS.items():
        indices = [index for index, why in left_out.items() if why == reason]
        if indices and (reason != "above" or any(is_value(c) for k in indices[:200] for c in grid.rows[k])):
            place = grid.place(min(indices)) if reason == "missing" else grid.describe(min(indices))
            ending = f"were left out (the first is {place})" if indices[1:] else f"was left out ({place})"
            notices = [*notices, f"{len(indices):,} {words[len(indices) > 1].replace('row', line)} {ending}."]
    return tuple(notices)


class _ColumnParser:
    """Parses a table's columns, and collects what it assumed about them."""

    def __init__(self, table: Table) -> None:
        self.table, self.choices, self.found = table, table.choices, AUTOMATIC
        self.notices, self.codes = list[str](), list[str]()
        self.time: TimeAxis | None = None

    def parse(self, column: Column, role: str) -> Work[tuple[str, Floats]]:
        """The title and the values of the column for `role`, "x" or "t". Missing values are NaN."""
        table, limit = self.table, LARGEST_X if role == "x" else LARGEST_T
        texts = column.texts(table.rows)
        cells = yield from shape_cells.within(texts)
        try:
            if UNCALCULATED in cells.distinct:
                cause = "has no value, as the workbook was never calculated. Save it from a spreadsheet"
                raise cells.error(UNCALCULATED, cause, "columns")
            if words := missing_words(cells, table.notes, self.choices.missing):
                cells = yield from shape_cells.within(["" if text in words else text for text in cells.texts])
                self.codes += words
            if role == "x" and cells.distinct and not self.choices.x_type:
                self.notices += explain_type(column, table.rows, cells.shapes.index(cells.distinct[0]))
            parse = self._parse_dates if column.kind == DATE and cells.distinct else self._parse_numbers
            values, unit = yield from parse(cells)
            if (beyond := abs(values) > limit).any():
                raise CellError(int(beyond.argmax()), f"is beyond the limit of ±{limit:g}")
        except CellError as error:
            label = quoted(column.title) if column.title else column.position + 1
            row, cell, choice = table.body[error.index], texts[error.index].strip(), error.choice
            place = f"{table.grid.place(row).capitalize()}, {'series' if table.grid.transposed else 'column'}"
            if role == "x" and self.choices.x_type and str(error).startswith("is not a") and is_value(cell):
                choice = "x_type"
            answers = error.answers or ({cell: "Count it as missing"} if choice == "missing" else {})
            raise NeedsChoice(f"{place} {label}: {quoted(cell)} {error}.", choice, answers, row) from None
        return with_unit(column.title or role, unit), values

    def _parse_numbers(self, cells: Cells) -> Work[tuple[Floats, str]]:
        table, separator, chosen = self.table, self.table.grid.separator, self.choices.decimal
        # Cells copied from a spreadsheet may be from any country, and 1.234 beside 950 looks like thousands.
        all_decimal = {shape for shape in cells.distinct if "." in shape} == set(cells.shapes)
        may_group = separator == ";" or (separator == "\t" and not all_decimal)
        mark = (chosen if separator else None) or decimal_mark(cells) or chosen
        if separator and not mark:  # The columns that show a mark may agree on it.
            sample = spread(table.rows, max(10, 5000 // len(table.usable)))
            marks = {decimal_mark(shape_cells(c.texts(sample))) for c in table.usable if c.kind == NUMBER}
            mark = max(filter(None, marks)) if len(marks - {None}) == 1 else None
        values, unit, flagged = yield from read_numbers.within(cells, mark, may_group)
        codes, outliers = find_numeric_codes(values, table.notes, self.choices.missing)
        for code in codes:
            values[values == code] = np.nan
            self.codes.append(format_value(code, None))
        self.notices += [f"{value:g} was kept. If it is a missing-value code, name it." for value in outliers]
        self.notices += [f"Footnote marks and flags were ignored, as in {quoted(flagged)}."] * bool(flagged)
        if separator == "\t" and not mark and "." in cells.shapes[0]:
            self.notices.append(f"The point in {quoted(cells.texts[0])} was read as the decimal mark.")
        self.found = replace(self.found, decimal=mark or self.found.decimal)
        return values, unit

    def _parse_dates(self, cells: Cells) -> Work[tuple[Floats, str]]:
        moments = yield from read_moments.within(cells, self.choices.date_order)
        values, self.time = on_axis(moments, find_zone(cells) if moments.zoned and moments.dated else None)
        if moments.assumed:
            shown = np.flatnonzero(moments.present)[0 if "year" in moments.assumed else -1]
            reading = f"{quoted(cells.texts[shown])} is {format_value(values[shown], self.time)}"
            self.notices.append(f"{moments.assumed}, so {reading}.")
        self.found = replace(self.found, date_order=moments.order)
        return values, ""
