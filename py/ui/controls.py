"""The widget's controls, as the session now has them. Each has the name that `controls` knows it by."""

from collections.abc import Callable, Iterable

from .. import presets, synthetic
from ..dataset import MAX_POINTS
from ..files import cells
from ..lab import penalised
from ..lab.settings import INPUT, SEED, VIEWS
from ..lab.state import GENERATED, OWN
from ..lab.views import view_of
from ..models import MODELS
from .commands import FORMULA
from .inputs import button, check, group, number_field, select, text_field, toggle
from .layout import layout_of
from .nodes import Node, node
from .playing import is_playing
from .session import Session

type Parts = Iterable[Node | None]

DRAWERS = {"open": "Open", "points": "Points", "share": "Share", "export": "Export", "keys": "Help"}
GESTURES = {
    "move": (
        "Click to add a point, drag to move, shift-click to delete.",
        "Tap to add a point, drag to move.",
    ),
    "delete": ("Click a point to delete it.", "Tap a point to delete it."),
    "sets": (
        "Click a point, or drag across a range, to swap its set.",
        "Tap a point, or drag across, to swap sets.",
    ),
}


def header(session: Session) -> Node | None:
    state, names = session.state, layout_of(session).controls
    settings = state.settings
    views = [toggle(view.title(), f"view {view}", view == settings.view) for view in VIEWS.words]
    data = (
        presets.titles() | {GENERATED: "Generate…"} | ({OWN: state.about.name} if state.data == OWN else {})
    )
    model = settings.chosen_model
    offered = [each for each in MODELS.values() if each.name != "code" or session.runs.has_sandbox]
    models = {each.name: each.title for each in (*offered, model)}
    parts = [
        group("views", views, "View", "tabs") if "views" in names else None,
        select("data", "Data", state.data, data) if "data" in names else None,
        select("model", "Model", model.name, models) if "model" in names else None,
    ]
    return group("header", parts, style="header")


def drawer_buttons(session: Session) -> Node | None:
    names = layout_of(session).controls
    buttons = [
        button(title, f"show {name}", aria_expanded=str(session.drawer == name).lower())
        for name, title in DRAWERS.items()
        if name in names
    ]
    if "present" in names or session.presenting:
        buttons.append(button("Leave" if session.presenting else "Present", "present"))
    return group("drawers", buttons, style="row quiet")


def hint(session: Session) -> Node | None:
    if "hint" not in layout_of(session).controls:
        return None
    locked = session.state.settings.locked and session.tool != "sets"
    mouse, touch = (
        ("The points are locked until you tick Edit points.",) * 2 if locked else GESTURES[session.tool]
    )
    parts = [
        node("span", view_of(session.analysis()).hint, class_="lead"),
        node("span", mouse, class_="for-mouse"),
        node("span", touch, class_="for-touch"),
    ]
    if notices := session.state.about.notices:
        parts.append(node("span", " ".join(notices), class_="of-file"))
    return node("p", parts, id="hint", class_="hint", data_tool=session.tool)


def toolbar(session: Session) -> Node | None:
    """The controls that are always at hand."""
    layout, history, state = layout_of(session), session.history, session.state
    at_hand = layout.controls - layout.more
    edits: list[Node | None] = []
    if state.settings.locked or (state.data == OWN and "tools" in layout.controls):
        edits.append(check("editable", "Edit points", not state.settings.locked))
    if "undo" in at_hand:
        edits += [button("Undo", "undo", bool(history.past)), button("Redo", "redo", bool(history.future))]
    if "reset" in at_hand:
        edits += [button("Reset", "reset"), button("Clear", "clear")]
    more = button("More", "more", aria_expanded=str(session.more).lower()) if layout.more else None
    parts = [
        group("quick", [*_parts(session, _in_toolbar(session)), more]),
        group("edits", edits, style="row quiet"),
    ]
    return group("toolbar", parts, style="row spread")


def options(session: Session) -> Node | None:
    """The rest, which a layout with tabs keeps under More."""
    layout = layout_of(session)
    if layout.kind != "full" and not (layout.more and session.more):
        return None
    rest = layout.controls - _in_toolbar(session)
    slot = (
        node("div", None, id="more-sliders", class_="sliders")
        if layout.more or "hand" in layout.controls
        else None
    )
    parts = [slot, *_model_options(session), *_parts(session, rest)]
    return group("options", parts, "More controls", "options")


def prediction_field(session: Session, name: str = "predict") -> Node:
    """While it is being typed, the text stays as it is."""
    at, text = session.state.settings.predict_at, session.typed.get("predict", "")
    if at != session.predicted:
        text = "" if at is None else cells.format_value(at, session.state.about.time)
    return text_field(name, text, "Predict at x")


def _in_toolbar(session: Session) -> frozenset[str]:
    layout = layout_of(session)
    if layout.kind != "full":
        return layout.controls - layout.more
    return layout.controls & {*view_of(session.analysis()).controls, "presets"}


def _parts(session: Session, names: frozenset[str]) -> Parts:
    return [part for name, make in _CONTROLS.items() if name in names for part in make(session)]


def _switch(name: str, label: str) -> Callable[[Session], Parts]:
    return lambda session: [check(name, label, session.state.settings.value(name.replace("-", "_")))]


def _with_truth(make: Callable[[Session], Parts]) -> Callable[[Session], Parts]:
    return lambda session: make(session) if session.state.about.recipe else []


def _presets(session: Session) -> Parts:
    labels = {"sine10": "10 points", "sine80": "80 points"}
    buttons = [toggle(label, f"preset {name}", session.state.data == name) for name, label in labels.items()]
    return [group("presets", buttons, "Data", "segments")]


def _play(session: Session) -> Parts:
    return [button("Pause" if is_playing(session) else "Play", "play", class_="primary")]


def _method(session: Session) -> Parts:
    chosen, labels = session.state.settings.regulariser, penalised.TITLES | {"bayes": "Bayesian"}
    buttons = [toggle(label, f"set method {name}", name == chosen) for name, label in labels.items()]
    return [group("method", buttons, "Method", "segments")]


def _penalty(session: Session) -> Parts:
    chosen = penalised.method(session.analysis()) or "none"
    return [select("penalty", "Penalty", chosen, {"none": "None"} | penalised.TITLES)]


def _tools(session: Session) -> Parts:
    tools = {"move": "Add and move", "delete": "Delete"}
    tools |= {"sets": "Swap sets"} if session.state.settings.holds_out else {}
    buttons = [toggle(label, f"tool {tool}", session.tool == tool) for tool, label in tools.items()]
    return [group("tools", buttons, "Tool", "segments")]


def _split(session: Session) -> Parts:
    splits = {"random": "Random", "forward": "Forward", "centre": "Centre", "none": "None"}
    return [select("split", "Split", session.analysis().split, splits)]


def _cv_scheme(session: Session) -> Parts:
    schemes = {"shuffled": "Shuffled", "grouped": "Grouped", "forward": "Forward"}
    return [select("cv-scheme", "CV", session.analysis().splitter.scheme, schemes)]


def _folds(session: Session) -> Parts:
    analysis, settings = session.analysis(), session.state.settings
    fold, count = analysis.fold, len(analysis.folds or ())
    label = f"Fold {fold:,}" if fold else "Step through" if count else "Too few points"
    stepper = [
        button(
            "‹",
            f"set fold {(fold - 1) % (count + 1)}",
            count > 0,
            id="previous-fold",
            aria_label="Previous fold",
        ),
        node("span", label, id="fold", class_="fold"),
        button(
            "›", f"set fold {(fold + 1) % (count + 1)}", count > 0, id="next-fold", aria_label="Next fold"
        ),
    ]
    field = number_field("folds", "Folds", settings.folds, 2, max(len(session.state.points.x), 2))
    share = number_field("training-share", "Training share", settings.training_share, 0.05, 0.95, 0.05)
    named = layout_of(session).controls
    return [
        share if analysis.split in ("random", "forward") and "split" in named else None,
        group("folding", [field, *(stepper if settings.holds_out else [])]),
        None if "seed" in named else button("Reshuffle", "reseed seed"),
    ]


def _seed(session: Session) -> Parts:
    settings = session.state.settings
    again = button(
        "Reshuffle" if settings.holds_out or settings.view == "compare" else "Draw again", "reseed seed"
    )
    return [group("seeding", [again, number_field("seed", "Seed", settings.seed, SEED.low, SEED.high)])]


def _test(session: Session) -> Parts:
    settings = session.state.settings
    label, following = {
        "off": (
            "Seal a test set" if settings.test_set == 1 else f"Seal test set {settings.test_set}",
            "sealed",
        ),
        "sealed": ("Reveal it again" if settings.revealed_at else "Reveal the test set", "revealed"),
        "revealed": ("Put the set back", "off"),
    }[settings.test]
    return [button(label, f"set test {following}", id="test")]


def _learn(session: Session) -> Parts:
    settings = session.state.settings
    return [
        check("learn", "Learn α and β", settings.prior_precision is None and settings.noise_precision is None)
    ]


def _basis(session: Session) -> Parts:
    settings = session.state.settings
    prior, tied = settings.prior(), settings.penaliser == "ridge"
    bases = {"power": "Powers", "legendre": "Legendre"}
    return [
        select("basis", "Basis", prior.basis, bases) if session.analysis().is_polynomial else None,
        check("centred", "Leave w₀ free", prior.is_centred),
        button("Set λ = α/β", "set ln-lambda auto", settings.ln_lambda is not None) if tied else None,
    ]


def _solver(session: Session) -> Parts:
    solvers = {"stable": "QR (stable)", "textbook": "Normal equations"}
    return [select("solver", "Solve by", session.state.settings.solver, solvers)]


def _axes(session: Session) -> Parts:
    state = session.state

    def end(name: str, label: str) -> Node:
        value, time = (
            state.settings.value(name.replace("-", "_")),
            state.about.time if name[0] == "x" else None,
        )
        return text_field(
            name, "" if value is None else cells.format_value(value, time), label, placeholder="auto"
        )

    return [
        select(
            "error-axis", "Error axis", state.settings.error_axis, {"log": "Logarithmic", "linear": "Linear"}
        ),
        group("x-range", [end("x-min", "x from"), end("x-max", "to")], "Range of x", "row tight"),
        group("t-range", [end("t-min", "t from"), end("t-max", "to")], "Range of t", "row tight"),
        None if session.drawer == "export" else prediction_field(session),
    ]


def _generator(session: Session) -> Parts:
    settings = session.state.settings
    if session.state.data != GENERATED:
        return []
    functions = {name: function.label for name, function in synthetic.FUNCTIONS.items()}
    typed = settings.function not in functions
    formula = [
        text_field("formula", settings.function, "f(x)"),
        number_field("domain-min", "for x from", settings.domain_min, INPUT.low, INPUT.high, "any"),
        number_field("domain-max", "to", settings.domain_max, INPUT.low, INPUT.high, "any"),
    ]
    by_slider = "sample-size" in layout_of(session).controls
    parts = [
        select(
            "function", "Function", FORMULA if typed else settings.function, functions | {FORMULA: "Formula…"}
        ),
        *(formula if typed else ()),
        None if by_slider else number_field("size", "N", settings.size, 1, MAX_POINTS),
        select("spacing", "x", settings.spacing, synthetic.SPACINGS),
        select("noise-kind", "Noise", settings.noise_kind, synthetic.NOISE_KINDS),
        number_field("noise", "Level", settings.noise, 0, 100, "any"),
        number_field("data-seed", "Data seed", settings.data_seed, SEED.low, SEED.high),
    ]
    return [group("generator", parts, "Generator", "row generator")]


def _model_options(session: Session) -> Parts:
    settings = session.state.settings
    if "model" not in layout_of(session).controls:
        return []
    return [
        number_field(
            option.name,
            option.label,
            settings.value(option.key),
            option.low,
            option.high,
            1 if option.whole else "any",
        )
        for option in settings.chosen_model.options
        if option.name != "max-order"
    ]


# In the order that they stand on the page.
_CONTROLS: dict[str, Callable[[Session], Parts]] = {
    "presets": _presets,
    "play": _play,
    "generator": _generator,
    "method": _method,
    "penalty": _penalty,
    "new-inputs": _with_truth(_switch("new-inputs", "New inputs")),
    "tools": _tools,
    "new-points": _with_truth(_switch("new-points", "Show new points")),
    "pin": lambda session: [toggle("Pin", "pin", session.state.pin is not None)],
    "hand": lambda session: [toggle("Fit by hand", "hand", session.state.settings.hand is not None)],
    "split": _split,
    "cv-scheme": _cv_scheme,
    "folds": _folds,
    "seed": _seed,
    "test": _test,
    "learn": _learn,
    "basis": _basis,
    "bands": _switch("bands", "Bands"),
    "samples": _switch("samples", "Sample curves"),
    "average": _switch("average", "Average over orders"),
    "truth": _with_truth(_switch("truth", "True function")),
    "residuals": _switch("residuals", "Residuals"),
    "basis-functions": _switch("basis-functions", "Basis functions"),
    "max-order": lambda session: [
        check("high-orders", "Orders up to 25", session.state.settings.max_order > 9)
    ],
    "solver": _solver,
    "compare": _switch("compare", "Show both solvers"),
    "post-likelihood": _switch("post-likelihood", "−ln p with its constant negated"),
    "axes": _axes,
}
