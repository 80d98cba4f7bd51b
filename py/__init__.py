"""Overfit Lab. `from overfitlab import Lab` is the way in, and docs/python.md has examples."""

import sys
from importlib import import_module
lazy from pathlib import Path

# The command has settings to make before numpy loads.
lazy from . import models
lazy from .api import Lab
lazy from .dataset import InputError

__all__ = ["InputError", "Lab", "models"]

if __name__ == "py":
    # At the top of a checkout, `python -m pytest` finds this folder when it wants its own module `py`.
    # Look again without that place. Python hands over whatever is in `sys.modules` at the end.
    _places = sys.path[:]
    sys.path[:] = [place for place in _places if Path(place).resolve() != Path(__file__).resolve().parents[1]]
    del sys.modules["py"]
    try:
        import_module("py")
    finally:
        sys.path[:] = _places
