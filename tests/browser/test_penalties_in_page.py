"""The trimmed runtime has all that the posterior, the lasso, other bases and the reader need."""

import json

import pytest

CODE = """
import json
import numpy as np
from overfitlab import bayes, core, lasso, penalties, resampling, ridge, synthetic
from overfitlab.dataset import Recipe
from overfitlab.numerics.designs import decompose_designs

recipe = Recipe(function="sine", count=10, noise=0.3)
data, grid = synthetic.sample(recipe), np.linspace(0, 1, 5)
model = bayes.model(core.fit(data.x, data.t))
waves = decompose_designs(data.x, data.t, [lambda x: np.cos(np.arange(6)[:, None] * 3 * x)])
parts = [model.posterior(9).curve_interval(grid).low, model.posterior(9).samples(grid)[0]]
parts += [model.average().observation_interval(grid).high, model.average().predict(grid).curve_sd]
parts += [[ridge.path(waves, 0).best_mse], lasso.path(model.spectrum, 9).cv_mse]
parts += [resampling.expected(recipe, data.x, penalties.ridge_family(model.spectrum, 9)).total]
found = json.dumps(np.concatenate(parts).tolist())
found
"""


def test_the_page_agrees_with_native_python(page, open_lab, run_python):
    open_lab("data=sine10&view=regularise&order=9")
    native = {}
    exec(CODE, native)
    assert json.loads(run_python(page, CODE)) == pytest.approx(json.loads(native["found"]), rel=1e-6)


def test_the_page_knows_a_summary_by_its_arithmetic(page, open_lab, run_python):
    open_lab("data=sine10")
    text = "id,x,y\nS1,11,110.1\nS2,12,108.301\nS3,15,106\nS4,16,101.099\n"
    code = f"""
from overfitlab.files.reader import read_file
rows = ",54,425.5", "Yhteensä,54,425.5", "Keskiarvo,13.500,106.375", "control,13,107"
str([len(read_file({text!r} + row, "sample").dataset.x) for row in rows])
"""
    assert run_python(page, code) == "[4, 4, 5, 5]"
