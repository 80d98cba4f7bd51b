"""Keeps opened files in the browser's storage, so that their columns can be changed after a reload.

A file is found again by the points that it gave. So links name no file, and each tab finds its own.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pyodide.ffi import JsException

from ..dataset import Dataset
from ..files.choices import Choices
from ..lab import journal
from ..lab.state import OWN, Source
from ..ui import opening
from ..ui.session import File, Session
from . import fetching
from .store import Store


class KeptFiles:
    def __init__(self, session: Session, host: Any) -> None:
        self._session, self._host, self._store = session, host, Store("files")
        self._kept: File | None = None
        self._sought: Source | None = None

    @property
    def behind(self) -> bool:
        """Whether there is a file to keep, or one to look for."""
        return self._unkept or self._wanted

    async def catch_up(self, changed: Callable[[], None]) -> None:
        """Where storage is refused, only the file is lost in a reload, and its points survive."""
        session = self._session
        with suppress(JsException):
            if self._unkept:
                earlier, self._kept = self._kept, session.file
                await self._keep(self._kept, earlier)
            if self._wanted:
                self._sought, shown = session.state.source, session.file
                file = await self._find(self._sought.dataset)
                if file and file.gave(session.state):
                    self._kept = session.loaded_file = file
                    self._sought = None
                    if session.file is shown and (shown is None or shown.accepted):
                        session.file = file
                    changed()

    @property
    def _unkept(self) -> bool:
        """A reading is kept as soon as it is shown, since a reload may follow its use at once."""
        file = self._session.file
        if not (file and file.reading and file.reading.dataset) or file.stale:
            return False
        return not (self._kept and self._kept.reading is file.reading)

    @property
    def _wanted(self) -> bool:
        session, source = self._session, self._session.state.source
        if session.drawer != "open" or source.name != OWN or source is self._sought:
            return False
        loaded = session.loaded_file
        return not (session.moving or (loaded and loaded.gave(session.state)))

    async def _keep(self, file: File | None, earlier: File | None) -> None:
        if not (file and file.reading and file.reading.dataset):
            return
        self._sought = None
        key = journal.hash_content(
            file.content if isinstance(file.content, bytes) else file.content.encode(errors="replace")
        )
        record = json.dumps([key, file.name, file.x, file.t, vars(file.choices)])
        puts = [self._store.put(_key_of(file.reading.dataset), record)]
        if not (earlier and earlier.content is file.content):
            puts.append(self._store.put(key, file.content))
        await asyncio.gather(*puts)

    async def _find(self, dataset: Dataset) -> File | None:
        if not (record := await self._store.get(_key_of(dataset))):
            return None
        key, name, x, t, choices = json.loads(record)
        if (content := await self._store.get(key)) is None:
            return None
        if isinstance(content, bytes):
            await fetching.load_readers(self._host, content)
        work = opening.read(File(name, content, x, t, Choices(**choices), accepted=True))
        try:
            while True:
                next(work)
                await asyncio.sleep(0)
        except StopIteration as stop:
            file: File = stop.value
            return file


def _key_of(dataset: Dataset) -> str:
    name = dataset.about.name.encode(errors="replace")
    return "reading " + journal.hash_content(name + dataset.x.tobytes() + dataset.t.tobytes())
