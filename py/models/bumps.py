"""Gaussian bumps: y(x) = w₀ + Σ wⱼ exp(−(x − μⱼ)²/2s²) (PRML 3.4).

The centres μ are evenly spaced from one end of the range of x to the other, and s is their spacing.
A single bump stands in the middle, with s half the range.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..arrays import Floats
from ..dataset import range_of
from ..formatting import describe_scaling
from ..numerics.groups import shares
from .interface import Family, Knob, Model
from .linear import Design, Linear, extend_levels

MOST_CENTRES = 15


@dataclass(frozen=True)
class Bumps(Design):
    x_range: tuple[float, float]
    centres: int

    @property
    def size(self) -> int:
        return self.centres + 1

    def describe(self) -> str:
        bump = f"({self.centres - 1}u - (j - 1))" if self.centres > 1 else "(2u - 1)"
        return f"a constant, then Gaussians exp(-{bump}^2/2), with {describe_scaling(self.x_range)}"

    def __call__(self, x: Floats) -> Floats:
        u = shares(x, self.x_range)
        # Measured in spacings, the centres are at 0, 1, 2, …
        place = u * (self.centres - 1) if self.centres > 1 else 2 * u - 1
        distances = np.minimum(abs(place - np.arange(-1.0, self.centres)[:, None]), 15.0)  # Spares underflow.
        values: Floats = np.exp(-0.5 * distances * distances)
        values[0] = 1.0
        return values


class BumpSums(Linear):
    hint = "The curve is a weighted sum of bells. More of them are narrower, and fit the noise."

    @classmethod
    def build_designs(cls, knob: Knob, x: Floats) -> tuple[Design, ...]:
        x_range = range_of(x)
        return tuple(Bumps(x_range, cast(int, centres)) for centres in knob.values)


def build(model: Model, x: Floats, level: int) -> Family:
    knob = model.knob.knob(extend_levels(range(1, min(len(x) - 1, MOST_CENTRES) + 1), len(x)), level)
    return BumpSums(model, knob, BumpSums.build_designs(knob, x))
