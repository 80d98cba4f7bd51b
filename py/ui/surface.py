"""Where one figure is drawn: a canvas for what moves, over SVG for the axes that do not."""

from ..figures import svg
from ..figures.figure import Figure, Viewport
from ..figures.marks import Layer
from ..lab.settings import Settings
from ..models import Knob
from .frame import Frame, Step

# Below this there is no space for axes.
SMALLEST = 200, 100


class Surface:
    def __init__(self, name: str) -> None:
        self.figure: Figure | None = None
        self.drawn_for: Settings | None = None
        """The settings that the figure shows, unless it is only a blank."""
        self.knob: Knob | None = None
        """The levels that it shows, unless it is the plot."""
        self.zoom = 1.0
        self._name, self._size, self._density = name, SMALLEST, 0.0
        self._backdrop: Layer | None = None
        self._plan: Step = ()

    def resize(self, width: int, height: int, zoom: float, density: float) -> bool:
        """Fit a box, with everything `zoom` times its usual size. Says whether that is a change.

        A box under `SMALLEST` reduces the zoom, so that the canvas and the SVG keep the box's aspect ratio.
        """
        before = self._size, self.zoom, self._density
        zoom = min(zoom, width / SMALLEST[0], height / SMALLEST[1]) or zoom
        self._size = max(round(width / zoom), SMALLEST[0]), max(round(height / zoom), SMALLEST[1])
        self.zoom, self._density = width / self._size[0] or zoom, density
        return before != (self._size, self.zoom, density)

    def viewport(self, holding: bool, moving: bool) -> Viewport:
        """The space to draw in. While `holding`, the axes stay as they are."""
        axes = self.figure.axes if holding and self.figure else None
        return Viewport(
            *self._size, axes if axes and (axes.width, axes.height) == self._size else None, moving
        )

    def show(self, figure: Figure, frame: Frame) -> None:
        self.figure, axes = figure, figure.axes
        if axes.backdrop is not self._backdrop:
            self._backdrop = axes.backdrop
            picture = svg.inline(axes.width, axes.height, axes.backdrop)
            frame.patches.append(("html", (f"panel-{self._name}", 0), picture))
        place, contents = frame.add_layer(figure.layer)
        # During a drag the coordinates change, but seldom what they are the coordinates of.
        plan = self._size, self.zoom * self._density, contents
        frame.paints.append((self._name, place, None if plan == self._plan else plan))
        self._plan = plan
