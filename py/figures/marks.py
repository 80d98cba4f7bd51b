"""What a figure is made of. Coordinates are CSS pixels from its top left corner."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from ..arrays import Floats

type Pixels = Floats | Sequence[float]
type Shape = Literal["line", "area", "segments", "boxes", "points", "window"]


class Mark(NamedTuple):
    """Many things of one shape and style, drawn in one go.

    line      joins the points; NaN leaves a gap. Several runs of `ys` share `xs` and give a line each.
    area      lies between two runs of `ys` over `xs`.
    segments  joins point i of the first half to point i of the second half.
    boxes     has those same pairs as opposite corners.
    points    puts a marker on each point.
    window    clips the marks after it to the box of its first two points, and shifts them by its third.
    """

    shape: Shape
    style: str
    xs: Pixels
    ys: Pixels


class Label(NamedTuple):
    """Text, centred on `y`."""

    text: str
    x: float
    y: float
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = "muted"
    bold: bool = False


class Layer(NamedTuple):
    marks: Sequence[Mark] = ()
    labels: Sequence[Label] = ()


class DataTable(NamedTuple):
    """A figure's data in words, for readers who cannot see it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


type Pick = Callable[[float, float], Mapping[str, str]]
"""The settings that a click at a pixel asks for."""


def window(left: float, top: float, right: float, bottom: float, dx: float = 0, dy: float = 0) -> Mark:
    return Mark("window", "grid", (left, right, dx), (top, bottom, dy))
