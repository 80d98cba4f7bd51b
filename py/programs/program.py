"""Runs a user's source in this interpreter. In a browser, only the sandbox's interpreter may use it."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import dedent
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..dataset import InputError
from ..formatting import counted
from ..models import from_function
from ..models.code import USUAL_LEVELS, checked_levels
from ..models.custom import Curve, check_curve, check_predictions, evaluate_curve

FILE = "<your code>"


class CodeError(InputError):
    """What the user's code raised, or what is wrong with its answer."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.reason, self.line = message, line


class FittedLevel(NamedTuple):
    curve: Curve | CodeError
    level_index: int
    sample_count: int


class Program:
    def __init__(self, source: str, names: Mapping[str, object] | None = None) -> None:
        """Run `source`, which starts with `np` and any other `names`."""
        space: dict[str, Any] = {"__name__": "builtins", "np": np, **(names or {})}
        with _reported():
            exec(compile(dedent(source), FILE, "exec", dont_inherit=True), space)
            if not callable(space.get("fit")):
                raise InputError("The code must define a function fit(x, t, level).")
            self._fit = space["fit"]
            self.levels = checked_levels(
                from_function(self._fit, space.get("levels", USUAL_LEVELS)).knob.values
            )

    def fit(self, x: Floats, t: Floats, index: int) -> FittedLevel:
        """One level, fitted to the points. An error is kept for `predict` to raise."""
        try:
            with _reported(self._circumstances(index, len(x))):
                return FittedLevel(
                    check_curve(self._fit(x.copy(), t.copy(), self.levels[index])), index, len(x)
                )
        except CodeError as error:
            return FittedLevel(CodeError(error.reason, error.line), index, len(x))

    def predict(self, fitted: FittedLevel, x: Floats) -> Floats:
        """Raises `CodeError` if the fit failed, or if the prediction does."""
        if isinstance(fitted.curve, CodeError):
            raise CodeError(fitted.curve.reason, fitted.curve.line)
        with _reported(self._circumstances(fitted.level_index, fitted.sample_count)):
            return check_predictions(evaluate_curve(fitted.curve, x), x) if len(x) else np.empty(0)

    def _circumstances(self, index: int, count: int) -> str:
        return f" (at level {self.levels[index]:g}, with {counted(count, 'point')})"


@contextmanager
def _reported(circumstances: str = "") -> Iterator[None]:
    """Turn whatever is raised into a `CodeError`, with the last of the user's own lines that led to it."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError as error:
        raise CodeError(str(error) + circumstances) from None
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        line = [0, *(line for frame, line in frames if frame.f_code.co_filename == FILE)][-1]
        kind, reason = type(error).__name__, str(error)
        if isinstance(error, SyntaxError) and error.filename == FILE:
            line, reason = error.lineno or 0, error.msg
        elif isinstance(error, MemoryError):
            kind, reason = "MemoryError", "the code ran out of memory"
        raise CodeError(": ".join(filter(None, [kind, reason])) + circumstances, line) from error
