"""docs/models.md is true."""

import doctest
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from overfitlab.models import MODELS, Model, Setting

from . import test_conformance as conformance

PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")


def test_the_examples_print_what_they_say():
    examples = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "models.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 5 and not failed


@pytest.mark.parametrize("name", [name for name in MODELS if name != "code"])
def test_the_table_gives_each_models_limits(name):
    knob, most = MODELS[name].knob, MODELS[name].most_points
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{name}` | `{knob.name}` |"))
    assert row.endswith(f"| {knob.default} | {knob.low:,} to {knob.high:,} | {most:,} |")


def test_the_recipe_gives_a_family_that_conforms(monkeypatch):
    source, line = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[-2:]
    module = ModuleType("overfitlab.models.smoother")
    module.__package__ = "overfitlab.models"
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    monkeypatch.setitem(MODELS, "smoother", eval(line, {"Model": Model, "Setting": Setting}))
    conformance.test_moving_the_slider_gives_an_equal_family("smoother")
    conformance.test_one_point_and_equal_targets_give_a_level_line("smoother")
    conformance.test_cross_validation_equals_refitting("smoother", "repeats", 4)
    conformance.test_resampling_equals_a_refit_of_each_dataset("smoother")
