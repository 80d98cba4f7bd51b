"""Builds axes: their scales, grid lines, ticks, titles and key."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..dataset import TimeAxis
from ..files import ticks
from ..lab.limits import Range
from .figure import Axes, Figure, Viewport
from .marks import DataTable, Label, Layer, Mark, window
from .scales import FLOOR, Linear, Ticks, linear_ticks, log_ticks
from .styles import CHARACTER, STYLES, text_colour

type Legend = tuple[tuple[str, str], ...]
"""Pairs of a style and what it stands for."""

ROW = 18
BOTTOM = 38
MIN_PLOT_HEIGHT = 14
"""A legend of many rows may overlap the plotting area, but must not collapse or invert its axis."""
LEFT = 42.0
"""The least margin. It holds a tick such as "−1.5", so the axes stay put as halves come and go."""


class Vertical(NamedTuple):
    title: str
    limits: Range
    kind: str = "linear"
    """Or "log", where the limits are exponents; or "floored", a log axis with a floor for exact zero."""
    ticks: tuple[tuple[float, str], ...] = ()
    """In place of round values, for heights that the chart has transformed itself."""


class Horizontal(NamedTuple):
    title: str
    limits: Range
    names: tuple[str, ...] = ()
    """Of the places 0, 1, 2 and so on, where the axis is one of levels."""
    time: TimeAxis | None = None


@lru_cache(maxsize=32)
def axes(
    width: float, height: float, across: Horizontal, up: Vertical, right: float = 8, legend: Legend = ()
) -> Axes:
    """Axes that leave `right` pixels for labels at the ends of lines."""
    title = shortened(up.title, width)
    legend_marks, legend_labels, rows = lay_out_legend(legend, len(title) * CHARACTER + 16, width)
    bottom = height - BOTTOM
    floor = bottom - 6 if up.kind == "floored" else None
    foot = bottom if floor is None else floor - FLOOR
    top = min(rows * ROW + 8, foot - MIN_PLOT_HEIGHT)
    y = Linear(*up.limits, foot, top)
    if up.ticks:
        y_ticks = list(up.ticks)
    elif up.kind == "linear":
        y_ticks = linear_ticks(*up.limits, max(int((foot - top) / 34), 4))
    else:
        y_ticks = log_ticks(*up.limits, int((foot - top) / 20))
    levels = [(y(value), text) for value, text in y_ticks]
    if floor is not None:
        levels.append((floor, "0"))
    left = min(max([LEFT, *(len(text) * CHARACTER + 14 for _, text in levels)]), width / 2)
    x = Linear(*across.limits, left, max(width - right, left + 40))

    ruled = [_crisp(level) for level, _ in levels[: len(y_ticks)]]
    marks = [Mark("segments", "grid", [x.start] * len(ruled) + [x.end] * len(ruled), ruled * 2)]
    if floor is not None:
        marks.append(Mark("segments", "guide", (x.start, x.end), [_crisp(floor)] * 2))
    base_marks, labels = baseline(across, x, bottom, width)
    labels += [Label(text, left - 7, level, "end") for level, text in levels]
    labels.append(Label(title, 0, ROW / 2))
    backdrop = Layer(marks + base_marks + legend_marks, labels + legend_labels)
    return Axes(
        width, height, x, y, window(x.start, top - 2, x.end, bottom), backdrop, floor, up.kind != "linear"
    )


def baseline(across: Horizontal, x: Linear, bottom: float, width: float) -> tuple[list[Mark], list[Label]]:
    """The horizontal axis: its line, ticks and title."""
    places = [(x(value), text) for value, text in _ticks_across(across, x.end - x.start)]
    places = [(at, text) for at, text in places if at + len(text) * CHARACTER / 2 <= width]
    stubs = [_crisp(at) for at, _ in places]
    marks = [
        Mark("segments", "axis", stubs * 2, [bottom] * len(stubs) + [bottom + 4] * len(stubs)),
        Mark("segments", "axis", (x.start, x.end), [_crisp(bottom)] * 2),
    ]
    title = Label(
        shortened(across.title, x.end - x.start), (x.start + x.end) / 2, bottom + BOTTOM - 9, "middle"
    )
    return marks, [*(Label(text, at, bottom + 13, "middle") for at, text in places), title]


def bare(viewport: Viewport, backdrop: Layer) -> Axes:
    """For a figure that has no scales of its own."""
    x, y = Linear(0, 1, 0, viewport.width), Linear(0, 1, viewport.height, 0)
    return Axes(
        viewport.width, viewport.height, x, y, window(0, 0, viewport.width, viewport.height), backdrop
    )


def blank(viewport: Viewport, reason: str) -> Figure:
    """In place of a figure that cannot be drawn, the reason."""
    return _blank(viewport.width, viewport.height, reason)


@lru_cache(maxsize=8)
def _blank(width: float, height: float, reason: str) -> Figure:
    backdrop = Layer((), [Label(reason, width / 2, height / 2, "middle")])
    return Figure(bare(Viewport(width, height), backdrop), Layer(), lambda: DataTable(("Note",), [(reason,)]))


def shortened(text: str, width: float) -> str:
    most = int(width / CHARACTER)
    return text if len(text) <= most else text[: most - 1] + "…"


def end_labels(frame: Axes, ends: Sequence[tuple[float, str, str]]) -> list[Label]:
    """Name lines beside their right-hand ends, moved apart where they would overlap.

    Each end is a height in pixels, a style and a name, which may have several lines.
    """
    top, bottom, gap = frame.y.end + 4, frame.height - BOTTOM - 6, 14
    ordered = [
        (y - gap / 2 * name.count("\n"), style, line)
        for y, style, name in sorted((min(max(y, top), bottom) if y == y else top, a, b) for y, a, b in ends)
        for line in name.split("\n")
    ]
    labels, highest = [], top
    for place, (y, style, text) in enumerate(ordered):
        y = min(max(y, highest), bottom - gap * (len(ordered) - 1 - place))
        labels.append(Label(text, frame.x.end + 6, round(y), "start", text_colour(style)))
        highest = y + gap
    return labels


def _ticks_across(across: Horizontal, length: float) -> Ticks:
    low, high = across.limits
    if names := across.names:
        gap = max(map(len, names)) * CHARACTER + 9
        step = next(
            step
            for step in (1, 2, 5, 10, 20, 50, 100, 200, 500, len(names))
            if step * length / len(names) >= gap or step >= len(names)
        )
        return [(place, names[place]) for place in range(0, len(names), step)]
    if across.time:
        return ticks.date_ticks(low, high, across.time, max(int(length / 100), 2))
    found = linear_ticks(low, high, max(int(length / 56), 3))
    needed = max((len(text) for _, text in found), default=0) * CHARACTER + 12
    return found[:: math.ceil(needed * len(found) / length)] if found else found


def lay_out_legend(legend: Legend, taken: float, width: float) -> tuple[list[Mark], list[Label], int]:
    """Lay the legend out after the title, in as many rows as it needs. A blank entry only reserves space."""
    marks, labels, row = [], [], 0
    at = max(taken, width - sum(len(text) * CHARACTER + 32 for _, text in legend))
    for style, text in legend:
        length = len(text) * CHARACTER + 32
        if at + length - 12 > width:
            row, at = row + 1, 0
        y = (row + 0.5) * ROW
        if text.isspace():
            at += length
            continue
        if style.endswith(("point", "dot")) or style.startswith("best"):
            marks.append(Mark("points", style, (at + 10,), (y,)))
        elif STYLES[style].width and style != "negative":
            marks.append(Mark("segments", style, (at, at + 18), (y, y)))
        else:
            marks.append(Mark("boxes", style, (at + 7, at + 17), (y - 5, y + 5)))
        labels.append(Label(text, at + 22, y, colour=text_colour(style)))
        at += length
    return marks, labels, row + 1


def _crisp(pixel: float) -> float:
    return math.floor(pixel) + 0.5
