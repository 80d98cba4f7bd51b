"""Users' own functions and estimators as families."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from overfitlab import core, models, presets, splits
from overfitlab.cross_validation import k_fold, leave_one_out
from overfitlab.dataset import InputError

DATA = presets.load("sine80")
X, T, FOLDS = DATA.x[::2], DATA.t[::2], splits.fold_numbers(40, 5, 0)


def test_a_function_scores_as_the_built_in_polynomial_does_even_if_it_spoils_its_arguments():
    def fit(x, t, level):
        curve = np.polynomial.Polynomial.fit(x, t, level)
        x[:] = t[:] = 0
        return curve

    family = models.from_function(fit, np.arange(6))
    assert (family.knob.name, family.knob.values) == ("level", (0, 1, 2, 3, 4, 5))
    assert_allclose(leave_one_out(models.sweep(family, X, T)).mean, leave_one_out(core.fit(X, T, 5)).mean)


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (lambda x: x[:, None], r"shape \(3,\), not \(3, 1\).*level = 2"),
        (lambda x: 1.0, "one prediction for each x"),
        (lambda x: np.where(x > 0, x, np.nan), "NaN for x = 0"),
        (lambda x: None, "real numbers"),
        (lambda x: x * 1j, "real numbers"),
        (X, "must return a function"),
    ],
)
def test_a_wrong_answer_is_refused(curve, message):
    with pytest.raises(InputError, match=message):
        models.sweep(models.from_function(lambda x, t, level: curve, [2]), X, T).predict_all(X)


@pytest.mark.parametrize("levels", [[], [1, 1], 5, "abc", itertools.count()])
def test_unusable_levels_are_refused(levels):
    with pytest.raises(InputError, match="level"):
        models.from_function(print, levels)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "parameter", "values"),
    [
        (make_pipeline(PolynomialFeatures(9), Ridge()), "ridge__alpha", np.logspace(0, -6, 4)),
        (SVR(), "kernel", ["linear", "poly", "rbf"]),
        (DecisionTreeRegressor(), "max_depth", [1, 3, None]),
        (
            MLPRegressor(max_iter=5, random_state=0, warm_start=True).fit(X[:, None], T),
            "hidden_layer_sizes",
            [[2], [3, 3]],
        ),
        (KNeighborsRegressor(), "n_neighbors", [39, 5, 1]),
    ],
)
def test_an_estimator_scores_as_in_scikit_learn_and_is_left_alone(estimator, parameter, values):
    before = repr(estimator), list(vars(estimator))
    family = models.from_estimator(estimator, parameter, values)
    _, scores = validation_curve(
        estimator, X[:, None], T, param_name=parameter, param_range=values,
        cv=PredefinedSplit(FOLDS), scoring="neg_mean_squared_error",
    )  # fmt: skip
    assert_allclose(k_fold(models.sweep(family, X, T), FOLDS).fold_errors, -scores.T)
    assert (repr(estimator), list(vars(estimator))) == before
    assert family.knob.name == parameter and family in {family}


def test_later_changes_to_the_estimator_do_not_reach_the_family():
    estimator = SVR()
    family = models.from_estimator(estimator, "C", [1.0])
    before = models.sweep(family, X, T).predict_all(X)
    estimator.set_params(kernel="linear")
    assert_array_equal(models.sweep(family, X, T).predict_all(X), before)


@pytest.mark.parametrize(
    ("estimator", "parameter", "values", "message"),
    [
        (Ridge, "alpha", [1], "must be an object"),
        (Ridge(), "depth", [1], "no parameter “depth”"),
        (Ridge(), "alpha", [1, -1], "alpha = -1"),
        (KNeighborsRegressor(), "n_neighbors", [50], "n_neighbors = 50"),
    ],
)
def test_an_estimator_that_cannot_work_is_refused(estimator, parameter, values, message):
    with pytest.raises(InputError, match=message):
        models.sweep(models.from_estimator(estimator, parameter, values), X, T)
