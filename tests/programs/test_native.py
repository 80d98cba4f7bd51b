"""Code outside a page: the starters are right, and nothing from a link or file runs unasked."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from overfitlab.api import Lab
from overfitlab.cli.main import main
from overfitlab.dataset import InputError
from overfitlab.programs.starters import STARTERS
from overfitlab.programs.worker import MODULES
from overfitlab.ui.still import prerender

LINE = (
    "levels = [1, 2]\ndef fit(x, t, level):\n    print('hi')\n    return np.poly1d(np.polyfit(x, t, level))\n"
)


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def stranger(marker):
    """A lab whose code leaves a mark. Its first line would change the encoding of a script that quoted it."""
    return Lab.preset(
        "sine10", model="code", code=f"# coding: utf-7\ropen({str(marker)!r}, 'w').close()\n{LINE}"
    )


def starter(name, x, t, **settings):
    return Lab.of(
        x, t, **{"model": "code", "code": STARTERS[name].source, "level": STARTERS[name].level} | settings
    )


@pytest.fixture
def points():
    state = Lab.preset("sine80").state
    return state.points.x, state.points.t


@pytest.mark.parametrize("name", ["least-squares", "normal-equations", "cholesky"])
def test_the_polynomial_starters_are_least_squares(name, points):
    x, t = points
    assert starter(name, x, t).predict(x).value == pytest.approx(np.polyval(np.polyfit(x, t, 3), x))


def test_the_robust_starter_ignores_an_outlier():
    x = np.linspace(0, 1, 20)
    t = np.where(x == x[5], 50, 2 * x)
    assert starter("robust", x, t, level=1).predict(x).value == pytest.approx(2 * x, abs=0.01)


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_learns_the_wave_in_any_units_and_copes_with_few_points(name, points):
    x, t = points
    new = np.random.default_rng(0).random(100)
    curve = starter(name, x, t).predict(new).value
    assert np.mean((curve - np.sin(2 * np.pi * new)) ** 2) < 0.1
    moved = starter(name, 1990 + 32 * x, 5 + 1000 * t).predict(1990 + 32 * new).value
    assert moved == pytest.approx(5 + 1000 * curve, abs=1e-3)
    for few in ([0.5], [0.0, 1.0], [2.0, 2.0, 2.0]):
        assert starter(name, few, np.arange(len(few))).results()["code_status"] == "ready"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\ndef fit(:", "Line 2: SyntaxError"),
        (
            "def fit(x, t, level):\n    np.linalg.inv(np.zeros((2, 2)))",
            r"Line 2: LinAlgError.*at level 3, with \d+ points",
        ),
        ("def fit(x, t, level): return 3", "must return a function"),
        ("def fit(x, t, level): return lambda x: 3", "one prediction for each x"),
        ("", "must define a function fit"),
        *((f"fit = print\nlevels = {levels}", "levels must") for levels in (["a"], range(101), "[np.nan]")),
    ],
)
def test_a_fault_is_explained(code, message):
    with pytest.raises(InputError, match=message):
        Lab.preset("sine10", model="code", code=code).results()


def test_a_level_that_the_code_lacks_is_refused():
    with pytest.raises(InputError, match="one of 1, 2, not 7"):
        Lab.preset("sine10", model="code", code=LINE, level=7).results()


def test_a_reveal_records_a_level_that_the_code_has():
    found = Lab.preset("sine10", model="code", code=LINE, test="revealed").results()
    assert (found["level"], found["revealed_at"]) == (1, "level 1")


def test_a_link_or_saved_lab_runs_only_when_asked(stranger, marker):
    link, saved = stranger.link(), stranger.export("lab")
    for lab in Lab.from_link(link), Lab.read(saved, "lab.json"), Lab.read(saved, "lab.json", model="code"):
        assert lab.link() == link
        for use in (lab.results, lab.svg, lab.changed(level=2).report, lambda: lab.predict(0.5)):  # noqa: B023
            with pytest.raises(InputError, match="run_code=True"):
                use()
        assert lab.changed(model="tree").results()["model"] == "tree"
    assert "Run" in prerender({"model": "code", "code": stranger.state.settings.code})
    assert not marker.exists()
    for lab in Lab.from_link(link, run_code=True), Lab.read(saved, "lab.json", run_code=True):
        assert lab.changed(level=2).results()["level"] == 2
    assert marker.exists()


def test_the_command_runs_your_file_but_not_a_link(stranger, marker, tmp_path, capsys):
    for options in [], ["--model", "code"], ["--json"]:
        assert main(["fit", stranger.link(), *options]) != 0
        assert "--run-code" in capsys.readouterr().err
    (own := tmp_path / "mine.py").write_text(LINE)
    assert main(["fit", stranger.link(), "--model", str(own), "--level", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["level"] == 2
    assert not marker.exists()
    assert main(["fit", stranger.link(), "--run-code"]) == 0 and marker.exists()


def test_an_exported_script_shows_the_code_and_runs_it_only_when_asked(stranger, marker, tmp_path):
    (script := tmp_path / "fit.py").write_text(text := stranger.export("script"))
    marker.unlink(missing_ok=True)
    assert "#   def fit(x, t, level):" in text
    refused = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "--run-code" in refused.stderr and not marker.exists()
    subprocess.run([sys.executable, script, "--run-code"], capture_output=True, check=True)
    assert marker.exists()


def test_the_manual_lists_the_modules_and_its_example_runs():
    text = (Path(__file__).parents[2] / "docs/code.md").read_text(encoding="utf-8")
    assert re.search("`(abc .*?)`", text, re.DOTALL)[1].split() == MODULES[1:]
    example = re.search("```python\n(.*?)```", text, re.DOTALL)[1]
    found = Lab.preset("sine10", model="code", code=example).results()
    assert found["fitted"] == pytest.approx(Lab.preset("sine10").results()["fitted"])
