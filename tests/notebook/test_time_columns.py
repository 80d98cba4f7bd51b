"""Time zones, durations, periods and nanoseconds in Lab.of and Lab.predict."""

from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError

TOKYO = pd.date_range("2024-01-01", periods=12, freq="h", tz="Asia/Tokyo")
TARGETS = 2.0 * np.arange(12) + 1


@pytest.mark.parametrize(
    "inputs",
    [
        TOKYO,
        TOKYO.to_series(),
        TOKYO.to_pydatetime().tolist(),
        TOKYO.tz_convert(timezone(timedelta(hours=9))),
        TOKYO.astype(str),
        pl.Series(TOKYO.to_pydatetime().tolist()),
    ],
    ids=["index", "series", "list", "offset", "text", "polars"],
)
def test_a_naive_time_is_in_the_zone_of_the_data(inputs):
    lab = Lab.of(inputs, TARGETS, order=1)
    naive = datetime(2024, 1, 1, 3)
    for moment in "2024-01-01 03:00", naive, pd.Timestamp(naive), TOKYO[3], "2023-12-31 18:00Z":
        assert lab.predict(moment).value == pytest.approx(7)
    assert lab.predict(inputs).value == pytest.approx(TARGETS)
    for copy in Lab.from_link(lab.link()), Lab.read(lab.export("lab"), "lab.json"):
        assert copy.predict("2024-01-01 03:00").value == pytest.approx(7)


def test_a_naive_time_follows_daylight_saving():
    index = pd.date_range("2024-03-30 22:00", periods=12, freq="h", tz="Europe/Paris")
    series = pd.Series(TARGETS, index)
    assert Lab.of(series, order=1).predict(index.tz_localize(None)).value == pytest.approx(TARGETS)
    with pytest.raises(InputError, match="needs a UTC offset"):
        Lab.read(series.to_csv(), "mixed.csv").predict("2024-03-31 05:00")


@pytest.mark.parametrize("convert", [list, pd.Series, pl.Series, pd.to_timedelta, np.array])
def test_durations_do_not_roll_over_at_midnight(convert):
    hours = [18, 22, 2, 6, 10]
    lab = Lab.of(convert([timedelta(hours=hour) for hour in hours]), hours, order=1)
    assert lab.state.points.x.tolist() == hours
    assert lab.predict(timedelta(hours=-30)).value == pytest.approx(-30)


@pytest.mark.parametrize("frequency", ["Q-MAR", "Q-NOV", "Q", "M", "W-WED", "D", "h"])
def test_a_period_is_its_first_moment(frequency):
    periods = pd.period_range("2023-04-01", periods=12, freq=frequency)
    lab, expected = Lab.of(periods, TARGETS, order=1), Lab.of(periods.start_time, TARGETS, order=1)
    assert lab.results()["time"] == expected.results()["time"]
    assert lab.state.points.x.tolist() == expected.state.points.x.tolist()
    assert lab.predict(periods[5]).value == expected.predict(periods[5].start_time).value


STAMPS = pd.date_range("2024-01-01", periods=12, freq="250ns")


@pytest.mark.parametrize(
    "inputs",
    [
        STAMPS,
        STAMPS.to_numpy(),
        STAMPS.tz_localize("Asia/Tokyo"),
        pl.Series(STAMPS.to_numpy()),
        STAMPS - STAMPS[0],
        list(STAMPS - STAMPS[0]),
        STAMPS.astype(str),
    ],
    ids=["index", "array", "zoned", "polars", "durations", "list of durations", "text"],
)
def test_nanoseconds_are_kept(inputs):
    lab = Lab.of(inputs, TARGETS, order=1)
    assert lab.state.points.x == pytest.approx(250e-9 * np.arange(12), rel=1e-12, abs=0)
    assert lab.predict(inputs).value == pytest.approx(TARGETS)
