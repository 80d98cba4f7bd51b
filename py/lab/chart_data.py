"""The numbers behind the charts that take many fits. Results hold those that `chart` or `panels` names."""

from collections.abc import Callable
from typing import Any

from . import repeats, side_by_side, updates
from .analysis import Analysis


def _learning_curve(analysis: Analysis) -> dict[str, Any] | None:
    if (found := repeats.learning_curve(analysis)) is None:
        return None
    return {
        "sizes": found.sizes,
        "training_mse": found.training_mse[:, analysis.index],
        "held_out_mse": found.held_out_mse[:, analysis.index],
        "folds": found.folds,
    }


def _weight_table(analysis: Analysis) -> list[dict[str, Any]] | None:
    if "weights" not in analysis.family.offers:
        return None
    key, levels = analysis.family.model.knob.key, analysis.family.knob.values
    return [{key: levels[index], "weights": row} for index, row in side_by_side.weights(analysis).items()]


def _posterior(analysis: Analysis) -> list[dict[str, Any]] | None:
    return [belief._asdict() for belief in updates.beliefs(analysis)] if analysis.has_prior else None


# By the chart's name: its key in the results, and what gives its numbers.
_CHARTS: dict[str, tuple[str, Callable[[Analysis], Any]]] = {
    "learning": ("learning_curve", _learning_curve),
    "splits": ("splits", repeats.splits),
    "weight-table": ("weight_table", _weight_table),
    "posterior": ("posterior_steps", _posterior),
}


def named(analysis: Analysis) -> dict[str, Any]:
    names = (analysis.settings.chart, *(analysis.settings.panels or ()))
    return {key: numbers(analysis) for name, (key, numbers) in _CHARTS.items() if name in names}
