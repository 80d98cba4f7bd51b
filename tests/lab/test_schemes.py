"""Folds suit the data, and a score describes the model that a user would get from the training points."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from overfitlab import splits
from overfitlab.api import Lab
from overfitlab.dataset import About, Dataset
from overfitlab.lab import actions, edits, links, penalised
from overfitlab.lab.analysis import Analysis
from overfitlab.models import MODELS, network
from tests.ui.test_frames import Host

LABS = Path(__file__).parents[1] / "fixtures" / "labs"
YEARS = np.arange(1990.0, 2020.0)


def build_polynomial(order):
    return make_pipeline(StandardScaler(), PolynomialFeatures(order), LinearRegression())


def draw_random_walk(seed, size=100):
    return np.random.default_rng(seed).normal(size=size).cumsum()


@pytest.mark.parametrize(
    ("x", "title", "expected"),
    [
        (YEARS, "x", "forward"),
        (np.repeat(YEARS, 2), "x", "forward"),
        (np.append(YEARS, 202.1), "x", "forward"),
        (np.round(2000 + np.arange(60) / 12, 2), "time", "forward"),
        ([1066, 1215, 1348, 1492, 1607, 1789], "Jahr", "forward"),
        ([1520, 1611, 1750, 1893, 1902, 2100], "Area", "shuffled"),
        (np.linspace(1500, 2000, 50), "x", "shuffled"),
        (np.arange(30), "Years of service", "shuffled"),
        (46023 + np.arange(30), "Order date", "forward"),
        (np.arange(30), "Days before due date", "shuffled"),
        ([1, 2, 2, 3, 4], "x", "grouped"),
    ],
)
def test_the_automatic_scheme_follows_the_inputs(x, title, expected):
    x = np.array(x, dtype=float)
    assert Lab(actions.start(Dataset(x, np.sin(x), About("", title)))).results()["cv_scheme"] == expected


def test_dragging_a_year_keeps_the_forward_folds():
    assert Lab(edits.move(actions.start("us_census"), 3, 1823.4, 20)).results()["cv_scheme"] == "forward"


def test_dates_get_the_forward_folds_of_scikit_learn_and_a_forward_split():
    lab = Lab.open(LABS / "random-walk.csv", view="validate")
    (x, t), results = lab.state.points.columns[:2], lab.results()
    for order in (0, 1, 3):
        scores = cross_val_score(
            build_polynomial(order), x[:, None], t, cv=TimeSeriesSplit(5), scoring="neg_mean_squared_error"
        )
        assert (
            results["orders"][order]["cv_mse"]
            == results["orders"][order]["kfold_mse"]
            == pytest.approx(-scores.mean())
        )
    assert results["validation_points"] == list(range(70, 100))
    assert lab.changed(test="sealed").results()["test_points"] == list(range(80, 100))
    assert (
        results["orders"][3]["loo_mse"] == lab.changed(cv_scheme="shuffled").results()["orders"][3]["cv_mse"]
    )


def test_forward_folds_estimate_the_error_on_the_future_of_a_random_walk():
    ratios = {"forward": [], "shuffled": []}
    for seed in range(40):
        t = draw_random_walk(seed, 120)
        for scheme, values in ratios.items():
            results = (lab := Lab.of(np.arange(100), t[:100], cv_scheme=scheme)).results()
            future = lab.changed(order=results["recommended"]).predict(np.arange(100, 120)).value
            values.append(
                np.mean((future - t[100:]) ** 2) / results["orders"][results["recommended"]]["cv_mse"]
            )
    assert 0.3 < np.median(ratios["forward"]) < 3
    assert np.median(ratios["shuffled"]) > 100


def test_a_forward_fold_on_show_leaves_the_later_points_unused():
    lab = Lab.preset("nile", view="validate", fold=2, order=1)
    (x, t), results = lab.state.points.columns[:2], lab.results()
    assert results["validation_points"] == list(range(36, 52))
    assert results["fitted_on"] == "36 of 100 points (16 in fold 2, 48 after it)"
    assert_allclose(results["weights"], np.polyfit(x[:36], t[:36], 1)[::-1])
    assert lab.export("fits").count(",unused,") == 48


def test_autocorrelated_residuals_get_a_notice_and_a_button_that_switches_the_folds():
    host = Host(Lab.of(np.arange(100), draw_random_walk(0)).state)
    assert "for filling gaps" in "".join(host.root.find(".//*[@id='panel-notices']").itertext())
    host.send("click", does=host.root.find(".//*[@id='forward']").get("data-do"), label="", clicks=1)
    host.settle()
    assert host.session.analysis().splitter.scheme == "forward"
    assert host.root.find(".//*[@id='forward']") is None


@pytest.mark.parametrize("size", [20, 100, 1000])
def test_independent_noise_is_not_called_autocorrelated_even_under_a_curve_that_underfits(size):
    rng, x = np.random.default_rng(size), np.linspace(0, 1, size)
    labs = [Lab.of(x, np.sin(2 * np.pi * x) + rng.normal(0, 0.3, size), order=0) for _ in range(20)]
    assert not any("correlated" in notice for lab in labs for notice in lab.results()["notices"])


def test_replicates_are_held_out_together():
    lab = Lab.open(LABS / "triplicates.csv")
    (x, t), results = lab.state.points.columns[:2], lab.results()
    expected = cross_val_predict(build_polynomial(3), x[:, None], t, groups=x, cv=LeaveOneGroupOut())
    assert (results["cv_scheme"], results["recommended"]) == ("grouped", 3)
    assert results["orders"][3]["cv_mse"] == pytest.approx(np.mean((expected - t) ** 2))
    assert lab.predict(0.5).low is not None and lab.changed(order=9).predict(0.5).low is None


@pytest.mark.parametrize("model", ["polynomial", "tree", "bumps", "min-norm"])
def test_data_pasted_twice_gets_the_scores_and_the_findings_of_one_copy(model):
    x, t = Lab.preset("sine10").state.points.columns[:2]
    once, twice = (Lab.of(np.tile(x, n), np.tile(t, n), model=model).results() for n in (1, 2))
    assert twice["recommended"] == once["recommended"]
    for single, double in zip(once["orders"][:8], twice["orders"], strict=False):
        assert double["diagnosis"] == single["diagnosis"]
        assert [double["cv_mse"], double["kfold_mse"]] == pytest.approx(
            [single["cv_mse"], single["kfold_mse"]]
        )


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("data", "model"), [("nile", "polynomial"), ("nile", "spline"), ("auto_mpg", "polynomial")]
)
def test_a_penalty_is_cross_validated_under_the_scheme(method, data, model):
    settings = {"view": "regularise", "method": method, "ln_lambda": 0, "model": model}
    lab = Lab.preset(data, **settings)
    (x, t), path = lab.state.points.columns[:2], lab.results()[method]["path"]
    losses = [
        (Lab.of(x[training], t[training], **settings).predict(x[validation]).value - t[validation]) ** 2
        for training, validation in penalised.get_folds(Analysis(lab.state))
    ]
    assert path["cv_mse"][path["ln_lambda"].index(0)] == pytest.approx(np.concatenate(losses).mean())


@pytest.mark.parametrize("model", [name for name in MODELS if name != "code"])
@pytest.mark.parametrize("scheme", ["shuffled", "forward"])
def test_no_family_takes_anything_from_a_held_out_point(model, scheme, monkeypatch):
    monkeypatch.setattr(network, "STEPS", (10, 100))
    rng = np.random.default_rng(1)
    x = rng.lognormal(size=25)
    t = np.sin(2 * x) + rng.normal(0, 0.2, 25)
    lab = Lab.of(x, t, model=model, cv_scheme=scheme, view="validate")
    results, analysis = lab.results(), Analysis(lab.state)

    def compute_losses(training, validation):
        return (
            Lab.of(x[training], t[training], model=model).predict(x[validation]).value - t[validation]
        ) ** 2

    row, held_out = results["orders"][analysis.index], analysis.held_out
    assert row["validation_mse"] == pytest.approx(compute_losses(~held_out, held_out).mean())
    assert row["kfold_mse"] == pytest.approx(
        np.concatenate([compute_losses(*fold) for fold in analysis.folds]).mean()
    )
    assert row["loo_mse"] == pytest.approx(np.mean([compute_losses(x != value, x == value) for value in x]))


@pytest.mark.parametrize(("size", "fold_count"), [(100, 100), (201, 201), (2000, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_knots_that_stay_put_move_the_score_of_a_spline_by_under_five_per_cent(size, fold_count, seed):
    lab = Lab.preset(
        "generated", size=size, spacing="random", data_seed=seed, model="spline", folds=fold_count
    )
    (x, t), numbers = lab.state.points.columns[:2], splits.fold_numbers(size, fold_count, 0)
    rss = 0
    for is_held in numbers == np.arange(fold_count)[:, None]:
        sweep = Analysis(Lab.of(x[~is_held], t[~is_held], model="spline").state).sweep
        rss += ((sweep.predict_all(x[is_held]) - t[is_held]) ** 2).sum(axis=1)
    assert_allclose([row["kfold_mse"] for row in lab.results()["orders"]], rss / size, rtol=0.05)


def test_minimum_norm_holds_its_end_values_and_does_not_win_on_the_nile():
    lab = Lab.preset("nile", model="min-norm", features=1000)
    assert_allclose(lab.predict([1800, 1971, 3000]).value, lab.predict([1871, 1970, 1970]).value)
    assert lab.changed(view="compare").results()["compare"]["winner"] != "min-norm"


def test_a_point_on_a_jump_is_scored_by_the_mean_of_its_two_sides():
    t = Lab.preset("us_census").state.points.t
    steps = np.diff(t) ** 2
    expected = np.mean([steps[0], *(steps[:-1] + steps[1:]) / 2, steps[-1]])
    for model in ("neighbours", "tree"):
        assert Lab.preset("us_census", model=model).results()["orders"][-1]["loo_mse"] == pytest.approx(
            expected
        )


@pytest.mark.parametrize("split", ["random", "centre", "forward"])
def test_deleting_a_point_leaves_the_others_in_their_sets(split):
    state = actions.start("sine80", {"split": split})
    for index in (~state.points.held_out).nonzero()[0][::9]:
        reopened = links.follow(links.link(edits.delete(state, index)))
        assert reopened.points.held_out.tolist() == np.delete(state.points.held_out, index).tolist()


def test_adding_points_to_a_random_split_keeps_the_others_in_their_sets_and_keeps_the_share():
    state = actions.clear(actions.start())
    for x in np.random.default_rng(0).random(30):
        before, state = state.points.held_out.tolist(), edits.add(state, x, 0.0)
        assert state.points.held_out.tolist()[:-1] == before
    assert state.points.held_out.sum() == 9
    for index in (state.points.held_out.argmin(), state.points.held_out.argmax()):
        assert (
            edits.add(state, state.points.x[index], 1.0).points.held_out[-1] == state.points.held_out[index]
        )


def test_more_folds_than_points_show_no_fold_and_say_why():
    state = actions.start("sine80", {"view": "validate", "folds": "500", "fold": "1", "layout": "full"})
    root = Host(state).root
    assert root.find(".//*[@id='fold']").text == "Too few points"
    assert "500 folds need at least 500 points" in "".join(root.find(".//*[@id='panel-notices']").itertext())


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("data", ["nile", "us_census", "auto_mpg"])
def test_links_of_earlier_formats_keep_their_folds_and_sets(version, data):
    lab = Lab.from_link(f"#v={version}&data={data}&view=validate&test=sealed")
    x, sealed = lab.state.points.x, lab.state.points.sealed
    is_centred = version == 1 or data == "us_census"
    training = splits.centre_split(x[~sealed]) if is_centred else splits.random_split((~sealed).sum(), 0.7, 0)
    for state in (lab.state, links.follow(lab.link())):
        assert state.points.sealed.tolist() == splits.sealed(len(x), 0).tolist()
        assert state.points.held_out[~sealed].tolist() == (~training).tolist()
        assert Analysis(state).folds.numbers.tolist() == splits.fold_numbers((~sealed).sum(), 5, 0).tolist()
