"""The posterior with learnt precisions, against brute-force integration and in simulations."""

import math
from pathlib import Path

import numpy as np
import pytest
from numpy.polynomial.legendre import legvander
from scipy import stats

from overfitlab import bayes, core
from overfitlab.bayes import Prior
from overfitlab.numerics import student

pytestmark = pytest.mark.filterwarnings("error")
UNIT = (0.0, 1.0)
GRID = np.array([0.0, 0.25, 0.6, 1.05])
LEARNT = [Prior(), Prior(centred=False), Prior("legendre", 2.0), Prior("legendre", None, 11.1)]


def sine(x):
    return np.sin(math.tau * x)


def noisy_sine(count):
    random = np.random.default_rng(count)
    x = random.uniform(size=count)
    return x, sine(x) + 0.3 * random.normal(size=count)


def gaussians(x, t, order, prior):
    """On a dense grid of λ and β: each probability, and the mean, curve variance and noise variance."""
    centred, phi, new = prior.is_centred, legvander(2 * x - 1, order), legvander(2 * GRID - 1, order)
    count = len(x) - centred
    signal = ((phi - centred * phi.mean(axis=0)) ** 2).sum() / count or 1.0
    rows = []
    for penalty in np.exp(np.arange(-16, 20, 0.05)):
        if prior.prior_precision:
            betas = np.array([prior.prior_precision / penalty])
        else:
            betas = (
                np.array([prior.noise_precision]) if prior.noise_precision else np.exp(np.arange(-6, 16, 0.1))
            )
        ridge = np.diag([0.0 if centred else penalty] + [penalty] * order)
        inverse = np.linalg.inv(ridge + phi.T @ phi)
        weights = inverse @ phi.T @ t
        misfit = ((t - phi @ weights) ** 2).sum() + weights @ ridge @ weights
        logs = count * np.log(betas) - betas * misfit + np.linalg.slogdet(inverse)[1]
        logs = (logs + (order + 1 - centred) * math.log(penalty)) / 2
        share = signal / (signal + penalty)
        means = np.tile(new @ weights, (len(betas), 1))
        variances = np.diag(new @ inverse @ new.T) / betas[:, None]
        rows.append((logs + math.log(share * (1 - share)), means, variances, 1 / betas[:, None]))
    logs, *rest = (np.concatenate(column) for column in zip(*rows, strict=True))
    odds = np.exp(logs - logs.max())
    return odds / odds.sum(), *rest


@pytest.mark.parametrize("prior", LEARNT)
@pytest.mark.parametrize(("count", "order"), [(6, 0), (6, 9), (10, 3), (10, 9), (60, 5)])
def test_moments_and_intervals_match_integration_over_both_precisions(prior, count, order):
    x, t = noisy_sine(count)
    posterior = bayes.model(core.fit(x, t), UNIT, prior).posterior(order)
    shares, means, variances, noise = gaussians(x, t, order, prior)
    found, mean = posterior.predict(GRID), shares @ means
    np.testing.assert_allclose((found.mean - mean) / found.curve_sd, 0, atol=2e-3)
    for sd, interval, variance in (
        (found.curve_sd, posterior.curve_interval(GRID), variances),
        (found.observation_sd, posterior.observation_interval(GRID), variances + noise),
    ):
        np.testing.assert_allclose(sd, np.sqrt(shares @ (variance + (means - mean) ** 2)), rtol=5e-3)
        for end, wanted in ((interval.low, 0.025), (interval.high, 0.975)):
            np.testing.assert_allclose(
                shares @ stats.norm.cdf(end, means, np.sqrt(variance)), wanted, atol=3e-4
            )
    new = legvander(2 * GRID - 1, order)
    np.testing.assert_allclose(new @ posterior.weights, found.mean, atol=1e-12)
    np.testing.assert_allclose(np.diag(new @ posterior.covariance @ new.T), found.curve_sd**2)


@pytest.mark.parametrize("prior", LEARNT)
@pytest.mark.parametrize("count", [3, 10, 200])
def test_samples_fall_outside_the_interval_at_its_stated_rate(prior, count):
    posterior = bayes.model(core.fit(*noisy_sine(count)), UNIT, prior).posterior(9)
    curves, interval = posterior.samples(GRID, 20_000), posterior.curve_interval(GRID)
    outside = [(curves < interval.low).mean(axis=0), (curves > interval.high).mean(axis=0)]
    np.testing.assert_allclose(outside, 0.025, atol=0.004)


@pytest.mark.parametrize("count", [2, 5, 6, 24, 300])
@pytest.mark.parametrize("prior", LEARNT)
def test_quick_intervals_agree_with_those_from_every_component(prior, count):
    model = bayes.model(core.fit(*noisy_sine(count)), UNIT, prior)
    for posterior in map(model.posterior, (1, 3, 9)):
        twice = bayes.Average([posterior] * 2, np.full(2, 0.5))
        exact = posterior.curve_interval(GRID), posterior.observation_interval(GRID)
        for quick in posterior.bands(GRID), (twice.curve_interval(GRID), twice.observation_interval(GRID)):
            for found, wanted in zip(quick, exact, strict=True):
                gaps = np.array([found.low - wanted.low, found.high - wanted.high])
                np.testing.assert_allclose(gaps / (wanted.high - wanted.low), 0, atol=3e-3)


def test_the_interval_of_the_average_holds_its_share_of_all_orders_samples():
    model = bayes.model(core.fit(*noisy_sine(12)), UNIT)
    interval = model.average().curve_interval(GRID)
    curves = np.array([model.posterior(order).samples(GRID, 20_000) for order in range(10)])
    for outside in (curves < interval.low, curves > interval.high):
        np.testing.assert_allclose(model.evidence.probabilities @ outside.mean(axis=1), 0.025, atol=0.004)


@pytest.mark.parametrize("freedom", [1, 2, 9, 200_000, math.inf])
def test_quantiles_of_wildly_uneven_mixtures(freedom):
    random = np.random.default_rng(0)
    shares = np.array([0.9, 0.06, 0.024, 0.016])
    centres, scales = random.normal(size=(2, 4, 500)) * 10 ** random.uniform(-3, 3, (2, 4, 500))
    low, high = student.mixture_interval(shares, centres, abs(scales), freedom)
    for end, wanted in ((low, 0.025), (high, 0.975)):
        np.testing.assert_allclose(
            shares @ stats.t.cdf(end, freedom, centres, abs(scales)), wanted, atol=7e-4
        )


def coverage(count, truth, noise, orders, even=False):
    """The share of new observations inside the interval of each order, and of the average."""
    random, inside = np.random.default_rng(count), []
    for _ in range(150 if count < 100 else 40):
        x = np.linspace(0, 1, count) if even else random.uniform(size=count)
        model = bayes.model(core.fit(x, truth(x) + noise * random.normal(size=count)), UNIT)
        new = random.uniform(size=50)
        t = truth(new) + noise * random.normal(size=50)
        intervals = [b.observation_interval(new) for b in (*map(model.posterior, orders), model.average())]
        inside.append([(interval.low < t) & (t < interval.high) for interval in intervals])
    return np.mean(inside, axis=(0, 2))


@pytest.mark.parametrize("count", [6, 10])
@pytest.mark.parametrize(
    ("truth", "noise", "even"),
    [(sine, 0.3, True), (sine, 0.3, False), (sine, 0.02, False), (np.zeros_like, 1.0, False)],
)
def test_intervals_cover_new_observations_from_six_points_up(count, truth, noise, even):
    assert coverage(count, truth, noise, (0, 1, 3, 5, 9), even).min() >= 0.92


@pytest.mark.parametrize(("truth", "orders"), [(sine, (3, 5, 9)), (np.zeros_like, (0, 1, 9))])
def test_intervals_are_no_wider_than_needed_on_many_points(truth, orders):
    np.testing.assert_allclose(coverage(200, truth, 0.3, orders), 0.95, atol=0.02)


def test_a_sample_that_order_nine_seems_to_fit_exactly_keeps_its_noise():
    x, t = np.loadtxt(Path(__file__).parent / "fixtures/narrow-interval.csv", delimiter=",", skiprows=1).T
    model = bayes.model(core.fit(x, t))
    assert model.evidence.noise_precisions[9] > 1e6
    for belief in (model.posterior(9), model.average()):
        interval = belief.observation_interval(x[1:-1])
        np.testing.assert_allclose((interval.high - interval.low) / 2, 0.65, atol=0.35)


@pytest.mark.parametrize("level", [0.0, 1e-30, 7.0])
def test_equal_targets_leave_no_doubt_in_any_units(level):
    model = bayes.model(core.fit(np.arange(8.0), np.full(8, level)))
    for belief in (model.posterior(5), model.average()):
        interval = belief.observation_interval(GRID)
        np.testing.assert_allclose([interval.low, interval.high], level, rtol=1e-12)
        np.testing.assert_allclose(belief.predict(GRID).observation_sd, 0, atol=1e-12 * level)


@pytest.mark.parametrize("order", [3, 9])
def test_noise_free_points_give_their_own_curve(order):
    x = np.linspace(0, 1, 20)
    interval = bayes.model(core.fit(x, x**3 - x)).posterior(order).observation_interval(GRID)
    np.testing.assert_allclose([interval.low, interval.high], [GRID**3 - GRID] * 2, atol=1e-6)


def test_order_zero_gives_the_classical_interval_of_a_mean():
    interval = bayes.model(core.fit([0.0, 1.0], [1.0, 3.0])).posterior(0).curve_interval(0.5)
    assert (interval.low, interval.high) == pytest.approx(stats.t.interval(0.95, 1, loc=2.0, scale=1.0))
