"""Natural cubic splines: a cubic between each two knots, joined smoothly, and a line beyond the ends.

The knots are evenly spaced quantiles of x. Such a spline is fixed by its heights at the knots, so the basis
functions are the splines that are 1 at one knot and 0 at the others. The constant replaces the first.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import cast

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..dataset import range_of
from ..numerics.downdates import inverse_factors
from ..numerics.groups import shares
from ..work import Work
from .interface import Family, Knob, Model, Sweep
from .linear import Curves, Design, Linear, extend_levels

MOST_KNOTS = 16
# Holding out n of N points shifts a quantile by about √n/N. While that is below this share of the spacing of
# the knots, the score moves by under 5%.
MAX_KNOT_SHIFT = 0.16
# The batch of leave-one-out refits takes memory in O(N²), so beyond this N they are made one at a time.
MAX_BATCHED_SAMPLE_COUNT = 100

type Knots = tuple[float, ...]
"""As shares of the range, rising."""


@dataclass(frozen=True)
class Spline(Design):
    x_range: tuple[float, float]
    knots: Knots
    family: tuple[Knots, ...] = field(compare=False, repr=False)
    """The knots of every level, whose cubics are found together."""

    @property
    def size(self) -> int:
        return len(self.knots)

    def describe(self) -> str:
        low, high = self.x_range
        knots = ", ".join(f"{low + (high - low) * knot:.15g}" for knot in self.knots)
        return (
            "a constant, then the natural cubic splines that are 1 at knot j and 0 at the others, "
            f"with knots 0 to {self.size - 1} at x = {knots}"
        )

    def __call__(self, x: Floats) -> Floats:
        return self._cubics(self._pieces[2], x)

    def curve(self, weights: Floats, x: Floats) -> Floats:
        if weights.ndim > 1:
            return super().curve(weights, x)
        return self._cubics((weights @ self._pieces[2])[:, None], x).reshape(len(x))

    def _cubics(self, coefficients: Floats, x: Floats) -> Floats:
        """Σ cₖ dᵏ, where d is how far each x is into its piece, with one level's c from `_cardinal`."""
        (knots, starts, _), u = self._pieces, shares(x, self.x_range)
        piece = knots.searchsorted(u)
        d = u - starts[piece]
        values: Floats = coefficients[3].take(piece, axis=1)
        for lower in coefficients[2::-1]:
            values *= d
            values += lower.take(piece, axis=1)
        return values

    @cached_property
    def _pieces(self) -> tuple[Floats, Floats, Floats]:
        """The knots, where each piece starts, and its cubic in each basis function."""
        knots, cubics = np.array(self.knots), _cardinal(self.family)[self.family.index(self.knots)]
        return knots, np.concatenate([knots[:1], knots]), cubics[:, : self.size, : self.size + 1]


@lru_cache(maxsize=4)
def _cardinal(family: tuple[Knots, ...]) -> Floats:
    """`_compute_cubics` for all levels. Those with fewer knots get spare ones beyond the end."""
    sizes, width = np.array([len(knots) for knots in family]), max(2, *map(len, family))
    return _compute_cubics(np.array([(*knots, *range(2, 2 + width - len(knots))) for knots in family]), sizes)


def _compute_cubics(knot_rows: Floats, sizes: Indices) -> Floats:
    """For each of L rows of P knots, each basis function's cubic in each piece. Shape (L, 4, P, P + 1).

    The first piece and the last are the lines beyond the ends. With second derivatives m at the knots,
    the slope is continuous at each inner one if h₀m₀ + 2(h₀ + h₁)m₁ + h₁m₂ = 6 (chord₁ − chord₀), where
    h is the width of a piece, and its chord is the slope from one end to the other. A row has only its
    first `sizes` knots. At the spare ones, m is zero as at the ends.
    """
    (row_count, most), knots = knot_rows.shape, knot_rows[:, None]
    h, heights = knots[..., 1:] - knots[..., :-1], np.eye(most)
    chords, inner = (heights[:, 1:] - heights[:, :-1]) / h, np.arange(1, most - 1) < sizes[:, None, None] - 1
    before, after = (inner * h[..., :-1]).mT, (inner * h[..., 1:]).mT
    sides = before * np.eye(most - 2, k=-1) + after * np.eye(most - 2, k=1)
    bends = 6 * inner * (chords[..., 1:] - chords[..., :-1])
    m = np.zeros((row_count, most, most))
    m[..., 1:-1] = np.linalg.solve(sides + 2 * (h[..., :-1] + h[..., 1:]) * np.eye(most - 2), bends.mT).mT

    c, levels = np.zeros((4, row_count, most, most + 1)), np.arange(row_count)
    c[0, ..., 1:], c[2, ..., 1:] = heights, m / 2
    c[1, ..., 1:-1] = chords - h / 6 * (2 * m[..., :-1] + m[..., 1:])
    c[3, ..., 1:-1] = (m[..., 1:] - m[..., :-1]) / (6 * h)
    c[1, ..., 0], c[1, levels, :, sizes] = c[1, ..., 1], (chords + h / 6 * m[..., :-1])[levels, :, sizes - 2]
    c[:, :, 0] = 0.0
    c[0, :, 0] = 1.0
    return c.swapaxes(0, 1)


def _compute_loo_weights(u: Floats, knot_count: int) -> tuple[Floats, Mask]:
    """Row n holds the weight of each target in the prediction at uₙ by the spline that the other points give.

    `u` rises strictly. Row n has the quantiles of the others as knots, and is Φ(ΦᵀΦ)⁻¹φ(uₙ) without point n.
    Returns shape (N, N), and the rows for which ΦᵀΦ is ill-conditioned.
    """
    rows = np.arange(len(u))
    others = u[rows[:-1] + (rows[:-1] >= rows[:, None])]
    below, rest = np.divmod(np.arange(knot_count) * (len(u) - 2), knot_count - 1)
    lower, upper = others[:, below], others[:, np.minimum(below + 1, len(u) - 2)]
    knots = lower + (upper - lower) * rest / (knot_count - 1)
    pieces = (knots[:, None] < u[:, None]).sum(axis=2)
    distances = (u - knots[rows[:, None], np.maximum(pieces - 1, 0)])[..., None]
    c = _compute_cubics(knots, np.full(len(u), knot_count)).transpose(1, 0, 3, 2)[:, rows[:, None], pieces]
    design = c[0] + distances * (c[1] + distances * (c[2] + distances * c[3]))
    held_out = design[rows, rows, :, None].copy()
    design[rows, rows] = 0.0
    inverse, is_ill_conditioned = inverse_factors(design.mT @ design)
    return (design @ (inverse.mT @ (inverse @ held_out)))[..., 0], is_ill_conditioned


def _can_batch_refits(x: Floats) -> bool:
    """Whether the inputs are few, and so far apart that no two quantiles can merge into one knot."""
    return len(x) <= MAX_BATCHED_SAMPLE_COUNT and bool(
        (np.diff(shares(np.sort(x), range_of(x))) > 1e-9).all()
    )


class SplineCurves(Curves):
    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        """On few points each one moves the knots, so the refits of a level are made as one batch."""
        count, by_x = len(self.x), self.x.argsort()
        if cast(int, self.family.knob.values[-1]) / count <= MAX_KNOT_SHIFT:
            return (yield from super().leave_one_out())
        u, targets = shares(self.x[by_x], range_of(self.x)), self.t[..., by_x] - self.offset
        errors = np.full((*self.t.shape, len(self.ranks)), np.nan)
        needs_refit = np.full(count, not _can_batch_refits(self.x))
        for level, knot_count in enumerate(cast(tuple[int, ...], self.family.knob.values)):
            if knot_count < count and not needs_refit.all():
                yield level / len(self.ranks)
                weights, is_ill_conditioned = _compute_loo_weights(u, knot_count)
                errors[..., by_x, level] = np.square(targets @ weights.T - targets)
                needs_refit[by_x] |= is_ill_conditioned
        return errors, needs_refit


class Splines(Linear):
    hint = "A spline is cubic pieces, joined smoothly at knots. Add more, and it bends to single points."

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        return SplineCurves(**vars((yield from super().fit(x, t))))

    @classmethod
    def build_designs(cls, knob: Knob, x: Floats) -> tuple[Design, ...]:
        x_range = range_of(x)
        u: Floats = shares(np.sort(x), x_range) if len(x) else np.zeros(1)
        counts = cast(tuple[int, ...], knob.values)
        # Row n holds the quantiles 0, 1/(count − 1), 2/(count − 1), … of level n, then repeats the last.
        last, parts = len(u) - 1, np.array(counts)[:, None] - 1
        below, rest = np.divmod(np.minimum(np.arange(counts[-1]), parts) * last, parts)
        quantiles = u[below] + (u[np.minimum(below + 1, last)] - u[below]) * rest / parts
        # Where x repeats, quantiles can coincide, and they count as one knot.
        apart = np.diff(quantiles, prepend=-1.0) > 1e-15
        family = tuple(
            map(tuple, map(compress, quantiles.tolist(), apart.tolist(), strict=True), strict=True)
        )
        return tuple(Spline(x_range, knots, family) for knots in family)

    def find_influential_folds(self, x: Floats, fold_numbers: Indices) -> Indices:
        sizes = np.bincount(fold_numbers)
        moves_knots = np.sqrt(sizes) * cast(int, self.knob.values[-1]) / len(x) > MAX_KNOT_SHIFT
        if len(sizes) == len(x) and moves_knots.any() and _can_batch_refits(x):
            moves_knots[:] = False  # `SplineCurves.leave_one_out` moves them itself.
        return np.append(moves_knots.nonzero()[0], super().find_influential_folds(x, fold_numbers))


def build(model: Model, x: Floats, level: int) -> Family:
    knob = model.knob.knob(extend_levels(range(2, min(len(x), MOST_KNOTS) + 1), len(x)), level)
    return Splines(model, knob, Splines.build_designs(knob, x))
