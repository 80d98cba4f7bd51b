"""What a user can do to the points. Each edit takes a state and returns the next."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Mask
from ..dataset import MAX_POINTS, InputError, check_points
from . import actions, sets
from .state import Points, State


def add(state: State, x: float, t: float, typed: bool = True) -> State:
    """A point that is placed on the plot, not `typed`, never makes the axes close in under the pointer."""
    points = state.points
    if len(points.x) >= MAX_POINTS:
        raise InputError(f"A lab holds at most {MAX_POINTS:,} points.")
    state.settings.chosen_model.check(len(points.x) + 1)
    check_points(np.array([x]), np.array([t]))
    columns: list[Any] = list(map(np.append, points.columns, (x, t, False, False, False), strict=True))
    added = state._replace(points=sets.assign_last_point(Points(*columns), state.settings, state.about))
    return settle(added, state if typed else None)


def move(state: State, index: int, x: float, t: float) -> State:
    check_points(np.array([x]), np.array([t]))
    return settle(drag(state, index, x, t), state)


def drag(state: State, index: int, x: float, t: float) -> State:
    """`move` while the pointer is down, when the axes hold still."""
    old = state.points
    xs, ts = old.x.copy(), old.t.copy()
    xs[index], ts[index] = x, t
    return State(state.source, Points(xs, ts, old.held_out, old.sealed, old.swapped), *state[2:])


def settle(state: State, before: State | None) -> State:
    """Let the axes follow the points, which were as in `before`."""
    visible = state.visible
    x, t = state.points.x[visible], state.points.t[visible]
    extent = state.extent.following(x, t, before.snug_limits if before else None)
    return state if extent == state.extent else state._replace(extent=extent)


def delete(state: State, doomed: int | Mask) -> State:
    """The other points keep their sets, so that the errors before and after can be compared."""
    columns: list[Any] = [np.delete(column, doomed) for column in state.points.columns]
    if not len(columns[0]):
        return actions.clear(state)
    return settle(state._replace(points=Points(*columns)), state)


def swap_sets(state: State, chosen: int | Mask) -> State:
    """Move points to the validation set or, if they are all there already, to the training set."""
    if state.settings.fold:
        raise InputError("A fold is on show. Step back to the split to swap points between its sets.")
    points = state.points
    moving = np.zeros_like(points.sealed)
    moving[chosen] = True
    moving &= ~points.sealed
    if not moving.any():
        return state
    held_out = points.held_out & ~moving if points.held_out[moving].all() else points.held_out | moving
    return state._replace(points=replace(points, held_out=held_out, swapped=points.swapped | moving))


def list_user_work(state: State) -> list[str]:
    """The names of whatever replacing the data of `state` would discard."""
    points, dataset = state.points, state.source.dataset
    is_unmoved = np.array_equal(points.x, dataset.x) and np.array_equal(points.t, dataset.t)
    is_present = {
        "your edits": not is_unmoved or points.swapped.any(),
        "the test set": state.settings.test != "off",
        "the pinned curve": state.pin is not None,
    }
    return [name for name in is_present if is_present[name]]
