"""The shape of a cell is its text with every digit made 9.

A long column has only a few shapes, such as 9.99 and -99.9. Each shape is examined once, and all
the cells that share it are then converted together.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..dataset import InputError
from ..formatting import exact
from ..work import Work, pausable
from .choices import Answers

# Cells handled between two pauses of a long job.
BATCH = 8192
LONGEST_VALUE = 400
UNCALCULATED = "=formula"
"""Stands for a workbook's formula that has no stored value."""

_WIDE_FORMS = {0xFF01 + k: 0x21 + k for k in range(94)}
_PLAIN = _WIDE_FORMS | str.maketrans("−–—‒‐’\xa0\u2009\u202f\u3000", "-----'    ", "\u200b\u200e\u200f\ufeff")
_NINES = str.maketrans("012345678", "999999999")
_MISSING = r"(?i)[-?.*/:_…]*|####+|[-+]?nan|n[./]?[ad]\.?|k\.a\.|<na>|nat|null|nil|none|missing|no data"
_MISSING += r"|#n/?[av]|#[a-z/09]+[!?]|: ?@?[a-z]{1,3}"


def plain(text: str) -> str:
    """`text` with typographic signs, spaces and full-width digits as their ASCII forms."""
    return text if text.isascii() else text.translate(_PLAIN)


def shape_of(cell: str) -> str:
    return plain(cell).translate(_NINES).strip()


def is_missing(shape: str) -> bool:
    return re.fullmatch(_MISSING, shape) is not None


def without_marks(text: str) -> str:
    """`text` without the two control characters that join cells and rows while their shapes are found."""
    return text.replace("\0", "").replace("\1", "")


def cell_text(value: object) -> str:
    """A stored value as a cell. A fourth decimal keeps 1.234 from ever being taken for a thousand."""
    if not isinstance(value, float):
        return "" if value is None else without_marks(str(value))
    text = exact(value)
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def shortened(text: str, longest: int) -> str:
    """A user's text, made short and printable."""
    shown = "".join(c if c.isprintable() else " " for c in text.strip()[: longest + 1])
    return shown[:longest] + "…" * (len(shown) > longest)


def quoted(text: str) -> str:
    return f"“{shortened(text, 40)}”"


def list_names(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:20])) + ", …" * (len(names) > 20)


class CellError(InputError):
    """A `NeedsChoice` about the cell at `index`. The message completes a sentence that starts with it."""

    def __init__(self, index: int, cause: str, choice: str = "missing", answers: Answers = None) -> None:
        super().__init__(cause)
        self.index, self.choice, self.answers = index, choice, answers


class Cells(NamedTuple):
    """A column's cells in plain characters, with the shape of each."""

    texts: list[str]
    shapes: list[str]
    distinct: list[str]
    """The shapes that are not marks for a missing value, in order of first use."""

    def error(self, shape: str, cause: str, choice: str = "missing") -> CellError:
        return CellError(self.shapes.index(shape), cause, choice)


@pausable
def shape_cells(column: list[str]) -> Work[Cells]:
    texts, shapes, distinct = list[str](), list[str](), list[str]()
    for start in range(0, len(column), BATCH):
        batch = plain("\0".join(column[start : start + BATCH]))
        texts += map(str.strip, batch.split("\0"))
        shapes += map(str.strip, batch.translate(_NINES).split("\0"))
        distinct += [shape for shape in dict.fromkeys(shapes[start:]) if not is_missing(shape)]
        yield start / len(column)
    return Cells(texts, shapes, list(dict.fromkeys(distinct)))
