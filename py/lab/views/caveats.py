"""Notices on how far the scores can be trusted, which every view shares."""

import math

from ... import core, synthetic, validation
from ...arrays import Floats
from ...formatting import counted
from ...numerics.groups import grouped
from ...work import Work
from .. import criteria, diagnoses, ensembles, repeats
from ..analysis import Analysis
from ..truth import get_valid_recipe
from . import resample

# Residuals are clearly autocorrelated if r at lag 1 exceeds both this and three standard errors, 3/√N.
MIN_AUTOCORRELATION = 0.3
# The trend that is removed first has one weight for this many distinct inputs, within these orders.
INPUTS_PER_WEIGHT, MIN_TREND_ORDER, MAX_TREND_ORDER = 8, 5, 9


def list_caveats(analysis: Analysis) -> list[str]:
    caveats = []
    if analysis.state.about.recipe and not get_valid_recipe(analysis):
        caveats.append("The points no longer look drawn from the true function, so cross-validation judges.")
    if correlation := find_autocorrelation(analysis):
        caveats.append(
            f"Neighbouring residuals are correlated (r = {correlation:.2f}), so the score is for filling "
            "gaps. Forward folds (cv-scheme=forward) score forecasts."
        )
    return caveats + (_list_failures(analysis) if analysis.family.can_fail else [])


def find_autocorrelation(analysis: Analysis) -> float | None:
    """The lag-1 autocorrelation about a smooth trend, if it is clear and the folds take no account of it."""
    if get_valid_recipe(analysis) or analysis.splitter.scheme == "forward":
        return None
    return analysis.memo(_compute_autocorrelation, *analysis.usable)


def describe_failures(failures: dict[int, str], score_name: str) -> list[str]:
    """One notice for the gaps that failed fits have left in a score, with the first one's reason."""
    if not failures:
        return []
    levels = counted(len(failures), "level")
    return [f"A failed fit leaves {levels} with no {score_name}. {failures[min(failures)]}"]


def _compute_autocorrelation(x: Floats, t: Floats) -> Work[float | None]:
    inputs, _, means = grouped(x, t)
    if len(inputs) < 2 * INPUTS_PER_WEIGHT:
        return None
    order = min(max(len(inputs) // INPUTS_PER_WEIGHT, MIN_TREND_ORDER), MAX_TREND_ORDER)
    fit = yield from core.fit.start(inputs, means, order)
    if not fit.residual_norms[order] > 1e-9 * fit.residual_norms[0]:
        return None
    residuals = (means - fit.predict(inputs, order)) / fit.residual_norms[order]
    correlation = float(residuals[1:] @ residuals[:-1])
    return correlation if correlation > max(MIN_AUTOCORRELATION, 3 / math.sqrt(len(inputs))) else None


def _list_failures(analysis: Analysis) -> list[str]:
    sweep, settings = analysis.sweep, analysis.settings
    evaluations = [("training error", analysis.training.x, criteria.training_mse(analysis))]
    if analysis.validation and (errors := criteria.validation_mse(analysis)) is not None:
        evaluations.append(
            (f"{criteria.format_validation_set(analysis)} error", analysis.validation.x, errors)
        )
    if (recipe := analysis.state.about.recipe) and (errors := criteria.true_mse(analysis)) is not None:
        evaluations.append(("true error", synthetic.quadrature(recipe, sweep.family)[0], errors))
    failures = {name: validation.explain_failures(sweep, x, errors) for name, x, errors in evaluations}
    if diagnoses.select_criterion(analysis).source == "cv" or settings.holds_out:
        scores, folds = criteria.cross_validate(analysis)
        failures[f"{criteria.format_folds(analysis, folds)} error"] = scores.failures if scores else {}
    charts = (settings.chart, *(settings.panels or ()))
    if "learning" in charts and (curve := repeats.learning_curve(analysis)):
        failures["learning curve at some sizes"] = curve.failures
    if "splits" in charts:
        failures["score in some splits"] = repeats.explain_split_failures(analysis)
    if "map" in charts:
        failures["expected error at some sizes"] = ensembles.explain_map_failures(analysis)
    if settings.view == "resample" and not resample.VIEW.objection(analysis):
        failures["bias or variance"] = ensembles.explain_failures(analysis)
    # A level that fails on the training points has no other score either, which needs no second notice.
    unfitted = failures.pop("training error")
    notices = describe_failures(unfitted, "curve")
    for name, reasons in failures.items():
        notices += describe_failures(
            {index: reasons[index] for index in reasons.keys() - unfitted.keys()}, name
        )
    return notices
