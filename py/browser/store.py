"""Text or bytes kept by key in the browser's own database, which every tab of the site shares."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from operator import methodcaller
from typing import Any, NamedTuple

import js
from pyodide.ffi import JsException, create_proxy, to_js

MAX_TOTAL_BYTES = 220_000_000
# Counting each group as at least this large also limits their number.
MIN_GROUP_BYTES = 200_000
_USAGE_PREFIX = "use of "


class Usage(NamedTuple):
    """The eviction metadata of one group. It is a separate record, so that eviction reads no values."""

    last_used: float
    group_key: str
    size: int
    reserved: int = 2
    """Unused. A tab of an earlier release, which shares the database, requires a fourth item above 1."""


@cache
def request_persistence() -> None:
    """Ask the browser not to evict the site's storage. Firefox prompts, so ask once and do not wait."""
    with suppress(AttributeError, JsException):  # Insecure origins and WebKitGTK lack the API.
        js.navigator.storage.persist().catch(js.Boolean)


class Store:
    """A least-recently-used cache. `KEY` and every `KEY/…` form one group, which is evicted as a whole.

    Where storage is refused, every method raises `JsException`.
    """

    def __init__(self, name: str) -> None:
        self._table = name
        # Addresses of format 1 name labs in a database of this name.
        self._database = "overfitlab" if name == "labs" else f"overfitlab-{name}"

    async def get(self, key: str) -> str | bytes | None:
        if not (result := await self._ask(methodcaller("get", key))):
            return None
        value: str | bytes = result if isinstance(result, str) else result.to_bytes()
        if "/" not in key:
            await self.mark_used(key, min_size=len(value))
        return value

    async def put(self, key: str, value: str | bytes) -> None:
        group_key = key.partition("/")[0]
        await self.mark_used(group_key, min_size=len(value), added_size=len(value) * (key != group_key))
        await self._evict()
        await self._ask(methodcaller("put", to_js(value), key))

    async def list_keys(self, group_key: str) -> set[str]:
        return set(await self._ask(methodcaller("getAllKeys", _create_group_range(group_key))))

    async def mark_used(self, group_key: str, min_size: int = 0, added_size: int = 0) -> None:
        text = await self._ask(methodcaller("get", _USAGE_PREFIX + group_key))
        size = max((Usage(*json.loads(text)).size if text else 0) + added_size, min_size)
        usage = Usage(js.Date.now(), group_key, size)
        await self._ask(methodcaller("put", json.dumps(usage), _USAGE_PREFIX + group_key))

    async def _evict(self) -> None:
        usage_range = js.IDBKeyRange.bound(_USAGE_PREFIX, _USAGE_PREFIX + "\uffff")
        texts, total_size = await self._ask(methodcaller("getAll", usage_range)), 0
        for usage in sorted((Usage(*json.loads(text)) for text in texts), reverse=True):
            total_size += max(usage.size, MIN_GROUP_BYTES)
            if total_size > MAX_TOTAL_BYTES:
                for keys in _create_group_range(usage.group_key), _USAGE_PREFIX + usage.group_key:
                    await self._ask(methodcaller("delete", keys))

    async def _ask(self, question: Callable[[Any], Any]) -> Any:
        """Make one request of the table, and return its result once that is safely written."""
        opening = js.indexedDB.open(self._database)
        opening.onupgradeneeded = create = create_proxy(
            lambda _: opening.result.createObjectStore(self._table)
        )
        try:
            await _event(opening, "onsuccess", "onerror")
        finally:
            create.destroy()
        transaction = opening.result.transaction(self._table, "readwrite")
        request = question(transaction.objectStore(self._table))
        # An automatic commit needs the page's event loop. If WebKit suspends the page first, the transaction
        # stays open, and blocks every other page of the site.
        transaction.commit()
        opening.result.close()
        await _event(transaction, "oncomplete", "onabort")
        return request.result


def _event(target: Any, success: str, failure: str) -> Any:
    def bind(resolve: Any, reject: Any) -> None:
        setattr(target, success, resolve)
        setattr(target, failure, reject)

    return js.Promise.new(bind)


def _create_group_range(group_key: str) -> Any:
    return js.IDBKeyRange.bound(group_key, group_key + "/\uffff")
