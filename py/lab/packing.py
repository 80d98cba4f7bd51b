"""Points as URL-safe text, exact to the last bit.

The text is unpadded base64url of a zlib stream. That holds one line of JSON, which says which of these follow
and how long they are, and then their little-endian columns:

    own       x and t as doubles, for a user's own data as it was loaded
    edited    x and t as doubles, then a byte for the validation set (1, plus 2 if swapped by hand) and one
              for the test set, for the points as they are now
    pin       the heights of a pinned curve, as doubles
"""

import base64
import io
import json
import zlib
from typing import Any, NamedTuple

import numpy as np

from ..dataset import LARGEST_T, LARGEST_X, MAX_POINTS, About, Dataset, InputError, TimeAxis, check_points
from ..files import cells
from .limits import Limits, Range, is_range
from .state import Pin, Points, State

_LARGEST = 34 * MAX_POINTS + 1_000_000
# Measured numbers hardly compress, so beyond what a link can hold it is not worth the wait.
_WORTH_COMPRESSING = 200_000


class Unpacked(NamedTuple):
    own: Dataset | None = None
    edited: tuple[Points, Limits] | None = None
    cleared: bool = False
    pin: Pin | None = None


def pack(own: Dataset | None, edited: State | None, pin: Pin | None = None) -> str:
    header: dict[str, object] = {}
    columns: list[Any] = []
    if own:
        about = own.about
        time = about.time and [about.time.unit, about.time.origin]
        header["own"] = [len(own.x), about.name, about.x_title, about.t_title, time, about.notices]
        header |= {"zone": about.time.zone} if about.time and about.time.zone else {}
        columns += [own.x.astype("<f8"), own.t.astype("<f8")]
    if edited:
        x, t, held_out, sealed, swapped = edited.points.columns
        header["edited"] = [len(x), *edited.extent.x, *edited.extent.t]
        header |= {"cleared": True} if edited.cleared else {}
        columns += [x.astype("<f8"), t.astype("<f8"), (held_out + 2 * swapped).astype("u1"), sealed]
    if pin:
        header["pin"] = [len(pin.heights), pin.name, *pin.x_range]
        columns.append(pin.heights.astype("<f8"))
    line = json.dumps(header, separators=(",", ":")).encode()
    content = b"".join([line, b"\n", *(column.tobytes() for column in columns)])
    stream = zlib.compress(content, 6 if len(content) < _WORTH_COMPRESSING else 0)
    return base64.urlsafe_b64encode(stream).decode().rstrip("=")


def unpack(text: str) -> Unpacked:
    try:
        inflater = zlib.decompressobj()
        stream = base64.b64decode(text.replace("-", "+").replace("_", "/") + "==")
        content = io.BytesIO(inflater.decompress(stream, _LARGEST))
        if not inflater.eof:
            raise ValueError
        header = json.loads(content.readline())
        return Unpacked(
            _own(content, header.get("zone"), *header["own"]) if "own" in header else None,
            _edited(content, *header["edited"]) if "edited" in header else None,
            "cleared" in header,
            _pin(content, *header["pin"]) if "pin" in header else None,
        )
    except InputError:
        raise
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, zlib.error:
        raise InputError("Its points are damaged or cut short.") from None


def _own(
    content: io.BytesIO, zone: Any, count: int, name: str, x_title: str, t_title: str, time: Any, notices: Any
) -> Dataset:
    axis = None
    if time is not None:
        unit, origin = map(str, time)
        axis = TimeAxis(unit, origin, str(zone) if zone else None)
    about = About(str(name), str(x_title), str(t_title), time=axis, notices=tuple(map(str, notices)))
    if axis:
        cells.microseconds_at(0.0, axis)  # Both raise for an invalid unit or origin.
        cells.describe_time(axis)
    return Dataset(_column(content, count, "<f8"), _column(content, count, "<f8"), about)


def _edited(content: io.BytesIO, count: int, *ends: float) -> tuple[Points, Limits]:
    x, t = _column(content, count, "<f8"), _column(content, count, "<f8")
    flags, sealed = _column(content, count, "u1"), _column(content, count, "u1") > 0
    check_points(x, t)
    points = Points(x, t, (flags & 1 > 0) & ~sealed, sealed, (flags & 2 > 0) & ~sealed)
    return points, Limits(_range(ends[:2], LARGEST_X), _range(ends[2:], LARGEST_T))


def _pin(content: io.BytesIO, count: int, name: str, *ends: float) -> Pin:
    if not 2 <= count <= 1000:
        raise ValueError
    return Pin(str(name)[:40], _range(ends, LARGEST_X), _column(content, count, "<f8"))


def _range(ends: tuple[float, ...], largest: float) -> Range:
    low, high = map(float, ends)
    if not (-largest <= low and high <= largest and is_range(low, high)):
        raise ValueError
    return low, high


def _column(content: io.BytesIO, count: int, kind: str) -> Any:
    if count < 0:
        raise ValueError
    return np.frombuffer(content.read(count * np.dtype(kind).itemsize), kind, count)
