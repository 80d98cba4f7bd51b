import numpy as np
import pytest
from sklearn.linear_model import Lasso
from sklearn.model_selection import learning_curve
from sklearn.neighbors import KNeighborsRegressor

from overfitlab import models, new_inputs, resampling, splits
from overfitlab.api import Lab
from overfitlab.dataset import Recipe
from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab import edits
from overfitlab.models.polynomial import as_family
from overfitlab.randomness import permutation
from overfitlab.ui import commands, markup
from overfitlab.ui.nodes import html
from overfitlab.ui.session import Session

NEW_CHARTS = ("path", "shrinkage", "posterior", "penalty-tradeoff", "learning", "splits")


def points(lab):
    return lab.state.points.x, lab.state.points.t


def session_on(link):
    return Session(Lab.from_link(link).state)


def resampled(session):
    return Lab(session.state).results()["resample"]


def test_the_lasso_is_scikit_learns_in_results_predictions_and_exports():
    lab = Lab.preset(
        "sine80", view="regularise", method="lasso", order=7, ln_lambda=2, basis="legendre", centred=True
    )
    x, t = points(lab)
    design = np.polynomial.legendre.legvander(2 * (x - x.min()) / np.ptp(x) - 1, 7)[:, 1:]
    oracle = Lasso(np.exp(2) * t.std() / 2 / 80, tol=1e-12).fit(design, t)
    weights = lab.results()["lasso"]["weights"]
    np.testing.assert_allclose(weights, [oracle.intercept_, *oracle.coef_], atol=1e-8)
    assert 0.0 in weights
    np.testing.assert_allclose(lab.predict(x).value, oracle.predict(design), atol=1e-8)
    assert "lasso at ln λ = 2.0" in lab.export("weights")
    assert "Lasso at ln λ 2" in lab.report()


def test_the_lasso_follows_cross_validation_until_its_penalty_is_set():
    found = Lab.preset("sine80", view="regularise", method="lasso", order=9).results()["lasso"]
    assert found["ln_lambda"] == found["best_ln_lambda"]


def test_resampled_ridge_has_the_bias_and_variance_of_its_hat_matrix():
    lab = Lab.preset("sine10", view="resample", order=9, ln_lambda=-5)
    x, grid = points(lab)[0], (np.arange(4000) + 0.5) / 4000
    found = lab.results()["resample"]
    for order in (2, 9):
        design, at = (np.vander((v - x.min()) / np.ptp(x), order + 1) for v in (x, grid))
        hat = at @ np.linalg.solve(design.T @ design + np.exp(-5) * np.eye(order + 1), design.T)
        bias = np.mean((hat @ np.sin(2 * np.pi * x) - np.sin(2 * np.pi * grid)) ** 2)
        assert found["bias_squared"][order] == pytest.approx(bias, rel=1e-4)
        assert found["variance"][order] == pytest.approx(
            found["noise"] * (hat**2).sum(axis=1).mean(), rel=1e-4
        )
    by_penalty = found["by_penalty"]
    assert by_penalty["variance"][by_penalty["ln_lambda"].index(-5)] == pytest.approx(found["variance"][9])
    assert lab.predict(0.3) == lab.changed(view="regularise").predict(0.3)


def test_an_old_link_to_resample_stays_unpenalised():
    plain = Lab.from_link("v=1&data=sine10&view=resample&order=9")
    old = Lab.from_link("v=1&data=sine10&view=resample&order=9&ln-lambda=-5")
    assert old.results()["resample"] == plain.results()["resample"]
    assert Lab.from_link(old.link()).results()["resample"]["penalty"] is None


def test_a_penalty_reaches_resample_only_by_its_own_control():
    session = session_on("data=sine10")
    for view in ("regularise", "fit", "resample"):
        commands.run(session, "view", view)
    assert resampled(session)["penalty"] is None
    commands.enter(session, "penalty", "ridge")
    commands.enter(session, "ln-lambda", "-4")
    for view in ("regularise", "resample"):
        commands.run(session, "view", view)
    assert (resampled(session)["penalty"], resampled(session)["ln_lambda"]) == ("ridge", -4)
    commands.enter(session, "model", "tree")
    assert resampled(session)["penalty"] is None


def test_a_linked_penalty_survives_a_visit_to_another_view():
    session = session_on("view=resample&ln-lambda=-5")
    for view in ("fit", "resample"):
        commands.run(session, "view", view)
    assert resampled(session)["penalty"] == "ridge"


def test_a_line_through_two_points_of_a_sine_matches_a_direct_integral():
    """Learning From Data prints 0.50 and 0.25 for a constant, and 0.21 and 1.69 for a line."""
    first, second = (2 * (np.arange(n) + 0.5) / n - 1 for n in (1024, 1025))
    slope = (np.sin(np.pi * first)[:, None] - np.sin(np.pi * second)) / (first[:, None] - second)
    intercept = np.sin(np.pi * second) - slope * second
    bias = 1 / 2 + slope.mean() ** 2 / 3 - 2 * slope.mean() / np.pi
    link = (
        "data=generated&function=sin(pi*x)&domain-min=-1&size=2&noise=0&view=resample&new-inputs=on&order=1"
    )
    found = Lab.from_link(link).results()["resample"]
    assert found["bias_squared"][:3] == [pytest.approx(0.5), pytest.approx(bias, abs=1e-5), None]
    assert found["variance"][:2] == pytest.approx([0.25, slope.var() / 3 + intercept.var()], abs=1e-5)
    assert found["variance"][1] == pytest.approx(1.69, abs=0.015)


def test_new_inputs_agree_with_plain_simulation_and_know_an_infinite_variance():
    recipe, family = Recipe(), as_family(2)
    parts = new_inputs.expected(recipe, 20, family, datasets=1000)
    measured = resampling.measure(new_inputs.resample(recipe, 20, family, 1, 2000))
    np.testing.assert_allclose(parts.variance, measured.variance, rtol=0.12)
    np.testing.assert_allclose(parts.bias_squared, measured.bias_squared, rtol=0.02)
    assert np.isinf(new_inputs.expected(recipe, 4, as_family(3)).variance).tolist() == [
        False,
        False,
        True,
        True,
    ]


def test_a_point_where_the_formula_has_no_value_gets_a_reason():
    lab = Lab.preset("generated", function="sqrt(x)", view="resample")
    moved = Lab(edits.move(lab.state, 0, -0.1, 0.0))
    assert "has no value" in moved.results()["verdict"]
    assert "nan" not in moved.svg("plot")


def test_the_learning_curve_is_scikit_learns():
    targets = points(Lab.preset("sine80"))[1]
    lab = Lab.of(np.random.default_rng(0).random(80), targets, model="neighbours", k=2, chart="learning")
    (x, t), found = points(lab), lab.results()["learning_curve"]
    folds, order = splits.fold_numbers(80, 5, 0), permutation(0, "learn", 80)
    cv = [(order[folds[order] != fold], (folds == fold).nonzero()[0]) for fold in range(5)]
    _, training, held_out = learning_curve(
        KNeighborsRegressor(2),
        x[:, None],
        t,
        train_sizes=found["sizes"],
        cv=cv,
        scoring="neg_mean_squared_error",
    )
    np.testing.assert_allclose(found["training_mse"], -training.mean(axis=1))
    np.testing.assert_allclose(found["held_out_mse"], -held_out.mean(axis=1))
    assert "Learning curve" in lab.report()


def test_each_overlaid_split_is_the_one_that_its_seed_gives():
    lab = Lab.preset("auto_mpg", view="validate", chart="splits", seed=4)
    for turn in (0, 9):
        alone = [row["validation_mse"] for row in lab.changed(seed=4 + turn).results()["orders"]]
        np.testing.assert_allclose(lab.results()["splits"][turn], alone)


def test_the_weight_table_has_each_orders_own_weights():
    lab = Lab.preset("sine10", order=6, chart="weight-table")
    table = lab.results()["weight_table"]
    assert [row["order"] for row in table] == [0, 1, 3, 6, 9]
    header, *_, last = lab.export("weight-table").splitlines()
    assert header.endswith("order 6,order 9,basis")
    assert last == f"w9,,,,,{table[-1]['weights'][9]},powers of x"
    for row in table:
        np.testing.assert_allclose(row["weights"], np.polyfit(*points(lab), row["order"])[::-1], rtol=1e-5)


def test_the_posterior_after_each_count_is_bishops():
    lab = Lab.preset(
        "sine10", view="regularise", order=1, chart="posterior", prior_precision=2, noise_precision=25
    )
    (x, t), steps = points(lab), lab.results()["posterior_steps"]
    assert [step["points"] for step in steps] == [0, 1, 2, 10]
    for step in steps:
        design = np.vander((x - x.min()) / np.ptp(x), 2, increasing=True)[: step["points"]]
        covariance = np.linalg.inv(2 * np.eye(2) + 25 * design.T @ design)
        np.testing.assert_allclose(step["covariance"], covariance, atol=1e-12)
        np.testing.assert_allclose(step["mean"], 25 * covariance @ design.T @ t[: step["points"]], atol=1e-12)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("x", "t"),
    [
        ([1], [2]),
        ([1, 1, 1, 1, 1], [1, 2, 3, 4, 6]),
        (range(6), [0] * 6),
        (range(6), 1e80 * np.arange(6.0) ** 0.5),
    ],
)
def test_awkward_points_get_a_figure_or_a_reason(method, x, t):
    for view in ("regularise", "resample"):
        lab = Lab.of(x, t, view=view, method=method, order=1, max_order=2, panels="posterior learning splits")
        assert "nan" not in lab.svg("plot", *NEW_CHARTS)
        assert view == "resample" or lab.report()


@pytest.mark.parametrize("model", ["spline", "tree", "gp", "min-norm"])
def test_other_families_draw_what_they_can_serve(model):
    lab = Lab.preset("sine10", model=model, view="resample", penalty="ridge", new_inputs=True)
    drawn = lab.svg("plot", *NEW_CHARTS)
    assert ("no such chart" in drawn) == ("prior" not in models.build(model, points(lab)[0], None).offers)
    assert "held out" in drawn


@pytest.mark.parametrize(
    ("view", "chart"),
    [("fit", "errors"), ("fit", "generalisation"), ("regularise", "path"), ("resample", "tradeoff")]
    + [("validate", name) for name in ("validation", "rss", "folds", "criteria", "learning", "splits")]
    + [("resample", "penalty-tradeoff")],
)
def test_every_error_chart_can_be_linear(view, chart):

    for kind in ("log", "linear"):
        analysis = session_on(f"data=sine80&view={view}&ln-lambda=-3&error-axis={kind}").analysis()
        assert panels.draw(chart, analysis, Viewport(400, 300)).axes.logarithmic == (kind == "log")


def test_charts_that_do_not_fit_share_a_menu():
    session = session_on("view=validate")
    commands.enter(session, "chart", "learning")
    page = html(markup.shell(session))
    assert page.count('data-do="set chart') == markup.MOST_TABS - 1
    assert 'value="learning" selected' in page and 'id="panel-learning"' in page


def test_with_new_inputs_the_plot_spans_the_true_function():
    lab = Lab.preset("generated", function="sin(pi*x)", domain_min=-1, size=2, noise=0, view="resample")
    low, high = lab.changed(new_inputs=True).state.limits.t
    assert low < -1 and high > 1
