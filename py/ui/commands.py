"""What the buttons and the other controls do."""

import math
from contextlib import suppress

import numpy as np

from ..dataset import InputError
from ..figures.by_level import choice_of
from ..figures.sketch import grid
from ..files.cells import parse_value
from ..lab import actions, curves, edits, exercise, penalised
from ..lab.kinds import written
from ..lab.settings import FIELDS, HAND, PRECISION, SEED
from ..lab.state import GENERATED, Pin
from ..lab.views import curve_of, resample
from . import coding, ranking
from .session import Session
from .sliders import option_values

ROWS = 8
# The choice of function that opens a field to type one in.
FORMULA = "formula"
# Regularise opens on a curve that needs it: a high order, and a penalty too light to matter.
WORTH_REGULARISING = {"order": 9, "ln-lambda": -30}


def run(session: Session, verb: str, noun: str = "") -> None:
    """Press the button whose `data-do` is `verb noun`."""
    state, settings = session.state, session.state.settings
    match verb:
        case "undo":
            session.travel(session.history.undone())
        case "redo":
            session.travel(session.history.redone())
        case "reset":
            session.commit(actions.reset(state))
        case "clear":
            session.commit(actions.clear(state))
        case "delete":
            session.commit(edits.delete(state, int(noun)))
            session.selected = None
        case "swap":
            session.commit(edits.swap_sets(state, int(noun)))
        case "add":
            _add_typed(session)
        case "set":
            name, _, value = noun.partition(" ")
            session.configure(_fields(session, name, value) if name == "ln-lambda" else {name: value})
        case "view":
            session.configure(_opening(session, noun))
        case "adopt":
            ranking.adopt(session, noun)
        case "preset":
            session.commit(actions.load(state, noun))
        case "reseed":
            session.configure({noun: str((settings.value(FIELDS[noun].key) + 1) % (int(SEED.high) + 1))})
        case "commit":
            session.replace(exercise.commit(session.analysis()), undoable=False)
        case "pin":
            session.commit(state._replace(pin=None if state.pin else _pinned(session)))
        case "hand":
            session.configure(
                {"hand": "auto"} if settings.hand else _by_hand(session, min(settings.order, HAND.most - 1))
            )
        case "code":
            coding.press(session, noun)
        case "tool":
            session.tool, session.brush = noun, None
        case "page":
            session.typed["first-row"] = noun
        case "show":
            session.drawer, session.note, session.problem = (None if session.drawer == noun else noun), "", ""
            session.file = session.loaded_file or session.file
        case "reopen":
            session.file = session.loaded_file
        case "more":
            session.more = not session.more
        case "present":
            session.presenting = not session.presenting
        case "dismiss":
            session.problem = ""
        case _:
            raise ValueError(f"There is no command called {verb}.")


def enter(session: Session, name: str, value: str, finished: bool = True) -> None:
    """Take the value of the control called `name`. A slider is not `finished` until it is let go."""
    kind, _, index = name.partition(" ")
    if name == "data":
        session.commit(actions.load(session.state, value))
        session.more |= value == GENERATED
    elif kind in ("x", "t"):
        _edit_cell(session, kind, int(index), value)
    elif name == "code":
        coding.typed(session, value)
    elif name in ("question", "answer"):
        session.type_in(name, actions.configure(session.state, {name: value}))
    elif name == "starter":
        coding.choose_starter(session, value)
    elif name == "predict":
        _predict(session, value)
    elif fields := _fields(session, name, value):
        session.configure(fields, name)
    else:
        session.typed[name] = value
    if finished:
        session.history = session.history.ended()


def level_fields(session: Session, index: int) -> dict[str, str]:
    """The settings for a place on the model's slider. A hand-made curve goes along as far as it can."""
    if session.state.settings.hand and 0 <= index < HAND.most:
        return _by_hand(session, index)
    return choice_of(session.analysis(), index)


def typed_value(session: Session, column: str, text: str) -> float:
    return parse_value(text, session.state.about.time if column == "x" else None)


def _fields(session: Session, name: str, value: str) -> dict[str, str]:
    """The settings that a control stands for."""
    match name.split():
        case ["order"]:
            return level_fields(session, int(value))
        case ["sample-size"]:
            return resample.sized(session.analysis(), int(value))
        case ["hand", place] if heights := list(session.state.settings.hand or ()):
            heights[int(place)] = float(value)
            return {"hand": written(tuple(heights))}
        case ["option", option]:
            return {option: written(option_values(session, option)[int(value)])}
        case ["model"] if value == "code":
            return {name: value, "chart": "code"}
        case ["high-orders"]:
            return {"max-order": "25" if value == "on" else "9"}
        case ["editable"]:
            return {"locked": written(value != "on")}
        case ["ln-lambda"]:
            return penalised.choice_of(session.analysis(), value)
        case ["function"] if value == FORMULA:
            return {name: "cos(1.5*pi*x)", "domain-min": "0", "domain-max": "1"}
        case ["formula"]:
            return {"function": value}
        case ["x-min" | "x-max" | "t-min" | "t-max"]:
            return {name: written(typed_value(session, name[0], value) if value.strip() else None)}
        case ["learn"] if value == "on":
            basis = session.state.settings.prior().basis
            return {"prior-precision": "auto", "noise-precision": "auto", "centred": "auto", "basis": basis}
        case ["learn"]:
            return _held_model(session)
        case ["ln-prior-precision" | "ln-noise-precision"]:
            precision = PRECISION.nearest(math.exp(float(value)))
            return _held_model(session) | {name.removeprefix("ln-"): f"{precision:.4g}"}
    return {name: value} if name in FIELDS else {}


def _opening(session: Session, view: str) -> dict[str, str]:
    settings, fields = session.state.settings, {"view": view}
    # A penalty that was set in Regularise never follows the user into Resample, which keeps its own.
    if settings.penalty is None and settings.regulariser != "bayes" and "resample" in (view, settings.view):
        fields["penalty"] = settings.regulariser if settings.view == "resample" else "none"
    if view == "regularise" != settings.view and settings.method is None and settings.ln_lambda is None:
        order = max(settings.order, min(WORTH_REGULARISING["order"], settings.max_order))
        fields |= {"method": "ridge", "ln-lambda": str(WORTH_REGULARISING["ln-lambda"])}
        fields |= {"order": str(order)} if session.analysis().is_polynomial else {}
    return fields


def _pinned(session: Session) -> Pin:
    analysis, extent = session.analysis(), session.state.limits.x
    if not analysis.count:
        raise InputError("There is no curve to pin yet.")
    with np.errstate(all="ignore"):
        heights = curve_of(analysis).at(grid(extent))
    return Pin(f"pinned {analysis.level_name(analysis.index)}", extent, heights)


def _by_hand(session: Session, order: int) -> dict[str, str]:
    """A hand-made curve of that order: close to the one that there is, or else flat."""
    analysis, (low, high) = session.analysis(), session.state.extent.t
    heights = np.full(order + 1, (low + high) / 2)
    if curve := curves.by_hand(analysis):
        heights = curve.at(curves.handles(analysis, order + 1)).clip(low, high)
    return {"hand": written(tuple(heights.tolist()))}


def _held_model(session: Session) -> dict[str, str]:
    """Taking over from learning keeps the model as it is, so that the curve hardly moves."""
    settings = session.state.settings
    if settings.view != "regularise":
        return {}
    prior = settings.prior()
    alpha, beta = (
        repr(given or PRECISION.nearest(learnt or 1.0))
        for given, learnt in zip(
            (prior.prior_precision, prior.noise_precision), session.precisions, strict=True
        )
    )
    centred = "on" if prior.is_centred else "auto"
    return {"prior-precision": alpha, "noise-precision": beta, "basis": prior.basis, "centred": centred}


def _predict(session: Session, text: str) -> None:
    """Text that is not yet a value predicts nothing, and the prediction's own place says why."""
    session.typed["predict"], session.predicted = text, None
    with suppress(InputError):
        session.predicted = typed_value(session, "x", text)
    session.configure({"predict-at": written(session.predicted)})


def _edit_cell(session: Session, column: str, index: int, text: str) -> None:
    state = session.state
    x, t = state.points.x.item(index), state.points.t.item(index)
    try:
        value = typed_value(session, column, text)
    except InputError as error:
        raise InputError(f"Row {index + 1:,}: {error}") from None
    session.commit(edits.move(state, index, *((value, t) if column == "x" else (x, value))))


def _add_typed(session: Session) -> None:
    if not all(session.typed.get(f"new-{column}", "").strip() for column in "xt"):
        raise InputError("Type both values of the new point first.")
    x, t = (typed_value(session, column, session.typed[f"new-{column}"]) for column in "xt")
    session.commit(edits.add(session.state, x, t))
    count = len(session.state.points.x)
    session.selected = count - 1
    session.typed |= {"new-x": "", "new-t": "", "first-row": str(max(count - ROWS + 1, 1))}
