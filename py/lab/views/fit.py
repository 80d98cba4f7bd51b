"""Fit: one curve, and whether it overfits."""

from ... import normal_equations
from ...arrays import Floats
from ...diagnosis import Finding
from ...formatting import DASH, counted, decade, number, significant
from .. import criteria, curves, descent, diagnoses, verdict
from ..analysis import Analysis
from ..curves import Curve
from ..verdict import Verdict
from .view import Readout, View, amount, new_points, these_points

_EXPLANATIONS = {
    Finding.UNDERFITTING: "It misses the pattern.",
    Finding.OVERFITTING: "It follows the noise.",
}


def uses_textbook(analysis: Analysis) -> bool:
    """Whether the textbook solver's curve is the one that the view describes."""
    chosen = analysis.is_polynomial and analysis.settings.solver == "textbook"
    return chosen and analysis.settings.view == "fit" and curves.textbook(analysis) is not None


def shows_textbook(analysis: Analysis) -> bool:
    return analysis.is_polynomial and (analysis.settings.solver == "textbook" or analysis.settings.compare)


def curve(analysis: Analysis) -> Curve:
    return (curves.textbook(analysis) if uses_textbook(analysis) else None) or curves.fitted(analysis)


def weights(analysis: Analysis) -> Floats:
    """The drawn curve's weights, in plain double precision."""
    if uses_textbook(analysis):
        return curves.solution(analysis).weights
    return analysis.memo(type(analysis.drawn.sweep).weights, *analysis.drawn)


def noise_precision(analysis: Analysis) -> float | None:
    """The likelihood's β: as set, or else the most likely one, if there is one."""
    error = criteria.training_mse(analysis).item(analysis.index)
    return analysis.settings.noise_precision or (1 / error if 1e-300 < error < 1e300 else None)


def new_errors(analysis: Analysis) -> tuple[Floats | None, str | None]:
    """Each level's error on new points, and the kind of cross-validation, unless it is the true error."""
    if (criterion := diagnoses.select_criterion(analysis)).source == "true":
        return criteria.true_mse(analysis), None
    scores = criteria.cross_validate(analysis)[0]
    return scores.mean if scores else None, criterion.name


def numbers(analysis: Analysis) -> list[Readout]:
    """E(w) and the log-likelihood error, as the post that the lab grew from shows them."""
    fit, order, precision = analysis.polynomials, analysis.index, noise_precision(analysis)
    least, textbook = fit.errors.item(order), uses_textbook(analysis)
    error = curves.solution(analysis).error if textbook else least
    found = [
        amount(
            "E(w)",
            error,
            "textbook solver" if textbook else "½ Σ residual²",
            "Half the sum of the squared gaps between the curve and the points. Least squares minimises it.",
        ),
        amount(
            "Log-likelihood error",
            precision and fit.neg_log_likelihood(precision).item(order) + precision * (error - least),
            f"−ln p, β = {significant(precision or 0, 3)}",
            "How unlikely the points are, if they scatter about this curve with noise of precision β.",
            "no noise left",
        ),
    ]
    if analysis.settings.post_likelihood:
        value = precision and normal_equations.post_log_likelihood_error(fit, precision).item(
            order
        ) + precision * (error - least)
        explanation = (
            "The log-likelihood error with its constant added, as in the post that the lab grew from."
        )
        found.append(amount("With the constant negated", value, "", explanation, "no noise left"))
    return found


def _error(analysis: Analysis) -> float:
    if uses_textbook(analysis):
        return 2 * curves.solution(analysis).error / analysis.count
    return criteria.training_mse(analysis).item(analysis.index)


def _headline(analysis: Analysis) -> list[Readout]:
    if hand := curves.by_hand(analysis):
        explanation = "The mean squared gap between the points and the curve that you have shaped."
        best = these_points(_error(analysis), "")._replace(name="Least squares")
        return [amount("Your error", curves.mse(hand, *analysis.usable), "", explanation), best]
    errors, method = new_errors(analysis)
    error = None if errors is None else errors.item(analysis.index)
    if not uses_textbook(analysis):
        return [these_points(_error(analysis)), new_points(error, method)]
    if method is None and (recipe := analysis.state.about.recipe):
        new = new_points(float(curves.true_mse(curve(analysis).at, recipe)), None)
    else:
        new = new_points(error, "stable solver")
    return [these_points(_error(analysis), "textbook solver"), new]


def _verdict(analysis: Analysis) -> Verdict:
    if hand := curves.by_hand(analysis):
        yours, least = curves.mse(hand, *analysis.usable), _error(analysis)
        if yours <= 1.02 * least:
            return Verdict("A draw", f"no curve of order {analysis.index} can fit these points better.")
        times = f". Your error is {yours / least:.3g} times as large" if yours < 999 * least else ""
        return Verdict("Least squares leads", f"drag the diamonds to catch up{times}.")
    if uses_textbook(analysis) and not curves.solution_check(analysis).trustworthy:
        return Verdict("Not least squares", "rounding has led the textbook solver to another curve.")
    remark = descent.describe_second_descent(analysis) if "norm" in analysis.family.offers else ""
    finding = diagnoses.assess_curve(analysis, curve(analysis)).diagnosis.finding
    return verdict.describe_curve(analysis, curve(analysis), remark or _EXPLANATIONS.get(finding, ""))


def _readouts(analysis: Analysis) -> list[Readout]:
    count, offers = analysis.count, analysis.family.offers
    explanation = "The typical gap between the curve and a point: the root of the mean squared error."
    found = [amount("RMS residual", _error(analysis) ** 0.5, "", explanation)]
    if "weights" in offers:
        explanation = "The size of the largest weight. Huge weights that cancel are a sign of overfitting."
        found.append(amount("Largest weight", float(abs(weights(analysis)).max()), "", explanation))
    if not analysis.is_polynomial:
        return found + _extras(analysis)
    spare, solution = count - analysis.index - 1, curves.solution(analysis)
    ridge = DASH if solution.failed else decade(solution.ridge) if solution.ridge else "none"
    found += [
        Readout(
            "Points : weights",
            f"{count:,} : {analysis.index + 1}",
            f"{spare:,} left over" if spare >= 0 else f"{-spare} too few",
            "With as many weights as points, the curve can pass through every one.",
        ),
        Readout(
            "Textbook solver's ridge",
            ridge,
            "powers overflow" if solution.failed else "",
            "What must be added to the normal equations before Cholesky's method can solve them.",
        ),
    ]
    if shows_textbook(analysis):
        explanation = (
            "How much the normal equations can magnify a rounding error. Near 10¹⁶, no digit is left."
        )
        found.append(amount("Condition number", solution.condition, "of ΦᵀΦ", explanation))
    return numbers(analysis) + found


def _extras(analysis: Analysis) -> list[Readout]:
    """The numbers that only some families offer."""
    (sweep, place), offers, found = analysis.drawn, analysis.family.offers, []
    if "freedom" in offers:
        freedom, remark = sweep.degrees_of_freedom.item(place), f"for {counted(analysis.count, 'point')}"
        explanation = "How many freely chosen weights would make a curve as flexible as this one."
        found.append(amount("Effective weights", freedom, remark, explanation))
    if "norm" in offers:
        explanation = "The length of the vector of weights. It peaks near the threshold, with the error."
        found.append(amount("Norm of the weights", sweep.norms.item(place), "‖w‖", explanation))
        explanation = "From this many features on, the curve can meet the mean target at every input."
        found.append(Readout("Interpolation threshold", f"{sweep.threshold:,}", "features", explanation))
    if "evidence" in offers:
        explanation = "How probable the model made these targets before it saw them. Higher is better."
        found.append(amount("Log evidence", sweep.log_evidence.item(place), "", explanation))
    return found


def about_curve(analysis: Analysis) -> list[str]:
    """Why the curve looks as it does."""
    x, t = analysis.training
    count, point = len(x), "training point" if analysis.validation else "point"
    noun = "order" if analysis.is_polynomial else "setting"
    if count == 1:
        return [f"One {point} sets only a level, so every {noun} gives the same flat line."]
    if x.min() == x.max():
        return [f"Every {point} has the same x, so every {noun} gives a flat line at their mean."]
    if t.min() == t.max():
        return [f"The targets are all equal, so a flat line fits them exactly at every {noun}."]
    if not analysis.is_polynomial:
        level = analysis.level_name(analysis.index)
        enough = analysis.drawn.sweep.determined[analysis.drawn.place] or analysis.family.can_fail
        return [] if enough else [f"{counted(count, point)} cannot determine {level}, so it has no score."]
    order, highest = analysis.index, analysis.polynomials.highest_order
    if order > highest:
        inputs = counted(count, point) if count == highest + 1 else f"{highest + 1} different values of x"
        return [
            f"{inputs} cannot determine {order + 1} weights, so least squares shows the order "
            f"{highest} curve and leaves the extra weights at zero."
        ]
    if order + 1 == count:
        return [f"With as many weights as {point}s, least squares passes through them all."]
    return []


def _about_solver(analysis: Analysis) -> list[str]:
    if not shows_textbook(analysis):
        return []
    if curves.textbook(analysis) is None:
        return ["The textbook solver failed: powers of these x overflow. The stable fit is shown instead."]
    if (check := curves.solution_check(analysis)).trustworthy:
        return []
    ridge = curves.solution(analysis).ridge
    cause = f"needed a ridge of {decade(ridge)}" if ridge else "lost its digits to rounding"
    return [
        f"The textbook solver {cause}, and its curve is off by up to {number(check.gap)}. Both are shown."
    ]


VIEW = View(
    name="fit",
    hint="A curve can fit every point and still be wrong. Move the slider to the right, and watch.",
    charts=("generalisation", "residuals", "weights", "errors", "weight-table", "readouts"),
    controls=("new-points", "cv-scheme", "pin", "hand"),
    more=("folds", "residuals", "solver", "compare", "post-likelihood"),
    curve=curve,
    headline=_headline,
    verdict=_verdict,
    readouts=_readouts,
    notices=lambda analysis: about_curve(analysis) + _about_solver(analysis),
)
