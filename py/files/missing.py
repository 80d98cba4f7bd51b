"""Missing-value codes, such as -99.99 or "Ice": chosen by the user, declared by the file, or conventional."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np

from ..arrays import Floats
from .choices import NO_CODE
from .grid import rough_number
from .shapes import CellError, Cells, plain

CONVENTIONAL_CODES = (-999, -9999, -99.99)
_NUMBER = r"(?<![\w.-])-?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?(?![\w%-]|[.,]\d| to -?\d)"
_KEYWORD = r"(?<![a-z])(?<!no )(?:missing|no.?data|fill.?value|null|nan|n/?a|undefined|invalid|unavailable"
_KEYWORD += (
    r"|not? (?:avail|meas|obs|read|rec|val)\w+|fehl(?:wert|end)\w*|(?:manqu|falt|manc)ant\w*)(?![a-z])"
)
_VERB = r"code[ds]?|flag\w*|denote\w*|indicate\w*|mark\w*|means?|represent\w*|\bas\b|set to"
_FILLER = r"\w+s|value|reading|data|are|were|it|an?|the|that|by|with|for|where|if|when|written|given|shown"
_CONNECTIVE = rf"(?:[ \t_:=\"'()]|(?:{_VERB}|{_FILLER})\b){{0,20}}+"


def chosen_codes(choice: str | None) -> list[str]:
    return [code.strip() for code in plain(choice or "").split(";") if code.strip()]


def missing_words(cells: Cells, notes: str, choice: str | None) -> list[str]:
    """The words that are codes: those chosen, those that the notes explain, and those that recur."""
    chosen = [code for code in chosen_codes(choice) if code != NO_CODE and code in cells.texts]
    words = [shape for shape in cells.distinct if "9" not in shape and np.isnan(rough_number(shape))]
    if not words or NO_CODE in chosen_codes(choice):
        return chosen
    uses, explained = Counter(cells.shapes), set(re.findall(r"\w+", notes))
    return chosen + [word for word in words if word != "∞" and (uses[word] > 1 or word in explained)]


def find_numeric_codes(values: Floats, notes: str, choice: str | None) -> tuple[list[float], list[float]]:
    """The codes among `values`, and the outliers made of nines that are kept. Raises if it cannot tell."""
    codes = [code for code in map(rough_number, chosen_codes(choice)) if (values == code).any()]
    if NO_CODE in chosen_codes(choice):
        return codes, []
    declared = _parse_declarations(notes)
    codes += [code for code in declared if code <= -99 and (values == code).any()]

    def is_code(value: float, others: Floats) -> bool:
        # Any other declared code must be an extreme, since another column may hold a real -1.
        return value in declared or (value in CONVENTIONAL_CODES and _is_far(value, others, 2))

    def is_ambiguous(value: float, others: Floats) -> bool:
        if value < -99 and _is_nines(value):
            return bool(others[0] >= 0) or _is_far(value, others, 2)
        if len(others) < 3 or not _is_far(value, others, 2 if value < 0 <= others[len(others) // 2] else 5):
            return False
        # The last level of a tenfold dilution series is far from the others, but not from its neighbours.
        neighbours = others[:2] if value < others[0] else others[-2:]
        return _is_far(value, neighbours, 12) and int((values == value).sum()) > 1

    distinct = np.sort(values[~np.logical_or.reduce([np.isnan(values), *(values == code for code in codes)])])
    extremes, others = _split_extremes(distinct[np.diff(distinct, prepend=-np.inf) > 0], is_code)
    for value in _split_extremes(others, is_ambiguous)[0]:
        rows, code = values == value, f"{value:.15g}"
        cause = f"lies far outside the other values, in {rows.sum():,} of {len(rows):,} rows. Choose the "
        cause += f"missing-value code ({code}, or {NO_CODE} to keep every number)"
        raise CellError(int(rows.argmax()), cause, answers={code: "Count it as missing", NO_CODE: "Keep it"})
    return codes + extremes, _split_extremes(others, lambda v, rest: _is_nines(v) and _is_far(v, rest, 2))[0]


def _split_extremes(distinct: Floats, accepts: Callable[[float, Floats], bool]) -> tuple[list[float], Floats]:
    """Up to three sorted values at each end for which `accepts(value, others)`, and those others."""
    for low, high in product((3, 2, 1, 0), repeat=2):
        stop = max(len(distinct) - high, 0)
        extremes, others = [*distinct[:low].tolist(), *distinct[stop:].tolist()], distinct[low:stop]
        if len(others) and all(accepts(value, others) for value in extremes):
            return extremes, others
    return [], distinct


def _is_far(value: float, others: Floats, spans: int) -> bool:
    low, high = others.item(0), others.item(-1)
    return bool(low < high and max(low - value, value - high) > spans * (high - low) + abs(value) / 10)


def _is_nines(value: float) -> bool:
    return re.fullmatch(r"-?99+\.9*0?|-9\.99+", repr(value)) is not None


def _parse_declarations(notes: str) -> set[float]:
    """The numbers that a phrase such as "missing values are coded as" governs, and nines alone on a line."""
    codes = set()
    for line in plain(notes).lower().split("\n"):
        for match in re.finditer(_NUMBER, line) if len(line) < 12 or re.search(_KEYWORD, line) else ():
            before, after = line[max(match.start() - 80, 0) : match.start()], line[match.end() :][:80]
            phrase = re.search(f"{_KEYWORD}{_CONNECTIVE}$", before) or re.match(_CONNECTIVE + _KEYWORD, after)
            # "Missing values: 3" is a count, and "missing for 2020" names a row.
            is_explicit = phrase and re.search(rf"{_VERB}|value\W*[=:]|^ ?=", phrase[0])
            code, is_alone = rough_number(match[0]), match[0] == line.strip()
            if is_explicit or (phrase and (code < 0 or _is_nines(code))) or (is_alone and _is_nines(code)):
                codes.add(code)
    return codes
