"""The cells of a workbook: .xlsx, .xlsb, .xls or .ods."""

import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...dataset import MAX_POINTS, InputError
from ...work import Work, pausable
from ..cells import format_duration
from ..choices import NeedsChoice, find_name
from ..dates import MICROSECOND
from ..grid import MAX_NOTES, Grid, cell_at, is_value, spread, too_many_points
from ..shapes import UNCALCULATED, cell_text, list_names, quoted
from .layout import HAS_PASSWORD, Layout, check_cell_count, scan_workbook

# Day 0 of each of Excel's two calendars, by the year that follows it.
_FIRST_DAYS = {"1900": datetime(1899, 12, 31), "1904": datetime(1904, 1, 1)}


@pausable
def read_workbook(content: bytes, sheet_name: str | None) -> Work[Grid]:
    """The sheet with that name or number, or else the visible one with the most rows of values."""
    try:
        layouts = yield from scan_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        names = tuple(about.name for about in sheets)
        chosen = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        if sheet_name is not None:
            if (index := find_name(sheet_name, names, [str(k + 1) for k in range(len(names))])) is None:
                message = f"There is no sheet {quoted(sheet_name)}. Choose from {list_names(names)}."
                raise NeedsChoice(message, "sheet")
            chosen = [names[index]]
        grids = []
        for name in chosen:
            layout = layouts.get(name) or layouts.get(workbook.sheet_names.index(name)) or Layout()
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=name not in layouts)
            layout.merged += [] if name in layouts else sheet.merged_cell_ranges
            grids.append((name, layout, (yield from _read_sheet(sheet, layout))))
    except PasswordError:
        raise InputError(HAS_PASSWORD) from None
    except InputError, KeyboardInterrupt, GeneratorExit:
        raise
    except BaseException:  # The libraries raise many types, and a panic in Rust is not an Exception.
        raise InputError("This is not a workbook, or it is damaged.") from None
    filled = [g for g in grids if any(any(map(is_value, row)) for row in spread(list(g[2].values()), 50))]
    name, layout, rows = max(filled or grids, key=lambda grid: len(grid[2]), default=("", Layout(), {}))
    notices = (f"Several sheets hold numbers. The longest, {quoted(name)}, was read.",) * (len(filled) > 1)
    cells = list(map(tuple, rows.values()))
    return Grid(cells, list(rows), notices=notices, sheets=names, sheet=name or None, hidden=layout.hidden)


def _read_sheet(sheet: CalamineSheet, layout: Layout) -> Work[dict[int, list[str]]]:
    """The rows that are not empty, by number."""
    rows, margin = dict[int, list[str]](), [""] * (sheet.start or (0, 0))[1]
    lines: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(lines, 1):
        row = margin + list(map(_format_cell, values)) if values.count("") < len(values) else []
        for position in layout.uncalculated.get(number, ()):
            row += [""] * (position + 1 - len(row))
            row[position] = UNCALCULATED
        if any(row):
            rows[number] = row
        if len(rows) > MAX_POINTS + MAX_NOTES:
            raise too_many_points()
        yield 0.5 + number / (sheet.total_height + 1) / 2
    cell_count, last_number = 0, max(rows, default=0)
    for (top, left), (bottom, right) in layout.merged:
        first_row, numbers = rows.get(top + 1, []), range(top + 1, min(bottom + 1, last_number) + 1)
        check_cell_count(cell_count := cell_count + len(numbers) * len(first_row[left : right + 1]))
        # Text that is alone in its row is a title or a note, and belongs to no column.
        if (cell := cell_at(first_row, left)) and (is_value(cell) or len(set(first_row) - {""}) > 1):
            for row in filter(None, map(rows.get, numbers)):
                row[left : right + 1] = [cell] * len(row[left : right + 1])
    _restore_durations(list(rows.values()))
    return rows


def _format_cell(value: object) -> str:
    if isinstance(value, timedelta):
        return format_duration(1000 * (value // MICROSECOND))
    return cell_text(value if isinstance(value, float) else getattr(value, "value", value))


def _restore_durations(rows: list[list[str]]) -> None:
    """Under the format h:mm, 30 hours arrive as 06:00 on the first day of Excel's calendar."""
    for position, cells in enumerate(zip(*spread(rows, 100), strict=False)):
        moments = [cell for cell in cells if re.match(r"\d\d(:|\d\d-\d\d-)", cell)]
        year = " ".join({cell[:4] for cell in moments if cell[2] != ":"})
        if year in _FIRST_DAYS and ":" in "".join(moments) and min(moments) < f"{year}-02":
            for row in (row for row in rows if re.fullmatch(rf"{year}-[\d-]{{5}}( [\d:.]+)?", row[position])):
                moment = datetime.fromisoformat(row[position])
                leap_day = timedelta(year == "1900" and moment.month > 2)  # Excel counts 29 February 1900.
                row[position] = _format_cell(moment - _FIRST_DAYS[year] + leap_day)
