"""What every family in the registry must do. Its short cuts are held to plain refitting."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from overfitlab import bootstrap, models, picks, resampling, splits, synthetic, validation
from overfitlab.cross_validation import k_fold, leave_one_out
from overfitlab.dataset import InputError, Recipe
from overfitlab.models import MODELS, network
from overfitlab.prediction import predict_interval, predict_intervals
from overfitlab.work import pausable

from .. import exact

pytestmark = pytest.mark.filterwarnings("error")
RANDOM = np.random.default_rng(0)
LAYOUTS = {
    "even": np.linspace(0, 1, 10),
    "random": (np.arange(24) + RANDOM.uniform(0, 0.8, 24))[RANDOM.permutation(24)] / 24,
    "repeats": RANDOM.integers(0, 7, 20) / 6,
    "one input": np.full(4, 0.5),
    "two points": np.array([0.0, 1.0]),
}
GRID = np.linspace(0.1, 0.9, 19)
every_layout = pytest.mark.parametrize("layout", LAYOUTS)


@pytest.fixture(params=[name for name in MODELS if name != "code"])
def name(request, monkeypatch):
    monkeypatch.setattr(network, "STEPS", (1, 10, 30))
    return request.param


def points(layout):
    x = LAYOUTS[layout]
    return x, np.sin(6 * x) + 0.3 * np.random.default_rng(1).normal(size=len(x))


def fitted(name, x, t):
    return models.sweep(models.build(name, x), x, t)


def refitted_errors(family, x, t, numbers):
    errors = []
    for fold in range(numbers.max() + 1):
        held = numbers == fold
        sweep = models.sweep(family.rebuild(x[~held]), x[~held], t[~held])
        shifts = (-1e-10, 1e-10) if "jumps" in family.offers else (0,)
        squares = np.mean([(sweep.predict_all(x[held] + shift) - t[held]) ** 2 for shift in shifts], axis=0)
        errors.append(np.where(sweep.determined, squares.mean(axis=1), np.nan))
    return np.where(np.isnan(errors).any(axis=0), np.nan, errors)


def test_the_registry_loads_no_family():
    code = "import sys, overfitlab.models; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {f"overfitlab.models.{name.replace('-', '_')}" for name in MODELS} & set(loaded.split())


def test_moving_the_slider_gives_an_equal_family(name):
    x = LAYOUTS["random"]
    family = models.build(name, x, 10 if name == "network" else None)
    assert len({models.build(name, x.copy(), level) for level in family.knob.values} | {family}) == 1


@pytest.mark.parametrize("count", [0, 1, 30])
def test_any_allowed_level_joins_the_knob_and_others_are_refused(name, count):
    x, knob = np.linspace(0, 1, count), MODELS[name].knob
    for level in (knob.low, knob.default, knob.high):
        values = models.build(name, x, level).knob.values
        assert level in values and list(values) in (sorted(set(values)), sorted(set(values))[::-1])
    for level in (knob.low - 1, knob.high + 1, np.nan):
        with pytest.raises(InputError, match=knob.name):
            models.build(name, x, level)


def test_bad_requests_are_refused(name):
    x = np.linspace(0, 1, MODELS[name].most_points + 1)
    with pytest.raises(InputError, match=f"at most {len(x) - 1:,} points"):
        fitted(name, x, x)
    with pytest.raises(InputError, match="finite"):
        fitted(name, x[:2], [0, np.nan])
    with pytest.raises(InputError, match="no option"):
        models.build(name, x, colour=1)
    with pytest.raises(InputError, match="no model"):
        models.build(name.upper(), x)


@every_layout
def test_every_way_to_a_curve_agrees(name, layout):
    x, t = points(layout)
    sweep = fitted(name, x, t)
    family, curves = sweep.family, sweep.predict_all(GRID)
    assert curves.shape == (len(family.knob.values), len(GRID))
    assert np.isfinite(curves[:, 4:-4]).all()
    assert_array_equal(sweep.compact().predict_all(GRID), curves)
    assert_allclose(validation.training_rss(sweep), ((sweep.predict_all(x) - t) ** 2).sum(axis=1), atol=1e-9)
    for index, curve in enumerate(curves):
        assert_allclose(sweep.predict(GRID, index), curve, atol=1e-9)
        if "one level" in family.offers:
            assert_allclose(models.sweep(family.only(index), x, t).predict(GRID, 0), curve, atol=1e-9)
        if family.slow_alone:
            alone = models.sweep(family.only(index), x, t)
            assert_array_equal(alone.predict(GRID, 0), sweep.predict(GRID, index))


@every_layout
@pytest.mark.parametrize("folds", [2, 4, 100])
def test_cross_validation_equals_refitting(name, layout, folds):
    x, t = points(layout)
    sweep, numbers = fitted(name, x, t), splits.fold_numbers(len(x), min(folds, len(x)), 0)
    wanted = refitted_errors(sweep.family, x, t, numbers)
    assert_allclose(k_fold(sweep, numbers).fold_errors, wanted, rtol=1e-6)


def test_many_points_are_handled_in_blocks(name):
    data = synthetic.sample(Recipe(count=min(MODELS[name].most_points // 2, 9000), spacing="random"))
    sweep, numbers = fitted(name, data.x, data.t), splits.fold_numbers(len(data.x), 2, 0).copy()
    assert len(list(k_fold.start(sweep, numbers))) > 5
    numbers[[data.x.argmin(), data.x.argmax()]] = 0  # Fold 1 then has the range of all the points.
    expected = refitted_errors(sweep.family, data.x, data.t, numbers)
    tolerance = 5e-3 if name == "spline" else 1e-6  # So many points leave its knots where they are.
    assert_allclose(k_fold(sweep, numbers).fold_errors, expected, rtol=tolerance)
    squares = (sweep.predict_all(data.x) - data.t) ** 2
    assert_allclose(validation.training_rss(sweep), squares.sum(axis=1), rtol=1e-6, atol=1e-9)
    if "leave-one-out" in sweep.family.offers:
        refit = models.sweep(sweep.family, data.x[:-1], data.t[:-1])
        wanted = validation.held_out_rss(refit, data.x[-1:], data.t[-1:])
        assert_allclose(leave_one_out(sweep).fold_errors[-1], wanted, rtol=1e-6)


@every_layout
def test_the_extras_of_a_linear_fit_follow_from_fits_to_single_spikes(name, layout):
    x, t = points(layout)
    x, t = x[:12], t[:12]
    sweep, noise_sd = fitted(name, x, t), 1 + x
    family, known = sweep.family, sweep.determined
    spikes = [models.sweep(family, x, spike) for spike in np.eye(len(x))]
    curves = np.array([spike.predict_all(GRID) for spike in spikes])
    if "many targets" in family.offers:
        together = models.sweep(family, x, np.eye(len(x)))
        assert_allclose(together.predict_all(GRID), curves, rtol=1e-6, atol=1e-8)
        assert_allclose(together.predict(GRID, 1), curves[:, 1], atol=1e-8)
        for numbers in (np.arange(len(x)), np.arange(len(x)) % 2):
            wanted = [k_fold(spike, numbers).mean for spike in spikes]
            assert_allclose(k_fold(together, numbers).mean[:, :8], np.array(wanted)[:, :8], 1e-6, 1e-12)
    if "variance" in family.offers:
        found = pausable(sweep.variance)(GRID, noise_sd)
        assert_allclose(found[known], np.tensordot(noise_sd**2, curves**2, 1)[known], rtol=1e-6)
    if "freedom" in family.offers:
        trace = sum(spike.predict_all(x)[:, n] for n, spike in enumerate(spikes))
        assert_allclose(sweep.degrees_of_freedom, trace, rtol=1e-6)


@pytest.mark.parametrize("name", ["tree", "gp"])
@pytest.mark.parametrize("count", [40, 170])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_refits_made_together_equal_those_made_alone(name, count, noise):
    draws = np.random.default_rng(count)
    x = draws.integers(0, 3 * count, count) / (3 * count)
    sets = np.sin(6 * x) + noise * draws.normal(size=(2, count))
    together = fitted(name, x, sets)
    errors = leave_one_out(together).fold_errors
    for n, t in enumerate(sets):
        alone = fitted(name, x, t)
        assert_allclose(together.predict_all(GRID)[n], alone.predict_all(GRID), atol=1e-6)
        assert_allclose(errors[n], refitted_errors(alone.family, x, t, np.arange(count)), 1e-5, 1e-12)
        if "evidence" in alone.family.offers:
            assert_allclose(together.log_evidence[n], alone.log_evidence, rtol=1e-6)


@pytest.mark.parametrize("name", ["tree", "neighbours"])
@pytest.mark.parametrize("wild", [1e12, -1e20, 9.97e36])
@pytest.mark.parametrize("place", [0, 7])
def test_a_wild_target_spoils_only_the_curve_near_it(name, wild, place):
    x, t = np.arange(60.0), np.random.default_rng(0).normal(size=60)
    tame = fitted(name, x, np.where(x == place, np.sign(wild) * 1e5, t))
    sweep = fitted(name, x, np.where(x == place, wild, t))
    assert_allclose(sweep.predict_all(x[30:])[3:], tame.predict_all(x[30:])[3:], atol=1e-9)
    assert_allclose(leave_one_out(sweep).fold_errors[30:, 3:], leave_one_out(tame).fold_errors[30:, 3:], 1e-6)


def test_a_missing_input_has_no_prediction(name):
    assert predict_interval(fitted(name, *points("even")), 0, np.nan).value is None


def test_one_point_and_equal_targets_give_a_level_line(name):
    for x in (np.array([3.0]), LAYOUTS["random"], LAYOUTS["repeats"]):
        sweep = fitted(name, x, np.full(len(x), 0.1))
        assert (sweep.predict_all(x.min() + GRID * np.ptp(x)) == 0.1).all()
        assert not validation.training_rss(sweep).any()


@pytest.mark.parametrize("layout", ["even", "random", "repeats"])
@pytest.mark.parametrize(
    ("x_unit", "x_offset", "t_unit", "t_offset"),
    [(3600, 1.7e6, 3, -1e4), (1e-200, 0, 1e-90, 0), (1e200, -3e200, 1e90, 0)],
)
def test_units_offsets_and_the_order_of_the_points_change_nothing(
    name, layout, x_unit, x_offset, t_unit, t_offset
):
    x, t = points(layout)
    order = np.random.default_rng(2).permutation(len(x))
    plain, other = (
        fitted(name, x, t),
        fitted(name, x[order] * x_unit + x_offset, t[order] * t_unit + t_offset),
    )
    known = plain.determined
    assert_array_equal(other.determined, known)
    curves = (other.predict_all(GRID * x_unit + x_offset) - t_offset) / t_unit
    assert_allclose(curves, plain.predict_all(GRID), rtol=1e-5, atol=1e-6)
    errors = leave_one_out(plain).mean
    tame = ~(errors > 1e6)
    assert_allclose(leave_one_out(other).mean[tame] / t_unit**2, errors[tame], rtol=1e-5)


@every_layout
def test_predictions_for_an_array_are_those_for_each_input(name, layout):
    sweep, inputs = fitted(name, *points(layout)), np.array([[0.3, 0.5], [1.1, -1e300]])
    found = predict_intervals(sweep, 0, inputs)
    for place, x in np.ndenumerate(inputs):
        one = predict_interval(sweep, 0, x)
        assert one.extrapolates == found.extrapolates[place]
        wanted = np.array([one.value, one.low, one.high], dtype=float)
        assert_allclose([found.value[place], found.low[place], found.high[place]], wanted, atol=1e-12)
    if layout == "random":
        assert (found.low[0, 0] < found.high[0, 0]) == ("intervals" in sweep.family.offers)


@pytest.mark.parametrize("layout", exact.LAYOUTS)
def test_hard_layouts_give_a_fit_no_worse_than_the_mean(name, layout):
    x = exact.LAYOUTS[layout]
    t = 1e99 * exact.targets(x)
    sweep = fitted(name, x, t)
    rss = validation.training_rss(sweep)
    assert np.isfinite(rss).all() and rss.min() <= len(t) * t.var()
    assert k_fold(sweep, splits.fold_numbers(len(x), 3, 0)).best is not None


def test_resampling_equals_a_refit_of_each_dataset(name):
    recipe, x = Recipe(count=12), np.linspace(0, 1, 12)
    family, fine = models.build(name, x), (np.arange(3000) + 0.5) / 3000
    sets = [t for t in resampling.draws(recipe, x, 3, 6, False) if t is not None]
    sweeps = [models.sweep(family, x, t) for t in sets]
    curves, truth = np.array([sweep.predict_all(fine) for sweep in sweeps]), np.sin(2 * np.pi * fine)
    ensemble, masked = resampling.resample(recipe, x, family, 3, 6), sweeps[0].masked
    assert_allclose(ensemble.curves(fine, 2), curves[:, 2], atol=1e-9)
    assert_allclose(ensemble.measured.variance, masked(curves.var(axis=0).mean(axis=1)), rtol=0.05)
    bias_squared = ((curves.mean(axis=0) - truth) ** 2).mean(axis=1)
    assert_allclose(ensemble.measured.bias_squared, masked(bias_squared), rtol=0.05)
    errors = ((curves[0] - truth) ** 2).mean(axis=1) + 0.09
    assert_allclose(synthetic.true_errors(sweeps[0], recipe), masked(errors), rtol=0.03)

    found = picks.picks(recipe, x, family, 3, datasets=6)
    best = [leave_one_out(sweep).best for sweep in sweeps]
    assert_array_equal(found["loo"], np.bincount(best, minlength=len(family.knob.values)))
    assert {counts.sum() for counts in found.values()} == {6}

    samples = bootstrap.draws(x, sets[0], count=12, seed=3, datasets=4)
    wanted = [models.sweep(family, *sample).predict(GRID, 1) for sample in samples]
    assert_allclose(bootstrap.bootstrap(x, sets[0], family, 3, datasets=4).curves(GRID, 1), wanted)
    assert picks.bootstrap_picks(x, sets[0], family, datasets=2).keys() == found.keys()


@pytest.mark.parametrize("name", ["tree", "gp"])
def test_datasets_that_are_fitted_together_report_their_progress(name):
    x = np.linspace(0, 1, 200)
    shares = set(resampling.resample.start(Recipe(), x, models.build(name, x)))
    assert len(shares) > 10 and max(filter(None, shares)) > 0.8


def test_too_many_refits_give_none_at_once():
    x = np.linspace(0, 1, 20_000)
    sweep = fitted("tree", x, x)
    assert leave_one_out(sweep) is None
    assert k_fold(sweep, splits.fold_numbers(len(x), 5, 0)).best is not None
    slow = models.build("network", x[:80], 4000)
    assert resampling.error_map(Recipe(), slow) is None
    assert resampling.error_map(Recipe(), models.build("gp", x[:10])) is None
    assert picks.picks(Recipe(), x[:80], slow) is None
    assert resampling.how_many(slow, 80) < resampling.DATASETS
