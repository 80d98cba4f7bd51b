"""The Bayesian fit and ridge, against the textbook's matrix formulas in 150-digit arithmetic."""

import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import BayesianRidge, Ridge, RidgeCV

from overfitlab import bayes, core, presets, ridge
from overfitlab.bayes import Prior
from overfitlab.dataset import InputError
from overfitlab.numerics.spectrum import decompose

pytestmark = pytest.mark.filterwarnings("error")
UNIT = (0.0, 1.0)
TEXTBOOK = Prior("power", 0.005, 11.1)
GRID = np.linspace(0, 1, 9)


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(150):
        yield


def sine(x, seed=0):
    return np.sin(math.tau * x) + 0.3 * np.random.default_rng(seed).normal(size=len(x))


LAYOUTS = {
    "ten": np.linspace(0, 1, 10),
    "thirty": np.random.default_rng(1).uniform(size=30),
    "outlier": np.append(np.linspace(0, 0.05, 14), 1.0),
    "repeats": np.array([0.0, 0.0, 0.3, 0.3, 0.3, 0.55, 0.8, 0.8, 1.0]),
    "dragged": np.append(np.linspace(0, 1, 27), 1.1),
}


def design(x, basis, order):
    polynomial = (lambda j, u: u**j) if basis == "power" else (lambda j, u: mp.legendre(j, 2 * u - 1))
    return mp.matrix([[polynomial(j, mp.mpf(u)) for j in range(order + 1)] for u in x])


def floats(values):
    return np.array([float(value) for value in values])


class Exact:
    """PRML 3.53, 3.54 and 3.86. When centred, w0 has a flat prior."""

    def __init__(self, x, t, basis, order, alpha, beta, centred):
        self.basis, self.order, self.beta = basis, order, mp.mpf(beta)
        self.phi, self.t = design(x, basis, order), mp.matrix(t.tolist())
        prior = mp.diag([0 if centred else alpha] + [alpha] * order)
        self.precision = prior + self.beta * self.phi.T * self.phi
        self.covariance = mp.inverse(self.precision)
        self.mean = self.covariance * (self.phi.T * self.t) * self.beta
        self.residuals = self.t - self.phi * self.mean
        energy = self.beta * mp.norm(self.residuals) ** 2 + (self.mean.T * prior * self.mean)[0]
        self.log_evidence = (
            float(
                (order + 1 - centred) * mp.log(alpha)
                + (len(x) - centred) * mp.log(self.beta / (2 * mp.pi))
                - energy
                - mp.log(mp.det(self.precision) / (len(x) * self.beta if centred else 1))
            )
            / 2
        )

    def curve(self, x):
        return floats(design(x, self.basis, self.order) * self.mean)

    def variances(self, x):
        rows = design(x, self.basis, self.order)
        spread = rows * self.covariance
        return [mp.fdot(spread[n, :], rows[n, :]) for n in range(len(x))]

    def loo(self, x):
        pairs = zip(self.residuals, self.variances(x), strict=True)
        return float(sum((residual / (1 - self.beta * v)) ** 2 for residual, v in pairs) / len(x))


@pytest.mark.parametrize("name", ["sine10", "sine80"])
def test_evidence_is_the_density_of_the_targets_and_peaks_at_three(name):
    data = presets.load(name)
    model = bayes.model(core.fit(data.x, data.t), UNIT, TEXTBOOK)
    for order, found in enumerate(model.evidence.log_evidence):
        phi = np.vander(data.x, order + 1)
        covariance = np.eye(len(phi)) / 11.1 + phi @ phi.T / 0.005
        assert found == pytest.approx(stats.multivariate_normal(cov=covariance).logpdf(data.t), abs=1e-7)
    assert model.best_order == 3


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize(("order", "centred"), [(0, True), (3, False), (12, True), (25, False)])
def test_posterior_bands_and_evidence_match_exact_arithmetic(layout, basis, order, centred):
    x = LAYOUTS[layout]
    t = sine(x) + 3
    model = bayes.model(core.fit(x, t, 25), UNIT, Prior(basis, 0.005, 11.1, centred))
    exact = Exact(x, t, basis, order, 0.005, 11.1, centred)
    posterior = model.posterior(order)
    found, variances = posterior.predict(GRID), floats(exact.variances(GRID))
    assert model.evidence.log_evidence[order] == pytest.approx(exact.log_evidence, abs=1e-8)
    np.testing.assert_allclose(posterior.weights, floats(exact.mean), atol=1e-8)
    np.testing.assert_allclose(found.mean, exact.curve(GRID), atol=1e-8)
    np.testing.assert_allclose(found.curve_sd, np.sqrt(variances), rtol=1e-8)
    np.testing.assert_allclose(found.observation_sd, np.sqrt(variances + 1 / 11.1), rtol=1e-8)
    np.testing.assert_allclose(
        posterior.curve_interval(GRID).high, stats.norm.ppf(0.975, found.mean, found.curve_sd)
    )
    assert posterior.degrees_of_freedom == pytest.approx(11.1 * float(sum(exact.variances(x))))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize(("order", "centred"), [(9, True), (25, False)])
def test_ridge_is_accurate_over_the_whole_slider(layout, basis, order, centred):
    x = LAYOUTS[layout]
    t = sine(x)
    spectrum = decompose(core.fit(x, t, 25), UNIT, basis, centred)
    path = ridge.path(spectrum, order)
    for index in (0, 16, 40):
        log_penalty = path.log_penalties[index]
        exact = Exact(x, t, basis, order, mp.exp(log_penalty), 1, centred)
        found, curve = ridge.ridge(spectrum, order, log_penalty), exact.curve(GRID)
        error = float(mp.norm(exact.residuals) ** 2) / len(x)
        np.testing.assert_allclose(found.predict(GRID), curve, atol=5e-6 * abs(curve).max())
        assert found.training_mse == pytest.approx(error, rel=1e-6, abs=1e-30)
        assert path.training_mse[index] == pytest.approx(error, rel=1e-6, abs=1e-30)
        assert path.cv_mse[index] == pytest.approx(exact.loo(x), rel=1e-4)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("count", [40, 3000])
def test_ridge_and_its_path_match_scikit_learn(centred, count):
    x = np.append(np.random.default_rng(2).uniform(1990, 2020, count), 2080.0)
    t = sine(x / 30) + 5
    features = np.vander((x - 1990) / 30, 6, increasing=True)[:, centred:]
    spectrum = decompose(core.fit(x, t), (1990, 2020), "power", centred)
    theirs = Ridge(alpha=math.exp(-3), fit_intercept=centred).fit(features, t)
    ours = ridge.ridge(spectrum, 5, -3.0)
    np.testing.assert_allclose(ours.weights[centred:], theirs.coef_, rtol=1e-7)
    np.testing.assert_allclose(ours.predict(x), theirs.predict(features), rtol=1e-7)

    path = ridge.path(spectrum, 5, np.arange(-6.0, 8.0))
    search = RidgeCV(np.exp(path.log_penalties), fit_intercept=centred, store_cv_results=True, gcv_mode="svd")
    np.testing.assert_allclose(path.cv_mse, search.fit(features, t).cv_results_.mean(axis=0), rtol=1e-5)
    assert path.best_mse <= path.cv_mse.min()
    search.set_params(alphas=[math.exp(path.best_log_penalty)])
    assert path.best_mse == pytest.approx(search.fit(features, t).cv_results_.mean(), rel=1e-5)
    np.testing.assert_allclose(path.weights[3], ours.weights)


@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize("count", [6, 10, 30])
def test_the_best_penalty_is_the_lowest_point_of_a_fine_grid(basis, count):
    fine = np.linspace(-40, 10, 5001)
    for seed in range(25):
        x = np.random.default_rng(seed).uniform(size=count)
        spectrum = decompose(core.fit(x, sine(x, seed)), UNIT, basis, centred=bool(seed % 2))
        found, errors = ridge.path(spectrum, 9), ridge.path(spectrum, 9, fine).cv_mse
        assert 0.95 < found.best_mse / errors.min() < 1.001
        # Where the error is flat, any place on the floor is as good as the others.
        assert abs(fine[errors <= errors.min() * (1 + 1e-8)] - found.best_log_penalty).min() < 0.05


def test_the_best_penalty_of_the_textbook_example():
    data = presets.load("sine10")
    path = ridge.path(bayes.model(core.fit(data.x, data.t), UNIT, TEXTBOOK).spectrum, 9)
    assert round(path.best_log_penalty, 1) == -4.7


def test_the_posterior_mean_is_ridge_at_alpha_over_beta():
    x = LAYOUTS["thirty"]
    model = bayes.model(core.fit(x, sine(x)), prior=Prior("legendre", 2.0, 11.1, centred=True))
    posterior = model.posterior(7)
    same = ridge.ridge(model.spectrum, 7, math.log(posterior.prior_precision / posterior.noise_precision))
    np.testing.assert_allclose(same.predict(GRID), posterior.predict(GRID).mean, atol=1e-12)


def test_bands_cover_at_their_stated_rate_on_data_drawn_from_the_prior():
    random, x, new = np.random.default_rng(3), np.linspace(0, 0.6, 8), np.array([0.9])
    inside = []
    for _ in range(1500):
        curve = np.polynomial.Polynomial(random.normal(size=5) / math.sqrt(0.5))
        noise = random.normal(size=9) / 2
        model = bayes.model(core.fit(x, curve(x) + noise[:8], 4), UNIT, Prior("power", 0.5, 4.0))
        found = model.posterior(4).predict(new)
        gap = curve(new) - found.mean
        inside.append([abs(gap) < 1.96 * found.curve_sd, abs(gap + noise[8]) < 1.96 * found.observation_sd])
    np.testing.assert_allclose(np.mean(inside, axis=0), 0.95, atol=0.015)


def test_bands_fan_out_over_a_gap():
    x = np.linspace(0, 1, 60)
    t, kept = sine(x), abs(x - 0.5) > 0.25
    whole, holed = (bayes.model(core.fit(x[k], t[k]), UNIT).posterior(9) for k in (slice(None), kept))
    assert holed.predict(0.5).curve_sd > 2 * whole.predict(0.5).curve_sd


@pytest.mark.parametrize("centred", [False, True])
def test_samples_follow_the_posterior(centred):
    x = LAYOUTS["repeats"]
    posterior = bayes.model(core.fit(x, sine(x)), UNIT, Prior("power", 0.005, 11.1, centred)).posterior(7)
    curves, found = posterior.samples(GRID, 4000), posterior.predict(GRID)
    np.testing.assert_allclose((curves.mean(axis=0) - found.mean) / found.curve_sd, 0, atol=0.06)
    np.testing.assert_allclose(curves.std(axis=0), found.curve_sd, rtol=0.04)


@pytest.mark.parametrize("prior", [TEXTBOOK, Prior("legendre", 1.0, 11.1, centred=True), Prior()])
def test_samples_move_smoothly_while_a_point_crosses_the_others(prior):
    x = np.linspace(0, 1, 10)
    t, frames = sine(x), []
    for place in np.linspace(0, 1.05, 400):
        moved = core.fit(np.append(place, x[1:]), t)
        frames.append(bayes.model(moved, UNIT, prior).posterior(6).samples(GRID[1:]))
    assert abs(np.diff(frames, axis=0)).max() < 0.15


@pytest.mark.parametrize("prior", [TEXTBOOK, Prior("power"), Prior("legendre")])
@pytest.mark.parametrize("layout", ["thirty", "repeats"])
def test_the_average_has_the_mean_and_variance_of_the_mixture(prior, layout):
    x = LAYOUTS[layout]
    model = bayes.model(core.fit(x, sine(x) + 2), UNIT, prior)
    shares = np.exp(model.evidence.log_evidence)
    shares /= shares.sum()
    np.testing.assert_allclose(model.evidence.probabilities, shares)
    parts = [model.posterior(order).predict(GRID) for order in range(10)]
    found, mean = model.average().predict(GRID), shares @ [part.mean for part in parts]
    np.testing.assert_allclose(found.mean, mean, atol=1e-9)
    for name in ("curve_sd", "observation_sd"):
        variance = shares @ [getattr(part, name) ** 2 + (part.mean - mean) ** 2 for part in parts]
        np.testing.assert_allclose(getattr(found, name), np.sqrt(variance), rtol=1e-8)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize(("alpha", "beta"), [(None, None), (0.005, None), (None, 11.1)])
def test_learning_finds_the_highest_evidence(layout, basis, alpha, beta):
    x = LAYOUTS[layout]
    t = sine(x)
    found = bayes.model(core.fit(x, t), UNIT, Prior(basis, alpha, beta)).evidence
    # Brute force on the targets' own covariance, I/β + ΦΦᵀ/α, in contrasts that ignore the mean.
    contrasts = np.linalg.svd(np.ones((len(x), 1)))[0][:, 1:].T
    for order in (1, 3, 6, 9):
        vectors, values, _ = np.linalg.svd(contrasts @ np.array(design(x, basis, order).tolist(), float))
        values = np.pad(values, (0, len(vectors) - len(values)))
        squares = (vectors.T @ contrasts @ t) ** 2

        def log_density(alphas, betas, values=values, squares=squares):
            variances = 1 / np.reshape(betas, (-1, 1, 1)) + values**2 / np.reshape(alphas, (-1, 1))
            return -(np.log(math.tau * variances) + squares / variances).sum(axis=-1) / 2

        rivals = log_density(alpha or np.exp(np.arange(-25, 15, 0.1)), beta or np.exp(np.arange(-3, 9, 0.1)))
        own = log_density(found.prior_precisions[order], found.noise_precisions[order]).item()
        assert found.log_evidence[order] == pytest.approx(own, abs=1e-6)
        assert own > rivals.max() - 1e-4


@pytest.mark.parametrize("given_alpha", [False, True])
def test_learning_agrees_with_scikit_learn_on_many_points(given_alpha):
    x = np.linspace(0, 1, 50_000)
    t = sine(x)
    theirs = BayesianRidge(tol=1e-10).fit(np.polynomial.legendre.legvander(2 * x - 1, 5)[:, 1:], t)
    prior = Prior("legendre", theirs.lambda_ if given_alpha else None)
    model = bayes.model(core.fit(x, t), UNIT, prior)
    # scikit-learn does not count the degree of freedom that the mean takes.
    assert model.evidence.noise_precisions[5] == pytest.approx(theirs.alpha_ * (1 - 1 / len(x)), rel=1e-5)
    assert model.evidence.prior_precisions[5] == pytest.approx(theirs.lambda_, rel=1e-3)
    assert model.posterior(5).noise_precision == pytest.approx(theirs.alpha_, rel=1e-3)
    np.testing.assert_allclose(model.posterior(5).weights[1:], theirs.coef_, atol=1e-4)


def test_holding_the_typical_values_changes_little():
    x = LAYOUTS["thirty"]
    fit = core.fit(x, 1e6 * sine(x) + 1e8)
    learnt = bayes.model(fit).posterior(5)
    alpha, beta = learnt.prior_precision, learnt.noise_precision
    assert learnt.penalty == pytest.approx(alpha / beta)
    for held in ((alpha, beta), (alpha, None), (None, beta)):
        posterior = bayes.model(fit, prior=Prior("legendre", *held, centred=True)).posterior(5)
        np.testing.assert_allclose(posterior.predict(GRID).mean, learnt.predict(GRID).mean, atol=5e4, rtol=0)


@given(
    seed=st.integers(0, 1000),
    count=st.integers(2, 40),
    basis=st.sampled_from(["power", "legendre"]),
    x_unit=st.sampled_from([1e-200, 1e-3, 365.25, 1e200]),
    t_unit=st.sampled_from([1e-90, -1.0, 1e6, 1e90]),
    shift=st.sampled_from([0.0, -7.0, 2000.0]),
)
def test_units_and_offsets_change_no_learnt_choice(seed, count, basis, x_unit, t_unit, shift):
    x = np.random.default_rng(seed).uniform(size=count)
    t = sine(x, seed)
    plain = bayes.model(core.fit(x, t), prior=Prior(basis))
    moved = bayes.model(core.fit((x + shift) * x_unit, (t - shift) * t_unit), prior=Prior(basis))
    assert moved.best_order == plain.best_order
    np.testing.assert_allclose(moved.evidence.probabilities, plain.evidence.probabilities, atol=1e-6)
    np.testing.assert_allclose(moved.evidence.penalties, plain.evidence.penalties, rtol=1e-2)
    before, after = plain.average().predict(x), moved.average().predict((x + shift) * x_unit)
    np.testing.assert_allclose(after.mean / t_unit + shift, before.mean, atol=1e-4)
    np.testing.assert_allclose(after.observation_sd / abs(t_unit), before.observation_sd, rtol=1e-4)
    before = plain.posterior(9).observation_interval(x)
    after = moved.posterior(9).observation_interval((x + shift) * x_unit)
    np.testing.assert_allclose((after.high - after.low) / abs(t_unit), before.high - before.low, rtol=1e-4)


AWKWARD = {
    "one point": ([0.5], [2.0]),
    "two points": ([0.0, 1.0], [1.0, 3.0]),
    "equal x": ([0.5] * 4, [1.0, 2.0, 3.0, 5.0]),
    "constant": (GRID, [7.0] * 9),
    "zero": (GRID, [0.0] * 9),
    "noise-free": (GRID, GRID**3 - GRID),
    "huge": (GRID, 1e100 * GRID**2),
    "tiny": (GRID, 1e-100 * GRID**2),
    "far outside": (np.append(GRID, [-1e300, 1e30]), sine(np.arange(11.0))),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("max_order", [0, 1, 25])
@pytest.mark.parametrize(
    "prior",
    [Prior(), Prior("power", centred=False), Prior("power", 0.005), Prior("power", None, 11.1), TEXTBOOK],
)
def test_awkward_data_gives_every_number_that_exists(case, max_order, prior):
    x, t = AWKWARD[case]
    model = bayes.model(core.fit(x, t, max_order), UNIT, prior)
    posterior, path = model.posterior(max_order), ridge.path(model.spectrum, max_order)
    results = [*vars(model.evidence).values(), posterior.weights, path.training_mse, path.weights]
    results += [posterior.prior_precision, posterior.noise_precision, posterior.degrees_of_freedom]
    spreads, deviations = [posterior.samples(GRID)], [posterior.covariance.diagonal()]
    for belief in (posterior, model.average()):
        found, curve, new = (
            belief.predict(GRID),
            belief.curve_interval(GRID),
            belief.observation_interval(GRID),
        )
        results.append(found.mean)
        spreads += [curve.low, curve.high, new.low, new.high]
        deviations += [found.curve_sd, found.observation_sd]
    assert all(np.isfinite(result).all() for result in results)
    if model.spectrum.freedom == 0 and prior.noise_precision is None:
        assert all(np.isnan(result).all() for result in spreads + deviations)
    else:
        assert all(np.isfinite(spread).all() for spread in spreads)
        heavy = model.spectrum.freedom <= 2 and prior.prior_precision is prior.noise_precision is None
        assert all((np.isinf if heavy else np.isfinite)(deviation).all() for deviation in deviations)
    # Without the only point, nothing sets a free constant.
    if case == "one point" and prior.is_centred:
        assert np.isnan(path.cv_mse).all()
        assert path.best_log_penalty is None
    else:
        assert np.isfinite(path.cv_mse).all()


@pytest.mark.parametrize("basis", ["power", "legendre"])
@pytest.mark.parametrize(
    ("case", "order"), [("constant", 0), ("noise-free", 3), ("equal x", 0), ("one point", 0)]
)
def test_learning_picks_the_simplest_order_that_explains_everything(basis, case, order):
    assert bayes.model(core.fit(*AWKWARD[case]), prior=Prior(basis)).best_order == order


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        (("fourier",), "basis"),
        (("power", 0.0), "prior precision"),
        (("power", None, math.nan), "noise precision"),
        (("power", 1e200, 1e-200), "ratio"),
        (("power", None, 1e280), "scale of these targets"),
    ],
)
def test_an_unusable_prior_is_refused_with_its_cause(prior, cause):
    with pytest.raises(InputError, match=cause):
        bayes.model(core.fit(GRID, sine(GRID)), UNIT, Prior(*prior))
