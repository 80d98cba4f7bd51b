"""Columns of dates and times. The shape of a date selects its formats, and `datetime` reads it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..dataset import FIRST_REAL_YEAR, MIXED_ZONES, TimeAxis
from ..work import Work, pausable
from .shapes import BATCH, CellError, Cells

type Integers = NDArray[np.int64]
type _Fields = dict[str, tuple[str, ...]]
type _Dates = dict[tuple[str, tuple[str, ...]], int]
"""The index of the first cell of each distinct date, by its text and its formats."""

MICROSECONDS = {"seconds": 10**6, "minutes": 60 * 10**6, "hours": 3600 * 10**6, "days": 86400 * 10**6}
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
CLOCK_ORIGIN = "00:00:00"
EPOCH = datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)
NO_YEAR = "The dates have no year"
_LEAP_YEAR = 4

_DAY = MICROSECONDS["days"]
_NAME = r"(?:(?:jan|feb)(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?"
_NAME += r"|(?:sept?|nov|dec)(?:ember)?)\.?"
_NTH = r"99?(?:st|nd|rd|th|\.)?"
# For each shape of date, the fields in strptime's letters; where the order matters, for dmy, mdy and ymd.
_FORMS = {
    r"9999[-/.年]99?[-/.月]99?日?": "Ymd",
    r"99?\. ?99?\. ?9999": "dmY",
    r"99?\. ?99?\. ?99": "dmy dmy ymd",
    r"99?[-/]99?[-/]9999": "dmY mdY -",
    r"99?[-/]99?[-/]99": "dmy mdy ymd",
    rf"{_NTH}[-/ ]?{_NAME},?[-/ ]?9999": "dbY",
    rf"{_NTH}[-/ ]?{_NAME},?[-/ ]?99": "dby dby ybd",
    rf"{_NAME}[- ]{_NTH},?[- ]9999": "bdY",
    rf"{_NAME}[- ]{_NTH},?[- ]99": "bdy",
    rf"9999[- ]{_NAME}[- ]{_NTH}": "Ybd",
    rf"9999[- ]?{_NAME}": "Yb",
    rf"{_NAME}[-/ ]?9999": "bY",
    rf"{_NAME} ?'99": "by",
    rf"{_NAME}[-/ ]?{_NTH}": "by bd -",
    rf"{_NTH}[-/ ]{_NAME}": "db - yb",
    r"9999(?:[-/m]99|年99?月|[- ]?q9)": "Ym",
    r"(?:99?/|99-|q9[- ])9999": "mY",
}
_ORDERS = ("dmy", "mdy", "ymd")
# Compiling the forms takes longer than reading a small file, so plain numbers are turned away first.
_SIGN_OF_A_DATE = r"[:/q年]|[a-z]{3}|9[-m]9|9\. ?99?\. ?99"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = r"(^[-+])?(\d{1,6}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9})\d*)?)?"
_CLOCK += r" ?([ap]m)? ?(z|utc|gmt|([-+]\d\d)(?::?(\d\d))?)?"
_ISO = r"9999-99-99(?:[t ]99:99(?::99(?:\.9{1,6})?)?(?:z|[-+]99:?99)?)?"
_PARTS = re.compile(r"\d+|(?<![a-z])[a-z]{3}")
_UNREAL = "is not a real date or time"


class Pattern(NamedTuple):
    """How to read the dates or times of one shape."""

    date: slice
    formats: tuple[str, ...]
    """The date's fields under each of the three orders. Empty for a bare time."""
    clock: slice
    zoned: bool
    iso: bool


class Moments(NamedTuple):
    """Microseconds since 1970, or since midnight if not `dated`. Absent cells hold 0."""

    microseconds: Integers
    present: NDArray[np.bool_]
    dated: bool
    zoned: bool
    assumed: str = ""
    """What had to be assumed, as the start of a sentence."""
    order: str | None = None
    """The order of the fields, if it mattered."""
    nanoseconds: Integers | int = 0
    """The remainder below a microsecond. A single int64 of nanoseconds would span only 584 years."""


@lru_cache(maxsize=256)
def pattern_of(shape: str) -> Pattern | None:
    shape = shape.lower()
    if len(shape) > 60 or "9" not in shape or not re.search(_SIGN_OF_A_DATE, shape):
        return None
    clock = re.search(rf"(?:^|t|,? +)({_CLOCK})$", shape) if ":" in shape else None
    end = clock.start() if clock else len(shape)
    start = weekday.end() if (weekday := re.match(_WEEKDAY, shape)) else 0
    fields = next((_FORMS[form] for form in _FORMS if re.fullmatch(form, shape[start:end])), "")
    if end and not fields:
        return None
    time = slice(clock.start(1) if clock else end, None)
    iso = re.fullmatch(_ISO, shape) is not None
    return Pattern(slice(start, end), tuple(fields.split() * 3)[:3], time, bool(clock and clock[8]), iso)


@lru_cache(maxsize=256)
def find_period(shape: str) -> str | None:
    """Whether a cell of this shape names a year, a quarter, a month or a day."""
    if not ((pattern := pattern_of(shape.strip())) and pattern.formats):
        return "year" if shape.strip() == "9999" else None
    return "quarter" if "q" in shape.lower() else "day" if "d" in pattern.formats[0] else "month"


@pausable
def read_moments(cells: Cells, order: str | None = None) -> Work[Moments]:
    """Read a column that has at least one value. `order` is "dmy", "mdy" or "ymd", or None to find it."""
    patterns = _patterns(cells)
    first = next(iter(patterns.values()))
    present = np.array([shape in patterns for shape in cells.shapes], dtype=bool)
    if all(pattern.iso for pattern in patterns.values()):
        with suppress(ValueError):  # The slower way knows 24:00, and names the cell that is wrong.
            return Moments((yield from _read_iso(cells, present, first.zoned)), present, True, first.zoned)

    # Each distinct date and time of day is read once.
    dates: _Dates = {}
    clocks, which, times = {"": 0}, [], []
    for index in np.flatnonzero(present).tolist():
        text, pattern = cells.texts[index], patterns[cells.shapes[index]]
        if (clock := text[pattern.clock]) not in clocks:
            clocks[clock] = _time_of_day(clock, bool(pattern.formats), index)
        times.append(clocks[clock])
        which.append(dates.setdefault((text[pattern.date], pattern.formats), index))
        if index % (BATCH // 2) == 0:
            yield index / len(present)

    microseconds, nanoseconds = np.zeros((2, len(present)), np.int64)
    microseconds[present], nanoseconds[present] = np.divmod(np.array(times, np.int64), 1000)
    if not first.formats:
        assumed = ""
        if not any(shape.startswith("+") for shape in patterns):  # A sign marks a duration.
            microseconds[present], assumed = _past_midnight(microseconds[present])
        return Moments(microseconds, present, False, first.zoned, assumed, None, nanoseconds)
    days = np.zeros(len(present), np.int64)
    days[list(dates.values())], assumed, order = yield from _read_dates(dates, order)
    days = _into_years(days[which]) if assumed == NO_YEAR else days[which]
    microseconds[present] += (days - EPOCH.toordinal()) * _DAY
    return Moments(microseconds, present, True, first.zoned, assumed, order, nanoseconds)


def _patterns(cells: Cells) -> dict[str, Pattern]:
    patterns: dict[str, Pattern] = {}
    for shape in cells.distinct:
        if (pattern := pattern_of(shape)) is None:
            raise cells.error(shape, "is not a date such as 2024-01-31 or a time such as 14:30")
        first = next(iter(patterns.values()), pattern)
        if bool(pattern.formats) != bool(first.formats):
            raise cells.error(shape, "mixes dates with bare times")
        if pattern.zoned != first.zoned:
            raise cells.error(shape, "mixes times with and without a time zone")
        patterns[shape] = pattern
    return patterns


def _read_iso(cells: Cells, present: NDArray[np.bool_], zoned: bool) -> Work[Integers]:
    epoch = EPOCH.replace(tzinfo=UTC if zoned else None)
    counts: list[int] = []
    for start in range(0, len(present), BATCH):
        batch = zip(cells.texts[start : start + BATCH], present[start : start + BATCH].tolist(), strict=True)
        counts += [(datetime.fromisoformat(text) - epoch) // MICROSECOND if ok else 0 for text, ok in batch]
        yield start / len(present)
    return np.array(counts, np.int64)


def _time_of_day(text: str, dated: bool, index: int) -> int:
    """In nanoseconds. `datetime` has no times beyond a day, which durations need."""
    match = re.fullmatch(_CLOCK, text.lower())
    assert match
    sign, hours, minutes, seconds, fraction, half, _, zone, zone_minutes = match.groups("")
    hour, minute, second = int(hours), int(minutes), int(seconds or 0)
    if minute > 59 or second > 60 or (dated and hour > 24) or (half and hour > 12):
        raise CellError(index, _UNREAL)
    hour = hour % 12 + 12 * (half == "pm") if half else hour
    if zone:
        minute -= 60 * int(zone) + int(zone[0] + (zone_minutes or "0"))
    count = (3600 * hour + 60 * minute + second) * 10**9 + int(fraction.ljust(9, "0"))
    return -count if sign == "-" else count


def _past_midnight(times: Integers) -> tuple[Integers, str]:
    """Times of day that run forward, by half a day at most, carry on into the next day."""
    steps = np.diff(times, prepend=times[0])
    if times.min() < 0 or times.max() > _DAY or steps.min() >= 0 or (steps % _DAY).max() > _DAY // 2:
        return times, ""
    return times + _DAY * np.cumsum(steps < 0, dtype=np.int64), "The times run on past midnight"


def _read_dates(dates: _Dates, order: str | None) -> Work[tuple[list[int], str, str | None]]:
    """Day numbers for the dates, what was assumed, and the order if it mattered."""
    forms = list(dict.fromkeys(formats for _, formats in dates))
    fields = {name: tuple(formats[k] for formats in forms) for k, name in enumerate(_ORDERS)}
    possible = [name for name in _ORDERS if "-" not in fields[name]]
    readings, failures = dict[str, list[int]](), [next(iter(dates.values()))]
    for name in [order] if order in possible else possible:
        # Two digits come first as a year only where nothing else is a date.
        is_last_resort = name == "ymd" and "yb" not in fields[name]
        if any(is_last_resort or fields[other] == fields[name] for other in readings):
            continue
        days: list[int] = []
        try:
            for (text, formats), index in dates.items():
                days.append(_day_number(text, formats[_ORDERS.index(name)]))
                if index % 512 == 0:
                    yield None
            readings[name] = days
        except ValueError:
            failures.append(index)
    if not readings:
        raise CellError(max(failures), _UNREAL, "date_order" if order else "missing")

    name, doubtful = _likeliest(readings, list(dates.values()), fields)
    yearless = [field in ("db", "bd") for field in fields[name]]
    if any(yearless) and not all(yearless):
        odd = next(dates[key] for key in dates if key[1] == forms[yearless.index(not yearless[0])])
        raise CellError(odd, "mixes dates with and without a year")
    assumed = "The order of the dates' parts was judged from their spacing" if doubtful else ""
    assumed = "Two-digit years were read as 1969 to 2068" if "y" in "".join(fields[name]) else assumed
    return readings[name], NO_YEAR if all(yearless) else assumed, name if len(set(forms[0])) > 1 else None


def _day_number(text: str, fields: str) -> int:
    parts = _PARTS.findall(re.sub(r"q(\d)", lambda quarter: f" {3 * int(quarter[1]) - 2}", text.lower()))
    day = int(parts.pop(fields.index("d"))) if "d" in fields else 1
    return _month(" ".join(parts), fields).replace(day=day).toordinal()


@lru_cache(maxsize=256)
def _month(text: str, fields: str) -> datetime:
    """strptime is too slow to call for every day."""
    if "y" not in fields.lower():
        text, fields = f"{text} {_LEAP_YEAR:04}", fields + "Y"
    return datetime.strptime(text, " ".join(f"%{field}" for field in fields if field != "d"))


def _likeliest(readings: dict[str, list[int]], indices: list[int], fields: _Fields) -> tuple[str, bool]:
    """Of the orders under which every date is real, the one that spaces them like a series of records."""
    (one, days), *others = readings.items()
    if not others or days == others[0][1]:
        return one, False
    other = others[0][0]
    with_years = [name for name in readings if {"by", "yb"} & set(fields[name])]
    if with_years:  # Is the number in Jan-24 or 24-Jan a year or a day? Years come with months or quarters.
        yearly, daily = with_years[0], one if with_years[0] == other else other
        years = {date.fromordinal(day).year for day in readings[yearly]}
        monthly = _middle(abs(np.diff(readings[yearly]))) <= 92
        if monthly and (len(years) > 1 or "by" in fields[yearly]):
            return yearly, True
        if "db" in fields[daily] or _middle(np.diff(readings[daily]) % 366) <= 31:
            return daily, True
        cause, answers = "could have a day or a year after the month", {"mdy": "A day", "dmy": "A year"}
    else:
        steps = {name: np.diff(sorted(set(readings[name]))).tolist() or [1] for name in readings}
        ranked = sorted((max(steps[name]) / min(steps[name]), name) for name in steps)
        if len(days) > 2 and ranked[0][0] < 4 and ranked[1][0] > 50:
            return ranked[0][1], True
        cause, answers = "could have the day or the month first", {"dmy": "Day first", "mdy": "Month first"}
    differing = next(index for index, a, b in zip(indices, days, readings[other], strict=True) if a != b)
    raise CellError(differing, f"{cause}. Choose the date order", "date_order", answers)


def _middle(steps: Integers) -> int:
    return int(np.sort(steps)[(len(steps) - 1) // 2]) if len(steps) else 0


def _into_years(days: Integers) -> Integers:
    """Dates with no year move on to the next one where they fall back by half a year."""
    passed = np.cumsum(np.diff(days, prepend=days[0]) < -183, dtype=np.int64) % (FIRST_REAL_YEAR - _LEAP_YEAR)
    keys = list(zip(days.tolist(), passed.tolist(), strict=True))
    for first in range(1, _LEAP_YEAR + 1):
        with suppress(ValueError):  # 29 February needs a leap year.
            moved = {key: date.fromordinal(key[0]).replace(year=first + key[1]) for key in set(keys)}
            return np.array([moved[key].toordinal() for key in keys], np.int64)
    return days


def find_zone(cells: Cells) -> str | None:
    """The `TimeAxis.zone` of a column of times with offsets."""
    suffixes = (re.search(r"([-+]\d\d):?(\d\d)?$|[zZcCtT]$", end) for end in {t[-6:] for t in cells.texts})
    offsets = {f"{match[1] or '+00'}:{match[2] or '00'}" for match in suffixes if match}
    return MIXED_ZONES if len(offsets) > 1 else max(offsets - {"+00:00"}, default=None)


def on_axis(moments: Moments, zone: str | None) -> tuple[Floats, TimeAxis]:
    """Count from the first moment, in a unit that suits the span. Absent cells become NaN."""
    known = moments.microseconds[moments.present]
    span = int(known.max() - known.min())
    whole_days = moments.dated and not ((known % _DAY).any() or np.any(moments.nanoseconds))
    fitting = [unit for unit, size in MICROSECONDS.items() if span >= 3 * size]
    unit = "days" if whole_days else fitting[-1] if fitting else "seconds"
    start, origin = 0, CLOCK_ORIGIN
    if moments.dated:
        start = int(known.min()) // 10**6 * 10**6
        origin = str(np.datetime64(start // 10**6, "s"))
        origin = origin + "+00:00" if moments.zoned else origin.removesuffix("T00:00:00")
    values = (moments.microseconds - start + moments.nanoseconds / 1000) / MICROSECONDS[unit]
    return np.where(moments.present, values, np.nan), TimeAxis(unit, origin, zone)
