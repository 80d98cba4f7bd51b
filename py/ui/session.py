"""One widget in use: the lab's history, and what is chosen, held or open right now."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats
from ..files import reader
from ..files.choices import AUTOMATIC, Choices
from ..lab import actions, edits
from ..lab.analysis import Analysis
from ..lab.history import History
from ..lab.limits import Range
from ..lab.memo import Memo
from ..lab.reveals import RevealLog
from ..lab.state import Source, State
from ..programs.runs import Runs


class Press(NamedTuple):
    """A pointer going down, at a pixel of the plot."""

    pointer: int
    touch: bool
    shift: bool
    x: float
    y: float


class Grab(NamedTuple):
    """A pointer that is still down."""

    press: Press
    kind: Literal["point", "handle", "tap", "brush", "spent"]
    before: History
    """What cancelling goes back to."""
    offset: tuple[float, float] = (0.0, 0.0)
    """From the pointer to the centre of the point that it holds."""
    handle: int = 0
    """Which handle of the hand-made curve it holds."""


@dataclass(frozen=True, eq=False)
class File:
    """A file or pasted text, with how it is to be read."""

    name: str
    content: bytes | str
    x: str | None = None
    t: str | None = None
    choices: Choices = AUTOMATIC
    accepted: bool = False
    """Whether its columns are settled, so that a correction takes effect at once."""
    reading: "reader.Reading | None" = None  # noqa: UP037 (a dataclass would load the reader)
    stale: bool = False
    """Whether a choice has changed since the reading."""

    def gave(self, state: State) -> bool:
        """Whether the lab's points were loaded from this reading."""
        ours, theirs = self.reading.dataset if self.reading else None, state.source.dataset
        if ours is None or replace(ours.about, notices=()) != replace(theirs.about, notices=()):
            return False
        return np.array_equal(ours.x, theirs.x) and np.array_equal(ours.t, theirs.t)


class Session:
    def __init__(self, state: State, problem: str = "", site: str = "", page: str = "") -> None:
        self.history = History(state)
        self._reveal_log = RevealLog()
        self.site = site
        """The address of the hosted site, for embedding. Empty in the single file."""
        self.page = site or page
        """The address that links open."""
        self.problem = problem
        """Why the last thing that the user tried did not work."""
        self.note = ""
        self.replacement_count = 0
        """How often the whole state has been replaced, for example by a link."""
        self.touched = False
        """Whether anything has changed since a screen reader was last told."""

        self.tool = "move"
        self.selected: int | None = None
        self.grab: Grab | None = None
        self.brush: Range | None = None
        self.drawer: str | None = None
        self.more = False
        self.presenting = False
        self.precisions: tuple[float | None, float | None] = (None, None)
        """α and β as last used, whether set or learnt."""
        self.ln_lambda: float | None = None
        """The penalty as last learnt."""

        self.file: File | None = None
        """What the Open drawer shows."""
        self.loaded_file: File | None = None
        """The last file that gave points."""
        self.typed = {
            "first-row": "1",
            "figure": "plot",
            "figure-width": "760",
            "figure-height": "440",
            "fitted-on": "all",
        }
        """What is in the drawers' fields, by name."""
        self.predicted: float | None = None
        """What the text that was typed for a prediction stands for."""
        self.stored_only = False
        """Whether the work is too large for the address, and lives only in the browser's storage."""
        self.memo = Memo()
        self._analysis = Analysis(state, self.memo)

        self.runs = Runs(self.memo.guess)
        self.memo.run_code = self.runs.family
        self.keystrokes: dict[str, State] = {}
        """For each field of free text, the state that its last keystroke made."""
        self.followed: State | None = None
        """The state that the running code was last told of."""
        self.last_curve: tuple[Source, Floats, Floats] | None = None
        """The last curve that the code gave, and for which data."""
        self.results_wanted = False
        """Whether a script has found the code still running, and awaits a `change` event."""

    @property
    def state(self) -> State:
        return self.history.now

    @property
    def moving(self) -> bool:
        """Whether a drag or a slide is under way."""
        return self.grab is not None or self.history.gesture is not None

    def analysis(self) -> Analysis:
        if self._analysis.state is not self.state:
            self.memo.age += 1
            self._analysis = Analysis(self.state, self.memo)
        return self._analysis

    def refresh(self) -> None:
        """Work things out anew for the same state, because the code has started, stopped or failed."""
        self._analysis = Analysis(self.state, self.memo)

    def commit(self, state: State, gesture: str | None = None) -> None:
        """Make `state` the next step of the history."""
        model, loading = self.state.settings.chosen_model, state.source is not self.state.source
        self.travel(self.history.then(state, gesture))
        if loading and len(state.points.x) > model.most_points:
            self.problem = (
                f"The model “{model.name}” takes at most {model.most_points:,} points, so these "
                f"{len(state.points.x):,} have a {state.settings.model}. Undo goes back."
            )

    def is_typing(self, field: str) -> bool:
        """Whether the last change was a keystroke in this field."""
        return self.keystrokes.get(field) is self.state

    def type_in(self, field: str, state: State) -> None:
        """Each keystroke is in the state at once, so it is saved. A run of them is undone together."""
        if state != self.state:
            history = self.history
            self.travel(replace(history, now=state) if self.is_typing(field) else history.then(state))
            self.keystrokes[field] = state

    def travel(self, history: History) -> None:
        """Go to another history. A drag that is under way ends, since its point may be gone."""
        old = self.state
        if (new := self._reveal_log.apply(old, history.now)) is not history.now:
            history = replace(history, now=new)
        self.history, self.grab, self.brush = history, None, None
        self.problem, self.note, self.touched = "", "", True
        if self.selected is not None and (
            new.source is not old.source
            or self.selected >= len(new.points.x)
            or not new.visible[self.selected]
        ):
            self.selected = None
        has_other_data = new.source is not old.source or not len(new.points.x)
        if has_other_data or (self.tool == "sets" and not new.settings.holds_out):
            self.tool = "move"

    def configure(self, fields: Mapping[str, str], gesture: str | None = None) -> None:
        """A setting of the generator replaces the data as a side effect, so report what that discards."""
        previous = self.state
        self.commit(actions.configure(previous, fields), gesture)
        if self.state.source is not previous.source and (discarded := edits.list_user_work(previous)):
            self.problem = f"Drawing new points discarded {' and '.join(discarded)}. Undo goes back."

    def replace(self, state: State, undoable: bool = True) -> None:
        self.replacement_count += 1
        self.travel(self.history.then(state) if undoable else History(state))
