"""The readouts that an author can pick for the `numbers` panel, to show what a text quotes."""

import numpy as np

from ...formatting import DASH, number
from .. import criteria, curves
from ..analysis import Analysis
from . import curve_of, regularise, view_of
from .view import Readout

# By the word in the `numbers` setting: the readout's name in its view, and a label that fits a phone.
READOUTS = {
    "these-points": ("Error on these points", "Error on these points"),
    "new-points": ("Error on new points", "Error on new points"),
    "error": ("E(w)", "E(w)"),
    "likelihood": ("Log-likelihood error", "Log-likelihood error"),
    "largest-weight": ("Largest weight", "Largest weight"),
    "ridge": ("Textbook solver's ridge", "Ridge λ"),
    "condition": ("Condition number", "Condition no."),
    "leave-one-out": ("Leave-one-out", "Leave-one-out"),
    "effective-weights": ("Effective weights", "Effective weights"),
    "best-penalty": ("Best ln λ", "Best ln λ"),
    "bias": ("Bias²", "Bias²"),
    "variance": ("Variance", "Variance"),
    "noise": ("Noise", "Noise"),
}


def chosen(analysis: Analysis) -> list[Readout]:
    view = view_of(analysis)
    offered = {readout.name: readout for readout in view.readouts(analysis) + view.headline(analysis)}

    def find(word: str) -> Readout:
        if word not in READOUTS:
            return {"interval": _interval, "probability": _probability}[word](analysis)
        name, label = READOUTS[word]
        if word == "best-penalty" and name in offered:  # Cross-validation's, even where the truth is known.
            return regularise.describe_cv_penalty(analysis, label)
        absent = Readout(name, DASH, "not in this view", "This view or model has no such number.")
        return offered.get(name, absent)._replace(name=label)

    return [find(word) for word in analysis.settings.numbers or ()]


def _interval(analysis: Analysis) -> Readout:
    explanation = "How far from the curve 95% of new points would fall, at the marked input."
    if (at := analysis.settings.predict_at) is None:
        return Readout("95% interval", DASH, "no x chosen", explanation)
    found = curves.predictions(curve_of(analysis), analysis, np.array(at)).single()
    if found.low is None or found.high is None:
        return Readout("95% interval", DASH, "none for this fit", explanation)
    return Readout("95% interval", f"±{number((found.high - found.low) / 2)}", f"at {at:g}", explanation)


def _probability(analysis: Analysis) -> Readout:
    explanation = "How probable the evidence makes this model, if all start equally probable."
    if (shares := criteria.probabilities(analysis)) is None:
        return Readout("Probability", DASH, "no prior", explanation)
    share = shares.item(analysis.index)
    return Readout("Probability", f"{share:.0%}", f"of {analysis.level_name(analysis.index)}", explanation)
