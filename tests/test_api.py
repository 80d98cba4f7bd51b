"""`Lab` among the rest of Python: other threads and processes, help(), and arguments as people give them."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from overfitlab import InputError, Lab, models


@pytest.mark.parametrize("model", ["polynomial", "tree", "code"])
def test_a_lab_can_go_to_another_process(model):
    lab = Lab.preset("sine10", model=model, test="sealed")
    assert lab.results() == pickle.loads(pickle.dumps(lab)).results()


def test_pickling_does_not_vouch_for_code():
    link = Lab.preset("sine10", model="code", code="def fit(x, t, level): return abs").link()
    with pytest.raises(InputError, match="run_code"):
        pickle.loads(pickle.dumps(Lab.from_link(link))).results()


def test_an_error_can_come_back_from_another_process():
    with pytest.raises(InputError) as raised:
        Lab.read("a;b\n1;1,234\n2;5\n", "doubtful.csv")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_threads_can_share_a_lab():
    lab = Lab.preset("sine80", view="resample")
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(Lab.results, [lab] * 3)
    assert others == [first] * 2


def test_help_works_without_the_notebook_extra():
    code = (
        "import inspect, sys; sys.modules['anywidget'] = None; import overfitlab.api as api; "
        "help(api); inspect.signature(api.Lab.widget)"
    )
    assert (
        b"class Lab" in subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    )


def test_columns_by_number_and_missing_codes_as_a_list():
    lab = Lab.read("a,b,c\n1,0,2\n2,0,3\n3,0,-8\n4,0,-9", "three.csv", 1, 3, missing=["-9", -8])
    assert lab.state.points.t.tolist() == [2, 3]


def test_a_report_takes_dates():
    lab = Lab.read("day,level\n2024-01-01,1\n2024-01-02,2\n2024-01-04,4", "days.csv", order=1)
    assert "Prediction 9 at 2024-01-09" in lab.report("2024-01-09")


def test_a_tree_predicts_nothing_for_a_missing_input():
    assert Lab.of(range(6), [1, 3, 2, 5, 4, 7], model="tree").predict(np.nan).value is None


def test_a_family_takes_a_list_of_inputs_and_refuses_arrays_as_levels():
    assert models.build("spline", [0, 1, 3]) == models.build("spline", np.array([0.0, 1, 3]))
    with pytest.raises(InputError, match="tuple"):
        models.from_function(np.polyfit, [np.ones(2), np.zeros(2)])


@pytest.mark.parametrize("model", ["polynomial", "bumps"])
@pytest.mark.parametrize(
    "settings",
    [
        {"view": "regularise"},
        {"view": "regularise", "ln_lambda": -3},
        {"view": "resample", "penalty": "lasso", "ln_lambda": -3},
    ],
)
def test_a_script_gives_the_drawn_curve(model, settings):
    lab, names = Lab.preset("sine10", model=model, **settings), {}
    exec(lab.export("script"), names)
    assert names["predict"](np.array([0.3])).item() == pytest.approx(lab.predict(0.3).value)
