"""A polynomial's equation for reading, with no more digits than the eye can check."""

import numpy as np

from .. import core
from ..dataset import range_of
from ..formatting import raised, typeset, with_minus
from .analysis import Analysis
from .curves import Curve

# How far the rounded equation may stray from the curve, as a share of the targets' range.
TOLERANCE = 1e-3
MOST_DIGITS = 8


def short_formula(curve: Curve, analysis: Analysis) -> str:
    """In powers of x if a few digits draw the same curve so, and else of the distance from the middle."""
    assert curve.equation
    if analysis.is_polynomial:
        order, (low, high) = analysis.index, range_of(analysis.training.x)
        if curve.is_level:  # The weights above the highest order that the points determine are zero.
            order = min(order, analysis.polynomials.highest_order)
        x = np.linspace(low, high, 8 * order + 2)
        heights = curve.at(x)
        allowed = TOLERANCE * float(np.ptp(analysis.training.t) or abs(heights).max())
        middle = round((low + high) / 2, 1 - int(np.floor(np.log10(high - low))))
        for origin in (0.0, middle) if np.isfinite(heights).all() else ():
            series = curve.series
            weights = series.expand(origin) if series else core.fit(x - origin, heights, order).weights(order)
            weights[abs(weights) * abs(x - origin).max() ** np.arange(len(weights)) < 1e-9 * allowed] = 0
            for digits in range(3, MOST_DIGITS + 1):
                rounded = [float(f"{weight:.{digits}g}") for weight in weights]
                if (abs(np.polyval(rounded[::-1], x - origin) - heights) <= allowed).all():
                    return _written(rounded, f"(x {'-+'[origin < 0]} {abs(origin):.15g})" if origin else "x")
    return curve.equation().text


def _written(weights: list[float], variable: str) -> str:
    powers = ["", f" {variable}", *(f" {variable}{raised(power)}" for power in range(2, len(weights)))]
    terms = [
        typeset(f"{weight:.{MOST_DIGITS}g}") + power
        for weight, power in zip(weights, powers, strict=False)
        if weight
    ]
    return with_minus("y = " + (" + ".join(terms).replace("+ −", "− ") or "0"))
