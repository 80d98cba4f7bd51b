"""The labs that the lesson talks about, and what it measures on them. index.html quotes the answers."""

import math
from functools import cached_property

import numpy as np

from ..api import Lab
from ..arrays import Floats
from ..dataset import range_of
from ..lab import actions, criteria, edits
from ..lab.analysis import Analysis
from ..lab.kinds import Value
from ..lab.packing import pack
from ..lab.results import Results
from ..lab.state import State
from ..validation import best_order

# Under the order-nine curve's tallest spike.
ELEVENTH_X = 0.05
CROWDED_DISTANCE = 0.02
GAP = (0.4, 0.8)
_ERRORS = {
    "training": criteria.training_mse,
    "validation": criteria.validation_mse,
    "true": criteria.true_mse,
}


class Scene:
    """One state of a lab. `scene["weights"]` is a key of its results object."""

    def __init__(self, state: State) -> None:
        self.state, self._lab, self._analysis = state, Lab(state), Analysis(state)

    def __getitem__(self, key: str) -> object:
        return self.results[key]

    @cached_property
    def results(self) -> Results:
        return self._lab.results()

    def at(self, **settings: Value) -> Scene:
        """The same points with other settings."""
        return Scene(self._lab.changed(**settings).state)

    @property
    def row(self) -> Results:
        """The scores of the current order."""
        scores: Results = self.results["orders"][self.state.settings.order]
        return scores

    def error(self, kind: str) -> float:
        """The "training", "validation" or "true" error. For a slow model it is far sooner than `results`."""
        return self._errors(kind).item(self._analysis.index)

    def lowest(self, kind: str) -> object:
        """The level where that error is lowest."""
        return self._analysis.family.knob.values[best_order(self._errors(kind)) or 0]

    def _errors(self, kind: str) -> Floats:
        scores = _ERRORS[kind](self._analysis)
        assert scores is not None
        return scores

    @property
    def packed(self) -> str:
        """The points, as the `packed` attribute spells them."""
        return pack(None, self.state)

    @property
    def largest_weight(self) -> float:
        return float(max(map(abs, self.results["weights"])))

    @property
    def peak(self) -> float:
        """The least-squares curve's greatest height over the range of the data."""
        x = np.linspace(*range_of(self.state.points.x), 1001)
        return float(np.polyval(self.results["weights"][::-1], x).max())

    def reach(self, x: float) -> float:
        """Half the width of the 95% interval for a new point at `x`."""
        found = self._lab.predict(x)
        assert found.low is not None and found.high is not None
        return (found.high - found.low) / 2


def scenes() -> dict[str, Scene]:
    """Each by the name that index.html knows it by."""
    ten = actions.start("sine10", {"order": "9"})
    x, t = ten.points.x, ten.points.t
    states = {
        "ten": ten,
        "eleven": edits.add(ten, ELEVENTH_X, math.sin(math.tau * ELEVENTH_X)),
        "crowded": edits.move(ten, 4, x.item(5) - CROWDED_DISTANCE, t.item(4)),
        "gapped": edits.delete(ten, (x > GAP[0]) & (x < GAP[1])),
        "eighty": actions.start("sine80", {"order": "9"}),
        "cubic": actions.start("cubic201", {"view": "validate"}),
        "network": actions.start("generated", {"view": "validate", "model": "network"}),
    }
    return {name: Scene(state) for name, state in states.items()}
