"""Each family against scikit-learn, scipy or its definition."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial.legendre import legvander
from numpy.testing import assert_allclose
from scipy import stats
from scipy.interpolate import BSpline, CubicSpline
from scipy.linalg import null_space
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

from overfitlab import models, presets, resampling, synthetic, validation
from overfitlab.dataset import Recipe
from overfitlab.models import network
from overfitlab.prediction import predict_intervals

pytestmark = pytest.mark.filterwarnings("error")
GRID = np.linspace(-0.2, 1.2, 57) + 1e-4
U = np.linspace(0, 1, 41)


def sample(count, seed=0):
    data = synthetic.sample(Recipe(count=count, spacing="random", seed=seed))
    return data.x, data.t


def fitted(name, x, t, level=None, **options):
    return models.sweep(models.build(name, x, level, **options), x, t)


def levels(sweep, x=GRID):
    return zip(sweep.family.knob.values, sweep.predict_all(x), strict=True)


@pytest.mark.parametrize("count", [7, 80, 3000])
def test_neighbours_agree_with_scikit_learn(count):
    x, t = sample(count)
    for k, curve in levels(fitted("neighbours", x, t)):
        assert_allclose(curve, KNeighborsRegressor(k).fit(x[:, None], t).predict(GRID[:, None]), atol=1e-12)


@given(st.lists(st.integers(0, 8), min_size=1, max_size=14), st.integers(-2, 18))
def test_neighbours_that_tie_for_the_last_place_share_it(inputs, twice):
    t = np.random.default_rng(0).normal(size=len(inputs))
    distances = abs(2 * np.array(inputs) - twice)
    for k, (found,) in levels(fitted("neighbours", np.array(inputs) / 10, t), np.array([twice / 20])):
        k = min(k, len(t))
        last = np.sort(distances)[k - 1]
        nearer = distances < last
        assert found == pytest.approx(
            (t[nearer].sum() + (k - nearer.sum()) * t[distances == last].mean()) / k
        )


def test_neighbours_run_from_twenty_to_one_with_more_for_many_points():
    assert models.build("neighbours", U[:6]).knob.values == (6, 5, 4, 3, 2, 1)
    assert models.build("neighbours", U).knob.values == (28, *range(20, 0, -1))
    assert models.build("neighbours", np.zeros(1000)).knob.values[:11] == (
        640,
        453,
        320,
        226,
        160,
        113,
        80,
        57,
        40,
        28,
        20,
    )


@pytest.mark.parametrize(("count", "places"), [(10, 4096), (80, 4096), (80, 16), (3000, 2**16)])
def test_trees_agree_with_scikit_learn(count, places):
    x, t = sample(count)
    x = np.round(x * places) / places  # scikit-learn's trees work in single precision.
    at = np.concatenate([GRID, x, x + 0.5 / places]).astype(np.float32).astype(float)
    for depth, curve in levels(fitted("tree", x, t), at):
        wanted = (
            DecisionTreeRegressor(max_depth=depth).fit(x[:, None], t).predict(at[:, None])
            if depth
            else t.mean()
        )
        assert_allclose(curve, wanted, atol=1e-12)


def test_a_tree_separates_inputs_that_are_one_bit_apart():
    x = 1 + np.arange(4) * 2.0**-52
    assert fitted("tree", x, [3, 1, 4, 2]).predict_all(x)[-1].tolist() == [3, 1, 4, 2]


@pytest.mark.parametrize("count", [30, 5000])
def test_splines_agree_with_constrained_b_splines(count):
    x, t = sample(count)
    for size, curve in levels(fitted("spline", x, t)):
        knots = np.quantile(x, np.linspace(0, 1, size))
        basis = BSpline(np.r_[[knots[0]] * 3, knots, [knots[-1]] * 3], np.eye(size + 2), 3)
        natural = null_space(basis(knots[[0, -1]], 2))
        weights = natural @ np.linalg.lstsq(basis(x) @ natural, t)[0]
        inside = GRID.clip(knots[0], knots[-1])
        assert_allclose(
            curve, basis(inside) @ weights + (GRID - inside) * (basis(inside, 1) @ weights), atol=1e-8
        )


def test_a_knot_at_every_point_interpolates_and_two_knots_give_the_line_and_its_interval():
    x, t = sample(12)
    sweep, inside = fitted("spline", x, t), np.linspace(x.min(), x.max(), 50)
    assert_allclose(
        sweep.predict(inside, 10), CubicSpline(np.sort(x), t[x.argsort()], bc_type="natural")(inside)
    )
    line = fitted("polynomial", x, t)
    assert_allclose(predict_intervals(sweep, 0, GRID).high, predict_intervals(line, 1, GRID).high)
    assert validation.aicc(sweep)[0] == pytest.approx(validation.aicc(line)[1])


def test_bumps_agree_with_scikit_learn():
    x, t = sample(60)
    sweep = fitted("bumps", x, t)
    for index, (size, curve) in enumerate(levels(sweep)):
        centres = np.linspace(x.min(), x.max(), size) if size > 1 else np.array([x.min() + np.ptp(x) / 2])
        gamma = 0.5 / (np.ptp(x) / (size - 1 if size > 1 else 2)) ** 2
        design, at = (rbf_kernel(inputs[:, None], centres[:, None], gamma) for inputs in (x, GRID))
        wanted = LinearRegression().fit(design, t)
        assert_allclose(curve, wanted.predict(at), atol=1e-7)
        assert_allclose(sweep.weights(index), [wanted.intercept_, *wanted.coef_], atol=1e-6)


@pytest.mark.parametrize("count", [32, 40, 97])
def test_the_process_agrees_with_scikit_learn(count):
    x, t = sample(count)
    sweep = fitted("gp", x, t)
    for index, (scale, curve) in enumerate(levels(sweep)):
        kernel = RBF(scale * np.ptp(x), "fixed")
        noise = sweep.noise[index]
        expected = GaussianProcessRegressor(kernel, alpha=noise, normalize_y=True).fit(x[:, None], t)
        mean, sd = expected.predict(GRID[:, None], return_std=True)
        tolerance = 1e-10 + 1e-13 / noise
        assert_allclose(curve, mean, atol=tolerance)
        assert_allclose(np.square(sweep.band(GRID, index)), [sd**2, sd**2 + noise * t.var()], atol=tolerance)
        evidence = expected.log_marginal_likelihood() - len(x) * np.log(t.std())
        assert sweep.log_evidence[index] == pytest.approx(evidence)


@pytest.mark.parametrize("count", [10, 40, 150])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_noise_of_each_length_scale_has_the_evidence_that_scikit_learn_reaches(count):
    x, t = sample(count)
    sweep = fitted("gp", x, t)
    for index, scale in enumerate(sweep.family.knob.values):
        kernel = RBF(scale * np.ptp(x), "fixed") + WhiteKernel(0.1, (1e-8, 4))
        expected = GaussianProcessRegressor(kernel, alpha=0, normalize_y=True).fit(x[:, None], t)
        evidence = expected.log_marginal_likelihood() - len(x) * np.log(t.std())
        assert evidence - 1e-5 < sweep.log_evidence[index]


def test_the_process_does_not_take_a_noise_free_signal_for_noise():
    x = np.linspace(0, 1, 10)
    sweep = fitted("gp", x, np.sin(2 * np.pi * x))
    prediction = predict_intervals(sweep, sweep.family.knob.values.index(0.2), [0.25, 0.5])
    assert (prediction.high - prediction.value < 0.02).all()
    assert (abs(prediction.value - [1, 0]) < prediction.high - prediction.value).all()


@pytest.mark.parametrize("count", [12, 70])
def test_samples_of_the_process_have_its_mean_and_spread_at_any_inputs(count):
    sweep, at = fitted("gp", *sample(count)), GRID[::8]
    curves, sd = sweep.samples(at, 5, count=4000), sweep.band(at, 5)[0]
    assert (abs(curves.mean(axis=0) - sweep.predict(at, 5)) < 0.06 * sd).all()
    assert_allclose(curves.std(axis=0), sd, rtol=0.05)
    assert_allclose(sweep.samples(at[:2], 5, count=4000), curves[:, :2], atol=1e-12)


@pytest.mark.parametrize("decimals", [1, 9])
def test_the_process_learns_the_noise(decimals):
    x = sample(400)[0].round(decimals)
    sweep = fitted("gp", x, np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.3, 400))
    assert sweep.spread * sweep.noise[sweep.log_evidence.argmax()] ** 0.5 == pytest.approx(0.3, rel=0.1)


@pytest.mark.parametrize("count", [10, 60])
def test_the_interval_of_the_process_covers_new_points(count):
    covered = []
    for seed in range(150):
        sweep = fitted("gp", *sample(count, seed))
        found, truth = predict_intervals(sweep, int(sweep.log_evidence.argmax()), U), np.sin(2 * np.pi * U)
        covered.append(stats.norm.cdf(found.high, truth, 0.3) - stats.norm.cdf(found.low, truth, 0.3))
    assert 0.92 < np.mean(covered) < 0.985


@pytest.mark.parametrize(("width", "decay"), [(40, 0.0), (5, 0.01)])
def test_the_network_takes_the_same_steps_as_scikit_learn(width, decay):
    x, t = sample(20)
    family = models.build("network", x, 50, width=width, weight_decay=decay)
    family = family.only(family.knob.values.index(50))
    u, z = ((x - x.mean()) / x.std())[:, None], (t - t.mean()) / t.std()
    rival = MLPRegressor(
        hidden_layer_sizes=(width,), activation="tanh", alpha=decay * len(x), learning_rate_init=0.02
    )
    with pytest.warns(UserWarning, match="Maximum iterations"):
        rival.set_params(max_iter=1, warm_start=True, n_iter_no_change=99, shuffle=False).fit(u, z)
    w, b, v = family.start()[:-1].reshape(3, -1)
    rival.coefs_, rival.intercepts_ = [w[None], v[:, None]], [b, np.zeros(1)]
    with pytest.warns(UserWarning, match="Maximum iterations"):
        rival.set_params(max_iter=50).fit(u, z)
    wanted = t.mean() + t.std() * rival.predict(((GRID - x.mean()) / x.std())[:, None])
    assert_allclose(models.sweep(family, x, t).predict(GRID, 0), wanted, atol=1e-4)


def test_the_network_passes_through_a_good_fit_into_the_noise():
    sweep = fitted("network", *sample(20))
    errors, training = synthetic.true_errors(sweep, Recipe()), validation.training_rss(sweep)
    assert errors[0] > 2 * errors.min() and errors[-1] > 1.2 * errors.min()
    assert training[-1] < training[errors.argmin()]


def test_long_training_does_not_magnify_rounding(monkeypatch):
    x, t = sample(30)
    plain = fitted("network", x, t).predict_all(U)
    monkeypatch.setattr(network, "_tanh", np.tanh)  # It rounds differently, as another machine would.
    other = fitted("network", 7 * x[::-1] + 2000, 3 * t[::-1]).predict_all(7 * U + 2000)
    assert_allclose(other / 3, plain, atol=1e-9)


def test_least_norm_agrees_with_the_pseudo_inverse_where_inputs_repeat():
    x = np.concatenate([U[::4], U[::8]])
    t = np.random.default_rng(0).normal(size=len(x))
    sweep = fitted("min-norm", x, t)
    assert sweep.threshold == 11
    for index, (size, curve) in enumerate(levels(sweep, U)):
        weights = np.linalg.pinv(legvander(2 * x - 1, size - 1), 1e-11) @ (t - t.mean())
        assert_allclose(sweep.weights(index), weights, atol=1e-9)
        assert_allclose(curve, t.mean() + legvander(2 * U - 1, size - 1) @ weights, atol=1e-9)
        assert sweep.norms[index] == pytest.approx(np.linalg.norm(weights), abs=1e-9)


def test_least_norm_is_right_at_the_peak():
    x, t = sample(20)
    sweep = fitted("min-norm", x, t)
    with mpmath.workdps(60):
        z = [2 * (mpmath.mpf(value) - x.min()) / (mpmath.mpf(x.max()) - x.min()) - 1 for value in x]
        design = mpmath.matrix([[mpmath.legendre(j, value) for j in range(20)] for value in z])
        wanted = np.array(mpmath.lu_solve(design, (t - t.mean()).tolist()).T.tolist()[0], dtype=float)
    assert_allclose(sweep.weights(sweep.family.knob.values.index(20)), wanted, atol=1e-4 * abs(wanted).max())


def test_least_norm_descends_twice():
    data = presets.load("sine10")
    sweep = fitted("min-norm", data.x, data.t)
    errors = dict(zip(sweep.family.knob.values, synthetic.true_errors(sweep, Recipe()), strict=True))
    assert [min(errors.values()), errors[10], errors[1000]] == pytest.approx([0.13, 0.65, 0.26], abs=0.01)

    errors = synthetic.true_errors(fitted("min-norm", *sample(20)), Recipe())
    assert errors.max() > 1000 and errors[-1] < 0.5


@pytest.mark.parametrize("name", ["neighbours", "spline"])
def test_exact_bias_and_variance_are_the_limit_of_many_datasets(name):
    recipe, x = Recipe(noise_kind="growing"), U[::2]
    family = models.build(name, x)
    exact, measured = (
        resampling.expected(recipe, x, family),
        resampling.resample(recipe, x, family, 0, 2000).measured,
    )
    assert exact.exact and not measured.exact
    assert_allclose(measured.variance, exact.variance, rtol=0.1)
    assert_allclose(measured.total, exact.total, rtol=0.03)
