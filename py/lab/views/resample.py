"""Resample: how the fits to other datasets differ from each other, and from the true function."""

import math

import numpy as np

from ... import resampling
from ...formatting import counted
from .. import curves, edits, ensembles, penalised, verdict
from ..analysis import Analysis
from ..state import GENERATED
from ..verdict import Verdict
from .view import Readout, View, amount

# An error below this share of the mean square target is rounding.
NEGLIGIBLE_SHARE = 1e-22


def sized(analysis: Analysis, size: int) -> dict[str, str]:
    """The settings that give each dataset `size` points.

    Generated data follows, so that there is one N, unless drawing it again would discard the user's work.
    """
    if analysis.state.data == GENERATED and not edits.list_user_work(analysis.state):
        return {"size": str(size), "sample-size": "auto"}
    return {"sample-size": "auto" if size == analysis.count else str(size)}


def _headline(analysis: Analysis) -> list[Readout]:
    bias, variance = ensembles.chosen_parts(analysis)
    spread = amount(
        "Variance", variance, "", "The mean squared gap between one fit and the average of them all."
    )
    return [
        amount(
            "Bias²",
            bias,
            "",
            "The mean squared gap between the average of all the fits and the true function.",
            "truth unknown" if bias is None else "too few points",
        ),
        spread._replace(value="∞") if variance == math.inf else spread,
    ]


def _verdict(analysis: Analysis) -> Verdict:
    return verdict.describe_curve(analysis, view(analysis).curve(analysis), _describe_decomposition(analysis))


def _describe_decomposition(analysis: Analysis) -> str:
    bias, variance = ensembles.chosen_parts(analysis)
    if bias is None:
        return "Bias needs the true function."
    if bias != bias:
        return "The datasets cannot score it."
    if variance == math.inf:
        return "Its variance has no bound."
    if bias + variance <= NEGLIGIBLE_SHARE * float(np.mean(np.square(analysis.usable.t))):
        return "No bias or variance: fits are exact."
    if bias > 2 * variance:
        return "Mostly bias: the fits miss together."
    if variance > 2 * bias:
        return "Mostly variance: the fits scatter."
    return "Bias² and variance are in balance."


def _readouts(analysis: Analysis) -> list[Readout]:
    recipe, unknown = analysis.state.about.recipe, "truth unknown"
    bias, variance = ensembles.chosen_parts(analysis)
    return [
        *_headline(analysis),
        amount(
            "Noise",
            recipe.noise**2 if recipe else None,
            "",
            "The variance of a point about the true function, which no curve can remove.",
            unknown,
        ),
        amount(
            "Error on new points",
            bias + variance + recipe.noise**2 if recipe and bias is not None else None,
            "their sum",
            "The mean squared error to expect on a new point, averaged over all the datasets.",
            "too few points" if recipe else unknown,
        ),
    ]


def _notices(analysis: Analysis) -> list[str]:
    found, size = [], ensembles.sample_size(analysis)
    if size != analysis.count:
        found.append(f"Each dataset has {counted(size, 'point')}, while the lab has {analysis.count:,}.")
    if not analysis.state.about.recipe:
        found.append(
            "These are bootstrap samples. They repeat points, so the criteria lean to flexible curves."
        )
    if ensembles.has_new_inputs(analysis) and size != 2:
        found.append(
            "With new inputs, bias² and variance are estimates. Rare datasets with wide gaps can make the "
            "true variance of a flexible curve far larger."
        )
    return found


def _objection(analysis: Analysis) -> str:
    recipe = analysis.state.about.recipe
    own_inputs = not analysis.settings.new_inputs and ensembles.sample_size(analysis) == analysis.count
    stuck = recipe and own_inputs and not resampling.can_draw(recipe, analysis.usable.x)
    return resampling.OUT_OF_REACH if stuck else ""


def view(analysis: Analysis) -> View:
    """A model without weights to penalise has no control for that."""
    return PENALISED if penalised.method(analysis) else UNPENALISED if analysis.has_prior else VIEW


VIEW = View(
    name="resample",
    hint="Other noise would have given other curves. Move the slider, and watch them agree or scatter.",
    charts=("tradeoff", "map", "picks", "readouts"),
    controls=("sample-size", "seed"),
    more=("new-inputs", "split", "cv-scheme", "folds", "new-points", "pin"),
    curve=curves.fitted,
    headline=_headline,
    verdict=_verdict,
    readouts=_readouts,
    notices=_notices,
    objection=_objection,
)
UNPENALISED = VIEW._replace(controls=("sample-size", "penalty", "new-inputs"), more=("seed", *VIEW.more))
PENALISED = VIEW._replace(
    hint="A penalty trades variance for bias. Raise it, and watch the fits close ranks and drift off.",
    charts=("penalty-tradeoff", *VIEW.charts),
    controls=("penalty", "new-inputs", "ln-lambda"),
    more=("sample-size", "basis", *UNPENALISED.more),
    curve=curves.with_penalty,
)
