"""The evidence p(t | α, β, M), and the α and β that maximise it (PRML 3.5).

In the directions of `factorisation.py`, with λ = α/β and hᵢ = λ/(λ + sᵢ²), PRML 3.86 becomes

    ln p = (n/2) ln(β/2π) − (β/2) misfit + ½ Σ ln hᵢ        misfit = 2E + Σ hᵢ pᵢ²

where E is the least-squares error and n the number of independent targets. For any λ the best β is
n/misfit, so learning is a search along ln λ alone. The evidence can have several peaks there, and the
textbook's iteration stops at whichever is near, so the search looks over a whole grid first.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices
from ..dataset import InputError
from .factorisation import Factorisation

# The values of ln λ that learning looks at. Its ends keep α and β finite when there is no noise or no signal.
SEARCH = np.arange(-40.0, 21.0)
# Each pass moves to the top of a parabola through three values of ln λ that are this far apart.
SPACINGS = (0.1, 0.005)
# With α given, λ sets β, which many points pin down so sharply that it takes another pass.
SPACINGS_FOR_NOISE = (0.1, 0.01, 0.002)
# Log evidences closer than this are equal, and the simpler model wins: the lower order, or the larger λ.
TIE = 1e-6
# Constant targets have no scale to learn, so they are given this variance.
CONSTANT_VARIANCE = 1e-18
# These keep the precisions, and their products with squared targets, from overflowing.
SMALLEST_MISFIT = 1e-260
LARGEST_MISMATCH = 1e250


@dataclass(frozen=True, eq=False)
class Evidence:
    """Arrays with one value for each order, of shape (P,), or (datasets, P) for several sets of targets."""

    log_evidence: Floats
    penalties: Floats
    """λ = α/β."""
    prior_precisions: Floats
    noise_precisions: Floats

    @cached_property
    def probabilities(self) -> Floats:
        """p(M | t), when all orders are equally probable beforehand (PRML 3.66)."""
        odds = np.exp(self.log_evidence - self.log_evidence.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))

    @property
    def best_orders(self) -> Indices:
        """The lowest order with the highest evidence. Shape () or (datasets,)."""
        tied = self.log_evidence >= self.log_evidence.max(axis=-1, keepdims=True) - TIE
        return np.asarray(tied.argmax(axis=-1))


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The evidence of some orders as a function of λ. Of α and β, one that is None is learnt."""

    count: int
    """n."""
    eigenvalues: Floats
    """sᵢ². Shape (P, W)."""
    squares: Floats
    """pᵢ². Shape (…, P, W)."""
    unexplained: Floats
    """2E. Shape (…, P)."""
    prior_precision: float | None
    noise_precision: float | None
    grid: Floats
    """The values of ln λ that are worth looking at, in steps of 1."""

    @cached_property
    def signal(self) -> Floats:
        """τ = Σ sᵢ²/n for each order, or 1 where the points see no penalised weight. Shape (P, 1)."""
        signal = self.eigenvalues.sum(axis=1, keepdims=True) / max(self.count, 1)
        return np.where(signal > 0, signal, 1.0)

    def of(self, orders: list[int]) -> Likelihood:
        """The same for fewer orders."""
        if orders == list(range(len(self.eigenvalues))):
            return self
        return replace(
            self,
            eigenvalues=self.eigenvalues.take(orders, axis=0),
            squares=self.squares.take(orders, axis=-2),
            unexplained=self.unexplained.take(orders, axis=-1),
        )

    def at(self, penalties: Floats) -> tuple[Floats, Floats]:
        """2 ln p + n ln 2π, and β, for values of λ along the last axis. Shapes (…, P, values)."""
        column = penalties[..., None]
        shrinkage = column / (column + self.eigenvalues[:, None, :])
        misfit = (shrinkage @ self.squares[..., None])[..., 0] + self.unexplained[..., None]
        if self.noise_precision is not None:
            precision = np.full(misfit.shape, self.noise_precision)
        elif self.prior_precision is not None:
            precision = np.broadcast_to(self.prior_precision / penalties, misfit.shape)
        else:
            precision = max(self.count, 1) / misfit
        return self.count * np.log(precision) - precision * misfit + np.log(shrinkage).sum(axis=-1), precision


def likelihood(
    spectrum: Factorisation,
    projections: Floats,
    residual_squares: Floats,
    prior_precision: float | None,
    noise_precision: float | None,
) -> Likelihood:
    """`projections` holds p, of shape (…, P, W), and `residual_squares` holds 2E, of shape (…, P)."""
    count, squares = spectrum.freedom, projections * projections
    total = residual_squares[..., :1] + squares[..., :1, :].sum(axis=-1)
    floor = np.where(total == 0.0, max(count, 1) * CONSTANT_VARIANCE, SMALLEST_MISFIT)
    scale = float((total + floor).max())
    for name, given in (("prior precision α", prior_precision), ("noise precision β", noise_precision)):
        if given is not None and not 1 / LARGEST_MISMATCH < given * scale < LARGEST_MISMATCH:
            raise InputError(f"The {name} = {given:g} is too far from the scale of these targets.")
    grid = SEARCH + _search_shift(scale, prior_precision, noise_precision)
    unexplained = residual_squares + floor
    return Likelihood(
        count, spectrum.eigenvalues, squares, unexplained, prior_precision, noise_precision, grid
    )


def evidence(found: Likelihood) -> Evidence:
    """Each order's evidence, at the best value of any precision that is None."""
    prior_precision, noise_precision = found.prior_precision, found.noise_precision
    count, grid = found.count, found.grid

    def score(log_penalties: Floats) -> Floats:
        return found.at(np.exp(log_penalties))[0] + TIE * log_penalties

    if prior_precision is not None and noise_precision is not None:
        penalties = np.full(found.unexplained.shape, prior_precision / noise_precision)
    else:
        best = _highest_peak(score(grid), grid)
        for spacing in SPACINGS if prior_precision is None else SPACINGS_FOR_NOISE:
            steps, _, _ = _parabolas(score(best[..., None] + spacing * _NEIGHBOURS), reach=8.0)
            best = np.minimum(np.maximum(best + spacing * steps[..., 0], grid[0]), grid[-1])
        penalties = np.exp(best)

    doubled, precisions = found.at(penalties[..., None])
    noise = precisions[..., 0]
    prior = penalties * noise if prior_precision is None else np.full(noise.shape, prior_precision)
    return Evidence((doubled[..., 0] - count * math.log(math.tau)) / 2, penalties, prior, noise)


_NEIGHBOURS = np.array([-1.0, 0.0, 1.0])


def _search_shift(total: float, prior_precision: float | None, noise_precision: float | None) -> float:
    """How far to move `SEARCH` when a given precision ties λ to the targets' sum of squares, `total`."""
    if prior_precision is not None:  # The noise variance λ/α cannot exceed the total.
        return math.log(prior_precision * total) + 1 - SEARCH.item(-1)
    if noise_precision is not None:  # The prior variance 1/λβ must be free to exceed it by far.
        return min(20 - math.log(noise_precision * total), 0.0)
    return 0.0


def _highest_peak(scores: Floats, grid: Floats) -> Floats:
    """Where `scores`, taken at the unit steps of `grid` along the last axis, are highest between them."""
    steps, slope, bend = _parabolas(scores, reach=1.0)
    heights = scores[..., 1:-1] + steps * (slope - bend * steps / 2)
    places = (grid[1:-1] + steps).reshape(-1, len(grid) - 2)
    best = heights.argmax(axis=-1)
    return np.asarray(places[np.arange(len(places)), best.ravel()].reshape(best.shape))


def _parabolas(scores: Floats, reach: float) -> tuple[Floats, Floats, Floats]:
    """For each three neighbours: the distance to their parabola's top, up to `reach`, its slope and bend."""
    rises = scores[..., 1:] - scores[..., :-1]
    before, after = rises[..., :-1], rises[..., 1:]
    slope, bend = (before + after) / 2, before - after
    return slope / np.maximum(bend, abs(slope) / reach + 1e-300), slope, bend
