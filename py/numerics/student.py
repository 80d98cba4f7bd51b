"""Student's t distribution, and mixtures of it. Infinite degrees of freedom give the Gaussian."""

import math
from functools import lru_cache

import numpy as np

from ..arrays import Floats

COVERAGE = 0.95
TAIL = (1 - COVERAGE) / 2
GAUSSIAN_QUANTILE = 1.959963984540054
# Components that are less probable than this cannot move an interval visibly.
NEGLIGIBLE = 1e-5
# Newton's method ends with a step below this share of the narrowest scale. Its error is about the square.
TOLERANCE = 0.05
# The tail probability is tabulated against z/(2 + |z|), in this many cells on each side of zero.
CELLS = 1024


def deviation(freedom: float) -> float:
    """The standard deviation at a scale of 1."""
    return 1 / math.sqrt(1 - 2 / freedom) if freedom > 2 else math.inf


@lru_cache(maxsize=8)
def student_quantile(freedom: int) -> float:
    """The t for which Student's distribution has `COVERAGE` of its mass between −t and t.

    With t = √ν tan θ, the density of θ is proportional to cos^(ν−1) θ, which Simpson's rule integrates.
    """
    simpson = np.array([1.0, *[4.0, 2.0] * 511, 4.0, 1.0]) / (3 * 1024)

    def area(angle: float) -> float:
        return angle * float(simpson @ np.cos(np.linspace(0.0, angle, len(simpson))) ** (freedom - 1))

    # Beyond 12 standard deviations there is nothing left to add.
    wanted = COVERAGE * area(min(math.pi / 2, 12 / math.sqrt(freedom)))
    angle = 0.0
    for _ in range(10):  # Newton's method, which cannot overshoot on a concave curve.
        angle += (wanted - area(angle)) / math.cos(angle) ** (freedom - 1)
    return math.sqrt(freedom) * math.tan(angle)


def mixture_interval(
    shares: Floats, centres: Floats, scales: Floats, freedom: float
) -> tuple[Floats, Floats]:
    """The ends of the central 95% of G mixtures. `shares` has shape (K,), and the others (K, G)."""
    if len(shares) == 1:
        reach = _table(freedom)[0] * scales[0]
        return centres[0] - reach, centres[0] + reach
    kept = shares > NEGLIGIBLE
    shares, centres, scales = shares[kept] / shares[kept].sum(), centres[kept], scales[kept]
    # The lower end is the upper end of the mirror image.
    centres, scales = np.concatenate([-centres, centres], axis=1), np.concatenate([scales, scales], axis=1)
    with np.errstate(all="ignore"):
        mirrored, high = _upper_end(shares, centres, scales, freedom).reshape(2, -1)
    return -mirrored, high


def cumulative(log_density: Floats) -> Floats:
    """The probability below each of some evenly spaced places, from the log density at them."""
    density = np.exp(log_density - log_density.max())
    totals = density.cumsum()
    return np.asarray((totals - density / 2) / totals[-1])


def precisions(freedom: float, shares: Floats) -> Floats:
    """Quantiles of χ²/ν. A Gaussian whose precision is drawn from it has Student's distribution."""
    if freedom == math.inf:
        return np.ones(len(shares))
    return np.asarray(np.exp(np.interp(shares, *_log_precisions(freedom))))


@lru_cache(maxsize=8)
def _log_precisions(freedom: float) -> tuple[Floats, Floats]:
    """Probabilities, and the quantiles of ln(χ²/ν) that go with them."""
    width = 6 * math.sqrt(2 / freedom)
    logs = np.linspace(-width - 16 / freedom, min(width, 4.0), 257)
    return cumulative(freedom / 2 * (logs - np.exp(logs))), logs


def _upper_end(shares: Floats, centres: Floats, scales: Floats, freedom: float) -> Floats:
    """Newton's method on the log of the tail, kept between the components' own upper ends."""
    reach, tails, masses = _table(freedom)
    ends = centres + reach * scales
    low, high = ends.min(axis=0), ends.max(axis=0)
    # Start from the ends' mean, moved out as far as it would be if the centres were spread as a Gaussian.
    gaps, scale = centres - shares @ centres, shares @ scales
    wider = np.sqrt(reach * reach + GAUSSIAN_QUANTILE**2 * (shares @ (gaps / scale) ** 2)) - reach
    found = np.fmin(low + shares @ (ends - low) + scale * wider, high)
    unsettled = (low < high).nonzero()[0]
    for _ in range(60):
        if not len(unsettled):
            break
        guess, scale = found[unsettled], scales[:, unsettled]
        z = (guess - centres[:, unsettled]) / scale
        squeeze = 1 / (2 + abs(z))
        place = (z * squeeze + 1) * CELLS
        cell = place.astype(np.intp)
        mass = masses.take(cell, mode="clip")
        tail = shares @ (tails.take(cell, mode="clip") - mass * (place - cell))
        density = shares @ (mass * squeeze * squeeze / scale) * (2 * CELLS)

        excess = np.log(tail / TAIL)
        below = low[unsettled] = np.where(excess > 0, guess, low[unsettled])
        above = high[unsettled] = np.where(excess > 0, high[unsettled], guess)
        better = guess + excess * tail / density
        inside = (below <= better) & (better <= above)
        found[unsettled] = np.where(inside, better, (below + above) / 2)
        settled = inside & (abs(better - guess) < TOLERANCE * scale.min(axis=0))
        unsettled = unsettled[~settled & (found[unsettled] != guess)]
    return np.asarray(found)


@lru_cache(maxsize=8)
def _table(freedom: float) -> tuple[float, Floats, Floats]:
    """The upper end at a scale of 1, the probability above the start of each cell, and that within it."""
    middles = (np.arange(2 * CELLS) + 0.5) / CELLS - 1
    z = 2 * middles / (1 - abs(middles))
    if freedom == math.inf:
        reach, logs = GAUSSIAN_QUANTILE, -z * z / 2
    else:
        reach, logs = student_quantile(int(freedom)), -(freedom + 1) / 2 * np.log1p(z * z / freedom)
    masses = np.append(np.exp(logs) * (2 + abs(z)) ** 2, 0.0)
    masses /= masses.sum()
    return reach, masses[::-1].cumsum()[::-1].copy(), masses
