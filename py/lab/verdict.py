"""A diagnosis in words."""

from typing import NamedTuple

from ..diagnosis import TOLERANCE, Basis, Finding
from . import diagnoses
from .analysis import Analysis
from .curves import Curve
from .diagnoses import MIN_SAMPLE_COUNT, Assessment

TITLES = {
    Finding.UNDERFITTING: "Underfitting",
    Finding.GOOD: "Good fit",
    Finding.OVERFITTING: "Overfitting",
    Finding.INCONCLUSIVE: "Inconclusive",
}
# On fewer held-out observations than this, a level that scores well is often far from the truly best.
MIN_CONFIDENT_SAMPLE_COUNT = 50


class Verdict(NamedTuple):
    finding: str
    reason: str

    @property
    def text(self) -> str:
        return f"{self.finding}: {self.reason}"


def describe_curve(analysis: Analysis, curve: Curve, remark: str = "") -> Verdict:
    """The finding for `curve` with its criterion, then a view's `remark` on its own chart."""
    assessment = diagnoses.assess_curve(analysis, curve)
    reason = _format_reason(analysis, assessment, curve.is_level)
    return Verdict(TITLES[assessment.diagnosis.finding], f"{reason}. {remark}".strip())


def _format_reason(analysis: Analysis, assessment: Assessment, is_level: bool) -> str:
    (finding, basis, reference, ratio), (source, name, errors) = assessment
    noun = "order" if analysis.is_polynomial else "level"
    rival = "" if reference is None else analysis.level_name(reference)
    caveat = ""
    if errors and source == "cv" and errors.sample_count < MIN_CONFIDENT_SAMPLE_COUNT:
        caveat = ", on too few points to be sure"
    match basis:
        case Basis.LOWEST_ERROR:
            return f"no {noun if is_level else f'unpenalised {noun}'} has a lower {name} error{caveat}"
        case Basis.WITHIN_TOLERANCE:
            lowest = "lowest" if is_level else f"best {noun}'s"
            return f"its {name} error is within {TOLERANCE:.0%} of the {lowest}{caveat}"
        case Basis.HIGHER_ERROR:
            return f"its {name} error is {_format_ratio(ratio)} that of {rival}"
        case Basis.NOT_SIGNIFICANT:
            return f"its {name} error is {_format_ratio(ratio)} that of {rival}, maybe by chance"
        case Basis.SATURATED:
            return f"its {name} error is low, but with too few points to spare"
        case Basis.TREND:
            return f"it has no {name} score, and that error rises from {rival}"
        case Basis.ALL_TIED:
            return f"the slider changes nothing: every {noun} has the same {name} error"
        case Basis.NO_ALTERNATIVE:
            return f"no other {noun} has a {name} error to compare with"
    assert finding == Finding.INCONCLUSIVE
    return _explain_missing_score(analysis, assessment, is_level)


def _explain_missing_score(analysis: Analysis, assessment: Assessment, is_level: bool) -> str:
    source, name, errors = assessment.criterion
    if source == "cv" and (count := diagnoses.count_observations(analysis)) < MIN_SAMPLE_COUNT:
        unit = "points" if count == analysis.count else "different values of x"
        return f"it takes {MIN_SAMPLE_COUNT} {unit} to cross-validate a curve"
    if errors is None:
        return f"this curve has no {name} score"
    if analysis.family.can_fail:
        return f"a fit failed, so this level has no {name} error"
    return f"the points are too few to give this {'level' if is_level else 'curve'} a {name} error"


def _format_ratio(ratio: float) -> str:
    if ratio < 1.995:
        return f"{ratio - 1:.0%} above"
    return f"{float(f'{ratio:.2g}'):,g} times" if ratio < 99_500 else "over 10⁵ times"
