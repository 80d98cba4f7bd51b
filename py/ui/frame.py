"""What a host is to show and do after an event, as plain data. static/view.js applies it."""

import json
from array import array
from typing import Any

import numpy as np

from ..figures.marks import Layer

type Step = tuple[Any, ...]
"""The name of an operation, then its arguments."""

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Frame:
    """Frames hold only what has changed, so a host must apply all of them, in order."""

    def __init__(self) -> None:
        self.patches: list[Step] = []
        """Changes to elements. static/patches.js lists the operations."""
        self.paints: list[Step] = []
        """For each canvas to repaint: its panel, its place in `buffer`, and its plan if that is new."""
        self.requests: list[Step] = []
        """What only a browser can do. static/view.js lists them."""
        self.buffer = array("d")
        """The coordinates of the marks, and the bytes of any file."""

    def __bool__(self) -> bool:
        return bool(self.paints or self.patches or self.requests)

    def json(self) -> str:
        """Everything but the buffer."""
        return _encode((self.patches, self.paints, self.requests))

    def request(self, *step: object) -> None:
        self.requests.append(step)

    def add_layer(self, layer: Layer) -> tuple[int, Step]:
        """Put a layer's coordinates in the buffer. Returns their place, and what they are coordinates of."""
        marks, buffer, place = [], self.buffer, len(self.buffer)
        for shape, style, xs, ys in layer.marks:
            marks.append((shape, style, len(xs), len(ys)))
            for run in xs, ys:
                if isinstance(run, np.ndarray):
                    buffer.frombytes(run.tobytes())
                else:
                    buffer.extend(run)
        return place, (marks, layer.labels)

    def add_bytes(self, content: bytes) -> tuple[int, int]:
        """Put a file in the buffer. Returns its first byte and its length."""
        start = len(self.buffer) * self.buffer.itemsize
        self.buffer.frombytes(content + bytes(-len(content) % self.buffer.itemsize))
        return start, len(content)
