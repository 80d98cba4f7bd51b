"""The figures of the `regularise` view."""

import math

import numpy as np

from ... import bayes
from ...arrays import Floats
from ...lab import bayesian, criteria, curves, penalised
from ...lab.analysis import Analysis
from ...lab.settings import LN_LAMBDA
from ...lab.views import regularise
from ..axes import Legend, Vertical
from ..by_level import Series, bars, chart, current_level, level_axes, pick_level
from ..figure import Figure, Viewport
from ..marks import DataTable, Layer
from ..sketch import WIDE, Sketch, grid
from ..weights import weight_bars

SAMPLES = 5
# Bands and samples are smooth and dear to work out, so they have fewer corners than a curve, and in a gesture
# fewer still.
BAND_POINTS, MOVING_BAND_POINTS = 64, 40


def plot(analysis: Analysis, viewport: Viewport) -> Figure:
    if not penalised.method(analysis):
        return _bayesian_plot(analysis, viewport)
    curve = curves.with_penalty(analysis)
    sketch = Sketch(analysis, viewport, (("curve", curve.name),))
    sketch.truth()
    sketch.points("training", analysis.usable)
    sketch.curve("curve", curve.at(sketch.inputs), exits=True)
    return sketch.figure()


def _bayesian_plot(analysis: Analysis, viewport: Viewport) -> Figure:
    settings, posterior = analysis.settings, bayesian.posterior(analysis)
    names: Legend = (("posterior", "posterior mean"),)
    legend: Legend = ()
    if settings.average:
        names += (("averaged", "all orders" if analysis.is_polynomial else "all levels"),)
        legend += (("averaged edge", "95% of all"),)
    wide = viewport.width >= WIDE
    if settings.bands:
        bands = ("95% of curves", "95% of new points") if wide else ("95%: curve", "95%: points")
        legend += tuple(zip(("curve band", "observation band"), bands, strict=True))
    if settings.samples and wide:
        legend += (("posterior sample", "samples"),)
    sketch = Sketch(analysis, viewport, names, legend)
    coarse = grid(sketch.axes.x[:2], MOVING_BAND_POINTS if viewport.moving else BAND_POINTS)
    if settings.bands:
        curve, new = posterior.bands(coarse)
        sketch.band("observation band", coarse, new.low, new.high)
        sketch.band("curve band", coarse, curve.low, curve.high)
    if settings.samples:
        sketch.lines("posterior sample", coarse, posterior.samples(coarse, SAMPLES, settings.seed))
    sketch.truth()
    sketch.points("training", analysis.usable)
    if settings.average:
        average = analysis.memo(bayes.Model.average, bayesian.model(analysis))
        edges = average.curve_interval(coarse)
        sketch.lines("averaged edge", coarse, np.array([edges.high, edges.low]))
        sketch.curve("averaged", average.predict(sketch.inputs).mean)
    sketch.curve("posterior", curves.posterior_mean(analysis).at(sketch.inputs), exits=True)
    return sketch.figure()


def weights(analysis: Analysis, viewport: Viewport) -> Figure:
    """The axis spans the whole slider, so that the bars are seen to shrink."""
    spectrum, order = bayesian.chosen(analysis)
    loosest = abs(spectrum.weights(order, math.exp(LN_LAMBDA.low)))
    extremes, places = np.append(loosest, loosest.min() / 100), analysis.settings.max_order + 1
    return weight_bars(viewport, regularise.weights(analysis), extremes, places * analysis.is_polynomial)


def evidence(analysis: Analysis, viewport: Viewport) -> Figure:
    values = criteria.log_evidence(analysis)
    assert values is not None
    series = [Series("evidence", "log evidence", values, criteria.evidence_pick(analysis))]
    frame = viewport.held or level_axes(analysis, viewport, Vertical("log evidence", _limits(values)), series)
    return chart(analysis, frame, series)


def probability(analysis: Analysis, viewport: Viewport) -> Figure:
    shares = criteria.probabilities(analysis)
    assert shares is not None
    frame = level_axes(analysis, viewport, Vertical("probability", (0.0, 1.0)))
    marks = [
        current_level(frame, analysis.index),
        bars(frame, "probability", enumerate(frame.y(shares).tolist())),
    ]

    def table() -> DataTable:
        rows = [(analysis.level_text(n), f"{share:.1%}") for n, share in enumerate(shares)]
        return DataTable((analysis.family.knob.label, "Probability"), rows)

    return Figure(frame, Layer(marks), table, pick_level(analysis, frame.x))


def _limits(values: Floats) -> tuple[float, float]:
    usable = values[abs(values) < 1e300]
    low, high = (float(usable.min()), float(usable.max())) if usable.size else (0.0, 1.0)
    margin = max(0.1 * (high - low), 1e-9 * abs(high), 0.5)
    return low - margin, high + margin
