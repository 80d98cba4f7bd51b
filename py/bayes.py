"""The Bayesian fit: a distribution over curves in place of one best curve (PRML 3.3 to 3.5).

The prior is w ~ N(0, α⁻¹I) and the noise has precision β. Given both, the posterior is Gaussian too, with

    S = (αI + βΦᵀΦ)⁻¹        m = βSΦᵀt        (PRML 3.53, 3.54)

so its mean is the ridge fit with λ = α/β. A precision that is learnt is itself uncertain, and treating
its best value as known would make every interval too narrow. So the posterior is then the average of
these Gaussians over the precisions (PRML 3.74), which `numerics/averaging.py` weighs.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .core import MAX_ORDER, Fit
from .numerics import student
from .numerics.averaging import Precisions, average_precisions
from .numerics.evidence import Evidence, Likelihood, evidence, likelihood
from .numerics.factorisation import Factorisation, Functions
from .numerics.spectrum import decompose
from .prior import Prior
from .randomness import normal, uniform
from .ridge import Curves

# An order that is less probable than this is left out of the average.
NEGLIGIBLE = 1e-12
# If the components' values of λ are within this factor of the next, every other one will do for an interval.
CLOSE = 1.4


@dataclass(frozen=True, eq=False)
class Moments:
    """A curve and its uncertainty (PRML 3.58, 3.59). Each array has the shape of the inputs.

    With both precisions learnt from three points or fewer, the tails are so heavy that the standard
    deviations are infinite. They are NaN where a single point leaves the noise unknown.
    """

    mean: Floats
    curve_sd: Floats
    """The standard deviation of the curve itself: √(φᵀSφ), given α and β."""
    observation_sd: Floats
    """The standard deviation of a new observation: √(1/β + φᵀSφ), given α and β."""


@dataclass(frozen=True, eq=False)
class Interval:
    """Leaves 2.5% of the probability on each side. Both arrays have the shape of the inputs."""

    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Posterior:
    """The posterior of one order: a mixture with one component for each of K values of λ.

    Along the directions of `numerics/factorisation.py`, each component has independent weights. Where a
    precision is learnt, the precisions and the penalty below are its typical values: geometric means.
    """

    spectrum: Factorisation
    order: int
    precisions: Precisions

    @property
    def basis(self) -> Functions:
        return self.spectrum.basis_of(self.order)

    @property
    def prior_precision(self) -> float:
        return self.precisions.prior_precision

    @property
    def noise_precision(self) -> float:
        return self.precisions.noise_precision

    @property
    def penalty(self) -> float:
        """λ = α/β. Ridge with this penalty gives the same mean if both are given, or else a close one."""
        return self.precisions.penalty

    @property
    def degrees_of_freedom(self) -> float:
        return self.spectrum.degrees_of_freedom(self.order, self.penalty)

    @cached_property
    def weights(self) -> Floats:
        """The mean of the weights, w₀ first."""
        return np.asarray(self.precisions.probabilities @ self._component_weights)

    @cached_property
    def covariance(self) -> Floats:
        """The covariance of the weights: S, given α and β. Shape (size, size)."""
        widening = self.precisions.widening
        covariance = self._directions.T @ self._spread @ self._directions
        covariance[0, 0] += self._constant * self._noise
        with np.errstate(invalid="ignore", over="ignore"):
            return np.asarray(covariance * widening * widening)

    def predict(self, x: ArrayLike) -> Moments:
        """The mean curve and both standard deviations at any inputs."""
        inputs = np.asarray(x, dtype=float)
        values = self.spectrum.design(self.order, inputs.ravel())
        along = self._directions @ values
        variance = ((self._spread @ along) * along).sum(axis=0) + self._constant * self._noise
        deviations = np.sqrt([variance, variance + self._noise]) * self.precisions.widening
        mean = (self.weights @ values).reshape(inputs.shape)
        return Moments(mean, deviations[0].reshape(inputs.shape), deviations[1].reshape(inputs.shape))

    def curve_interval(self, x: ArrayLike) -> Interval:
        """Where the curve lies at each input, with probability 95%."""
        return Average([self], np.ones(1)).curve_interval(x)

    def observation_interval(self, x: ArrayLike) -> Interval:
        """Where a new observation falls at each input, with probability 95%."""
        return Average([self], np.ones(1)).observation_interval(x)

    def bands(self, x: Floats) -> tuple[Interval, Interval]:
        """Both intervals at inputs of shape (G,), the curve's first: sooner, and as exact as a plot needs."""
        shares, centres, *scales = self.components(x, quickly=True)
        both = np.concatenate([centres, centres], axis=1), np.concatenate(scales, axis=1)
        low, high = student.mixture_interval(shares, *both, self.precisions.freedom)
        return Interval(low[: len(x)], high[: len(x)]), Interval(low[len(x) :], high[len(x) :])

    def samples(self, x: ArrayLike, count: int = 6, seed: int = 0) -> Floats:
        """Curves drawn from the posterior, at inputs of shape (G,). Shape (count, G).

        Each has its own draw of any learnt precision. A seed fixes the random numbers, and they pass
        through the symmetric square root of S, which has no arbitrary signs. So the curves move
        continuously with the points, α and β.
        """
        spectrum, order = self.spectrum, self.order
        size, first = spectrum.sizes[order], int(spectrum.centred)
        normals, shares = _draws(seed, count, max(size, MAX_ORDER + 1))
        penalties, noise_sds = self.precisions.draw(shares)
        along = normals[:, first:size] @ spectrum.right[order, :, : size - first].T
        steps = (along / np.sqrt(spectrum.eigenvalues[order] + penalties[:, None])) @ self._directions
        steps[:, 0] += normals[:, 0] * math.sqrt(self._constant)
        weights = spectrum.weights(order, penalties) + steps * noise_sds[:, None]
        return Curves(self.basis, weights).predict(x)

    def components(self, x: Floats, quickly: bool) -> tuple[Floats, Floats, Floats, Floats]:
        """The components' probabilities, shape (K,), and their centres, shape (K, len(x)).

        Then their scales, of that shape too: those of the curve, and those of a new observation.
        """
        values, precisions = self.spectrum.design(self.order, x), self.precisions
        close = precisions.penalties[:2].max() < CLOSE * precisions.penalties.item(0)
        along, kept = self._directions @ values, slice(None, None, 2 if quickly and close else 1)
        ratios = self._compliance[kept] @ (along * along) + self._constant
        noise = precisions.noise_scales[kept, None] * precisions.unit
        shares, centres = precisions.probabilities[kept], self._component_weights[kept] @ values
        return shares / shares.sum(), centres, noise * np.sqrt(ratios), noise * np.sqrt(ratios + 1)

    @cached_property
    def _directions(self) -> Floats:
        return self.spectrum.directions(self.order)

    @cached_property
    def _component_weights(self) -> Floats:
        return self.spectrum.weights(self.order, self.precisions.penalties)

    @cached_property
    def _compliance(self) -> Floats:
        """1/(λ + sᵢ²): the variance along each direction, in units of the noise's. Shape (K, W)."""
        return np.asarray(1 / (self.spectrum.eigenvalues[self.order] + self.precisions.penalties[:, None]))

    @property
    def _constant(self) -> float:
        """The same for a free constant, which is as uncertain as a mean of N targets."""
        return self.spectrum.centred / len(self.spectrum.x)

    @cached_property
    def _noise(self) -> float:
        """The mean variance of the noise, in units of `widening` squared, which keeps squares in range."""
        return float(self.precisions.probabilities @ self.precisions.noise_scales**2)

    @cached_property
    def _spread(self) -> Floats:
        """The covariance along the directions, in the same units: within components, plus between them."""
        spectrum, precisions = self.spectrum, self.precisions
        shares = precisions.probabilities
        spread = np.diag((shares * precisions.noise_scales**2) @ self._compliance)
        if len(shares) > 1 and precisions.widening > 0:
            pulls = spectrum.singular_values[self.order] * spectrum.projections[self.order]
            gaps = (self._compliance - shares @ self._compliance) * (pulls / precisions.widening)
            spread += (gaps.T * shares) @ gaps
        return spread


@dataclass(frozen=True, eq=False)
class Average:
    """The posteriors of several orders, mixed by their probabilities (PRML 3.67)."""

    posteriors: list[Posterior]
    probabilities: Floats

    def predict(self, x: ArrayLike) -> Moments:
        """The mixture's variance is the mean variance within orders plus the variance between their means."""
        parts = [posterior.predict(x) for posterior in self.posteriors]
        means = np.stack([part.mean for part in parts], axis=-1)
        mean = means[..., 0] + (means - means[..., :1]) @ self.probabilities
        # Working in units of the noise keeps the squares in range.
        unit = max(posterior.precisions.unit for posterior in self.posteriors) or 1.0
        between = ((means - mean[..., None]) / unit) ** 2 @ self.probabilities

        def mixed(deviations: list[Floats]) -> Floats:
            within = (np.stack(deviations, axis=-1) / unit) ** 2 @ self.probabilities
            return np.asarray(unit * np.sqrt(within + between))

        curve_sd = mixed([part.curve_sd for part in parts])
        return Moments(np.asarray(mean), curve_sd, mixed([part.observation_sd for part in parts]))

    def curve_interval(self, x: ArrayLike) -> Interval:
        """Where the curve lies at each input, with probability 95%."""
        return self._interval(np.asarray(x, dtype=float), noisy=False)

    def observation_interval(self, x: ArrayLike) -> Interval:
        """Where a new observation falls at each input, with probability 95%."""
        return self._interval(np.asarray(x, dtype=float), noisy=True)

    def _interval(self, x: Floats, noisy: bool) -> Interval:
        parts, several = [], len(self.posteriors) > 1
        for posterior, probability in zip(self.posteriors, self.probabilities, strict=True):
            if probability > student.NEGLIGIBLE:
                shares, centres, curve, observation = posterior.components(x.ravel(), quickly=several)
                parts.append((probability * shares, centres, observation if noisy else curve))
        shares, centres, scales = (np.concatenate(column) for column in zip(*parts, strict=True))
        low, high = student.mixture_interval(shares, centres, scales, self.posteriors[0].precisions.freedom)
        return Interval(low.reshape(x.shape), high.reshape(x.shape))


@dataclass(frozen=True, eq=False)
class Model:
    """The Bayesian fits of all orders."""

    spectrum: Factorisation
    prior: Prior
    likelihood: Likelihood

    @cached_property
    def evidence(self) -> Evidence:
        return evidence(self.likelihood)

    @property
    def best_order(self) -> int:
        """The order with the highest evidence. Ties go to the simpler model."""
        return int(self.evidence.best_orders)

    def posterior(self, order: int) -> Posterior:
        """The posterior of one order, averaged over any precision that is learnt."""
        self.spectrum.check(order)
        return self._posteriors([order])[0]

    def average(self) -> Average:
        """All orders' posteriors together."""
        probabilities = self.evidence.probabilities
        orders = (probabilities > NEGLIGIBLE).nonzero()[0].tolist()
        return Average(self._posteriors(orders), probabilities[orders] / probabilities[orders].sum())

    def _posteriors(self, orders: list[int]) -> list[Posterior]:
        spectrum = self.spectrum
        varies = bool(spectrum.residual_squares[0] or spectrum.projections[0].any())
        found = average_precisions(self.likelihood.of(orders), varies)
        return [Posterior(spectrum, *pair) for pair in zip(orders, found, strict=True)]


def model(fit: Fit, x_range: tuple[float, float] | None = None, prior: Prior | None = None) -> Model:
    """The Bayesian fits of all of `fit`'s orders. By default α and β are learnt, over the inputs' range."""
    prior = prior or Prior()
    return model_on(decompose(fit, x_range, prior.basis, prior.is_centred), prior)


def model_on(spectrum: Factorisation, prior: Prior) -> Model:
    """`model` from a factorisation, which serves any α and β, and has its own basis and centring."""
    given = prior.prior_precision, prior.noise_precision
    found = likelihood(spectrum, spectrum.projections, spectrum.residual_squares, *given)
    return Model(spectrum, prior, found)


@lru_cache(maxsize=16)
def _draws(seed: int, count: int, size: int) -> tuple[Floats, Floats]:
    """Normal numbers for the weights and uniform ones for the precisions, which all orders share."""
    return normal(seed, "posterior", (count, size)), uniform(seed, "precisions", (count, 2))
