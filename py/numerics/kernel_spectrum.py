"""The eigendecomposition K = U diag(e) Uᵀ of a kernel matrix, and the noise variance that it makes likeliest.

C = K + λI has the same eigenvectors for every λ. So with p = Uᵀz, the deviance of targets z,

    zᵀC⁻¹z + ln |C| = Σ pᵢ²/(eᵢ + λ) + Σ ln(eᵢ + λ)        (−2 ln p(z) − N ln 2π, PRML 6.69)

takes time in O(N) for each λ.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..work import Work

# The bounds on λ, for targets of variance 1. Below the lower one, C is too ill-conditioned to invert.
MIN_NOISE_VARIANCE, MAX_NOISE_VARIANCE = 1e-8, 4.0
# A low-rank factor is complete once no diagonal entry of K has a larger error than this.
RANK_TOLERANCE = 1e-14
# Up to this size, a dense eigendecomposition is quicker than the loop that finds a low-rank factor.
MAX_DENSE_SIZE = 48
_LOG_NOISE_GRID = np.linspace(math.log(MIN_NOISE_VARIANCE), math.log(MAX_NOISE_VARIANCE), 21)
# Each Newton step takes differences over this distance in ln λ, and moves at most four times as far.
_STEP_SIZES = (0.25, 0.05, 0.005)
# Where the deviance is flat to within rounding, this slope in ln λ selects the smallest λ.
_TIE_SLOPE = 1e-7


class KernelSpectrum(NamedTuple):
    """The R leading eigenpairs. The other N − R eigenvalues are zero to within rounding."""

    values: Floats
    """e. Shape (R,)."""
    vectors: Floats
    """U. Shape (N, R)."""

    def project(self, rows: Floats) -> tuple[Floats, Floats]:
        """The coordinates of each row along U, shape (…, R), and the part orthogonal to U, shape (…, N)."""
        coordinates = rows @ self.vectors
        if len(self.values) == len(self.vectors):
            return coordinates, np.zeros(rows.shape)
        remainder = rows - coordinates @ self.vectors.T
        # Projected twice, because a division by a small λ would magnify what rounding leaves along U.
        return coordinates, remainder - remainder @ self.vectors @ self.vectors.T

    def solve(self, rows: Floats, noise_variance: Floats) -> Floats:
        """C⁻¹b for each row b. Shapes (…, N), and (…, 1) for λ."""
        coordinates, remainder = self.project(rows)
        return np.asarray(
            (coordinates / (self.values + noise_variance)) @ self.vectors.T + remainder / noise_variance
        )


def decompose_kernel(kernel: Floats, max_rank: int) -> Work[KernelSpectrum]:
    """For a kernel matrix with a unit diagonal, whose numerical rank is estimated at `max_rank` or less.

    A smooth kernel has a low rank R. Pivoted Cholesky then gives K ≈ LLᵀ in time O(NR²), and can pause.
    """
    size = len(kernel)
    if size <= MAX_DENSE_SIZE or max_rank > 0.6 * size:
        yield None
        values, vectors = np.linalg.eigh(kernel)
        return KernelSpectrum(np.maximum(values, 0.0), vectors)
    factor, errors, rank = np.empty((size, size)), np.ones(size), 0
    while (error := errors.item(pivot := errors.argmax())) > RANK_TOLERANCE:
        factor[rank] = column = (kernel[pivot] - factor[:rank, pivot] @ factor[:rank]) / math.sqrt(error)
        errors -= column * column
        errors[pivot], rank = 0.0, rank + 1
        if rank % 32 == 0:
            yield None
    q, r = np.linalg.qr(factor[:rank].T)
    yield None
    values, vectors = np.linalg.eigh(r @ r.T)
    yield None
    return KernelSpectrum(np.maximum(values, 0.0), q @ vectors)


def fit_noise_variance(spectra: list[KernelSpectrum], z: Floats) -> tuple[Floats, Floats]:
    """For each kernel, the λ that maximises the evidence of `z`, and the deviance there. Shapes (…, L)."""
    size, width = z.shape[-1], max(len(spectrum.values) for spectrum in spectra) + 1
    # Spectra are padded with zero eigenvalues, and the last column holds what is orthogonal to U.
    values, squares = np.zeros((len(spectra), 1, width)), np.zeros((*z.shape[:-1], len(spectra), width, 1))
    for index, spectrum in enumerate(spectra):
        (coordinates, remainder), rank = spectrum.project(z), len(spectrum.values)
        values[index, 0, :rank], squares[..., index, :rank, 0] = spectrum.values, coordinates * coordinates
        squares[..., index, -1, 0] = np.vecdot(remainder, remainder)

    def compute_deviance(log_noise: Floats) -> Floats:
        variances = values + np.exp(log_noise)[..., None]
        log_determinant = np.log(variances).sum(axis=-1) + (size - width) * log_noise
        return np.asarray(((1 / variances) @ squares)[..., 0] + log_determinant)

    log_noise = minimise_deviance(compute_deviance)
    return np.exp(log_noise[..., 0]), compute_deviance(log_noise)[..., 0]


def minimise_deviance(compute_deviance: Callable[[Floats], Floats]) -> Floats:
    """The ln λ that minimises each of many deviances: the best of a grid, refined by Newton's method.

    `compute_deviance` maps ln λ of shape (G,) or (…, G) to deviances of shape (…, G). Returns shape (…, 1).
    """
    grid = _LOG_NOISE_GRID
    log_noise: Floats = grid[(compute_deviance(grid) + _TIE_SLOPE * grid).argmin(axis=-1, keepdims=True)]
    for size in _STEP_SIZES:
        deviances = compute_deviance(log_noise + np.array([-size, 0.0, size]))
        below, centre, above = deviances[..., :1], deviances[..., 1:2], deviances[..., 2:]
        slope, curvature = (above - below) / (2 * size) + _TIE_SLOPE, (above - 2 * centre + below) / size**2
        step = slope / np.maximum(curvature, abs(slope) / (4 * size) + 1e-300)
        log_noise = np.minimum(np.maximum(log_noise - step, grid[0]), grid[-1])
    return log_noise
