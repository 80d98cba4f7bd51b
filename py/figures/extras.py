"""What some models add to a plot or a chart. Each asks `Family.offers`, and knows no model by name."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..lab import bayesian
from ..lab.analysis import Analysis
from ..lab.views import curve_of, view_of
from .axes import Legend
from .figure import Axes
from .marks import Label, Layer, Mark
from .styles import CHARACTER


def shows_basis(analysis: Analysis) -> bool:
    if not (analysis.settings.basis_functions and analysis.count):
        return False
    return "basis-functions" in view_of(analysis).more


def basis_legend(analysis: Analysis) -> Legend:
    return (("basis function", "weighted basis"),) if shows_basis(analysis) else ()


def weighted_basis(analysis: Analysis, x: Floats) -> Floats:
    """w₀ + wⱼ φⱼ(x) for the drawn curve: each function stands on the constant. Shape (size − 1, G)."""
    find = curve_of(analysis).weights
    assert find
    weights = np.array(find().values, dtype=float)
    return np.asarray(weights[0] + weights[1:, None] * bayesian.designs(analysis)[analysis.index](x)[1:])


def landmarks(analysis: Analysis, frame: Axes, bests: Sequence[int | None]) -> Layer:
    """On a chart of errors by level: the interpolation threshold, or the step at which to stop training."""
    family, best = analysis.family, [index for index in bests if index is not None]
    if "norm" in family.offers:
        levels = np.array(family.knob.values, dtype=float)
        place = float(np.interp(analysis.sweep.threshold, levels, np.arange(len(levels))))
        return _landmark(frame, place, "threshold", frame.y.start - 8)
    if "training" in family.offers and len(best) == 1:
        early = best[0] < len(family.knob.values) - 1
        return _landmark(frame, best[0], "stop early", frame.y.end + 6) if early else Layer()
    return Layer()


def _landmark(frame: Axes, place: float, text: str, height: float) -> Layer:
    at = frame.x(place)
    line = Mark("segments", "landmark", (at, at), (frame.y.end, frame.floor or frame.y.start))
    if at + len(text) * CHARACTER + 5 > frame.x.end:
        return Layer([line], [Label(text, at - 5, height, "end", "ink")])
    return Layer([line], [Label(text, at + 5, height, "start", "ink")])
