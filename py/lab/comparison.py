"""Every model at its best level, cross-validated on the same points and the same folds."""

from typing import NamedTuple

from .. import cross_validation, models, synthetic, validation
from ..arrays import Floats
from ..cross_validation import CrossValidation
from ..dataset import InputError
from ..models import MODELS, Model, Sweep
from ..validation import NEGLIGIBLE, TIE
from .analysis import Analysis, level_name, swept
from .criteria import OPTIONAL_BUDGET_SECONDS


class Entry(NamedTuple):
    """A model that has a score."""

    sweep: Sweep
    scores: CrossValidation
    best: int

    @property
    def model(self) -> Model:
        return self.sweep.family.model

    @property
    def level(self) -> models.Level:
        return self.sweep.family.knob.values[self.best]

    @property
    def level_name(self) -> str:
        return level_name(self.sweep.family, self.best)

    @property
    def error(self) -> float:
        return self.scores.mean.item(self.best)

    @property
    def standard_error(self) -> float:
        return self.scores.standard_error.item(self.best)

    def at(self, x: Floats) -> Floats:
        """Its curve, fitted to every point that is not sealed."""
        return self.sweep.predict(x, self.best)


class Absent(NamedTuple):
    model: Model
    reason: str


class Comparison(NamedTuple):
    entries: tuple[Entry, ...]
    """The lowest error first. Ties keep the order of the menu."""
    absent: tuple[Absent, ...]

    @property
    def winner(self) -> Entry | None:
        return self.entries[0] if self.entries else None

    @property
    def tried(self) -> int:
        """How many scores the winner's is the lowest of."""
        return sum(int((entry.scores.mean >= 0).sum()) for entry in self.entries)

    @property
    def close(self) -> list[Entry]:
        """The others that are within one standard error of the winner."""
        first = self.entries[0]
        return [entry for entry in self.entries[1:] if entry.error <= first.error + first.standard_error]


def compare(analysis: Analysis) -> Comparison:
    """A model takes part as the settings have it if it is the chosen one, and otherwise as it comes."""
    chosen = analysis.settings.chosen_model
    taking_part = {model.name: model for model in MODELS.values() if model.name != "code"}
    outcomes = [_outcome(analysis, model) for model in (taking_part | {chosen.name: chosen}).values()]
    return analysis.memo(ranked, *outcomes)


def test_mse(analysis: Analysis, entry: Entry) -> float | None:
    if (test := analysis.test) is None:
        return None
    return analysis.memo(validation.held_out_rss, entry.sweep, *test).item(entry.best) / len(test.x)


def true_mse(analysis: Analysis, entry: Entry) -> float | None:
    recipe = analysis.state.about.recipe
    return float(synthetic.true_error_of(entry.at, recipe)) if recipe else None


def ranked(*outcomes: Entry | Absent) -> Comparison:
    waiting, entries = [each for each in outcomes if isinstance(each, Entry)], []
    while waiting:
        limit = min(entry.error for entry in waiting) * (1 + TIE) + NEGLIGIBLE * waiting[0].sweep.t.var()
        entries.append(waiting.pop(next(n for n, entry in enumerate(waiting) if entry.error <= limit)))
    return Comparison(tuple(entries), tuple(each for each in outcomes if isinstance(each, Absent)))


def _outcome(analysis: Analysis, model: Model) -> Entry | Absent:
    settings, memo, (x, t), folds = analysis.settings, analysis.memo, analysis.usable, analysis.folds
    is_chosen = model is settings.chosen_model
    if len(analysis.state.points.x) > model.most_points:
        return Absent(model, f"takes at most {model.most_points:,} points")
    if folds is None:
        return Absent(model, f"too few points for {settings.folds:,} folds")
    family = analysis.family if is_chosen else memo(models.build, model.name, x)
    seconds = (1 + cross_validation.count_refits(family, x, folds)) * family.cost(len(x))
    if not is_chosen and seconds > OPTIONAL_BUDGET_SECONDS:
        return Absent(model, "too slow, unless it is chosen")
    try:
        sweep = memo(swept, family, x, t)
        scores = memo(cross_validation.cross_validate, sweep, folds)
    except InputError as error:
        return Absent(model, str(error))
    if scores is None:
        return Absent(model, f"too slow for {len(folds):,} folds")
    if (best := scores.best) is None:
        return Absent(model, next(iter(scores.failures.values()), "no level has a score"))
    return Entry(sweep, scores, best)


def as_results(analysis: Analysis) -> dict[str, object]:
    found = compare(analysis)
    rows = [
        {
            "model": entry.model.name,
            "knob": entry.model.knob.name,
            "level": entry.level,
            "kfold_mse": entry.error,
            "kfold_standard_error": entry.standard_error,
            "true_mse": true_mse(analysis, entry),
            "test_mse": test_mse(analysis, entry),
        }
        for entry in found.entries
    ]
    return {
        "folds": len(analysis.folds) if analysis.folds else analysis.settings.folds,
        "winner": found.winner and found.winner.model.name,
        "models": rows,
        "absent": [{"model": model.name, "reason": reason} for model, reason in found.absent],
    }
