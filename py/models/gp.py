"""A Gaussian process with a squared-exponential kernel (PRML 6.4.2).

In standardised targets z = (t − mean)/SD, and with u the share of the range of x,

    k(u, u′) = exp(−(u − u′)²/2ℓ²)        C = K + λI        y(u) = k(u)ᵀC⁻¹z        (PRML 6.62, 6.66)

For each length scale ℓ, the noise variance λ is the one that maximises the evidence (PRML 6.4.3).
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from ..arrays import Floats, Mask
from ..dataset import range_of
from ..numerics.groups import runs, shares, standardised
from ..numerics.kernel_spectrum import KernelSpectrum, decompose_kernel, fit_noise_variance, minimise_deviance
from ..randomness import normal, uniform
from ..work import Work, finish
from .interface import Family, Model, RangeScaledFamily, Sweep

SCALES = (2.0, 1.0, 0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01)
# The closed-form leave-one-out is ill-conditioned, so a point is refitted, if without it the variance of the
# standardised targets is below this.
MIN_REMAINING_VARIANCE = 1e-4
# Leave-one-out takes several sets of targets between two pauses, while sets × N² stays below this.
BATCH_SIZE = 40_000
# The waves that make up one sample of the prior.
WAVES = 48


class Process(RangeScaledFamily):
    offers = frozenset({"one level", "many targets", "quick refits", "intervals", "evidence", "posterior"})
    hint = "Points within a length scale of each other should agree. Shorten it, and the doubt grows."
    block = 128

    def fit(self, x: Floats, t: Floats) -> Work[Sweep]:
        u, (z, mean, spread) = shares(x, self.x_range), standardised(t)
        scales, squares, spectra = (
            np.array(self.knob.values),
            np.square(u[:, None] - u),
            list[KernelSpectrum](),
        )
        for scale in scales.tolist():
            yield len(spectra) / len(scales)
            spectra.append((yield from _decompose(squares, scale)))
        noise, deviance = fit_noise_variance(spectra, z)
        amounts = np.stack([each.solve(z, noise[..., [n]]) for n, each in enumerate(spectra)], axis=-2)
        # PRML 6.69, in the units of t. Equal targets have no scale, so they are given a tiny one.
        evidence = -deviance / 2 - len(x) * np.log(math.sqrt(math.tau) * np.where(spread, spread, 1e-9))
        return Posteriors(self, x, t, mean, spread, noise, scales, spectra[-1], amounts, evidence)

    def cost(self, count: int) -> float:
        return 1e-3 + 3e-7 * count * count


def _kernel(squared_distances: Floats, scale: float) -> Floats:
    # Below e⁻⁵⁰ nothing shows, and the products of far smaller numbers are slow.
    exponents = squared_distances * (-0.5 / scale**2)
    return np.exp(np.maximum(exponents, -50.0, out=exponents), out=exponents)


def _decompose(squared_distances: Floats, scale: float) -> Work[KernelSpectrum]:
    """The kernel's eigenvalues fall below rounding after about 2.7/ℓ + 10 of them."""
    return decompose_kernel(_kernel(squared_distances, scale), math.ceil(2.7 / scale) + 10)


def _compute_loo_residuals(kernel: Floats, z: Floats, means: Floats, deviations: Floats) -> Floats:
    """Each point's residual under the mean, the standard deviation and the λ of the other points.

    With y the targets standardised by the others and A = C⁻¹, the residual is (Ay)ₙ/Aₙₙ, and the deviance
    of the others is yᵀAy − (Ay)ₙ²/Aₙₙ + ln |C| + ln Aₙₙ. Shapes (…, N), and (…, N, 1) for the statistics.
    """
    values, vectors = np.linalg.eigh(kernel)
    p = ((z @ vectors)[..., None, :] - means * vectors.sum(axis=0)) / deviations
    products = np.stack([p * p, p * vectors, np.broadcast_to(vectors * vectors, p.shape)], axis=-1)

    def compute_forms(log_noise: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        variances = np.maximum(values, 0.0) + np.exp(log_noise)[..., None]
        forms = (1 / variances) @ products
        return forms[..., 0], forms[..., 1], forms[..., 2], np.log(variances).sum(axis=-1)

    def compute_deviance(log_noise: Floats) -> Floats:
        quadratic, solution, diagonal, log_determinant = compute_forms(log_noise)
        return np.asarray(quadratic - solution * solution / diagonal + log_determinant + np.log(diagonal))

    _, solution, diagonal, _ = compute_forms(minimise_deviance(compute_deviance))
    return np.asarray((deviations * solution / diagonal)[..., 0])


@dataclass(frozen=True, eq=False)
class Posteriors(Sweep):
    family: Process
    mean: Floats
    spread: Floats
    """The mean and the SD of the targets. Shapes (1,)."""
    noise: Floats
    """λ. Shape (L,)."""
    scales: Floats
    last_spectrum: KernelSpectrum | None
    """Keeping every level's would fill the memory. A plot fits its level alone, so that is the last."""
    amounts: Floats
    """C⁻¹z. Shape (L, N)."""
    evidence: Floats

    def predict_all(self, x: Floats) -> Floats:
        squares = self._squared_distances(x)
        return np.stack([self._curve(squares, index) for index in range(len(self.scales))], axis=-2)

    def predict(self, x: Floats, index: int) -> Floats:
        return self._curve(self._squared_distances(x), index)

    def leave_one_out(self) -> Work[tuple[Floats, Mask]]:
        count, squares = len(self.x), self._squared_distances(self.x)
        z, errors = (
            np.atleast_2d(standardised(self.t)[0]),
            np.empty((self.t.size // count, count, len(self.scales))),
        )
        means = -z[..., None] / (count - 1)
        variances = (np.vecdot(z, z)[:, None, None] - z[..., None] ** 2) / (count - 1) - means * means
        deviations = np.sqrt(np.maximum(variances, MIN_REMAINING_VARIANCE))
        for level, scale in enumerate(self.scales):
            kernel = _kernel(squares, scale)
            for sets in runs(len(z), max(BATCH_SIZE // kernel.size, 1)):
                yield level / len(self.scales)
                errors[sets, :, level] = _compute_loo_residuals(
                    kernel, z[sets], means[sets], deviations[sets]
                )
        errors = np.square(errors.reshape(*self.t.shape, -1) * self.spread[..., None])
        return errors, (variances < MIN_REMAINING_VARIANCE).any(axis=(0, 2))

    @property
    def log_evidence(self) -> Floats:
        return self.evidence

    def band(self, x: Floats, index: int) -> tuple[Floats, Floats]:
        """The curve's variance is 1 − kᵀC⁻¹k, and an observation's is λ more (PRML 6.67)."""
        spectrum, noise = self._get_spectrum(index), self.noise.item(index)
        coordinates, remainder = spectrum.project(self._covariances(x, index).T)
        explained = (coordinates * coordinates) @ (1 / (spectrum.values + noise))
        variance = np.maximum(1 - explained - np.vecdot(remainder, remainder) / noise, 0.0)
        return self.spread * np.sqrt(variance), self.spread * np.sqrt(variance + noise)

    def uncertainty(self, x: Floats, index: int) -> tuple[Floats, int]:
        """λ is estimated beside a flexible curve, so Student's t gets half the points' degrees of freedom."""
        return self.band(x, index)[1] if len(x) else x, (len(self.x) - 1) // 2

    def samples(self, x: Floats, index: int, count: int = 6, seed: int = 0) -> Floats:
        """Each is a curve f from the prior, less the fit to noisy points on f, plus the fit to the targets.

        f is a sum of random waves, so a seed gives the same curves at any inputs, and they follow a drag.
        """
        u, size = shares(np.concatenate([self.x, x]), self.family.x_range), len(self.x)
        frequencies, phases, noise = _draws(seed, count, size)
        prior = math.sqrt(2 / WAVES) * np.cos(frequencies / self.scales[index] * u + phases).sum(axis=1)
        noisy = prior[:, :size] + np.sqrt(self.noise[index]) * noise.T
        amounts = self.amounts[index] - self._get_spectrum(index).solve(noisy, self.noise[[index]])
        curves: Floats = prior[:, size:] + amounts @ self._covariances(x, index)
        return self.mean + self.spread * curves

    def compact(self) -> Self:
        return replace(self, last_spectrum=None)

    def _get_spectrum(self, index: int) -> KernelSpectrum:
        if self.last_spectrum and index == len(self.scales) - 1:
            return self.last_spectrum
        return finish(_decompose(self._squared_distances(self.x), self.scales.item(index)))

    def _curve(self, squares: Floats, index: int) -> Floats:
        return np.asarray(
            self.mean + self.spread * (self.amounts[..., index, :] @ _kernel(squares, self.scales[index]))
        )

    def _covariances(self, x: Floats, index: int) -> Floats:
        """k between each point and each x. Shape (N, G)."""
        return _kernel(self._squared_distances(x), self.scales[index])

    @np.errstate(over="ignore")
    def _squared_distances(self, x: Floats) -> Floats:
        x_range = self.family.x_range
        return np.minimum(np.square(shares(self.x, x_range)[:, None] - shares(x, x_range)), 1e100)


@lru_cache(maxsize=4)
def _draws(seed: int, count: int, size: int) -> tuple[Floats, Floats, Floats]:
    """The frequencies and phases of each sample's waves, and its noise at each of `size` points."""
    phases = math.tau * uniform(seed, "gp/phases", (count, WAVES, 1))
    return normal(seed, "gp/frequencies", phases.shape), phases, normal(seed, "gp/noise", (size, count))


def build(model: Model, x: Floats, level: float) -> Family:
    return Process(model, model.knob.knob(SCALES, level, falling=True), range_of(x))
