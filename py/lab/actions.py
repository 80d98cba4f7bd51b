"""Starting a lab, loading data and changing settings. Each action takes a state and returns the next."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .. import presets, synthetic
from ..dataset import Dataset, check_points
from . import reveals, sets
from .kinds import Value
from .limits import Limits
from .settings import FIELDS, Settings, read
from .state import GENERATED, OWN, Source, State

# These are in the data's units or speak of its points, so each dataset starts with its own.
TIED_TO_DATA = (
    *("prior_precision", "noise_precision", "basis", "centred", "ln_lambda", "sample_size", "hand"),
    *("split", "cv_scheme", "fold", "test", "test_set", "revealed_at", "revealed_digest", "locked"),
    *("x_min", "x_max", "t_min", "t_max", "predict_at"),
)
# Controls choose a supplied family's level by this name. No link or attribute has it.
FAMILY_INDEX = "family-index"
NO_POINTS = Dataset(np.empty(0), np.empty(0))
_TEXTBOOK_PRIOR = Settings(prior_precision=0.005, noise_precision=11.1)
_EXTRAPOLATING = Settings(split="centre")
_DEFAULTS = {
    "sine10": _TEXTBOOK_PRIOR,
    "sine80": _TEXTBOOK_PRIOR,
    "cubic201": _EXTRAPOLATING,
}


def defaults(data: str) -> Settings:
    """The settings that the data of this name starts with."""
    return _DEFAULTS.get(data, Settings())


def start(data: str | Dataset = "sine10", fields: Mapping[str, str] | None = None, **values: Any) -> State:
    """A new lab on a preset, on generated data or on a user's own, with settings given as text."""
    state = build_state(data, values_of(fields or {}) | values)
    sets.check_test_set(state.points, state.settings)
    return reveals.record_digest(state)


def build_state(data: str | Dataset, values: Mapping[str, Any]) -> State:
    """`start` for a stored lab, which opens even with an empty test set, and may have edits to follow."""
    settings = defaults(data if isinstance(data, str) else OWN).updated(values)
    return _fresh(_source(data, settings), settings)


def load(state: State, data: str | Dataset, locked: bool = False) -> State:
    """Replace the points, and whatever was chosen for the old ones."""
    source = _source(data, state.settings)
    settings = _untied(state.settings, source.name).updated({"locked": locked})
    count = len(source.dataset.x)
    if count > settings.chosen_model.most_points:
        settings = settings.updated({"model": Settings().model})
    # Between samples of known functions the level stays, to show what more points do to the same model.
    if not (source.dataset.about.recipe and state.about.recipe and settings.order < count):
        settings = settings.at_usual_levels(count)
    return _fresh(source, settings)


def configure(state: State, fields: Mapping[str, str]) -> State:
    """Change settings, given by name and as text."""
    return change(state, **values_of(fields))


def change(state: State, **values: Any) -> State:
    """Change settings, and redo whatever follows from them."""
    old, new, points = state.settings, state.settings.updated(values), state.points
    redrawn = state.data == GENERATED and new.recipe != old.recipe
    new.chosen_model.check(new.size if redrawn else len(points.x))
    if redrawn:
        afresh = {"test": "off", "test_set": 1, "revealed_at": None, "sample_size": None}
        state = _fresh(_source(GENERATED, new), old.updated(afresh | values))
        sets.check_test_set(state.points, state.settings)
        return reveals.record_digest(state)
    if (new.split, new.training_share) != (old.split, old.training_share):
        points = replace(points, swapped=np.zeros_like(points.swapped))
    if _test_set(new) != _test_set(old):
        points = sets.assign_test_set(points, new, state.about)
        sets.check_test_set(points, new)
    elif points is not state.points or (new.seed, new.cv_scheme) != (old.seed, old.cv_scheme):
        points = sets.assign_validation_set(points, new, state.about)
        points = state.points if points.same_as(state.points) else points
    state = reveals.record_digest(state._replace(points=points, settings=new))
    same_points_show = (new.test, _test_set(new)) == (old.test, _test_set(old))
    return state if same_points_show else state._replace(extent=state.snug_limits)


def reset(state: State) -> State:
    """Return the points to how they were loaded."""
    if state.cleared:
        return _fresh(state.source, _untied(state.settings, state.source.name))
    fresh = _fresh(state.source, state.settings)._replace(pin=state.pin)
    return state if fresh.points.same_as(state.points) and fresh.extent == state.extent else fresh


def clear(state: State) -> State:
    """Remove the points and all that came with them. Those that are added next are the user's own."""
    if not len(state.points.x):
        return state
    blank = _fresh(Source(OWN, NO_POINTS), _untied(state.settings, OWN))
    return blank._replace(source=state.source, cleared=True)


def _source(data: str | Dataset, settings: Settings) -> Source:
    if isinstance(data, Dataset):
        check_points(data.x, data.t)
        return Source(OWN, data)
    return Source(data, synthetic.sample(settings.recipe) if data == GENERATED else presets.load(data))


def _fresh(source: Source, settings: Settings) -> State:
    settings.chosen_model.check(len(source.dataset.x))
    points = sets.assign_all(source.dataset.x, source.dataset.t, settings, source.dataset.about)
    state = State(source, points, Limits((0, 1), (0, 1)), settings)
    return state._replace(extent=state.snug_limits)


def _untied(settings: Settings, data: str) -> Settings:
    # Away from the generator, no control shows the seed that it shares with the test set.
    keys = TIED_TO_DATA if data == GENERATED else (*TIED_TO_DATA, "data_seed")
    return settings._replace(**{key: getattr(defaults(data), key) for key in keys})


def _test_set(settings: Settings) -> tuple[int, int] | None:
    """What decides which points are in the test set."""
    return None if settings.test == "off" else (settings.data_seed, settings.test_set)


def values_of(fields: Mapping[str, str]) -> dict[str, Value]:
    """The values that text spells, by key."""
    own: dict[str, Value] = {"family_index": int(fields[FAMILY_INDEX])} if FAMILY_INDEX in fields else {}
    return {FIELDS[name].key: read(name, text) for name, text in fields.items() if name != FAMILY_INDEX} | own
