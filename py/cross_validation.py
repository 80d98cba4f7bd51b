"""k-fold and leave-one-out cross-validation for every level, from the fit to all the points.

Each fold is predicted by a fresh fit to its training points, which also set any range or knots. Where the
family has a short cut that gives the same result, that is used instead.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from . import models
from .arrays import Floats, Indices, Mask
from .core import BLOCK, Fit
from .dataset import InputError
from .models import Family, Sweep
from .models.interface import BUDGET
from .models.polynomial import as_sweep
from .numerics.groups import runs
from .splitters import Folds
from .validation import best_order, explain_failures, held_out_rss
from .work import Work, pausable

# This many folds are refitted whatever it costs.
FEW_FOLDS = 10
# A lower bound on the seconds of a refit, for a family whose `cost` presumes its short cuts.
MIN_REFIT_SECONDS, MIN_REFIT_SECONDS_PER_POINT = 2e-4, 2e-7


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Mean squared errors on held-out points. NaN for a level that some training set cannot determine."""

    fold_errors: Floats
    """The mean within each fold. Shape (folds, L)."""
    mean: Floats
    """The mean over all held-out points, so larger folds count for more. Shape (L,)."""
    standard_error: Floats
    """Of `mean`, from the spread between folds. Shape (L,)."""
    failures: dict[int, str] = field(default_factory=dict)
    """By level index, why a fit failed in some fold."""

    @property
    def best(self) -> int | None:
        """The index of the level with the lowest mean."""
        return best_order(self.mean)

    @property
    def one_standard_error(self) -> int | None:
        """The index of the simplest level whose mean is within one standard error of the best."""
        best = self.best
        return None if best is None else best_order(self.mean, self.standard_error.item(best))


@pausable
def leave_one_out(fit: Sweep | Fit) -> Work[CrossValidation | None]:
    """Predict each point from all the others, so fold n is point n. None if that takes too many refits."""
    if len(fit.x) < 2:
        raise InputError("Leave-one-out needs at least 2 points, and there is only 1.")
    return (yield from k_fold.start(fit, np.arange(len(fit.x))))


@pausable
def k_fold(fit: Sweep | Fit, fold_numbers: ArrayLike) -> Work[CrossValidation | None]:
    """Predict each fold from all the others. None if that takes too many refits.

    `fold_numbers` gives each point's fold, counting from 0.
    """
    numbers = np.asarray(fold_numbers).astype(np.intp, casting="same_kind")
    if numbers.shape != fit.x.shape:
        raise ValueError(f"Each of the {len(fit.x)} points needs a fold number, not shape {numbers.shape}.")
    sizes = np.bincount(numbers)
    if len(sizes) < 2 or not sizes.all():
        raise ValueError(f"fold_numbers must define at least 2 folds, none empty; got sizes {sizes[:20]}.")
    return (yield from cross_validate.start(as_sweep(fit), Folds(numbers)))


@pausable
def cross_validate(sweep: Sweep, folds: Folds) -> Work[CrossValidation | None]:
    """Score every level on each of `folds`. None if there are many and their refits exceed the budget."""
    family, x, t = sweep.family, sweep.x, sweep.t
    if len(folds) > FEW_FOLDS and estimate_seconds(family, x, folds) > BUDGET:
        return None
    rss, needs_refit = yield from _apply_short_cut(sweep, folds)
    return (yield from _refit(family, x, t, folds, rss, needs_refit))


@pausable
def refit_folds(family: Family, x: Floats, t: Floats, folds: Folds) -> Work[CrossValidation]:
    """`cross_validate` with no short cut and no budget, which spares the fit to all the points."""
    rss = np.empty((len(folds), len(family.knob.values)))
    return (yield from _refit(family, x, t, folds, rss, np.ones(len(folds), dtype=bool)))


def _refit(
    family: Family, x: Floats, t: Floats, folds: Folds, rss: Floats, needs_refit: Mask
) -> Work[CrossValidation]:
    """Fill in the rows of `rss` that `needs_refit` selects, and summarise it."""
    failures: dict[int, str] = {}
    for number in needs_refit.nonzero()[0].tolist():
        yield number / len(folds)
        training, held_out = folds[number]
        refit = yield from fit_subset(family, x, t, training)
        rss[..., number, :] = yield from held_out_rss.within(refit, x[held_out], t[..., held_out])
        failures = explain_failures(refit, x[held_out], rss[..., number, :]) | failures
    return (yield from summarise(rss, folds.sizes, failures))


def fit_subset(family: Family, x: Floats, t: Floats, training: Indices | Mask) -> Work[Sweep]:
    """Fit `family` to the `training` points, so that no other point sets its range, knots or scaling."""
    inputs = x[training]
    return models.sweep.within(family.rebuild(inputs), inputs, t[..., training])


def count_refits(family: Family, x: Floats, folds: Folds | None) -> int:
    """How many fits `cross_validate` needs. "Quick refits" count too, since they scale as refits do."""
    if folds is None:
        return 0
    return len(folds) if "quick refits" in family.offers else int(_find_refits(family, x, folds).sum())


def estimate_seconds(family: Family, x: Floats, folds: Folds) -> float:
    """The cost of those fits, by the formula of `Family.cost`."""
    seconds = max(family.cost(len(x)), MIN_REFIT_SECONDS + MIN_REFIT_SECONDS_PER_POINT * len(x))
    return count_refits(family, x, folds) * seconds


def _find_refits(family: Family, x: Floats, folds: Folds) -> Mask:
    """The folds that no short cut of `family` can score."""
    if folds.scheme == "forward":
        return np.ones(len(folds), dtype=bool)
    has_short_cut = (folds.sizes == 1) & bool(family.offers & {"leave-one-out", "quick refits"})
    needs_refit = ~has_short_cut & ("k-fold" not in family.offers)
    needs_refit[family.find_influential_folds(x, folds.numbers)] = True
    return needs_refit


def _apply_short_cut(sweep: Sweep, folds: Folds) -> Work[tuple[Floats, Mask]]:
    """Each fold's RSS as far as the family knows it, and the folds that are left to refit."""
    family, needs_refit = sweep.family, _find_refits(sweep.family, sweep.x, folds)
    if needs_refit.all():
        return np.empty((*sweep.t.shape[:-1], len(folds), len(family.knob.values))), needs_refit
    if "k-fold" in family.offers and len(folds) < len(sweep.x):
        rss, is_ill_conditioned = yield from sweep.k_fold(folds.numbers)
        return rss, needs_refit | is_ill_conditioned
    losses, is_ill_conditioned = yield from sweep.leave_one_out()
    points = np.empty(len(folds), dtype=np.intp)  # One point of each fold, which is all of a fold of size 1.
    points[folds.numbers] = np.arange(len(sweep.x))
    is_identity = len(points) == len(sweep.x) and (points[1:] > points[:-1]).all()
    return losses if is_identity else losses[..., points, :], needs_refit | is_ill_conditioned[points]


def summarise(rss: Floats, sizes: Indices, failures: dict[int, str]) -> Work[CrossValidation]:
    """The scores for each fold's `rss`, of shape (folds, L), which is overwritten."""
    errors, shares = np.divide(rss, sizes[:, None], out=rss), sizes / sizes.sum()
    with np.errstate(all="ignore"):
        mean = shares @ errors
    np.copyto(errors, np.nan, where=np.isnan(mean)[..., None, :])
    # Deviations are taken relative to the mean, because the square of a squared error can overflow.
    scale = np.where(mean > 0, mean, 1.0)
    variance = np.zeros(mean.shape)
    for block in runs(len(sizes), BLOCK, mean.size // mean.shape[-1]):
        yield None
        with np.errstate(all="ignore"):
            deviations = (errors[..., block, :] - mean[..., None, :]) / scale[..., None, :]
            variance += shares[block] @ np.square(deviations)
    return CrossValidation(errors, mean, scale * np.sqrt(variance / (len(sizes) - 1)), failures)
