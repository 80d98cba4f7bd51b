"""Least-squares polynomials of every order, from one factorisation.

The model is y(x) = Σ wⱼ xʲ, and the fit of order M minimises E(w) = ½ Σ (y(xₙ) − tₙ)² (PRML 1.1, 1.2).

Powers of x look so alike on most data that rounding swamps their differences. So the fit uses other
polynomials with the same span, φ₀ = 1 and φₖ₊₁(x) ∝ φₖ(x) (x − aₖ), and factorises the design matrix
as Φ = QR. Order M uses the first M + 1 columns of Q, so with c = Qᵀt every order comes at once:

    fitted values = Σ_{k ≤ M} cₖ qₖ        E = ½ Σ_{k > M} cₖ²
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices
from .work import Work, pausable

MAX_ORDER = 25
# Points handled between two pauses of a long job.
BLOCK = 4096
# A residual below this share of the targets' spread is the factorisation's own rounding.
ROUNDING = 64 * 2.0**-53


@dataclass(frozen=True, eq=False)
class Fit:
    """The least-squares polynomials of orders 0 to `max_order` through the points (x, t).

    With D distinct inputs, only orders up to `highest_order` = D − 1 are determined. Higher orders
    repeat that curve, with their extra weights zero. Below, K = `highest_order` + 1.
    """

    x: Floats
    t: Floats
    max_order: int
    nodes: list[float]
    """The roots aₖ of the basis polynomials, K − 1 of them."""
    peaks: list[float]
    """The divisors that keep each basis polynomial within ±1 on the data."""
    factor: Floats
    """R on and above the diagonal, with c as a last column. Shape (K or K + 1, K + 1)."""
    offset: float
    """Taken off the targets before solving, so that a large constant costs no digits."""
    residual_norms: Floats
    """√(2E) for each order. Shape (max_order + 1,)."""

    @property
    def highest_order(self) -> int:
        return len(self.nodes)

    @property
    def errors(self) -> Floats:
        """E(w) for each order (PRML 1.2). Shape (max_order + 1,)."""
        return 0.5 * self.residual_norms * self.residual_norms

    @property
    def rms(self) -> Floats:
        """The root-mean-square residual √(2E/N) for each order (PRML 1.3). Shape (max_order + 1,)."""
        return self.residual_norms / math.sqrt(len(self.x))

    @property
    def coefficients(self) -> Floats:
        """c = Qᵀ(t − offset): how much of each orthonormal polynomial the targets hold. Shape (K,)."""
        return self.factor[: self.highest_order + 1, -1]

    @property
    def triangle(self) -> Floats:
        """R. Shape (K, K)."""
        size = self.highest_order + 1
        return self.factor[:size, :size] * upper_triangle(size)

    def neg_log_likelihood(self, noise_precision: float | None = None) -> Floats:
        """−ln p(t | w, β) = βE − (N/2) ln(β/2π) for each order (PRML 1.62). Shape (max_order + 1,).

        Without a β, each order uses its own most likely one, N/2E (PRML 1.63). Where E = 0 there is
        no such β, and the answer is NaN.
        """
        count = len(self.x)
        if noise_precision is None:
            rms = self.rms
            return count * (np.log(np.where(rms > 0, rms, np.nan)) + math.log(math.tau * math.e) / 2)
        return noise_precision * self.errors - count / 2 * math.log(noise_precision / math.tau)

    def basis(self, x: Floats, order: int = MAX_ORDER) -> Floats:
        """φₖ(x) for each k up to `order`. Shape (K, len(x)), or fewer rows for a lower order."""
        values: Floats = x - np.array([0.0, *self.nodes[:order]])[:, None]
        values[0] = 1.0
        # In the same order as when fitting, so that nothing overflows at the data.
        for (lower, higher), peak in zip(pairwise(values), self.peaks, strict=False):
            higher *= lower
            higher /= peak
        return values

    def orthonormal(self, x: Floats) -> Floats:
        """The polynomials qₖ that are orthonormal on the data; at the data, Qᵀ. Shape (K, len(x))."""
        return np.asarray(self._inverse.T @ self.basis(x))

    def orthonormal_at(self, points: slice | Indices) -> Floats:
        """`orthonormal` at some of the fit's own points, not to be written to."""
        return self._q[:, points] if len(self.x) <= BLOCK else self.orthonormal(self.x[points])

    def amounts(self, order: int) -> Floats:
        """How much of each φₖ the curve of one order holds, besides `offset`: R⁻¹c. Shape (at most K,)."""
        if not 0 <= order <= self.max_order:
            raise ValueError(f"This fit has orders 0 to {self.max_order}, not {order}.")
        size = min(order, self.highest_order) + 1
        return self._amounts[size - 1, :size]

    def predict(self, x: ArrayLike, order: int) -> Floats:
        """The curve of one order at any inputs. Same shape as `x`."""
        inputs = np.asarray(x, dtype=float)
        curve: Floats = self.amounts(order) @ self.basis(inputs.ravel(), order) + self.offset
        return curve.reshape(inputs.shape)

    def predict_all(self, x: Floats) -> Floats:
        """The curves of all orders. Shape (max_order + 1, len(x))."""
        # An overflow counts as the largest double, or else 0 × ∞ would spoil the lower orders too.
        curves: Floats = self._amounts @ np.fmax(np.fmin(self.basis(x), _LARGEST), -_LARGEST) + self.offset
        if self.highest_order == self.max_order:
            return curves
        return curves[np.minimum(np.arange(self.max_order + 1), self.highest_order)]

    def weights(self, order: int) -> Floats:
        """w₀ … w_M for powers of x in the user's units. Shape (order + 1,)."""
        *amounts, last = self.amounts(order).tolist()
        weights = [last]
        # Horner's rule on lists of weights: multiply by (x − a)/peak, then add a constant.
        for k in reversed(range(len(amounts))):
            node, peak = self.nodes[k], self.peaks[k]
            pairs = zip([0.0, *weights], [*weights, 0.0], strict=True)
            weights = [(raised - node * kept) / peak for raised, kept in pairs]
            weights[0] += amounts[k]
        weights[0] += self.offset
        return np.array(weights + [0.0] * (order + 1 - len(weights)))

    @cached_property
    def _inverse(self) -> Floats:
        """R⁻¹. Shape (K, K)."""
        return np.asarray(np.linalg.inv(self.triangle), dtype=float)

    @cached_property
    def _q(self) -> Floats:
        return self.orthonormal(self.x)

    @cached_property
    def _amounts(self) -> Floats:
        """Row M holds the amount of each φₖ in the curve of order M. Shape (K, K)."""
        return (self._inverse * self.coefficients).cumsum(axis=1).T


_LARGEST = np.finfo(float).max


@pausable
def fit(x: ArrayLike, t: ArrayLike, max_order: int = 9) -> Work[Fit]:
    """Fit polynomials of orders 0 to `max_order` to inputs `x` and targets `t`, both of shape (N,)."""
    x, t = np.array(x, dtype=float), np.array(t, dtype=float)
    check_shapes(x, t)
    check_order(max_order)
    count = x.size

    # Each new root is the input where the last polynomial is largest (a Leja sequence). That keeps
    # the columns far from parallel wherever the points lie, and x − a is exact for close neighbours.
    design = np.empty((max_order + 2, count))
    column = design[0]
    column.fill(1.0)
    nodes: list[float] = []
    peaks: list[float] = []
    node = x.item(abs(x).argmax())
    if not math.isfinite(node):
        raise ValueError("Every x must be a finite number.")
    for k in range(1, max_order + 1):
        column = column * (x - node)
        largest = abs(column).argmax()
        peak = column.item(largest)
        if peak == 0.0:  # Every distinct input is already a root.
            break
        column = np.divide(column, peak, design[k])
        nodes.append(node)
        peaks.append(peak)
        node = x.item(largest)
        if count > 4 * BLOCK:
            yield 0.2 * k / max_order

    # With t as a last column, R's last column is c, followed by the length of what no order explains.
    size = len(nodes) + 1
    offset = t.item(0)
    np.subtract(t, offset, design[size])
    rows = design[: size + 1].T
    if count > BLOCK:  # A block of rows and its own small R pose the same least-squares problem.
        triangles = []
        for start in range(0, count, BLOCK):
            triangles.append(np.linalg.qr(rows[start : start + BLOCK], mode="r"))
            yield 0.2 + 0.8 * start / count
        rows = np.vstack(triangles)
    factor = np.linalg.qr(rows, mode="raw")[0].T[: size + 1]

    # Summing the unexplained parts from the last order down subtracts nothing, so small errors are exact too.
    *tails, spread = accumulate(map(abs, factor[::-1, -1].tolist()), math.hypot)
    if not math.isfinite(spread):
        raise ValueError("Every t must be a finite number.")
    norms = [tail if tail >= ROUNDING * spread else 0.0 for tail in reversed(tails)]
    norms += [norms[-1] if count > size else 0.0] * (max_order + 1 - len(norms))
    return Fit(x, t, max_order, nodes, peaks, factor, offset, np.array(norms))


def check_shapes(x: Floats, t: Floats, fewest: int = 1) -> None:
    if x.ndim != 1 or x.shape != t.shape or x.size < fewest:
        kind = "equally long, non-empty" if fewest else "equally long"
        raise ValueError(f"x and t must be {kind} lists, not shapes {x.shape} and {t.shape}.")


def check_order(order: int) -> None:
    if not 0 <= order <= MAX_ORDER:
        raise ValueError(f"The order must be from 0 to {MAX_ORDER}, not {order}.")


@lru_cache
def upper_triangle(size: int) -> Floats:
    """Ones on and above the diagonal, not to be written to. Shape (size, size)."""
    ones = np.tri(size).T.copy()
    ones.flags.writeable = False
    return ones
