import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score

from overfitlab import core, presets
from overfitlab.cross_validation import CrossValidation, k_fold, leave_one_out
from overfitlab.dataset import InputError
from overfitlab.splits import fold_numbers
from overfitlab.validation import held_out_rss

from . import exact

pytestmark = pytest.mark.filterwarnings("error")


def refitted_rss(x, t, order, numbers):
    masks = (numbers == fold for fold in range(numbers.max() + 1))
    return np.array([held_out_rss(core.fit(x[~held], t[~held], order), x[held], t[held]) for held in masks])


@pytest.mark.parametrize("name", ["Dataset_1.txt", "Dataset_2.txt"])
def test_leave_one_out_gives_the_known_errors_on_the_posts_data(reference, expected, name):
    t = np.loadtxt(reference / name)
    result = leave_one_out(core.fit(np.linspace(0, 1, len(t)), t))
    assert_allclose(result.mean, [*expected[name]["loo_mse"], np.nan][:10], rtol=1e-9)
    assert result.best == 3


@pytest.mark.parametrize("folds", [2, 7, 80])
def test_each_fold_agrees_with_scikit_learn(folds):
    data = presets.load("sine80")
    numbers = fold_numbers(80, folds, 3)
    result = k_fold(core.fit(data.x, data.t), numbers)
    for order in (0, 3, 9):
        design = np.polynomial.legendre.legvander(2 * data.x - 1, order)
        model, scoring = LinearRegression(fit_intercept=False), "neg_mean_squared_error"
        wanted = -cross_val_score(model, design, data.t, cv=PredefinedSplit(numbers), scoring=scoring)
        assert_allclose(result.fold_errors[:, order], wanted, rtol=1e-8)
        assert result.mean[order] == pytest.approx(np.average(wanted, weights=np.bincount(numbers)))
        if 80 % folds == 0:
            assert result.standard_error[order] == pytest.approx(wanted.std(ddof=1) / folds**0.5)


@pytest.mark.parametrize("layout", exact.LAYOUTS)
@pytest.mark.parametrize("folds", [2, 7, None])
def test_hard_layouts_match_refits_in_high_precision(layout, folds):
    x = exact.LAYOUTS[layout]
    t = exact.targets(x)
    numbers = fold_numbers(len(x), folds or len(x), 0)
    wanted = exact.fold_errors(x, t, 25, numbers)
    for order in (2, 9, 25):
        result = k_fold(core.fit(x, t, order), numbers)
        assert_allclose(result.fold_errors, wanted[:, : order + 1], rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("distance", [3, 30, 300, 1e4, 1e9])
def test_leave_one_out_stays_right_as_a_leverage_rounds_to_one(distance):
    x = np.append(np.linspace(0, 1, 12), distance)
    t = exact.targets(x)
    wanted = exact.fold_errors(x, t, 6, np.arange(13)).mean(axis=0)
    for order in range(7):
        assert_allclose(leave_one_out(core.fit(x, t, order)).mean, wanted[: order + 1], rtol=1e-8)


@given(st.lists(st.integers(0, 15), min_size=2, max_size=30), st.integers(0, 12), st.data())
def test_any_folds_of_any_points_agree_with_refits(inputs, order, data):
    x = np.array(inputs) / 7
    t = exact.targets(x)
    numbers = fold_numbers(len(x), data.draw(st.integers(2, len(x))), 0)
    wanted = refitted_rss(x, t, order, numbers).sum(axis=0) / len(x)
    assert_allclose(k_fold(core.fit(x, t, order), numbers).mean, wanted, rtol=1e-7)


def test_folds_may_differ_in_size():
    x = exact.LAYOUTS["random"]
    t = exact.targets(x)
    numbers = np.array([0] * 20 + [1] * 9 + [2])
    wanted = refitted_rss(x, t, 12, numbers).sum(axis=0) / 30
    assert_allclose(k_fold(core.fit(x, t, 12), numbers.tolist()).mean, wanted, rtol=1e-7)


def test_as_many_folds_as_points_is_leave_one_out():
    data = presets.load("sine10")
    fit = core.fit(data.x, data.t)
    assert_allclose(k_fold(fit, fold_numbers(10, 10, 5)).mean, leave_one_out(fit).mean, rtol=1e-15)


@pytest.mark.parametrize("folds", [2, 10, 4000, 10_001])
def test_large_jobs_pause_and_refit_only_the_outliers_fold(folds, monkeypatch):
    x = np.append(np.linspace(0, 1, 10_000), 1e6)
    t = exact.targets(x)
    fit, numbers = core.fit(x, t, 4), fold_numbers(len(x), folds, 0)
    refits = []
    start = core.fit.start
    monkeypatch.setattr(core.fit, "start", lambda *job: refits.append(job) or start(*job))
    assert len(list(k_fold.start(fit, numbers))) > 2
    assert len(refits) == 1

    errors = k_fold(fit, numbers).fold_errors
    for fold in {0, folds - 1, numbers[-1]}:
        held = numbers == fold
        wanted = held_out_rss(core.fit(x[~held], t[~held], 4), x[held], t[held]) / held.sum()
        assert_allclose(errors[fold], wanted, rtol=1e-8)


@pytest.mark.parametrize("scale", [0, 1e-100, 1e100])
def test_errors_and_their_spread_scale_with_the_targets(scale):
    data = presets.load("sine80")
    plain, scaled = (leave_one_out(core.fit(data.x, factor * data.t)) for factor in (1, scale))
    assert_allclose(scaled.mean, scale**2 * plain.mean)
    assert_allclose(scaled.standard_error, scale**2 * plain.standard_error)


def test_the_one_standard_error_rule_uses_the_best_orders_spread():
    result = CrossValidation(
        np.empty((0, 5)), np.array([9, 2.4, 2.1, 2, np.nan]), np.array([8, 1, 0, 0.2, 0])
    )
    assert (result.best, result.one_standard_error) == (3, 2)


def test_impossible_folds_are_refused():
    with pytest.raises(InputError, match="at least 2 points"):
        leave_one_out(core.fit([1], [1]))
    for numbers in ([0, 0, 0], [0, 2, 2], [0, 1]):
        with pytest.raises(ValueError, match="fold"):
            k_fold(core.fit([1, 2, 3], [1, 2, 4]), numbers)
