"""Every figure, by name."""

from collections.abc import Callable
from typing import NamedTuple

from ..dataset import InputError
from ..lab import views
from ..lab.analysis import Analysis
from ..lab.views import exercise
from . import by_penalty, repeats, svg, updates
from .axes import blank
from .figure import Figure, Viewport
from .gallery import gallery
from .marks import Label
from .residuals import residuals
from .unfitted import create_empty_sketch, unfitted
from .views import compare, fit, regularise, resample, validate

type Draw = Callable[[Analysis, Viewport], Figure]


class Panel(NamedTuple):
    title: str
    tab: str
    """Its name in a row of tabs."""
    draw: Draw
    serves: Callable[[Analysis], bool] = lambda _: True
    """Whether the chosen model has what it needs."""


_PLOTS: dict[str, Draw] = {
    "fit": fit.plot,
    "validate": validate.plot,
    "regularise": regularise.plot,
    "resample": resample.plot,
    "compare": compare.plot,
}


def _plot(analysis: Analysis, viewport: Viewport) -> Figure:
    return _PLOTS[views.view_of(analysis).name](analysis, viewport)


def _weights(analysis: Analysis, viewport: Viewport) -> Figure:
    draw = regularise.weights if views.view_of(analysis).name == "regularise" else fit.weights
    return draw(analysis, viewport)


def _is_polynomial(analysis: Analysis) -> bool:
    return analysis.is_polynomial


def _has_prior(analysis: Analysis) -> bool:
    return analysis.has_prior


def _has_weights(analysis: Analysis) -> bool:
    return "weights" in analysis.family.offers


def _has_norm(analysis: Analysis) -> bool:
    return "norm" in analysis.family.offers


def _has_evidence(analysis: Analysis) -> bool:
    return analysis.has_prior or "evidence" in analysis.family.offers


PANELS = {
    "plot": Panel("Points and fit", "Plot", _plot),
    "generalisation": Panel("Error on these points and on new ones", "Error", fit.generalisation),
    "residuals": Panel("Residuals", "Residuals", residuals),
    "weights": Panel("Weights", "Weights", _weights, _has_weights),
    "errors": Panel("Training error E(w)", "E(w)", fit.errors),
    "norm": Panel("Size of the weights", "Norm", fit.norm, _has_norm),
    "noise": Panel("Maximum likelihood", "Noise", fit.noise, _is_polynomial),
    "grid": Panel("Curves side by side", "Grid", gallery),
    "validation": Panel("Training and validation error", "Error", validate.errors),
    "rss": Panel("Training and validation sums of squares", "RSS", validate.rss),
    "folds": Panel("Cross-validation, fold by fold", "Folds", validate.folds),
    "criteria": Panel("The criteria, and what each picks", "Criteria", validate.all_criteria),
    "path": Panel("Error by penalty", "Error", by_penalty.errors, _has_prior),
    "shrinkage": Panel("Each weight's path as the penalty grows", "Paths", by_penalty.weights, _has_prior),
    "posterior": Panel("Two weights, as points are added", "Two weights", updates.weight_space, _has_prior),
    "penalty-tradeoff": Panel("Bias and variance by penalty", "By penalty", by_penalty.tradeoff, _has_prior),
    "learning": Panel("Learning curve", "Learning", repeats.learning_curve),
    "splits": Panel("How much one split varies", "Splits", repeats.splits),
    "evidence": Panel("Log evidence", "Evidence", regularise.evidence, _has_evidence),
    "probability": Panel("Probability of each model", "Probability", regularise.probability, _has_evidence),
    "tradeoff": Panel("Bias and variance", "Trade-off", resample.tradeoff),
    "map": Panel("Expected error by sample size", "Map", resample.error_map),
    "picks": Panel("How often each criterion picks each model", "Picks", resample.picks),
}


def draw(name: str, analysis: Analysis, viewport: Viewport) -> Figure:
    if exercise.hides(analysis, name):
        return blank(viewport, exercise.HIDDEN)
    if not PANELS[name].serves(analysis):
        return blank(viewport, "This model has no such chart")
    if analysis.count and analysis.obstacle:
        return (
            unfitted(analysis, viewport) if name == "plot" else blank(viewport, "The code has no curve yet")
        )
    if analysis.count:
        return PANELS[name].draw(analysis, viewport)
    if name != "plot":
        return blank(viewport, "No points yet")
    sketch = create_empty_sketch(analysis, viewport, _plot)
    sketch.truth()
    x, y = sketch.axes.x, sketch.axes.y
    sketch.labels.append(
        Label("Click or tap to add a point", (x.start + x.end) / 2, y.end + 24, "middle", bold=True)
    )
    return sketch.figure()


def sheet(name: str, analysis: Analysis, viewport: Viewport, title: str = "") -> svg.Sheet:
    """A figure to take away, which says what it shows."""
    if name not in PANELS:
        raise InputError(f"There is no figure called “{name}”. Choose from {', '.join(PANELS)}.")
    return svg.sheet(draw(name, analysis, viewport), title or PANELS[name].title, views.caption(analysis))
