"""A fit that fails leaves a gap in that one score, with its reason."""

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.neighbors import RadiusNeighborsRegressor

from overfitlab import models
from overfitlab.api import Lab
from tests.programs.test_sandboxed import Sandboxed, native

# The normal equations are singular on fewer points than weights.
NORMAL_EQUATIONS = """
def fit(x, t, level):
    phi = np.vander(x, level + 1)
    w = np.linalg.solve(phi.T @ phi, phi.T @ t)
    return lambda x: np.polyval(w, x)
"""
FAILS_AT_LEVEL_2 = "levels = [1, 2, 3]\ndef fit(x, t, level):\n    w = np.polyfit(x, t, level + 0 // (level - 2))\n    return lambda x: np.polyval(w, x)"  # noqa: E501


@pytest.mark.filterwarnings("ignore:One or more samples")
@pytest.mark.parametrize("view", ["fit", "validate", "compare"])
def test_an_estimator_that_predicts_nan_at_one_level_keeps_its_other_scores(view):
    family = models.from_estimator(RadiusNeighborsRegressor(), "radius", [0.5, 0.01])
    lab = Lab.preset("sine10", model=family, radius=0.01, view=view)
    results = lab.results()
    assert [row["loo_mse"] is None for row in results["orders"]] == [False, True]
    assert any("predicts NaN" in notice and "radius = 0.01" in notice for notice in results["notices"])
    assert results["diagnosis"] == "inconclusive"
    assert lab.svg("plot").startswith("<svg")


def test_an_estimator_that_cannot_extrapolate_keeps_its_curve():
    family = models.from_estimator(IsotonicRegression(), "increasing", [True, False])
    lab = Lab.of(np.arange(20), np.arange(20) ** 2, model=family, increasing=True)
    results = lab.results()
    assert results["fitted"] == pytest.approx(np.arange(20) ** 2)
    assert (results["orders"][0]["loo_mse"], lab.predict(30).value) == (None, None)
    assert any("no leave-one-out error. The model predicts NaN" in notice for notice in results["notices"])


def test_a_function_that_raises_on_small_samples_leaves_gaps_in_the_learning_curve():
    def fit(x, t, level):
        if len(x) < 3:
            raise RuntimeError("too small")
        return lambda inputs: np.polyval(np.polyfit(x, t, level), inputs)

    results = Lab.preset(
        "sine10", model=models.from_function(fit, [0, 1]), view="validate", chart="learning"
    ).results()
    curve = results["learning_curve"]
    assert [error is None for error in curve["held_out_mse"]] == [size < 3 for size in curve["sizes"]]
    assert any("RuntimeError: too small" in notice for notice in results["notices"])


def test_a_level_that_fails_on_resampled_datasets_has_no_bias_or_variance():
    own_targets = Lab.preset("sine10").state.points.t.tolist()

    def fit(x, t, level):
        slope = 1 / (level == 1 or t.item(0) in own_targets)
        return lambda inputs: slope * inputs

    family = models.from_function(fit, [1, 2])
    results = Lab.preset("sine10", model=family, view="resample").results()
    assert results["resample"]["variance"] == [0, None]
    assert any("with no bias or variance. ZeroDivisionError" in notice for notice in results["notices"])


def test_code_that_fails_on_a_one_point_sample_keeps_running_in_the_page():
    host = Sandboxed()
    host.run(NORMAL_EQUATIONS)
    for button in ("view validate", "set chart learning"):
        host.click(button)
    assert "LinAlgError" in host.text("notices")
    assert host.results()["learning_curve"] == native(host)["learning_curve"]
    host.click("view fit")
    assert host.results()["code_status"] == "ready"
    assert "Good fit" in host.text("verdict")


@pytest.mark.parametrize(
    ("fields", "gap"),
    [
        ({"view": "resample", "chart": "map"}, "no expected error at some sizes"),
        ({"view": "validate", "chart": "splits", "split": "none", "training-share": "0.2"}, "in some splits"),
    ],
)
def test_a_gap_in_a_chart_of_many_fits_has_its_reason(fields, gap):
    host = Sandboxed()
    host.run("levels = [0]\ndef fit(x, t, level):\n    return lambda new: 0 * new + t[2]")
    host.act(lambda: host.session.configure(fields))
    assert f"{gap}. Line 3: IndexError" in host.text("notices")
    assert host.results()["notices"] == native(host)["notices"]


def test_code_that_fails_at_one_level_is_an_error_only_while_that_level_is_chosen():
    host = Sandboxed()
    host.run(FAILS_AT_LEVEL_2)
    assert [row["true_mse"] is None for row in host.results()["orders"]] == [False, True, False]
    assert "Line 3: ZeroDivisionError" in host.text("notices")
    host.click("set level 2")
    assert host.results()["code_status"] == "failed"
    host.click("set level 1")
    assert host.results() == native(host)
