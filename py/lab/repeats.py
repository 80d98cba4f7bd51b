"""What holding out a lab's points again and again would show."""

from dataclasses import replace

import numpy as np

from .. import holding_out, validation
from ..arrays import Floats
from ..cross_validation import fit_subset
from ..work import finish
from .analysis import Analysis

FEWEST_POINTS = 3


def learning_curve(analysis: Analysis) -> holding_out.LearningCurve | None:
    """None if the points are fewer than the folds, or the model is too slow."""
    settings = analysis.settings
    if analysis.count < max(settings.folds, FEWEST_POINTS):
        return None
    return analysis.memo(
        holding_out.learning_curve,
        analysis.family,
        *analysis.usable,
        settings.folds,
        settings.seed,
        analysis.splitter.scheme,
    )


def splits(analysis: Analysis) -> Floats | None:
    """The validation errors of several random splits, a row each."""
    settings = analysis.settings
    if analysis.count < FEWEST_POINTS:
        return None
    return analysis.memo(
        holding_out.repeated_splits,
        analysis.family,
        *analysis.usable,
        settings.training_share,
        settings.seed,
        analysis.splitter.scheme,
    )


def explain_split_failures(analysis: Analysis) -> dict[int, str]:
    """By level index, why a fit failed in the first of those splits that has a gap."""
    if (errors := splits(analysis)) is None or not (has_gap := np.isnan(errors).any(axis=1)).any():
        return {}
    turn, (x, t) = int(has_gap.argmax()), analysis.usable
    splitter = replace(analysis.splitter, seed=analysis.settings.seed + turn)
    held_out = splitter.select_validation(x, "random", analysis.settings.training_share)
    sweep = finish(fit_subset(analysis.family, x, t, ~held_out))
    return validation.explain_failures(sweep, x[held_out], errors[turn])
