"""Whether a curve underfits, fits well or overfits, judged against the best level of its model.

A curve is good if its error on new points is within `TOLERANCE` of the lowest. Beyond that, it is worse if
the errors are exact. Errors that are estimated on N held-out observations must also pass one of two tests:

    paired    The ratio of the mean errors exceeds exp(√(2/N)), and the folds' differences in
              ln(error + lowest mean error) have a mean above `MIN_T_STATISTIC` standard errors.
    gross     The ratio alone exceeds exp(`GROSS_FACTOR` √(2/N)).

√(2/N) is the relative standard error of a mean of N squared Gaussian residuals. The logarithm keeps one wild
residual from inflating the standard error. The gross test catches a curve that has only a few such residuals.
"""

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Mask
from .validation import best_order

TOLERANCE = 0.1
MIN_T_STATISTIC = 2.3
GROSS_FACTOR = 14.0
# Errors that differ by less than this share of the simplest level's are equal to within rounding.
ROUNDING_TOLERANCE = 1e-12


class Finding(StrEnum):
    UNDERFITTING = auto()
    GOOD = auto()
    OVERFITTING = auto()
    INCONCLUSIVE = auto()


class Basis(Enum):
    """What a finding rests on."""

    LOWEST_ERROR = auto()
    WITHIN_TOLERANCE = auto()
    HIGHER_ERROR = auto()
    NOT_SIGNIFICANT = auto()
    SATURATED = auto()
    """The score is low, but the level has too few residual degrees of freedom for it to count."""
    TREND = auto()
    """The level has no score, and the nearest level that has one is worse than the best."""
    NO_SCORE = auto()
    NO_ALTERNATIVE = auto()
    ALL_TIED = auto()


class Diagnosis(NamedTuple):
    finding: Finding
    basis: Basis
    reference: int | None = None
    """The index of the level that it was compared with."""
    ratio: float = math.nan
    """Its error divided by that level's."""


@dataclass(frozen=True, eq=False)
class Errors:
    """The mean squared errors of L curves, the simplest first."""

    training: Floats
    """Shape (L,)."""
    generalisation: Floats
    """On new points. NaN for a curve with no score. Shape (L,)."""
    by_fold: Floats | None = None
    """The held-out error in each fold, or None if `generalisation` is exact. Shape (folds, L)."""
    sample_count: int = 0
    """The number of independent held-out observations."""
    is_saturated: Mask | None = None
    """The levels that cannot be the best, however low they score. Shape (L,)."""

    @property
    def best(self) -> int | None:
        errors = self.generalisation
        return best_order(
            errors if self.is_saturated is None else np.where(self.is_saturated, np.nan, errors)
        )


def diagnose(levels: Errors, other_curve: Errors | None = None) -> list[Diagnosis]:
    """A diagnosis for each of `levels`, then one for `other_curve`, which has L = 1 and the same folds.

    The other curve, such as a penalised fit, changes no level's diagnosis.
    """
    errors: list[float] = levels.generalisation.tolist()
    scored = [index for index, error in enumerate(errors) if not math.isnan(error)]
    count, best = len(errors) + (other_curve is not None), levels.best
    if best is None:
        return [Diagnosis(Finding.INCONCLUSIVE, Basis.NO_SCORE)] * count
    rounding = ROUNDING_TOLERANCE * next(error for error in errors if error < math.inf)
    diagnoses = [_compare(levels, index, levels, best, rounding) for index in range(len(errors))]
    if all(abs(errors[index] - errors[best]) <= 1e-9 * errors[best] + rounding for index in scored):
        tie = Diagnosis(Finding.INCONCLUSIVE, Basis.ALL_TIED if len(scored) > 1 else Basis.NO_ALTERNATIVE)
        diagnoses = [tie if index in scored else each for index, each in enumerate(diagnoses)]
    for indices in range(best, len(errors)), range(best, -1, -1):
        _extend_outwards(diagnoses, indices)

    # Underfitting ends at the first level that is good or has high variance.
    boundary = next(
        index
        for index, each in enumerate(diagnoses)
        if index == best
        or each.finding == Finding.GOOD
        or (each.basis == Basis.HIGHER_ERROR and _has_high_variance(levels, index, best))
    )
    for index, each in enumerate(diagnoses):
        if each.finding == Finding.OVERFITTING and index < boundary:
            diagnoses[index] = each._replace(finding=Finding.UNDERFITTING)
        elif each.basis == Basis.HIGHER_ERROR and index < best:
            diagnoses[index] = _refer_to_simpler_level(each, levels, index)

    if other_curve is not None:
        other = _compare(other_curve, 0, levels, best, rounding)
        if other.basis == Basis.HIGHER_ERROR and other_curve.training[0] > levels.training[boundary]:
            other = other._replace(finding=Finding.UNDERFITTING)
        diagnoses.append(other)
    return diagnoses


def _compare(curves: Errors, index: int, levels: Errors, best: int, rounding: float) -> Diagnosis:
    """One of `curves` against the best of `levels`. A worse one is marked as overfitting, for now."""
    error, lowest = curves.generalisation.item(index), levels.generalisation.item(best)
    if math.isnan(error):
        return Diagnosis(Finding.INCONCLUSIVE, Basis.NO_SCORE)
    ratio = error / lowest if lowest else math.inf
    if error <= (1 + TOLERANCE) * lowest + rounding:
        if curves.is_saturated is not None and curves.is_saturated[index]:
            return Diagnosis(Finding.INCONCLUSIVE, Basis.SATURATED, best, ratio)
        basis = Basis.LOWEST_ERROR if error <= lowest + rounding else Basis.WITHIN_TOLERANCE
        return Diagnosis(Finding.GOOD, basis, best, ratio)
    if curves.by_fold is not None and levels.by_fold is not None:
        log_ratio = math.log(ratio) / math.sqrt(2 / levels.sample_count)  # In standard errors.
        is_significant = log_ratio > GROSS_FACTOR or (
            log_ratio > 1 and _passes_paired_test(curves.by_fold[:, index], levels.by_fold[:, best], lowest)
        )
        if not is_significant:
            return Diagnosis(Finding.INCONCLUSIVE, Basis.NOT_SIGNIFICANT, best, ratio)
    return Diagnosis(Finding.OVERFITTING, Basis.HIGHER_ERROR, best, ratio)


def _extend_outwards(diagnoses: list[Diagnosis], indices: range) -> None:
    """Going away from the best level, mark as worse what lies beyond a worse level and has no lower error.

    So too the levels that are left with no score, if the last one with a score is worse.
    """
    lowest_ratio, last_scored = math.inf, indices[0]
    for index in indices:
        each = diagnoses[index]
        if each.basis == Basis.HIGHER_ERROR or (
            each.basis == Basis.NOT_SIGNIFICANT and each.ratio >= lowest_ratio
        ):
            diagnoses[index] = each._replace(finding=Finding.OVERFITTING, basis=Basis.HIGHER_ERROR)
            lowest_ratio = min(lowest_ratio, each.ratio)
        last_scored = last_scored if each.basis == Basis.NO_SCORE else index
    if diagnoses[last_scored].basis == Basis.HIGHER_ERROR:
        for index in indices[indices.index(last_scored) + 1 :]:
            diagnoses[index] = Diagnosis(Finding.OVERFITTING, Basis.TREND, indices[0])


def _passes_paired_test(errors: Floats, best_errors: Floats, lowest_mean: float) -> bool:
    differences = np.log((errors + lowest_mean) / (best_errors + lowest_mean))
    mean, count = differences.sum() / len(differences), len(differences)
    deviations = differences - mean
    return bool(mean > MIN_T_STATISTIC * math.sqrt(deviations @ deviations / (count * max(count - 1, 1))))


def _has_high_variance(levels: Errors, index: int, best: int) -> bool:
    """Whether a level before the best one overfits all the same, as at the peak of a double descent."""
    errors = levels.generalisation
    lowest_simpler = np.fmin.reduce(errors[:index], initial=np.inf)
    return bool(levels.training[index] < errors[best] and errors[index] > 2 * lowest_simpler)


def _refer_to_simpler_level(diagnosis: Diagnosis, levels: Errors, index: int) -> Diagnosis:
    errors = levels.generalisation
    reference = best_order(errors[:index])
    if reference is None or not errors[index] > errors[reference] > 0:
        return diagnosis
    return diagnosis._replace(reference=reference, ratio=errors.item(index) / errors.item(reference))
