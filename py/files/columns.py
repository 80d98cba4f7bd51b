"""Which columns hold numbers or dates, and how their cells are spelt."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from .choices import X_TYPES
from .grid import CLOCK, DATE, FAULTY, MISSING, NO_VALUE, NUMBER, TEXT, Kinds, Row, cell_at, kind_of, spread
from .shapes import CellError, is_missing, plain, quoted, shape_of

DIGITS, DATE_AND_TIME, YEAR_SPAN = "digits", "date and time", "year span"
_INDEX_NAMES = ("", "#", "index", "unnamed: 0", "...1", "rownames")
_YEAR_NUMBER_AND_MONTH = r"\d\d?-(?:0[1-9]|1[0-2])"
_DIGIT_DATE = r"(?:1[6-9]|2[01])\d\d(?:0[1-9]|1[0-2])(?:(?:0[1-9]|[12]\d|3[01])(?:[0-2]\d(?:[0-5]\d){0,2})?)?"
_DIGIT_DATE += f"|{_YEAR_NUMBER_AND_MONTH}"
_DATE_TITLE = r"yyyy|(?<!i)(?<!up)date(?:time)?\b|\b(?:dates|datum|fecha|month|monat|mois|ym|period|day)\b"
_ID_TITLE = r"\b(?:id|no|nr|number|code|serial)\b"


class Column(NamedTuple):
    position: int
    """Its index among all the file's columns."""
    title: str
    kind: str
    """NUMBER or DATE."""
    spelling: str = ""
    """DIGITS as in 20240131, which are numbers too; DATE_AND_TIME in two columns; or YEAR_SPAN."""

    def texts(self, rows: list[Row]) -> list[str]:
        texts = [row[self.position] if self.position < len(row) else "" for row in rows]
        if self.spelling == DATE_AND_TIME:
            pairs = zip(texts, (cell_at(row, self.position + 1) for row in rows), strict=True)
            return [_joined(date.strip(), time.strip()) for date, time in pairs]
        if (self.kind, self.spelling) == (NUMBER, YEAR_SPAN):
            return [_parse_year_span(text) or text for text in texts]
        return list(map(_format_as_iso, texts)) if (self.kind, self.spelling) == (DATE, DIGITS) else texts

    def with_type(self, x_type: str | None) -> Column:
        return self._replace(kind=x_type, spelling=self.spelling or DIGITS) if x_type else self


def _format_as_iso(text: str) -> str:
    if re.fullmatch(_YEAR_NUMBER_AND_MONTH, digits := text.strip()):
        return f"{digits:0>7}-01"
    if not (digits.isdigit() and len(digits) in range(4, 15, 2)):
        return text
    date = f"{digits[:4]}-{digits[4:6] or '01'}-{digits[6:8] or '01'}"
    return f"{date} {digits[8:10]}:{digits[10:12] or '00'}:{digits[12:] or '00'}" if digits[8:] else date


def _joined(date: str, time: str) -> str:
    if (":" not in time or len(date) < 6) and (is_missing(shape_of(date)) or is_missing(shape_of(time))):
        return ""
    return f"{date} {time}"


def _parse_year_span(text: str) -> str | None:
    """The first year of a school or financial year, such as 2002-03 or 2002/2003."""
    match = re.fullmatch(r"([12]\d{3}) ?[-/] ?(\d\d|\d{4})\D{0,4}", plain(text).strip())
    return match[1] if match and str(int(match[1]) + 1).endswith(match[2]) else None


def infer_kinds(rows: list[Kinds]) -> dict[int, str]:
    """The usual kind of each column of values, by position. A faulty column counts, to report its fault."""
    kinds = {}
    for position, cells in enumerate(zip_longest(*rows, fillvalue=MISSING)):
        counts = Counter(cells)
        values = [kind for kind in counts if kind not in NO_VALUE]
        present = len(cells) - counts[MISSING]
        if values and 2 * sum(counts[kind] for kind in values) >= present:
            kinds[position] = max(reversed(values), key=counts.__getitem__)
        elif 2 * counts[TEXT] < present and counts[FAULTY]:
            kinds[position] = NUMBER
    return kinds


def infer_columns(names: list[str], kinds: dict[int, str], rows: list[Row]) -> list[Column]:
    columns, seen, sample = list[Column](), set(), spread(rows, max(10, min(200, 5000 // (len(kinds) + 1))))
    for position, kind in kinds.items():
        title, cells = cell_at(names, position), tuple(cell_at(row, position).strip() for row in sample)
        if title and len(columns) > 2 and (title, cells) in seen:  # A wide table repeats its first column.
            continue
        seen.add((title, cells))
        filled = {cell for cell in cells if kind_of(cell) != MISSING}
        is_index = position == 0 and names and title.lower() in _INDEX_NAMES and len(kinds) > 2
        if kind == CLOCK and kinds.get(position - 1) == DATE and ":" not in cell_at(sample[0], position - 1):
            columns[-1] = Column(position - 1, f"{columns[-1].title} {title}".strip(), DATE, DATE_AND_TIME)
        elif len(filled) > 1 and all(map(_parse_year_span, filled)):
            columns.append(Column(position, title, NUMBER, YEAR_SPAN))
        elif filled and len(kinds) > 1 and all(re.fullmatch(_DIGIT_DATE, cell) for cell in filled):
            columns.append(_infer_digit_column(Column(position, title, NUMBER), rows))
        elif not (is_index and all(c.isdecimal() and int(c[:9]) <= 4 * len(rows) for c in cells)):
            columns.append(Column(position, title, DATE if kind in (DATE, CLOCK) else NUMBER))
    return columns


def _infer_digit_column(column: Column, rows: list[Row]) -> Column:
    """Digits are dates if the title says so, or if they step evenly through the end of a year or a month."""
    words = re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])", " ", column.title).lower()
    cells = sorted(cell for cell in set(map(str.strip, column.texts(rows))) if cell[:1].isdigit())[:400]
    has_dash = "-" in cells[0]  # 1-02 could also be 2 January, so only "month" settles it.
    if (says_date := re.search("month" if has_dash else _DATE_TITLE, words)) or has_dash:
        return column.with_type(DATE if says_date else NUMBER)
    rolls_over = np.array([first[:-2] != second[:-2] for first, second in pairwise(cells)], bool)
    if rolls_over.any() and not re.search(_ID_TITLE, words):
        with suppress(ValueError):
            days = np.diff(np.array(list(map(_format_as_iso, cells)), "M8[s]")).astype(float) / 86400
            step = 1.15 * days.min()  # Months have 28 to 31 days, and trading days skip up to 4.
            is_even = 2 * (days <= step).sum() > max(len(days), 2) and days[rolls_over].min() <= max(step, 4)
            return column.with_type(DATE if is_even and step < 500 else NUMBER)
    return column


def explain_type(column: Column, rows: list[Row], index: int) -> list[str]:
    """A notice, with row `index` as its example, if the inputs could be dates. Raises if that is likely."""
    cell = cell_at(rows[index], column.position).strip()
    if column.spelling == YEAR_SPAN:
        return [f"School or financial years were read as their first year, so {quoted(cell)} is {cell[:4]}."]
    if (column.kind, column.spelling) != (NUMBER, DIGITS):
        return []
    if len(cell) == 6:
        return [f"Values such as {quoted(cell)} were read as numbers. If they are months, set the type of x."]
    reading = "a year's number and a month" if "-" in cell else "a date or a number"
    answers = {DATE: X_TYPES[DATE]} | ({} if "-" in cell else X_TYPES)
    raise CellError(index, f"could be {reading}. Choose the type of x", "x_type", answers)
