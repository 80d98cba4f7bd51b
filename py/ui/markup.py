"""The whole widget's elements. The panels' places are slots, which figures and texts fill."""

from ..figures.panels import PANELS
from . import controls, drawers, editor, texts
from .explanations import explanation
from .inputs import button, group, toggle
from .layout import Layout, layout_of
from .nodes import Node, node
from .session import Session

FILE_TYPES = ".csv,.tsv,.txt,.dat,.xlsx,.xls,.xlsb,.ods,.json,text/*"
MOST_TABS = 5
PLOT_LABEL = (
    "Points and fit. N and P choose a point, arrows move it, A adds, Delete deletes, ? lists all keys."
)


def shell(session: Session) -> Node:
    settings, layout = session.state.settings, layout_of(session)
    notices = None if layout.kind == "compact" else node("div", None, id="panel-notices", class_="notices")
    side = [_panel(name, layout, session) for name in layout.side]
    chart = next((name for name in layout.side if name in layout.tabs), None)
    if chart:
        side.insert(
            layout.side.index(chart),
            node(
                "div", _tabs(layout.tabs, chart), id="charts", class_="tabs", role="group", aria_label="Chart"
            ),
        )
    beside = layout.kind == "tabs" and bool(side)
    parts = [
        controls.header(session),
        controls.hint(session),
        group("figures", [_panel(name, layout, session) for name in layout.main], style="figures"),
        node("div", None, id="sliders", class_="sliders"),
        controls.toolbar(session),
        None if beside else notices,
        controls.options(session),
        group("side", [*side, notices if beside else None], style="side"),
        controls.drawer_buttons(session),
        drawers.drawer(session, _problem(session)) if session.drawer else _problem(session),
        group("below", [_panel(name, layout, session) for name in layout.below], style="below"),
    ]
    return node(
        "div",
        [
            node("div", parts, id="parts", class_="frame split" if side or session.drawer else "frame"),
            node("progress", id="progress", max=1, aria_label="Working"),
            node("input", id="file", type="file", accept=FILE_TYPES, hidden=True),
            node("div", None, id="spoken", class_="unseen", role="status"),
        ],
        class_="lab presenting" if session.presenting else "lab",
        data_theme=settings.theme,
        data_view=settings.view,
        data_layout=layout.kind,
        data_chart=chart,
        data_model=settings.chosen_model.name,
    )


def place_of(name: str, layout: Layout) -> str:
    """Which of widget.css's sizes a figure has."""
    if name in layout.side:
        return "alone" if sum(other in PANELS for other in layout.side) == 1 else "side"
    return "grid" if name == "grid" else "main" if name in layout.main else "below"


def _tabs(names: tuple[str, ...], chosen: str) -> list[Node]:
    """Where there are too many for a phone, all but the first few and the last share a menu."""
    tabs = [toggle(_tab(name), f"set chart {name}", name == chosen) for name in names]
    if len(names) <= MOST_TABS:
        return tabs
    rest = names[MOST_TABS - 2 : -1]
    options = [
        node(
            "option",
            "Other…",
            id="chart-other",
            value="auto",
            hidden=True,
            disabled=True,
            selected=chosen not in rest,
        ),
        *(
            node("option", _tab(name), id=f"chart-{name}", value=name, selected=name == chosen)
            for name in rest
        ),
    ]
    menu = node(
        "select",
        options,
        id="chart",
        name="chart",
        class_="chosen" if chosen in rest else None,
        title=explanation("chart"),
        aria_label="Other charts",
    )
    return [*tabs[: MOST_TABS - 2], menu, tabs[-1]]


def _tab(name: str) -> str:
    return PANELS[name].tab if name in PANELS else texts.TEXTS[name].tab


def _problem(session: Session) -> Node:
    """Why the last action failed. It lies over its surroundings, so that it moves nothing."""
    parts = [node("span", session.problem), button("Dismiss", "dismiss")] if session.problem else []
    return node("div", parts, id="problem", class_="problem", role="alert")


def _panel(name: str, layout: Layout, session: Session) -> Node:
    if name == "code":
        return editor.box(session)
    if name not in PANELS:
        title = texts.TEXTS[name].title
        scrolls = {"tabindex": 0, "role": "group", "aria_label": title} if title else {}
        content = node("div", None, id=f"panel-{name}", class_="sheet" if title else name, **scrolls)
        heading = node("div", title, class_="title") if title else None
        return node("div", [heading, content], id=f"box-{name}", class_="panel")
    title = PANELS[name].title
    if name == "plot":
        canvas = node("canvas", id="plot", part="plot", tabindex=0, role="application", aria_label=PLOT_LABEL)
        title = "Least squares" if "noise" in layout.main else ""
    else:
        canvas = node("canvas", part=name, role="img", aria_label=f"Chart: {title}. Its data follows.")
    layers = [
        node("div", None, id=f"still-{name}"),
        canvas,
        node("div", id="ring") if name == "plot" else None,
    ]
    parts = [
        node("div", title, id=f"title-{name}", class_="title") if title else None,
        node("div", layers, id=f"panel-{name}", class_=f"surface at-{place_of(name, layout)}"),
        node("div", None, id=f"data-{name}", class_="unseen"),
    ]
    return node("div", parts, id=f"box-{name}", class_="panel chart")
