"""Keeps a dragged point under the pointer while a slow model is refitted behind it.

Each step of a drag would start the fit again, and none would ever finish. So the work goes on with the
points as they were when it began, and meanwhile the last finished plot is shown with the one point moved.
The side panels follow in the same way, with the time that is left.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from time import perf_counter

import numpy as np

from ..figures import panels
from ..figures.figure import Figure, Viewport
from ..figures.marks import Layer, Mark
from ..lab.analysis import Analysis
from ..lab.state import Points, State
from ..work import Unfinished
from .session import Session

# What a frame can spare for fitting. The plot comes first.
FIT_SECONDS = 0.008
# The side panels get this much even if the plot has used the frame up, as it does on a slow device.
SIDE_SECONDS = 0.008
# A side panel that is older than this is shown to be out of date.
STALE_SECONDS = 0.4
_REFITTING_SLIDERS = ("option ", "sample-size", "ln-lambda")
_ROLES = ("training", "validation", "kfold", "test")


class Trail:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._finished: tuple[Figure, State] | None = None
        self._next: Analysis | None = None
        self._aside: Session | None = None
        """The session as the side panels show it, or are about to."""
        self._waiting: list[str] = []
        self._since = 0.0
        self._lagging = False
        """Whether a step of this gesture has run out of time, and the plot has not kept up since."""
        self._kept_up = False

    def start_step(self) -> None:
        """One slow step, such as a garbage collection, must not leave the whole gesture trailing."""
        self._lagging, self._kept_up = self._lagging and not self._kept_up, False

    @property
    def follows(self) -> bool:
        """Whether a gesture refits the model at every step. A polynomial alone seldom needs help."""
        session = self._session
        sliding = (session.history.gesture or "").startswith(_REFITTING_SLIDERS)
        if not (self._finished and (sliding or (session.grab and session.grab.kind == "point"))):
            return False
        settings = session.state.settings
        return self._lagging or settings.chosen_model.name != "polynomial" or settings.view == "compare"

    @property
    def stale(self) -> list[str]:
        """The side panels that have fallen far behind, and the plot if nothing in it follows the gesture."""
        behind = self._waiting if perf_counter() > self._since + STALE_SECONDS else []
        return ["plot", *behind] if self._next and not self._session.grab else behind

    def plot(self, viewport: Viewport) -> Figure:
        session, memo = self._session, self._session.memo
        now, index = session.analysis(), session.selected
        if not (self.follows and self._finished) or (session.grab and not viewport.held):
            self._next, self._aside, self._waiting = None, None, []
            self._lagging = session.moving
            self._finished = panels.draw("plot", now, viewport), now.state
            self._lagging = False
            return self._finished[0]

        fresh = not self._next and self._finished[1] is not now.state
        self._next = analysis = self._next or now
        memo.deadline = min(memo.deadline, perf_counter() + FIT_SECONDS)
        with suppress(Unfinished):
            self._finished = panels.draw("plot", analysis, viewport), analysis.state
            self._next, self._kept_up = None, self._kept_up or fresh
        figure, state = self._finished
        if state.points is now.state.points or index is None or not session.grab:
            return figure
        return _with_point_moved(figure, index, state.points, now.state.points)

    def catch_up(self, names: list[str], show: Callable[[str, Session], None]) -> None:
        """Give the side panels the rest of the frame. It is `Unfinished` until all is shown."""
        session = self._session
        if not self._waiting and not (self._aside and self._aside.state is session.state):
            self._aside, self._waiting, self._since = copy(session), names, perf_counter()
        assert self._aside and self._finished
        session.memo.deadline = max(session.memo.deadline, perf_counter() + SIDE_SECONDS)
        while self._waiting and not self._next:
            if self._waiting[0] in names:
                show(self._waiting[0], self._aside)
            self._waiting = self._waiting[1:]
            if perf_counter() > session.memo.deadline:
                break
        if self._waiting or not (self._finished[1] is self._aside.state is session.state):
            raise Unfinished


def _with_point_moved(figure: Figure, index: int, old: Points, new: Points) -> Figure:
    marks, (x, y) = list(figure.layer.marks), figure.axes.pixel(new.x.item(index), new.t.item(index))
    was = figure.axes.pixel(old.x.item(index), old.t.item(index)) if index < len(old.x) else (np.nan, np.nan)
    for place, mark in enumerate(marks):
        if mark.shape == "points" and mark.style.startswith(_ROLES):
            xs, ys = np.array(mark.xs), np.array(mark.ys)
            if len(found := ((xs == was[0]) & (ys == was[1])).nonzero()[0]):
                xs[found[-1]], ys[found[-1]] = x, y
                marks[place] = mark._replace(xs=xs, ys=ys)
                break
    else:  # It is new, or lost in a crowd.
        marks += [figure.axes.window, Mark("points", "training point", (x,), (y,))]
    return figure._replace(layer=Layer(marks, figure.layer.labels))
