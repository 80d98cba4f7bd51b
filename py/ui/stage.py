"""Writes a session into frames: its controls at once, and each panel as soon as its numbers are ready."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from time import perf_counter

from ..figures import panels
from ..figures.axes import blank
from ..figures.sketch import brushed
from ..figures.unfitted import draw_pending_plot, unfitted
from ..lab.state import State
from ..programs.runs import STARTING
from . import coding, texts
from .describe import data_table, summary
from .frame import Frame
from .markup import shell
from .nodes import Node, html, node
from .patches import diff, ids
from .scheduler import Scheduler
from .session import Session
from .sharing import offer_to_save
from .sliders import sliders
from .surface import Surface
from .trail import Trail

# In presentation mode, figures are drawn as if for a screen of this size and then enlarged.
PRESENTED = 880, 520
EMPTY = Node("div", {}, "")
PENDING = "Computing…"
# Side panels keep obsolete content for this long, so that a quick update does not flicker.
OBSOLETE_GRACE_SECONDS = 0.1


class Stage:
    """Knows what the host shows now. A panel is any element with an id of the form `panel-NAME`."""

    def __init__(self, session: Session, failed: Callable[[Exception], None]) -> None:
        self.session, self.frame, self._failed = session, Frame(), failed
        self.scheduler = Scheduler(session.memo, self._job_failed)
        self._trail = Trail(session)
        self.surfaces: dict[str, Surface] = {}
        self.names: list[str] = []
        """The panels in the markup, the plot first."""
        self.on_screen: dict[str, bool] = {}
        """For each panel that the host has measured and does not hide, whether it is scrolled into view."""
        self.download_count = 0
        """How many downloads the user is waiting for, which show the progress bar."""
        self._shown: dict[str, Node] = {}
        """The content of each slot, by id. The outermost element's is under ""."""
        self._set: dict[tuple[str, str], str] = {}
        self._busy: set[str] = set()
        self._window = PRESENTED
        self._subjects: dict[str, object] = {}
        """For each panel, the `_get_subject` of its content."""
        self._obsolete_since: dict[str, float] = {}

    @property
    def zoom(self) -> float:
        width, height = self._window
        return max(1.0, min(width / PRESENTED[0], height / PRESENTED[1])) if self.session.presenting else 1.0

    def show_controls(self) -> None:
        tree = shell(self.session)
        created = {name for element in self._fill("", tree) for name in ids(element)}
        self._shown = {name: shown for name, shown in self._shown.items() if name not in created}
        self._set = {key: value for key, value in self._set.items() if key[0] not in created}
        found = [name.removeprefix("panel-") for name in ids(tree) if name.startswith("panel-")]
        names = sorted(found, key=lambda name: name != "plot")
        kept = {name for name in names if f"panel-{name}" not in created}
        if gone := (set(self.names) | set(names)) - kept:
            for name in gone:
                for known in self.surfaces, self.on_screen, self.scheduler.jobs, self._subjects:
                    known.pop(name, None)
            self.frame.request("watch", names)
        self.names, self._busy = names, self._busy & kept
        self.set("style", "", "--zoom", f"{self.zoom:.3f}")
        self.show_sliders()

    def show_sliders(self) -> None:
        for slot, content in sliders(self.session).items():
            self._fill(slot, Node("div", {}, content))

    def measured(self, boxes: Mapping[str, Sequence[int]], window: Sequence[int], density: float) -> None:
        """Take the width and height of each panel that is not hidden, and whether it is in view."""
        before, self._window = self.on_screen, (window[0], window[1])
        self.on_screen = {name: bool(boxes[name][2]) for name in self.names if name in boxes}
        if "notices" in self.names:  # Styles show or flag them by their content, so it must be up to date.
            self.on_screen.setdefault("notices", False)
        self.set("style", "", "--zoom", f"{self.zoom:.3f}")
        for name in before.keys() - self.on_screen.keys():
            self.scheduler.jobs.pop(name, None)
        stale = []
        for name, in_view in self.on_screen.items():
            resized = name in panels.PANELS and self.surfaces.setdefault(name, Surface(name)).resize(
                boxes[name][0], boxes[name][1], self.zoom, density
            )
            if resized or name not in before or (self.session.moving and in_view > before[name]):
                stale.append(name)
        self.redraw(stale)

    def redraw(self, names: Iterable[str] | None = None) -> None:
        """Queue the panels that can be seen. Slow ones, and those out of view, wait for a gesture to end."""
        if names is None:
            self._trail.start_step()
        jobs, moving, trailing = self.scheduler.jobs, self.session.moving, self._trail.follows
        self.scheduler.waiting.clear()
        jobs.pop("program", None)
        for name in self.on_screen if names is None else names:
            if moving and name != "plot" and (trailing or not self._follows_gestures(name)):
                jobs.pop(name, None)
            elif name not in jobs:
                jobs[name] = partial(self._show, name, self.session)
        if self.on_screen and not self.session.grab:
            jobs["sliders"] = self._follow_precisions
        if self.session.state.settings.is_code and not moving:
            jobs["program"] = partial(coding.finish, self.session)
        self.scheduler.jobs = {name: jobs[name] for name in self.on_screen if name in jobs} | jobs

    def repaint(self) -> None:
        for surface in self.surfaces.values():
            if surface.figure:
                surface.show(surface.figure, self.frame)

    def describe(self) -> None:
        """Give screen readers each chart's data, and a short summary if anything has changed."""
        for name, surface in self.surfaces.items():
            if surface.figure and name in self.on_screen:
                table = data_table(panels.PANELS[name].title, surface.figure.table())
                self.frame.patches.append(("html", (f"data-{name}",), html(table)))
        if self.session.touched:
            self._fill("spoken", Node("div", {}, summary(self.session)))
            self.session.touched = self.session.analysis().obstacle == STARTING  # Its outcome is to come.

    def set(self, operation: str, element: str, name: str, value: str) -> None:
        """Set an attribute or a style that is not part of the markup, unless it has that value already."""
        if self._set.get((element, name)) != value:
            self._set[element, name] = value
            self.frame.patches.append((operation, (element,), name, value))

    def take_frame(self) -> Frame:
        """Mark what is still being worked out, and hand over the frame."""
        late = self.scheduler.late & self.scheduler.jobs.keys()
        self._clear_obsolete_panels(late)
        self.set("attribute", "", "aria-busy", "true" if late or self.download_count else "false")
        if late or self.download_count:
            self.set("attribute", "progress", "value", f"{self.session.memo.progress if late else 0:.2f}")
        if late and self._trail.follows:
            late = set(self._trail.stale)
        for name in (late ^ self._busy).intersection(self.names):
            self.set("attribute", f"panel-{name}", "aria-busy", "true" if name in late else "false")
        self._busy = late
        self._place_ring()
        frame, self.frame = self.frame, Frame()
        return frame

    def _clear_obsolete_panels(self, late_jobs: Iterable[str]) -> None:
        """A panel that waits for its result must not show other data, or another view or model, meanwhile."""
        session, subject, now = self.session, _get_subject(self.session.state), perf_counter()
        # A slider may draw new data at every step, which `Trail` follows.
        names = [] if session.moving else [name for name in late_jobs if name in self.on_screen]
        self._obsolete_since = {
            name: self._obsolete_since.get(name, now)
            for name in names
            if self._subjects.get(name, subject) != subject
        }
        for name, start_time in self._obsolete_since.items():
            if name == "plot" or now - start_time >= OBSOLETE_GRACE_SECONDS:
                self._subjects[name] = subject
                self._show_placeholder(name)

    def _show_placeholder(self, name: str) -> None:
        if name in self.surfaces:
            self._show_pending_figure(name)
        elif name == "notices":
            offer = None if self.session.drawer else offer_to_save(self.session)
            self._fill("panel-notices", node("div", [offer]))
        elif texts.TEXTS[name].empty is not None:  # The others hold controls, or text that the user wrote.
            spacer = node("div", class_="numbers") if name == "verdict" else None
            self._fill(f"panel-{name}", node("div", [spacer, node("p", PENDING, class_="aside")]))

    def _show_pending_figure(self, name: str) -> None:
        surface = self.surfaces[name]
        viewport, surface.drawn_for = surface.viewport(False, False), None
        if name == "plot":
            self._trail = Trail(self.session)
            surface.show(draw_pending_plot(self.session.analysis(), viewport), self.frame)
        else:
            surface.show(blank(viewport, PENDING), self.frame)
        self.frame.patches.append(("html", (f"data-{name}",), ""))

    def _fill(self, slot: str, content: Node) -> list[Node]:
        created = diff(self._shown.get(slot, EMPTY), content, (slot,), self.frame.patches)
        self._shown[slot] = content
        return created

    def _follows_gestures(self, name: str) -> bool:
        return name not in texts.SLOW and self.on_screen[name]

    def _show(self, name: str, session: Session) -> None:
        if name in self.surfaces:
            self._draw(name, session)
        else:
            self._fill(f"panel-{name}", Node("div", {}, texts.write(name, session)))
        self._subjects[name] = _get_subject(session.state)
        if name == "plot" and self._trail.follows:
            others = [other for other in self.on_screen if other != name and self._follows_gestures(other)]
            self._trail.catch_up(others, self._show)

    def _draw(self, name: str, session: Session) -> None:
        surface = self.surfaces[name]
        settings, drawn_for = session.state.settings, surface.drawn_for
        # A chart by level keeps its axes only while it has the same levels.
        knob = None if name == "plot" else session.analysis().family.knob
        # Each number of generated points has other extremes, which would shake the axes.
        sizing = name in ("plot", "tradeoff") and session.history.gesture == "sample-size"
        dragging = session.grab is not None and settings == drawn_for
        holding = (dragging or (sizing and drawn_for is not None)) and knob == surface.knob
        viewport = surface.viewport(holding, session.moving)
        figure = (
            self._trail.plot(viewport) if name == "plot" else panels.draw(name, session.analysis(), viewport)
        )
        last = session.last_curve
        if name == "plot" and last and last[0] is session.state.source and session.analysis().obstacle:
            figure = unfitted(session.analysis(), viewport, last[1:])
        brush = session.brush if name == "plot" else None
        if brush or figure is not surface.figure:  # A plot that trails a slider may have nothing new.
            surface.show(brushed(figure, brush) if brush else figure, self.frame)
        surface.drawn_for, surface.knob = settings if figure.layer.marks else None, knob

    def _follow_precisions(self) -> None:
        """The sliders of learnt precisions and penalties follow what was learnt."""
        session = self.session
        learnt = texts.precisions(session), texts.ln_lambda(session)
        if learnt != (session.precisions, session.ln_lambda):
            session.precisions, session.ln_lambda = learnt
            self.show_sliders()

    def _job_failed(self, name: str, error: Exception) -> None:
        """A panel that fails does not keep its old numbers. The plot stays, so that points can be reached."""
        if name in self.surfaces and name != "plot":
            surface = self.surfaces[name]
            viewport, surface.drawn_for = surface.viewport(False, False), None
            surface.show(blank(viewport, "This could not be drawn"), self.frame)
        elif name in self.names and name not in self.surfaces:
            self._fill(f"panel-{name}", EMPTY)
        self._failed(error)

    def _place_ring(self) -> None:
        """The ring around the chosen point is an element, so it keeps up when the plot cannot."""
        plot, index, x, y = self.surfaces.get("plot"), self.session.selected, -99.0, -99.0
        # Under a pointer it is needed only while the plot lags behind.
        if plot and plot.figure and index is not None and (not self.session.grab or "plot" in self._busy):
            points = self.session.state.points
            x, y = (plot.zoom * n for n in plot.figure.axes.pixel(points.x.item(index), points.t.item(index)))
        self.set("style", "ring", "translate", f"{x:.1f}px {y:.1f}px")


def _get_subject(state: State) -> object:
    """What the header says that the panels show. Any other change only dims them until they are updated."""
    settings = state.settings
    return state.source, state.cleared, settings.view, settings.chosen_model.name, settings.test
