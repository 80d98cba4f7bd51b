"""The one table of settings. It drives attributes, links, controls, options and range checks."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple, get_type_hints

from ..core import MAX_ORDER
from ..dataset import LARGEST_T, LARGEST_X, MAX_POINTS, InputError, Recipe
from ..models import MODELS, Family, Model
from ..prior import DEFAULT_BASIS, Prior
from .kinds import Choice, Kind, NameOrFormula, Names, Number, Numbers, Switch, Text, Value, written
from .limits import is_range

ORDER = Number(0, MAX_ORDER, whole=True)
SEED = Number(0, 2**32 - 1, whole=True)
INPUT, TARGET = Number(-LARGEST_X, LARGEST_X), Number(-LARGEST_T, LARGEST_T)
PRECISION = Number(1e-250, 1e250)
LN_LAMBDA = Number(-40, 10)
SAMPLE_SIZE = Number(2, 1000, whole=True)
HAND = Numbers(TARGET, most=4)
QUESTION, ANSWER = Text(1000), Text(2000)
CODE = Text(20_000)
ERROR = Number(0, float("inf"))
VIEWS = Choice("fit", "validate", "regularise", "resample", "compare")
PANELS = Names(
    "exercise code "
    "plot verdict readouts numbers equation generalisation errors residuals weights noise design grid "
    "validation rss folds criteria scores path evidence probability tradeoff map picks "
    "shrinkage posterior penalty-tradeoff learning splits weight-table ranking norm"
)
NUMBERS = Names(
    "these-points new-points error likelihood largest-weight ridge condition leave-one-out "
    "effective-weights best-penalty interval probability bias variance noise"
)
CONTROLS = Names(
    "views data model presets open points share export present keys order tools undo reset hint max-order "
    "new-points pin hand residuals truth axes solver compare post-likelihood noise-precision split folds "
    "test method ln-lambda prior-precision learn basis bands samples average sample-size seed generator "
    "cv-scheme penalty new-inputs play options basis-functions"
)


class Settings(NamedTuple):
    """Everything about a lab but its points. A default of None is written `auto`."""

    view: Annotated[str, VIEWS] = "fit"
    model: Annotated[str, Choice(*MODELS)] = "polynomial"
    code: Annotated[str | None, CODE] = None
    order: Annotated[int, ORDER] = 3
    max_order: Annotated[int, ORDER] = 9
    seed: Annotated[int, SEED] = 0
    truth: Annotated[bool, Switch()] = True
    residuals: Annotated[bool, Switch()] = False
    new_points: Annotated[bool, Switch()] = False
    basis_functions: Annotated[bool, Switch()] = False
    hand: Annotated[tuple[float, ...] | None, HAND] = None
    locked: Annotated[bool, Switch()] = False

    x_min: Annotated[float | None, INPUT] = None
    x_max: Annotated[float | None, INPUT] = None
    t_min: Annotated[float | None, TARGET] = None
    t_max: Annotated[float | None, TARGET] = None
    predict_at: Annotated[float | None, INPUT] = None

    solver: Annotated[str, Choice("stable", "textbook")] = "stable"
    compare: Annotated[bool, Switch()] = False
    post_likelihood: Annotated[bool, Switch()] = False

    split: Annotated[str | None, Choice("none", "centre", "random", "forward")] = None
    cv_scheme: Annotated[str | None, Choice("shuffled", "grouped", "forward")] = None
    training_share: Annotated[float, Number(0.05, 0.95)] = 0.7
    folds: Annotated[int, Number(2, MAX_POINTS, whole=True)] = 5
    fold: Annotated[int, Number(0, MAX_POINTS, whole=True)] = 0
    test: Annotated[str, Choice("off", "sealed", "revealed")] = "off"
    test_set: Annotated[int, Number(1, 2**32, whole=True)] = 1
    revealed_at: Annotated[str | None, Text(60)] = None
    revealed_digest: Annotated[str | None, Text(17)] = None

    method: Annotated[str | None, Choice("ridge", "lasso", "bayes")] = None
    prior_precision: Annotated[float | None, PRECISION] = None
    noise_precision: Annotated[float | None, PRECISION] = None
    basis: Annotated[str | None, Choice("power", "legendre")] = None
    centred: Annotated[bool | None, Switch()] = None
    ln_lambda: Annotated[float | None, LN_LAMBDA] = None
    bands: Annotated[bool, Switch()] = True
    samples: Annotated[bool, Switch()] = True
    average: Annotated[bool, Switch()] = False

    sample_size: Annotated[int | None, SAMPLE_SIZE] = None
    penalty: Annotated[str | None, Choice("none", "ridge", "lasso")] = None
    new_inputs: Annotated[bool, Switch()] = False

    function: Annotated[str, NameOrFormula()] = "sine"
    domain_min: Annotated[float, INPUT] = 0.0
    domain_max: Annotated[float, INPUT] = 1.0
    size: Annotated[int, Number(1, MAX_POINTS, whole=True)] = 30
    noise: Annotated[float, Number(0, 100)] = 0.3
    noise_kind: Annotated[str, Choice("gaussian", "heavy", "growing")] = "gaussian"
    spacing: Annotated[str, Choice("even", "random")] = "even"
    data_seed: Annotated[int, SEED] = 0

    theme: Annotated[str | None, Choice("light", "dark")] = None
    error_axis: Annotated[str, Choice("log", "linear")] = "log"
    layout: Annotated[str | None, Choice("tabs", "compact", "full")] = None
    chart: Annotated[str | None, Choice(*PANELS.words)] = None
    controls: Annotated[tuple[str, ...] | None, CONTROLS] = None
    panels: Annotated[tuple[str, ...] | None, PANELS] = None
    numbers: Annotated[tuple[str, ...] | None, NUMBERS] = None

    question: Annotated[str, QUESTION] = ""
    blind: Annotated[bool, Switch()] = False
    answer: Annotated[str, ANSWER] = ""
    choice_training_error: Annotated[float | None, ERROR] = None
    choice_test_error: Annotated[float | None, ERROR] = None
    choice: Annotated[str, Text(100)] = ""

    tuning: tuple[tuple[str, Any], ...] = ()
    """The knobs and options of the models that have no field above, sorted by key."""
    family: Family | None = None
    """A model that a program has supplied, in place of `model`."""
    family_index: int | None = None
    """The place of its level among the knob's values, which may be of any type. None is the default."""

    def value(self, key: str) -> Any:
        return getattr(self, key) if key in self._fields else dict(self.tuning).get(key, _TUNING.get(key))

    def updated(self, values: Mapping[str, Any]) -> Settings:
        """These settings with other `values`, and with whatever has to give way to them."""
        tuning = dict(self.tuning) | {key: values[key] for key in values if key not in self._fields}
        kept = sorted((key, value) for key, value in tuning.items() if value != _TUNING.get(key))
        fields: dict[str, Any] = (
            {"family": None, "family_index": None} if values.keys() & {"model", "family"} else {}
        )
        fields |= {key: values[key] for key in values if key in self._fields}
        new = self._replace(**fields, tuning=tuple(kept))
        if new.hiding:  # The choice is among plain fits, and the test set waits for it.
            test = "off" if new.test == "off" else "sealed"
            new = new._replace(view="fit", solver="stable", compare=False, hand=None, test=test)
        for axis, low, high in (("x", new.x_min, new.x_max), ("t", new.t_min, new.t_max)):
            if low is not None and high is not None and not is_range(low, high):
                raise InputError(f"The {axis} axis must run upwards, not from {low:g} to {high:g}.")
        new.prior()  # Refuses a pair of precisions that cannot be used together.
        return _with_test_recorded(self, _with_orders_agreed(new, values), values)

    def at_usual_levels(self, count: int) -> Settings:
        """With each knob back at its default, as far as `count` points allow."""
        knobs = {model.knob.key for model in MODELS.values()}
        tuning = tuple(pair for pair in self.tuning if pair[0] not in knobs)
        return self._replace(order=min(Settings().order, max(count - 2, 1), self.max_order), tuning=tuning)

    @property
    def chosen_model(self) -> Model:
        return self.family.model if self.family else MODELS[self.model]

    @property
    def is_code(self) -> bool:
        return self.model == "code" and not self.family

    @property
    def level(self) -> Any:
        """The value of the chosen model's knob."""
        knob = self.chosen_model.knob
        if self.family:
            return knob.default if self.family_index is None else self.family.knob.values[self.family_index]
        return self.value(knob.key)

    def format_choice(self) -> str:
        """The chosen level as `revealed_at` records it, such as "order 3"."""
        return f"{self.chosen_model.knob.name} {written(self.level)}"[:60]

    @property
    def is_exercise(self) -> bool:
        return bool(self.question or self.blind or self.answer or self.choice)

    @property
    def hiding(self) -> bool:
        """Whether an exercise keeps its answers back, because no choice has been committed yet."""
        return self.blind and not self.choice

    @property
    def holds_out(self) -> bool:
        """Whether the curve is fitted to a training set, and not to every point."""
        return self.view == "validate"

    @property
    def regulariser(self) -> str:
        """Unless `method` says otherwise, setting λ asks for ridge."""
        return self.method or ("bayes" if self.ln_lambda is None else "ridge")

    @property
    def penaliser(self) -> str:
        """How the view treats the weights. Unless `penalty` says otherwise, Resample follows Regularise."""
        if self.view == "resample":
            return self.penalty or self.regulariser
        return self.regulariser if self.view == "regularise" else "none"

    def prior(self) -> Prior:
        """Given α and β, it is the textbook's model unless the settings say otherwise."""
        given = self.prior_precision is not None and self.noise_precision is not None
        basis = self.basis or ("power" if given else DEFAULT_BASIS)
        return Prior(basis, self.prior_precision, self.noise_precision, self.centred)

    def resampled(self, count: int) -> int:
        """How many points each resampled dataset has, in a lab of `count` points."""
        return self.sample_size or min(count, int(SAMPLE_SIZE.high))

    @property
    def recipe(self) -> Recipe:
        """What the generator draws."""
        choices = self.function, self.size, self.noise, self.noise_kind, self.spacing, self.data_seed
        return Recipe(*choices, (self.domain_min, self.domain_max))


class Field(NamedTuple):
    key: str
    """Its name in Python. Everywhere else, hyphens stand for the underscores."""
    kind: Kind


_HINTS = get_type_hints(Settings, include_extras=True)
_MODEL_SETTINGS = [
    setting
    for model in MODELS.values()
    for setting in (model.knob, *model.options)
    if setting.key not in Settings._fields
]
_TUNING = {setting.key: setting.default for setting in _MODEL_SETTINGS}
FIELDS = {
    key.replace("_", "-"): Field(key, hint.__metadata__[0])
    for key, hint in _HINTS.items()
    if hasattr(hint, "__metadata__")
} | {
    setting.name: Field(setting.key, Number(setting.low, setting.high, setting.whole))
    for setting in _MODEL_SETTINGS
}


def read(name: str, text: str) -> Value:
    """The value of setting `name` that `text` spells."""
    key, kind = FIELDS[name]
    word, optional = text.strip().lower(), Settings().value(key) is None
    if optional and word == "auto":
        return None
    try:
        return kind.read(text if isinstance(kind, Text) else word)
    except InputError:
        raise
    except ValueError:
        allowed = kind.allowed + (", or auto" if optional else "")
        raise InputError(f"The setting “{name}” must be {allowed}, not “{text[:40]}”.") from None


def no_such_setting(name: str, others: Iterable[str] = ()) -> InputError:
    from difflib import get_close_matches  # Only a mistake pays for it.

    nearest = [other for other in others if other.lower() == name.lower()]
    nearest += (
        ["order"] if name == "degree" else get_close_matches(name[:40], [*FIELDS, *others], 1, cutoff=0.5)
    )
    advice = f" Did you mean “{nearest[0]}”?" if nearest else ""
    return InputError(f"There is no setting called “{name[:40]}”.{advice}")


def _with_orders_agreed(new: Settings, asked: Mapping[str, Any]) -> Settings:
    """The order suits the hand-made curve and the highest order. What was not asked for gives way."""
    if new.hand and "hand" in asked:
        new = new._replace(order=len(new.hand) - 1)
    if new.order > new.max_order:
        rises = "order" in asked or "hand" in asked
        new = new._replace(max_order=new.order) if rises else new._replace(order=new.max_order)
    if new.hand and (len(new.hand) != new.order + 1 or new.chosen_model.name != "polynomial"):
        new = new._replace(hand=None)
    return new._replace(fold=0) if new.fold > new.folds else new


def _with_test_recorded(old: Settings, new: Settings, asked: Mapping[str, Any]) -> Settings:
    """A reveal records the level then chosen. Once a test set has been seen, the next is another one."""
    if new.test == "revealed":
        return new if new.revealed_at else new._replace(revealed_at=new.format_choice(), revealed_digest=None)
    is_same_seal = old.test == "sealed" and (old.test_set, old.data_seed) == (new.test_set, new.data_seed)
    if new.test == "sealed" and (is_same_seal or asked.get("revealed_at")):  # The reveal was undone, if any.
        return new if new.revealed_at else new._replace(revealed_digest=None)
    was_seen = old.revealed_at is not None and "test_set" not in asked
    return new._replace(revealed_at=None, revealed_digest=None, test_set=new.test_set + was_seen)
