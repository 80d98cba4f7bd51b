"""Every model in every view, on awkward points, and what each adds to the lab."""

import json

import numpy as np
import pytest

from overfitlab import cross_validation, models, ridge
from overfitlab.api import Lab
from overfitlab.dataset import InputError
from overfitlab.figures import panels
from overfitlab.figures.figure import Viewport
from overfitlab.lab import actions, bayesian, criteria, edits
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.settings import VIEWS
from overfitlab.models import MODELS, interface, network

NAMES = [name for name in MODELS if name != "code"]
X = np.array([0.0, 0.13, 0.21, 0.38, 0.5, 0.57, 0.74, 0.91, 1.0])
T = np.sin(6 * X) + 0.3 * np.cos(40 * X)
AWKWARD = {
    "one point": ([2.0], [5.0]),
    "one x": ([3.0] * 6, T[:6]),
    "repeated x": ([0, 0, 1, 1, 1, 2, 2], T[:7]),
    "constant": (X, [7.5] * 9),
}
LIMITED = [name for name in NAMES if MODELS[name].most_points < 200_000]


@pytest.fixture
def hurried(monkeypatch):
    """Less training and fewer datasets, which change nothing that these tests look at."""
    monkeypatch.setattr(network, "STEPS", (1, 3, 10))
    monkeypatch.setattr(interface, "BUDGET", 0.05)


def figure(name="plot", data="sine10", **fields):
    fields = {key.replace("_", "-"): str(value) for key, value in fields.items()}
    return panels.draw(name, Analysis(actions.start(data, fields)), Viewport(700, 400))


def marks(figure, style):
    return [mark for mark in figure.layer.marks if mark.style == style]


def heights(figure, ys):
    low, high, start, end = figure.axes.y
    return low + (np.asarray(ys) - start) / (end - start) * (high - low)


@pytest.mark.parametrize("view", VIEWS.words)
@pytest.mark.parametrize("model", NAMES)
def test_awkward_points_give_an_answer_or_a_reason(hurried, model, view):
    for name, (x, t) in AWKWARD.items():
        lab = Lab.of(x, t, model=model, view=view, steps=10, basis_functions=True)
        results = json.loads(json.dumps(lab.results(), allow_nan=False))
        assert results["verdict"], name
        assert "nan" not in (lab.svg() + lab.report(1.0)).replace("dominant", ""), name
        if name in ("one point", "constant"):
            assert results["fitted"] == pytest.approx(t), name


@pytest.mark.parametrize("view", VIEWS.words)
@pytest.mark.parametrize("model", NAMES)
def test_units_change_no_curve_and_no_finding(hurried, model, view):
    plain, other = (
        Lab.of(x, t, model=model, view=view, steps=10) for x, t in ((X, T), (1e9 + 1e6 * X, 1e-9 * (T + 30)))
    )
    assert 1e9 * other.predict(1e9 + 1e6 * X).value - 30 == pytest.approx(plain.predict(X).value, abs=1e-5)
    assert other.results()["verdict"].split(":")[0] == plain.results()["verdict"].split(":")[0]


@pytest.mark.parametrize("model", LIMITED)
def test_one_point_past_the_limit_is_refused_however_it_comes(model):
    most = MODELS[model].most_points
    full, over = (actions.start("generated", {"size": str(size)}) for size in (most, most + 1))
    full = actions.configure(full, {"model": model})
    for attempt in (
        lambda: edits.add(full, 0.5, 0.0),
        lambda: actions.configure(full, {"size": str(most + 1)}),
        lambda: actions.configure(over, {"model": model}),
        lambda: Lab.of(over.points.x, over.points.t, model=model),
    ):
        with pytest.raises(InputError, match=f"at most {most:,} points, and there are {most + 1:,}"):
            attempt()
    assert len(actions.configure(over, {"model": model, "size": "9"}).points.x) == 9


@pytest.mark.parametrize("model", NAMES[1:])
def test_the_most_points_that_a_model_takes_are_drawn_and_cost_little_to_score(model):
    most = MODELS[model].most_points
    lab = Lab.preset("generated", size=most, model=model, k=400, depth=6, centres=6, knots=8, features=8)
    x = np.linspace(0.05, 0.95, 10)
    assert lab.predict(x).value == pytest.approx(np.sin(2 * np.pi * x), abs=0.2)
    assert len(lab.svg("plot")) < 3_000_000
    family = models.build(model, lab.state.points.x)
    refit_count = cross_validation.count_refits(family, lab.state.points.x, Analysis(lab.state).folds)
    assert (1 + refit_count) * family.cost(most) < 15


def test_leave_one_out_gives_way_to_the_folds_where_it_would_keep_a_page_waiting():
    analysis = Analysis(actions.start("generated", {"size": "170", "model": "gp"}))
    assert criteria.format_folds(analysis, criteria.cross_validate(analysis)[1]) == "5-fold"


@pytest.mark.parametrize("model", ["tree", "neighbours"])
@pytest.mark.parametrize("view", ["fit", "validate"])
def test_a_curve_that_jumps_has_no_slopes(model, view):
    (curve,) = marks(figure(data="sine80", model=model, view=view), "curve")
    across, up = np.diff(curve.xs), abs(np.diff(curve.ys))
    assert (up > 1).sum() >= 3
    assert (across[up > 1e-9] < 0.01).all()


@pytest.mark.parametrize("model", ["spline", "bumps"])
@pytest.mark.parametrize("settings", [{}, {"view": "regularise", "ln_lambda": -1}])
def test_the_weighted_basis_functions_add_up_to_the_drawn_curve(model, settings):
    drawn, lab = (
        figure(model=model, basis_functions="on", **settings),
        Lab.preset("sine10", model=model, **settings),
    )
    (basis,) = marks(drawn, "basis function")
    rows = heights(drawn, basis.ys).reshape(-1, len(basis.xs))
    constant = (lab.results()["ridge"] if settings else lab.results())["weights"][0]
    x = np.array([drawn.axes.x.value_at(at) for at in basis.xs])
    assert constant + (rows - constant).sum(axis=0) == pytest.approx(lab.predict(x).value)


def test_a_process_draws_the_interval_that_it_predicts():
    drawn = figure(model="gp")
    (band,) = marks(drawn, "observation band")
    found = Lab.preset("sine10", model="gp").predict([drawn.axes.x.value_at(at) for at in band.xs])
    assert heights(drawn, band.ys) == pytest.approx(np.concatenate([found.high, found.low]))
    assert marks(drawn, "posterior sample")
    assert not marks(figure(model="gp", bands="off"), "observation band")


@pytest.mark.parametrize(("model", "level"), [("min-norm", "threshold"), ("network", "stop early")])
def test_the_threshold_and_the_step_to_stop_at_are_marked(model, level):
    drawn, results = figure("generalisation", model=model), Lab.preset("sine10", model=model).results()
    (line,) = marks(drawn, "landmark")
    expected = {"features": 10} if model == "min-norm" else {"steps": results["best"]["true"]}
    assert drawn.pick(line.xs[0], 0) == {knob: str(value) for knob, value in expected.items()}
    assert level in [label.text for label in drawn.layer.labels]


@pytest.mark.parametrize(
    ("features", "finding"),
    [(1, "Underfitting"), (4, "Good fit"), (10, "Overfitting"), (1000, "Overfitting")],
)
def test_the_verdict_follows_both_descents(features, finding):
    verdict = Lab.preset("sine10", model="min-norm", features=features).results()["verdict"]
    assert verdict.startswith(finding)
    assert features == 4 or "4 features" in verdict
    assert ("Past the peak" in verdict) == (features == 1000)


@pytest.mark.parametrize("model", ["spline", "bumps"])
@pytest.mark.parametrize("settings", [{}, {"prior_precision": 2.0, "noise_precision": 9.0}])
@pytest.mark.parametrize("x", [[0.5], [1, 1, 1], [0, 0, 0, 1, 2], np.linspace(0, 3, 30) ** 2])
def test_a_level_that_is_factorised_alone_has_the_same_posterior_and_ridge_as_among_all(x, settings, model):
    x = np.array(x, dtype=float)
    lab = Lab.of(x, np.sin(x) + np.cos(7.0 * np.arange(len(x))), model=model, view="regularise", **settings)
    analysis, at = Analysis(lab.state), np.linspace(-1, 10, 7)
    whole, alone = bayesian.model(analysis), bayesian.posterior(analysis)
    among = whole.posterior(analysis.index)
    np.testing.assert_allclose(alone.weights, among.weights, atol=1e-10)
    np.testing.assert_allclose(alone.observation_interval(at).high, among.observation_interval(at).high)
    np.testing.assert_allclose(alone.samples(at), among.samples(at), atol=1e-8)
    path = ridge.path(whole.spectrum, analysis.index)
    np.testing.assert_allclose(bayesian.ridge_path(analysis).cv_mse, path.cv_mse)
