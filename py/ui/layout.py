"""Which panels and controls are on show, and where."""

from typing import NamedTuple

from ..figures.panels import PANELS
from ..lab.analysis import Analysis
from ..lab.truth import get_valid_recipe
from ..lab.views import exercise, view_of
from .session import Session

_EVERYWHERE = frozenset(
    [
        "views",
        "data",
        "model",
        "open",
        "points",
        "share",
        "export",
        "present",
        "keys",
        "order",
        "undo",
        "reset",
        "hint",
    ]
)
_MORE = frozenset(["tools", "max-order", "truth", "axes", "generator"])
_POLYNOMIAL_CONTROLS = frozenset(["max-order", "hand", "solver", "compare", "post-likelihood"])
# In Fit these matter only where cross-validation judges the curve.
_CV_CONTROLS = frozenset(["cv-scheme", "folds"])
# Even an author who names these gets them only with a model that can serve them.
_OFFERED = frozenset(["play", "options", "basis-functions"])
# The panels that stand beside the plot at its own size, and those that need the whole width.
_MAIN = ("plot", "noise")
_LOWER = ("grid", "criteria", "scores", "evidence", "probability", "map", "picks", "splits", "learning")
# An author's own controls are all at hand, unless more than this many of them belong under More.
FEW_CONTROLS = 3
# These are never behind a tab.
_SUMMARIES = ("verdict", "numbers", "equation")


class Layout(NamedTuple):
    kind: str
    """`tabs` and `compact` have a fixed height. `full` is as high as its panels need."""
    main: tuple[str, ...]
    side: tuple[str, ...]
    below: tuple[str, ...]
    tabs: tuple[str, ...]
    """The panels that take turns at the side."""
    controls: frozenset[str]
    more: frozenset[str]
    """The controls that wait under More."""

    @property
    def panels(self) -> tuple[str, ...]:
        return *self.main, *self.side, *self.below


def panel_names(analysis: Analysis) -> tuple[str, ...]:
    """An exercise leads the others. While it hides its answers, it also takes the place of their numbers."""
    names, settings = _usual_panels(analysis), analysis.settings
    if settings.is_code != ("code" in names):
        names = ("code", *names) if settings.is_code else tuple(name for name in names if name != "code")
    if settings.hiding:
        names = tuple(name for name in names if name in exercise.PANELS and name not in _SUMMARIES)
    return ("exercise", *names) if settings.is_exercise and "exercise" not in names else names


def _usual_panels(analysis: Analysis) -> tuple[str, ...]:
    """The panels that an author has named, or else those of the view that suit the model and the data."""
    settings, view = analysis.settings, view_of(analysis)
    if settings.panels is not None:
        return settings.panels
    if settings.layout == "compact":
        plain = view.name == "fit" and analysis.is_polynomial
        return ("plot", "numbers", "errors" if plain else view.charts[0])
    own = () if analysis.state.about.recipe or view.name == "compare" else ("equation",)
    return "plot", "verdict", *own, *(name for name in view.charts if _serves(name, analysis))


def layout_of(session: Session) -> Layout:
    analysis = session.analysis()
    return analysis.memo(_layout, analysis, session.presenting)


def _layout(analysis: Analysis, presenting: bool) -> Layout:
    settings, names = analysis.settings, panel_names(analysis)
    kind = "tabs" if presenting else settings.layout or ("tabs" if settings.panels is None else "full")
    main = tuple(name for name in names if name in _MAIN) or names[:1]
    rest = tuple(name for name in names if name not in main)
    controls, more = _controls(analysis, kind)
    if kind != "full":
        charts = tuple(name for name in rest if name not in _SUMMARIES)
        shown = (settings.chart,) if settings.chart and settings.chart in charts else charts[:1]
        side = tuple(name for name in rest if name in _SUMMARIES) + shown
        return Layout(kind, main, side, (), charts if len(charts) > 1 else (), controls, more)
    side = tuple(name for name in rest if name not in _LOWER) if len(main) == 1 else ()
    if len(main) == 1 and not side and len(rest) == 1 and rest != ("grid",):
        side = rest
    # More than two charts would make the side far longer than the plot.
    extra = [name for name in side if name in PANELS][2:]
    side = tuple(name for name in side if name not in extra)
    return Layout(kind, main, side, tuple(name for name in rest if name not in side), (), controls, more)


def _controls(analysis: Analysis, kind: str) -> tuple[frozenset[str], frozenset[str]]:
    settings, view = analysis.settings, view_of(analysis)
    at_hand = _EVERYWHERE.union(view.controls)
    if settings.controls is not None:
        names = frozenset(settings.controls)
    elif kind == "compact":
        presets = {"presets"} if analysis.state.data in ("sine10", "sine80") else set()
        names = frozenset(["order", *presets, *{"ln-lambda"}.intersection(view.controls)])
    else:
        names = at_hand | _MORE.union(view.more)
    if settings.controls is None and view.name == "fit":
        if get_valid_recipe(analysis):
            names -= _CV_CONTROLS
        else:  # A phone's toolbar has no room for this beside the scheme.
            at_hand -= {"new-points"}
    if settings.family:  # No link can hold it.
        names -= {"share"}
    if settings.hiding:
        names &= exercise.CONTROLS
    names -= _OFFERED.difference(view.controls, view.more)
    if not analysis.is_polynomial:
        names -= _POLYNOMIAL_CONTROLS
    more = names - at_hand - {"presets"}
    few = settings.controls is not None and len(more) <= FEW_CONTROLS
    return names, more if kind == "tabs" and not few else frozenset()


def _serves(name: str, analysis: Analysis) -> bool:
    figure = "weights" if name == "weight-table" else name
    return PANELS[figure].serves(analysis) if figure in PANELS else True
