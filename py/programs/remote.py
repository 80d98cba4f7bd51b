"""Code that runs in the sandbox, as the lab sees it. Nothing that comes back is trusted.

Each message is JSON with a run of doubles, and gets one reply.

    {"source": text}                              -> {"levels": [...], "printed": [text]}
    {"questions": [[N, G, index, strict], ...]}   -> {"printed": [text, ...], "failures": [[text, ...], ...]}
    either                                        -> {"error": text, "line": number, "printed": [text]}

A question's doubles are x, t and the G inputs. Its answer's are the heights there, of one level or of all.
A reply may answer only the first questions. A level that fails has NaN heights and its reason in `failures`,
unless the question is strict: that is for the drawn curve, whose failure is the `error`.
"""

import json
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..dataset import InputError
from ..models.code import Fits, checked_levels

MOST_QUESTIONS, MOST_NUMBERS = 48, 100_000
LONGEST_TEXT = 4000
GARBLED = "The code's answer made no sense, so it was stopped."

type Message = tuple[str, bytes]
type Guess = Callable[[Callable[[], bool]], None]
"""`Memo.guess`."""


class Failure(NamedTuple):
    message: str
    line: int = 0
    printed: str = ""


class Answer(NamedTuple):
    heights: Floats
    printed: str
    failures: tuple[str, ...] = ()
    """For each row of `heights`, why it is NaN, or else an empty string."""


class _Question(NamedTuple):
    sweep: Fits
    x: Floats
    place: int | None


class Remote:
    """One run of one source. Questions pile up while a calculation guesses, and leave together."""

    def __init__(self, source: str, guess: Guess) -> None:
        self.source, self._guess = source, guess
        self.levels: tuple[float, ...] = ()
        """Empty until the source has run."""
        self.printed = ""
        """What it printed then."""
        self.failure: Failure | None = None
        self._wanted: dict[bytes, _Question] = {}
        self._sent: dict[bytes, _Question] = {}
        self._newer: dict[bytes, Answer] = {}
        self._older: dict[bytes, Answer] = {}

    def heights(self, sweep: Fits, x: Floats, index: int | None) -> Floats:
        return self.answer(sweep, x, index).heights

    def explain_failure(self, sweep: Fits, x: Floats, index: int) -> str | None:
        failures = self.answer(sweep, x, None).failures  # A score has already asked for all the levels.
        return failures[index] or None if failures else None

    def answer(self, sweep: Fits, x: Floats, index: int | None) -> Answer:
        question = _Question(sweep, x, index)
        key = blake2b(
            _numbers(question) + repr((len(x), index, sweep.is_strict)).encode(), digest_size=16
        ).digest()
        if known := self._newer.get(key) or self._older.get(key):
            self._newer[key] = known
            return known
        self._wanted[key] = question
        self._guess(lambda: key in self._wanted)
        return Answer(np.zeros(self._shape(question)), "")

    def move_on(self) -> None:
        """The lab has a new state. Whatever it still needs, it asks for again."""
        self._wanted.clear()
        if self._newer:
            self._newer, self._older = {}, self._newer

    def forget(self) -> None:
        self._wanted, self._newer, self._older = {}, {}, {}

    @property
    def has_message(self) -> bool:
        return not self.failure and bool(self._wanted or not self.levels)

    def next_message(self) -> Message:
        if not self.levels:
            return json.dumps({"source": self.source}), b""
        # A single level is a curve on the plot, which should not wait for the scores.
        keys = sorted(self._wanted, key=lambda key: self._wanted[key].place is None)
        largest = max(len(sweep.x) + len(x) for sweep, x, _ in self._wanted.values())
        count = min(MOST_QUESTIONS, 1 + MOST_NUMBERS // largest)
        self._sent = {key: self._wanted[key] for key in keys[:count]}
        sizes = [(len(sweep.x), len(x), index, sweep.is_strict) for sweep, x, index in self._sent.values()]
        return json.dumps({"questions": sizes}), b"".join(map(_numbers, self._sent.values()))

    def receive(self, text: str, numbers: bytes) -> None:
        """Take the reply to the last message. Raises InputError if it is not one."""
        try:
            reply = json.loads(text)
            printed = [_plain(part) for part in reply["printed"]]
            if "error" in reply:
                line = min(max(int(reply["line"]), 0), self.source.count("\n") + 1)
                self.failure = Failure(_plain(reply["error"]) or GARBLED, line, printed[0])
            elif self.levels:
                self._keep(printed, reply["failures"], np.frombuffer(numbers))
            else:
                self.printed, self.levels = printed[0], checked_levels(reply["levels"])
        except ValueError, TypeError, LookupError, OverflowError, RecursionError:
            raise InputError(GARBLED) from None

    def _keep(self, printed: list[str], failures: list[Any], numbers: Floats) -> None:
        if not 1 <= len(printed) == len(failures) <= len(self._sent):
            raise ValueError
        for (key, question), text, reasons in zip(self._sent.items(), printed, failures, strict=False):
            rows, columns = self._shape(question)
            answer = Answer(
                numbers[: rows * columns].reshape(rows, columns), text, tuple(map(_plain, reasons))
            )
            has_nan = np.isnan(answer.heights).any(axis=1).tolist()
            if has_nan != list(map(bool, answer.failures)) or (question.sweep.is_strict and any(has_nan)):
                raise ValueError
            self._newer[key] = answer
            self._wanted.pop(key, None)
            numbers = numbers[rows * columns :]
        if len(numbers):
            raise ValueError

    def _shape(self, question: _Question) -> tuple[int, int]:
        return len(self.levels) if question.place is None else 1, len(question.x)


def _numbers(question: _Question) -> bytes:
    return np.concatenate([question.sweep.x, question.sweep.t, question.x], dtype=float).tobytes()


def _plain(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError
    return text[:LONGEST_TEXT].encode(errors="replace").decode()
