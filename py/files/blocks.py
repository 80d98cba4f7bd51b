"""A table is a regular block of rows. What lies above, below or in between is left out."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..work import Work
from .choices import ALL_TABLES, Choices, NeedsChoice
from .dates import find_period
from .grid import DATE, FAULTY, MISSING, NO_VALUE, TEXT, Grid, Kinds, cell_at, is_rule, rough_number, spread
from .shapes import BATCH, shape_of
from .summaries import is_summary_word

_LABEL_TITLE = r"(?i)|.*\b(?:name|country|land|region|state|city|area|year|item|series|category)\b.*"


class Block(NamedTuple):
    """Rows are given by their index in the grid."""

    start: int
    """The row below the header, which may be that of an earlier table."""
    body: list[int]
    value_columns: list[int]
    width: int
    numeric_header: bool
    """Whether the row above `start` is a header of years or other numbers."""
    is_titled: bool
    left_out: dict[int, str]
    """Why rows inside the table are not data."""


class _Match(NamedTuple):
    """How a row compares with the usual one, in the columns that hold values."""

    hits: int
    misses: int
    worded: bool
    """Whether a word stands in the first of them."""
    regular: bool


def find_blocks(grid: Grid, kinds: list[Kinds], choices: Choices) -> Work[list[Block]]:
    """Every table, in the file's order. With a header row and no table's number, only the one below it."""
    joins = choices.table == ALL_TABLES

    def search(span: range, header_row: int | None, depth: int) -> Work[list[Block]]:
        """The tables with the commonest kinds of row, and any titled ones in the gaps between them."""
        own_kinds = kinds[span.start : span.stop]
        if depth > 3 or not (usual := (header_row and _usual(own_kinds[:12])) or _usual(own_kinds)):
            return []
        found = yield from _Search(grid, kinds, usual, span).split(header_row)
        blocks = [block for block in found if block.is_titled or (block.body[1:] and not depth)]
        blocks = [block for block in blocks if not depth or (block.body[1:] and block.value_columns[1:])]
        if header_row or not blocks:
            return [] if depth else found[: None if joins else 1] if header_row else found[-1:]
        edges = [span.start, *(edge for b in blocks for edge in (b.body[0], b.body[-1] + 1)), span.stop]
        for start, stop in zip(edges[::2], edges[1::2], strict=True):
            blocks += yield from search(range(start, stop), 0, depth + 1)
        return sorted(blocks, key=lambda block: block.body[0])

    header_row = None if choices.table and choices.header_row and not joins else choices.header_row
    blocks = yield from search(range(bisect_right(grid.numbers, header_row or 0), len(kinds)), header_row, 0)
    return [part for block in blocks for part in _split_by_period(grid, kinds, block)]


def _split_by_period(grid: Grid, kinds: list[Kinds], block: Block) -> list[Block]:
    """Years, quarters, months and days in one column are separate tables."""
    position, period, bodies = block.value_columns[0], "", dict[str, list[int]]()
    if any(cell_at(kinds[index], position) == DATE for index in spread(block.body, 50)):
        shapes = shape_of("\0".join(cell_at(grid.rows[index], position) for index in block.body)).split("\0")
        for index, shape in zip(block.body, shapes, strict=True):
            bodies.setdefault(period := find_period(shape) or period, []).append(index)
    is_stacked = sum(len(body) > 1 for period, body in bodies.items() if period) > 1
    return [block._replace(body=body) for body in bodies.values()] if is_stacked else [block]


def _usual(kinds: list[Kinds]) -> Kinds | None:
    """The commonest kinds of row. Settings have one value each, so rows with several count for more."""

    def weight(item: tuple[Kinds, int]) -> tuple[float, int]:
        values = sum(kind not in NO_VALUE for kind in item[0])
        if values > 1:
            return 10 * item[1] if item[1] > 1 else 2.5, values
        return values * item[1] / (5 if item[0][0] == TEXT else 1), values

    best = max(reversed(Counter(kinds).items()), key=weight, default=None)
    return best[0] if best and weight(best)[0] else None


class _Search:
    def __init__(self, grid: Grid, kinds: list[Kinds], usual: Kinds, span: range) -> None:
        self.grid, self.rows, self.kinds, self.usual, self.span = grid, grid.rows, kinds, usual, span
        self.columns = [position for position, kind in enumerate(usual) if kind not in NO_VALUE]
        self.matches = dict(zip(span, map(cache(self._match), kinds[span.start : span.stop]), strict=True))
        self.regular = [index for index, match in self.matches.items() if match.regular]

    def split(self, header_row: int | None) -> Work[list[Block]]:
        """The tables whose rows are of the usual kinds."""
        blocks: list[Block] = []
        first, floor = self.regular[0], self.span.start
        for last, following in pairwise([*self.regular, self.span.stop]):
            is_adjacent = following == last + 1 < self.span.stop and not self.grid.follows_gap(following)
            if not is_adjacent and (following == self.span.stop or self._ends(first, last, following)):
                block = self._build_block(first, last + 1, range(floor, following), header_row)
                if blocks and not (block.is_titled or block.numeric_header):
                    block = blocks[-1]._replace(body=block.body, left_out=block.left_out, is_titled=True)
                blocks += [block] * bool(block.body)
                first, floor = following, max(block.body, default=last) + 1
            if not is_adjacent or last % BATCH == 0:
                yield None
        return blocks

    def _ends(self, first: int, last: int, following: int) -> bool:
        """Whether what lies between the rows `last` and `following` ends the table that starts at `first`."""
        rows, between, above = self.rows, range(last + 1, following), range(max(first - 8, 0), first)
        numbers, has_gap = self.grid.numbers, any(map(self.grid.follows_gap, [*between, following]))
        headers, preamble = list(filter(self._names_columns, between)), rows[above.start : first]
        is_repeated = any(rows[index] in preamble for index in headers)
        if headers and not is_repeated:
            # A stray row of numbers among the notes is no table, whatever follows it.
            is_untitled = self.grid.separator == " " or not any(map(self._names_columns, above))
            is_apart = has_gap or any(self.matches[index - 1].worded for index in headers)
            is_apart &= any(len(rows[index]) == len(self.usual) for index in headers)
            if is_apart or (last - first < 2 and len(self.columns) > 1 and is_untitled):
                return True
        texts = [k for k in between if self.matches[k].worded or not self.matches[k].hits]
        titles = [rows[k] for k in texts if TEXT in self.kinds[k] and not is_summary_word(rows[k][0])]
        has_comment = any(n in self.grid.comments for n in range(numbers[last], numbers[following]))
        has_title = has_comment or any(title not in preamble for title in titles)
        start, end, restart = (rows[index][self.columns[0]] for index in (first, last, following))
        return has_title + is_repeated + (has_gap and start == restart != end) > 1

    def _build_block(self, start: int, stop: int, span: range, header_row: int | None) -> Block:
        """Extend the regular rows from `start` to `stop` within `span`."""
        top, follows_gap = start, self.grid.follows_gap
        while top > span.start and (self.matches[top - 1].hits or not self.matches[top - 1].misses):
            top -= 1
        titled = bool(header_row) or (top > 0 and self._names_columns(top - 1))
        candidates = range(start, top - 1, -1) if header_row is None and start + 1 < span.stop else ()
        is_below_titles = titled and not follows_gap(top)
        header = next((k for k in candidates if self._is_numeric_header(k, is_below_titles)), None)
        start = header + 1 if header is not None else top if titled else start
        while header is None and start > top and self._continues(start - 1):
            if follows_gap(start) and len(self.rows[start - 1]) != len(self.usual):
                break
            start -= 1
        while stop < span.stop and not follows_gap(stop) and self._continues(stop, titled):
            stop += 1
        left_out = self._intruders(start, stop, header)
        body = [index for index in range(start, stop) if index not in left_out]
        return Block(start, body, self.columns, len(self.usual), header is not None, titled, left_out)

    def _match(self, kinds: Kinds) -> _Match:
        found = [cell_at(kinds, position) or MISSING for position in self.columns]
        hits = sum(kind == self.usual[position] for kind, position in zip(found, self.columns, strict=True))
        misses, worded = len(found) - hits - found.count(MISSING), found[0] == TEXT
        regular = hits >= min(2, len(found)) and hits > misses and not worded
        return _Match(hits, misses, worded, regular and len(kinds) == len(self.usual))

    def _names_columns(self, index: int) -> bool:
        names = {cell_at(self.rows[index], position) for position in self.columns}
        kinds = [cell_at(self.kinds[index], position) for position in self.columns]
        # The title of a first column is often blank.
        worded = all(kind in (TEXT, FAULTY) for kind in kinds[len(kinds) > 1 and not self.rows[index][0] :])
        return worded and len(names) > len(self.columns) // 2

    def _is_numeric_header(self, index: int, titled: bool) -> bool:
        """Years above values that cannot be years, or numbers after a word that names the first column."""
        row, (hits, _, worded, _) = self.rows[index], self.matches[index]
        if not hits or row == ("", *map(str, range(len(self.usual) - 1))):  # From pandas.
            return bool(hits)
        columns = self.columns[worded:]
        titles, below = ([rough_number(cell_at(r, k)) for k in columns] for r in (row, self.rows[index + 1]))
        steps = {b - a for a, b in pairwise(titles)}
        ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        if not (ordered and all(title.is_integer() and 1700 <= title <= 2200 for title in titles)):
            return worded and len(titles) > 1 and not titled
        has_corner = worded or (columns[0] > 0 and re.fullmatch(_LABEL_TITLE, row[0].strip()) is not None)
        if has_corner or titled or len(self.usual) == 1:
            return has_corner
        is_even = len(titles) > 2 and len(steps) == 1 and below[1] - below[0] not in steps
        if is_even or all(self._is_outside(row, position) for position in columns):
            return True
        if len(titles) > 1 and not any(1500 < value < 2500 for value in below):
            number = str(self.grid.numbers[index])
            message = f"Row {number} could be years or data. Choose the header row ({number}, or 0 for none)."
            raise NeedsChoice(message, "header_row", {"0": "It is data", number: "It is the header"}, index)
        return False

    def _continues(self, index: int, titled: bool = False) -> bool:
        """Whether an irregular row at the block's edge is data, perhaps with a gap or a fault in it."""
        match, kinds = self.matches[index], self.kinds[index]
        if len(kinds) == len(self.usual):
            faulty = kinds == (FAULTY,) or (FAULTY in kinds and not set(kinds) <= {FAULTY, MISSING})
            return not match.worded and (match.hits > 0 or not match.misses or faulty)
        is_outside = any(self._is_outside(self.rows[index], position) for position in self.columns[:2])
        return not match.worded and match.hits > 0 and (not is_outside or (titled and not match.misses))

    def _is_outside(self, row: Kinds, position: int) -> bool:
        """Whether a value is more than a span outside its column, whose first row may be a header."""
        values = [rough_number(self.rows[index][position]) for index in spread(self.regular[1:], 50)]
        low, high = min(values, default=0.0), max(values, default=0.0)
        value = rough_number(cell_at(row, position))
        return low < high and (value < 2 * low - high or value > 2 * high - low)

    def _intruders(self, start: int, stop: int, header: int | None) -> dict[int, str]:
        above = range(max(start - 4, 0), start)
        headers = {self.rows[k] for k in above if k == header or not self._match(self.kinds[k]).regular}
        left_out = {k: "repeated header" for k in range(start, stop) if self.rows[k] in headers}
        odd = [k for k in range(start, stop) if not self.matches[k].regular and k not in left_out]
        # Between blanks, a rare short row among full ones does not show which of its values is missing.
        short = {k for k in odd if self.grid.separator == " " and 1 < len(self.rows[k]) < len(self.usual)}
        rare = {k for k in short if self.regular[0] < k < self.regular[-1]}
        rare = rare if len(short) < max(2, (stop - start) / 10) else set()
        for index in odd:
            row, match = self.rows[index], self.matches[index]
            only_words = match.misses and set(self.kinds[index]) <= NO_VALUE
            if is_rule(row) and len(self.usual) > 1:
                left_out[index] = "rule"
            elif match.worded and is_summary_word(row[self.columns[0]]):
                left_out[index] = "summary"
            elif len(self.columns) > 1 and (only_words or (match.worded and len(row) != len(self.usual))):
                left_out[index] = "note"
            elif index in rare and len(row) in self.columns and not self._is_outside(("", *row), len(row)):
                left_out[index] = "too few cells"
        return left_out
