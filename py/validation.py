"""Scores that can choose a level, as the training error cannot: hold-out error, AIC and BIC.

A score is an array with one value for each level, and lower is better. It is NaN for a level that the
training points cannot determine, and infinite where it overflows. `cross_validation.py` follows the same
rules.
"""

import math
import sys
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .core import Fit, check_shapes
from .models import Sweep
from .models.polynomial import as_sweep
from .work import Work, pausable

# Scores tie if they differ by less than this share of the better one,
TIE = 1e-9
# or by less than this share of the first level's. On noise-free data, errors that small are only rounding.
NEGLIGIBLE = 1e-22


def best_order(scores: Floats, allowance: float = 0.0) -> int | None:
    """The index of the simplest level that ties with the lowest score, or is within `allowance` of it.

    None if no level has a score.
    """
    values: list[float] = scores.tolist()
    known = [score for score in values if score < math.inf]
    if not known:
        return None
    limit = min(known)
    if limit > -math.inf:
        limit += allowance + TIE * abs(limit) + NEGLIGIBLE * abs(known[0])
    return [score <= limit for score in values].index(True)


@pausable
def training_rss(fit: Sweep | Fit) -> Work[Floats]:
    """Σ (y(xₙ) − tₙ)² over the fit's own points, even for levels that are not determined. Shape (L,)."""
    sweep = as_sweep(fit)
    if "least squares" in sweep.family.offers:
        return sweep.rss
    rss = yield from _sum_losses(sweep, sweep.x, sweep.t, partial(Sweep.compute_losses, sweep))
    return np.where(rss <= _rounding(sweep.t), 0.0, rss)


@pausable
def held_out_rss(fit: Sweep | Fit, x: ArrayLike, t: ArrayLike) -> Work[Floats]:
    """Σ (y(xₙ) − tₙ)² for each level, over points that `fit` has not seen. Shape (L,)."""
    sweep, inputs, targets = as_sweep(fit), np.asarray(x, dtype=float), np.asarray(t, dtype=float)
    check_shapes(inputs, targets[0] if targets.ndim == sweep.t.ndim == 2 else targets, fewest=0)
    return sweep.masked((yield from _sum_losses(sweep, inputs, targets, sweep.compute_losses)))


def explain_failures(sweep: Sweep, x: Floats, scores: Floats) -> dict[int, str]:
    """By level index, the reason for each NaN in `scores` at inputs `x` that a failed fit has caused."""
    indices: list[int] = np.isnan(scores).nonzero()[0].tolist() if sweep.family.can_fail else []
    return {index: reason for index in indices if (reason := sweep.explain_failure(x, index))}


def aic(fit: Sweep | Fit) -> Floats:
    """Akaike's information criterion, −2 ln L + 2p, for a family that offers "least squares". Shape (L,)."""
    deviance, p = _deviance(as_sweep(fit))
    return deviance + 2 * p


def aicc(fit: Sweep | Fit) -> Floats:
    """AIC for small samples: AIC + 2p(p + 1)/(N − p − 1), or NaN where N ≤ p + 1. Shape (L,)."""
    deviance, p = _deviance(as_sweep(fit))
    spare = len(fit.x) - p - 1
    return deviance + 2 * p + 2 * p * (p + 1) / np.where(spare > 0, spare, np.nan)


def bic(fit: Sweep | Fit) -> Floats:
    """The Bayesian information criterion, −2 ln L + p ln N. Shape (L,)."""
    deviance, p = _deviance(as_sweep(fit))
    return deviance + math.log(len(fit.x)) * p


def too_few_points(fit: Sweep | Fit, index: int) -> bool:
    """Whether AIC or BIC cannot be trusted to pick this level, both being results for large samples.

    That is so if N < 3(p + 1), where the term that AIC leaves out is more than half of its penalty.
    """
    return bool(len(fit.x) < 3 * (as_sweep(fit).degrees_of_freedom[index] + 2))


@lru_cache(maxsize=1)  # The three criteria are asked for together.
@np.errstate(divide="ignore")
def _deviance(sweep: Sweep) -> tuple[Floats, Floats]:
    """−2 ln L = N (ln 2πσ² + 1) at the best σ² = RSS/N, and the number p of parameters: the weights and σ.

    With no point left over to estimate σ from, it is NaN. Where there are points left over and the curve
    still meets them all, it is −∞.
    """
    count, rss, weights = len(sweep.x), sweep.rss, sweep.degrees_of_freedom
    deviance = count * (np.log(math.tau / count * np.where(rss > _rounding(sweep.t), rss, 0.0)) + 1)
    return np.where(sweep.determined & (weights < count), deviance, np.nan), weights + 1


def _rounding(t: Floats) -> Floats:
    """The RSS that rounding alone can explain. Shape (1,)."""
    first: Floats = t[..., :1]
    count: int = t.shape[-1]
    gaps = t - t.sum(axis=-1, keepdims=True) / count
    spread: Floats = np.vecdot(gaps, gaps)[..., None]
    return NEGLIGIBLE * spread + count * (sys.float_info.epsilon * first) ** 2


def _sum_losses(
    sweep: Sweep, x: Floats, t: Floats, compute_losses: Callable[[Floats, Floats], Floats]
) -> Work[Floats]:
    rss = np.zeros((*t.shape[:-1], len(sweep.family.knob.values)))
    if "jumps" in sweep.family.offers and len(x) > sweep.family.block:
        by_x = x.argsort()  # Such a model looks each input up, which is several times quicker in order.
        x, t = x[by_x], t[..., by_x]
    for block in sweep.family.blocks(len(x), t):
        yield block.start / len(x)
        with np.errstate(all="ignore"):
            rss += compute_losses(x[block], t[..., block]).sum(axis=-1)
    return sweep.family.replace_overflow(rss)
