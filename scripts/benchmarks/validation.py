"""Native speed of fitting and cross-validation, against scikit-learn and numpy, and as the points grow."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score

from overfitlab import core, cross_validation, splits, synthetic
from overfitlab.arrays import Floats
from overfitlab.dataset import Dataset, Recipe

from .report import Row, growth, side_by_side, speed_up

ORDERS = range(10)


def run() -> Iterator[Row]:
    data = sample(80)
    for name, folds, goal in (("Leave-one-out", 80, 100), ("10-fold", 10, 10)):
        what = f"{name}, orders 0..9, N = 80, native, fit included"
        ours, theirs = partial(cross_validate, data, folds, 9), partial(scikit_learn, data, folds)
        yield race(what, ours, "`cross_val_score`", theirs, goal)

    for count in (10, 80, 10_000):
        data = sample(count)
        what = f"Errors for orders 0..9, N = {count:,}, native"
        yield race(what, partial(errors, data, 9), "`np.polyfit` loop", partial(polyfit_errors, data), None)

    yield scaling("Fit", lambda data: errors(data, 25))
    yield scaling("Leave-one-out", lambda data: cross_validate(data, len(data.x), 25))
    yield scaling("10-fold", lambda data: cross_validate(data, 10, 25))


def race(
    what: str, ours: Callable[[], Floats], rival: str, theirs: Callable[[], Floats], goal: float | None
) -> Row:
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-6, atol=1e-12, err_msg="The two must agree.")
    our_time, their_time = side_by_side(ours, theirs, rounds=5)
    return speed_up(what, our_time, rival, their_time, goal)


def scaling(name: str, job: Callable[[Dataset], Floats]) -> Row:
    large, small = side_by_side(partial(job, sample(200_000)), partial(job, sample(20_000)), rounds=5)
    return growth(f"{name}, orders 0..25, N = 200,000, native", large, small)


def sample(count: int) -> Dataset:
    return synthetic.sample(Recipe(count=count))


def errors(data: Dataset, max_order: int) -> Floats:
    return core.fit(data.x, data.t, max_order).errors


def polyfit_errors(data: Dataset) -> Floats:
    """`polyfit` reports its own sum of squares, so the loop is spared evaluating the curves."""
    return np.array([np.polyfit(data.x, data.t, order, full=True)[1].sum() / 2 for order in ORDERS])


def cross_validate(data: Dataset, folds: int, max_order: int) -> Floats:
    fit = core.fit(data.x, data.t, max_order)
    if folds == len(data.x):
        return cross_validation.leave_one_out(fit).mean
    return cross_validation.k_fold(fit, splits.fold_numbers(len(data.x), folds, 0)).mean


def scikit_learn(data: Dataset, folds: int) -> Floats:
    """Scikit-learn at its quickest: the features are built once, with no pipeline to rebuild them."""
    design = np.polynomial.legendre.legvander(2 * data.x - 1, max(ORDERS))
    split = PredefinedSplit(splits.fold_numbers(len(data.x), folds, 0))
    model = LinearRegression(fit_intercept=False)
    score = partial(cross_val_score, model, y=data.t, cv=split, scoring="neg_mean_squared_error")
    return np.array([-score(design[:, : order + 1]).mean() for order in ORDERS])
