"""What a mouse, pen or finger does on the plot."""

import math

import numpy as np

from ..dataset import LARGEST_T, LARGEST_X
from ..figures.figure import Axes
from ..figures.sketch import LISTED_POINTS
from ..lab import actions, curves, edits
from ..lab.limits import Range
from ..lab.state import State
from .session import Grab, Press, Session

LOCKED = "Your points are locked. Tick Edit points to change them."
GESTURES = (
    ("Add a point", "Click", "Tap"),
    ("Move one", "Drag", "Drag"),
    ("Delete one", "Shift-click", "More, Delete, then tap"),
    ("Swap its set", "More, Swap sets, then click or drag across", "The same"),
    ("Choose a level", "Click a chart", "Tap a chart"),
)
# How near a point, in pixels, a pointer has to land. A finger's target is 44 pixels across.
REACH, FINGER_REACH = 12, 22
# A press that wanders less than this is a tap.
SLACK = 8
# A point dropped this close to another shares its x, which a hand cannot otherwise manage.
SNAP = 1.5


def nearest(state: State, x: float, y: float, axes: Axes, reach: float) -> int | None:
    """The visible point within `reach` of a pixel. Of several on one spot, the latest."""
    points = state.points
    if not len(points.x):
        return None
    across, down = axes.x(points.x) - x, axes.y(points.t) - y
    is_drawn = state.visible
    if state.limits != state.extent:  # Axes that are set by hand may crop points.
        is_drawn = is_drawn & (points.x >= axes.x.low) & (points.x <= axes.x.high)
        is_drawn &= (points.t >= axes.y.low) & (points.t <= axes.y.high)
    distances = np.where(is_drawn, across * across + down * down, np.inf)[::-1]
    index = int(distances.argmin())
    return len(distances) - 1 - index if distances[index] <= reach * reach else None


def down(session: Session, press: Press, axes: Axes, zoom: float = 1) -> None:
    if (held := session.grab) and held.press.pointer != press.pointer and press.touch and held.press.touch:
        # A second finger is a pinch, not a tap, and does not disturb a drag.
        session.grab = held._replace(kind="spent") if held.kind == "tap" else held
        return
    session.history = before = session.history.ended()
    state, grab = session.state, Grab(press, "spent", before)
    reach = FINGER_REACH / zoom if press.touch else REACH
    index = nearest(state, press.x, press.y, axes, reach)
    if (handle := _handle(session, press, axes, reach)) is not None:
        grab, index = grab._replace(kind="handle", handle=handle), None
    elif state.settings.locked and session.tool != "sets":
        grab = grab._replace(kind="tap")
    elif index is not None and (press.shift or session.tool == "delete"):
        session.commit(edits.delete(state, index))
        index = None
    elif session.tool == "sets":
        grab = grab._replace(kind="brush")
    elif index is not None:
        x, y = axes.pixel(state.points.x.item(index), state.points.t.item(index))
        grab = Grab(press, "point", before, (x - press.x, y - press.y))
    elif session.tool == "move" and not press.shift and _inside(press, axes):
        grab = grab._replace(kind="tap" if press.touch else "point")
        if not press.touch:
            index = _add(session, press, axes)
    session.grab, session.selected, session.brush = grab, index, None


def move(session: Session, x: float, y: float, axes: Axes) -> None:
    if (grab := session.grab) is None:
        return
    if grab.kind == "point" and session.selected is not None:
        if (x, y) == (grab.press.x, grab.press.y) and session.history is grab.before:
            return
        across, down = x + grab.offset[0], y + grab.offset[1]
        state = session.state
        input_ = _snapped(state, session.selected, across, down, axes)
        # An axis with one end set at the limit extends beyond it, where no link could restore a point.
        position = _clamp(input_, LARGEST_X), _clamp(axes.y.value_at(down), LARGEST_T)
        moved = edits.drag(state, session.selected, *position)
        session.history = session.history.then(moved, "drag")
    elif grab.kind == "handle" and (heights := list(session.state.settings.hand or ())):
        heights[grab.handle] = _clamp(axes.y.value_at(y), LARGEST_T)
        session.history = session.history.then(actions.change(session.state, hand=tuple(heights)), "drag")
    elif session.brush or math.hypot(x - grab.press.x, y - grab.press.y) > SLACK:
        if grab.kind == "brush":
            session.brush = axes.x.value_at(grab.press.x), axes.x.value_at(x)
        else:
            session.grab = grab._replace(kind="spent")


def up(session: Session, axes: Axes) -> None:
    if (grab := session.grab) is None:
        return
    session.grab = None
    if grab.kind == "tap" and session.state.settings.locked:
        session.problem = LOCKED
        return
    if grab.kind == "tap":
        session.selected = _add(session, grab.press, axes)
    elif grab.kind == "point" and session.history is not grab.before:
        added = len(session.state.points.x) > len(grab.before.now.points.x)
        session.commit(edits.settle(session.state, None if added else grab.before.now), "drag")
    elif grab.kind == "brush" and session.brush:
        swap_range(session, session.brush)
    elif grab.kind == "brush" and session.selected is not None:
        session.commit(edits.swap_sets(session.state, session.selected))
    session.travel(session.history.ended())


def cancel(session: Session) -> None:
    if session.grab:
        session.travel(session.grab.before)


def swap_range(session: Session, extent: Range) -> None:
    x = session.state.points.x
    session.commit(edits.swap_sets(session.state, (x >= min(extent)) & (x <= max(extent))))


def _handle(session: Session, press: Press, axes: Axes, reach: float) -> int | None:
    """The handle of the hand-made curve that is under the pointer."""
    if not (heights := session.state.settings.hand) or session.state.settings.view != "fit":
        return None
    places = map(axes.pixel, curves.handles(session.analysis()).tolist(), heights, strict=True)
    return next((n for n, place in enumerate(places) if math.dist(place, (press.x, press.y)) <= reach), None)


def _add(session: Session, press: Press, axes: Axes) -> int:
    session.commit(
        edits.add(session.state, axes.x.value_at(press.x), axes.y.value_at(press.y), typed=False), "drag"
    )
    return len(session.state.points.x) - 1


def _clamp(value: float, max_magnitude: float) -> float:
    return min(max(value, -max_magnitude), max_magnitude)


def _inside(press: Press, axes: Axes) -> bool:
    return axes.x.start <= press.x <= axes.x.end and axes.y.end <= press.y <= axes.y.start


def _snapped(state: State, index: int, across: float, down: float, axes: Axes) -> float:
    """The x under a pixel, or that of another point which the dragged one now covers."""
    x, points = axes.x.value_at(across), state.points
    if len(points.x) <= LISTED_POINTS:
        near = SNAP * (axes.x.high - axes.x.low) / (axes.x.end - axes.x.start)
        for other, candidate in enumerate(points.x.tolist()):
            if (
                abs(candidate - x) <= near
                and other != index
                and state.visible[other]
                and abs(axes.y(points.t.item(other)) - down) <= 5
            ):
                return float(candidate)
    return x
