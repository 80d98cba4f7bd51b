"""A neural network with one hidden layer: y(x) = c + Σ vⱼ tanh(wⱼ x + bⱼ) (PRML 5.1).

With x and t standardised, Adam minimises ½ mean (y − t)² + ½ decay (‖w‖² + ‖v‖²), on all the points at each
step. The level is the number of steps, so one run of training gives them all (early stopping, PRML 5.5.2).

Training magnifies the last digits of everything. So the points are sorted, and they and the gradient are
rounded, or else the order of the points, their units and the machine would all show in the curve.
"""

import math
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from ..arrays import Floats
from ..dataset import range_of
from ..numerics.groups import shares, standardised
from ..randomness import normal
from ..work import Work
from .interface import Family, Model, Sweep

# About ten to a decade.
STEPS = (
    1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 63, 80, 100, 130, 160, 200, 250, 320, 400, 500, 630,
    800, 1000, 1300, 1600, 2000, 2500, 3200, 4000,
)  # fmt: skip
LEARNING_RATE = 0.02
# How much of its running means of the gradient, and of its square, Adam keeps at each step.
MOMENTUM, SQUARE_MOMENTUM = 0.9, 0.999
# The SD of w and b at the start. Steep units, spread over the inputs, can follow the noise.
START_SD = 3.0


@dataclass(frozen=True)
class Network(Family):
    x_range: tuple[float, float]
    centre: float
    spread: float
    """The mean and the SD of the inputs, as shares of their range."""
    width: int
    decay: float

    offers = frozenset({"one level", "training"})
    hint = "Press Play. It learns the pattern first and the noise later, so it pays to stop early."
    block = 128
    slow_alone = True

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        z, mean, scale = standardised(t)
        u, z = _rounded(self.standardised(x), 20), _rounded(z, 20)
        order = np.lexsort((z, u))
        inputs, z = np.stack([u[order], np.ones(len(u))]), z[order]

        weights, width, last = self.start(), self.width, cast(int, self.knob.values[-1])
        gradient, velocity, squares = np.zeros((3, len(weights)))
        first, first_gradient = (values[: 2 * width].reshape(2, width) for values in (weights, gradient))
        second = weights[2 * width : -1]
        decay = self.decay * np.repeat([1.0, 0.0, 1.0, 0.0], [width, width, width, 1])
        kept: list[Floats] = []
        unseen, unseen_square = 1.0, 1.0  # How much of the running means is still their start at zero.
        for step in range(1, last + 1):
            hidden = _tanh(inputs.T @ first)
            errors = (hidden @ second + (weights[-1] - z)) / len(z)
            # Backpropagation (PRML 5.3.2), with tanh′ = 1 − tanh².
            gradient[2 * width : -1], gradient[-1] = errors @ hidden, errors.sum()
            first_gradient[:] = ((inputs * errors) @ (1 - hidden * hidden)) * second
            if self.decay:
                gradient += decay * weights
            rounded = _rounded(gradient, 27)
            velocity += (1 - MOMENTUM) * (rounded - velocity)
            squares += (1 - SQUARE_MOMENTUM) * (rounded * rounded - squares)
            unseen, unseen_square = unseen * MOMENTUM, unseen_square * SQUARE_MOMENTUM
            rate = LEARNING_RATE * math.sqrt(1 - unseen_square) / (1 - unseen)
            weights -= rate * velocity / (np.sqrt(squares) + 1e-8)
            if step == self.knob.values[len(kept)]:
                kept.append(weights.copy())
            yield step / last
        return Snapshots(self, x, t, mean.item(), scale.item(), np.array(kept))

    def rebuild(self, x: Floats) -> Self:
        x_range, centre, spread = _fit_scaling(x)
        return replace(self, x_range=x_range, centre=centre, spread=spread)

    def start(self) -> Floats:
        """The seeded weights before training: w, b and v, each of `width`, and then c."""
        draws = normal(0, "network", (self.width, 3)) * [START_SD, START_SD, 0.1 / math.sqrt(self.width)]
        return _rounded(np.append(draws.T, 0.0), 20)

    def standardised(self, x: Floats) -> Floats:
        return (shares(x, self.x_range) - self.centre) / self.spread

    def cost(self, count: int) -> float:
        return cast(int, self.knob.values[-1]) * (3e-5 + 1e-8 * count * self.width)


@dataclass(frozen=True, eq=False)
class Snapshots(Sweep):
    family: Network
    mean: float
    scale: float
    """The mean and the SD of the targets."""
    kept: Floats
    """The weights after each level's number of steps. Shape (L, 3 width + 1)."""

    def predict_all(self, x: Floats) -> Floats:
        return np.array([self.predict(x, index) for index in range(len(self.kept))])

    def predict(self, x: Floats, index: int) -> Floats:
        w, b, v = self.kept[index, :-1].reshape(3, -1)
        output: Floats = _tanh(self.family.standardised(x)[:, None] * w + b) @ v + self.kept[index, -1]
        return self.mean + self.scale * output


def _rounded(values: Floats, bits: int) -> Floats:
    """To a multiple of 2^−bits, which is all that a sum with a large enough number keeps."""
    large = math.ldexp(1.5, 52 - bits)
    return (values + large) - large


@np.errstate(over="ignore")
def _tanh(a: Floats) -> Floats:
    """Twice as fast as `np.tanh`, on which training would spend most of its time."""
    values = np.exp(a + a)
    values += 1
    return np.subtract(1, np.divide(2, values, out=values), out=values)


def _fit_scaling(x: Floats) -> tuple[tuple[float, float], float, float]:
    """The range of `x`, and the mean and the standard deviation of `x` after min-max scaling."""
    x_range = range_of(x)
    u = shares(x, x_range) if len(x) else np.zeros(1)
    return x_range, float(u.mean()), float(u.std()) if u.max() > u.min() else 1.0


def build(model: Model, x: Floats, level: int, width: int, weight_decay: float) -> Family:
    return Network(model, model.knob.knob(STEPS, level), *_fit_scaling(x), width, weight_decay)
