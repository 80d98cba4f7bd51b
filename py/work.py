"""Long calculations that can be paused, so that a page keeps answering the pointer.

A loop that may take long is written as a generator, which yields about every ten milliseconds of browser
time. `@pausable` makes it an ordinary function for every caller that does not need to pause.
"""

from collections.abc import Callable, Generator
from functools import update_wrapper

type Work[T] = Generator[float | None, None, T]
"""Yields the share of the job that is done, or None for a mere pause, and returns the result."""


class Unfinished(Exception):
    """A result is not ready. Asking for it again carries on from where its work stopped."""


class pausable[**P, T]:
    """Decorates a generator function, so that calling it runs the work to its end."""

    def __init__(self, start: Callable[P, Work[T]]) -> None:
        self.start = start
        """The work itself, for whoever runs it in slices."""
        update_wrapper(self, start)

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> T:
        return finish(self.start(*arguments, **named))

    def within(self, *arguments: P.args, **named: P.kwargs) -> Work[T]:
        """For `yield from` inside a larger job, which pauses with it but reports its own progress."""
        work = self.start(*arguments, **named)
        try:
            while True:
                next(work)
                yield None
        except StopIteration as stop:
            result: T = stop.value
            return result


def finish[T](work: Work[T]) -> T:
    """Run `work` to its end without pausing, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result
