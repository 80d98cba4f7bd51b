"""Repeated samples and the bootstrap, against plain loops of refits."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.polynomial import Polynomial

from overfitlab import bootstrap, core, resampling, synthetic
from overfitlab.dataset import InputError, Recipe

pytestmark = pytest.mark.filterwarnings("error")
# Midpoints, for means over [0, 1].
GRID = (np.arange(2000) + 0.5) / 2000


def drawn(recipe, x, seed, datasets):
    return np.vstack([t for t in resampling.draws(recipe, x, seed, datasets, True) if t is not None])


@pytest.mark.parametrize("count", [10, 6000])
def test_curves_bias_and_variance_match_a_refit_of_each_dataset(count):
    recipe = Recipe(count=count, spacing="random")
    x = synthetic.inputs(recipe)
    ensemble, targets = resampling.resample(recipe, x, seed=4), drawn(recipe, x, 4, 200)
    assert len({t.item(0) for t in targets}) == 200
    for order in (0, 3, 6):
        curves = np.array([Polynomial.fit(x, t, order)(GRID) for t in targets])
        bias = curves.mean(axis=0) - synthetic.truth(recipe, GRID)
        np.testing.assert_allclose(ensemble.curves(GRID, order), curves, atol=1e-8)
        np.testing.assert_allclose(ensemble.mean_curve(GRID, order), curves.mean(axis=0), atol=1e-8)
        assert ensemble.measured.bias_squared[order] == pytest.approx(np.mean(bias**2), rel=1e-3)
        assert ensemble.measured.variance[order] == pytest.approx(curves.var(axis=0).mean(), rel=1e-3)


@pytest.mark.parametrize("noise_kind", ["gaussian", "growing"])
@pytest.mark.parametrize("function", ["sine", "step", "cubic"])
def test_the_parts_add_up_to_an_independently_simulated_test_error(function, noise_kind):
    recipe = Recipe(function, 15, 0.5, noise_kind)
    x, random, repeats = synthetic.inputs(recipe), np.random.default_rng(0), 40_000

    def observe(x):
        return synthetic.truth(recipe, x) + synthetic.noise_sd(recipe, x) * random.normal(size=x.shape)

    targets = observe(np.repeat(x[:, None], repeats, axis=1))
    exact, measured = resampling.expected(recipe, x), resampling.resample(recipe, x).measured
    for order in (0, 3, 9):
        new = random.uniform(*synthetic.domain(recipe), (5, repeats))
        simulated = np.mean((np.polyval(np.polyfit(x, targets, order), new) - observe(new)) ** 2)
        assert exact.total[order] == pytest.approx(simulated, rel=0.02)
        assert measured.total[order] == pytest.approx(simulated, rel=0.1)


def test_the_map_shows_that_more_points_tame_a_high_order():
    errors = resampling.error_map(Recipe())
    ten, eighty = (errors[resampling.COUNTS.index(count)] for count in (10, 80))
    np.testing.assert_array_equal(ten, resampling.expected(Recipe(), np.linspace(0, 1, 10)).total)
    assert ten[9] > 2 * ten[3]
    assert eighty[9] < 1.1 * eighty[3]
    np.testing.assert_array_equal(np.isnan(errors), np.arange(10) >= np.array(resampling.COUNTS)[:, None])


def test_undetermined_orders_repeat_the_highest_curve_and_have_no_score():
    ensemble = resampling.resample(Recipe(), [0.1, 0.1, 0.5, 0.9])
    np.testing.assert_array_equal(ensemble.curves(GRID, 9), ensemble.curves(GRID, 2))
    np.testing.assert_array_equal(np.isnan(ensemble.measured.total), np.arange(10) > 2)


def test_only_the_given_seed_changes_the_datasets():
    x = np.linspace(0, 1, 10)
    first = resampling.resample(Recipe(), x, seed=1).curves(x, 3)
    np.testing.assert_array_equal(
        resampling.resample(replace(Recipe(), seed=9), x, seed=1).curves(x, 3), first
    )
    assert (resampling.resample(Recipe(), x, seed=2).curves(x, 3) != first).all()


@pytest.mark.parametrize("count", [None, 25])
def test_the_bootstrap_matches_a_refit_of_each_sample(count):
    data = synthetic.sample(Recipe(count=40))
    found = bootstrap.bootstrap(data.x, data.t, seed=3, count=count)
    samples = list(bootstrap.draws(data.x, data.t, count or 40, seed=3, datasets=200))
    assert set(map(tuple, np.hstack(samples).T)) == set(zip(data.x, data.t, strict=True))
    curves = np.array([Polynomial.fit(x, t, 4)(GRID) for x, t in samples])
    np.testing.assert_allclose(found.curves(GRID, 4), curves, atol=1e-9)
    np.testing.assert_allclose(found.mean_curve(GRID, 4), curves.mean(axis=0), atol=1e-9)
    assert found.variance[4] == pytest.approx(curves.var(axis=0).mean(), rel=1e-3)
    assert found.variance[0] == pytest.approx(data.t.var() / (count or 40), rel=0.25)


def test_the_bootstrap_counts_the_samples_that_determine_each_order():
    found = bootstrap.bootstrap([0, 1, 2], [1, 0, 2])
    assert found.determined[0] == 200
    assert found.determined[2] == pytest.approx(200 * 6 / 27, abs=15)
    np.testing.assert_array_equal(np.isnan(found.variance), np.arange(10) > 2)


def test_long_jobs_report_rising_progress():
    x = np.linspace(0, 1, 2 * core.BLOCK)
    for work in (
        resampling.resample.start(Recipe(), x, 3),
        resampling.error_map.start(Recipe(), 3),
        bootstrap.bootstrap.start(x, x, 3, 0, datasets=20),
    ):
        shares = np.array([0.0, *filter(None, work), 1.0])
        assert len(shares) > 20
        assert (np.diff(shares) > -1e-12).all()


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="number of datasets"):
        resampling.resample(Recipe(), [0.0], datasets=1)
    with pytest.raises(InputError, match="so far out"):
        resampling.resample(Recipe("cubic"), [0.0, 1e200])
    with pytest.raises(InputError, match="from 1 to"):
        bootstrap.bootstrap([0.0], [0.0], count=0)
