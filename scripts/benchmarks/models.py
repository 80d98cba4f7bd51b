"""Native speed of each family's 5-fold scores at every level, against scikit-learn on the same levels."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sklearn.tree import DecisionTreeRegressor

from overfitlab import cross_validation, models, splits, synthetic
from overfitlab.dataset import Dataset, Recipe

from .report import Row, growth, side_by_side, speed_up

# Each rival is given every help: the process does not tune its kernel, for example.
RIVALS: dict[str, tuple[Any, str]] = {
    "neighbours": (KNeighborsRegressor(), "n_neighbors"),
    "tree": (DecisionTreeRegressor(), "max_depth"),
    "spline": (
        make_pipeline(SplineTransformer(knots="quantile", extrapolation="linear"), LinearRegression()),
        "splinetransformer__n_knots",
    ),
    "gp": (
        GaussianProcessRegressor(RBF(1.0, "fixed") + WhiteKernel(0.1, (1e-8, 4)), normalize_y=True),
        "kernel__k1__length_scale",
    ),
}
LARGE = ("neighbours", "tree", "spline")
STEPS = 400
MAX_RIVAL_LEVEL = 500
# N log N grows 13-fold from 10,000 to 100,000, and there are a few more levels.
GROWTH_GOAL = 18


def run() -> Iterator[Row]:
    goals = [(name, 80, 10 if name == "gp" else 20) for name in RIVALS] + [
        (name, 10_000, 2) for name in LARGE
    ]
    for name, count, goal in goals:
        data = sample(count)
        ours, theirs = side_by_side(partial(five_fold, name, data), rival(name, data), rounds=3)
        what = f"`{name}`, 5-fold at every level, N = {count:,}, native, full fit included"
        yield speed_up(what, ours, "`validation_curve`", theirs, goal)
    yield network_step(sample(80))
    for name in LARGE:
        large, small = side_by_side(
            *(partial(five_fold, name, sample(n)) for n in (100_000, 10_000)), rounds=3
        )
        yield growth(f"`{name}`, 5-fold at every level, N = 100,000, native", large, small, GROWTH_GOAL)


def sample(count: int) -> Dataset:
    return synthetic.sample(Recipe(count=count, spacing="random"))


def five_fold(name: str, data: Dataset) -> object:
    sweep = models.sweep(models.build(name, data.x), data.x, data.t)
    return cross_validation.k_fold(sweep, splits.fold_numbers(len(data.x), 5, 0))


def rival(name: str, data: Dataset) -> Callable[[], object]:
    estimator, parameter = RIVALS[name]
    # It has no depth 0, and takes minutes for the largest numbers of neighbours.
    levels = [level for level in models.build(name, data.x).knob.values if 0 < level <= MAX_RIVAL_LEVEL]
    folds = PredefinedSplit(splits.fold_numbers(len(data.x), 5, 0))
    curve = partial(validation_curve, param_name=parameter, param_range=levels, cv=folds)
    return partial(curve, estimator, data.x[:, None], data.t, scoring="neg_mean_squared_error")


def network_step(data: Dataset) -> Row:
    family = models.build("network", data.x, STEPS)
    train = partial(models.sweep, family.only(family.knob.values.index(STEPS)), data.x, data.t)
    other = MLPRegressor(hidden_layer_sizes=(40,), activation="tanh", learning_rate_init=0.02, shuffle=False)
    other.set_params(max_iter=STEPS, n_iter_no_change=STEPS)
    with warnings.catch_warnings(action="ignore"):  # It warns that it was stopped early.
        ours, theirs = side_by_side(train, partial(other.fit, data.x[:, None], data.t), rounds=5)
    return speed_up("`network`, one step, N = 80, native", ours / STEPS, "`MLPRegressor`", theirs / STEPS, 3)
