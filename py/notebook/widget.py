"""The live lab in a notebook: the kernel runs `ui.app.App`, and static/notebook.js shows its frames."""

import json
from collections.abc import Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any

import traitlets
from anywidget import AnyWidget

from ..ui.app import App
from ..ui.frame import Frame
from ..ui.session import Session
from .script import module

if TYPE_CHECKING:
    from ..api import Lab

# A tab that is closed does not say so. A view that is dropped too soon just starts again.
MOST_VIEWS = 8


class Widget(AnyWidget):
    """Its `lab` is the current `Lab`, which can be observed and assigned."""

    _esm = module()
    lab = traitlets.Instance["Lab"]("overfitlab.api.Lab")
    _still = traitlets.Unicode().tag(sync=True)
    """The plot as SVG, which shows until a kernel answers."""

    def __init__(self, lab: Lab) -> None:
        self._session = Session(lab.state)
        self._apps: dict[str, App] = {}
        """One for each place where the widget is displayed, the one used longest ago first."""
        self._lock = RLock()  # A kernel may deliver messages in one thread while a cell runs in another.
        super().__init__(lab=lab, _still=lab.svg("plot"))
        self.observe(self._follow_lab, "lab")
        self.on_msg(self._receive)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """With a still figure, which a saved notebook keeps."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        self._still = self.lab.svg("plot")
        return data | {"image/svg+xml": self._still, "text/plain": repr(self.lab)}, metadata

    def _follow_lab(self, _: object) -> None:
        with self._lock:
            if self.lab.state is not self._session.state:
                self._session.replace(self.lab.state)
                self._refresh(None)

    def _receive(self, _: object, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        with self._lock:
            view, session = message["view"], self._session
            app, before = self._apps.pop(view, None), (session.state, session.moving)
            if message.get("closed"):
                return
            self._apps[view] = app or App(session)
            if len(self._apps) > MOST_VIEWS:
                del self._apps[next(iter(self._apps))]
            frames, files = [], iter(buffers)
            try:
                for text, has_file in message["events"] if app else ():
                    event = json.loads(text) | ({"content": bytes(next(files))} if has_file else {})
                    frames.append(self._apps[view].handle(event))
                frames += [] if app else [self._apps[view].start()]
            finally:  # The view sends nothing more until it is answered.
                self._send_frames(view, frames, answer=True, fresh=not app)
            if not session.moving and before != (session.state, False):
                self._refresh(view)
            if session.state is not before[0]:
                self.lab = type(self.lab)(session.state)

    def _refresh(self, but: str | None) -> None:
        for view, app in self._apps.items():
            if view != but:
                self._send_frames(view, [app.run()])

    def _send_frames(self, view: str, frames: list[Frame], **flags: bool) -> None:
        frames = list(filter(None, frames))
        self.send(
            {"view": view, "frames": [frame.json() for frame in frames], **flags},
            [frame.buffer.tobytes() or bytes(8) for frame in frames],  # Some hosts drop an empty buffer.
        )
