"""Every export is the curve on screen, and says what its numbers mean."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from overfitlab.api import Lab
from overfitlab.lab import formula, views
from overfitlab.lab.analysis import Analysis
from overfitlab.ui import takeaways
from overfitlab.ui.nodes import html
from overfitlab.ui.session import Session

PENALTIES = [
    {"view": "regularise", "method": "ridge", "ln_lambda": 1},
    {"view": "regularise", "method": "lasso", "ln_lambda": 1},
    {"view": "regularise", "method": "bayes"},
    {"view": "resample", "penalty": "ridge", "ln_lambda": 1, "sample_size": 10},
]
DATED = pd.Series([10, 14, 13, 22, 21, 30], pd.date_range("2024-01-31", periods=6, freq="2D"), name="sales")


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("settings", [*PENALTIES, {"solver": "textbook"}])
@pytest.mark.parametrize("data", ["sine10", "us_census"])
@pytest.mark.parametrize("model", ["polynomial", "spline"])
def test_a_script_gives_the_drawn_curve(model, data, settings):
    lab, names = Lab.preset(data, model=model, order=5, **settings), {}
    exec(script := lab.export("script"), names)
    x, scale = lab.state.points.x, np.ptp(lab.state.points.t)
    assert_allclose(names["fitted"], lab.predict(x).value, atol=1e-6 * scale)
    assert_allclose(names["predict"](x + 0.01), lab.predict(x + 0.01).value, atol=1e-6 * scale)
    if model == "polynomial":
        assert script.isascii() and "overfitlab" not in script
        assert_allclose(np.polyval(names["weights"][::-1], x), names["fitted"], atol=1e-5 * scale)


def evaluate_basis(description, weights, x):
    """The curve that a reader gets from the weights' CSV alone."""
    if "knots" in description:
        knots = [float(text) for text in description.partition("at x = ")[2].split(", ")]
        return weights[0] + CubicSpline(knots, [0, *weights[1:]], bc_type="natural")(x)
    if description == "powers of x":
        return np.polyval(weights[::-1], x)
    u = eval(re.search(r"u = (\(x . \S+\)/[\d.e]+)", description)[1])
    if "Gaussians" in description:
        factor = int(re.search(r"exp\(-\((\d+)u", description)[1])
        return weights[0] + sum(w * np.exp(-((factor * u - j) ** 2) / 2) for j, w in enumerate(weights[1:]))
    mean = float(description.partition("mean target ")[2] or 0)
    return mean + (
        np.polynomial.legendre.legval(2 * u - 1, weights)
        if "Legendre" in description
        else np.polyval(weights[::-1], u)
    )


@pytest.mark.parametrize(
    "settings", [{}, {"view": "validate"}, *PENALTIES[:3], {**PENALTIES[0], "basis": "power"}]
)
@pytest.mark.parametrize("model", ["polynomial", "spline", "bumps", "min-norm"])
def test_the_weights_csv_describes_its_basis_well_enough_to_rebuild_the_curve(model, settings):
    lab, x = Lab.preset("auto_mpg", model=model, **settings), np.linspace(70, 190, 7)
    rows = read_csv(lab.export("weights"))
    weights = np.array([float(row["value"]) for row in rows])
    assert_allclose(evaluate_basis(rows[0]["basis"], weights, x), lab.predict(x).value, rtol=1e-9)


def test_weights_and_the_copied_equation_give_the_origin_of_dates():
    lab = Lab.of(DATED, order=1)
    for name in ("weights", "weight-table"):
        assert read_csv(lab.export(name))[0]["basis"] == "powers of x, where x is days since 2024-01-31"
    drawer = "".join(map(html, takeaways.estimate(Session(lab.state))))
    assert f"{lab.equation()}\nx is days since 2024-01-31</textarea>" in drawer


@pytest.mark.parametrize("ln_lambda", [-6, -3, 0, 9])
def test_the_equation_of_the_lasso_has_no_term_that_it_removed(ln_lambda):
    lab = Lab.preset("sine10", view="regularise", method="lasso", order=9, ln_lambda=ln_lambda)
    kept = {power for power, weight in enumerate(lab.results()["lasso"]["weights"]) if weight and power > 1}
    assert set(map(int, re.findall(r"x\^(\d)", lab.equation()))) == kept
    analysis = Analysis(lab.state)
    assert len(re.findall("x[²-⁹]", formula.short_formula(views.curve_of(analysis), analysis))) == len(kept)


@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize("data", ["us_census", "cubic201", "nile"])
def test_the_equation_of_the_lasso_ends_at_its_last_weight_and_gives_the_curve(data, basis):
    lab = Lab.preset(data, view="regularise", method="lasso", order=9, ln_lambda=2.5, basis=basis)
    equation, x = lab.equation(), lab.state.points.x
    assert (
        max(map(int, ["1", *re.findall(r"\^(\d)", equation)]))
        == np.nonzero(lab.results()["lasso"]["weights"])[0][-1]
    )
    assert_allclose(
        eval(equation[4:].replace("^", "**")), lab.predict(x).value, atol=1e-6 * np.ptp(lab.state.points.t)
    )


def test_the_table_of_compare_is_exported_with_its_absent_models():
    lab = Lab.preset("generated", size=600, view="compare", test="revealed")
    ranking, rows = lab.results()["compare"], read_csv(lab.export("compare"))
    assert [row["model"] for row in rows] == [row["model"] for row in ranking["models"] + ranking["absent"]]
    assert [float(rows[0][key]) for key in ("level", "kfold_mse", "test_mse")] == [
        ranking["models"][0][key] for key in ("level", "kfold_mse", "test_mse")
    ]
    assert (rows[0]["folds"], rows[-1]["reason"]) == ("5-fold", ranking["absent"][-1]["reason"])
