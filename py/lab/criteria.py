"""The ways to choose a level, on a lab's points. Each gives a score for every level, and lower is better."""

import math
from typing import NamedTuple

import numpy as np

from .. import cross_validation, synthetic, validation
from ..arrays import Floats
from ..cross_validation import CrossValidation
from ..models import Sweep
from ..models.interface import BUDGET
from ..splitters import Folds, Splitter
from ..validation import best_order
from ..work import Work
from . import bayesian
from .analysis import Analysis, Sample

TITLES = {
    "training": "training",
    "validation": "validation",
    "kfold": "k-fold",
    "loo": "leave-one-out",
    "aicc": "AICc",
    "aic": "AIC",
    "bic": "BIC",
    "evidence": "evidence",
    "true": "true error",
    "test": "test",
}
LEAVE_ONE_GROUP_OUT = "leave-one-x-out"
INFORMATION = {"aicc": validation.aicc, "aic": validation.aic, "bic": validation.bic}
# The most that a built-in model spends on a score that nobody asked for, in the seconds of `Family.cost`.
OPTIONAL_BUDGET_SECONDS = 1.5
# Beyond this many groups, leave-one-group-out gives way to k-fold, since each fold has a fixed overhead.
MAX_GROUP_FOLDS = 500


class Criterion(NamedTuple):
    scores: Floats
    """NaN for a level that cannot be scored."""
    best: int | None


def training_mse(analysis: Analysis) -> Floats:
    """For every level, determined or not."""
    return analysis.memo(_compute_training_mse, analysis.sweep)


def validation_mse(analysis: Analysis) -> Floats | None:
    return _held_out(analysis, analysis.validation)


def test_mse(analysis: Analysis) -> Floats | None:
    """The test set judges the model that a user would keep: refitted on all the other points."""
    return _held_out(analysis.refitted, analysis.test)


def true_mse(analysis: Analysis) -> Floats | None:
    recipe = analysis.state.about.recipe
    return analysis.memo(synthetic.true_errors, analysis.sweep, recipe) if recipe else None


def leave_one_out(analysis: Analysis) -> CrossValidation | None:
    """By single points, whatever the scheme."""
    return score_folds(analysis, _split_within_budget(analysis, Splitter()))


def k_fold(analysis: Analysis) -> CrossValidation | None:
    return score_folds(analysis, analysis.folds)


def cross_validate(analysis: Analysis) -> tuple[CrossValidation | None, Folds | None]:
    """The lab's cross-validation and its folds: one for each group if that is affordable, and else k."""
    folds = _split_within_budget(analysis, Splitter(analysis.splitter.scheme)) or analysis.folds
    return score_folds(analysis, folds), folds


def score_folds(analysis: Analysis, folds: Folds | None) -> CrossValidation | None:
    return analysis.memo(cross_validation.cross_validate, analysis.refitted.sweep, folds) if folds else None


def format_folds(analysis: Analysis, folds: Folds | None) -> str:
    """The name of cross-validation on `folds`, such as "leave-one-out" or "forward 5-fold"."""
    scheme, count = analysis.splitter.scheme, len(folds) if folds else analysis.settings.folds
    if folds and folds is not analysis.folds and scheme != "forward":
        if count == analysis.count:
            return TITLES["loo"]
        if scheme == "grouped" and folds is split_by_group(analysis, Splitter(scheme)):
            return LEAVE_ONE_GROUP_OUT
    return f"{count:,}-fold" if scheme == "shuffled" else f"{scheme} {count:,}-fold"


def format_validation_set(analysis: Analysis) -> str:
    return f"fold {analysis.fold:,}" if analysis.fold else "validation"


def split_by_group(analysis: Analysis, splitter: Splitter) -> Folds | None:
    return analysis.memo(Splitter.split_by_group, splitter, analysis.usable.x)


def _split_within_budget(analysis: Analysis, splitter: Splitter) -> Folds | None:
    """None also if the refits exceed the budget, which is larger for a model that the user has supplied."""
    folds, x = split_by_group(analysis, splitter), analysis.usable.x
    if folds is None or (splitter.scheme == "grouped" and MAX_GROUP_FOLDS < len(folds) < len(x)):
        return None
    seconds = cross_validation.estimate_seconds(analysis.refitted.family, x, folds)
    if analysis.settings.family:
        return folds if seconds <= BUDGET or len(folds) <= cross_validation.FEW_FOLDS else None
    return folds if seconds <= OPTIONAL_BUDGET_SECONDS else None


def errors(analysis: Analysis) -> dict[str, Criterion]:
    """The criteria that are mean squared errors, or are shown as one."""
    folded, single = k_fold(analysis), leave_one_out(analysis)
    scores = {
        "training": analysis.sweep.masked(training_mse(analysis)),
        "validation": validation_mse(analysis),
        "kfold": folded.mean if folded else None,
        "loo": single.mean if single else None,
        "true": true_mse(analysis),
        "test": test_mse(analysis),
    }
    found = {name: Criterion(row, best_order(row)) for name, row in scores.items() if row is not None}
    if (logs := log_evidence(analysis)) is not None:
        # Gaussian errors of this mean square would have the same average log density as the evidence.
        freedom = max(bayesian.model(analysis).spectrum.freedom, 1) if analysis.has_prior else analysis.count
        as_error = np.exp(-2 * logs / freedom) / (math.tau * math.e)
        found["evidence"] = Criterion(as_error, evidence_pick(analysis))
    return found


def log_evidence(analysis: Analysis) -> Floats | None:
    if analysis.has_prior:
        return bayesian.model(analysis).evidence.log_evidence
    return analysis.refitted.sweep.log_evidence if "evidence" in analysis.family.offers else None


def evidence_pick(analysis: Analysis) -> int | None:
    if analysis.has_prior:
        return bayesian.model(analysis).best_order
    return None if (logs := log_evidence(analysis)) is None else best_order(-logs)


def probabilities(analysis: Analysis) -> Floats | None:
    """p(level | t), if all the levels start equally probable."""
    if (logs := log_evidence(analysis)) is None:
        return None
    odds = np.nan_to_num(np.exp(logs - np.fmax.reduce(logs)))
    return np.asarray(odds / odds.sum())


def information(analysis: Analysis) -> dict[str, Criterion]:
    """AICc, AIC and BIC, for a model that has them."""
    if "least squares" not in analysis.family.offers:
        return {}
    scores = {name: analysis.memo(score, analysis.refitted.sweep) for name, score in INFORMATION.items()}
    return {name: Criterion(row, best_order(row)) for name, row in scores.items()}


def doubtful(analysis: Analysis) -> list[str]:
    """The criteria for large samples whose picks rest on too few points."""
    return [
        name
        for name, (_, best) in information(analysis).items()
        if name != "aicc" and best is not None and validation.too_few_points(analysis.refitted.sweep, best)
    ]


def _compute_training_mse(sweep: Sweep) -> Work[Floats]:
    rss: Floats = yield from validation.training_rss.start(sweep)
    return rss / len(sweep.x)


def _held_out(analysis: Analysis, sample: Sample | None) -> Floats | None:
    if sample is None:
        return None
    return np.asarray(analysis.memo(validation.held_out_rss, analysis.sweep, *sample) / len(sample.x))
