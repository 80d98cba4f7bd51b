"""One `<overfit-lab>` element: joins an `App` to its attributes and page. static/embed.js calls `mount`."""

import asyncio
import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import js

from ..lab import links
from ..lab.state import State
from ..ui import attributes, coding, warming
from ..ui.app import App
from ..ui.frame import Frame
from ..ui.session import Session
from . import fetching
from .address import Address
from .coding import Coding
from .kept_files import KeptFiles
from .listeners import Listeners, js_object

IDLE_SECONDS = 1.0


def mount(element: Any, host: Any, bar: Any, saved: str | None) -> Widget:
    """Start a widget in `element`, carrying on from `saved` work if it has been mounted before."""
    return Widget(element, host, bar, saved)


@lru_cache(maxsize=8)
def _numbers(count: int) -> Any:
    """Filling an array that JavaScript already has is far quicker than converting one."""
    return js.Float64Array.new(count)


class Widget:
    def __init__(self, element: Any, host: Any, bar: Any, saved: str | None) -> None:
        self._element, self._host, self._bar = element, host, bar
        self._listeners = listeners = Listeners(self._fail)
        self.opening: asyncio.Future[None] | None = None
        """Where the first data is still on its way, what to wait for."""

        given = self._attributes()
        page = js.location.href.partition("#")[0]
        self.session = session = Session(*attributes.first_state(given, saved), host.base, page)
        self.app = App(session)
        self._announced = session.state
        self._address = Address(bar, session, listeners, self._open) if bar else None
        self._files = KeptFiles(session, host) if bar else None
        self._view: Any = None
        self._open_request_count = 0
        self._coding = Coding(self.app, element.shadowRoot, host, listeners, self._show, saves=bool(bar))
        coding.trust_author(session, given)
        if not saved:
            self.app.guard(self._follow_address)

        self._view = host.connect(
            element.shadowRoot, listeners.proxy(self._receive), js_object(page=bool(bar))
        )
        self._apply = self._view.apply
        self._show(self.app.start())
        if (address := attributes.data_address(given)) and not saved and not self.opening:
            self.opening = listeners.spawn(self._fetch(address, first=True))
        if bar:  # A guest in someone else's page does not spend its time.
            listeners.spawn(self._warm_up())

    def attribute_changed(self, name: str, value: str | None) -> None:
        self._listeners.guard(self._apply_attribute, name, value)

    def address_changed(self) -> None:
        self._listeners.guard(self._follow_history_entry)

    def configure(self, text: str) -> None:
        """Start again from the attributes, overridden by the fields in `text`, spelt as in a link."""
        session, given = self.session, self._attributes()
        self._run(
            lambda: session.replace(attributes.restarted(session.state, given, links.link_fields(text)))
        )

    def results_json(self) -> str:
        wanted, found = self.session.results_wanted, coding.results_so_far(self.session)
        if self.session.results_wanted and not wanted:
            self._run(lambda: None)
        return json.dumps(found, allow_nan=False)

    def destroy(self) -> str:
        """Free everything, and return the work in case the element comes back."""
        self._view.close()
        self._coding.close()
        self._listeners.close()
        return links.saved(self.session.state)

    def _attributes(self) -> dict[str, str]:
        return {attribute.name: attribute.value for attribute in self._element.attributes}

    def _apply_attribute(self, name: str, value: str | None) -> None:
        given = self._attributes()
        if name == "code":
            coding.trust_author(self.session, given)
        if name in attributes.OF_DATA and (address := attributes.data_address(given)):
            self._listeners.spawn(self._fetch(address, first=False))
        elif attributes.apply(self.session, name, value, given):
            self._show(self.app.run())

    def _receive(self, text: str, buffer: Any = None) -> None:
        event = json.loads(text)
        if event["type"] == "open":
            self._open_request_count += 1
        if buffer is None:
            self._show(self.app.handle(event))
        else:
            self._listeners.spawn(self._open_file(event["name"], buffer.to_bytes()))

    async def _open_file(self, name: str, content: bytes) -> None:
        """A file whose reader arrives late must not replace data that the user has opened since."""
        request = self._open_request_count, self.session.replacement_count
        self.app.stage.download_count += 1
        self._show(self.app.resume())
        try:
            await fetching.load_readers(self._host, content)
        finally:
            self.app.stage.download_count -= 1
        if request == (self._open_request_count, self.session.replacement_count):
            self._show(self.app.handle({"type": "open", "name": name, "content": content}))
        else:
            self._show(self.app.resume())

    def _run(self, action: Callable[[], object]) -> None:
        self._show(self.app.run(action))

    def _fail(self, error: Exception) -> None:
        self._run(lambda: self.app.fail(error))

    def _show(self, frame: Frame, save: bool = True) -> None:
        """Apply a frame, and once a gesture has ended tell the page."""
        if frame:
            numbers = _numbers(len(frame.buffer))
            numbers.assign(frame.buffer)
            self._apply(frame.json(), numbers)
        session = self.session
        if self._files and not session.moving and self._files.behind:
            self._listeners.spawn(self._files.catch_up(lambda: self._show(self.app.run())))
        self._coding.follow()
        if session.results_wanted and not (session.moving or self.app.stage.scheduler.jobs):
            session.results_wanted = False
            self._announce()
        if session.moving or session.state is self._announced:
            return
        self._announced, stored = session.state, session.stored_only
        if self._address and save:
            self._address.save()
        if session.stored_only != stored:
            self._show(self.app.run())
        self._announce()

    def _announce(self) -> None:
        # Outside this handler, since a listener may read the results or remove the element.
        event = js.Event.new("change", js_object(bubbles=True))
        js.queueMicrotask(self._element.dispatchEvent.bind(self._element, event))

    def _follow_address(self) -> None:
        self.opening = self._address.follow() if self._address else None

    def _follow_history_entry(self) -> None:
        """An entry whose hash names no lab shows the lab of the attributes."""
        if self._address:
            self._address.follow()
            if not self._bar.hash:
                given, self.session.stored_only = self._attributes(), False
                self._open(attributes.first_state(given)[0])
                if address := attributes.data_address(given):
                    self._listeners.spawn(self._fetch(address, first=True))

    def _open(self, state: State) -> None:
        """Show a state that the address already holds."""
        first = self._view is None or (self.opening is not None and not self.opening.done())
        self.session.replace(state, undoable=not first)
        if self._view:
            self._show(self.app.run(), save=False)
        self._announced = self.session.state

    async def _fetch(self, address: str, first: bool) -> None:
        content = await fetching.download(address)
        await fetching.load_readers(self._host, content)
        given = self._attributes()
        if attributes.data_address(given) != address:  # The attribute has changed again meanwhile.
            return
        if first and self._bar and "data=" in self._bar.hash:  # The address names data of its own.
            return
        is_untouched = first and not self.session.history.past  # Otherwise Undo must keep its steps.
        for _ in attributes.load_file(self.session, content, given, is_untouched):
            await asyncio.sleep(0)
        self._show(self.app.run(), save=not first)

    async def _warm_up(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        for _ in warming.rehearsal():
            await asyncio.sleep(0.002)
            while self.session.moving or self.app.stage.scheduler.jobs:
                await asyncio.sleep(IDLE_SECONDS)
