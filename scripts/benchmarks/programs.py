"""Each model through the Python API and the command line: start-up, and growth with the number of points."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from overfitlab import synthetic
from overfitlab.api import Lab
from overfitlab.dataset import Recipe
from overfitlab.models import MODELS

from .report import ABOUT_TENFOLD, Row, duration, growth, side_by_side

_FIT = "import sys; from overfitlab.cli.main import start; sys.exit(start())"


def sample_file(folder: Path, count: int) -> Path:
    dataset, path = synthetic.sample(Recipe("runge", count, spacing="random")), folder / f"{count}.csv"
    np.savetxt(path, np.column_stack([dataset.x, dataset.t]), "%.8g", ",", header="x,t", comments="")
    return path


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        # An installed package is byte-compiled, and so is numpy.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}

        def python(*arguments: str | Path) -> None:
            command = [sys.executable, "-c", *arguments]
            subprocess.run(command, env=environment, check=True, capture_output=True)

        fit, small = partial(python, _FIT, "fit", "--run-code"), sample_file(Path(folder), 30)
        ours, theirs = side_by_side(partial(fit, small), partial(python, "import numpy"), rounds=21)
        against, figure = f"`import numpy`: {duration(theirs)}", f"{ours / theirs:.2f}x the time"
        yield Row("`overfitlab fit`, 30 rows", duration(ours), against, figure, "1.5x", ours <= 1.5 * theirs)

        for name, model in MODELS.items():
            files = [sample_file(Path(folder), model.most_points // share) for share in (1, 10)]
            case = f"`{name}`, {model.most_points:,} rows"
            commands = (partial(fit, path, "--json", "--model", name) for path in files)
            yield growth(f"`overfitlab fit --json`, {case}", *side_by_side(*commands, rounds=1))
            calls = (partial(_results, path, name) for path in files)
            yield growth(f"`Lab.open(…).results()`, {case}", *side_by_side(*calls, rounds=1))
            large, tenth = (_peak(path, name) / 1e6 for path in files)
            sizes = f"{large:.1f} MB", f"a tenth: {tenth:.1f} MB", f"{large / tenth:.1f}x the memory"
            yield Row("… the peak memory of `results()`", *sizes, "about 10x", large <= ABOUT_TENFOLD * tenth)


def _results(path: Path, model: str) -> object:
    return Lab.open(path, model=model, run_code=True).results()


def _peak(path: Path, model: str) -> int:
    """Without the reader's, which would hide the model's."""
    lab = Lab.open(path, model=model, run_code=True)
    tracemalloc.start()
    lab.results()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
