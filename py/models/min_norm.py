"""More features than points: y(x) = mean(t) + Σ wⱼ Pⱼ(2u − 1), for the first P Legendre polynomials.

u is the share of the range of x. Up to the interpolation threshold, where P is the number of distinct inputs,
this is least squares. Beyond it, many curves meet every point, and the one with the smallest ‖w‖ is taken.
Beyond the range of x, where high degrees are astronomically large, the curve holds its end values.
The error on new points peaks near the threshold and then falls again: double descent.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self, cast

import numpy as np

from ..arrays import Floats
from ..dataset import range_of
from ..formatting import describe_scaling, exact
from ..numerics.groups import centred, grouped, shares
from ..work import Work
from .interface import Family, Model, RangeScaledFamily, Sweep

# The levels also include those within two of the threshold.
FEATURES = (*range(1, 13), 14, 16, 20, 25, 32, 40, 50, 63, 80, 100, 140, 200, 300, 500, 1000)


class MinimumNorm(RangeScaledFamily):
    offers = frozenset({"one level", "many targets", "weights", "freedom", "norm"})
    hint = "Slide on past the threshold, where features match points. The error peaks, then falls again."
    block = 256
    slow_alone = True

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        gaps, mean = centred(t)
        # Points at the same input act as one, at their mean target, that counts for them all.
        inputs, counts, means = grouped(x, gaps)
        sizes, importance = cast(tuple[int, ...], self.knob.values), np.sqrt(counts)
        design, targets = (self.features(inputs, sizes[-1]) * importance).T, (means * importance).T
        weights: list[Floats] = []
        ranks = []
        for size in sizes:
            yield len(weights) / len(sizes)
            solution, _, rank, _ = np.linalg.lstsq(design[:, :size], targets)
            weights.append(np.asarray(solution.T, dtype=float))
            ranks.append(rank)
        return Solutions(self, x, t, mean, weights, np.array(ranks, dtype=float), len(inputs))

    @np.errstate(all="ignore")
    def features(self, x: Floats, size: int) -> Floats:
        """P₀ to P_{size − 1} at `x`. Shape (size, G)."""
        slopes, scales = _recurrence(size)
        values = slopes * (2 * shares(x, self.x_range).clip(0.0, 1.0) - 1)
        values[0] = 1.0
        rows = list(values)
        for lowest, lower, row in zip(rows, rows[1:], rows[2:], strict=False):
            row *= lower
            row -= lowest
        return values * scales

    def cost(self, count: int) -> float:
        return 3e-3 + 1.2e-4 * count + 8e-7 * count * count


@lru_cache(maxsize=8)
def _recurrence(size: int) -> tuple[Floats, Floats]:
    """a and s, such that Pⱼ = sⱼ Qⱼ and Qⱼ = aⱼ z Qⱼ₋₁ − Qⱼ₋₂.

    That is j Pⱼ = (2j − 1) z Pⱼ₋₁ − (j − 1) Pⱼ₋₂, with fewer operations in the loop.
    """
    slopes, scales = [1.0, 1.0], [1.0, 1.0]
    for j in range(2, size):
        scales.append(scales[j - 2] * (j - 1) / j)
        slopes.append((2 * j - 1) / j * scales[j - 1] / scales[j])
    return np.array(slopes[:size])[:, None], np.array(scales[:size])[:, None]


@dataclass(frozen=True, eq=False)
class Solutions(Sweep):
    family: MinimumNorm
    mean: Floats
    """Of the targets. Shape (1,)."""
    solutions: list[Floats]
    ranks: Floats
    distinct: int

    def predict_all(self, x: Floats) -> Floats:
        values = self.family.features(x, self.solutions[-1].shape[-1])
        return np.stack([w @ values[: w.shape[-1]] + self.mean for w in self.solutions], axis=-2)

    def predict(self, x: Floats, index: int) -> Floats:
        weights = self.solutions[index]
        return np.asarray(weights @ self.family.features(x, weights.shape[-1]) + self.mean)

    def first(self, count: int) -> Self:
        solutions = [weights[:count] for weights in self.solutions]
        return replace(self, t=self.t[:count], mean=self.mean[:count], solutions=solutions)

    def weights(self, index: int) -> Floats:
        return self.solutions[index]

    def describe_basis(self, index: int) -> str:
        scaling = describe_scaling(self.family.x_range)
        return (
            f"Legendre polynomials Pj(2u - 1), with {scaling} clipped to [0, 1], "
            f"added to the mean target {exact(self.mean.item())}"
        )

    @property
    def degrees_of_freedom(self) -> Floats:
        return self.ranks

    @property
    def norms(self) -> Floats:
        return np.array([math.hypot(*weights.tolist()) for weights in self.solutions])

    @property
    def threshold(self) -> int:
        return self.distinct


def build(model: Model, x: Floats, level: int) -> Family:
    distinct = len(grouped(x, x)[0]) if 0 < len(x) <= model.most_points else 0
    near = range(max(distinct - 2, 1), distinct + 3)
    return MinimumNorm(model, model.knob.knob((*FEATURES, *near), level), range_of(x))
