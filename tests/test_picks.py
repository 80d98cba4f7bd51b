"""The batched criteria, against the one-dataset code that the validate view uses."""

import numpy as np
import pytest

from overfitlab import bayes, bootstrap, core, models, picks, resampling, splits, synthetic, validation
from overfitlab.cross_validation import k_fold, leave_one_out
from overfitlab.dataset import Recipe
from overfitlab.picks import Rules

pytestmark = pytest.mark.filterwarnings("error")

INPUTS = {
    "ten": np.linspace(0, 1, 10),
    "forty": np.random.default_rng(0).uniform(size=40),
    "repeats": np.array([0.0, 0.0, 0.3, 0.3, 0.3, 0.55, 0.8, 0.8, 1.0]),
    "outlier": np.append(np.linspace(0, 0.1, 19), 1.0),
    "many": np.linspace(0, 1, 2500),
}
RULES = [
    Rules(x_range=(0, 1)),
    Rules("centre", folds=9, prior=bayes.Prior("power", 0.005, 11.1), x_range=(0, 1)),
]


def one_at_a_time(samples, rules):
    counts = {name: [0] * 10 for name in picks.CRITERIA}
    for x, t in samples:
        fit, training = core.fit(x, t), rules.training(x)
        scores = {
            "training": fit.errors,
            "validation": validation.held_out_rss(
                core.fit(x[training], t[training]), x[~training], t[~training]
            ),
            "kfold": k_fold(fit, splits.fold_numbers(len(x), rules.folds, rules.seed)).mean,
            "loo": leave_one_out(fit).mean,
            "aicc": validation.aicc(fit),
            "aic": validation.aic(fit),
            "bic": validation.bic(fit),
        }
        for name, score in scores.items():
            counts[name][validation.best_order(score)] += 1
        counts["evidence"][bayes.model(fit, (0, 1), rules.prior).best_order] += 1
    return counts


def drawn(recipe, x, seed, datasets):
    return np.vstack([t for t in resampling.draws(recipe, x, seed, datasets, True) if t is not None])


def as_lists(counts):
    return {name: values.tolist() for name, values in counts.items()}


@pytest.mark.parametrize("layout", INPUTS)
def test_batched_scores_equal_those_of_each_dataset(layout):
    x = INPUTS[layout]
    targets, numbers = drawn(Recipe(), x, 0, 3), splits.fold_numbers(len(x), 4, 0)
    fits = models.sweep(models.build("polynomial", x), x, targets)
    loo, kfold = leave_one_out(fits).mean, k_fold(fits, numbers).mean
    for row, t in enumerate(targets):
        fit = core.fit(x, t)
        np.testing.assert_allclose(fits.rss[row], 2 * fit.errors, rtol=1e-9)
        np.testing.assert_allclose(fits.predict_all(x)[row], fit.predict_all(x), atol=1e-9)
        np.testing.assert_allclose(loo[row], leave_one_out(fit).mean, rtol=1e-6)
        np.testing.assert_allclose(kfold[row], k_fold(fit, numbers).mean, rtol=1e-6)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("recipe", [Recipe(), Recipe("line", noise=0.0), Recipe("step", noise_kind="heavy")])
@pytest.mark.parametrize("layout", INPUTS)
def test_picks_equal_those_of_each_dataset(layout, recipe, rules):
    x = INPUTS[layout]
    targets = drawn(recipe, x, 7, 20)
    found = picks.picks(recipe, x, seed=7, rules=rules, datasets=20)
    assert as_lists(found) == one_at_a_time([(x, t) for t in targets], rules)


@pytest.mark.parametrize("rules", RULES)
def test_bootstrap_picks_equal_those_of_each_sample(rules):
    data = synthetic.sample(Recipe(count=30))
    samples = list(bootstrap.draws(data.x, data.t, count=20, seed=5, datasets=15))
    found = picks.bootstrap_picks(data.x, data.t, seed=5, rules=rules, count=20, datasets=15)
    assert as_lists(found) == one_at_a_time(samples, rules)


def test_training_error_always_picks_the_highest_order_and_bic_mostly_three():
    found = picks.picks(Recipe(), np.linspace(0, 1, 80))
    assert found["training"][9] == 200
    assert found["bic"].argmax() == 3


@pytest.mark.parametrize(
    ("count", "missing"),
    [(1, {"validation", "kfold", "loo", "aicc", "aic", "bic"}), (2, {"kfold", "aicc"}), (5, set())],
)
def test_criteria_that_need_more_points_pick_nothing(count, missing):
    x = np.linspace(0, 1, count)
    for found in (picks.picks(Recipe(), x, datasets=4), picks.bootstrap_picks(x, x, datasets=4)):
        assert {name: values.sum() for name, values in found.items()} == {
            name: 0 if name in missing else 4 for name in picks.CRITERIA
        }


def test_progress_rises_across_batches(monkeypatch):
    monkeypatch.setattr(resampling, "BATCH", 100)
    x = INPUTS["outlier"]
    for work in (
        picks.picks.start(Recipe(), x, 9, 0, Rules(), 12),
        picks.bootstrap_picks.start(x, x, 9, 0, Rules(), 20, 5),
    ):
        assert (np.diff([0.0, *filter(None, work), 1.0]) > -1e-12).all()


def test_validation_can_use_a_given_split():
    x, held = INPUTS["ten"], np.isin(np.arange(10), (1, 4, 8))
    fits = [(core.fit(x[~held], t[~held]), t[held]) for t in drawn(Recipe(), x, 0, 20)]
    best = [validation.best_order(validation.held_out_rss(fit, x[held], t)) for fit, t in fits]
    found = picks.picks(Recipe(), x, rules=Rules(held_out=(1, 4, 8)), datasets=20)
    assert found["validation"].tolist() == np.bincount(best, minlength=10).tolist()
