"""Resampling in which each dataset has its own inputs, drawn uniformly from the true function's range.

The curves then vary for two reasons, and the law of total variance adds them:

    variance = mean over inputs of (variance over noise) + variance over inputs of (mean over noise)

For a fit that is linear in the targets, the parts in brackets are exact, so only the inputs are drawn.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from . import models, randomness, synthetic
from .arrays import Floats, Mask
from .dataset import Recipe
from .models import Family
from .numerics.quadrature import quadrature
from .resampling import COUNTS, Decomposition, Ensemble, by_count, how_many, measure
from .work import Work, pausable

# For two points, the sizes of the Gauss rules that take the place of drawing. They share no input.
PAIRS = (16, 17)
MAP_DATASETS = 20


def draws(recipe: Recipe, count: int, seed: int, datasets: int) -> Iterator[tuple[Floats, Floats]]:
    """The inputs and targets of each dataset. Fewer datasets, or fewer points, are the first of more."""
    low, high = synthetic.domain(recipe)
    for number in range(datasets):
        x = low + (high - low) * randomness.uniform(seed, f"new inputs/{number}", count)
        noise = synthetic.standard_noise(recipe.noise_kind, seed, f"new noise/{number}", x.shape)
        yield x, synthetic.truth(recipe, x) + noise * synthetic.noise_sd(recipe, x)


@pausable
def resample(
    recipe: Recipe, count: int, family: Family, seed: int = 0, datasets: int | None = None
) -> Work[Ensemble]:
    """Draw `count` new points from `recipe`, `datasets` times over, and fit each set."""
    datasets, sweeps = how_many(family, count, datasets), []
    for number, (x, t) in enumerate(draws(recipe, count, seed, datasets)):
        yield number / datasets
        sweeps.append((yield from models.sweep.within(family, x, t)).compact())
    return Ensemble(sweeps, datasets, synthetic.domain(recipe), recipe)


@pausable
def expected(
    recipe: Recipe, count: int, family: Family, seed: int = 0, datasets: int | None = None
) -> Work[Decomposition]:
    """Bias² and variance over datasets of `count` points, exact for a linear fit to two of them."""
    if "variance" not in family.offers:
        ensemble = yield from resample.start(recipe, count, family, seed, datasets)
        return (yield from measure.within(ensemble))
    grid, weights = synthetic.quadrature(recipe, family)
    sets = _input_sets(recipe, count, seed, how_many(family, count, datasets))
    truth, determined = synthetic.truth(recipe, grid), np.ones(len(family.knob.values), dtype=bool)
    mean_gap, error = np.zeros((len(determined), len(grid))), np.zeros(len(determined))
    for number, (x, share) in enumerate(sets):
        yield number / len(sets)
        mean_fit = yield from models.sweep.within(family, x, synthetic.truth(recipe, x))
        spread = yield from mean_fit.variance(grid, synthetic.noise_sd(recipe, x))
        with np.errstate(all="ignore"):
            gap = mean_fit.predict_all(grid) - truth
            mean_gap += share * gap
            error += share * ((gap * gap + spread) @ weights)
        determined &= mean_fit.determined
    with np.errstate(all="ignore"):
        bias_squared = np.where(determined, mean_gap**2 @ weights, np.nan)
        variance = np.maximum(error - bias_squared, 0.0)
    variance[determined & unbounded(recipe, count, family)] = np.inf
    return Decomposition(bias_squared, variance, float(recipe.noise) ** 2, exact=count == 2)


def unbounded(recipe: Recipe, count: int, family: Family) -> Mask:
    """The levels whose variance is infinite, which no number of datasets would show. Shape (L,).

    N inputs fall within ε of only M places with a chance of about ε^(N − M). Noise then gives least squares
    of order M a variance of about 1/ε², whose mean is finite only if N − M > 2.
    """
    orders = np.arange(len(family.knob.values))
    return (orders >= max(count - 2, 1)) & (recipe.noise > 0 and family.model.name == "polynomial")


@pausable
def error_map(recipe: Recipe, family: Family, counts: Sequence[int] = COUNTS) -> Work[Floats | None]:
    """As `resampling.error_map`."""
    at = partial(expected.within, recipe, family=family, seed=recipe.seed, datasets=MAP_DATASETS)
    return (yield from by_count(at, family, counts, MAP_DATASETS))


def _input_sets(recipe: Recipe, count: int, seed: int, datasets: int) -> list[tuple[Floats, float]]:
    """Sets of inputs, each with its share of a mean over all that could be drawn."""
    if count != 2:
        return [(x, 1 / datasets) for x, _ in draws(recipe, count, seed, datasets)]
    first, second = (list(zip(*quadrature(synthetic.domain(recipe), 1, n), strict=True)) for n in PAIRS)
    return [(np.array([a, b]), u * v) for a, u in first for b, v in second]
