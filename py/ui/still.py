"""The widget as HTML with still figures, for the first paint and for pages without JavaScript."""

import json
import re
from collections.abc import Mapping

import numpy as np

from ..figures import panels
from ..figures.figure import Viewport
from ..figures.fluid import fluid
from ..lab import links
from . import commands, texts
from .attributes import state_of
from .describe import data_table
from .layout import Layout, layout_of
from .markup import place_of, shell
from .nodes import html
from .session import Session
from .sliders import sliders

# Roughly what widget.css gives each place, in a wide and in a narrow widget. A still figure stretches to its
# real size, so these only decide its ticks and how its key wraps.
SIDE_WIDTH, GAP, NARROW_WIDTH = 380, 28, 328
HEIGHTS = {
    "full": {
        "main": (380, 280),
        "side": (190, 170),
        "alone": (320, 220),
        "below": (270, 250),
        "grid": (270, 440),
    },
    "tabs": {"main": (450, 210), "alone": (280, 150)},
    "compact": {"main": (360, 250), "alone": (330, 150)},
}


def prerender(attributes: Mapping[str, str], width: int = 1120, phone: bool = True) -> str:
    """The widget with these attributes, its figures drawn for `width` pixels and perhaps for a phone."""
    session = Session(state_of(attributes))
    session.runs.has_sandbox = True  # The page will have one. Here nothing answers, so no code runs.
    tree, slots = shell(session), contents(session, width, phone)
    return html(tree._replace(attributes=tree.attributes | {"class": "lab still"}), slots)


def levels(attributes: Mapping[str, str], width: int = 1120) -> str:
    """What each place of the slider shows, as JSON in a tag that static/opening.js reads.

    Most of a figure is the same at every place, so a slot's HTML is a list of numbers of shared pieces.
    """
    start, pieces, places = state_of(attributes), dict[str, int](), []
    for place in range(len(Session(start).analysis().family.knob.values)):
        session = Session(start)
        commands.enter(session, "order", str(place))
        slots = {
            slot: [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<svg|<tr)", content)]
            for slot, content in contents(session, width).items()
            if not slot.endswith("sliders")
        }
        shown = session.analysis().level_text(place)
        places.append({"link": links.link(session.state), "shown": shown, "slots": slots})
    text = json.dumps({"pieces": list(pieces), "places": places}, ensure_ascii=False, separators=(",", ":"))
    safe = re.sub("(?i)<(?=/script|!--)", r"\\u003c", text)
    return f'<script type="application/json" id="levels">{safe}</script>'


@np.errstate(all="ignore")
def contents(session: Session, width: int, phone: bool = True) -> dict[str, str]:
    """The HTML inside each slot, by its id."""
    analysis, layout = session.analysis(), layout_of(session)
    session.precisions = texts.precisions(session)
    found = {slot: "".join(map(html, content)) for slot, content in sliders(session).items()}
    for name in (*layout.panels, "notices"):
        if name not in panels.PANELS:
            found[f"panel-{name}"] = "".join(map(html, texts.write(name, session)))
            continue
        heights = HEIGHTS[layout.kind].get(place_of(name, layout), HEIGHTS[layout.kind]["alone"])
        sizes = map(Viewport, (_width(name, layout, width), NARROW_WIDTH), heights, strict=True)
        drawn = [panels.draw(name, analysis, viewport) for viewport in sizes][: 1 + phone]
        found[f"still-{name}"] = "".join(map(fluid, drawn))
        found[f"data-{name}"] = html(data_table(panels.PANELS[name].title, drawn[0].table()))
    return found


def _width(name: str, layout: Layout, width: int) -> int:
    if name in layout.side:
        return SIDE_WIDTH
    if name in layout.main:
        return (width - (SIDE_WIDTH + GAP) * bool(layout.side) - GAP * (len(layout.main) - 1)) // len(
            layout.main
        )
    return width if name == "grid" or len(layout.below) == 1 else (width - GAP) // 2
