"""Applies `diagnosis.diagnose` to a lab: chooses the criterion, and gathers the errors that it compares."""

from typing import Literal, NamedTuple

import numpy as np

from .. import synthetic
from ..arrays import Floats
from ..cross_validation import CrossValidation
from ..diagnosis import Basis, Diagnosis, Errors, Finding, diagnose
from ..models import Sweep
from ..splitters import Folds, Splitter, count_groups
from ..validation import best_order
from ..work import Work
from . import criteria, curves, penalised
from .analysis import Analysis
from .curves import Curve
from .truth import get_valid_recipe

# With fewer independent observations than this, cross-validation is little more than a guess.
MIN_SAMPLE_COUNT = 5
# A least-squares fit with fewer residual degrees of freedom than this wins only by chance.
MIN_RESIDUAL_FREEDOM = 3
# Two curves are the same if they differ by less than this share of the targets' standard deviation.
SAME_CURVE_TOLERANCE = 1e-3


class Criterion(NamedTuple):
    """The error on new points by which the levels are judged."""

    source: Literal["true", "cv"]
    name: str
    """Such as "true" or "leave-one-out", to stand before "error"."""
    errors: Errors | None
    """None if the points are too few to cross-validate, or the refits too many."""


class Assessment(NamedTuple):
    diagnosis: Diagnosis
    criterion: Criterion


class Recommendation(NamedTuple):
    level_index: int
    rule: str


def select_criterion(analysis: Analysis) -> Criterion:
    """The true error while the points look drawn from the true function, and else cross-validation."""
    return analysis.memo(_select_criterion, analysis)


def assess_levels(analysis: Analysis) -> list[Assessment]:
    """For each level of the model, with no penalty."""
    return analysis.memo(_assess_levels, analysis)


def assess_curve(analysis: Analysis, curve: Curve) -> Assessment:
    """For the curve that a view draws. One that coincides with a level's gets the same assessment."""
    assessments, criterion = assess_levels(analysis), select_criterion(analysis)
    if curve.is_level:
        return assessments[analysis.index]
    if (index := _find_same_level(analysis, curve)) is not None:
        return assessments[index]
    training = np.array([curves.mse(curve, *analysis.usable)])
    if criterion.source == "true" and (recipe := analysis.state.about.recipe):
        errors = Errors(training, synthetic.true_error_of(curve.at, recipe).reshape(1))
    elif criterion.errors and curve.log_penalty and (folds := penalised.get_folds(analysis)):
        scores = penalised.cross_validate(analysis, curve.log_penalty())
        criterion = _build_cv_criterion(analysis, folds)
        errors = Errors(training, scores.mean, scores.fold_errors)
    else:
        criterion = criterion._replace(errors=None)
    if criterion.errors is None:
        return Assessment(Diagnosis(Finding.INCONCLUSIVE, Basis.NO_SCORE), criterion)
    return Assessment(diagnose(criterion.errors, errors)[-1], criterion)


def recommend_level(analysis: Analysis) -> Recommendation | None:
    """The one level that the lab recommends. It uses nothing but the points that are not sealed."""
    scores, folds = criteria.cross_validate(analysis)
    _, name, errors = _build_cv_criterion(analysis, folds)
    if scores is None or errors is None or (best := errors.best) is None:
        return None
    is_worse = [each.basis == Basis.HIGHER_ERROR for each in analysis.memo(diagnose, errors)]
    index = best_order(np.where(is_worse, np.nan, scores.mean)[: best + 1], scores.standard_error.item(best))
    return Recommendation(index or 0, f"the simplest within one standard error of the best {name} error")


def count_observations(analysis: Analysis) -> int:
    """The independent observations among the points that are not sealed: equal x may count as one."""
    return analysis.memo(_count_groups, analysis.splitter, analysis.usable.x)


def _select_criterion(analysis: Analysis) -> Criterion:
    if (
        get_valid_recipe(analysis)
        and (true := criteria.true_mse(analysis)) is not None
        and (true == true).any()
    ):
        return Criterion(
            "true",
            "true",
            analysis.memo(_build_true_errors, analysis.sweep, criteria.training_mse(analysis), true),
        )
    return _build_cv_criterion(analysis, criteria.cross_validate(analysis)[1])


def _build_true_errors(sweep: Sweep, training: Floats, true: Floats) -> Errors:
    """An undetermined order has the curve, and so the error, of the highest determined order."""
    if "equation" in sweep.family.offers:
        true = np.where(sweep.determined, true, true[sweep.determined][-1])
    return Errors(training, true)


def _build_cv_criterion(analysis: Analysis, folds: Folds | None) -> Criterion:
    name, count, whole = (
        criteria.format_folds(analysis, folds),
        count_observations(analysis),
        analysis.refitted,
    )
    if folds is None or count < MIN_SAMPLE_COUNT or (scores := criteria.score_folds(analysis, folds)) is None:
        return Criterion("cv", name, None)
    training = criteria.training_mse(whole)
    return Criterion("cv", name, analysis.memo(_build_cv_errors, whole.sweep, training, scores, folds, count))


def _build_cv_errors(
    sweep: Sweep, training: Floats, scores: CrossValidation, folds: Folds, count: int
) -> Errors:
    is_saturated = None
    if "least squares" in sweep.family.offers:
        is_saturated = sweep.degrees_of_freedom > count - MIN_RESIDUAL_FREEDOM
    if folds.scheme == "forward":
        count = _count_groups(Splitter("forward"), sweep.x[folds.numbers >= 0])
    return Errors(training, scores.mean, scores.fold_errors, count, is_saturated)


def _assess_levels(analysis: Analysis) -> list[Assessment]:
    criterion, level_count = select_criterion(analysis), len(analysis.family.knob.values)
    if criterion.errors is None:
        return [Assessment(Diagnosis(Finding.INCONCLUSIVE, Basis.NO_SCORE), criterion)] * level_count
    assessments = [Assessment(each, criterion) for each in analysis.memo(diagnose, criterion.errors)]
    if criterion.source == "true" or not analysis.validation:
        return assessments
    # Cross-validation scores the refit on all points. The drawn curve has fewer, so it can overfit sooner.
    training = criteria.training_mse(analysis)
    errors = analysis.memo(
        _build_validation_errors, analysis.sweep, training, analysis.splitter, *analysis.validation
    )
    held_out = Criterion("cv", criteria.format_validation_set(analysis), errors)
    for index, each in reversed(list(enumerate(analysis.memo(diagnose, errors)))):
        if (finding := assessments[index].diagnosis.finding) == Finding.UNDERFITTING:
            break
        if each.finding == Finding.OVERFITTING != finding and errors.sample_count >= MIN_SAMPLE_COUNT:
            assessments[index] = Assessment(each, held_out)
    return assessments


def _build_validation_errors(
    sweep: Sweep, training: Floats, splitter: Splitter, x: Floats, t: Floats
) -> Work[Errors]:
    """Each group of the validation set counts as a fold."""
    groups = splitter.assign_groups(x)
    sizes = np.bincount(groups)
    rss = np.zeros((len(sizes), len(training)))
    for block in sweep.family.blocks(len(x)):
        yield block.start / len(x)
        with np.errstate(all="ignore"):
            np.add.at(
                rss, groups[block], sweep.family.replace_overflow(sweep.compute_losses(x[block], t[block])).T
            )
    return Errors(training, sweep.masked(rss.sum(axis=0) / len(x)), rss / sizes[:, None], len(sizes))


def _find_same_level(analysis: Analysis, curve: Curve) -> int | None:
    """The index of an unpenalised level with this curve over the range of x, by preference the chosen."""
    (x, t), sweep = analysis.usable, analysis.sweep
    inputs = np.linspace(x.min(), x.max(), 64)
    distances = abs(sweep.predict_all(inputs) - curve.at(inputs)).max(axis=1)
    matches = (distances <= SAME_CURVE_TOLERANCE * t.std() + 1e-12 * abs(t.item(0))).nonzero()[0].tolist()
    return analysis.index if analysis.index in matches else next(iter(matches), None)


def _count_groups(splitter: Splitter, x: Floats) -> int:
    return count_groups(splitter.assign_groups(x))
