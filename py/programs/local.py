"""Code that runs in the caller's own Python, with all its rights. No page or widget uses this."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..dataset import InputError
from ..models import MODELS, Family
from ..models.code import Fits, NotRun, family
from .program import CodeError, Program
from .starters import FIRST


def trusting(trusted: str | None) -> Callable[[str | None, float], Family]:
    """For `Memo.run_code`. Only that exact text runs, or the first starter, which comes with the lab."""
    model, start = MODELS["code"], lru_cache(Local)

    def run(source: str | None, level: float) -> Family:
        if source not in (None, trusted):
            raise NotRun(
                "This lab's model is code from a file or link, which would run with all your rights. "
                "If you have read it and trust it, pass --run-code (run_code=True in Python)."
            )
        runner = start(FIRST if source is None else source)
        if level not in (*runner.levels, model.knob.default):
            raise InputError(f"level must be one of {', '.join(map(str, runner.levels))}, not {level:g}.")
        return family(model, runner, runner.levels)

    return run


class Local:
    """What the code prints goes to standard error, so that it cannot spoil a command's JSON or CSV."""

    def __init__(self, source: str) -> None:
        with redirect_stdout(sys.stderr):
            self._program = Program(source)
        self.levels = self._program.levels

    def heights(self, sweep: Fits, x: Floats, index: int | None) -> Floats:
        indices = range(len(self.levels)) if index is None else [index]
        rows = np.full((len(indices), len(x)), np.nan)
        for row, level_index in enumerate(indices):
            try:
                rows[row] = self._predict(sweep, x, level_index)
            except CodeError:
                if sweep.is_strict:
                    raise
        return rows

    def explain_failure(self, sweep: Fits, x: Floats, index: int) -> str | None:
        try:
            self._predict(sweep, x, index)
        except CodeError as error:
            return str(error)
        return None

    def _predict(self, sweep: Fits, x: Floats, index: int) -> Floats:
        with redirect_stdout(sys.stderr):
            if index not in sweep.kept:
                sweep.kept[index] = self._program.fit(sweep.x, sweep.t, index)
            return self._program.predict(sweep.kept[index], x)
