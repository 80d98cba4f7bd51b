"""The textbook solver: the normal equations ΦᵀΦ w = Φᵀt on raw powers of x (PRML 3.15), by Cholesky.

Forming ΦᵀΦ squares the condition number, so the factorisation can fail where `core.py` has no trouble.
Then a ridge λ goes on the diagonal, large enough for it to succeed. That changes the problem, so
`Solution.check` measures the answer against the stable fit.
"""

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .core import BLOCK, MAX_ORDER, Fit, check_order, check_shapes
from .work import Work, pausable

EPSILON = sys.float_info.epsilon
# A curve that strays by less than this share of the targets' range looks the same on a plot.
TOLERANCE = 0.01

# Entry (i, j) of ΦᵀΦ is Σ xⁱ⁺ʲ, so 2M + 1 sums fill the whole matrix.
_EXPONENTS = np.add.outer(np.arange(MAX_ORDER + 1), np.arange(MAX_ORDER + 1))


class Check(NamedTuple):
    """How the textbook curve compares with the stable one, over the range of the data."""

    gap: float
    """The largest distance between the two, in the units of t. Infinite if the solver failed."""
    trustworthy: bool


@dataclass(frozen=True, eq=False)
class Solution:
    """The textbook solver's answer for one order. Only `ridge` is computed before it is asked for."""

    x: Floats
    t: Floats
    order: int
    gram: Floats
    """ΦᵀΦ, without the ridge. Shape (order + 1, order + 1)."""
    projections: Floats
    """Φᵀt. Shape (order + 1,)."""
    ridge: float
    """Zero or a power of ten. Infinite if the powers of x overflow, which no ridge can mend."""
    inverse_factor: Floats
    """U⁻¹, where ΦᵀΦ + λI = UᵀU. NaN if the solver failed."""

    @property
    def failed(self) -> bool:
        return math.isinf(self.ridge)

    @cached_property
    @np.errstate(all="ignore")
    def weights(self) -> Floats:
        """w₀ … w_M, or NaN if the solver failed. Shape (order + 1,)."""
        return np.asarray(self.inverse_factor @ (self.projections @ self.inverse_factor))

    @cached_property
    def condition(self) -> float:
        """The condition number of ΦᵀΦ. From about 10¹⁶ up, it only says that all digits can be lost."""
        return math.inf if self.failed else float(np.linalg.cond(self.gram))

    @cached_property
    @np.errstate(all="ignore")
    def error(self) -> float:
        """E(w) of these weights (PRML 1.2), or NaN if the solver failed."""
        residuals = self.predict(self.x) - self.t
        return float(residuals @ residuals) / 2

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        """Σ wⱼ xʲ at any inputs. Same shape as `x`."""
        return np.asarray(np.polyval(self.weights[::-1], np.asarray(x, dtype=float)))

    @np.errstate(all="ignore")
    def check(self, fit: Fit) -> Check:
        """Compare with `fit`, the stable fit of the same points, both at the data and between them."""
        # The fit's nodes reach into every cluster of points, however narrow.
        x = np.concatenate([fit.nodes, np.linspace(self.x.min(), self.x.max(), 65)])
        stable = fit.predict(x, self.order)
        gaps = abs(self.predict(x) - stable)
        if not math.isfinite(gap := float(gaps.max())):
            return Check(math.inf, trustworthy=False)
        # Where the curve itself is far off the plot, a proportionally larger gap is harmless.
        scale = np.maximum(abs(stable - fit.offset), np.ptp(self.t) or abs(fit.offset))
        return Check(gap, trustworthy=bool((gaps <= TOLERANCE * scale).all()))


@pausable
def solve(x: ArrayLike, t: ArrayLike, order: int) -> Work[Solution]:
    """Solve the normal equations of one order for inputs `x` and targets `t`, both of shape (N,)."""
    x, t = np.array(x, dtype=float), np.array(t, dtype=float)
    check_shapes(x, t)
    check_order(order)
    sums, projections = _add_points(x[:BLOCK], t[:BLOCK], order, 0.0, 0.0)
    for start in range(BLOCK, len(x), BLOCK):
        yield start / len(x)
        block = slice(start, start + BLOCK)
        sums, projections = _add_points(x[block], t[block], order, sums, projections)
    gram = sums[_EXPONENTS[: order + 1, : order + 1]]
    return Solution(x, t, order, gram, projections, *_escalate(gram))


def post_log_likelihood_error(fit: Fit, noise_precision: float) -> Floats:
    """βE + (N/2) ln(β/2π) for each order: the overfitting post's "log-likelihood error".

    The negative log-likelihood subtracts that constant instead. Shape (max_order + 1,).
    """
    return noise_precision * fit.errors + len(fit.x) / 2 * math.log(noise_precision / math.tau)


@np.errstate(all="ignore")
def _add_points(
    x: Floats, t: Floats, order: int, sums: Floats | float, projections: Floats | float
) -> tuple[Floats, Floats]:
    """Add these points to Σ xʲ for j up to 2M, and to Σ t xʲ for j up to M."""
    powers = np.empty((2 * order + 1, len(x)))
    powers[0] = 1.0
    known = 1
    while known < len(powers):  # Each pass doubles the number of powers: xᵏ⁺ʲ = xᵏ xʲ.
        higher = powers[known : 2 * known]
        np.multiply(powers[: len(higher)], powers[known - 1] * x, out=higher)
        known *= 2
    return sums + np.add.reduce(powers, axis=1), projections + powers[: order + 1] @ t


@np.errstate(all="ignore")
def _escalate(gram: Floats) -> tuple[float, Floats]:
    """The least ridge, zero or a power of ten, with which the factorisation succeeds, and its U⁻¹."""
    diagonal: list[float] = gram.diagonal().tolist()
    trace = sum(diagonal)
    if not math.isfinite(2 * trace):
        return math.inf, np.full(gram.shape, np.nan)
    if (inverse := _factorise(gram)) is not None:
        return 0.0, inverse

    # A ridge that is lost in the rounding of every diagonal entry cannot help, and one well above the
    # rounding of the trace must. Hundreds of powers of ten can lie between, so halve the gap each time.
    too_small = math.floor(math.log10(max(EPSILON * min(filter(None, diagonal)), sys.float_info.min)))
    enough = math.ceil(math.log10(4 * _rounding(gram) * trace))
    identity = np.eye(len(gram))
    while inverse is None or enough - too_small > 1:
        exponent = (too_small + enough + 1) // 2
        if (attempt := _factorise(gram + float(f"1e{exponent}") * identity)) is None:
            too_small, enough = exponent, max(enough, exponent + 1)
        else:
            enough, inverse = exponent, attempt
    return float(f"1e{enough}"), inverse


def _factorise(matrix: Floats) -> Floats | None:
    """U⁻¹ for `matrix` = UᵀU, or None if a pivot is negative or lost in rounding.

    Whether a lost pivot comes out positive is luck, and differs between machines, so its sign is no test.
    Changing each entry Aᵢⱼ by up to δ√(AᵢᵢAⱼⱼ) changes pivot k by up to δ (Σⱼ √Aⱼⱼ |U⁻¹|ⱼₖ)² times itself.
    """
    try:
        inverse: Floats = np.linalg.inv(np.linalg.cholesky(matrix).T)
    except np.linalg.LinAlgError:
        return None
    magnification = (np.sqrt(matrix.diagonal()) @ abs(inverse)).max()
    return inverse if _rounding(matrix) * magnification * magnification < 1 else None


def _rounding(matrix: Floats) -> float:
    """δ: an allowance of one ε a row for forming the matrix, and as much again for factorising it."""
    return 2 * len(matrix) * EPSILON
