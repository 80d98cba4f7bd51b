"""What typing, Run, Stop and the starters do, and how a session keeps up with its running code."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..dataset import InputError
from ..figures.sketch import grid
from ..lab import actions, results
from ..lab.settings import CODE
from ..lab.state import State
from ..programs.runs import STARTING
from ..programs.starters import FIRST, STARTERS
from ..work import Unfinished

if TYPE_CHECKING:
    from .session import Session


def text_of(state: State) -> str:
    return FIRST if state.settings.code is None else state.settings.code


def trust_author(session: Session, attributes: Mapping[str, str]) -> None:
    """An element's own `code` may run, unless the element says to ask, as a snippet from Share does."""
    source = attributes.get("code")
    if source is not None and "ask" not in attributes and not session.runs.allows(source):
        session.runs.allow(source)
        session.refresh()


def typed(session: Session, text: str) -> None:
    try:
        state = actions.change(session.state, code=CODE.read(text))
    except ValueError:
        raise InputError(f"The code must be {CODE.allowed}, and this has {len(text):,}.") from None
    if text != text_of(session.state):
        session.type_in("code", state)


def choose_starter(session: Session, name: str) -> None:
    if starter := STARTERS.get(name):
        source = None if starter.source == FIRST else starter.source
        session.commit(actions.change(session.state, code=source, level=starter.level))
        press(session, "run")


def press(session: Session, button: str) -> None:
    if button == "run":
        session.runs.allow(session.state.settings.code)
    else:
        session.runs.halt(session.state.settings.code, "Stopped. Press Run to start again.")
    session.problem, session.touched = "", True
    session.refresh()


def follow(session: Session) -> None:
    """Bring the run in line with the state, before a frame is made."""
    runs, state, before = session.runs, session.state, session.followed
    settings, session.followed = state.settings, state
    if not settings.is_code:
        runs.end()
        return
    if (remote := runs.remote) and state is not before:
        remote.move_on()
        # What failed on some points may work on others. A look at another tab must not wipe the error.
        changed = before is None or _without_chart(state) != _without_chart(before)
        if remote.failure and remote.levels and changed and not session.moving:
            remote.failure = None
            session.refresh()
    analysis, values = session.analysis(), {}
    if not analysis.obstacle and (level := analysis.family.knob.values[analysis.index]) != settings.level:
        values["level"] = level
    arrived = before is None or not before.settings.is_code or before.settings.code != settings.code
    if (
        arrived
        and not runs.allows(settings.code)
        and settings.chart != "code"
        and not session.is_typing("code")
    ):
        values["chart"] = "code"  # Code from elsewhere is shown first.
    if values:
        session.followed = actions.change(state, **values)
        session.history = replace(session.history, now=session.followed)


def finish(session: Session) -> None:
    """The job that follows the panels: keeps the curve in case the next fails, and readies the results."""
    analysis, state = session.analysis(), session.state
    if analysis.obstacle == STARTING:
        session.memo.wait()
    if analysis.count and not analysis.obstacle:
        x = grid(state.limits.x)
        session.last_curve = state.source, x, analysis.drawn.sweep.predict(x, analysis.index)
        # Those of Resample take thousands of fits, so they wait until someone asks.
        if state.settings.view != "resample" or session.results_wanted:
            results.results(analysis)


def results_so_far(session: Session) -> results.Results:
    """The results object, or just what needs no fit while the sandbox has yet to answer."""
    try:
        found = results.results(session.analysis())
    except Unfinished:
        found = results.described(session.analysis(), "The code is still running.")
        found["code_status"] = "running"
    session.results_wanted |= found.get("code_status") == "running"
    return found


def _without_chart(state: State) -> State:
    return state._replace(settings=state.settings._replace(chart=None))
