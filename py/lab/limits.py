"""The part of the plane that the plot shows, and how it follows the points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..arrays import Floats
from ..dataset import LARGEST_T, LARGEST_X, range_of

type Range = tuple[float, float]

# An axis closes in on points that have come to need less than this share of it.
LOOSEST = 0.6


class Limits(NamedTuple):
    x: Range
    t: Range

    @staticmethod
    def around(x: Floats, t: Floats) -> Limits:
        """With few points the curves swing widely, so they get a wider margin."""
        if not len(x):
            return Limits((-0.03, 1.03), (-2.0, 2.0))
        margin = 0.45 if len(t) <= 15 else 0.15
        return Limits(padded(range_of(x), 0.03, LARGEST_X), padded(range_of(t), margin, LARGEST_T))

    def following(self, x: Floats, t: Floats, before: Limits | None) -> Limits:
        """These limits while they still suit the points, so that a small edit does not move the axes.

        `before` is what suited the points before the edit. Without it, the axes only ever widen.
        """
        if not len(x):
            return self
        snug = Limits.around(x, t)
        if before is None:
            return Limits(*map(_widen_to_contain, self, (x, t), snug, strict=True))
        return Limits(*map(_following, self, (x, t), snug, before, strict=True))


def padded(extent: Range, share: float, largest: float) -> Range:
    low, high = extent
    margin = share * (high - low)
    return max(low - margin, -largest), min(high + margin, largest)


def reaching(extent: Range, values: Sequence[float], largest: float) -> Range:
    """`extent`, widened if it has to be to hold those of `values` that are not NaN."""
    low, high = min(extent[0], *values), max(extent[1], *values)
    return (
        extent if (low, high) == extent else padded((max(low, -largest), min(high, largest)), 0.04, largest)
    )


def between(extent: Range, low: float | None, high: float | None) -> Range:
    """`extent` with either end replaced. If the other end is then in the way, it moves too."""
    if low is None and high is None:
        return extent
    start, end = extent[0] if low is None else low, extent[1] if high is None else high
    if is_range(start, end):
        return start, end
    width = max(span(extent), abs(start) * 1e-9, abs(end) * 1e-9)
    return (end - width, end) if low is None else (start, start + width)


def is_range(low: float, high: float) -> bool:
    """Whether an axis can run from `low` to `high`."""
    return high - low > max(1e-305, 2 * math.ulp(high))


def span(extent: Range) -> float:
    return extent[1] - extent[0]


def _widen_to_contain(extent: Range, values: Floats, snug: Range) -> Range:
    if extent[0] <= values.min() and values.max() <= extent[1]:
        return extent
    return min(extent[0], snug[0]), max(extent[1], snug[1])


def _following(extent: Range, values: Floats, snug: Range, before: Range) -> Range:
    low, high = padded(extent, -0.01, LARGEST_X)
    holds = low <= values.min() and values.max() <= high
    loose = span(snug) < min(span(before), LOOSEST * span(extent))
    return extent if holds and not loose else snug
