import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from overfitlab.cli.main import main

X = np.linspace(-1, 1, 24)
T = X**3 + 0.01 * np.cos(40 * X * X + X)


@pytest.fixture
def fit(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("two.csv", np.c_[X, T], delimiter=",", header="Dose,Effect", comments="")
    np.savetxt("three.csv", np.c_[X, X * X, T], delimiter=",", header="Dose,Square,Effect", comments="")

    def run(words):
        status = main(["fit", *words.split()])
        printed = capsys.readouterr()
        assert bool(status) == bool(printed.err) != bool(printed.out)
        return printed.out or printed.err

    return run


def test_json_agrees_with_numpy_and_every_point_trains(fit):
    found = json.loads(fit("two.csv --order 11 --json"))
    assert found["fitted"] == pytest.approx(np.polyval(np.polyfit(X, T, 11), X), abs=1e-10)
    assert (len(found["orders"]), found["best"]["validation"]) == (12, None)


def test_the_table_names_the_columns_and_the_picks(fit):
    text = fit("two.csv --split random --seed 1 --predict 5")
    for words in ("Effect against Dose", "valid MSE", "BIC 3", "this is extrapolation", "y = "):
        assert words in text


def test_resampling_is_reported(fit):
    assert "200 datasets of 24 points" in fit("two.csv --view resample --max-order 3")


def test_columns_are_chosen_by_name_in_any_case(fit):
    assert fit("three.csv --x dose --y EFFECT --json") == fit("two.csv --json")
    assert json.loads(fit("two.csv --y dose --json"))["x_title"] == "Effect"


def test_a_split_plots_the_grid_of_orders(fit):
    fit("two.csv --split centre --plot out.svg")
    texts = list(ElementTree.parse("out.svg").getroot().itertext())
    assert {f"M = {order}" for order in range(8)} <= set(texts)


def test_a_saved_lab_on_standard_input_gives_the_same_results(fit, monkeypatch):
    saved = fit("two.csv --split random --order 2 --export lab")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(saved.encode())))
    assert fit("- --json") == fit("two.csv --split random --order 2 --json")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("three.csv", "Choose two with --x and --y"),
        ("two.csv --order 26", "from 0 to 25"),
        ("two.csv --order 5 --max-order 3", "above --max-order"),
        ("two.csv --noise-precision 0", "noise-precision"),
        ("two.csv --plot two.csv", "must end in .svg"),
        ("two.csv --y Weight", "Weight"),
    ],
)
def test_a_mistake_is_named(fit, words, cause):
    assert cause in fit(words)


@pytest.mark.parametrize("words", ["--k 5", "--model tree --order 5", "--model gp --width 3"])
def test_the_setting_of_another_model_is_refused(fit, words):
    assert f"{words.split()[-2]} is for --model" in fit(f"two.csv {words}")


def test_a_prediction_stands_with_the_curve_that_made_it(fit):
    text = fit("two.csv --ln-lambda -3 --predict 0.3")
    assert text.index("y = ") < text.index("Prediction") < text.index("Ridge at")


def test_the_table_the_group_and_the_type_of_x_are_options(fit):
    rows = "land,run,month,v\n" + "".join(
        f"{c},{r},20240{k},{k * r}\n" for c in "AB" for r in (1, 2) for k in (1, 2, 3)
    )
    Path("long.csv").write_text(f"Spring\n{rows}\nAutumn\n{rows}")
    assert "Choose the table (1 from row 3" in fit("long.csv --x month --y v")
    options = "long.csv --x month --y v --order 1 --table 2 --where land=B --where run!=1 --x-type number"
    assert json.loads(fit(f"{options} --json"))["weights"] == pytest.approx([-404800, 2])
    assert "(table 2 of 2)" in fit(options)
