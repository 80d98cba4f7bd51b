import csv
import io
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overfitlab.api import Lab
from overfitlab.core import fit
from overfitlab.dataset import About, Dataset, TimeAxis
from overfitlab.files.reader import Choices, read_table
from overfitlab.files.writers import csv_text, numpy_script
from overfitlab.lab import actions
from overfitlab.work import finish

TITLES = ["=1+1", "+a", "-b", "@SUM(A1)", "'=c", "'tis", "2020", "NA", "# of cars", "% done", "5 kg", "1;2"]
TITLES += ['say "a,b"', '"""; raise SystemExit #', "{order} \\", "Größe", "Total", "index", "---", "sep=;"]


def points_csv(dataset):
    return Lab(actions.start(dataset)).export("points")


def test_numbers_are_whole_and_gaps_are_empty():
    rows = [[1, 0.1 + 0.2], [None, np.float64(-1e-300)], [float("inf"), "a,b"]]
    assert csv_text(["a", "b"], rows) == 'a,b\r\n1,0.30000000000000004\r\n,-1e-300\r\n,"a,b"\r\n'


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@A1", "\t=A1", "\r=A1", "＝A1"])
def test_text_cannot_become_a_formula(formula):
    rows = list(csv.reader(io.StringIO(csv_text([formula], [[formula]]), newline="")))
    assert rows == [["'" + formula]] * 2


@given(
    st.sampled_from(TITLES),
    st.sampled_from(TITLES),
    st.lists(st.tuples(st.floats(-1e300, 1e300), st.integers(-9999, 9999)), min_size=1, max_size=5),
)
def test_our_points_read_back_with_their_titles(x_title, t_title, points):
    x, t = np.array(points).T
    back = read_table(
        points_csv(Dataset(x, t, About("a", x_title, t_title))).encode(), "a", Choices(missing="none")
    ).dataset(0, 1)
    assert (back.about.x_title, back.about.t_title) == (x_title, t_title)
    assert (back.x.tolist(), back.t.tolist()) == (x.tolist(), t.tolist())


@pytest.mark.parametrize("time", [TimeAxis("days", "2024-01-31"), TimeAxis("hours", "00:00:00")])
def test_dates_are_written_as_dates(time):
    dataset = Dataset(np.array([0, 1.5, 40]), np.array([1.0, 2, 3]), About("a", time=time))
    back = read_table(points_csv(dataset), "a").dataset(0, 1)
    assert (back.x.tolist(), back.about.time) == ([0, 1.5, 40], time)


def run(dataset, order, folder):
    script = folder / "fit.py"
    script.write_text(finish(numpy_script(dataset, order)), encoding="ascii")
    return runpy.run_path(str(script))


@pytest.mark.parametrize(
    ("x", "order"),
    [
        (np.linspace(0, 1, 10), 0),
        (np.linspace(0, 1, 10), 9),
        (np.array([1.0, 1, 2, 2]), 5),
        (1.7e9 + np.arange(40.0), 25),
        (np.append(np.linspace(0, 1, 30), 1e4), 12),
        (np.append(np.linspace(0, 1e-5, 10), 1 + np.linspace(0, 1e-5, 10)), 15),
    ],
)
def test_the_script_reproduces_the_fit(x, order, tmp_path):
    t = np.random.default_rng(0).normal(size=len(x))
    names, fitted = run(Dataset(x, t), order, tmp_path), fit(x, t, order)
    np.testing.assert_allclose(names["fitted"], fitted.predict(x, order), atol=1e-11)
    np.testing.assert_allclose(names["weights"], fitted.weights(order), rtol=1e-7)
    assert names["predict"](x.mean()) == pytest.approx(fitted.predict(x.mean(), order))


@pytest.mark.parametrize("title", [*TITLES, "a\nraise SystemExit"])
def test_titles_stay_text_in_the_script(title, tmp_path):
    names = run(Dataset(np.zeros(1), np.ones(1), About(title, title, title)), 1, tmp_path)
    assert names["x_title"] == names["t_title"] == title
