"""The only code that touches the page."""

from . import lazy

lazy.enable()
