"""Every number, equation, prediction and export describes the curve that is drawn."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

from overfitlab.api import Lab
from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.formatting import number, supported
from overfitlab.lab import views
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.formula import short_formula

LABS = Path(__file__).parents[1] / "fixtures" / "labs"
CURVES = {
    "ridge": ("sine10", "curve", {"view": "regularise", "order": 9, "ln_lambda": 0}),
    "tied ridge": ("us_census", "curve", {"view": "regularise", "method": "ridge"}),
    "posterior": ("us_census", "posterior", {"view": "regularise", "order": 6}),
    "split": ("sine80", "curve", {"view": "validate", "order": 5}),
    "fold": ("sine10", "curve", {"view": "validate", "fold": 2, "test": "sealed"}),
    "textbook": ("us_census", "textbook", {"solver": "textbook", "order": 9}),
}


def drawn(lab, name, style):
    """The inputs and values of a line, read back off the figure."""
    with np.errstate(all="ignore"):
        figure = panels.draw(name, Analysis(lab.state), Viewport(700, 400))
    mark, (x, y) = next(mark for mark in figure.layer.marks if mark.style == style), figure.axes[2:4]
    return [
        scale.low + (np.array(pixels) - scale.start) / (scale.end - scale.start) * (scale.high - scale.low)
        for scale, pixels in ((x, mark.xs), (y, mark.ys))
    ]


@pytest.mark.parametrize("name", CURVES)
def test_the_equation_prediction_table_and_readout_follow_the_plot(name):
    data, style, settings = CURVES[name]
    lab = Lab.preset(data, **settings)
    x, heights = (values[20:-20] for values in drawn(lab, "plot", style))
    close = pytest.approx(heights, abs=1e-5 * np.ptp(lab.state.points.t))
    assert eval(lab.equation().removeprefix("y =").replace("^", "**"), {"x": x}) == close
    assert lab.predict(x).value == close

    header, *rows = csv.reader(io.StringIO(lab.export("fits")))
    trained = np.array([[*row[:2], row[header.index("fitted")]] for row in rows if "training" in row], float)
    assert lab.predict(trained[:, 0]).value == pytest.approx(trained[:, 2])
    analysis = Analysis(lab.state)
    first = views.view_of(analysis).headline(analysis)[0]
    assert first.value == number(np.mean((trained[:, 1] - trained[:, 2]) ** 2))
    assert f"{len(trained)} " in lab.results()["fitted_on"]
    assert lab.results()["curve"] in str(lab)


def test_ridge_predicts_its_own_curve_inside_an_interval():
    found = Lab.preset("sine10", view="regularise", order=9, ln_lambda=0).predict(0.25)
    assert found.value == pytest.approx(0.124, abs=5e-4)
    assert found.low < found.value < 0.599 < found.high


def test_the_chart_of_errors_has_the_textbook_solvers_own():
    lab = Lab.preset("us_census", solver="textbook", order=9)
    assert 10 ** drawn(lab, "errors", "kfold line")[1][9] == pytest.approx(lab.results()["textbook"]["error"])


def test_the_test_set_scores_a_refit_on_all_the_other_points():
    lab = Lab.preset("sine80", split="centre", test="revealed", order=5)
    x, t, _, sealed, _ = lab.state.points.columns
    errors = np.polyval(np.polyfit(x[~sealed], t[~sealed], 5), x[sealed]) - t[sealed]
    assert lab.results()["orders"][5]["test_mse"] == pytest.approx(np.mean(errors**2))


def test_the_report_says_which_points_were_fitted_and_recommends_one_order():
    report = str(Lab.open(LABS / "twelve-points.csv", split="centre"))
    assert "fitted to 9 of 12 points (3 held out for validation)" in report
    assert "We recommend order 2: the simplest within one standard error" in report


def test_aicc_is_right_where_aic_and_bic_are_marked_as_doubtful():
    lab = Lab.open(LABS / "straight-line.csv")
    found = lab.results()
    assert [found["best"][name] for name in ("aicc", "aic", "bic")] == [1, 8, 8]
    assert (found["doubtful"], found["recommended"]) == (["aic", "bic"], 1)
    assert "AICc 1, AIC 8 (too few points), BIC 8 (too few points)" in str(lab)


def test_the_split_is_random_except_for_time_series_and_where_extrapolation_is_the_lesson():
    splits = [Analysis(Lab.preset(name).state).split for name in ("sine10", "nile", "cubic201", "us_census")]
    assert splits == ["random", "forward", "centre", "forward"]
    assert Lab.from_link("#v=1&data=nile").state.settings.split == "centre"
    assert Lab.from_link(Lab.from_link("#v=1&data=nile").link()).state.settings.split == "centre"


def test_a_far_prediction_is_brought_into_view_with_its_interval():
    lab = Lab.preset("us_census", order=6, predict_at=2100)
    found = lab.predict(2100)
    x, ends = drawn(lab, "plot", "prediction")
    assert found.value == pytest.approx(-392, abs=1)
    assert (x[0], ends.min(), ends.max()) == pytest.approx((2100, found.low, found.high))
    assert ">−39" in lab.svg("plot")


def test_axes_that_the_user_sets_are_kept_in_links_and_crop_a_crowd():
    lab = Lab.from_link(Lab.preset("generated", size=5000, x_min=0.4, x_max=0.5, t_max=0.2).link())
    x, t = drawn(lab, "plot", "training tiny")
    assert lab.state.limits.x == (0.4, 0.5)
    assert 0.399 < x.min() < x.max() < 0.501
    assert t.max() < 0.21


def test_the_residual_panel_shows_a_curvature_that_r_squared_hides():
    x = np.linspace(0, 1, 21)
    lab = Lab.of(x, 1000 * x + x**2, order=1)
    assert lab.results()["r_squared"] > 0.99999
    assert drawn(lab, "residuals", "training point")[1] == pytest.approx((x - 0.5) ** 2 - np.var(x))


@pytest.mark.parametrize(
    ("value", "error", "shown"),
    [(1.23456789, 0.012, "1.235"), (-1234.5678, 30, "−1235"), (2.5, 1e-4, "2.50000"), (0.04, 9, "0.04")],
)
def test_a_weight_has_the_digits_that_its_error_supports(value, error, shown):
    assert supported(value, error) == shown


@pytest.mark.parametrize("order", [1, 3])
def test_the_equation_beside_the_plot_has_enough_digits_to_draw_the_curve(order):
    lab = Lab.preset("us_census", order=order)
    analysis = Analysis(lab.state)
    text = short_formula(views.view_of(analysis).curve(analysis), analysis)
    code = text[4:].replace("−", "-").replace(" x", "*x").replace(" (x", "*(x").replace("×10", "*10")
    for raised, digit in zip("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", strict=True):
        code = code.replace(f"⁻{raised}", f"**-{digit}").replace(raised, f"**{digit}")
    x = lab.state.points.x
    assert eval(code, {"x": x}) == pytest.approx(lab.predict(x).value, abs=0.4)
