import re
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overfitlab.dataset import MIXED_ZONES, InputError, TimeAxis
from overfitlab.files.reader import read_table


def read(*cells, separator="\t"):
    table = read_table(
        "\n".join([f"date{separator}t", *(f"{cell}{separator}1.5" for cell in cells)]), "dates"
    )
    return table.dataset(*table.default_columns)


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01", "2024-03-13"),
        ("2024/2/1", "2024/3/13"),
        ("20240201", "20240313"),
        ("01/02/2024", "13/03/2024"),
        ("2/1/24", "3/13/24"),
        ("1.2.2024", "13.03.2024"),
        ("1 Feb 2024", "13-MAR-24"),
        ("February 1st, 2024", "Wed, 13 March 2024"),
        ("2024-02", "2024年3月13日"),
        ("Feb 2024", "2024-03-13T00:00:00"),
    ],
)
def test_spellings_of_dates(cells):
    dataset = read(*cells)
    assert dataset.x.tolist() == [0, 41]
    assert dataset.about.time == TimeAxis("days", "2024-02-01")


@pytest.mark.parametrize(
    ("cells", "x", "time"),
    [
        (("12:30 PM", "9:00", "12:15 am"), [12.5, 9, 0.25], TimeAxis("hours", "00:00:00")),
        (("0:00:01.5", "0:00:03"), [1.5, 3], TimeAxis("seconds", "00:00:00")),
        (("2024-Q1", "Q2 2024"), [0, 91], TimeAxis("days", "2024-01-01")),
        (("2024-01-01 10:30", "2024-01-01 10:00"), [30, 0], TimeAxis("minutes", "2024-01-01T10:00:00")),
        (
            ("2024-01-01T10:00+05:30", "2024-01-01T04:30-0500"),
            [0, 5],
            TimeAxis("hours", "2024-01-01T04:30:00+00:00", MIXED_ZONES),
        ),
    ],
)
def test_the_unit_suits_the_span(cells, x, time):
    dataset = read(*cells)
    assert (dataset.x.tolist(), dataset.about.time) == (x, time)


@pytest.mark.parametrize("separator", [",", " "])
def test_a_date_and_a_time_side_by_side_are_one_column(separator):
    text = "date,time,t\n2024-01-01,23:00,1\n2024-01-02,04:00,2".replace(",", separator)
    table = read_table(text, "log")
    assert table.columns == ("date time", "t")
    assert table.dataset(0, 1).x.tolist() == [0, 5]


def test_dates_are_x_wherever_they_stand():
    table = read_table("t,day\n5,2024-01-01\n6,2024-01-03", "log")
    assert table.default_columns == (1, 0)
    with pytest.raises(InputError, match="can only be x"):
        table.dataset(0, 1)


def test_two_digit_years_are_explained():
    assert "“31/01/69” is 1969-01-31" in read("31/01/69", "01/02/70").about.notices[0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("01/01/2024", "01/02/2024"), "Row 3, column “date”: “01/02/2024” could have the day or the month"),
        (("13/01/2024", "01/13/2024"), "“01/13/2024” is not a real date"),
        (("2023-02-28", "2023-02-29"), "“2023-02-29” is not a real date"),
        (("10:00", "10:61"), "“10:61” is not a real date or time"),
        (("2024-01-01", "soon", "2024-01-02"), "“soon” is not a date"),
        (("2024-01-01 10:00Z", "2024-01-01 11:00"), "with and without a time zone"),
        (("2024-01-01", "2024-01-02", "11:00"), "mixes dates with bare times"),
    ],
)
def test_doubtful_dates_are_refused(cells, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(*cells)


@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f", "%d.%m.%Y %H:%M", "%d %b %Y %I:%M:%S %p", "%Y/%m/%d"]),
    st.sampled_from(",;\t"),
)
def test_dates_agree_with_strptime(moments, style, separator):
    cells = [moment.strftime(style) for moment in moments]
    dataset = read(*cells, separator=separator)
    origin, unit = (
        datetime.fromisoformat(dataset.about.time.origin),
        timedelta(**{dataset.about.time.unit: 1}),
    )
    counts = [(datetime.strptime(cell, style) - origin) / unit for cell in cells]
    assert dataset.x.tolist() == pytest.approx(counts, rel=1e-15)
