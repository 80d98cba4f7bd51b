"""The figures of the `validate` view."""

import numpy as np

from ...lab import criteria, curves
from ...lab.analysis import Analysis, Sample
from ...validation import best_order
from ..axes import Legend, blank
from ..by_level import MSE, Series, chart, error_axes, errors_chart, level_pixels
from ..figure import Figure, Viewport
from ..marks import Layer, Mark
from ..repeats import TOO_SLOW
from ..sketch import Sketch

MOST_FOLD_DOTS = 20


def plot(analysis: Analysis, viewport: Viewport) -> Figure:
    curve, role, name = curves.fitted(analysis), "validation", "validation"
    if analysis.fold and analysis.folds:
        role, name = "kfold", f"held out: fold {analysis.fold} of {len(analysis.folds)}"
    legend: Legend = (("training point", "training"), (f"{role} point", name))
    legend += () if analysis.unused is None else (("unused point", "later"),)
    sketch = Sketch(analysis, viewport, (("curve", curve.name),), legend)
    sketch.truth()
    sketch.through(analysis.training.x)
    if analysis.settings.residuals:
        sketch.residuals(curve)
    sketch.points("training", analysis.training)
    if analysis.validation:
        sketch.points(role, analysis.validation)
    if (unused := analysis.unused) is not None:
        sketch.points("unused", Sample(analysis.state.points.x[unused], analysis.state.points.t[unused]))
    sketch.curve("curve", curve.at(sketch.inputs), exits=True)
    return sketch.figure()


def errors(analysis: Analysis, viewport: Viewport) -> Figure:
    return errors_chart(analysis, viewport, MSE, _both_sets(analysis))


def rss(analysis: Analysis, viewport: Viewport) -> Figure:
    sizes = (len(sample.x) for sample in (analysis.training, analysis.validation) if sample)
    series = [
        line._replace(values=line.values * size)
        for line, size in zip(_both_sets(analysis), sizes, strict=True)
    ]
    return errors_chart(analysis, viewport, "RSS", series)


def folds(analysis: Analysis, viewport: Viewport) -> Figure:
    count = analysis.settings.folds
    if (folded := criteria.k_fold(analysis)) is None:
        few = analysis.folds is None
        return blank(viewport, f"Too few points for {count:,} folds" if few else TOO_SLOW)
    line = Series(
        "kfold", f"{criteria.format_folds(analysis, analysis.folds)} error", folded.mean, folded.best
    )
    fold_errors = folded.fold_errors[:MOST_FOLD_DOTS]
    spread = line._replace(values=np.append(folded.mean, folded.mean / 4))
    frame = error_axes(analysis, viewport, "MSE", [spread], (("best square", "within 1 SE"),))
    xs, means, errors = level_pixels(frame.x), folded.mean.tolist(), folded.standard_error.tolist()
    known = [n for n, mean in enumerate(means) if mean < np.inf]
    edges = [means[n] + errors[n] for n in known] + [
        max(means[n] - errors[n], means[n] * 1e-9) for n in known
    ]
    under = [
        Mark("area", "spread", [xs[n] for n in known], frame.heights(edges)),
        Mark("points", "fold dot", xs * len(fold_errors), frame.heights(fold_errors.ravel().tolist())),
    ]
    figure = chart(analysis, frame, [line], under)
    best, simplest = line.best, folded.one_standard_error
    if best is None or simplest is None:
        return figure
    limit, height = frame.heights([means[best] + errors[best], means[simplest]])
    marks = [
        *figure.layer.marks,
        Mark("segments", "guide", (frame.x.start, frame.x.end), (limit, limit)),
        Mark("points", "best square", (xs[simplest],), (height,)),
    ]
    return figure._replace(layer=Layer(marks))


def all_criteria(analysis: Analysis, viewport: Viewport) -> Figure:
    titles = criteria.TITLES | {"validation": criteria.format_validation_set(analysis)}
    series = [Series(name, titles[name], *criterion) for name, criterion in criteria.errors(analysis).items()]
    return errors_chart(analysis, viewport, MSE, series)


def _both_sets(analysis: Analysis) -> list[Series]:
    series = [Series("training", "training", analysis.sweep.masked(criteria.training_mse(analysis)))]
    if (held_out := criteria.validation_mse(analysis)) is not None:
        style = "kfold" if analysis.fold else "validation"
        series.append(Series(style, criteria.format_validation_set(analysis), held_out, best_order(held_out)))
    return series
