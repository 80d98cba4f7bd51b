"""Compare: which kind of model predicts these points best, and how far to trust the answer."""

from ...formatting import counted, number
from .. import comparison, criteria, curves, reveals, verdict
from ..analysis import Analysis
from ..verdict import Verdict
from . import fit, validate
from .view import Readout, View, amount


def _headline(analysis: Analysis) -> list[Readout]:
    """There is room for three numbers, so the two test errors displace the chosen level's k-fold error."""
    readouts = _list_errors(analysis)
    return [readouts[0], *readouts[2:]] if analysis.test else readouts[:3]


def _list_errors(analysis: Analysis) -> list[Readout]:
    winner, yours = comparison.compare(analysis).winner, criteria.k_fold(analysis)
    method, test = criteria.format_folds(analysis, analysis.folds), analysis.settings.test
    readouts = [
        amount(
            "Winner",
            winner.error if winner else None,
            method,
            "The lowest cross-validated mean squared error of any model at any level.",
        ),
        amount(
            "Your curve",
            yours.mean.item(analysis.index) if yours else None,
            method,
            "The cross-validated mean squared error of the chosen model, at the level on the slider.",
            "too few points" if yours or not analysis.folds else "too many refits",
        ),
    ]
    if test == "off":
        return readouts
    absent, own = "sealed" if test == "sealed" else "too few points", criteria.test_mse(analysis)
    errors = {
        "Winner's test": (comparison.test_mse(analysis, winner) if winner else None, "the winner"),
        "Your test": (None if own is None else own.item(analysis.index), "the chosen model and level"),
    }
    return readouts + [
        amount(name, error, "", f"The mean squared error of {subject} on the test set.", absent)
        for name, (error, subject) in errors.items()
    ]


def _readouts(analysis: Analysis) -> list[Readout]:
    found = comparison.compare(analysis)
    return [
        *_list_errors(analysis),  # A narrow lab has no headline.
        Readout("Curves tried", f"{found.tried:,}", "", "How many models and levels have a score."),
        amount(
            "Winner's true error",
            comparison.true_mse(analysis, found.winner) if found.winner else None,
            "",
            "The winner's mean squared error to expect on a new point, worked out from the true function.",
            "truth unknown" if found.winner else "too few points",
        ),
    ]


def _verdict(analysis: Analysis) -> Verdict:
    found = comparison.compare(analysis)
    if (winner := found.winner) is None:
        return Verdict("Inconclusive", f"{counted(analysis.count, 'point')} cannot fill the folds.")
    if analysis.usable.t.min() == analysis.usable.t.max():
        return Verdict("A draw", "the targets are all equal, so every model predicts them exactly.")
    if (error := comparison.test_mse(analysis, winner)) is not None:
        is_fair = reveals.is_winner_independent(analysis.state)
        judge = f"The test set's {number(error)} " + (
            "is the fair one." if is_fair else "may be too: it was seen."
        )
    elif analysis.settings.test == "sealed":
        judge = "Reveal the test set."
    else:
        judge = "A sealed test set can judge it."
    name = criteria.format_folds(analysis, analysis.folds)
    return Verdict(
        f"The winner is {winner.model.name}",
        f"its {name} error, the best of {found.tried:,}, is optimistic. {judge}",
    )


def _notices(analysis: Analysis) -> list[str]:
    found, notices = comparison.compare(analysis), []
    if found.winner and (close := len(found.close)):
        others = "1 other model is" if close == 1 else f"{close} other models are"
        notices.append(f"{others} within one standard error of the winner, so the ranking may be luck.")
    finding, reason = verdict.describe_curve(analysis, curves.fitted(analysis))
    notices.append(f"Your curve: {finding.lower()}, as {reason}")
    return notices + validate.about_test(analysis) + fit.about_curve(analysis)


VIEW = View(
    name="compare",
    hint="Every model at its best, judged on the same folds. Seal a test set to check the winner.",
    charts=("ranking", "readouts"),
    controls=("test", "cv-scheme"),
    more=("pin", "folds", "seed", "new-points"),
    curve=curves.fitted,
    headline=_headline,
    verdict=_verdict,
    readouts=_readouts,
    notices=_notices,
)
