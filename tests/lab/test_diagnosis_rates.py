"""How often cross-validation condemns the truly best level, and one with twice its error, in simulation."""

import numpy as np
import pytest

from overfitlab import synthetic
from overfitlab.dataset import Dataset, Recipe
from overfitlab.diagnosis import Finding
from overfitlab.lab import actions, diagnoses
from overfitlab.lab.analysis import Analysis

FUNCTIONS = {"sine": 0.3, "runge": 0.1, "cubic": 2.0, "step": 0.4, "line": 0.3}
# By the number of points: the most false alarms, and the fewest detections.
TARGETS = {10: (0.20, 0.25), 30: (0.10, 0.60), 200: (0.05, 0.90)}
REPEATS = {10: 60, 30: 60, 200: 10}
SLOW_REPEATS = {10: 30, 30: 16, 200: 4}
MODELS = ["polynomial", "neighbours", "tree", "spline", "bumps", "gp", "min-norm"]


def simulate_rates(model, size, seeds):
    is_best_condemned, is_bad_condemned = [], []
    for number, (function, noise) in enumerate(FUNCTIONS.items()):
        for seed in seeds:
            recipe = Recipe(function, size, noise, spacing="random", seed=len(FUNCTIONS) * seed + number)
            sample = synthetic.sample(recipe)
            analysis = Analysis(actions.start(Dataset(sample.x, sample.t), model=model))
            findings = [each.diagnosis.finding for each in diagnoses.assess_levels(analysis)]
            is_condemned = np.isin(findings, [Finding.UNDERFITTING, Finding.OVERFITTING])
            true_errors = synthetic.true_errors(analysis.sweep, recipe)
            is_best_condemned.append(is_condemned[np.nanargmin(true_errors)])
            is_bad_condemned += is_condemned[true_errors >= 2 * np.nanmin(true_errors)].tolist()
    return np.mean(is_best_condemned), np.mean(is_bad_condemned)


@pytest.mark.parametrize("size", TARGETS)
@pytest.mark.parametrize("model", MODELS)
def test_the_best_level_is_rarely_condemned_and_a_bad_one_usually_is(model, size):
    repeats = SLOW_REPEATS if model in ("spline", "gp", "min-norm") else REPEATS
    false_alarm_rate, detection_rate = simulate_rates(model, size, range(repeats[size]))
    print(f"{model}, N = {size}: {false_alarm_rate:.0%}, {detection_rate:.0%}")
    max_false_alarm_rate, min_detection_rate = TARGETS[size]
    assert false_alarm_rate <= max_false_alarm_rate
    assert detection_rate >= (0.5 if (model, size) == ("polynomial", 10) else min_detection_rate)
