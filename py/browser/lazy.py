"""Puts off running each of the package's modules until something in it is first used.

Most of the cost of an import is making dataclasses, and one view needs few of them. This works for
`from . import bayes`. The form `from .bayes import Model` uses the module at once.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import LazyLoader
from types import ModuleType


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("overfitlab."):
            return None
        specs = (finder.find_spec(name, path) for finder in sys.meta_path if finder is not self)
        if (spec := next(filter(None, specs), None)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def enable() -> None:
    sys.meta_path.insert(0, _Finder())
