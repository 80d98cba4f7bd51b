"""Column titles on their way in and out. They stay text, even if they look like formulas or numbers."""

import re
from collections import Counter
from typing import NamedTuple

from .blocks import Block
from .delimited import COMMENT_MARKS, align_cells, split_line
from .grid import FAULTY, MISSING, TEXT, Grid, Row, cell_at, is_rule, is_value, kind_of, spread

LONGEST_TITLE = 200
FORMULA_STARTS = tuple("=+-@＝＋－＠")
_UNIT = r"-|[(\[].*[)\]]|.*[/°%$€£²³].*|min|h|hr|yr|sec|d|days?|years?|ft|in|lbs?|mph|rpm|deg.*|rad|dB|ppm"
_UNIT += r"|USD|EUR|GBP|UTC|TS|RN|[Ss]econds?|[Vv]olts?|[Mm]et(?:er|re)s?"
_UNIT += r"|[nuµμmcdhkMG]?(?:[mgsAKNJWVLlCFΩ]|Hz|Pa|Wh|eV|mol|bar)"
_USUAL_NAME = r"(?i)[xyt]|time|date|year|day|zeit|dose|value|temp\w*"
# Formats, types and failed readings stand below the titles, and must not replace them.
_NO_NAME = r"(?i)[aefgi]\d+(?:\.\d+)?|(?:u?int|float)\d*|integer|double|numeric|number|real|string|text|<\w+>"
_NO_NAME += r"|start|init\w*|err|fail(?:ed)?|pending|tbd|unknown|invalid|overflow|warm.*"


class Header(NamedTuple):
    names: list[str]
    """Empty if there is no header."""
    row: int
    """The number of the row with the names, or 0."""
    rows: dict[int, Row]
    """That row and any row of units or groups, by number."""
    above: Row = ()
    """The groups above the names."""


def guarded(title: str) -> str:
    """`title` as a header cell. A leading apostrophe is the spreadsheets' own mark for text."""
    return "'" + title if _needs_guard(title) else title


def _needs_guard(title: str) -> bool:
    bare = re.sub(r"^['\s]+", "", title)
    is_text = kind_of(bare) in (TEXT, FAULTY)
    return bool(bare) and (bare.startswith(FORMULA_STARTS + COMMENT_MARKS) or not is_text)


def find_header(grid: Grid, block: Block, chosen: int | None) -> Header:
    """Of the rows just above the data, the one that names most columns, with its units or groups."""
    rows = {} if chosen == 0 else _candidates(grid, block, chosen)
    if not rows:
        return Header([], 0, {})
    numbers = list(rows)

    def holds_units(place: int) -> bool:
        """Whether a row holds the units of the row above it."""
        if not 0 < place < len(numbers):
            return False
        pairs = list(zip(rows[numbers[place - 1]], rows[numbers[place]], strict=False))
        units = [re.fullmatch(_UNIT, unit) is not None for _, unit in pairs if unit]
        is_aligned = len(rows[numbers[place - 1]]) == len(rows[numbers[place]])
        return is_aligned and all(name for name, unit in pairs if unit) and 2 * sum(units) > len(units)

    def merit(place: int) -> tuple[float, int]:
        cells = {cell_at(rows[numbers[place]], position) for position in block.value_columns}
        names = [c for c in cells if kind_of(c) in (TEXT, FAULTY) and not re.fullmatch(_NO_NAME, c)]
        usual = any(re.fullmatch(_USUAL_NAME, name) for name in names)
        with_units = holds_units(place + 1) or any(re.search(r"\w ?[(\[]", name) for name in names)
        score = (block.width > 1) * (len(names) + with_units / 2 + usual / 4)
        return -1 if holds_units(place) else score, place

    likeliest = len(numbers) - 1 if block.numeric_header else max(range(len(numbers)), key=merit)
    place = numbers.index(chosen) if chosen else likeliest
    above, names, below = map(list, [(), *rows.values(), ()][place : place + 3])
    used = {number: rows[number] for number in numbers[place : place + 1 + holds_units(place + 1)]}
    if len(used) > 1:
        names = [with_unit(name, unit.strip("()[]-")) for name, unit in zip(names, below, strict=True)]
    # A blank or repeated name is qualified by the other level of the header.
    uses, other_level = Counter(names), [] if chosen else above or below * (len(used) == 1)
    for position, other in enumerate(other_level if len(other_level) == len(names) else ()):
        if other != (name := names[position]) and (not name or uses[name] > 1):
            names[position] = (f"{other} {name}" if above else f"{name} {other}").strip()
    # Below several levels of column names, pandas writes the names of the index in a row of their own.
    last, last_number = grid.rows[block.start - 1], grid.numbers[block.start - 1]
    is_index_row = max(used) < last_number < grid.numbers[block.start]
    is_index_row &= not any(last[max(block.value_columns[-1], 1) :])
    is_index_row &= len(last) == len(names) or (grid.separator == " " and not any(names[:1]))
    has_levels = len(rows) > 1 and not re.fullmatch(f"|{_UNIT}", cell_at(rows[max(rows)], 0))
    if is_index_row and (not any(names[:1]) or (has_levels and 0 in block.value_columns)):
        above, used[last_number] = above or names, last
        names = [_cleaned(cell_at(last, position)) or name for position, name in enumerate(names)]
    return Header(names, numbers[place], used, tuple(above))


def _candidates(grid: Grid, block: Block, chosen: int | None) -> dict[int, Row]:
    """By row number. Comments count where no other row does, as numpy and gnuplot keep their titles there."""
    widths = {len(grid.rows[index]) for index in spread(block.body, 2000)}
    rows: dict[int, Row] = {}
    for index in range(block.start - 1, max(block.start - 6, -1), -1):
        if is_rule(row := grid.rows[index]):
            continue
        width = len(row) if len(row) > block.width and len(row) in widths else block.width
        cells = _aligned(grid, block, row, cell_at(grid.lines, grid.numbers[index] - 1), width)
        is_title = sum(map(bool, cells)) < min(2, len(block.value_columns)) and (not cells or cells[0])
        is_setting = len(cells) < block.width and any(map(is_value, cells))
        is_apart = rows and (len(cells) not in (len(rows[max(rows)]), width) or grid.follows_gap(index + 1))
        if not (is_title or is_setting or is_apart):
            rows[grid.numbers[index]] = cells
        elif rows or index < block.start - 1:  # One odd row, such as a section's name, may follow the header.
            break
    first = grid.numbers[block.start]
    for number in () if rows else range(first - 1, first - 5, -1):
        text = re.sub(r"(?i)^[#/% ]*(?:(?:columns?|fields?): *)?", "", grid.comments.get(number, ""))
        cells = _aligned(grid, block, split_line(text, grid.separator), text, block.width)
        if len(cells) == block.width and not re.search("[:=`]", text) and cells[0].strip("-"):
            rows[number] = cells
        if (number not in rows or block.width == 1) and (rows or re.search(r"\w", text)):
            break
    if chosen and chosen not in rows:
        text = grid.comments.get(chosen, "").lstrip("#/% ") or cell_at(grid.lines, chosen - 1)
        is_row = chosen not in grid.comments
        row = grid.rows[grid.numbers.index(chosen)] if is_row else split_line(text, grid.separator)
        return {chosen: _aligned(grid, block, row, text, block.width) or tuple(map(_cleaned, row))}
    return dict(sorted(rows.items()))


def _aligned(grid: Grid, block: Block, row: Row, line: str, width: int) -> Row:
    """A row of names with one for each column, if it can be had. Empty for a sentence."""
    data_line = cell_at(grid.lines, grid.numbers[max(block.body[:20], key=lambda k: len(grid.rows[k]))] - 1)
    is_padded = grid.separator == " " and "  " in line and (row[1:] or re.fullmatch(_UNIT, "".join(row)))
    if len(row) == width + 1 and row[0].endswith(":"):  # As in NIST's "Data: y x".
        row = row[1:]
    elif grid.separator == " " and len(row) > width:
        # Between blanks, names of several words fall apart, so split them at wider gaps.
        wide = tuple(re.split(r" {2,}|\t", line.strip()))
        row = wide if len(wide) == width or len(wide) == len(row) < width + 3 else ()
    elif len(row) < width and is_padded and (aligned := align_cells(line, data_line, width)):
        row = aligned
    elif len(row) == width - 1 and grid.lines and (len(row) > 1 or line.startswith('"')):
        # R leaves out the name of its column of row names. Between commas, a stray comma is as likely.
        row = ("", *row) if grid.separator != "," or data_line.startswith('"') else row
    return () if all(kind_of(cell) == MISSING for cell in row) else tuple(map(_cleaned, row))


def with_unit(title: str, unit: str) -> str:
    named = re.search(rf"(?<![^\W\d_]){re.escape(unit)}\W*$", title)
    return f"{title} ({unit})" if unit and not named else title


def _cleaned(cell: str) -> str:
    unprintable = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
    title = " ".join(re.sub(unprintable, " ", cell.strip()[: LONGEST_TITLE + 1]).split())
    return (title[1:] if title.startswith("'") and _needs_guard(title) else title)[:LONGEST_TITLE]
