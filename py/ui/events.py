"""What each event of static/events.js does. An event is a dictionary with a `type`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..work import Work
from . import commands, keys, opening, pointer
from .downloads import download
from .session import Press

if TYPE_CHECKING:
    from .app import App

type Event = Mapping[str, Any]

NEW_POINT = ("new-x", "new-t")
# These fields act on every keystroke. The others wait for Enter, or for the focus to leave.
LIVE = ("code", "predict", "question", "answer")


def _measure(app: App, event: Event) -> None:
    app.stage.measured(event["panels"], event["window"], event["density"])
    if app.stage.scheduler.jobs:
        app.settle()


def _down(app: App, event: Event) -> None:
    if field := event.get("field"):  # It is half typed, and must not end the drag by losing the focus.
        app.guard(_change, app, field)
    if (plot := app.stage.surfaces.get("plot")) and plot.figure:
        x, y = event["x"] / plot.zoom, event["y"] / plot.zoom
        press = Press(event["pointer"], event["device"] == "touch", event["shift"], x, y)
        app.changed()
        pointer.down(app.session, press, plot.figure.axes, plot.zoom)
        # A finger scrolls the page unless it has landed on a point or is brushing.
        app.request("hold", bool(app.session.grab and app.session.grab.kind != "tap"))


def _move(app: App, event: Event) -> None:
    session, plot = app.session, app.stage.surfaces.get("plot")
    if not (plot and plot.figure):
        return
    x, y, axes = event["x"] / plot.zoom, event["y"] / plot.zoom, plot.figure.axes
    if session.grab is None:
        over = pointer.nearest(session.state, x, y, axes, pointer.REACH) is not None
        app.stage.set("style", "plot", "cursor", "grab" if over else "")
        # A pen hovers before it lands, and sends no touch event that could stop it scrolling.
        app.stage.set("style", "plot", "touch-action", "none" if over and event["device"] == "pen" else "")
    elif event["pointer"] == session.grab.press.pointer:
        pointer.move(session, x, y, axes)
        app.moved()


def _up(app: App, event: Event) -> None:
    session, plot = app.session, app.stage.surfaces.get("plot")
    if session.grab and event["pointer"] == session.grab.press.pointer:
        app.changed()
        if event["type"] == "up" and plot and plot.figure:
            pointer.up(session, plot.figure.axes)
        else:
            pointer.cancel(session)
    if not session.grab:
        app.request("hold", False)


def _repeats(app: App, event: Event, target: str) -> bool:
    """Whether this is the rest of a double click, which has found something else under the pointer."""
    if event.get("clicks", 1) <= 1:
        app.last_click = target
        return False
    return target != app.last_click or event.get("does", "").startswith("delete ")


def _pick(app: App, event: Event) -> None:
    surface = app.stage.surfaces.get(event["panel"])
    if not _repeats(app, event, event["panel"]) and surface and surface.figure and surface.figure.pick:
        app.session.configure(surface.figure.pick(event["x"] / surface.zoom, event["y"] / surface.zoom))
        app.changed()


def _click(app: App, event: Event) -> None:
    if _repeats(app, event, event.get("label", "")):
        return
    verb, _, noun = event["does"].partition(" ")
    if verb == "export":
        app.stage.scheduler.jobs[event["does"]] = lambda: download(app.session, noun, app.stage.frame)
    elif verb in ("copy", "browse"):
        app.request(verb, noun)
    elif verb == "play":
        app.player.toggle()
    elif verb == "read":
        app.request("submit", "pasted")
    elif verb == "answer":
        app.begin(opening.change(app.session, *noun.split(" ", 1)))
        app.request("focus", "read-summary")
    elif verb == "columns":
        app.begin(opening.use_columns(app.session))
    else:
        with _focusing(app):
            commands.run(app.session, verb, noun)
        app.changed()


@contextmanager
def _focusing(app: App) -> Iterator[None]:
    """The focus goes into a drawer that opens, and back to its button when it closes."""
    before = app.session.drawer
    yield
    if app.session.drawer != before:
        app.request("focus", "drawer" if app.session.drawer else f"show-{before}")


def _input(app: App, event: Event) -> None:
    session, name = app.session, event["name"]
    if event["slider"] or name in LIVE:
        sliding = session.history.gesture == name
        commands.enter(session, name, event["value"], finished=not event["slider"])
        if sliding:  # Of the controls, only sliders can change in the course of a slide.
            app.stage.show_sliders()
            app.moved()
        else:
            app.changed()


def _change(app: App, event: Event) -> None:
    """Whether the value is taken or refused, the field goes on to show the one that the lab uses."""
    app.request("restore", event["name"])
    app.changed()
    if event["name"] in opening.FIELDS:
        app.begin(opening.change(app.session, event["name"], event["value"]))
    else:
        commands.enter(app.session, event["name"], event["value"])


def _release(app: App, event: Event) -> None:
    """A slider that ends where it began sends no change."""
    if app.session.history.gesture == event["name"]:
        app.session.history = app.session.history.ended()
        app.changed()


def _on_key(app: App, event: Event) -> None:
    """A key whose action raises, such as an arrow on locked points, still does not go to the page."""
    is_handled = True
    try:
        is_handled = _apply_key(app, event)
    finally:
        if is_handled:
            app.request("handled")
            app.changed()


def _apply_key(app: App, event: Event) -> bool:
    """Return whether the key has a function in the lab."""
    session, name, field = app.session, event["key"], event.get("field")
    if name == "Escape" and field and field["edited"]:
        app.request("restore", field["name"])
    elif name == "Enter" and field and field.get("name") == "code" and event.get("control"):
        commands.run(session, "code", "run")
    elif name == "Enter" and field and field.get("name") in NEW_POINT:
        _change(app, field)
        commands.run(session, "add")
        app.request("focus", NEW_POINT[0])
    elif field and name != "Escape":
        return False
    else:
        key = keys.Keystroke(name, event.get("shift", False), event.get("control", False))
        with _focusing(app):
            if not keys.press(session, key, event.get("plot", False)):
                return False
    return True


def _leave(app: App, _: Event) -> None:
    if app.session.presenting:
        app.session.presenting = False
        app.changed()


def _file(app: App, event: Event) -> None:
    opening.check_size(event["size"], event["name"])
    app.request("read")


def _open(app: App, event: Event) -> None:
    """`content` is pasted text, or the bytes that came with the event."""

    def work() -> Work[None]:
        yield from opening.open_content(app.session, event["content"], event.get("name", "Pasted data"))
        app.request("focus", "read-summary")

    app.begin(work())


def _unreadable(app: App, event: Event) -> None:
    app.session.problem = f"“{event['name']}” could not be read. It may be a folder, or may have moved."
    app.changed()


def _copied(app: App, event: Event) -> None:
    app.session.note = "Copied." if event["done"] else "The text is selected: copy it with Ctrl+C or ⌘C."
    app.stage.show_controls()


HANDLERS: dict[str, Callable[[App, Event], None]] = {
    "measure": _measure,
    "recolour": lambda app, _: app.stage.repaint(),
    "down": _down,
    "move": _move,
    "up": _up,
    "cancel": _up,
    "pick": _pick,
    "click": _click,
    "input": _input,
    "change": _change,
    "release": _release,
    "key": _on_key,
    "leave": _leave,
    "file": _file,
    "open": _open,
    "unreadable": _unreadable,
    "copied": _copied,
}
