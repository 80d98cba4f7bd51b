import numpy as np
import pytest
from scipy import stats

from overfitlab.core import fit
from overfitlab.numerics.student import student_quantile
from overfitlab.prediction import Prediction, predict_interval


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 7, 30, 58, 59, 1000, 199_999])
def test_the_quantile_agrees_with_scipy(freedom):
    assert student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-9)


@pytest.mark.parametrize("at", [-0.5, 0.3, 1.0, 2.0])
@pytest.mark.parametrize("order", [0, 1, 4])
def test_the_interval_is_the_textbook_one(order, at):
    x, t = np.linspace(0, 1, 12), np.random.default_rng(0).normal(size=12)
    design, row, freedom = np.vander(x, order + 1), np.vander([at], order + 1)[0], 11 - order
    weights, (squares,), *_ = np.linalg.lstsq(design, t)
    scale = np.sqrt(squares / freedom * (1 + row @ np.linalg.solve(design.T @ design, row)))
    result = predict_interval(fit(x, t), order, at)
    assert result.value == pytest.approx(row @ weights)
    assert (result.low, result.high) == pytest.approx(stats.t.interval(0.95, freedom, row @ weights, scale))
    assert result.extrapolates == (at in (-0.5, 2.0))


def test_an_interpolating_fit_has_no_interval():
    assert predict_interval(fit([0, 1], [1, 3]), 5, 0.5) == Prediction(pytest.approx(2), None, None, False)


@pytest.mark.filterwarnings("error")
def test_a_value_beyond_doubles_is_none():
    fitted = fit(range(6), [1, 5, 2, 8, 3, 4])
    assert predict_interval(fitted, 3, 1e300) == Prediction(None, None, None, True)
