"""The sandbox's half of the conversation that remote.py describes. static/sandbox/worker.js calls it."""

import builtins
import io
import json
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from time import perf_counter
from typing import Any, NoReturn

import numpy as np

from ..arrays import Floats
from .program import CodeError, FittedLevel, Program
from .remote import LONGEST_TEXT

# The build ships all of each, in the pack `code`.
MODULES = """
    numpy abc bisect cmath collections contextlib copy dataclasses datetime decimal enum fractions functools
    heapq itertools json math numbers operator pprint random re statistics string sys textwrap time typing
    warnings
""".split()  # noqa: SIM905
# A reply goes back after this long with what is done, so that a newer question need not wait.
TURN_SECONDS = 0.02
# Fits are kept for later questions, but fewer where the points are many.
KEPT_FITS, KEPT_POINTS = 300, 2_000_000
MAX_ERROR_LENGTH = 600


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: LONGEST_TEXT - self.tell()])
        return len(text)

    def take(self) -> str:
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text


def _import(name: str, *arguments: Any, **named: Any) -> object:
    """This is for a helpful message. It is not what confines the code."""
    # numpy's C code imports its own helpers through its caller's builtins, with an empty list of names.
    implicit = len(arguments) == 4 and arguments[2] == []
    if not implicit and name.partition(".")[0] not in (*MODULES, "__future__"):
        raise ModuleNotFoundError(f"“{name}” is not available here. You can import {', '.join(MODULES)}.")
    return __import__(name, *arguments, **named)


def _at_a_terminal(*_: object) -> NoReturn:
    raise RuntimeError("help() and input() need a terminal, so they are not available here.")


_BUILTINS = {"__import__": _import, "help": _at_a_terminal, "input": _at_a_terminal}


class Worker:
    def __init__(self) -> None:
        self._output = _Output()
        self._fits: dict[tuple[bytes, int], tuple[FittedLevel, str]] = {}

    def answer(self, request: str, numbers: bytes) -> tuple[str, bytes]:
        asked, heights = json.loads(request), []
        reply: dict[str, Any] = {"printed": [], "failures": []}
        with redirect_stdout(self._output), redirect_stderr(self._output):
            try:
                if "source" in asked:
                    reply |= {"levels": self._load(asked["source"]), "printed": [self._output.take()]}
                for rows, printed, failures in self._answers(
                    asked.get("questions", []), np.frombuffer(numbers)
                ):
                    heights += rows
                    reply["printed"].append(printed[:LONGEST_TEXT])
                    reply["failures"].append(failures)
            except CodeError as error:
                reply = {
                    "error": str(error)[:MAX_ERROR_LENGTH],
                    "line": error.line,
                    "printed": [self._output.take()],
                }
        return json.dumps(reply), b"".join(row.tobytes() for row in heights)

    def _load(self, source: str) -> tuple[float, ...]:
        self._fits.clear()
        self._program = Program(source, {"__builtins__": vars(builtins) | _BUILTINS})
        return self._program.levels

    def _answers(
        self, questions: list[Any], numbers: Floats
    ) -> Iterator[tuple[list[Floats], str, list[str]]]:
        deadline = perf_counter() + TURN_SECONDS
        for count, inputs, index, is_strict in questions:
            points, x, numbers = np.split(numbers, [2 * count, 2 * count + inputs])
            rows, printed, failures, key = [], "", [], points.tobytes()
            for level in range(len(self._program.levels)) if index is None else [index]:
                fitted, printed = self._fitted(key, level)
                self._output.write(printed)
                try:
                    rows.append(self._program.predict(fitted, x))
                    failures.append("")
                except CodeError as error:
                    if is_strict:
                        raise
                    rows.append(np.full(len(x), np.nan))
                    failures.append(str(error)[:MAX_ERROR_LENGTH])
                printed = self._output.take()
            yield rows, "" if index is None else printed, failures
            if perf_counter() > deadline:
                return

    def _fitted(self, points: bytes, index: int) -> tuple[FittedLevel, str]:
        x, t = np.frombuffer(points).reshape(2, -1)
        found = self._fits.pop((points, index), None) or (self._program.fit(x, t, index), self._output.take())
        self._fits[points, index] = found
        while len(self._fits) > min(KEPT_FITS, KEPT_POINTS // len(x)):
            del self._fits[next(iter(self._fits))]
        return found
