"""Undo and redo."""

from dataclasses import dataclass

from .state import State

MOST_STEPS = 200
# Large datasets get fewer steps, which keeps the history under about 70 MB.
MOST_POINTS = 4_000_000


@dataclass(frozen=True)
class History:
    now: State
    past: tuple[State, ...] = ()
    future: tuple[State, ...] = ()
    gesture: str | None = None
    """What made the last change, while more of the same would join it in one step."""

    def then(self, state: State, gesture: str | None = None) -> History:
        """Move on to `state`. The changes of one drag or one slide are undone together."""
        if state == self.now:
            return self
        if gesture is not None and gesture == self.gesture:
            return History(state, self.past, (), gesture)
        return History(state, _bounded((*self.past, self.now)), (), gesture)

    def ended(self) -> History:
        """Close the current step, so that the next change starts another."""
        return History(self.now, self.past, self.future)

    def undone(self) -> History:
        return History(self.past[-1], self.past[:-1], (self.now, *self.future)) if self.past else self

    def redone(self) -> History:
        return History(self.future[0], (*self.past, self.now), self.future[1:]) if self.future else self


def _bounded(past: tuple[State, ...]) -> tuple[State, ...]:
    kept, total = set(), 0
    for age, state in enumerate(reversed(past[-MOST_STEPS:])):
        if state.points not in kept:
            kept.add(state.points)
            total += len(state.points.x)
        if total > MOST_POINTS:
            return past[-age:]
    return past[-MOST_STEPS:]
