"""What was fixed when the test set was revealed. Its error is fair only to a choice made before then."""

import zlib

import numpy as np
from numpy.typing import NDArray

from ..models import MODELS
from .schemes import resolve_scheme
from .state import State

# Each test set is a fifth of the points, so the sixth is the first again.
DISTINCT_TEST_SET_COUNT = 5


def record_digest(state: State) -> State:
    """`state`, with the digest of a reveal that has none yet."""
    settings = state.settings
    if settings.test != "revealed" or settings.revealed_digest:
        return state
    digest = f"{_compute_fit_digest(state)}-{_compute_selection_digest(state)}"
    return state._replace(settings=settings._replace(revealed_digest=digest))


def is_choice_independent(state: State) -> bool:
    """Whether the chosen level, its options and its points were all fixed before the test set was seen."""
    return state.settings.revealed_at == state.settings.format_choice() and _is_fit_unchanged(state)


def is_winner_independent(state: State) -> bool:
    """The same for the winner of a comparison, which also depends on the folds."""
    digest = state.settings.revealed_digest or ""
    return _is_fit_unchanged(state) and digest.endswith(_compute_selection_digest(state))


def _is_fit_unchanged(state: State) -> bool:
    settings = state.settings
    is_forward = resolve_scheme(settings.cv_scheme, state.points.x, state.about) == "forward"
    is_reused = settings.test_set > (1 if is_forward else DISTINCT_TEST_SET_COUNT)
    return not is_reused and (settings.revealed_digest or "").startswith(_compute_fit_digest(state))


@np.errstate(over="ignore")
def _compute_fit_digest(state: State) -> str:
    """In single precision, because generated points can differ in their last bit between platforms."""
    settings, points = state.settings, state.points
    values = np.array([points.x[~points.sealed], points.t[~points.sealed]])
    options = [
        settings.value(option.key)
        for model in MODELS.values()
        for option in model.options
        if option.key != "max_order"
    ]
    content = (values - values[:, :1]).astype("<f4").tobytes() + repr((options, settings.code)).encode()
    return f"{zlib.crc32(content):08x}"


def _compute_selection_digest(state: State) -> str:
    settings = state.settings
    content = repr((settings.folds, settings.seed, settings.cv_scheme, settings.max_order))
    return f"{zlib.crc32(content.encode()):08x}"


class RevealLog:
    """The test points that one user has seen. It outlasts Undo, Back and loading the same data again."""

    def __init__(self) -> None:
        self._records: dict[bytes, tuple[str | None, str | None]] = {}
        """From the bytes of a test set's points to its `revealed_at` and `revealed_digest`."""

    def apply(self, previous: State, state: State) -> State:
        """`state`, which follows `previous`, marked as revealed before if it seals a point that was seen."""
        old, new = previous.settings, state.settings
        if (old.test, old.revealed_at) == (
            new.test,
            new.revealed_at,
        ) and previous.points.sealed is state.points.sealed:
            return state
        if old.test == "revealed":
            self._records.setdefault(
                _get_test_points(previous).tobytes(), (old.revealed_at, old.revealed_digest)
            )
        if new.test == "sealed" and new.revealed_at is None and not new.hiding:
            for seen, (choice, digest) in self._records.items():
                if not set(_get_test_points(state).tolist()).isdisjoint(
                    np.frombuffer(seen, complex).tolist()
                ):
                    return state._replace(settings=new._replace(revealed_at=choice, revealed_digest=digest))
        return state


def _get_test_points(state: State) -> NDArray[np.complex128]:
    """Each point as the one number x + it, for set operations."""
    points = state.points
    return np.asarray(points.x[points.sealed] + 1j * points.t[points.sealed])
