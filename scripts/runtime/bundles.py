"""Runs in the browser's Python: imports bytecode from a few large files, which `assets.bundled` writes.

Pyodide's file system is JavaScript, so searching folders and opening a file for each module is slow.
"""

import marshal
import os
from _frozen_importlib import ModuleSpec  # importlib itself is in a bundle.

LIBRARY = os.path.dirname(__file__)
ARRIVALS = f"{LIBRARY}/arrivals"


class Bundles:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[str, int, int, int]] = {}
        """For each module, the path that it would have, and its file, offset and size."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._places:
            self._open_arrivals()
        if name not in self._places:
            return None
        spec = ModuleSpec(name, self, origin=f"{LIBRARY}/{self._places[name][0]}")
        spec.has_location = True
        folder, file = os.path.split(spec.origin)
        spec.submodule_search_locations = [folder] if file == "__init__.pyc" else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """None asks for an ordinary module."""

    def exec_module(self, module: object) -> None:
        _, file, offset, size = self._places[vars(module)["__spec__"].name]
        exec(marshal.loads(os.pread(file, size, offset)), vars(module))

    def _open_arrivals(self) -> None:
        for bundle in os.listdir(ARRIVALS):
            file = os.open(f"{ARRIVALS}/{bundle}", os.O_RDONLY)
            os.remove(f"{ARRIVALS}/{bundle}")
            length = int.from_bytes(os.read(file, 4), "little")
            offset = 4 + length
            for name, path, size in marshal.loads(os.read(file, length)):
                self._places[name] = path, file, offset, size
                offset += size
