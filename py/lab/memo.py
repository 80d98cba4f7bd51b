"""Remembers results, so that panels share them and a slider redoes little, and runs long work in slices."""

import math
from collections.abc import Callable, Generator
from time import perf_counter
from typing import Any, NoReturn, overload

import numpy as np

from ..models import Family
from ..programs.runs import Runs
from ..work import Unfinished, Work, pausable


class _Entry:
    def __init__(self, arguments: object, outcome: Any) -> None:
        self.arguments = arguments
        """Kept, because the key holds only the ids of arrays."""
        self.work: Work[Any] | None = outcome if isinstance(outcome, Generator) else None
        self.value = outcome
        self.awaited: Callable[[], bool] | None = None
        """If the work has gone on with a guess, whether the real answer is still to come."""


def _key(arguments: tuple[object, ...]) -> object:
    return tuple([id(value) if type(value) is np.ndarray else value for value in arguments])


class _Calls:
    """One function's results for the last two states that needed it."""

    def __init__(self) -> None:
        self.age = 0
        self.newer: dict[object, _Entry] = {}
        self.older: dict[object, _Entry] = {}


class Memo:
    def __init__(self) -> None:
        self.deadline = math.inf
        """The `perf_counter` time after which long work raises `Unfinished`."""
        self.progress = 0.0
        """The share done of the work that last did so."""
        self.age = 0
        """Goes up with each new state."""
        self.waiting = False
        """Whether work has stopped for an answer from elsewhere, so that trying again at once is no use."""
        self.run_code: Callable[[str | None, float], Family] = Runs(self.guess).family
        """Gives the family of a user's source at some level. Unless it is replaced, no code runs."""
        self._calls: dict[object, _Calls] = {}
        self._running: _Entry | None = None

    def wait(self) -> NoReturn:
        self.waiting = True
        raise Unfinished

    def guess(self, awaited: Callable[[], bool]) -> None:
        """Say that an answer is missing. Long work carries on, to find what else it will need.

        Its result is then thrown away, and it starts again once nothing is `awaited`. Other callers wait.
        """
        if self._running is None:
            self.wait()
        self._running.awaited = awaited

    def recent(self, function: Callable[..., Any]) -> list[Any]:
        """The finished results of `function` that are still kept, for whatever arguments, the newest last."""
        calls = self._calls.get(function) or _Calls()
        return [entry.value for entry in (*calls.older.values(), *calls.newer.values()) if not entry.work]

    def has(self, function: Callable[..., Any], *arguments: Any) -> bool:
        """Whether that call would return at once."""
        calls, key = self._calls.get(function) or _Calls(), _key(arguments)
        entry = calls.newer.get(key) or (calls.older.get(key) if calls.age == self.age else None)
        return entry is not None and not entry.work

    @overload
    def __call__[**P, T](
        self, function: Callable[P, Work[T]], *arguments: P.args, **named: P.kwargs
    ) -> T: ...
    @overload
    def __call__[**P, T](self, function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T: ...
    def __call__(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """`function(*arguments)`, worked out once. Arrays are compared by identity, and the rest with ==."""
        calls = self._calls.get(function) or self._calls.setdefault(function, _Calls())
        if calls.age != self.age:
            calls.age, calls.newer, calls.older = self.age, {}, calls.newer
        given = (*arguments, *named, *named.values()) if named else arguments
        key = _key(given)
        entry = calls.newer.get(key)
        if entry is None:
            start = function.start if isinstance(function, pausable) else function
            entry = calls.newer[key] = calls.older.get(key) or _Entry(given, start(*arguments, **named))
        while entry.work:
            outer, self._running = self._running, entry
            try:
                self.progress = next(entry.work) or self.progress
            except StopIteration as stop:
                entry.work, entry.value, self.progress = None, stop.value, 0.0
            except BaseException:
                del calls.newer[key]
                calls.older.pop(key, None)
                raise
            else:
                if perf_counter() > self.deadline:
                    raise Unfinished
            finally:
                self._running = outer
        if entry.awaited:
            if entry.awaited():
                self.wait()
            del calls.newer[key]
            calls.older.pop(key, None)
            return self(function, *arguments, **named)
        return entry.value
