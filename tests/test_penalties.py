"""Ridge and the Bayesian fit in any basis, and their errors against a known function."""

import math
from functools import partial

import mpmath as mp
import numpy as np
import pytest
from scipy import integrate, stats
from sklearn.linear_model import Ridge, RidgeCV

from overfitlab import bayes, core, lasso, models, penalties, resampling, ridge, synthetic
from overfitlab.dataset import Recipe
from overfitlab.numerics.designs import decompose_designs
from overfitlab.numerics.spectrum import decompose

pytestmark = pytest.mark.filterwarnings("error")
GRID = np.linspace(0, 1, 7)
SOME = np.array([-8.0, -2.0, 3.0])


def bumps(count, x):
    centres = np.linspace(0, 1, count)[:, None]
    return np.vstack([np.ones(len(x)), np.exp(-(((x - centres) * count) ** 2) / 2)])


DESIGNS = [partial(bumps, count) for count in (0, 2, 5, 24)]


def recipe(count, kind="gaussian"):
    return Recipe(function="sine", count=count, noise=0.3, noise_kind=kind, spacing="random", seed=1)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("count", [3, 25, 2500])
@pytest.mark.parametrize("level", [1, 2, 3])
def test_ridge_on_bumps_matches_scikit_learn(centred, count, level):
    data = synthetic.sample(recipe(count))
    x, t = data.x, data.t + 5
    path = ridge.path(decompose_designs(x, t, DESIGNS, centred), level, SOME)
    features = DESIGNS[level](x).T[:, centred:]
    search = RidgeCV(np.exp(SOME), fit_intercept=centred, store_cv_results=True).fit(features, t)
    np.testing.assert_allclose(path.cv_mse, search.cv_results_.mean(axis=0), rtol=1e-5)
    for k, log_penalty in enumerate(SOME):
        wanted = Ridge(math.exp(log_penalty), fit_intercept=centred).fit(features, t)
        np.testing.assert_allclose(
            path.predict(GRID)[k], wanted.predict(DESIGNS[level](GRID).T[:, centred:]), rtol=1e-6
        )
        assert path.training_mse[k] == pytest.approx(np.mean((wanted.predict(features) - t) ** 2), rel=1e-5)


@pytest.mark.parametrize(
    "x", [np.append(np.linspace(0, 0.3, 11), 1.0), np.array([0.0, 0.0, 0.4, 0.4, 0.4, 0.7, 0.7, 1.0])]
)
def test_leave_one_out_stays_accurate_for_a_point_that_sets_a_weight_alone(x):
    t, log_penalties = np.cos(40 * np.arange(len(x))), [-40.0, -25.0, -10.0]
    found = ridge.path(decompose_designs(x, t, DESIGNS, centred=False), 2, log_penalties).cv_mse
    with mp.workdps(80):
        phi = mp.matrix(DESIGNS[2](x).T.tolist())
        for log_penalty, error in zip(log_penalties, found, strict=True):
            rest = mp.eye(len(x)) - phi * mp.inverse(phi.T * phi + mp.exp(log_penalty) * mp.eye(6)) * phi.T
            residuals = rest * mp.matrix(t)
            assert error == pytest.approx(
                float(sum((residuals[n] / rest[n, n]) ** 2 for n in range(len(x))) / len(x)), rel=1e-4
            )


def test_the_evidence_and_posterior_on_bumps_are_the_textbook_ones():
    data = synthetic.sample(recipe(15))
    model = bayes.model_on(decompose_designs(data.x, data.t, DESIGNS, False), bayes.Prior("power", 2.0, 11.1))
    for level, design in enumerate(DESIGNS):
        phi = design(data.x).T
        density = stats.multivariate_normal(cov=np.eye(15) / 11.1 + phi @ phi.T / 2).logpdf(data.t)
        assert model.evidence.log_evidence[level] == pytest.approx(density)
        covariance, posterior = (
            np.linalg.inv(2 * np.eye(phi.shape[1]) + 11.1 * phi.T @ phi),
            model.posterior(level),
        )
        np.testing.assert_allclose(posterior.covariance, covariance, atol=1e-10)
        np.testing.assert_allclose(posterior.weights, 11.1 * covariance @ phi.T @ data.t, atol=1e-10)


@pytest.mark.parametrize("count", [1, 2, 6, 40])
@pytest.mark.parametrize("centred", [False, True])
def test_polynomials_given_as_designs_learn_the_same(count, centred):
    data, prior = synthetic.sample(recipe(count)), bayes.Prior()
    own = decompose(core.fit(data.x, data.t), (0, 1), centred=centred)
    general = decompose_designs(data.x, data.t, [partial(own.design, order) for order in range(10)], centred)
    results = []
    for model in (bayes.model_on(own, prior), bayes.model_on(general, prior)):
        interval, posterior = model.average().observation_interval(GRID), model.posterior(9)
        parts = [model.evidence.log_evidence, interval.low, interval.high, posterior.weights]
        results.append(
            np.concatenate([*parts, *posterior.samples(GRID), ridge.path(model.spectrum, 9, SOME).cv_mse])
        )
    np.testing.assert_allclose(*results, rtol=1e-5, atol=1e-7)


def test_a_basis_without_the_constant_is_refused():
    with pytest.raises(ValueError, match="constant"):
        decompose_designs(GRID, GRID, [lambda x: x[None]])


@pytest.mark.parametrize("method", [ridge, lasso])
def test_the_true_error_along_a_path_is_the_integral(method):
    data = synthetic.sample(recipe(12))
    path = method.path(decompose(core.fit(data.x, data.t), (0, 1), "power"), 9, SOME)
    wanted, _ = integrate.quad_vec(lambda x: (path.predict(x) - math.sin(math.tau * x)) ** 2, 0, 1)
    np.testing.assert_allclose(penalties.true_errors(path, recipe(12)), wanted + 0.09)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize(("count", "kind"), [(25, "gaussian"), (1100, "growing")])
def test_exact_bias_and_variance_match_the_smoother_matrix(centred, count, kind):
    source = recipe(count, kind)
    x, new = synthetic.inputs(source), (np.arange(2000) + 0.5) / 2000
    family = penalties.ridge_family(decompose_designs(x, x, DESIGNS, centred), 3, SOME)
    found, phi = resampling.expected(source, x, family), DESIGNS[3](x).T
    assert found.exact and family.knob.values == (3.0, -2.0, -8.0)
    for level, log_penalty in enumerate(family.knob.values):
        stiffness = phi.T @ phi + math.exp(log_penalty) * np.diag([not centred] + [1] * 24)
        smoother = DESIGNS[3](new).T @ np.linalg.solve(stiffness, phi.T)
        bias = smoother @ np.sin(math.tau * x) - np.sin(math.tau * new)
        assert found.bias_squared[level] == pytest.approx(np.mean(bias**2), rel=1e-2)
        assert found.variance[level] == pytest.approx(
            np.mean(smoother**2 @ synthetic.noise_sd(source, x) ** 2), rel=1e-3
        )


def test_many_targets_at_once_are_each_ones_own_ridge_fit():
    x, targets = synthetic.inputs(recipe(10)), np.random.default_rng(0).normal(size=(4, 10)) + 100
    spectra = [decompose(core.fit(x, t), (0, 1), "power") for t in targets]
    sweep = models.sweep(penalties.ridge_family(spectra[0], 9, SOME), x, targets)
    wanted = [ridge.path(spectrum, 9, SOME[::-1]).predict(GRID) for spectrum in spectra]
    np.testing.assert_allclose(sweep.predict_all(GRID), wanted, rtol=1e-9)


@pytest.mark.parametrize("make", [penalties.ridge_family, penalties.lasso_family])
def test_a_stronger_penalty_trades_variance_for_bias(make):
    x = np.linspace(0, 1, 25)
    family = make(decompose(core.fit(x, x)), 9, SOME)
    ensemble = resampling.resample(recipe(25), x, family, datasets=30)
    assert ensemble.curves(GRID, 1).shape == (30, 7)
    assert (np.diff(ensemble.measured.variance) > 0).all()
    assert ensemble.measured.bias_squared[0] > 10 * ensemble.measured.bias_squared[1]
