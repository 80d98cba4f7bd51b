"""What the keyboard does."""

from typing import NamedTuple

import numpy as np

from ..dataset import InputError
from ..lab import edits
from ..lab.state import State
from . import commands, pointer
from .session import Session

SHORTCUTS = (
    ("N, P", "Choose the next or previous point"),
    ("Home, End", "Choose the first or last point"),
    ("Arrows", "Move it; further with Shift"),
    ("A or Enter", "Add a point beside it"),
    ("Delete", "Delete it"),
    ("V", "Swap it between training and validation"),
    ("B", "Start a range at it, for V to swap"),
    ("+, −", "Make the curve more or less flexible"),
    ("Ctrl+Z", "Undo; with Shift, redo"),
    ("Escape", "Cancel, or close"),
    ("?", "Show this list"),
)
_ARROWS = {"arrowleft": (-1, 0), "arrowright": (1, 0), "arrowup": (0, 1), "arrowdown": (0, -1)}
_STEPS = {"n": 1, "p": -1, "pagedown": 1, "pageup": -1, "end": 10**6, "home": -(10**6)}
_EDITS = ("a", "enter", "delete", "backspace")
_ORDERS = {"+": 1, "=": 1, "-": -1}


class Keystroke(NamedTuple):
    name: str
    shift: bool = False
    control: bool = False


def press(session: Session, key: Keystroke, on_plot: bool) -> bool:
    """Act on a key, and say whether it meant anything. Keys without Ctrl work only on the plot."""
    name = key.name.lower()
    if name == "escape":
        return _escape(session)
    if key.control:
        if name in ("z", "y"):
            commands.run(session, "redo" if key.shift or name == "y" else "undo")
        return name in ("z", "y")
    if not on_plot:
        return False
    if name in _ORDERS:
        session.configure(commands.level_fields(session, max(session.analysis().index + _ORDERS[name], 0)))
    elif session.state.settings.locked and (
        name in _EDITS or (name in _ARROWS and session.selected is not None)
    ):
        raise InputError(pointer.LOCKED)
    elif name in ("a", "enter"):
        _add_beside(session)
    elif name == "?":
        commands.run(session, "show", "keys")
    elif name in _STEPS or (name in _ARROWS and session.selected is None):
        _choose(session, _STEPS.get(name, 1))
    else:
        return session.selected is not None and _on_point(session, session.selected, name, key.shift)
    return True


def _escape(session: Session) -> bool:
    if session.grab:
        pointer.cancel(session)
    elif session.presenting:
        session.presenting = False
    elif session.drawer:
        session.drawer, session.problem = None, ""
    elif session.selected is not None or session.problem:
        session.selected, session.brush, session.problem = None, None, ""
    else:
        return False
    return True


def _on_point(session: Session, index: int, name: str, shift: bool) -> bool:
    state = session.state
    x, t = state.points.x.item(index), state.points.t.item(index)
    if name in _ARROWS:
        (across, up), share = _ARROWS[name], 0.05 if shift else 0.005
        moved = _stepped(x, state.limits.x, across * share), _stepped(t, state.limits.t, 2 * up * share)
        session.commit(edits.move(state, index, *moved))
    elif name in ("delete", "backspace"):
        commands.run(session, "delete", str(index))
        if len(shown := session.state.visible.nonzero()[0]):
            session.selected = int(shown[abs(session.state.points.x[shown] - x).argmin()])
    elif name == "b" and state.settings.holds_out:
        session.brush = (x, x)
    elif name == "v" and state.settings.holds_out:
        if session.brush:
            pointer.swap_range(session, session.brush)
        else:
            commands.run(session, "swap", str(index))
    else:
        return False
    return True


def _stepped(value: float, extent: tuple[float, float], share: float) -> float:
    """Step by `share` of `extent`, stopping at its ends. A `value` outside it is not pulled in."""
    low, high = extent
    return min(max(value + share * (high - low), min(low, value)), max(high, value))


def _left_to_right(state: State) -> list[int]:
    order = np.argsort(state.points.x, kind="stable")
    indices: list[int] = order[state.visible[order]].tolist()
    return indices


def _choose(session: Session, step: int) -> None:
    if not (indices := _left_to_right(session.state)):
        return
    here = (
        indices.index(session.selected)
        if session.selected is not None
        else -1
        if step != -1
        else len(indices)
    )
    session.selected, session.touched = indices[min(max(here + step, 0), len(indices) - 1)], True
    if session.brush:
        session.brush = session.brush[0], session.state.points.x.item(session.selected)


def _add_beside(session: Session) -> None:
    """Halfway to the next point on the right, or else near the chosen point or the middle of the plot."""
    state, index = session.state, session.selected
    points, frame = state.points, state.limits
    x, t = _stepped(frame.x[0], frame.x, 0.5), _stepped(frame.t[0], frame.t, 0.5)
    if index is not None:
        x, t = points.x.item(index), points.t.item(index)
        beyond = points.x[state.visible & (points.x > x)]
        x = x + (float(beyond.min()) - x) / 2 if len(beyond) else _stepped(x, frame.x, 0.02)
    session.commit(edits.add(state, x, t, typed=False))
    session.selected = len(points.x)
