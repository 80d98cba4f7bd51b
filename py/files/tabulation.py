"""From a grid to a table: its header, its rows, and the columns that hold values."""

import re
from dataclasses import replace
from itertools import zip_longest

from ..dataset import InputError
from ..work import Work, pausable
from .blocks import find_blocks
from .choices import ALL_TABLES, Choices, NeedsChoice
from .columns import DIGITS, Column, infer_columns, infer_kinds
from .delimited import split_line
from .grid import MAX_COLUMNS, MISSING, TEXT, Grid, Row, cell_at, classify, is_rule, is_value, kind_of, spread
from .selection import filter_rows, select_table
from .shapes import quoted
from .table import Table
from .titles import find_header

MAX_SERIES = 5000


@pausable
def lay_out(grid: Grid, name: str, choices: Choices) -> Work[Table]:
    header_row = choices.header_row
    if header_row and header_row not in grid.numbers and header_row not in grid.comments:
        raise NeedsChoice(f"Row {header_row} is empty, so it cannot be the header.", "header_row")
    series = _bare_series(grid) if choices.series != "columns" and not header_row else []
    if series:
        grid = _turned(grid, series)
        choices = replace(choices, header_row=0 if all(map(is_value, grid.rows[0])) else None)
    table = yield from _find_table(grid, name, choices)
    # A row of years above one row of values can only be x and t.
    is_pair = table.numeric_header and len(table.rows) == 1 and len(table.header.names) > 2
    if not series and (choices.series == "rows" or (choices.series is None and is_pair)):
        choices = replace(choices, header_row=1, table=None, where=None)
        turned = yield from _find_table(_series_in_rows(table), name, choices, table.notes)
        return replace(turned, tables=table.tables, choices=table.choices)
    return table


def _find_table(grid: Grid, name: str, choices: Choices, notes: str = "") -> Work[Table]:
    rows = grid.rows
    if max(map(len, rows), default=0) > (MAX_SERIES if grid.transposed else MAX_COLUMNS):
        limit = f"{MAX_SERIES:,} series" if grid.transposed else f"{MAX_COLUMNS:,} columns"
        raise InputError(f"There are more than {limit}, which is the limit.")
    kinds = yield from classify.within(rows)
    blocks = yield from find_blocks(grid, kinds, choices)
    if not blocks and choices.header_row:
        raise NeedsChoice(f"There are no rows of numbers below row {choices.header_row}.", "header_row")
    if not blocks:
        raise InputError(
            f"There are no rows of numbers{f' (the last is {grid.describe(-1)})' if rows else ''}."
        )
    headers = []
    for block in blocks:
        headers.append(find_header(grid, block, choices.header_row))
        yield None
    index, *joined = select_table(grid, blocks, [header.names for header in headers], choices.table)
    block, header, tables = blocks[index], headers[index], [grid.numbers[block.body[0]] for block in blocks]
    choices = replace(choices, table=ALL_TABLES if joined else str(index + 1))
    if joined:
        body = sorted(row for k in (index, *joined) for row in blocks[k].body)
        block = block._replace(body=body, left_out=dict.fromkeys(range(block.start, body[-1]), "note"))

    body = [k for k in block.body if grid.numbers[k] != header.row] or block.body
    body = filter_rows(grid, body, header.names, choices.where) if choices.where else body
    column_kinds = infer_kinds([kinds[k] for k in spread(body, 2000)])
    _check_widths(grid, body, len(header.names) or block.width, column_kinds, bool(header.names))
    if header.names and len(header.names) - 1 not in column_kinds and header.names[-1] and grid.lines:
        # What follows a last column of text is more of that text.
        column_kinds = {k: kind for k, kind in column_kinds.items() if k < len(header.names)} or column_kinds
    yield None
    records = list(map(rows.__getitem__, body))
    columns = tuple(infer_columns(header.names, column_kinds, records))
    notices = grid.notices + _check_lone_column(columns, header.names, spread(records, 50))
    if not any(column.kind == "number" or column.spelling == DIGITS for column in columns):
        raise InputError("There is no column of numbers to fit.")

    start, stop = block.start, block.body[-1] + 1
    left_out = {k: "note" if grid.numbers[k] > header.row > 0 else "above" for k in range(start)}
    left_out |= {k: "rule" for k in left_out if is_rule(rows[k])}
    unused = sorted(set(range(start, len(rows))).difference(body))
    left_out |= {k: block.left_out.get(k, "excluded" if k < stop else "below") for k in unused}
    left_out = {k: why for k, why in left_out.items() if grid.numbers[k] not in header.rows}
    texts = [" ".join(rows[k]) for k, why in left_out.items() if why in ("above", "note", "below")][:1000]
    notes = "\n".join([notes, grid.notes, *list(grid.comments.values())[:1000], *texts])[:200_000]
    titles = [_without_code(cell_at(header.names, position)) for position in block.value_columns]
    numeric = block.numeric_header or 2 * sum(map(is_value, titles)) > len(titles)
    return Table(name, grid, choices, columns, header, numeric, body, left_out, notes, notices, tables)


def _without_code(title: str) -> str:
    """The World Bank writes a year as 1995 [YR1995], and R as X1995."""
    return re.sub(r"^[A-Z]{0,2}(\d{4})(?: \[\w+\])?$", r"\1", title)


def _bare_series(grid: Grid) -> list[int]:
    """The rows of values, if there are only one or two, of three or more, with no header above them."""
    rows = grid.rows
    if len(rows) > 1000:
        return []
    counts = [sum(map(is_value, row[:50])) for row in rows]
    series = [k for k, count in enumerate(counts) if count > 1]
    if len(series) == 2 and len({len(rows[k]) for k in series}) == 1:  # One of the two may have gaps.
        counts[series[0]] = counts[series[1]] = max(counts)
    if len(series) not in (1, 2) or min(counts[k] for k in series) < 3 or any(counts[series[-1] + 1 :]):
        return []
    comment = grid.comments.get(grid.numbers[series[0]] - 1, "").lstrip("#/% ")
    above = rows[series[0] - 1] if series[0] else split_line(comment, grid.separator)
    above = above if series[0] or len(above) == len(rows[0]) else ()
    if kind_of(rows[series[0]][1]) == TEXT and kind_of(rows[series[0]][0]) == TEXT and grid.separator != " ":
        return []  # Several columns of labels, as in the World Bank's tables.
    return series if sum(bool(cell.strip()) for cell in above[:50]) < counts[series[0]] else []


def _turned(grid: Grid, series: list[int]) -> Grid:
    lines = [grid.rows[k] for k in series]
    if grid.separator == " " and len(lines[0]) != len(lines[-1]):
        first, second = (grid.numbers[k] for k in series)
        raise InputError(f"Row {first} has {len(lines[0]):,} cells, but row {second} has {len(lines[1]):,}.")
    rows = list(zip_longest(*lines, fillvalue=""))
    while not "".join(rows[-1]).strip():
        rows.pop()
    return grid.transpose(rows, range(1, len(rows) + 1))


def _series_in_rows(table: Table) -> Grid:
    """The table on its side. Its titles become the first series, and its labels the titles."""
    if len(table.rows) > MAX_SERIES:
        raise NeedsChoice(f"There are more than {MAX_SERIES:,} rows, too many to be series.", "series")
    used = [column.position for column in table.usable]
    labels = [[cell_at(row, k).strip() for row in table.rows] for k in range(used[0])]
    names = max(labels, key=lambda cells: len(set(cells)), default=[""] * len(table.rows))
    rows = [tuple(names), *(tuple(cell_at(row, k) for row in table.rows) for k in used)]
    if table.header.names:
        titles = [_without_code(column.title) for column in table.usable]
        corner = "Year" if all(re.fullmatch(r"[12]\d{3}", title) for title in titles) else "x"
        rows = [(title, *row) for title, row in zip([corner, *titles], rows, strict=True)]
    return table.grid.transpose(rows, [1, *(k + 1 + (used[0] == 0) for k in used)])


def _check_widths(grid: Grid, body: list[int], width: int, kinds: dict[int, str], titled: bool) -> None:
    """Refuse extra values that may have pushed others into the wrong columns."""
    long = [k for k in body if len(grid.rows[k]) > width and not grid.rows[k][width].startswith("#")]
    long = [k for k in long if any(map(is_value, grid.rows[k][width:]))]
    # Only a comma or a blank can also stand inside a number. After a last column of text, nothing has moved.
    harmless = grid.separator not in (",", " ") or (titled and width - 1 not in kinds)
    if long and not harmless and (titled or 5 * len(long) < len(body) or len(long) == 1):
        row = grid.rows[long[0]]
        if grid.separator == "," or any(re.fullmatch(r"\d{3}([.,]\d+)?", cell) for cell in row[1:]):
            counts = f"{grid.place(long[0]).capitalize()} has {len(row)} cells, but the table has {width}"
            separator = "comma" if grid.separator == "," else "blank"
            raise InputError(f"{counts}, so a value may have been split at a {separator}.")


def _check_lone_column(columns: tuple[Column, ...], names: list[str], sample: list[Row]) -> tuple[str, ...]:
    """Say why a table with several columns gives only targets."""
    for position, cells in enumerate(zip_longest(names, *sample, fillvalue="") if len(columns) == 1 else ()):
        if position != columns[0].position and any(cell.strip() for cell in cells):
            label = quoted(cells[0]) if cells[0] else position + 1
            if all(kind_of(cell) == MISSING for cell in cells[1:]):
                raise InputError(f"Column {label} has no values.")
            if TEXT in map(kind_of, cells[1:]) and any(map(is_value, cells[1:])):
                text = quoted(next(cell for cell in cells[1:] if kind_of(cell) == TEXT))
                raise NeedsChoice(f"Column {label} mixes numbers with text, such as {text}.", "missing")
            return (f"Column {label} holds text, so it was not used.",)
    return ()
