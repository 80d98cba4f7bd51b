"""Joins a widget to the editor and to the sandbox, and fetches each when it is first needed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any

import js
from pyodide.ffi import JsException, to_js

from ..dataset import InputError
from ..lab.settings import CODE
from ..programs.remote import GARBLED, Message, Remote
from ..ui import coding, editor
from ..ui.app import App
from ..ui.frame import Frame
from .listeners import Listeners, js_object

LIMIT_SECONDS = 10
# Code that has been replaced gets this long to answer, since a new sandbox takes longer than that to start.
GRACE_SECONDS = 0.5
REASONS = {
    "slow": f"Stopped after {LIMIT_SECONDS} seconds without an answer. Is there an endless loop?",
    "garbled": "The code crashed its Python, perhaps by using too much memory.",
    "refused": "The sandbox could not start, so the code was not run. This page or browser may forbid it.",
}


class Coding:
    """`saves` says whether the work survives a reload."""

    def __init__(
        self, app: App, root: Any, host: Any, listeners: Listeners, show: Callable[[Frame], None], saves: bool
    ) -> None:
        self._app, self._session, self._runs = app, app.session, app.session.runs
        self._root, self._host, self._listeners, self._show = root, host, listeners, show
        self._editor: Any = None
        self._sandbox: Any = None
        self._fetching_editor = False
        self._talk: asyncio.Future[None] | None = None
        self._asked: tuple[Remote, float] | None = None
        """Whose message the sandbox has, and since when."""
        self._halts = 0
        self._runs.has_sandbox = True
        if not saves:
            listeners.listen(js.window, "beforeunload", self._warn)
        self._key = host.keptKey(root.host)
        self._kept = self._session.state.settings.code
        """The code that a reload would bring back, without an address."""
        self._keeps = not saves and root.host.hasAttribute("keep")
        if self._keeps:
            app.guard(self._recall)

    def follow(self) -> None:
        """Called after each frame."""
        runs, asked = self._runs, self._asked
        replaced = asked and asked[0] is not runs.remote and perf_counter() > asked[1] + GRACE_SECONDS
        if replaced or self._halts != runs.halts:
            self._halts = runs.halts
            self._end_sandbox()
        if runs.remote and runs.remote.has_message and (self._talk is None or self._talk.done()):
            self._talk = self._listeners.spawn(self._converse())
        if self._session.state.settings.is_code and not self._session.moving:
            self._show_editor()
        if self._keeps and (code := self._session.state.settings.code) != self._kept:
            with suppress(JsException):  # Where storage is denied, the warning stands in for it.
                js.sessionStorage.setItem(self._key, coding.text_of(self._session.state))
                self._kept = code

    def close(self) -> None:
        self._end_sandbox()
        if self._editor:
            self._editor.close()

    def _end_sandbox(self) -> None:
        if self._talk:
            self._talk.cancel()
        if self._sandbox:
            self._sandbox.close()
        self._talk = self._sandbox = self._asked = None

    async def _converse(self) -> None:
        runs, remote = self._runs, None
        try:
            if self._sandbox is None:
                await self._start_sandbox()
            while (remote := runs.remote) and remote.has_message:
                self._asked, before = (remote, perf_counter()), (remote.levels, remote.failure)
                remote.receive(*await self._ask(remote.next_message()))
                self._asked = None
                if before == (remote.levels, remote.failure):
                    self._show(self._app.resume())
                else:
                    self._show(self._app.run(self._session.refresh))
        except (JsException, InputError) as error:
            reason = REASONS.get(error.message, error.message) if isinstance(error, JsException) else GARBLED
            self._talk = None
            self._end_sandbox()
            if remote in (None, runs.remote):
                runs.halt(self._session.state.settings.code, reason)
            self._show(self._app.run(self._session.refresh))

    async def _start_sandbox(self) -> None:
        self._sandbox = (await self._host.loadScript("sandbox.js")).Sandbox.new()
        await self._sandbox.start(self._root, self._host.sandboxFiles)

    async def _ask(self, message: Message) -> Message:
        text, numbers = await self._sandbox.ask(message[0], to_js(message[1]), LIMIT_SECONDS)
        return text, numbers.to_bytes()

    def _show_editor(self) -> None:
        if not (slot := self._root.getElementById("mirror")):
            return
        if self._editor:
            failure = self._runs.failure(self._session.state.settings.code)
            self._editor.show(slot, coding.text_of(self._session.state), failure.line if failure else 0)
        elif not self._fetching_editor:
            self._fetching_editor = True
            self._listeners.spawn(self._fetch_editor())

    async def _fetch_editor(self) -> None:
        try:
            module = await self._host.loadScript("editor.js")
        except JsException:  # The plain text area does the job until the next try.
            await asyncio.sleep(5)
            self._fetching_editor = False
            return
        handlers = js_object(typed=self._listeners.proxy(self._typed), run=self._listeners.proxy(self._run))
        self._editor = module.Editor.new(self._root, editor.LABEL, CODE.longest, handlers)
        self._show_editor()

    def _typed(self, text: str) -> None:
        self._show(self._app.run(lambda: coding.typed(self._session, text)))

    def _run(self) -> None:
        self._show(self._app.run(lambda: coding.press(self._session, "run")))

    def _recall(self) -> None:
        """The text comes back as if typed, so it waits for Run."""
        with suppress(JsException):
            if isinstance(text := js.sessionStorage.getItem(self._key), str):
                coding.typed(self._session, text)
                self._kept = text

    def _warn(self, event: Any) -> None:
        if "code" in self._session.keystrokes and self._session.state.settings.code != self._kept:
            event.preventDefault()
