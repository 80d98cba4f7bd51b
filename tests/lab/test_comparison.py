"""The Compare view."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from overfitlab import models, splits
from overfitlab.api import Lab

X = np.sort(np.random.default_rng(1).uniform(0, 1, 20))
T = np.where(X > 0.5, 1.0, -1.0) + np.random.default_rng(2).normal(0, 0.1, 20)


@pytest.fixture(scope="module")
def lab():
    return Lab.of(X, T, view="compare", seed=3)


def rows(lab):
    return {row["model"]: row for row in lab.results()["compare"]["models"]}


def test_a_row_is_the_best_of_scikit_learns_scores_on_the_same_folds(lab):
    folds = PredefinedSplit(splits.fold_numbers(20, 5, 3))
    errors = [
        np.mean((cross_val_predict(DecisionTreeRegressor(max_depth=depth), X[:, None], T, cv=folds) - T) ** 2)
        for depth in range(1, 11)
    ]
    assert rows(lab)["tree"]["kfold_mse"] == pytest.approx(min(errors))
    assert rows(lab)["tree"]["level"] == 1 + np.argmin(errors)


@pytest.mark.parametrize("model", ["polynomial", "neighbours", "spline", "bumps", "gp", "min-norm"])
def test_a_row_is_what_the_model_scores_alone(lab, model):
    alone, row = lab.changed(view="fit", model=model).results(), rows(lab)[model]
    assert row["level"] == alone["best"]["kfold"]
    assert row["kfold_mse"] == min(filter(None, (level["kfold_mse"] for level in alone["orders"])))


def test_the_winner_leads_and_is_called_optimistic_everywhere(lab):
    results, errors = lab.results(), [row["kfold_mse"] for row in rows(lab).values()]
    assert errors == pytest.approx(sorted(errors))
    assert results["compare"]["winner"] == next(iter(rows(lab)))
    assert "optimistic" in results["verdict"]
    assert results["verdict"] in lab.report()
    assert all(f">{name}<" in lab.svg("plot", width=328) for name in rows(lab))


def test_the_test_set_judges_the_winner_and_has_no_part_in_choosing_it():
    revealed = Lab.of(X, T, view="compare", test="revealed")
    test = revealed.results()["test_points"]
    spoiled = Lab.of(X, np.where(np.isin(np.arange(20), test), 99.0, T), view="compare", test="sealed")
    assert rows(spoiled) == {name: row | {"test_mse": None} for name, row in rows(revealed).items()}
    winner = next(iter(rows(revealed).values()))
    level = {winner["knob"].replace("-", "_"): winner["level"]}
    curve = Lab.of(np.delete(X, test), np.delete(T, test), model=winner["model"], **level).predict(X[test])
    assert winner["test_mse"] == pytest.approx(np.mean((curve.value - T[test]) ** 2))


def test_models_that_cannot_take_part_give_their_reason():
    found = Lab.preset("generated", size=450, view="compare").results()["compare"]
    assert {row["model"]: row["reason"] for row in found["absent"]} == {
        "network": "too slow, unless it is chosen",
        "min-norm": "takes at most 400 points",
    }
    few = Lab.of(X[:4], T[:4], view="compare").results()
    assert (few["compare"]["winner"], few["compare"]["models"]) == (None, [])
    assert few["verdict"].startswith("Inconclusive")


def test_a_programs_own_model_takes_part():
    step = models.from_function(lambda x, t, cut: lambda x: np.where(x > cut, 1.0, -1.0), [0.2, 0.5, 0.8])
    lab = Lab.of(X, T, model=step, view="compare")
    assert lab.results()["compare"]["winner"] == "function"
    assert rows(lab)["function"]["level"] == 0.5
    assert ">function<" in lab.svg("plot")


def test_code_takes_part_only_when_it_is_the_chosen_model(lab):
    code = "levels = [0.2, 0.5]\ndef fit(x, t, level):\n    return lambda x: 2.0 * (x > level) - 1\n"
    results = Lab.of(X, T, model="code", code=code, level=0.2, view="compare").results()["compare"]
    assert (results["winner"], results["models"][0]["level"]) == ("code", 0.5)
    assert "code" not in rows(lab)
