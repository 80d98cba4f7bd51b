"""Points from lists, arrays, series and data frames. Neither pandas nor polars is imported.

Numbers are taken as they are. Dates and text go through the file reader, so they behave as in a file.
"""

import csv
import io
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..dataset import MAX_POINTS, About, Dataset, InputError, TimeAxis, check_points, check_scale
from ..files.cells import format_duration, parse_value
from ..files.choices import ALL_TABLES, NO_CODE, Choices
from ..files.dates import MICROSECOND
from ..files.grid import DATE, is_value, kind_of, too_many_points
from ..files.reader import read_file
from ..formatting import counted

NAME = "Your data"
_MISSING = frozenset(["None", "nan", "NaT", "<NA>"])


class Column(NamedTuple):
    title: str
    values: Any
    """A numpy array: of floats with NaN where one is missing, or else of text with "" there."""
    zone: str | None = None
    """The IANA name of the time zone of its timestamps."""

    @property
    def example(self) -> str:
        """The first value that is there, as text."""
        return next(filter(None, self.values), "") if self.values.dtype == object else "0"


def dataset_of(given: list[Any], x: Any, t: Any) -> Dataset:
    """From the arguments of `Lab.of`. After a frame or a lone series, `x` and `t` are names of columns."""
    if any(hasattr(type(value), "collect") for value in given):
        raise InputError("A lazy frame has no values yet. Call its collect() first.")
    rest = [value for value in (x, t) if value is not None]
    is_table = bool(given) and (hasattr(given[0], "columns") or hasattr(given[0], "to_frame"))
    if is_table and all(isinstance(value, str | int) for value in given[1:] + rest):
        if len(given) + len(rest) > 3 or (len(given) == 2 and x is not None):
            raise InputError("Name each of the two columns once, as in Lab.of(frame, x=…, y=…).")
        names = [*given[1:], *(x, t)[len(given) - 1 :]]
        return _dataset(*_chosen(given[0], *names))
    if len(given) + len(rest) != 2 or (given and x is not None):
        raise InputError("Give inputs and targets, as in Lab.of(x, t), or one data frame or series.")
    inputs, targets = given + rest
    return _dataset(_column(inputs, "x"), _column(targets, "t"))


def inputs_of(x: Any, time: TimeAxis | None) -> Floats:
    """Places on a lab's x axis, in the shape of `x`, from numbers or dates."""
    # On an axis of dates, the text "2021" must not pass for that many days.
    values = _column(x, "x").values if hasattr(x, "columns") else _values(x, numerals=time is None)
    if values.dtype == object:
        places = [parse_value(text, time) if text else np.nan for text in values.ravel()]
        return np.array(places).reshape(values.shape)
    return np.asarray(values)


def _values(given: Any, numerals: bool = True) -> Any:
    """With `numerals`, text that spells a number counts as one."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError("The values must form an array, not lists of different lengths.") from None
    if array.dtype.kind in "biuf":
        return np.ma.filled(given.astype(float), np.nan) if hasattr(given, "filled") else array.astype(float)
    if array.dtype.kind == "c":
        raise InputError("The values must be real numbers, not complex ones.")
    if array.dtype.kind in "mM":
        items = _format_temporal_array(array.ravel(), is_utc=_find_zone_name(given) is not None)
    else:
        items = array.ravel().tolist()
    texts = np.array([_text(item) for item in items], dtype=object).reshape(array.shape)
    if numerals or not any(isinstance(item, str) and item for item in items):
        with suppress(ValueError):
            return np.where(texts == "", "nan", texts).astype(float)
    return texts


def _format_temporal_array(array: Any, is_utc: bool) -> list[str]:
    """Format datetime64 or timedelta64 values at their full resolution, with "" for NaT."""
    coarse = array.astype(f"{array.dtype.kind}8[us]")
    is_present = ~np.isnat(array)
    has_nanoseconds = np.datetime_data(array.dtype)[0] == "ns" and (coarse != array)[is_present].any()
    array = array if has_nanoseconds else coarse
    if array.dtype.kind == "M":
        texts = np.datetime_as_string(array, timezone="UTC" if is_utc else "naive").tolist()
    else:
        scale = 1 if has_nanoseconds else 1000
        texts = [format_duration(count * scale) for count in array.astype(np.int64).tolist()]
    return [text if present else "" for text, present in zip(texts, is_present.tolist(), strict=True)]


def _find_zone_name(given: Any) -> str | None:
    """The time zone of a polars series, or of the first timestamp in any other collection."""
    if zone_name := getattr(getattr(given, "dtype", None), "time_zone", None):
        return str(zone_name)
    array = np.asarray(given)
    zones = (getattr(item, "tzinfo", None) for item in array.flat) if array.dtype == object else ()
    zone = next(filter(None, zones), None)
    return getattr(zone, "key", None) or getattr(zone, "zone", None)  # zoneinfo, or else pytz.


def _text(value: object) -> str:
    if isinstance(value, bool | np.bool):
        return str(int(value))
    if isinstance(value, timedelta):
        return format_duration(1000 * (value // MICROSECOND) + getattr(value, "nanoseconds", 0))
    # A pandas period is its first moment, which its label need not name: in Q-MAR, 2024Q1 starts in 2023.
    # A year's label stays a number.
    if not (text := str(value)).isdigit() and text not in _MISSING:
        text = str(getattr(value, "start_time", text))
    return "" if text in _MISSING else text


def _column(given: Any, usual: str) -> Column:
    if hasattr(given, "columns"):
        if len(names := list(given.columns)) != 1:
            raise InputError(
                f"{usual} must be one column, not {len(names)}. A lab has one input and one target."
            )
        given = given[names[0]]
    values, title = _values(given), getattr(given, "name", None)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim != 1:
        raise InputError(f"{usual} must be one column of values, not of shape {values.shape}.")
    return Column(usual if title in (None, "") else str(title), values, _find_zone_name(given))


def _chosen(table: Any, x: object, t: object) -> tuple[Column, Column]:
    """Two columns by name. Either name may be None where there is no doubt."""
    frame = table if hasattr(table, "columns") else table.to_frame(table.name or "t")
    series = {str(name): frame[name] for name in frame.columns}
    index = getattr(frame, "index", None)
    rows = _column(np.arange(len(frame)) if index is None else index, "x")
    # An index of whole numbers with no name only counts the rows.
    meant = index is not None and (index.name is not None or index.dtype.kind not in "iu")
    if meant and rows.title not in series and is_value(rows.example):
        series = {rows.title: index} | series
        x = rows.title if x is None and t is not None else x

    def named(name: object) -> Column:
        if str(name) not in series:
            raise InputError(f"There is no column “{name}”. Choose from {', '.join(series)}.")
        return _column(series[str(name)], str(name))

    if x is not None and t is not None:
        return named(x), named(t)
    taken = [named(name) for name in (x, t) if name is not None]
    others = (named(name) for name in series if x is None or name != str(x))
    free = [column for column in others if is_value(column.example) and (t is None or column.title != str(t))]
    if len(taken + free) == 1 and x is None:
        if not is_value(rows.example):
            raise InputError(
                f"The index must hold numbers or dates, not “{rows.example[:40]}”. "
                "Give x, or count the rows with reset_index(drop=True)."
            )
        return rows, (taken + free)[0]
    if len(taken + free) != 2:
        count = counted(len(taken + free), "column")
        raise InputError(
            f"Found {count} of numbers or dates among {', '.join(series)}. Name two with x= and y=."
        )
    free.sort(key=lambda column: (kind_of(column.example) != DATE, column.title != "x", column.title == "y"))
    first, second = taken + free if t is None else free + taken
    return first, second


def _dataset(x: Column, t: Column) -> Dataset:
    if len(x.values) != len(t.values):
        raise InputError(f"x and t must have the same length, not {len(x.values):,} and {len(t.values):,}.")
    if object in (x.values.dtype, t.values.dtype):
        return _as_a_file(x, t)
    kept = ~(np.isnan(x.values) | np.isnan(t.values))
    if (missing := len(kept) - int(kept.sum())) and not kept.any():
        raise InputError("Every row has a missing value.")
    notices = (f"Left out: {counted(missing, 'row')} with a missing value.",) * bool(missing)
    dataset = Dataset(x.values[kept], t.values[kept], About(NAME, x.title, t.title, notices=notices))
    check_points(dataset.x, dataset.t)
    check_scale(dataset.t, "targets")
    return dataset


def _as_a_file(x: Column, t: Column) -> Dataset:
    if len(x.values) > MAX_POINTS:
        raise too_many_points()
    for column in x, t:
        if not is_value(column.example):
            raise InputError(f"“{column.title}” must hold numbers or dates, not “{column.example[:40]}”.")
    text = io.StringIO()
    csv.writer(text).writerows([(x.title, t.title), *zip(x.values.tolist(), t.values.tolist(), strict=True)])
    choices = Choices(header_row=1, series="columns", missing=NO_CODE, table=ALL_TABLES)
    reading = read_file(text.getvalue(), NAME, "1", "2", choices)
    dataset = reading.dataset_or_raise({})
    if x.zone in (None, "UTC") or dataset.about.time is None:
        return dataset
    return replace(dataset, about=replace(dataset.about, time=replace(dataset.about.time, zone=x.zone)))
