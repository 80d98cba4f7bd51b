"""What a page has to download before it can open a file."""

import asyncio
from typing import Any

import js
from pyodide.ffi import JsException

from ..dataset import InputError
from ..files.packs import packs_for
from ..lab import links
from ..ui import opening
from .listeners import js_object

# As in static/loader/assets.js.
STALL_SECONDS = 15


async def download(address: str) -> bytes:
    """An author's own data file. Fails after `STALL_SECONDS` without progress."""
    controller, content = js.AbortController.new(), bytearray()
    try:
        request = js.fetch(address, js_object(signal=controller.signal))
        response = await _await_progress(request)
        if not response.ok:
            raise InputError(f"The data at “{address}” could not be loaded: HTTP {response.status}.")
        opening.check_size(int(response.headers.get("Content-Length") or 0), address)
        reader = response.body.getReader() if response.body else None
        while reader and not (chunk := await _await_progress(reader.read())).done:
            content += chunk.value.to_bytes()
            opening.check_size(len(content), address)
    except TimeoutError:
        raise InputError(f"The download of “{address}” has stalled. Reload the page to try again.") from None
    except JsException:
        raise InputError(
            f"The data at “{address}” could not be loaded. Check the address, and that its server allows "
            "this page to read it."
        ) from None
    finally:
        controller.abort()
    return bytes(content)


async def _await_progress(promise: Any) -> Any:
    # Pyodide raises if a cancelled future's promise settles later, so the timeout must not cancel it.
    return await asyncio.wait_for(asyncio.shield(promise), STALL_SECONDS)


async def load_readers(host: Any, content: bytes) -> None:
    try:
        for name in () if links.is_saved(content) else packs_for(content):
            await host.load(name)
    except JsException as error:
        raise InputError(error.message) from None
