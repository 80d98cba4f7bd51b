"""The drawers that open beside the plot: Open, Points, Share, Export and Help."""

from ..figures.panels import PANELS
from ..files.cells import format_value
from ..lab.kinds import written
from . import preview
from .commands import ROWS
from .controls import DRAWERS, prediction_field
from .exercise import setter
from .exports import HEIGHT, WIDTH, figure_names
from .inputs import button, group, number_field, select, table, text_field
from .keys import SHORTCUTS
from .nodes import Node, node
from .pointer import GESTURES
from .session import Session
from .sharing import offer_to_save


def drawer(session: Session, problem: Node) -> Node:
    name = session.drawer or ""
    parts = {
        "open": preview.open_drawer,
        "points": _points,
        "share": _share,
        "export": _export,
        "keys": _keys,
    }[name](session)
    close = button("Close", f"show {name}", id="close")
    heading = node("div", [node("strong", DRAWERS[name]), close], class_="row spread quiet")
    note = node("p", session.note, id="note", class_="note", role="status")
    body = node("div", parts, id=f"drawer-{name}", class_="stack")
    offer = None if name == "share" else offer_to_save(session)
    asking = preview.has_question(session) and not session.problem
    return node(
        "div",
        [heading, None if asking else problem, note, offer, body],
        id="drawer",
        class_="drawer",
        role="group",
        aria_label=DRAWERS[name],
        tabindex=-1,
    )


def _points(session: Session) -> list[Node | None]:
    state, typed = session.state, session.typed
    about, (x, t, held_out, sealed, _), count = state.about, state.points.columns, len(state.points.x)
    wanted = typed["first-row"]
    first = min(max(int(wanted) if wanted.isdecimal() and len(wanted) < 9 else 1, 1), max(count, 1))
    validating, visible = state.settings.holds_out and not state.settings.fold, state.visible
    rows: list[list[str | Node]] = []
    for index in range(first - 1, min(first - 1 + ROWS, count)):
        row = f"{index + 1:,}"
        if not visible[index]:
            rows.append([row, "sealed", "sealed", ""])
            continue
        role = "Test" if sealed[index] else "Valid." if held_out[index] else "Train"
        buttons = [
            button(role, f"swap {index}", not sealed[index], aria_label=f"{role}: swap the set of row {row}")
            if validating
            else None,
            button("×", f"delete {index}", aria_label=f"Delete row {row}"),
        ]
        rows.append(
            [
                row,
                text_field(
                    f"x {index}", format_value(x.item(index), about.time), f"{about.x_title}, row {row}", True
                ),
                text_field(
                    f"t {index}", format_value(t.item(index), None), f"{about.t_title}, row {row}", True
                ),
                node("div", buttons, class_="row quiet tight"),
            ]
        )
    paging = [
        button(
            "‹", f"page {max(first - ROWS, 1)}", first > 1, id="previous-rows", aria_label="Previous rows"
        ),
        button("›", f"page {first + ROWS}", first + ROWS <= count, id="next-rows", aria_label="Next rows"),
        number_field("first-row", "From row", first, 1, max(count, 1)),
        node("span", f"of {count:,}", class_="aside"),
    ]
    adding = [
        text_field("new-x", typed.get("new-x", ""), "New x"),
        text_field("new-t", typed.get("new-t", ""), "t"),
        button("Add", "add"),
    ]
    return [
        table(("Row", about.x_title, about.t_title, "Edit"), rows, "Points"),
        group("paging", paging),
        group("adding", adding),
    ]


def _share(session: Session) -> list[Node | None]:
    hosted = text_field("site", session.typed.get("site", ""), "Hosted at")
    saving = [
        button("Save lab", "export lab"),
        node("span", "A file that Open restores whole.", class_="aside"),
    ]
    return [
        node("div", None, id="panel-links", class_="stack"),
        None if session.site else hosted,
        group("saving", saving),
        setter(session),
    ]


def _export(session: Session) -> list[Node | None]:
    typed, analysis = session.typed, session.analysis()
    figures = {name: PANELS[name].title for name in figure_names(session)}
    sizes = [
        number_field("figure-width", "Width", typed["figure-width"], WIDTH.low, WIDTH.high),
        number_field("figure-height", "Height", typed["figure-height"], HEIGHT.low, HEIGHT.high),
    ]
    levels = "Orders" if session.analysis().is_polynomial else "Scores"
    titles = {"points": "Points", "fits": "Fits", "orders": levels}
    titles |= {"compare": "Models"} if analysis.settings.view == "compare" else {}
    tables = [button(f"{title} CSV", f"export {what}") for what, title in titles.items()]
    script = button("Python script", "export script")
    points = {
        "all": f"All {analysis.count:,} points",
        "drawn": f"The {len(analysis.training.x):,} that train",
    }
    return [
        select("figure", "Figure", typed["figure"], figures),
        text_field("figure-title", typed.get("figure-title", ""), "Title", placeholder="as named above"),
        group("pictures", [*sizes, button("SVG", "export svg"), button("PNG", "export png")]),
        select("fitted-on", "Fit to", typed["fitted-on"], points) if analysis.validation else None,
        group("tables", [*tables, script]),
        prediction_field(session),
        node("div", None, id="panel-prediction", role="status"),
        node("div", None, id="panel-estimate", class_="stack"),
    ]


def _keys(session: Session) -> list[Node | None]:
    themes = {"auto": "As the page", "light": "Light", "dark": "Dark"}
    about = session.state.about
    return [
        table(("To", "Mouse", "Touch"), GESTURES, "Gestures"),
        table(("Key", "With the plot in focus"), SHORTCUTS, "Keyboard shortcuts"),
        select("theme", "Theme", written(session.state.settings.theme), themes),
        node("p", f"{about.name}. {about.description}", class_="aside"),
    ]
