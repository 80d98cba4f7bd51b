"""Lab.of and Lab.predict, as a user of pandas or polars calls them."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

from overfitlab.api import Lab
from overfitlab.dataset import InputError

AGE, HEIGHT = [1.0, 2.0, None, 4.0, 5.0, 7.0], [75.0, 86.0, 95.0, None, 109.0, 122.0]
either = pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])


def points(lab):
    about = lab.state.about
    time = about.time and (about.time.unit, about.time.origin)
    return lab.state.points.x.tolist(), lab.state.points.t.tolist(), about.x_title, about.t_title, time


@either
def test_every_way_of_naming_two_columns_agrees(library):
    frame = library.DataFrame({"child": list("abcdef"), "age": AGE, "height": HEIGHT})
    for lab in [
        Lab.of(frame),
        Lab.of(frame, "age", "height"),
        Lab.of(frame, x="age", y="height"),
        Lab.of(frame, t="height"),
        Lab.of(frame, x="age"),
        Lab.of(frame["age"], frame["height"]),
        Lab.of(frame[["age"]], frame[["height"]]),
        Lab.of(x=frame["age"], t=frame["height"]),
    ]:
        assert points(lab) == ([1, 2, 5, 7], [75, 86, 109, 122], "age", "height", None)
        assert "Left out: 2 rows with a missing value." in lab.results()["notices"]


def test_nullable_columns_and_masked_arrays_lose_their_gaps():
    frame = pd.DataFrame({"age": AGE, "height": HEIGHT}).convert_dtypes()
    assert points(Lab.of(frame))[0] == [1, 2, 5, 7]
    assert points(Lab.of([1, 2, 3], pd.Series([True, None, False], dtype="boolean")))[1] == [1, 0]
    assert points(Lab.of(np.ma.masked_equal([1, 2, 9], 9), [3, 4, 5]))[0] == [1, 2]


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2024-01-31", periods=6, freq="3D"),
        pd.date_range("2024-03-30 12:00", periods=6, freq="7h", tz="Europe/Paris"),
        pd.date_range("2024-01-01", periods=6, freq="250ms"),
        pd.period_range("2023-11", periods=6, freq="M"),
    ],
    ids=["days", "zoned", "milliseconds", "months"],
)
def test_an_index_of_dates_behaves_as_in_a_file(index):
    series = pd.Series([1.5, 2, np.nan, 4, 6, 5], index.rename("when"), name="level")
    lab = Lab.of(series, order=1)
    assert lab.state.about.time
    assert points(lab) == points(Lab.read(series.to_csv(), "levels.csv")) == points(Lab.of(series.to_frame()))
    assert points(lab) == points(Lab.of(series.index, series))
    assert np.delete(lab.predict(index).value, 2) == pytest.approx(lab.results()["fitted"])


def test_dates_of_every_type_are_counted_in_days():
    days = [date(2024, 1, 1) + timedelta(3 * n) for n in range(4)]
    for x in days, np.array(days, "datetime64[ns]"), pl.Series(days), pd.Series(map(str, days)):
        lab = Lab.of(x, [0, 6, 12, 18], order=1)
        assert lab.results()["weights"] == pytest.approx([0, 2], abs=1e-12)
    for when in "2024-01-11", date(2024, 1, 11), datetime(2024, 1, 11), np.datetime64("2024-01-11"), 10:
        assert lab.predict(when).value == pytest.approx(20)
    with pytest.raises(InputError, match="not a date"):
        lab.predict("2025")
    assert np.isnan(lab.predict([pd.NaT, pd.Timestamp("2024-01-11")]).value).tolist() == [True, False]


def test_predict_keeps_the_shape_of_an_array_and_agrees_with_single_values():
    lab, x = Lab.preset("sine10"), np.linspace(0, 1.2, 6)
    found = lab.predict(x.reshape(2, 3))
    assert found.low.shape == (2, 3)
    assert found.high.ravel() == pytest.approx([lab.predict(each).high for each in x])
    assert lab.predict(pd.DataFrame({"x": x})).value == pytest.approx(found.value.ravel())
    with pytest.raises(InputError, match="not a number"):
        lab.predict(date(2024, 1, 1))


@either
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: Lab.of(frame), "Name two"),
        (lambda frame: Lab.of(frame, x="a", y="bee"), "no column “bee”. Choose from a, b, c, word"),
        (lambda frame: Lab.of(frame, x="word", y="a"), "“word” must hold numbers or dates"),
        (lambda frame: Lab.of(frame[["a", "b"]], frame["c"]), "one column, not 2"),
        (lambda frame: Lab.of(frame["a"], frame["b"][:2]), "same length"),
        (lambda frame: Lab.of([1, 2, 3]), "inputs and targets"),
        (lambda frame: Lab.of(frame, "a", "b", degree=2), "Did you mean “order”"),
        (lambda frame: Lab.of(frame, "a", "b", max_ordre=2), "Did you mean “max-order”"),
    ],
)
def test_a_mistake_is_named(library, call, message):
    with pytest.raises(InputError, match=message):
        call(library.DataFrame({"a": [1, 2, 3], "b": [2, 4, 5], "c": [1, 1, 2], "word": list("xyz")}))


def test_printing_a_lab_gives_its_report():
    lab = Lab.preset("sine10")
    assert str(lab) == lab.report()
    assert repr(lab) == "<Lab: 10 points, Polynomial, order=3>"


@pytest.mark.parametrize("index", [list("abcd"), pd.MultiIndex.from_product([[2020, 2023], [1, 2]])])
def test_an_index_that_is_no_input_is_refused(index):
    with pytest.raises(InputError, match="reset_index"):
        Lab.of(pd.Series([1.0, 2, 4, 3], index))


def test_weeks_are_their_first_days():
    weeks = pd.period_range("2024-01-01", periods=12, freq="W")[[0, 1, 2, 11]]
    assert points(Lab.of(pd.Series([1.0, 2, 4, 3], weeks)))[0] == [0, 7, 14, 77]
