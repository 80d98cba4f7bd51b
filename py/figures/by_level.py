"""Charts of anything against the model's level, such as the order M. Clicking one chooses the level."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..formatting import number
from ..lab.actions import FAMILY_INDEX
from ..lab.analysis import Analysis
from ..lab.kinds import written
from .axes import BOTTOM, Horizontal, Legend, Vertical, axes, end_labels
from .extras import landmarks
from .figure import Axes, Figure, Viewport
from .marks import DataTable, Layer, Mark, Pick
from .scales import Linear, log_limits
from .styles import CHARACTER

MSE = "mean squared error"
# More levels than this are a line with no markers.
MOST_MARKERS = 30


class Series(NamedTuple):
    style: str
    name: str
    values: Floats
    best: int | None = None


def levels(analysis: Analysis) -> Horizontal:
    """An axis with a place for each of the knob's values."""
    knob = analysis.family.knob
    names = tuple(map(analysis.level_text, range(len(knob.values))))
    return Horizontal(
        "order M"
        if analysis.is_polynomial
        else knob.label
        if analysis.settings.family
        else knob.label.lower(),
        (-0.5, len(names) - 0.5),
        names,
    )


def error_scale(analysis: Analysis, title: str, values: Floats, usual: Floats) -> Vertical:
    """For errors without bound. The `usual` ones stay in view, and wilder ones run off the top."""
    if analysis.settings.error_axis == "linear":
        highest, plain = (np.max(row, initial=0.0, where=row < 1e300) for row in (values, usual))
        return Vertical(title, (0.0, max(float(min(1.1 * highest, 2.5 * plain or highest)), 1e-300)))
    low, high = log_limits(values, decades=600)
    high = min(high, log_limits(usual)[1] + 2)
    return Vertical(
        title, (max(min(low, high - 1), high - 10), high), "floored" if (values == 0).any() else "log"
    )


def error_axes(
    analysis: Analysis, viewport: Viewport, title: str, series: Sequence[Series], legend: Legend = ()
) -> Axes:
    if viewport.held:
        return viewport.held
    values = np.array([line.values for line in series])
    first = values[np.arange(len(series)), (values == values).argmax(axis=1)]
    up = error_scale(analysis, title, values.ravel(), first)
    if up.kind != "linear" and analysis.family.offers & {"training", "norm"}:
        # Here the training error falls without end, and following it would flatten the error on new points.
        judged = [line.values for line in series if line.best is not None and line.style != "training"]
        low, high = up.limits
        if judged:
            low = max(low, log_limits(np.array(judged), decades=600)[0] - 0.5)
            up = Vertical(title, (min(low, high - 1), high), "log")
    return level_axes(analysis, viewport, up, series, legend)


def level_axes(
    analysis: Analysis, viewport: Viewport, up: Vertical, series: Sequence[Series] = (), legend: Legend = ()
) -> Axes:
    """With a margin for the names of the `series`, and a legend for the rings of their best levels."""
    names = [word for line in series for word in line.name.split("\n")] if len(series) > 1 else []
    right = max([8, *(len(name) * CHARACTER + 4 for name in names)])
    best = (("best", "best"),) if any(line.best is not None for line in series) else ()
    return axes(viewport.width, viewport.height, levels(analysis), up, right, best + legend)


def errors_chart(analysis: Analysis, viewport: Viewport, title: str, series: Sequence[Series]) -> Figure:
    return marked_chart(analysis, error_axes(analysis, viewport, title, series), series)


def marked_chart(analysis: Analysis, frame: Axes, series: Sequence[Series]) -> Figure:
    """`chart`, with the model's landmarks."""
    marks, labels = landmarks(analysis, frame, [line.best for line in series])
    figure = chart(analysis, frame, series, marks)
    return figure._replace(layer=Layer(figure.layer.marks, [*figure.layer.labels, *labels]))


def chart(analysis: Analysis, frame: Axes, series: Sequence[Series], under: Sequence[Mark] = ()) -> Figure:
    """Lines with markers, the current level shaded and each line's own choice ringed."""
    xs = level_pixels(frame.x)
    drawn, ends = lines(frame, xs, series, dots=len(xs) <= MOST_MARKERS)
    marks = [current_level(frame, analysis.index), frame.window, *under, *drawn]

    def table() -> DataTable:
        header = [line.name.replace("\n", " ") for line in series]
        rows = [
            [
                analysis.level_text(n),
                *(number(line.values.item(n)) + " (best)" * (n == line.best) for line in series),
            ]
            for n in range(len(xs))
        ]
        return DataTable([analysis.family.knob.label, *header], rows)

    return Figure(frame, Layer(marks, end_labels(frame, ends)), table, pick_level(analysis, frame.x))


def lines(
    frame: Axes, xs: Sequence[float], series: Sequence[Series], dots: bool
) -> tuple[list[Mark], list[tuple[float, str, str]]]:
    """The lines at the pixels `xs` with their best places ringed, and for several lines, their ends."""
    marks, ends, rings = [], [], []
    for line in series:
        ys = frame.heights(line.values.tolist())
        marks.append(Mark("line", f"{line.style} line", xs, ys))
        if dots:
            marks.append(Mark("points", f"{line.style} dot", xs, ys))
        if line.best is not None:
            rings.append((xs[line.best], ys[line.best]))
        if len(series) > 1 and (last := next((y for y in reversed(ys) if y == y), None)) is not None:
            ends.append((last, f"{line.style} line", line.name))
    if rings:
        marks.append(Mark("points", "best", *zip(*rings, strict=True)))
    return marks, ends


def current_level(frame: Axes, index: int) -> Mark:
    edges = (frame.x(index - 0.5), frame.x(index + 0.5))
    return Mark("boxes", "current", edges, (frame.y.end - 2, frame.height - BOTTOM + 21))


def choice_of(analysis: Analysis, index: int) -> dict[str, str]:
    """The setting that chooses a level."""
    knob = analysis.family.knob
    index = min(max(index, 0), len(knob.values) - 1)
    return (
        {FAMILY_INDEX: str(index)} if analysis.settings.family else {knob.name: written(knob.values[index])}
    )


def pick_level(analysis: Analysis, x: Linear) -> Pick:
    return lambda across, _: choice_of(analysis, round(x.value_at(across)))


@lru_cache(maxsize=16)
def level_pixels(x: Linear) -> tuple[float, ...]:
    return tuple(x(np.arange(x.high)).tolist())


def bars(frame: Axes, style: str, tops: Iterable[tuple[int, float]]) -> Mark:
    """A bar from the foot of the axes up to a pixel, for each pair of a place and that pixel."""
    places, base = level_pixels(frame.x), frame.y.start
    half = min(0.32 * (frame.x.end - frame.x.start) / len(places), 14)
    lefts, rights, heights = [], [], []
    for place, top in tops:
        lefts.append(places[place] - half)
        rights.append(places[place] + half)
        heights.append(top if top < base - 1 else base - 1)
    return Mark("boxes", style, lefts + rights, heights + [base] * len(heights))
