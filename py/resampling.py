"""What would have happened with other noise: repeated samples, bias and variance (PRML 3.2).

Averaged over datasets, and over x uniform on the domain, the squared error on a new point is

    bias² + variance + noise = (ȳ − f)² + mean (y − ȳ)² + σ²        (PRML 3.41)

where f is the true function and ȳ the mean fit. Both parts can be measured from many datasets. Where the
fit is linear in the targets, they are also known exactly, without drawing any.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import models, synthetic
from .arrays import Floats, Indices
from .dataset import InputError, Recipe
from .models import Family, Sweep
from .models.interface import BUDGET
from .models.polynomial import as_family
from .work import Work, pausable

DATASETS = 200
MAX_DATASETS = 10_000
# A slow model gets fewer datasets than `DATASETS`: the first of these that it can afford.
FEWER_DATASETS = (100, 50, 20, 10)
# The sample sizes of the error map, about ten to a decade.
COUNTS = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 63, 80, 100, 125, 160, 200, 250, 320, 400, 500)
# Where a cell of the map has to be measured, it takes this many datasets.
MAP_DATASETS = 50
# Targets held in memory at once, and drawn between two pauses. Changing either changes the draws.
BATCH, BURST = 1_000_000, 20_000
# Targets that are fitted together.
TOGETHER = 200_000
OUT_OF_REACH = "A point lies so far out that the true function is too large there, or has no value."


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The parts of the expected test error. Shapes (L,), NaN for undetermined levels."""

    bias_squared: Floats
    variance: Floats
    noise: float
    exact: bool
    """False if the parts are measured from some datasets."""

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance + self.noise


@dataclass(frozen=True, eq=False)
class Fits:
    """The fits of every level to many datasets."""

    sweeps: list[Sweep]
    """Each for one dataset, or for several."""
    datasets: int
    x_range: tuple[float, float]
    """Over which the variance is averaged."""

    def curves(self, x: ArrayLike, order: int) -> Floats:
        """Each dataset's curve for the level of that index, at inputs of shape (G,). Shape (datasets, G)."""
        if not 0 <= order < (levels := len(self.sweeps[0].family.knob.values)):
            raise ValueError(f"These fits have levels 0 to {levels - 1}, not {order}.")
        with np.errstate(all="ignore"):
            return np.vstack([sweep.predict(np.asarray(x, dtype=float), order) for sweep in self.sweeps])

    def first(self, count: int) -> Self:
        """The fits to that many of the datasets."""
        together = len(self.sweeps) < self.datasets
        sweeps = [self.sweeps[0].first(count)] if together else self.sweeps[:count]
        return replace(self, sweeps=sweeps, datasets=count)

    def mean_curve(self, x: ArrayLike, order: int) -> Floats:
        """The mean of `curves`. Shape (G,)."""
        return np.asarray(self.curves(x, order).mean(axis=0))

    @cached_property
    def determined(self) -> Indices:
        """How many datasets determine each level. Shape (L,)."""
        # Sweeps that hold several datasets all have the same inputs.
        counts: Indices = np.sum([sweep.determined for sweep in self.sweeps], axis=0)
        return counts * self.datasets // len(self.sweeps)

    @cached_property
    def variance(self) -> Floats:
        """Between the curves, averaged over `x_range`. NaN for a level that no dataset determines."""
        return variance(self)


@dataclass(frozen=True, eq=False)
class Ensemble(Fits):
    """The fits to many datasets from one recipe."""

    recipe: Recipe

    @cached_property
    def measured(self) -> Decomposition:
        """From these datasets, so its bias² is too high by about variance/datasets."""
        return measure(self)


@pausable
def resample(
    recipe: Recipe, x: ArrayLike, max_order: Family | int = 9, seed: int = 0, datasets: int | None = None
) -> Work[Ensemble]:
    """Draw new targets from `recipe` at inputs `x`, `datasets` times over, and fit each set.

    `max_order` is a family, or the highest order of the polynomials.
    """
    family, inputs = as_family(max_order), np.array(x, dtype=float)
    datasets = how_many(family, len(inputs), datasets)
    sweeps, done = [], 0
    for targets in draws(recipe, inputs, seed, datasets, "many targets" in family.offers):
        yield done / datasets
        if targets is not None:
            # Where one fit serves them all, its progress is the whole job's.
            fit = models.sweep.start if targets.size == datasets * len(inputs) else models.sweep.within
            sweeps.append((yield from fit(family, inputs, targets)).compact())
            done += targets.size // len(inputs)
    return Ensemble(sweeps, datasets, synthetic.domain(recipe), recipe)


@pausable
def variance(fits: Fits) -> Work[Floats]:
    """The variance between the curves of each level, averaged over the range of x. Shape (L,)."""
    x, weights = fits.sweeps[0].family.quadrature(fits.x_range)
    _, spread = yield from _moments(fits, x)
    return np.where(fits.determined > 0, _average(fits.sweeps[0], spread, weights), np.nan)


@pausable
def measure(ensemble: Ensemble) -> Work[Decomposition]:
    """Bias² and variance as these datasets show them."""
    x, _ = synthetic.quadrature(ensemble.recipe, ensemble.sweeps[0].family)
    mean, spread = yield from _moments(ensemble, x)
    return _decompose(ensemble.recipe, ensemble.sweeps[0], mean, spread, exact=False)


@pausable
def expected(
    recipe: Recipe, x: ArrayLike, max_order: Family | int = 9, seed: int = 0, datasets: int | None = None
) -> Work[Decomposition]:
    """The bias² and variance of fits at inputs `x`, in the limit of infinitely many datasets.

    They are exact for a family that offers "variance". For others they are measured, as by `resample`.
    """
    family, inputs = as_family(max_order), np.array(x, dtype=float)
    if "variance" not in family.offers:
        ensemble = yield from resample.start(recipe, inputs, family, seed, datasets)
        return (yield from measure.within(ensemble))
    mean_fit = yield from models.sweep.within(family, inputs, _truth(recipe, inputs))
    grid, _ = synthetic.quadrature(recipe, family)
    spread = yield from mean_fit.variance(grid, synthetic.noise_sd(recipe, inputs))
    yield None
    with np.errstate(all="ignore"):
        return _decompose(recipe, mean_fit, mean_fit.predict_all(grid), spread, exact=True)


@pausable
def error_map(
    recipe: Recipe, max_order: Family | int = 9, counts: Sequence[int] = COUNTS
) -> Work[Floats | None]:
    """The expected test error for each sample size and level, or None if that takes too many fits.

    Shape (len(counts), L).
    """
    family = as_family(max_order)

    def at(count: int) -> Work[Decomposition]:
        x = synthetic.inputs(replace(recipe, count=count))
        return expected.within(recipe, x, family, recipe.seed, MAP_DATASETS)

    return (yield from by_count(at, family, counts, 1 if "variance" in family.offers else MAP_DATASETS))


def by_count(
    at: Callable[[int], Work[Decomposition]], family: Family, counts: Sequence[int], fits: int
) -> Work[Floats | None]:
    """A row of total errors for each sample size, if the family can afford that many `fits` to each."""
    if max(counts) > family.model.most_points or fits * sum(map(family.cost, counts)) > BUDGET:
        return None
    errors = np.empty((len(counts), len(family.knob.values)))
    for row, count in enumerate(counts):
        yield row / len(counts)
        errors[row] = (yield from at(count)).total
    return errors


def how_many(family: Family, count: int, datasets: int | None = None, fits: int = 1) -> int:
    """`datasets` if it is given, or else as many as the family can afford at that many `fits` to each."""
    if datasets is None:
        affordable = (n for n in (DATASETS, *FEWER_DATASETS) if family.affords(n * fits, count))
        return next(affordable, FEWER_DATASETS[-1])
    if not 2 <= datasets <= MAX_DATASETS:
        raise InputError(f"The number of datasets must be from 2 to {MAX_DATASETS:,}, not {datasets:,}.")
    return datasets


def draws(recipe: Recipe, x: Floats, seed: int, datasets: int, together: bool) -> Iterator[Floats | None]:
    """The datasets' targets, of shape (N,), or (sets, N) if they may come `together`. None is a pause."""
    truth, noise_sd = _truth(recipe, x), synthetic.noise_sd(recipe, x)
    rows, step = max(1, BATCH // len(x)), TOGETHER // len(x) if together else 1
    for first in range(0, datasets, rows):
        targets = np.empty((min(rows, datasets - first), len(x)))
        # With the same blocks of points, a few datasets are the first of the usual number.
        width = BURST // max(len(targets), DATASETS)
        for start in range(0, len(x), width):
            block = slice(start, start + width)
            noise = _noise(recipe.noise_kind, seed, f"resample/{first}/{start}", targets[:, block].shape)
            targets[:, block] = truth[block] + noise * noise_sd[block]
            yield None
        yield from (
            (targets[row : row + step] for row in range(0, len(targets), step)) if step > 1 else targets
        )


# A drag moves the inputs but not the draws.
_noise = lru_cache(maxsize=32)(synthetic.standard_noise)


@np.errstate(all="ignore")
def can_draw(recipe: Recipe, x: Floats) -> bool:
    return bool((abs(synthetic.truth(recipe, x)) <= 1e100).all())


def _truth(recipe: Recipe, x: Floats) -> Floats:
    if not can_draw(recipe, x):
        raise InputError(OUT_OF_REACH)
    return synthetic.truth(recipe, x)


def _moments(fits: Fits, x: Floats) -> Work[tuple[Floats, Floats]]:
    """The mean and the variance of the curves at `x`. Shapes (L, G)."""
    first, total, squares = np.zeros((3, len(fits.determined), len(x)))
    for number, sweep in enumerate(fits.sweeps):
        # A sweep of many datasets takes the inputs a few at a time.
        width = max(4, sweep.family.block * len(fits.sweeps) // fits.datasets)
        for start in range(0, len(x), width):
            yield (number + start / len(x)) / len(fits.sweeps)
            block = np.s_[:, start : start + width]
            with np.errstate(all="ignore"):
                curves = sweep.predict_all(x[block[1]]).reshape(-1, *first[block].shape)
                if not number:  # Measuring from one of the curves keeps the subtraction below harmless.
                    first[block] = curves[0]
                gaps = curves - first[block]
                total[block] += gaps.sum(axis=0)
                squares[block] += (gaps * gaps).sum(axis=0)
    with np.errstate(all="ignore"):
        mean_gap = total / fits.datasets
        return first + mean_gap, squares / fits.datasets - mean_gap * mean_gap


@np.errstate(all="ignore")
def _decompose(recipe: Recipe, sweep: Sweep, mean: Floats, spread: Floats, exact: bool) -> Decomposition:
    """From the mean and the variance of the curves at the inputs of the family's quadrature."""
    x, weights = synthetic.quadrature(recipe, sweep.family)
    bias_squared = _average(sweep, np.square(mean - synthetic.truth(recipe, x)), weights)
    noise = float(recipe.noise) ** 2
    return Decomposition(
        sweep.masked(bias_squared), sweep.masked(_average(sweep, spread, weights)), noise, exact
    )


@np.errstate(all="ignore")
def _average(sweep: Sweep, values: Floats, weights: Floats) -> Floats:
    return sweep.family.replace_overflow(values @ weights)
