"""The diagnosis is true for any data, the same in every view, and inconclusive where the data cannot tell."""

import re
from pathlib import Path

import numpy as np
import pytest

from overfitlab import presets
from overfitlab.api import Lab
from overfitlab.lab import actions, edits, formula, views
from overfitlab.lab.analysis import Analysis
from overfitlab.lab.verdict import TITLES
from overfitlab.lab.views import quoted
from overfitlab.ui import commands
from overfitlab.ui.session import Session

LABS = Path(__file__).parents[1] / "fixtures" / "labs"
MODELS = ["polynomial", "neighbours", "tree", "spline", "bumps", "gp", "min-norm"]
CONDEMNED = ("underfitting", "overfitting")


def get_finding(lab):
    results = lab.results()
    if lab.state.settings.view != "compare":
        assert results["verdict"].startswith(f"{TITLES[results['diagnosis']]}: ")
    return results["diagnosis"]


def list_findings(lab):
    return [row["diagnosis"] for row in lab.results()["orders"]]


def drop_true_function(lab, **settings):
    return Lab.of(lab.state.points.x, lab.state.points.t, **settings)


def test_the_ten_points_go_from_underfitting_to_overfitting():
    findings = [get_finding(Lab.preset("sine10", order=order)) for order in (0, 2, 3, 4, 7, 9, 12)]
    assert findings == ["underfitting"] * 2 + ["good"] * 2 + ["overfitting"] * 3


def test_the_same_points_with_no_true_function_are_judged_by_cross_validation_with_a_caveat():
    lab = drop_true_function(Lab.preset("sine10"))
    assert [list_findings(lab)[order] for order in (3, 7, 9)] == ["good", "overfitting", "overfitting"]
    assert lab.results()["diagnosis_source"] == "cv"
    assert "leave-one-out error, on too few points to be sure" in lab.results()["verdict"]
    assert "few points" not in drop_true_function(Lab.preset("sine80")).results()["verdict"]


def test_a_difference_that_chance_explains_is_inconclusive():
    assert get_finding(Lab.open(LABS / "ten-random.csv", order=3)) == "inconclusive"


@pytest.mark.parametrize("order", [0, 1, 3])
def test_three_points_are_inconclusive(order):
    assert get_finding(Lab.of([0, 1, 2], [1, 3, 2], order=order)) == "inconclusive"


@pytest.mark.parametrize("slope", [0, 2])
@pytest.mark.parametrize("order", [1, 5, 9])
def test_a_curve_that_is_exactly_right_is_never_said_to_overfit(slope, order):
    x = np.linspace(0, 1, 10)
    assert get_finding(Lab.of(x, slope * x + 1, order=order)) in ("good", "inconclusive")
    assert get_finding(Lab.preset("generated", function="line", noise=0, order=order)) == "good"


def test_points_dragged_onto_a_line_are_no_longer_judged_by_the_sine():
    lab = Lab.from_link((LABS / "dragged-line.txt").read_text())
    results = lab.results()
    assert (results["diagnosis_source"], list_findings(lab)[:2]) == ("cv", ["underfitting", "good"])
    assert any("no longer look drawn" in notice for notice in results["notices"])
    headline = views.view_of(analysis := Analysis(lab.state)).headline(analysis)
    assert headline[1].remark == "leave-one-out"


@pytest.mark.parametrize("data", ["sine10", "sine80"])
@pytest.mark.parametrize("shape", [lambda x: 0 * x, lambda x: 0.9 - 1.8 * x, lambda x: np.cos(6 * x)])
def test_points_dragged_onto_any_other_curve_end_the_rule_of_the_true_function(data, shape):
    state = actions.start(data)
    for index, x in enumerate(state.points.x):
        state = edits.move(state, index, x, shape(x))
    assert Lab(state).results()["diagnosis_source"] == "cv"


@pytest.mark.parametrize("settings", [{}, {"noise": 0}, {"noise_kind": "heavy"}, {"noise_kind": "growing"}])
@pytest.mark.parametrize("seed", range(5))
def test_one_edited_point_or_any_deleted_ones_leave_the_true_function_in_charge(settings, seed):
    state = Lab.preset("generated", size=10, data_seed=seed, **settings).state
    edited = (
        edits.add(state, 0.4, 3.0),
        edits.move(state, seed, 0.5, -2.0),
        edits.delete(state, state.points.x > 0.6),
    )
    assert [Lab(each).results()["diagnosis_source"] for each in edited] == ["true"] * 3


def test_points_added_as_the_true_function_would_draw_them_usually_leave_it_in_charge():
    rng, sources = np.random.default_rng(0), []
    for _ in range(60):
        state = actions.start("sine10")
        for x in rng.random(8):
            state = edits.add(state, x, np.sin(2 * np.pi * x) + rng.normal(0, 0.3))
        sources.append(Lab(state).results()["diagnosis_source"])
    assert sources.count("true") >= 57


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("data", presets.names())
def test_nothing_underfits_once_a_simpler_level_is_good_or_overfits(data, model):
    for view in ("fit", "validate"):
        findings = list_findings(
            Lab.preset(data, model=model, view=view, cv_scheme="shuffled" if view == "fit" else None)
        )
        boundary = next(n for n, finding in enumerate(findings) if finding in ("good", "overfitting"))
        assert "underfitting" not in findings[boundary:]


@pytest.mark.parametrize("seed", range(40))
def test_a_finding_agrees_with_the_errors_that_the_chart_shows(seed):
    rng = np.random.default_rng(seed)
    model = MODELS[seed % 5]
    lab = Lab.preset(
        "generated", size=int(rng.integers(8, 60)), spacing="random", data_seed=seed, model=model
    )
    results = (drop_true_function(lab, model=model) if seed % 2 else lab).results()
    errors = np.array([row["cv_mse" if seed % 2 else "true_mse"] for row in results["orders"]], dtype=float)
    findings = np.array([row["diagnosis"] for row in results["orders"]])
    lowest = errors[findings == "good"].min()
    assert (errors[findings == "good"] <= 1.1 * lowest).all()
    assert not (errors[np.isin(findings, CONDEMNED)] <= 1.1 * lowest).any()
    if seed % 2:
        assert (
            findings[[row[results["knob"]] for row in results["orders"]].index(results["recommended"])]
            not in CONDEMNED
        )


@pytest.mark.parametrize(
    ("data", "model"), [("auto_mpg", "neighbours"), ("auto_mpg", "bumps"), ("cubic201", "spline")]
)
def test_a_slider_reaches_both_extremes(data, model):
    findings = list_findings(Lab.preset(data, model=model))
    assert (findings[0], findings[-1]) == CONDEMNED
    assert "good" in findings


@pytest.mark.parametrize("has_truth", [True, False])
def test_levels_that_all_tie_say_that_the_slider_changes_nothing(has_truth):
    code = "levels = [1, 2, 3]\ndef fit(x, t, level):\n    return lambda new: np.interp(new, x, t)"
    settings = {"model": "code", "code": code, "level": 2}
    lab = (
        Lab.preset("sine10", **settings)
        if has_truth
        else drop_true_function(Lab.preset("sine10"), **settings)
    )
    assert list_findings(lab) == ["inconclusive"] * 3
    assert "the slider changes nothing" in lab.results()["verdict"]


@pytest.mark.parametrize("data", ["sine10", "own", "auto_mpg", "us_census"])
@pytest.mark.parametrize("order", [0, 1, 3, 7])
def test_the_same_curve_gets_the_same_finding_in_every_view(data, order):
    lab = drop_true_function(Lab.preset("sine10")) if data == "own" else Lab.preset(data)
    lab = lab.changed(order=order, sample_size=10)
    unpenalised = [
        {"method": method, "ln_lambda": -40, "view": "regularise"} for method in ("ridge", "lasso")
    ]
    others = [{"view": "validate", "split": "none"}, {"view": "resample"}, *unpenalised]
    assert {get_finding(lab.changed(**settings)) for settings in others} == {get_finding(lab)}


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize("has_truth", [True, False])
@pytest.mark.parametrize(("order", "ln_lambda"), [(0, -5), (9, 10), (9, 5)])
def test_a_flat_line_through_the_sine_underfits_however_it_came_about(method, has_truth, order, ln_lambda):
    lab = Lab.preset("sine80") if has_truth else drop_true_function(Lab.preset("sine80"))
    assert (
        get_finding(lab.changed(view="regularise", method=method, order=order, ln_lambda=ln_lambda))
        == "underfitting"
    )


def test_regularise_opens_on_a_curve_that_needs_it_and_the_penalty_cures_it():
    session = Session(actions.start())
    commands.run(session, "view", "regularise")
    findings = [get_finding(Lab(session.state))]
    for value in ("-8", "3"):
        commands.enter(session, "ln-lambda", value)
        findings.append(get_finding(Lab(session.state)))
    assert findings == ["overfitting", "good", "underfitting"]


def test_details_gives_the_best_penalty_by_the_criterion_that_judges():
    lab = Lab.preset("sine10", view="regularise", order=9, ln_lambda=0, numbers="best-penalty")
    analysis = Analysis(lab.state)
    readouts = {each.name: each for each in views.view_of(analysis).readouts(analysis)}
    assert readouts["Best ln λ"].remark == "by true error"
    assert get_finding(lab.changed(ln_lambda=readouts["Best ln λ"].value)) == "good"
    assert quoted.chosen(analysis)[0][1:3] == ("−4.7", "by leave-one-out")


@pytest.mark.parametrize("data", ["nile", "us_census", "cubic201"])
@pytest.mark.parametrize("split", ["random", "centre", "forward"])
def test_the_headline_of_validate_names_the_level_that_its_chart_rings(data, split):
    lab = Lab.preset(data, split=split)
    results = lab.results()
    assert results["verdict"].endswith(f"Validation picks order {results['best']['validation']}.")
    assert (
        lab.changed(chart="folds")
        .results()["verdict"]
        .endswith(f"5-fold picks order {results['best']['kfold']}.")
    )


@pytest.mark.parametrize("scheme", ["forward", "shuffled"])
def test_validate_says_overfitting_of_a_drawn_curve_that_misses_its_validation_set(scheme):
    lab = Lab.preset("us_census", split="centre", order=9, cv_scheme=scheme)
    assert lab.results()["orders"][9]["validation_mse"] > 280_000
    assert get_finding(lab) == "overfitting"


def test_rounding_is_not_called_bias():
    results = Lab.preset("generated", function="line", noise=0, view="resample", order=1).results()
    assert "No bias or variance" in results["verdict"]


def test_the_report_has_the_diagnosis_of_each_level_and_of_the_curve():
    report = Lab.preset("us_census", order=6).report()
    assert re.search(r"\n2 .* good\n", report)
    assert "\nOverfitting: its forward 5-fold error is" in report


def test_an_undetermined_order_prints_no_term_that_it_leaves_at_zero():
    x = np.array([0.3, 1.1, 1.9, 3.3]) + 1000
    analysis = Analysis(Lab.of(x, [1, 3, 2, 5], order=9).state)
    assert not set("⁴⁵⁶⁷⁸⁹") & set(
        re.sub("×10\\S+", "", formula.short_formula(views.curve_of(analysis), analysis))
    )
    assert not re.search(r"\^[4-9]", Lab(analysis.state).equation())


def test_a_view_that_cannot_serve_a_model_says_why():
    assert (
        "a spline or bumps"
        in Lab.preset("sine10", view="regularise", model="neighbours").results()["verdict"]
    )
