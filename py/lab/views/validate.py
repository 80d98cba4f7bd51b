"""Validate: judging a curve by points that it has not seen."""

import numpy as np

from ...arrays import Floats
from ...formatting import DASH, counted, number
from ...validation import best_order
from .. import criteria, curves, diagnoses, reveals, verdict
from ..analysis import Analysis
from ..verdict import Verdict
from . import caveats, fit
from .view import Readout, View, amount


def _at_level(analysis: Analysis, scores: Floats | None) -> float | None:
    return None if scores is None else scores.item(analysis.index)


def _headline(analysis: Analysis) -> list[Readout]:
    held_out = len(analysis.validation.x) if analysis.validation else 0
    found = [
        amount(
            "Training",
            _at_level(analysis, criteria.training_mse(analysis)),
            counted(len(analysis.training.x), "point"),
            "The mean squared error on the points that the curve was fitted to.",
        ),
        amount(
            criteria.format_validation_set(analysis).capitalize(),
            _at_level(analysis, criteria.validation_mse(analysis)),
            counted(held_out, "point"),
            "The mean squared error on the points that were held out while the curve was fitted.",
            "too few points" if held_out else "none held out",
        ),
    ]
    if (test := analysis.settings.test) != "off":
        found.append(
            amount(
                "Test",
                _at_level(analysis, criteria.test_mse(analysis)),
                f"refit on {analysis.count:,}",
                "The mean squared error on the test set, with the model refitted on all the other points.",
                "sealed" if test == "sealed" else "too few points",
            )
        )
    return found


def recommended(analysis: Analysis) -> Verdict:
    if (recommendation := diagnoses.recommend_level(analysis)) is None:
        return Verdict("No recommendation", "these points are too few to cross-validate.")
    return Verdict(
        f"We recommend {analysis.level_name(recommendation.level_index)}", f"{recommendation.rule}."
    )


def _verdict(analysis: Analysis) -> Verdict:
    """The remark names the level that the chart rings."""
    settings = analysis.settings
    charts = (settings.chart,) if settings.chart else settings.panels or ("validation",)
    name, errors = criteria.format_validation_set(analysis), criteria.validation_mse(analysis)
    if "folds" in charts and not {"validation", "rss"}.intersection(charts):
        scores = criteria.k_fold(analysis)
        name, errors = criteria.format_folds(analysis, analysis.folds), scores.mean if scores else None
    best = None if errors is None else best_order(errors)
    remark = "" if best is None else f"{name.capitalize()} picks {analysis.level_name(best)}."
    return verdict.describe_curve(analysis, curves.fitted(analysis), remark)


def _readouts(analysis: Analysis) -> list[Readout]:
    index, name = analysis.index, criteria.format_folds(analysis, analysis.folds).capitalize()
    single, folded = criteria.leave_one_out(analysis), criteria.k_fold(analysis)
    simplest = folded.one_standard_error if folded else None
    readouts = [
        amount(
            "Leave-one-out",
            single.mean.item(index) if single else None,
            f"all {analysis.count:,} points",
            "The mean squared error on each point, when the model is fitted to all the others.",
            "too few points" if single or analysis.count < 2 else "too many refits",
        ),
        amount(
            name,
            folded.mean.item(index) if folded else None,
            f"± {number(folded.standard_error.item(index))}" if folded else "",
            "The mean squared error on each fold, when the model is fitted without it.",
            "too few points" if folded or not analysis.folds else "too many refits",
        ),
        Readout(
            f"{name}, within 1 SE",
            DASH if simplest is None else analysis.level_name(simplest),
            "too few points" if simplest is None else "",
            "The simplest model whose k-fold error is within one standard error of the lowest.",
        ),
    ]
    scores, folds = criteria.cross_validate(analysis)
    if scores and (name := criteria.format_folds(analysis, folds)) == criteria.LEAVE_ONE_GROUP_OUT:
        explanation = (
            "The mean squared error on the points at each x, when the model is fitted to all the others."
        )
        readouts.insert(0, amount(name.capitalize(), scores.mean.item(index), "", explanation))
    return readouts


def about_scores(analysis: Analysis) -> list[str]:
    """Which scores are missing or doubtful, and why."""
    count, settings, found = analysis.count, analysis.settings, _about_folds(analysis)
    if settings.test != "off" and not analysis.state.points.sealed.any():
        found.append("No point is in the test set, which takes a fifth of the points when it is sealed.")
    limits = []
    for name, scores in (
        ("k-fold", criteria.k_fold(analysis)),
        ("leave-one-out", criteria.leave_one_out(analysis)),
    ):
        if scores and scores.failures:
            found += caveats.describe_failures(scores.failures, f"{name} error")
        elif scores and len(unscored := np.isnan(scores.mean).nonzero()[0]):
            where = "from" if unscored[-1] == len(scores.mean) - 1 else "up to"
            limits.append(
                f"{name} {where} {analysis.level_name(unscored.item(0 if where == 'from' else -1))}"
            )
    if limits:
        found.append(f"Too few points remain for {', or '.join(limits)}.")
    if doubtful := criteria.doubtful(analysis):
        names = " and ".join(criteria.TITLES[name] for name in doubtful)
        found.append(f"{names} cannot be trusted here: {count:,} points are too few for what they pick.")
    if analysis.splitter.scheme == "forward":
        found.append("The k-fold score is for forecasts. Leave-one-out is for filling gaps, which is easier.")
    elif diagnoses.count_observations(analysis) < count:
        found.append(
            "The k-fold score holds equal x out together. Leave-one-out does not, so it can flatter."
        )
    return found


def about_test(analysis: Analysis) -> list[str]:
    """The chosen level's test error, and whether it is a fair one."""
    settings = analysis.settings
    if (scores := criteria.test_mse(analysis)) is None:
        return about_earlier_reveal(analysis)
    level, error = analysis.level_name(analysis.index), number(scores.item(analysis.index))
    score = f"Refitted on the other {analysis.count:,} points, {level} has a test error of {error}."
    if reveals.is_choice_independent(analysis.state):
        choice = f"You had chosen {settings.revealed_at} at the reveal"
        return [f"{choice}, and only that choice is fairly tested. {score}"]
    cause = (
        "The test set was seen before this fit was made"
        if settings.revealed_at == settings.format_choice()
        else f"You had chosen {settings.revealed_at} when the test set was first seen"
    )
    return [f"{score} {cause}, so that may be optimistic."]


def about_earlier_reveal(analysis: Analysis) -> list[str]:
    settings = analysis.settings
    if settings.test != "sealed" or not settings.revealed_at:
        return []
    return [
        f"This test set has been seen, at {settings.revealed_at}. Its error may flatter any later choice."
    ]


def _about_folds(analysis: Analysis) -> list[str]:
    requested, folds = analysis.settings.folds, analysis.folds
    if analysis.count < requested:
        return [f"{requested:,} folds need at least {requested:,} points, so there is no k-fold score."]
    if folds is None:
        return [
            "The points have too few different values of x to fill two folds, so there is no k-fold score."
        ]
    if len(folds) < requested:
        return [f"These values of x fill only {len(folds):,} {folds.scheme} folds, not {requested:,}."]
    return []


def _about_split(analysis: Analysis) -> list[str]:
    split = analysis.split
    if analysis.validation:
        return ["A centre split tests extrapolation."] if split == "centre" and not analysis.fold else []
    if analysis.state.points.held_out.any():
        return ["No point is left to train on, so the fit uses all and has no validation score."]
    if split == "none":
        return []
    if analysis.count < 4:
        return [
            f"{counted(analysis.count, 'point')} cannot be split this way, so there is no validation score."
        ]
    return ["No point is held out, so there is no validation score."]


def _notices(analysis: Analysis) -> list[str]:
    notices = (
        about_test(analysis) + fit.about_curve(analysis) + _about_folds(analysis) + _about_split(analysis)
    )
    return [*notices, recommended(analysis).text]


VIEW = View(
    name="validate",
    hint="Hide some points while fitting, then judge the curve by them. Where is their error lowest?",
    charts=("validation", "folds", "criteria", "scores", "grid", "splits", "learning", "readouts"),
    controls=("split", "test"),
    more=("cv-scheme", "folds", "seed", "residuals", "new-points", "pin"),
    curve=curves.fitted,
    headline=_headline,
    verdict=_verdict,
    readouts=_readouts,
    notices=_notices,
)
