"""Weights that are right to the last digit or so, with their standard errors.

Rewriting a fit in powers of x can cancel most of its 16 digits. So the fit is first improved to about
30 digits by iterative refinement. With Φ = QR as in `core.py`, and amounts a of each basis polynomial:

    r = t − Φa        g = Φᵀr        a ← a + R⁻¹R⁻ᵀg

Only r and g need the extra digits. The change to powers of x is then made in `decimal`.
"""

import math
import sys
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from . import core
from .arrays import Floats
from .core import Fit
from .numerics.double_double import Pair, add, exact_sum, multiply, total
from .work import Work, pausable

_MOST_PASSES = 5
# As shares of the targets' spread: a step after which the next would change nothing, and what is left unsure.
_SETTLED = 1e-22
_NOISE = 1e-28
# Entries of the design matrix handled between two pauses.
_BLOCK = 16384


@dataclass(frozen=True)
class Estimate:
    """None stands for a quantity that does not exist, or that no double can hold."""

    weights: tuple[float | None, ...]
    """w₀ … w_M for powers of x. With D distinct inputs, those above D − 1 are zero."""
    standard_errors: tuple[float | None, ...]
    residual_sd: float | None
    """√(Σr² / (N − K)), for K determined weights."""
    r_squared: float | None


@pausable
def estimate(x: ArrayLike, t: ArrayLike, order: int) -> Work[Estimate]:
    """The least-squares polynomial of one order through inputs `x` and targets `t`, both of shape (N,)."""
    x, x_places = _as_written(np.array(x, dtype=float))
    t, t_places = _as_written(np.array(t, dtype=float))
    t_bits = math.frexp(abs(t).max(initial=0.0))[1]
    fit = yield from core.fit.within(x, np.ldexp(t, -t_bits), order)
    size = fit.highest_order + 1
    shifts, ratios = _binary_scales(fit.peaks)
    inverse = np.linalg.inv(np.triu(fit.factor[:size, :size]) * ratios).astype(float)
    spread = float(abs(fit.t - fit.offset).max())

    amounts = Pair(inverse @ fit.coefficients, np.zeros(size))
    for count in range(_MOST_PASSES):
        yield 1 - 0.9 * 0.5**count
        gradient, squares = yield from _measure(fit, shifts, amounts)
        step = inverse @ (gradient @ inverse)
        amounts = add(amounts, Pair(step, np.zeros(size)))
        if abs(step).max() <= _SETTLED * spread:
            break
    if len(x) == size or math.sqrt(squares / len(x)) <= size * _SETTLED * spread:
        squares = 0.0

    with localcontext(Context(prec=60)):
        t_unit = Decimal(2) ** t_bits / 10**t_places
        powers = _in_powers(fit.nodes, shifts, Decimal(10) ** x_places)
        weights = _weights(powers, amounts, fit.offset, _NOISE * spread)
        freedom = len(x) - size
        deviation = Decimal(squares / freedom).sqrt() * t_unit if freedom else None
        errors = [None if deviation is None else _double(deviation * n) for n in _row_norms(powers, inverse)]
        explained = float(fit.coefficients[1:] @ fit.coefficients[1:])
        return Estimate(
            weights=(*(_double(weight * t_unit) for weight in weights), *[0.0] * (order + 1 - size)),
            standard_errors=(*errors, *[None] * (order + 1 - size)),
            residual_sd=None if deviation is None else _double(deviation),
            r_squared=explained / (explained + squares) if spread else None,
        )


def _as_written(values: Floats) -> tuple[Floats, int]:
    """Whole numbers and the count of decimal places, if the values are decimals of up to 15 digits.

    A file's 0.1 means one tenth, not the nearest double, and the difference can reach a weight's 13th digit.
    """
    largest = float(abs(values).max(initial=0.0))
    if 0 < largest < 1e15:
        places = min(14 - math.floor(math.log10(largest)), 22)
        scale = float(10**places) if places > 0 else 1.0
        whole = np.rint(values * scale)
        if (whole / scale == values).all():
            return whole, max(places, 0)
    return values, 0


def _binary_scales(peaks: list[float]) -> tuple[list[int], Floats]:
    """Powers of two to divide by in place of `peaks`, which is exact, and the factor that each φₖ gains."""
    shifts, ratios = [], [1.0]
    for peak in peaks:
        fraction, bits = math.frexp(peak)
        ratio, more_bits = math.frexp(ratios[-1] * fraction)
        shifts.append(bits + more_bits)
        ratios.append(ratio)
    return shifts, np.array(ratios)


def _measure(fit: Fit, shifts: list[int], amounts: Pair) -> Work[tuple[Floats, float]]:
    """Φᵀr and Σr² for the residuals r of these amounts."""
    size, count = len(shifts) + 1, len(fit.x)
    width = min(_BLOCK // size, count)
    negated = Pair(-amounts.high[:, None], -amounts.low[:, None])
    sums = Pair(np.zeros((size, width)), np.zeros((size, width)))
    squares = 0.0
    for start in range(0, count, width):
        design = _design(fit.x[start : start + width], fit.nodes, shifts)
        targets = exact_sum(fit.t[start : start + width], -fit.offset)
        residuals = add(targets, total(multiply(design, negated)))
        squares += float(residuals.high @ residuals.high)
        used = np.s_[:, : len(residuals.high)]
        sums.high[used], sums.low[used] = add(
            Pair(sums.high[used], sums.low[used]), multiply(design, residuals)
        )
        yield None
    return total(Pair(sums.high.T, sums.low.T)).high, squares


def _design(x: Floats, nodes: list[float], shifts: list[int]) -> Pair:
    """φₖ(x), with φₖ₊₁ = φₖ (x − aₖ) / 2^shiftₖ. Shape (K, len(x))."""
    bits = -np.array(shifts, dtype=np.intc)[:, None]
    # A factor can only be this large at an input that is already a root, where the product stays zero.
    with np.errstate(over="ignore"):
        high, low = (np.ldexp(d, bits).clip(-1e299, 1e299) for d in exact_sum(-np.array(nodes)[:, None], x))
    design = Pair(np.ones((len(nodes) + 1, len(x))), np.zeros((len(nodes) + 1, len(x))))
    for k in range(len(nodes)):
        product = multiply(Pair(design.high[k], design.low[k]), Pair(high[k], low[k]))
        design.high[k + 1], design.low[k + 1] = product
    return design


def _in_powers(nodes: list[float], shifts: list[int], x_scale: Decimal) -> list[list[Decimal]]:
    """C, whose entry [j][k] is the weight of xʲ in φₖ, for x in the user's units."""
    zero = Decimal(0)
    polynomials = [[Decimal(1)] + [zero] * len(nodes)]
    for node, shift in zip(nodes, shifts, strict=True):
        last, root, divisor = polynomials[-1], Decimal(node), Decimal(2) ** shift
        pairs = zip([zero, *last], last, strict=False)
        polynomials.append([(x_scale * raised - root * kept) / divisor for raised, kept in pairs])
    return [list(row) for row in zip(*polynomials, strict=True)]


def _weights(powers: list[list[Decimal]], amounts: Pair, offset: float, noise: float) -> list[Decimal]:
    """w = Ca. What is within the refinement's own rounding is zero, as for points on an exact line."""
    exact = [Decimal(high) + Decimal(low) for high, low in zip(*(a.tolist() for a in amounts), strict=True)]
    kept = {k: amount for k, amount in enumerate(exact) if abs(amount) > Decimal(noise)}
    weights = []
    for j, row in enumerate(powers):
        weight = sum((row[k] * amount for k, amount in kept.items()), Decimal(0 if j else offset))
        unsure = Decimal(noise) * sum(abs(row[k]) for k in kept)
        weights.append(weight if abs(weight) > unsure else Decimal(0))
    return weights


def _row_norms(powers: list[list[Decimal]], inverse: Floats) -> list[Decimal]:
    """The lengths of the rows of CR⁻¹. The weights have covariance σ² (CR⁻¹)(CR⁻¹)ᵀ."""
    columns = [list(map(Decimal, column[: k + 1])) for k, column in enumerate(inverse.T.tolist())]
    norms = []
    for j, row in enumerate(powers):
        entries = (
            sum(map(Decimal.__mul__, row[j:], column[j:], strict=False), Decimal(0)) for column in columns[j:]
        )
        norms.append(sum((entry * entry for entry in entries), Decimal(0)).sqrt())
    return norms


def _double(value: Decimal) -> float | None:
    rounded = float(value)
    return rounded if not value or sys.float_info.min <= abs(rounded) < math.inf else None
