"""The figures of the `fit` view."""

import numpy as np

from ...lab import criteria, curves, diagnoses
from ...lab.analysis import Analysis, Sample
from ...lab.views import fit
from ...numerics.student import student_quantile
from ...validation import NEGLIGIBLE
from ..axes import Legend, Vertical
from ..by_level import MSE, Series, chart, error_scale, errors_chart, level_axes, marked_chart
from ..figure import Figure, Viewport
from ..marks import Mark
from ..scales import log_limits
from ..sketch import Sketch, grid
from ..weights import weight_bars

BELLS = 7
SAMPLES = 4
# The corners of a band or a sample, at rest and in a gesture.
POSTERIOR_POINTS, MOVING_POSTERIOR_POINTS = 120, 60
_DEVIATIONS = np.linspace(3.2, 0, 17)


def plot(analysis: Analysis, viewport: Viewport) -> Figure:
    fitted, hand = curves.fitted(analysis), curves.by_hand(analysis)
    textbook = curves.textbook(analysis) if fit.shows_textbook(analysis) else None
    # An answer that fails its check is never shown alone.
    stable = not textbook or analysis.settings.compare or not curves.solution_check(analysis).trustworthy
    names: Legend = (("curve", "stable" if textbook else fitted.name),) if stable else ()
    names += (("textbook", "textbook"),) if textbook else ()
    names += (("by hand", hand.name),) if hand else ()
    believes = "posterior" in analysis.family.offers
    sketch = Sketch(analysis, viewport, names, _posterior_legend(analysis) if believes else ())
    if believes:
        _posterior(analysis, sketch, MOVING_POSTERIOR_POINTS if viewport.moving else POSTERIOR_POINTS)
    sketch.truth()
    sketch.through(analysis.training.x)
    if hand or analysis.settings.residuals:
        sketch.residuals(hand or fit.curve(analysis))
    sketch.points("training", analysis.training)
    if stable:
        sketch.curve("curve", fitted.at(sketch.inputs), exits=True)
    if textbook:
        sketch.curve("textbook", textbook.at(sketch.inputs), exits=not stable)
    if hand:
        sketch.curve("by hand", hand.at(sketch.inputs))
        x, t = Sample(curves.handles(analysis), np.array(analysis.settings.hand))
        sketch.marks.append(Mark("points", "handle", sketch.axes.x(x), sketch.axes.y(t)))
    return sketch.figure()


def _posterior_legend(analysis: Analysis) -> Legend:
    bands = ("curve band", "95% of curves"), ("observation band", "95% of new points")
    return bands * analysis.settings.bands + (("posterior sample", "samples"),) * analysis.settings.samples


def _posterior(analysis: Analysis, sketch: Sketch, corners: int) -> None:
    """The bands and the sample curves of a model that is itself a distribution."""
    (sweep, place), settings = analysis.drawn, analysis.settings
    inputs = grid(sketch.axes.x[:2], corners)
    # The same multiple of the SD as in a prediction's interval.
    if settings.bands and (freedom := sweep.uncertainty(inputs[:0], place)[1]):
        mean, (curve, observation) = sweep.predict(inputs, place), sweep.band(inputs, place)
        for style, deviation in ("observation band", observation), ("curve band", curve):
            reach = student_quantile(freedom) * deviation
            sketch.band(style, inputs, mean - reach, mean + reach)
    if settings.samples:
        sketch.lines("posterior sample", inputs, sweep.samples(inputs, place, SAMPLES, settings.seed))


def noise(analysis: Analysis, viewport: Viewport) -> Figure:
    """The same curve as the centre of Gaussian noise: what maximum likelihood assumes."""
    curve, precision = curves.fitted(analysis), fit.noise_precision(analysis)
    sketch = Sketch(analysis, viewport, (("curve", "most likely"),), (("bell", "noise model"),))
    sketch.truth()
    if precision:
        x, y = sketch.axes.x, sketch.axes.y
        places = grid((x.low, x.high), 2 * BELLS + 1)[1::2]
        deviation = precision**-0.5
        # Every bell has the same area, so a narrower one stands taller.
        tall = (x.end - x.start) / BELLS * min(0.9, 0.04 * (y.high - y.low) / deviation)
        profile = tall * np.exp(-(_DEVIATIONS**2) / 2)
        for at, centre in zip(x(places), curve.at(places), strict=True):
            # An area lies between two heights for each x, here those of the bell's two flanks.
            flanks = y(centre + deviation * np.concatenate([_DEVIATIONS, -_DEVIATIONS]))
            sketch.marks.append(Mark("area", "bell", at + profile, flanks))
    sketch.points("training", analysis.training)
    sketch.curve("curve", curve.at(sketch.inputs), exits=True)
    return sketch.figure()


def generalisation(analysis: Analysis, viewport: Viewport) -> Figure:
    series = [Series("training", "these\npoints", criteria.training_mse(analysis))]
    if (new := fit.new_errors(analysis)[0]) is not None:
        errors = diagnoses.select_criterion(analysis).errors
        series.append(Series("validation", "new\npoints", new, errors.best if errors else None))
    series += [_norms(analysis)] if "norm" in analysis.family.offers else []
    title = f"{MSE}, stable solver" if fit.uses_textbook(analysis) else MSE
    return errors_chart(analysis, viewport, title, series)


def norm(analysis: Analysis, viewport: Viewport) -> Figure:
    """The weights' norm beside the error on new points, on an axis that holds the whole of their peak."""
    series = [_norms(analysis)]
    if (new := fit.new_errors(analysis)[0]) is not None:
        series.append(Series("validation", "new\npoints", new))
    limits = log_limits(np.array([line.values for line in series]), decades=600)
    up = Vertical("‖w‖² and mean squared error", limits, "log")
    return marked_chart(analysis, viewport.held or level_axes(analysis, viewport, up, series), series)


def _norms(analysis: Analysis) -> Series:
    """Squared, they have the units of the errors. Those that are only rounding are left out."""
    squares = analysis.sweep.norms**2
    return Series("norm", "‖w‖²", np.where(squares > NEGLIGIBLE * analysis.training.t.var(), squares, np.nan))


def errors(analysis: Analysis, viewport: Viewport) -> Figure:
    values = criteria.training_mse(analysis) * (len(analysis.training.x) / 2)
    series = [Series("training", "E(w)", values)]
    if fit.shows_textbook(analysis):
        textbook = np.array([curves.solution(analysis, order).error for order in range(len(values))])
        series = [Series("training", "stable", values), Series("kfold", "textbook", textbook)]
        values = np.append(values, textbook)
    up = Vertical("E(w)", log_limits(values), "floored")
    if analysis.settings.error_axis == "linear":
        up = error_scale(analysis, "E(w)", values, values[:1])
    frame = viewport.held or level_axes(analysis, viewport, up, series)
    return chart(analysis, frame, series)


def weights(analysis: Analysis, viewport: Viewport) -> Figure:
    values = fit.weights(analysis)
    return weight_bars(viewport, values, values, (analysis.settings.max_order + 1) * analysis.is_polynomial)
