"""The factorisation of any basis that is given as a function, such as splines or Gaussian bumps."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..core import ROUNDING, check_shapes
from ..work import Work, pausable
from .factorisation import SMALLEST_SLACK, Factorisation, Rows
from .groups import runs

# Points handled between two pauses.
BLOCK = 1024
# Below this, 1 − leverage is rounding, and the curve passes exactly through the point.
NO_SLACK = 1e-26


class Design(NamedTuple):
    """The basis functions of one level of a family."""

    at: Callable[[Floats], Floats]
    """From inputs of shape (G,) to φⱼ(x), of shape (size, G). The first row is the constant 1."""


@dataclass(frozen=True, eq=False)
class DesignSpectrum(Factorisation):
    """The singular values and vectors of each level of a family, whose bases need not be nested."""

    designs: tuple[Design, ...]

    def basis_of(self, order: int) -> Design:
        return self.designs[order]

    def rows(self, order: int) -> Work[list[Rows]]:
        count, first = len(self.x), int(self.centred)
        size, seen = min(self.sizes[order], count), self.singular_values[order] > 0
        rotation = self.left[order, : size - first].T
        q, leftover = yield from _orthonormal(self.designs[order].at, self.x, self.t)
        left, residuals = np.zeros((len(seen), count)), leftover[size:] @ q[size:]
        for points in runs(count, BLOCK):
            left[:, points] = rotation @ q[first:size, points]
            if points.stop < count:
                yield None
        # Least squares cannot move along a direction that the points do not see.
        residuals += self.projections[order, ~seen] @ left[~seen]
        left[~seen] = 0.0

        q = np.concatenate([q[:first], left[seen]])
        slack = 1.0 - (q * q).sum(axis=0)
        for n in (slack < SMALLEST_SLACK).nonzero()[0].tolist():
            # Column n of I − QQᵀ, whose squared length is the slack with no subtraction from 1.
            column = -(q[:, n] @ q)
            column[n] += 1.0
            if column @ column < NO_SLACK:
                column[:] = 0.0
            slack[n], residuals[n] = column @ column, column @ residuals
            if count > BLOCK:
                yield None
        return [
            Rows(points, left[:, points], residuals[points], slack[points]) for points in runs(count, BLOCK)
        ]


@pausable
def decompose_designs(
    x: Floats, t: Floats, designs: Sequence[Callable[[Floats], Floats]], centred: bool = True
) -> Work[DesignSpectrum]:
    """Factorise each of `designs`, simplest first. Each is a function as `Design.at` describes it."""
    check_shapes(x, t)
    triangles = []
    for design in designs:
        triangles.append((yield from triangle.within(design, x, t)))
        if len(x) * len(designs) > BLOCK:
            yield len(triangles) / len(designs)

    sizes, first = tuple(found.shape[1] - 1 for found in triangles), int(centred)
    shape = (len(sizes), max(sizes) - first)
    left, right = np.zeros((2, *shape, shape[1]))
    values, projections, means = np.zeros((3, *shape))
    squares = np.zeros(len(sizes))
    for order, (found, size) in enumerate(zip(triangles, sizes, strict=True)):
        # The first column of Q is constant, so centring only drops a row and a column.
        u, s, v = np.linalg.svd(found[first:size, first:size])
        coefficients = found[:size, -1].copy()
        coefficients[0] += t.item(0) * found.item(0, 0)
        left[order, : len(u), : len(u)], right[order, : len(v), : len(v)] = u, v
        # Directions that the points say nothing about must get exactly zero, not rounding.
        values[order, : len(s)] = s * (s > ROUNDING * abs(found[:, :size]).max())
        projections[order, : len(u)] = coefficients[first:] @ u
        means[order, : len(v)] = found[0, first:size] * (first / found.item(0, 0))
        residual, spread = math.hypot(*found[size:, -1]), math.hypot(*found[:, -1])
        squares[order] = residual * residual if residual >= ROUNDING * spread else 0.0
    return DesignSpectrum(
        x=x,
        t=t,
        centred=centred,
        sizes=sizes,
        left=left,
        singular_values=values,
        right=right,
        projections=projections,
        residual_squares=squares,
        means=means,
        mean_target=t.item(0) + float((t - t.item(0)).mean()) if centred else 0.0,
        designs=tuple(Design(design) for design in designs),
    )


@pausable
def triangle(design: Callable[[Floats], Floats], x: Floats, t: Floats) -> Work[Floats]:
    """The R of [Φ, t − t₀] = QR: the same least-squares problem in at most size + 1 rows."""
    triangles = []
    for points in runs(len(x), BLOCK):
        triangles.append(np.linalg.qr(_columns(design, x, t, points), mode="r"))
        if points.stop < len(x):
            yield points.stop / len(x)
    return np.asarray(np.linalg.qr(np.concatenate(triangles), mode="r") if triangles[1:] else triangles[0])


def _orthonormal(design: Callable[[Floats], Floats], x: Floats, t: Floats) -> Work[tuple[Floats, Floats]]:
    """Qᵀ and the last column of R, by the very steps of `triangle`, so that both find the same R."""
    factors = []
    for points in runs(len(x), BLOCK):
        factors.append(np.linalg.qr(_columns(design, x, t, points)))
        if points.stop < len(x):
            yield points.stop / len(x) / 2
    outer, last = np.linalg.qr(np.concatenate([factor.R for factor in factors]))
    q, row = np.empty((outer.shape[1], len(x))), 0
    for points, (inner, _) in zip(runs(len(x), BLOCK), factors, strict=True):
        q[:, points] = (inner @ outer[row : row + inner.shape[1]]).T
        row += inner.shape[1]
        if points.stop < len(x):
            yield (1 + points.stop / len(x)) / 2
    return q, last[:, -1]


def _columns(design: Callable[[Floats], Floats], x: Floats, t: Floats, points: slice) -> Floats:
    """Taking the first target off them all means that a large constant costs no digits."""
    values = design(x[points])
    if not (values[0] == 1.0).all():
        raise ValueError("The first basis function must be the constant 1.")
    return np.concatenate([values, t[None, points] - t.item(0)]).T
