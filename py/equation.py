"""The fitted curve as a formula that can be pasted elsewhere and still gives the same curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .arrays import Floats
from .core import Fit
from .formatting import exact

# How far a formula may stray from the curve, as a share of the targets' range.
TOLERANCE = 1e-7
# Spreadsheets keep this many digits of a number in a formula.
_DIGITS = 15
_NOTES = {
    "powers": "",
    "centred": "Powers of x would lose this curve to rounding, so x is centred and scaled.",
    "nested": "Even centred powers of x would lose this curve to rounding, so it is in Newton's nested form.",
}


@dataclass(frozen=True)
class Equation:
    expression: str
    """A formula in x for a spreadsheet, or for Python once ^ is replaced by **."""
    form: Literal["powers", "centred", "nested"]

    @property
    def text(self) -> str:
        return f"y = {self.expression}"

    @property
    def note(self) -> str:
        """Why the formula is not in powers of x, or empty if it is."""
        return _NOTES[self.form]


def equation(
    fit: Fit,
    order: int,
    weights: Sequence[float | None] | Floats,
    expand: Callable[[float, float], Floats] | None = None,
) -> Equation:
    """The plainest formula that reproduces the curve across the data, given its `weights` on powers of x.

    `expand(centre, scale)` gives those on powers of (x − centre)/scale. By default they come from `fit`.
    """
    low, high = float(fit.x.min()), float(fit.x.max())
    x = np.concatenate([np.linspace(low, high, 201), fit.nodes, fit.x[:: len(fit.x) // 500 + 1]])
    with np.errstate(all="ignore"):
        curve = fit.predict(x, order)
        allowed = TOLERANCE * np.maximum(np.ptp(fit.t), abs(curve - fit.offset)) + 1e-14 * abs(fit.offset)

        def reproduces(weights: list[float], variable: Floats) -> bool:
            terms = np.array([weight * variable**power for power, weight in enumerate(weights) if weight])
            # Another program rounds differently, so leave room for that too.
            error = abs(terms.sum(axis=0) - curve) + 2.0**-52 * abs(terms).sum(axis=0)
            return bool((error <= allowed).all())

        plain = [math.nan if weight is None else _rounded(weight) for weight in weights]
        if reproduces(plain, x):
            return Equation(_polynomial(plain, "x"), "powers")

        if low < high and (scale := _rounded((high - low) / 2, 2)):
            centre = _rounded(round((low + high) / 2, 1 - math.floor(math.log10(scale))))
            nodes, peaks = [(a - centre) / scale for a in fit.nodes], [peak / scale for peak in fit.peaks]
            if all(peaks):
                shifted = replace(fit, nodes=nodes, peaks=peaks)
                centred = list(map(_rounded, expand(centre, scale) if expand else shifted.weights(order)))
                if reproduces(centred, (x - centre) / scale):
                    return Equation(_polynomial(centred, f"({_less(centre)}/{exact(scale)})"), "centred")
    return Equation(_nested(fit, order), "nested")


def _rounded(value: float, digits: int = _DIGITS) -> float:
    return float(f"{value:.{digits}g}")


def _less(value: float) -> str:
    return f"(x {'+' if value < 0 else '-'} {exact(abs(value))})" if value else "x"


def _polynomial(weights: list[float], variable: str) -> str:
    factors = ["", f"*{variable}", *(f"*{variable}^{power}" for power in range(2, len(weights)))]
    terms = [exact(weight) + factor for weight, factor in zip(weights, factors, strict=False) if weight]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _nested(fit: Fit, order: int) -> str:
    """The fit's own basis polynomials, nested by Horner's rule."""
    amounts = fit.amounts(order).tolist()
    amounts[0] += fit.offset
    text = exact(amounts[-1])
    for k in reversed(range(len(amounts) - 1)):
        sign = "+" if fit.peaks[k] > 0 else "-"
        text = f"{exact(amounts[k])} {sign} {_less(fit.nodes[k])}/{exact(abs(fit.peaks[k]))}*({text})"
    return text
