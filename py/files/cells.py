"""One value as text, for typing and showing."""

import math
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any

import numpy as np

from ..dataset import FIRST_REAL_YEAR, LARGEST_X, InputError, TimeAxis
from ..formatting import exact
from .dates import EPOCH, MICROSECOND, MICROSECONDS, MONTHS, NO_YEAR, pattern_of, read_moments
from .numbers import decimal_mark, read_numbers, spelling_of
from .shapes import CellError, Cells, quoted, shape_cells

# The most that the reader's six digits of hours can hold.
_LONGEST_CLOCK = 10**6 * MICROSECONDS["hours"]


def parse_value(text: str, time: TimeAxis | None) -> float:
    """A typed number. On a time axis, a date or time, or a count with the axis's unit, such as "3 days"."""
    cells = shape_cells([text.replace("\0", " ")])
    if not cells.distinct:
        raise InputError(f"Type {_example(time)}.")
    try:
        spelling = spelling_of(cells.shapes[0])
        if spelling and not spelling.has_footnote and spelling.unit == (time.unit if time else ""):
            value = read_numbers(cells, decimal_mark(cells), points_may_group=False)[0].item()
        elif time and pattern_of(cells.shapes[0]):
            value = _on_axis(cells, time)
        else:
            raise CellError(0, f"is not {_example(time)}")
        if abs(value) > LARGEST_X:
            raise CellError(0, f"is beyond the limit of ±{LARGEST_X:g}")
    except CellError as error:
        # Nobody can choose how a single value is read.
        raise InputError(f"{quoted(text)} {str(error).partition('. Choose')[0]}.") from None
    return value


def format_value(value: float, time: TimeAxis | None) -> str:
    """Text that `parse_value` reads back: numbers exactly, dates and times to the microsecond."""
    number = exact(value)
    if time is None:
        return number
    try:
        microseconds = microseconds_at(value, time)
        if is_clock(time):
            return clock_text(microseconds) if abs(microseconds) < _LONGEST_CLOCK else f"{number} {time.unit}"
        text = (EPOCH + microseconds * MICROSECOND).isoformat(" ")
    except OverflowError, ValueError:  # Beyond the years 1 to 9999.
        return f"{number} {time.unit}"
    text = text.rstrip("0") if "." in text else text
    if _is_zoned(time):
        return text + "Z"
    return text.removesuffix(" 00:00:00") if time.unit == "days" else text


def describe_time(time: TimeAxis) -> str:
    """What x counts, such as "days since 2024-01-31"."""
    origin = format_value(0.0, time)
    if has_no_year(time):
        origin = f"{int(origin[8:10])} {MONTHS[int(origin[5:7]) - 1]}{origin[10:]}"
    return f"{time.unit} since {origin}"


def clock_text(microseconds: int) -> str:
    return format_duration(1000 * microseconds).removeprefix("+")


def format_duration(nanoseconds: int) -> str:
    """As +hh:mm:ss. The sign distinguishes it from a time of day, which may roll over at midnight."""
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    sign, decimals = "-" if nanoseconds < 0 else "+", f".{fraction:09}".rstrip("0") if fraction else ""
    return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"


def is_clock(time: TimeAxis) -> bool:
    """Whether the axis holds times with no date."""
    return time.origin[2:3] == ":"


def has_no_year(time: TimeAxis) -> bool:
    """Whether the axis holds dates such as 30-Jan, whose years only count from 1."""
    return not is_clock(time) and int(time.origin[:4]) < FIRST_REAL_YEAR


def microseconds_at(value: float, time: TimeAxis) -> int:
    """The moment at `value`, counted from 1970, or from midnight for times with no date."""
    size = MICROSECONDS[time.unit]
    # Far from the origin a double cannot hold microseconds, and its last digits would show as stray ones.
    grain: int = 10 ** max(0, math.ceil(math.log10(max(2 * math.ulp(value) * size, 1.0))))
    return _origin(time) + round(float(value) * size / grain) * grain


def value_at(microseconds: int, time: TimeAxis) -> float:
    return (microseconds - _origin(time)) / MICROSECONDS[time.unit]


def _origin(time: TimeAxis) -> int:
    moment = datetime.fromisoformat(f"1970-01-01T{time.origin}" if is_clock(time) else time.origin)
    return (moment.replace(tzinfo=None) - EPOCH - (moment.utcoffset() or timedelta())) // MICROSECOND


def _is_zoned(time: TimeAxis) -> bool:
    return datetime.fromisoformat(time.origin).tzinfo is not None


def _on_axis(cells: Cells, time: TimeAxis) -> float:
    moments = read_moments(cells)
    if moments.dated == is_clock(time) or (moments.assumed == NO_YEAR and not has_no_year(time)):
        raise CellError(0, f"is not {_example(time)}")
    if moments.dated and moments.zoned and not _is_zoned(time):
        raise CellError(0, "has a time zone, but the data has none")
    moment = int(moments.microseconds[0])
    try:
        if time.zone and not moments.zoned:
            # The page has no time zone database, so a static import would only enlarge its runtime.
            zone: Any = datetime.strptime(time.zone, "%z").tzinfo if time.zone[0] in "+-" else None
            zone = zone or import_module("zoneinfo").ZoneInfo(time.zone)
            moment -= zone.utcoffset(EPOCH + moment * MICROSECOND) // MICROSECOND
    except ImportError, KeyError, ValueError, OSError, OverflowError:
        raise CellError(0, "needs a UTC offset, such as +09:00 or Z") from None
    return value_at(moment, time) + float(np.sum(moments.nanoseconds)) / 1000 / MICROSECONDS[time.unit]


def _example(time: TimeAxis | None) -> str:
    if time is None:
        return "a number"
    return "a time such as 14:30" if is_clock(time) else f"a date such as {format_value(0.0, time)}"
