import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats

from overfitlab import core, synthetic
from overfitlab.dataset import InputError, Recipe

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("function", "values"),
    [
        ("sine", [1, -1]),
        ("cubic", [0.53125, -0.78125]),
        ("runge", [16 / 41, 16 / 241]),
        ("step", [-1, 1]),
        ("line", [-0.5, 0.5]),
    ],
)
def test_functions_have_their_known_values(function, values):
    assert_allclose(synthetic.truth(Recipe(function), np.array([0.25, 0.75])), values)


def test_every_recipe_is_repeatable_and_stays_in_its_domain():
    choices = synthetic.FUNCTIONS, synthetic.NOISE_KINDS, synthetic.SPACINGS, (1, 50)
    for function, kind, spacing, count in itertools.product(*choices):
        recipe = Recipe(function, count, 0.2, kind, spacing, seed=4)
        sample = synthetic.sample(recipe)
        low, high = synthetic.domain(recipe)
        assert sample.x.shape == sample.t.shape == (count,)
        assert low <= sample.x.min() <= sample.x.max() <= high
        assert sample.about.recipe == recipe
        assert_array_equal(sample.t, synthetic.sample(recipe).t)


def test_a_larger_random_sample_keeps_the_earlier_points():
    small, large = (synthetic.sample(Recipe(count=n, noise_kind="heavy", spacing="random")) for n in (9, 30))
    assert_allclose([small.x, small.t], [large.x[:9], large.t[:9]], rtol=1e-14)


@pytest.mark.parametrize("kind", synthetic.NOISE_KINDS)
def test_noise_has_the_stated_level_and_distribution(kind):
    recipe = Recipe("cubic", noise=1.5, noise_kind=kind)
    x = np.linspace(-2, 2, 10_000)
    sd = synthetic.noise_sd(recipe, x)
    assert math.sqrt(np.mean(sd**2)) == pytest.approx(1.5, rel=1e-3)
    law = stats.t(3, scale=3**-0.5) if kind == "heavy" else stats.norm()
    assert stats.kstest(synthetic.standard_noise(kind, 0, "a", (30_000,)), law.cdf).pvalue > 0.01
    data = synthetic.sample(Recipe("cubic", len(x), noise=1.5, noise_kind=kind))
    assert stats.kstest((data.t - synthetic.truth(recipe, x)) / sd, law.cdf).pvalue > 0.01


def test_growing_noise_rises_tenfold_and_is_level_outside_the_domain():
    sd = synthetic.noise_sd(Recipe(noise_kind="growing"), np.array([-5, 0, 0.5, 1, 5]))
    assert_allclose(sd / sd[0], [1, 1, 5.5, 10, 10])


@pytest.mark.parametrize("function", synthetic.FUNCTIONS)
def test_true_error_matches_adaptive_integration(function):
    recipe = Recipe(function, 40, spacing="random")
    sample = synthetic.sample(recipe)
    fit = core.fit(sample.x, sample.t, 25)
    low, high = synthetic.domain(recipe)

    def squared_gap(x, order):
        return (fit.predict(x, order) - synthetic.truth(recipe, np.array(x))) ** 2

    for order in (0, 3, 25):
        area, _ = integrate.quad(squared_gap, low, high, args=(order,), points=[(low + high) / 2])
        assert synthetic.true_errors(fit, recipe)[order] == pytest.approx(area / (high - low) + 0.09, 1e-8)


def test_true_error_leaves_out_undetermined_orders():
    errors = synthetic.true_errors(core.fit([0, 1], [-1, 1], 3), Recipe("line", noise=0.5))
    assert_allclose(errors, [1 / 3 + 0.25, 0.25, np.nan, np.nan])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"function": "tan"}, "no function called “tan”"),
        ({"noise_kind": "pink"}, "no kind of noise"),
        ({"spacing": "log"}, "no spacing"),
        ({"count": 0}, "from 1 to 200,000"),
        ({"count": 10**9}, "from 1 to 200,000"),
        ({"noise": -1}, "noise level"),
        ({"noise": math.nan}, "noise level"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        synthetic.sample(Recipe(**fields))
