"""Python handlers and tasks on the page, all freed together."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

import js
from pyodide.ffi import create_proxy, to_js


def js_object(**fields: object) -> Any:
    return to_js(fields, dict_converter=js.Object.fromEntries)


class Listeners:
    """One widget's handlers. Whatever one of them raises goes to `failed`, never to the page."""

    def __init__(self, failed: Callable[[Exception], None]) -> None:
        self._failed = failed
        self._proxies: list[Any] = []
        self._tasks: set[asyncio.Future[None]] = set()
        self._abort = js.AbortController.new()

    def guard(self, handler: Callable[..., object], *arguments: object) -> None:
        try:
            handler(*arguments)
        except Exception as error:
            self._failed(error)

    def proxy(self, handler: Callable[..., object]) -> Any:
        self._proxies.append(create_proxy(lambda *arguments: self.guard(handler, *arguments)))
        return self._proxies[-1]

    def listen(self, target: Any, kind: str, handler: Callable[[Any], object]) -> None:
        target.addEventListener(kind, self.proxy(handler), js_object(signal=self._abort.signal, capture=True))

    def spawn(self, steps: Coroutine[Any, Any, None]) -> asyncio.Future[None]:
        async def guarded() -> None:
            try:
                await steps
            except Exception as error:
                self._failed(error)

        task = asyncio.ensure_future(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def close(self) -> None:
        self._abort.abort()
        for task in self._tasks:
            task.cancel()
        for proxy in self._proxies:
            proxy.destroy()
