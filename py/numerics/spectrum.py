"""The factorisation of polynomials of every order.

The fit has already compressed the points to QᵀΦ and Qᵀt, so only `Spectrum.rows` grows with N.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .. import core
from ..arrays import Floats
from ..core import Fit, upper_triangle
from ..dataset import range_of
from ..prior import DEFAULT_BASIS
from ..work import Work, pausable
from .bases import Basis
from .factorisation import SMALLEST_SLACK, Factorisation, Rows

# Multiply-adds between two pauses.
BURST = 4_000_000


@dataclass(frozen=True, eq=False)
class Spectrum(Factorisation):
    """The singular values and vectors of every order of a polynomial fit."""

    fit: Fit
    basis: Basis

    def basis_of(self, order: int) -> Basis:
        return self.basis

    def project(self, coefficients: Floats) -> Floats:
        """p for any targets at the same inputs, from their Qᵀt of shape (…, K). Shape (…, P, W)."""
        return _project(self.left, coefficients, int(self.centred))

    def rows(self, order: int) -> Work[list[Rows]]:
        fit, first = self.fit, int(self.centred)
        count, size = len(fit.x), min(order, fit.highest_order) + 1
        saturated = size == count or fit.highest_order < min(order + 1, fit.max_order)
        rotation = self.left[order, : size - first].T
        # Leaves time for what the caller does with a block.
        block = BURST // (2 * (fit.max_order + 4) * (fit.max_order + 44))
        found = []
        for start in range(0, count, block):
            if start:
                yield start / count
            points = slice(start, start + block)
            q = fit.orthonormal_at(points)[:size]
            residuals = (fit.t[points] - fit.offset) - fit.coefficients[:size] @ q
            slack = 1.0 - (q * q).sum(axis=0)
            lonely = slack < SMALLEST_SLACK
            if saturated:  # The curve passes exactly through any point that is alone at its x.
                residuals[lonely] = slack[lonely] = 0.0
            else:
                for n in lonely.nonzero()[0].tolist():
                    residuals[n], slack[n] = yield from _refit.within(fit, order, start + n)
            found.append(Rows(points, rotation @ q[first:], residuals, slack))
        return found


def decompose(
    fit: Fit, x_range: tuple[float, float] | None = None, basis: str = DEFAULT_BASIS, centred: bool = True
) -> Spectrum:
    """Factorise every order of `fit` in the named basis over `x_range`, by default the inputs' own."""
    low, high = x_range or range_of(fit.x)
    polynomials = Basis(basis, float(low), float(high), fit.max_order)
    polynomials = polynomials.reaching(float(fit.x.min()), float(fit.x.max()))
    size, first = fit.max_order + 1, int(centred)
    design = np.zeros((size, size))
    design[: fit.highest_order + 1] = polynomials.compressed(fit)
    # The first orthonormal polynomial is the constant, so centring only drops a row and a column.
    left, values, right = np.linalg.svd(design[first:, first:] * _columns_used(size, first))
    # Directions that the points say nothing about must get exactly zero, not rounding.
    values *= upper_triangle(size).T[:, first:]
    values[:, fit.highest_order + 1 - first :] = 0.0
    constant = fit.factor.item(0, 0)
    coefficients = fit.coefficients.copy()
    coefficients[0] += fit.offset * constant
    return Spectrum(
        x=fit.x,
        t=fit.t,
        centred=centred,
        sizes=tuple(range(1, size + 1)),
        left=left,
        singular_values=values,
        right=right,
        projections=_project(left, coefficients, first),
        residual_squares=fit.residual_norms * fit.residual_norms,
        means=_columns_used(size, first)[:, 0] * (design[0, first:] * (first / design.item(0, 0))),
        mean_target=fit.offset + fit.factor.item(0, -1) / constant if centred else 0.0,
        fit=fit,
        basis=polynomials,
    )


def _project(left: Floats, coefficients: Floats, first: int) -> Floats:
    size = coefficients.shape[-1]
    used = coefficients[..., None, first:] * upper_triangle(len(left)).T[:, first:size]
    return np.asarray((used[..., None, :] @ left[:, : size - first])[..., 0, :])


@pausable
def _refit(fit: Fit, order: int, point: int) -> Work[tuple[float, float]]:
    """One point's least-squares residual and 1 − leverage, from a fit to the other points."""
    others = np.arange(len(fit.x)) != point
    rest = yield from core.fit.within(fit.x[others], fit.t[others], order)
    if len(fit.x) * order * order > BURST // 20:
        yield None
    if rest.highest_order < order:
        return 0.0, 0.0
    with np.errstate(all="ignore"):
        q = rest.orthonormal(fit.x[point : point + 1])[:, 0]
        slack = 1.0 / (1.0 + float(q @ q))
        residual = (fit.t.item(point) - rest.offset - float(rest.coefficients @ q)) * slack
    # Where the others' curve overflows at this point, both are smaller than any float.
    return (residual, slack) if slack > 0.0 else (0.0, 0.0)


@lru_cache
def _columns_used(size: int, first: int) -> Floats:
    """Ones for the weights that each order has. Shape (P, 1, W)."""
    return upper_triangle(size).T[:, None, first:].copy()
