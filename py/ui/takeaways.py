"""The equation, weights and prediction, which are worked out once a change has ended."""

import re

import numpy as np

from ..dataset import InputError
from ..files import cells
from ..formatting import DASH, lowered, significant, supported
from ..lab import curves, views
from ..lab.formula import short_formula
from .commands import typed_value
from .exports import taken_away
from .inputs import button, copyable, table
from .nodes import Node, node
from .session import Session

# As many characters as six lines hold beside the plot.
LONGEST_EQUATION = 240
TOO_LONG = "The equation is too long to show here. Export has it."


def short_equation(session: Session) -> tuple[Node, ...]:
    """The drawn curve and its R², to read and not to copy."""
    analysis = session.analysis()
    curve, time = views.curve_of(analysis), session.state.about.time
    explanation = "R² is the share of the variance that the curve explains. Export has the whole equation."
    explained = curves.r_squared(curve, analysis)
    parts = [f"R² = {DASH} (constant targets)" if explained is None else f"R² = {significant(explained, 6)}"]
    if curve.equation:
        formula = short_formula(curve, analysis) + (f", for x in {cells.describe_time(time)}" if time else "")
        parts.append(formula if len(formula) <= LONGEST_EQUATION else TOO_LONG)
    return (node("p", [node("span", _terms(f"{part} ")) for part in parts], title=explanation),)


def _terms(text: str) -> str | list[Node]:
    """So that a line breaks only before a + or a − that is outside brackets."""
    terms = re.split(r"(?<= )(?=[+−] (?![^(]*\)))", text)
    return [node("span", term, class_="term") for term in terms] if len(terms) > 1 else text


def estimate(session: Session) -> tuple[Node, ...]:
    analysis = taken_away(session)
    curve, time = views.curve_of(analysis), session.state.about.time
    parts = [node("p", f"{views.caption(analysis)}.", class_="caption")]
    if curve.weights:
        basis, weights, errors = curve.weights()
        pairs = list(enumerate(zip(weights, errors, strict=True)))
        rows = [
            (f"w{lowered(j)}", supported(weight, error), significant(error, 2))
            for j, (weight, error) in pairs
        ]
        exact = "\n".join(
            "\t".join([f"w{j}", *("" if v is None else repr(v) for v in pair)]) for j, pair in pairs
        )
        remarks = [f"These are the weights of {basis}.", f"x is {cells.describe_time(time)}." if time else ""]
        if curve.name == "least squares":
            spread = curves.estimate(analysis).residual_sd
            remarks.append(
                f"Residual SD {significant(spread, 4)}{' (no points left over)' * (spread is None)}."
            )
        if None in weights:
            remarks.append("A dash is a weight beyond the range of a double.")
        parts += [
            table(("Weight", "Value", "Std. error"), rows, "Weights"),
            node("p", " ".join(filter(None, remarks)), class_="aside"),
            copyable(
                "exact-weights", "Weights with every digit", exact, 2, button("Weights CSV", "export weights")
            ),
        ]
    if curve.equation:
        equation = curve.equation()
        # On a line of its own, so that the formula still pastes into one cell.
        text = f"{equation.text}\nx is {cells.describe_time(time)}" if time else equation.text
        parts += [
            copyable("whole-equation", "Equation", text, 3),
            node("p", equation.note, class_="aside"),
        ]
    return tuple(parts)


def prediction(session: Session) -> tuple[Node, ...]:
    analysis, at, text = (
        taken_away(session),
        session.state.settings.predict_at,
        session.typed.get("predict", ""),
    )
    if at is None:
        try:
            _ = text.strip() and typed_value(session, "x", text)
        except InputError as error:
            return (node("p", str(error)),)
        return ()
    curve = views.curve_of(analysis)
    found = curves.predictions(curve, analysis, np.array(at)).single()
    if found.value is None:
        return (node("p", "The curve is too large to compute there, far outside the data."),)
    said = f"Fitted to {analysis.fitted_on}, {curve.name} predicts {significant(found.value, 6)}"
    if found.low is None or found.high is None:
        why = (
            "the points leave nothing to check the curve against" if curve.interval else "this model has none"
        )
        said += f", with no interval: {why}."
    else:
        low, high = significant(found.low, 6), significant(found.high, 6)
        said += f"; 95% of new points would fall from {low} to {high}."
    return (node("p", said + " This is extrapolation: x is outside the data." * found.extrapolates),)
