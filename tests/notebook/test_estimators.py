"""A supplied family in a whole lab."""

import csv
import json
import re

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from overfitlab import models, presets
from overfitlab.api import Lab
from overfitlab.dataset import InputError
from tests.ui.test_frames import Host

DATA = presets.load("sine10")
X, T = DATA.x, DATA.t
CASES = {
    "floats": (SVR(), "C", np.logspace(-1, 2, 4)),
    "pipeline": (
        make_pipeline(PolynomialFeatures(), StandardScaler(), Ridge()),
        "ridge__alpha",
        [1, 0.1, 0.01],
    ),
    "none": (DecisionTreeRegressor(random_state=0), "max_depth", [1, 2, None]),
    "degree": (SVR(kernel="poly"), "degree", [1, 2, 3]),
    "a setting's name": (Ridge(), "solver", ["svd", "cholesky", "lsqr"]),
    "a result's name": (KNeighborsRegressor(3), "weights", ["uniform", "distance"]),
}


@pytest.mark.parametrize(("estimator", "parameter", "values"), CASES.values(), ids=CASES)
def test_the_scores_are_scikit_learns_own(estimator, parameter, values):
    before = repr(estimator)
    lab = Lab.of(X, T, model=models.from_estimator(estimator, parameter, values), **{parameter: values[-1]})
    _, scores = validation_curve(
        estimator,
        X[:, None],
        T,
        param_name=parameter,
        param_range=values,
        cv=LeaveOneOut(),
        scoring="neg_mean_squared_error",
    )
    found = lab.results()
    assert [row["loo_mse"] for row in found["orders"]] == pytest.approx(-scores.mean(axis=1))
    assert [row[parameter] for row in found["orders"]] == list(values)
    assert lab.state.settings.level == found[parameter] == values[-1]
    assert lab.changed(**{parameter: values[0]}).changed(view="validate").state.settings.level == values[0]
    assert parameter in str(lab)
    assert repr(estimator) == before
    assert not hasattr(estimator, "n_features_in_")


def test_the_slider_and_a_chart_choose_levels_of_any_type():
    levels = [None, "a line", [2], (3, 4)]

    def fit(x, t, level):
        return np.poly1d(np.polyfit(x, t, levels.index(level)))

    host = Host(Lab.preset("sine10", model=models.from_function(fit, levels)).state)
    for index, level in enumerate(levels):
        host.send("change", name="order", value=str(index))
        assert host.session.state.settings.level == level
        assert Lab(host.session.state).predict(0.3).value == pytest.approx(fit(X, T, level)(0.3))
    host.settle()
    host.send(
        "pick", panel="generalisation", x=host.app.stage.surfaces["generalisation"].figure.axes.x(2), y=90
    )
    assert host.session.state.settings.level == [2]
    for view in ["validate", "regularise", "resample"]:
        host.send("click", does=f"view {view}")
        host.settle()
        assert not host.session.problem
    host.send("change", name="model", value="polynomial")
    assert Lab.from_link(Lab(host.session.state).link()).state.settings.model == "polynomial"


@pytest.mark.parametrize("level", [None, (3, 4), True, np.inf, Ridge()], ids=str)
def test_a_level_of_any_type_is_reported_and_exported(level):
    def fit(x, t, chosen):
        return np.poly1d(np.polyfit(x, t, 0 if chosen == "flat" else 3))

    lab = Lab.of(X, T, model=models.from_function(fit, ["flat", level]), level=level)
    assert f"leave-one-out {level}" in lab.report()
    assert [row["level"] for row in csv.DictReader(lab.export("orders").splitlines())] == ["flat", str(level)]
    assert json.loads(json.dumps(lab.results())) == lab.results()


def test_what_cannot_be_done_is_refused_clearly():
    lab = Lab.of(X, T, model=models.from_estimator(SVR(), "C", [0.1 + 0.2, 1, 10]), C=0.3)
    for attempt in lab.link, lambda: lab.export("lab"), lambda: lab.export("script"):
        with pytest.raises(InputError, match="SVR exists only in the Python program"):
            attempt()
    with pytest.raises(InputError, match="C must be one of"):
        lab.changed(C=5)
    with pytest.raises(InputError, match="Did you mean “C”"):
        lab.changed(c=1)
    with pytest.raises(InputError, match="from_estimator"):
        lab.changed(model=SVR())


def test_a_level_that_cannot_be_fitted_is_explained():
    lab = Lab.of(X, T, model=models.from_estimator(KNeighborsRegressor(), "n_neighbors", [20, 3]))
    assert lab.predict(0.5).value is None
    assert re.search(
        r"no curve\. ValueError: Expected n_neighbors .*at n_neighbors = 20, with 10", lab.report()
    )


def test_its_own_row_of_the_comparison_chooses_its_best_level():
    family = models.from_estimator(SVR(), "gamma", [0.01, 10, 10_000])
    host = Host(Lab.of(X, T, model=family, gamma=0.01, view="compare").state)
    host.send("click", does=host.root.find(".//*[@id='adopt-estimator']").get("data-do"))
    assert (host.session.problem, Lab(host.session.state).results()["gamma"]) == ("", 10)
