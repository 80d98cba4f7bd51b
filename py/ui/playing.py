"""Play and pause, for a model whose levels are the moments of one run of training.

Playing is a gesture, like a slide: one Undo takes it all back, and any other change ends it.
"""

from typing import TYPE_CHECKING

from ..figures.by_level import choice_of
from ..lab.state import State
from .session import Session

if TYPE_CHECKING:
    from .app import App

GESTURE = "play"
STEP_SECONDS = 0.22


def is_playing(session: Session) -> bool:
    return session.history.gesture == GESTURE


class Player:
    def __init__(self, app: App) -> None:
        self._app = app
        self._paused: State | None = None

    def toggle(self) -> None:
        """Pause, go on from a pause, or else start from the first step."""
        session = self._app.session
        if is_playing(session):
            session.history, self._paused = session.history.ended(), session.state
            self._app.changed()
        else:
            index = session.analysis().index
            self._show(index + 1 if session.state is self._paused or not index else 0)

    def _advance(self) -> None:
        app = self._app
        if not is_playing(app.session):
            return
        if app.stage.scheduler.jobs:  # Training has not got this far yet.
            app.after(STEP_SECONDS, self._advance)
        else:
            self._show(app.session.analysis().index + 1)

    def _show(self, index: int) -> None:
        app, analysis = self._app, self._app.session.analysis()
        app.session.configure(choice_of(analysis, index), GESTURE)
        if index < len(analysis.family.knob.values) - 1:
            app.after(STEP_SECONDS, self._advance)
        else:
            app.session.history = app.session.history.ended()
        app.changed()
