"""Columns of numbers, as people in different countries write them."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..work import Work, pausable
from .choices import DECIMAL_MARKS
from .shapes import BATCH, LONGEST_VALUE, CellError, Cells, quoted

_NUMBER = r"(?P<open>\()?(?P<sign>[-+]?) ?(?P<currency>(?:[A-Z]{0,2}\$|[€£¥₹₩])?) ?(?P<late_sign>-?)"
_NUMBER += r"(?P<digits>(?:[.,]?9(?:[9.,' ]*[9.])?))(?P<exponent>(?:[eEdD][-+]?9+)?)"
_NUMBER += r"(?P<last_sign>-?) ?(?P<unit>(?:(?:[^\W\d_]|[%‰°$€£¥℃])(?:[^\W\d_]|[/·]){0,11})?)(?(open)\))"
_FOOTNOTE = r" ?(?:[*†‡§#ᵃᵇᶜᵈᵉ]{1,3}|\[[a-z9]{1,2}\]|\([a-z]{1,2}\))$|(?:(?<=[.,]9)|(?<=[.,]99))[¹²³⁴-⁹]\)?$"
# Statistical offices' flags, such as "p" for provisional. Multipliers such as k, M and bn are not among them.
_FLAG = r"(?<= )(?!bn)(?:[a-fnprsuz]{1,3}|[ACDF])$|(?<=[9 ])[a-ceprEPR]$"
# Groups of two digits are Indian: 12,34,567.
_DIGITS = {
    ".": r"(?:9*|9{1,3}([,' ])(?:999\1)*999|99?,(?:99,)+999)(?:\.9*)?",
    ",": r"(?:9*|9{1,3}([.' ])(?:999\1)*999)(?:,9+)?",
}
_EITHER = frozenset(_DIGITS)


class Spelling(NamedTuple):
    """How to read the numbers of one shape."""

    sign: str
    digits: slice
    unit: str
    base_unit: str
    """`unit` without letters that may be a flag."""
    has_footnote: bool
    marks: frozenset[str]
    """The decimal marks under which the shape is a number."""


def spelling_of(shape: str) -> Spelling | None:
    shape, footnotes = re.subn(_FOOTNOTE, "", shape[: LONGEST_VALUE + 9])
    if len(shape) > LONGEST_VALUE or not (match := re.fullmatch(_NUMBER, shape)):
        return None
    marks = frozenset(mark for mark, pattern in _DIGITS.items() if re.fullmatch(pattern, match["digits"]))
    if match["exponent"] and marks == _EITHER:  # Nobody groups thousands in scientific notation.
        marks = marks.intersection(match["digits"]) or marks
    sign = ("-" if match["open"] else "") + match["sign"] + match["late_sign"] + match["last_sign"]
    if not marks or len(sign) > 1 or (match["last_sign"] and match["unit"].isalpha() and "- " not in shape):
        return None
    digits = slice(match.start("digits"), match.end("exponent"))
    base_unit = match["currency"] + ("" if re.search(_FLAG, shape) else match["unit"])
    return Spelling(sign, digits, match["currency"] + match["unit"], base_unit, footnotes > 0, marks)


def decimal_mark(cells: Cells) -> str | None:
    """The decimal mark that the first telling cell shows, or None if all could be read with either."""
    for shape in cells.distinct:
        if (spelling := spelling_of(shape)) and spelling.marks != _EITHER:
            return min(spelling.marks)
    # No group of thousands follows a lone zero.
    fraction = re.search(r"\n[^\d\n]*0([.,])\d", "\n" + "\n".join(cells.texts))
    return fraction[1] if fraction else None


@pausable
def read_numbers(cells: Cells, mark: str | None, points_may_group: bool) -> Work[tuple[Floats, str, str]]:
    """The column's values, NaN where missing; their unit; and the first cell with a footnote mark or a flag.

    Without a decimal `mark`, 1,234 is ambiguous, and so is 1.234 if `points_may_group`.
    """
    spellings: dict[str, Spelling] = {}
    for shape in cells.distinct:
        if (spelling := spelling_of(shape)) is None:
            infinite = shape.lower().lstrip("+-") in ("inf", "infinity", "∞")
            raise cells.error(shape, "is not a finite number" if infinite else "is not a number")
        spellings[shape] = spelling
    unit = _shared_unit(cells, spellings)

    for shape, spelling in spellings.items():
        if mark is None and ("," in shape or (points_may_group and "." in shape)):
            text = cells.texts[cells.shapes.index(shape)][spelling.digits]
            cause = f"could mean {re.sub('[.,]', '', text)} or {text.replace(',', '.')}"
            answers = None if "," in text else {".": text}  # Only a point can be read as it is written.
            raise CellError(
                cells.shapes.index(shape), f"{cause}. Choose the decimal mark", "decimal", answers
            )
        if mark is not None and mark not in spelling.marks:
            cause = f"does not match the other values, which have a decimal {DECIMAL_MARKS[mark].lower()}"
            raise cells.error(shape, cause, "decimal")

    to_python = str.maketrans(",dD", ".ee", ".' ") if mark == "," else str.maketrans("dD", "ee", ",' ")
    values = np.empty(len(cells.texts))
    for start in range(0, len(values), BATCH):
        batch = slice(start, start + BATCH)
        pairs = zip(cells.texts[batch], map(spellings.get, cells.shapes[batch]), strict=True)
        bare = "\n".join([how.sign + text[how.digits] if how else "nan" for text, how in pairs])
        values[batch] = list(map(float, bare.translate(to_python).split("\n")))
        yield start / len(values)
    if (overflowed := np.isinf(values)).any():
        raise CellError(int(overflowed.argmax()), "is too large a number")
    flagged = [shape for shape, how in spellings.items() if how.has_footnote or how.unit != unit]
    return values, unit, cells.texts[cells.shapes.index(flagged[0])] if flagged else ""


def _shared_unit(cells: Cells, spellings: dict[str, Spelling]) -> str:
    """The unit of every value, apart from any flags."""
    for unit in {spelling.unit for spelling in spellings.values()} or {""}:
        if all(unit in (spelling.unit, spelling.base_unit) for spelling in spellings.values()):
            return unit
    ((usual, _),) = Counter(spellings[s].unit for s in cells.shapes if s in spellings).most_common(1)
    odd = next(shape for shape, how in spellings.items() if usual not in (how.unit, how.base_unit))
    others = f"are in {quoted(usual)}" if usual else "are plain numbers"
    raise cells.error(odd, f"does not match the other values, which {others}")
