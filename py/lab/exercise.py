"""Setting an exercise, and committing to a choice. views/exercise.py says what stays hidden until then."""

import math
from typing import Any

from ..dataset import InputError
from ..splits import MIN_TEST_SOURCE_SIZE
from . import actions, criteria
from .analysis import Analysis
from .settings import Settings
from .state import State

_UNANSWERED = {"answer": "", "choice": "", "choice_training_error": None, "choice_test_error": None}


def for_students(state: State, blind: bool) -> State:
    """The lab with its question still to answer. With no true function, a sealed test set will judge."""
    can_seal = len(state.points.x) >= MIN_TEST_SOURCE_SIZE
    test = "sealed" if can_seal and (state.settings.test != "off" or not state.about.recipe) else "off"
    hidden = {"test": test, "revealed_at": None, "locked": True, "chart": None} if blind else {}
    state = actions.change(state, **_UNANSWERED, **hidden, blind=blind)
    return state._replace(pin=None) if blind else state


def commit(analysis: Analysis) -> State:
    """Record the chosen level with its errors, and reveal whatever was hidden."""
    if analysis.settings.choice:
        raise InputError(f"You have already committed to {analysis.settings.choice}.")
    if not analysis.count:
        raise InputError("There is no curve to choose yet.")
    test = "off" if analysis.settings.test == "off" else "revealed"
    choice = analysis.level_name(analysis.index)[:100]
    state = actions.change(analysis.state, choice=choice, test=test, view="fit", solver="stable", hand=None)
    shown = Analysis(state, analysis.memo)
    on_new_points = criteria.test_mse(shown) if shown.test else criteria.true_mse(shown)
    errors = {"choice_training_error": criteria.training_mse(shown), "choice_test_error": on_new_points}
    found = {key: scores.item(shown.index) for key, scores in errors.items() if scores is not None}
    return actions.change(state, **{key: error for key, error in found.items() if math.isfinite(error)})


def hand_in(settings: Settings) -> dict[str, Any]:
    """What a lecturer gets back. It is read from the settings alone, so nothing is fitted or run."""
    return {
        "question": settings.question,
        "answer": settings.answer,
        "choice": settings.choice or None,
        "training_error": settings.choice_training_error,
        "test_error": settings.choice_test_error,
    }
