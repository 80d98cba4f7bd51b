"""The whole widget without a browser: an event goes in, and a frame comes out."""

import traceback
from collections.abc import Callable
from functools import partial
from time import perf_counter

from ..dataset import InputError
from ..figures.styles import FONT, FONT_SIZE, MARKERS, STYLES
from ..work import Unfinished, Work
from . import coding
from .events import HANDLERS, Event
from .frame import Frame
from .playing import Player
from .scheduler import SLICE_SECONDS
from .session import Session
from .stage import Stage

# The first figures take the place of still ones, so it is worth waiting for them to be whole.
OPENING_SECONDS = 0.15
# Screen readers are told once changes have stopped for this long.
SETTLE_SECONDS = 0.5


class App:
    """One view of a session. A host shows the frame of `start`, and then that of each later call."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.stage: Stage = Stage(session, self.fail)
        self.player = Player(self)
        self.last_click = ""
        """What the last click was on, by which a double click is known to have hit something else."""
        self._controls_stale = self._panels_stale = self._stepping = self._full_screen = False
        self._timers: dict[Callable[[], object], float] = {}
        self._shown_lab = session.replacement_count, session.state.points
        """Identifies the lab of the last frame, which any uncommitted text in a field was typed for."""

    def start(self) -> Frame:
        pens = {name: {**style._asdict(), "corners": MARKERS[style.marker]} for name, style in STYLES.items()}
        return self.run(lambda: self.request("pens", pens, f"{FONT_SIZE}px {FONT}"))

    def handle(self, event: Event) -> Frame:
        """Answer an event of static/events.js."""
        if event["type"] == "tick":
            for action in [action for action, time in self._timers.items() if time <= perf_counter()]:
                del self._timers[action]
                self.guard(action)
        else:
            self.guard(HANDLERS[event["type"]], self, event)
        return self._next_frame()

    def run(self, action: Callable[[], object] = lambda: None) -> Frame:
        """Do something to the session from outside, and show the outcome."""
        self.guard(action)
        self._discard_stale_input()
        self.changed()
        return self._next_frame()

    def resume(self) -> Frame:
        """Carry on with the jobs that were waiting for the sandbox."""
        self.stage.scheduler.waiting.clear()
        return self._next_frame()

    def changed(self) -> None:
        """Have the next frame show the session anew."""
        self._controls_stale = self._panels_stale = True

    def moved(self) -> None:
        """Have the next frame show one step of a drag or a slide."""
        self._panels_stale = self._stepping = True

    def request(self, *step: object) -> None:
        self.stage.frame.request(*step)

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        """Call `action` later, in place of any call of it that is still to come."""
        self._timers[action] = perf_counter() + seconds

    def begin(self, work: Work[None]) -> None:
        """Do long work on the session between frames, in place of any under way, then show the outcome."""

        def job() -> Work[None]:
            yield from work
            self._discard_stale_input()
            self.changed()

        self.stage.scheduler.start("opening", job())

    def guard(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except Unfinished:  # It needs an answer from the sandbox, so it becomes a job.
            self.stage.scheduler.jobs["action"] = partial(self._retry, action, arguments)
        except Exception as error:
            self.fail(error)
            self.changed()

    def _retry(self, action: Callable[..., object], arguments: tuple[object, ...]) -> None:
        action(*arguments)
        self.changed()

    def fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.session.problem = str(error)
        else:
            self.request("log", "".join(traceback.format_exception(error)))
            self.session.problem = f"Something went wrong ({type(error).__name__}). Your work is as it was."
        self._controls_stale = True

    def _discard_stale_input(self) -> None:
        """Uncommitted text must not be committed to a lab that has replaced the one it was typed for."""
        if self._shown_lab != (self.session.replacement_count, self.session.state.points):
            self.request("discardInput")

    def _next_frame(self) -> Frame:
        stage, scheduler = self.stage, self.stage.scheduler
        stepping, self._stepping = self._stepping, False
        self._catch_up()
        if stepping:
            scheduler.run_step("plot")
        elif scheduler.jobs:
            opening = not any(surface.figure for surface in stage.surfaces.values())
            scheduler.run(OPENING_SECONDS if opening and stage.surfaces else SLICE_SECONDS)
        if self._catch_up():  # A job has changed the session.
            scheduler.late = set(scheduler.jobs)
        if scheduler.ready:
            self.request("again", scheduler.pause())
        elif self._timers:
            self.request("again", max(min(self._timers.values()) - perf_counter(), 0))
        elif stepping:  # The last step may have asked for a turn that is no longer needed.
            self.request("again", None)
        self._shown_lab = self.session.replacement_count, self.session.state.points
        return stage.take_frame()

    def _catch_up(self) -> bool:
        """Show the controls and queue the panels, if they are out of date. Says whether the panels were."""
        if self._panels_stale:
            self.guard(coding.follow, self.session)
        if self._controls_stale:
            self.guard(self.stage.show_controls)
            if self._full_screen != self.session.presenting:
                self._full_screen = self.session.presenting
                self.request("fullscreen", self._full_screen)
        stale, self._controls_stale, self._panels_stale = self._panels_stale, False, False
        if stale:
            self.stage.redraw()
            self.settle()
        return stale

    def settle(self) -> None:
        """Describe the lab once it has been left alone."""
        self.stage.scheduler.jobs.pop("description", None)
        if self.session.moving:
            self._timers.pop(self._describe, None)
        else:
            self.after(SETTLE_SECONDS, self._describe)

    def _describe(self) -> None:
        self.stage.scheduler.jobs["description"] = self.stage.describe
