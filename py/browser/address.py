"""Keeps a page's work in its address, so that reloading or copying it loses nothing.

Work that is too large for a link refers to records in the browser's storage, as `lab/journal.py` describes.
The address shows such a reference only once the records have been written.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

import js
from pyodide.ffi import JsException

from ..dataset import InputError
from ..lab import journal, links
from ..lab.state import State
from ..ui.session import Session
from .listeners import Listeners
from .store import Store, request_persistence

STORED_PREFIX = "#stored="


class Address:
    """`bar` is the `AddressBar` of static/loader/address.js. `on_open` shows the state of an address."""

    def __init__(
        self, bar: Any, session: Session, listeners: Listeners, on_open: Callable[[State], None]
    ) -> None:
        self._bar, self._session, self._listeners, self._on_open = bar, session, listeners, on_open
        self._store = Store("labs")
        self._store_lock = asyncio.Lock()
        self._verified_keys: set[str] = set()
        """The records of the last revision written or read. Any others may have been evicted."""
        self._unwritten_hashes: set[str] = set()
        self._loading_hash: str | None = None
        listeners.listen(js.window, "beforeunload", self._on_before_unload)
        listeners.listen(js.document, "visibilitychange", self._on_visibility_change)

    @cached_property
    def _journal(self) -> journal.Journal:
        """Created on first use, so that start-up does not run its module."""
        return journal.Journal()

    def follow(self) -> asyncio.Future[None] | None:
        """Open what the address names, if anything. Returns the task, where that takes time."""
        lab_hash, self._loading_hash = self._bar.hash, None
        if lab_hash.startswith(STORED_PREFIX):
            self._loading_hash = lab_hash
            return self._listeners.spawn(self._load_records(lab_hash))
        if lab_hash:
            self._open_state(links.follow(lab_hash), lab_hash)
        return None

    def save(self) -> None:
        if self._loading_hash:  # The history entry already belongs to the lab that is being loaded.
            return
        link = links.link(self._session.state)
        self._session.stored_only = link is None
        if link:
            self._bar.write("#" + link)
            return
        lab_hash, revision = self._journal.record_state(self._session.state)
        if self._verified_keys.issuperset(revision.records):
            self._bar.write(lab_hash)
        else:
            self._bar.defer(lab_hash)
            self._unwritten_hashes.add(lab_hash)
            self._listeners.spawn(self._write_records(lab_hash, revision))

    def _open_state(self, state: State, lab_hash: str) -> None:
        self._session.stored_only = lab_hash.startswith(STORED_PREFIX)
        self._bar.write(lab_hash)
        self._on_open(state)

    async def _write_records(self, lab_hash: str, revision: journal.Revision) -> None:
        """Write those records of `revision` that are missing, then show `lab_hash` if it is still current."""
        try:
            async with self._store_lock:
                stored_keys = await self._store.list_keys(revision.snapshot_key)
                for key, record in revision.records.items():
                    if key not in stored_keys:
                        await self._store.put(key, journal.format_record(record))
                self._verified_keys = set(revision.records)
                if self._bar.hash == lab_hash:
                    self._bar.write(lab_hash)
                self._unwritten_hashes.discard(lab_hash)
                await self._store.mark_used(revision.snapshot_key)
        except JsException:
            raise InputError(
                "This browser will not keep so much data across a reload. Use Share, then Save lab."
            ) from None
        finally:
            self._unwritten_hashes.discard(lab_hash)
        request_persistence()

    async def _load_records(self, lab_hash: str) -> None:
        fields, records = dict(parse_qsl(lab_hash[1:], keep_blank_values=True)), {}
        keys = journal.list_record_keys(fields)
        with suppress(JsException):
            async with self._store_lock:
                records = {key: text for key in keys if isinstance(text := await self._store.get(key), str)}
        if self._loading_hash != lab_hash:
            return
        self._loading_hash = None
        if not records.keys() >= set(keys):
            raise InputError(
                "This address names data that was too large for a link and is not kept in this browser. "
                "Open the saved lab or the data file instead."
            )
        try:
            state = self._journal.restore_state(fields, records)
        except InputError as error:
            raise InputError(f"This link cannot be opened. {error}") from None
        self._verified_keys = set(keys)
        self._open_state(state, lab_hash)

    def _on_visibility_change(self, _: Any) -> None:
        """Switching tabs counts as a use, and rewrites any record that another tab has evicted."""
        if self._session.stored_only and not self._session.moving:
            self._listeners.spawn(self._write_records(*self._journal.record_state(self._session.state)))

    def _on_before_unload(self, event: Any) -> None:
        if not self._bar.flush() or self._unwritten_hashes:
            event.preventDefault()
