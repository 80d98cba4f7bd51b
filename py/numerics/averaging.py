"""The posterior over the precisions that are learnt, as probabilities on a few values of λ = α/β.

The prior on λ is uniform in the share of the targets' variance that the curve is expected to explain:

    R² = τ/(τ + λ)        τ = Σ sᵢ²/n

It has no units, and it does not believe in a noise of zero until the points insist. If one precision is
given, λ sets the other, and predictions at that λ are Gaussian. If both are learnt, the noise gets the
prior 1/σ. Then β integrates out exactly, and leaves Student's t with n degrees of freedom.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from . import student
from .evidence import Likelihood

# The components lie evenly over the stretch of ln λ whose density is within e^DEPTH of the highest.
COMPONENTS = 24
DEPTH = 10.0
# The prior reaches about `DEPTH` beyond ln τ, and so may pass the top of the evidence's grid.
BEYOND = 12.0
_COMPONENTS, _FINE = np.linspace(0.0, 1.0, COMPONENTS), np.linspace(0.0, 1.0, 129)


@dataclass(frozen=True, eq=False)
class Precisions:
    """The posterior over α and β for one order. Each array has a value for each component."""

    likelihood: Likelihood
    penalties: Floats
    probabilities: Floats
    noise_precisions: Floats
    freedom: float
    """Student's degrees of freedom within a component, which are infinite for a Gaussian."""
    varies: bool
    """Whether the targets differ, and so have a scale to learn."""

    @cached_property
    def penalty(self) -> float:
        return self._typical(self.penalties)

    @cached_property
    def noise_precision(self) -> float:
        return self.likelihood.noise_precision or self._typical(self.noise_precisions)

    @property
    def prior_precision(self) -> float:
        return self.likelihood.prior_precision or self.penalty * self.noise_precision

    @cached_property
    def noise_scales(self) -> Floats:
        """1/√β in terms of `unit`."""
        return np.sqrt(self.noise_precision / self.noise_precisions)

    @property
    def unit(self) -> float:
        """The typical size of the noise: NaN if nothing measures it, and zero if equal targets do."""
        if self.likelihood.count == 0 and self.likelihood.noise_precision is None:
            return math.nan
        return 1 / math.sqrt(self.noise_precision) if self.varies or self.freedom == math.inf else 0.0

    @property
    def widening(self) -> float:
        """`unit` as a standard deviation, which Student's heavy tails make larger."""
        return self.unit and self.unit * student.deviation(self.freedom)

    def draw(self, shares: Floats) -> tuple[Floats, Floats]:
        """λ and 1/√β, for each pair of uniform numbers in `shares`, of shape (count, 2)."""
        penalties = self.penalties.repeat(len(shares))
        if len(self.penalties) > 1:  # Picking among the components would make a sample jump during a drag.
            low, high = math.log(self.penalties.item(0)), math.log(self.penalties.item(-1))
            places = low + (high - low) * _FINE
            density = _log_density(self.likelihood, places[None])[0][0]
            penalties = np.exp(np.interp(shares[:, 0], student.cumulative(density), places))
        precisions = self.likelihood.at(penalties)[1][0] / self.noise_precision
        return penalties, self.unit / np.sqrt(precisions * student.precisions(self.freedom, shares[:, 1]))

    def _typical(self, values: Floats) -> float:
        first = values.item(0)
        return first * math.exp(self.probabilities @ np.log(values / first))


def average_precisions(likelihood: Likelihood, varies: bool) -> list[Precisions]:
    """The posterior for each of `likelihood`'s orders."""
    alpha, beta = likelihood.prior_precision, likelihood.noise_precision
    orders = len(likelihood.eigenvalues)
    if alpha is not None and beta is not None:
        penalties, probabilities = np.full((orders, 1), alpha / beta), np.ones((orders, 1))
        precisions = np.full((orders, 1), beta)
    else:
        if beta is not None:  # Then 2E is the same for every λ, and a large one would round the rest away.
            likelihood = replace(likelihood, unexplained=np.zeros(orders))
        grid = likelihood.grid
        top = max(grid.item(-1), math.log(likelihood.signal.max())) if alpha is None else grid.item(-1)
        places = np.arange(grid.item(0), top + BEYOND)[None].repeat(orders, axis=0)
        density, precisions = _log_density(likelihood, places)
        # With α given, λ sets β, which many points pin down so sharply that it takes more passes.
        for _ in range(1 if alpha is None else 4):
            places = _closer(places, density)
            density, precisions = _log_density(likelihood, places)
        odds = np.exp(density - density.max(axis=1, keepdims=True))
        penalties, probabilities = np.exp(places), odds / odds.sum(axis=1, keepdims=True)
    freedom = max(likelihood.count, 1) if alpha is None and beta is None else math.inf
    return [
        Precisions(likelihood.of([k]), penalties[k], probabilities[k], precisions[k], freedom, varies)
        for k in range(orders)
    ]


def _log_density(likelihood: Likelihood, places: Floats) -> tuple[Floats, Floats]:
    """The log of the posterior density of ln λ, up to a constant, and β. Shapes (P, values)."""
    penalties = np.exp(places)
    doubled, precisions = likelihood.at(penalties)
    return doubled / 2 + places - 2 * np.log(penalties + likelihood.signal), precisions


def _closer(places: Floats, density: Floats) -> Floats:
    """Even steps over the part of each row that matters, and one old step beyond it."""
    matters = density >= density.max(axis=1, keepdims=True) - DEPTH
    step = places[:, 1:2] - places[:, :1]
    low = np.where(matters, places - step, np.inf).min(axis=1, keepdims=True)
    high = np.where(matters, places + step, -np.inf).max(axis=1, keepdims=True)
    return np.asarray(low + (high - low) * _COMPONENTS)
