"""The sliders under the plot. They are apart from the other controls, because they follow a gesture."""

import math
from collections.abc import Callable, Iterable

from ..formatting import number, significant, with_minus
from ..lab import curves, ensembles, penalised
from ..lab.limits import span
from ..lab.settings import LN_LAMBDA, SAMPLE_SIZE
from ..models import Setting
from .inputs import slider
from .layout import layout_of
from .nodes import Node
from .session import Session


def sliders(session: Session) -> dict[str, tuple[Node, ...]]:
    """By the id of their slot: those that are always at hand, and those among the other controls."""
    layout = layout_of(session)
    at_hand = tuple(make(session) for name, make in _SLIDERS.items() if name in layout.controls - layout.more)
    if "options" in layout.controls:
        at_hand += tuple(_option(session, option) for option in session.state.settings.chosen_model.options)
    more = [make(session) for name, make in _SLIDERS.items() if name in layout.more]
    heights = _heights(session) if "hand" in layout.controls else ()
    return {"sliders": at_hand, "more-sliders": (*more, *heights)}


def _level(session: Session) -> Node:
    """Its value is a place among the knob's values, which for a polynomial is the order."""
    analysis = session.analysis()
    knob, index = analysis.family.knob, analysis.index
    label = "Order M" if analysis.is_polynomial else knob.label
    return slider("order", label, index, (0, len(knob.values) - 1), 1, analysis.level_text(index))


def option_values(session: Session, name: str) -> list[float]:
    """The stops of the slider for one of the model's options: round values, and the one that it has."""
    settings = session.state.settings
    option = next(option for option in settings.chosen_model.options if option.name == name)
    ladder = (float(f"{lead}e{power}") for power in range(0 if option.whole else -5, 7) for lead in (1, 2, 5))
    stops = {option.low, option.high, option.default, settings.value(option.key), *ladder}
    return sorted(option.checked(value) for value in stops if option.low <= value <= option.high)


def _option(session: Session, option: Setting) -> Node:
    values, value = option_values(session, option.name), session.state.settings.value(option.key)
    shown = f"{value:.5f}".rstrip("0").rstrip(".") if value >= 1e-5 else significant(value, 2)
    label = option.name.split("-")[-1].title()  # Two of them share a row.
    return slider(f"option {option.name}", label, values.index(value), (0, len(values) - 1), 1, shown)


def _sample_size(session: Session) -> Node:
    size = ensembles.sample_size(session.analysis())
    top = SAMPLE_SIZE.high if max(size, len(session.state.points.x)) > 250 else 250
    return slider("sample-size", "Points N", size, (SAMPLE_SIZE.low, top), 1, f"{size:,}")


def _ln_lambda(session: Session) -> Node:
    chosen = session.state.settings.ln_lambda
    chosen = (session.ln_lambda or 0.0) if chosen is None else chosen
    label = "Lasso ln λ" if penalised.is_lasso(session.analysis()) else "Ridge ln λ"
    return slider("ln-lambda", label, chosen, LN_LAMBDA[:2], 0.1, with_minus(f"{chosen:.1f}"))


def _precision(session: Session, name: str, label: str, which: int, reach: tuple[int, int]) -> Node:
    """A log slider, around the precision of the targets so that it suits any units."""
    settings = session.state.settings
    centre = round(-2 * math.log(max(span(session.state.extent.t) / 4, 1e-100)))
    value = (settings.prior_precision, settings.noise_precision)[which] or session.precisions[which]
    place = math.log(value) if value else centre
    return slider(f"ln-{name}", label, place, (centre + reach[0], centre + reach[1]), 0.1, number(value))


def _heights(session: Session) -> Iterable[Node]:
    """The hand-made curve's handles, for the keyboard."""
    limits, heights = session.state.limits.t, session.state.settings.hand or ()
    for n, (x, height) in enumerate(zip(curves.handles(session.analysis()), heights, strict=True)):
        yield slider(f"hand {n}", f"At {number(x)}", height, limits, span(limits) / 400, number(height))


_SLIDERS: dict[str, Callable[[Session], Node]] = {
    "order": _level,
    "sample-size": _sample_size,
    "ln-lambda": _ln_lambda,
    "prior-precision": lambda session: _precision(session, "prior-precision", "Prior α", 0, (-30, 12)),
    "noise-precision": lambda session: _precision(session, "noise-precision", "Noise β", 1, (-3, 10)),
}
