"""Double descent: what to say of a model that goes on past the interpolation threshold."""

import numpy as np

from ..diagnosis import TOLERANCE
from . import diagnoses
from .analysis import Analysis


def describe_second_descent(analysis: Analysis) -> str:
    """A remark for a level past the threshold whose error has fallen from the peak, or else ""."""
    errors, sweep = diagnoses.select_criterion(analysis).errors, analysis.sweep
    if errors is None or analysis.settings.level <= sweep.threshold:
        return ""
    best, scores = errors.best or 0, errors.generalisation[: analysis.index + 1]
    peak = float(np.fmax.reduce(scores[best if best < analysis.index else 1 :], initial=0.0))
    return "Past the peak, it has fallen again." if peak > (1 + TOLERANCE) * scores[-1] else ""
