"""Holding points out again and again: with more and more to train on, or with other random splits."""

from dataclasses import dataclass

import numpy as np

from . import randomness, validation
from .arrays import Floats, Indices
from .cross_validation import fit_subset
from .models import Family
from .splitters import Scheme, Splitter
from .work import Work, pausable

SIZES = 12
MOST_FOLDS = 10
SPLITS = 10


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Mean squared errors, with a row for each size and a column for each level. NaN if not determined."""

    sizes: Indices
    training_mse: Floats
    held_out_mse: Floats
    folds: int
    """How many folds they are the mean of."""
    failures: dict[int, str]
    """By level index, why a fit failed at the largest size at which one did."""


@pausable
def learning_curve(
    family: Family, x: Floats, t: Floats, folds: int, seed: int, scheme: Scheme = "shuffled"
) -> Work[LearningCurve | None]:
    """For each fold, train on growing subsets of its training points, and score on its validation points.

    The subsets are random, except that forward folds take the latest points. At most `MOST_FOLDS` folds are
    used, or fewer for a slow model. None if the points cannot fill the folds, or even one is too slow.
    """
    if (all_folds := Splitter(scheme, folds, seed).split(x)) is None:
        return None
    if scheme == "forward":  # The earlier folds have too few training points to show a trend.
        numbers, ordering = range(len(all_folds) // 2, len(all_folds))[::-1], (-x).argsort(kind="stable")
    else:
        numbers, ordering = range(len(all_folds)), randomness.permutation(seed, "learn", len(x))
    selected = [all_folds[number] for number in numbers[:MOST_FOLDS]]
    max_size = min(len(fold.training) for fold in selected)
    sizes = np.array(
        sorted({max(round(max_size * (n / SIZES) ** 1.5), 1) for n in range(1, SIZES + 1)}), np.intp
    )
    if not (fold_count := _affordable(family, len(selected), len(sizes), max_size // 2)):
        return None
    training_mse, held_out_mse = np.zeros((2, len(sizes), len(family.knob.values)))
    ranks, failures = ordering.argsort(), dict[int, str]()
    for done, (training, held_out) in enumerate(selected[:fold_count]):
        ordered = training[ranks[training].argsort()]
        for row, size in enumerate(sizes.tolist()):
            yield (done + row / len(sizes)) / fold_count
            sweep = yield from fit_subset(family, x, t, ordered[:size])
            training_mse[row] += sweep.masked((yield from validation.training_rss.within(sweep))) / size
            rss = yield from validation.held_out_rss.within(sweep, x[held_out], t[held_out])
            held_out_mse[row] += rss / len(held_out)
            failures |= validation.explain_failures(sweep, x[held_out], rss)
    return LearningCurve(sizes, training_mse / fold_count, held_out_mse / fold_count, fold_count, failures)


@pausable
def repeated_splits(
    family: Family, x: Floats, t: Floats, share: float, seed: int, scheme: Scheme = "shuffled"
) -> Work[Floats | None]:
    """The validation error of each level, with a row for the random split of each seed from `seed` on.

    A slow model gets fewer than `SPLITS`. None if two are too slow, or the points cannot be split.
    """
    if (turns := _affordable(family, SPLITS, 1, len(x))) < 2:
        return None
    errors = np.empty((turns, len(family.knob.values)))
    for turn in range(turns):
        yield turn / turns
        if not (held_out := Splitter(scheme, seed=seed + turn).select_validation(x, "random", share)).any():
            return None
        sweep = yield from fit_subset(family, x, t, ~held_out)
        rss = yield from validation.held_out_rss.within(sweep, x[held_out], t[held_out])
        errors[turn] = rss / np.count_nonzero(held_out)
    return errors


def _affordable(family: Family, most: int, fits: int, count: int) -> int:
    """How many turns of that many fits the family can afford."""
    return sum(family.affords(turns * fits, count) for turns in range(1, most + 1))
