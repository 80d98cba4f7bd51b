"""Splitting text into cells, whichever separator it uses."""

import csv
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from ..dataset import MAX_POINTS, InputError
from ..work import Work, pausable
from .choices import NeedsChoice
from .dates import MONTHS
from .grid import MAX_NOTES, NUMBER, Grid, Row, is_value, kind_of, rough_number, spread, too_many_points
from .shapes import BATCH, is_missing, quoted, shape_of

# In order of preference, for text that reads equally well with several.
SEPARATORS = ("\t", ";", "|", ",", " ")
COMMENT_MARKS = ("#", "//", "%", "```")
# Spreadsheets sometimes write all of their 2²⁰ rows, most of them empty.
_MAX_LINES = 2**20 + 1
# Between blanks, a quoted text, a date with its time, and a name with its (unit) are each one cell.
_WORD = r'(?i)"[^"]*"|date +time\b|\d+[-/.]\d+[-/.]\d+ \d+:[^ \t]+(?: [ap]m\b)?'
_WORD += rf"|\d\d? (?:{'|'.join(MONTHS)})[a-z]* \d\d\d\d\b|[^ \t]+(?: [(\[][^\d)\]]{{1,20}}[)\]])?"
_WRAPPED_TITLES = r'(?m)^(?:(?:"(?:[^"]|"")*+"|[^"\n,;\t|#]*+)[,;\t|] ?)*+(?:"(?:[^"]|"")*+"|[^"\n]*+)$'


@pausable
def split_text(text: str, decimal: str | None) -> Work[Grid]:
    """`text` has only \\n for line ends. `decimal` is the decimal mark, if the user has chosen one."""
    if text.count("\n") > _MAX_LINES:
        raise too_many_points()
    yield 0.0
    lines = (re.sub(_WRAPPED_TITLES, _unwrap_line, text[:5000]) + text[5000:]).split("\n")
    if _are_pairs(text.strip(), decimal):
        lines = text.strip().split(";")
    elif re.search(r"(?m)^ *\[1,\]", text[:2000]):  # R numbers the rows and columns of a matrix.
        lines = re.sub(r"\[\d+,\]|\[,\d+\]", "", text).split("\n")
    if stated := re.fullmatch(r'"?sep=([\t;|,])"?[;,]*', lines[0]):
        lines[0] = ""
    comments, filled = dict[int, str](), list[str]()
    for start in range(0, len(lines), 4 * BATCH):
        for index, line in enumerate(lines[start : start + 4 * BATCH], start):
            if (bare := line.strip()).startswith(COMMENT_MARKS) and not _starts_with_error_value(bare):
                comments[index + 1], lines[index] = bare, ""
            elif bare.strip(",;|"):
                filled.append(line)
        yield 0.1 * start / len(lines)
    separator, notices = (stated[1], ()) if stated else _choose_separator(filled, decimal)
    if separator and len(longest := max(filled, key=len, default="")) > MAX_POINTS:
        cell_ends = re.finditer(r"\S+" if separator == " " else re.escape(separator), longest)
        if next(islice(cell_ends, MAX_POINTS + 1, None), None):
            raise too_many_points()
    yield 0.15

    rows, numbers, cells = list[Row](), list[int](), 0
    for number, row in _records(lines, separator):
        if "".join(row).strip():
            rows.append(tuple(row))
            numbers.append(number)
        cells += len(row) + 1
        if cells > 2 * BATCH:
            if len(rows) > MAX_POINTS + MAX_NOTES:
                raise too_many_points()
            cells = 0
            yield 0.15 + 0.85 * number / len(lines)

    if separator == " " and len(set(map(len, rows))) > 1:
        rows = [_with_label(row) if row[0][:1].isalpha() and len(row) > 2 else row for row in rows]
        yield from _fill_blanks(rows, [lines[number - 1] for number in numbers])
    first = next((n for n, row in zip(numbers[:50], rows, strict=False) if any(map(is_value, row[:9]))), 0)
    if first and (inside := [n for n in comments if n > first and re.search(r"\d", comments[n])]):
        notices += (f"Comment rows among the data were left out: {len(inside):,}, from row {inside[0]}.",)
    return Grid(rows, numbers, separator, lines, comments, notices)


def _unwrap_line(record: re.Match[str]) -> str:
    """A record with line breaks in its quoted cells, as one line. Empty lines keep the rows' numbers."""
    return record[0].replace("\n", " ") + "\n" * record[0].count("\n")


def _are_pairs(text: str, decimal: str | None) -> bool:
    """Whether one line such as 0,1; 1,3; 2,4 holds points, or else numbers with decimal commas."""
    pairs = [item.split(",") for item in text[:2000].split(";")[:50] if item.strip()]
    pairs = pairs[: -1 if len(text) > 2000 else None]
    if "\n" in text or len(pairs) < 2 or not all(len(p) == 2 and all(map(is_value, p)) for p in pairs):
        return False
    if decimal or re.search(r"\.\d{1,2}\b|, |,-|,\d+\.", text):
        return decimal != ","
    if "; " not in text and not all(rough_number(a[0]) < rough_number(b[0]) for a, b in pairwise(pairs)):
        return False
    raise _one_or_two(",".join(pairs[0]))


def _one_or_two(example: str) -> NeedsChoice:
    cause = "could hold one number or two: one under a decimal comma, and two under a point"
    return NeedsChoice(f"{quoted(example)} {cause}. Choose the decimal mark.", "decimal")


def _starts_with_error_value(line: str) -> bool:
    """Whether a line starts with a spreadsheet's #N/A or #DIV/0!, which is no comment."""
    return line[0] == "#" and line[1:2].isalpha() and is_missing(shape_of(re.split(r"[,;|\s]", line[:20])[0]))


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells."""
    if separator in ("", " "):
        words = re.compile(_WORD).findall
        for number, line in enumerate(lines, 1):
            cells = words(line) if separator else [line.strip()]
            yield number, [cell.strip('"') for cell in cells] if '"' in line else cells
        return

    ended = (f"{line}\n" for line in lines)
    reader, number = csv.reader(ended, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if reader.line_num > number:  # A stray quotation mark must not swallow the rows below it.
                next(
                    csv.reader(["\n".join(lines[number - 1 : reader.line_num])], reader.dialect, strict=True)
                )
            yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Row {number} has a quotation mark that is not closed, or a huge cell.") from None


def split_line(line: str, separator: str) -> Row:
    """The cells at the start of one line."""
    return tuple(next(_records([line[:2000]], separator))[1])


def _choose_separator(lines: list[str], decimal: str | None) -> tuple[str, tuple[str, ...]]:
    """The separator that leaves the most digits in cells that are numbers or dates, and any notice."""
    sample = [line[:2000] for line in spread(lines, 60) if re.search(r"\d", line[:2000])]
    scores = {separator: _score(sample, separator) for separator in (*SEPARATORS, "")}
    scores[" "] *= 0.9  # Blanks also split tabbed rows, and must not win by the numbers in a title.
    best = max(scores, key=scores.__getitem__)
    if best in (",", "") and scores[","] and scores[""]:
        return _comma_or_single_column(lines, decimal)
    return best, ()


def _score(sample: list[str], separator: str) -> float:
    shares: Counter[int] = Counter()
    for index, line in enumerate(sample):
        row = split_line(line, separator)
        if len(row) > 1 or not separator:
            digits = {cell: sum(map(str.isdigit, cell)) for cell in row[:12]}
            # Between commas, "500 200" is the middle of 1,500 200,5 sooner than a number.
            values = [c for c in digits if is_value(c) and not (separator == "," and re.match(r"\d+ \d", c))]
            share = sum(digits[cell] for cell in values) / max(sum(digits.values()), 1)
            # The first line may be a title, and one that starts with a word may be a note.
            weight = (1000 if index else 400) / (30 if line.strip()[0].isalpha() else 1)
            shares[len(row)] += round(share * weight)
    return max(shares.values(), default=0)


def _comma_or_single_column(lines: list[str], decimal: str | None) -> tuple[str, tuple[str, ...]]:
    """Decide whether lines such as 1,5 hold two whole numbers or one number."""
    first = next((k for k, line in enumerate(lines[:MAX_NOTES]) if is_value(line)), 0)
    header = lines[first - 1] if first else ""
    body = [line.strip() for line in spread(lines[first:], 400) if re.search(r"\d", line)]
    if "," in header or not all(kind_of(line) == NUMBER for line in body):
        return ",", ()
    # No whole number is written as -0 or 05.
    is_fraction = any(re.fullmatch(r"-0,\d+|-?\d+,0\d+", line) for line in body)
    if not (example := next((line for line in body if "," in line), "")) or decimal or is_fraction:
        return "," if decimal == "." and all("," in line for line in body) else "", ()
    whole = [int(match[1]) for line in body if (match := re.match(r"(-?\d{1,18})(?:,|$)", line))]
    rising = len(whole) == len(body) and all(a < b for a, b in pairwise(whole))
    regular = len({line.count(",") for line in body}) == 1
    if regular and (not header or (rising and " " in header.strip())):
        return ",", () if rising else (f"Lines such as {quoted(example)} were read as two numbers.",)
    if header and not (regular and rising):
        return "", (f"Lines such as {quoted(example)} were read as one number, as the header has one name.",)
    raise _one_or_two(example)


def _with_label(row: Row) -> Row:
    """Between blanks, the words before a row's numbers are one label, such as New York."""
    words = next((k for k, cell in enumerate(row) if not re.fullmatch(r"[^\W\d][^\d]*", cell)), 0)
    words = next((k for k in range(1, words) if is_missing(row[k])), words)
    return (" ".join(row[:words]), *row[words:]) if words > 1 and is_value(row[words]) else row


def align_cells(line: str, full_line: str, width: int) -> Row | None:
    """The words of `line`, each in the one column of `full_line` that it overlaps."""
    columns, words = (list(re.finditer(_WORD, text.expandtabs())) for text in (full_line, line))
    stops, starts = [column.end() for column in columns], [column.start() for column in columns]
    spans = {(bisect(stops, w.start()), bisect(starts, w.end() - 1)): w[0].strip('"') for w in words}
    cells = {first: word for (first, stop), word in spans.items() if stop == first + 1}
    is_aligned = len(cells) == len(words) and len(columns) == width
    return tuple(cells.get(position, "") for position in range(width)) if is_aligned else None


def _fill_blanks(rows: list[Row], lines: list[str]) -> Work[None]:
    """In aligned columns, blanks below the whole of a cell are a missing value."""
    for ends, group in groupby(range(len(rows)), lambda k: [rows[k][n][-1:].isdigit() for n in (0, -1)]):
        run = list(group)
        width = max(len(rows[k]) for k in run)
        full = [k for k in run if len(rows[k]) == width]
        for index in [k for k in run if ends[1] and 1 < len(rows[k]) < width and "   " in lines[k]]:
            nearest = lines[full[min(bisect(full, index), len(full) - 1)]]
            rows[index] = align_cells(lines[index], nearest, width) or rows[index]
            if index % 512 == 0:
                yield None
