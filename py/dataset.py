"""Points, and what is known about them."""

from dataclasses import dataclass, field

from .arrays import Floats

MAX_POINTS = 200_000
LARGEST_X = 1e300
# Errors are sums of squared targets, which must neither overflow nor vanish.
LARGEST_T = 1e100
MIXED_ZONES = "mixed"
# Dates that have no year are placed in the first years of the calendar.
FIRST_REAL_YEAR = 100


class InputError(ValueError):
    """Something that a user gave us cannot be used. The message is a plain sentence that names the cause."""


@dataclass(frozen=True)
class Recipe:
    """How a synthetic sample is drawn. `synthetic.py` lists the names that each choice can take."""

    function: str = "sine"
    """A name, or a formula of x."""
    count: int = 10
    noise: float = 0.3
    noise_kind: str = "gaussian"
    spacing: str = "even"
    seed: int = 0
    x_range: tuple[float, float] = (0.0, 1.0)
    """Of a formula. A function with a name has its own."""


@dataclass(frozen=True)
class TimeAxis:
    """Says that x counts `unit`s (seconds, minutes, hours or days) since `origin`, an ISO 8601 moment.

    The origin is a bare time, such as 00:00:00, where the inputs are times of day with no date.
    """

    unit: str
    origin: str
    zone: str | None = None
    """The time zone of a typed time that has no offset: an IANA name, an offset such as +09:00, or
    MIXED_ZONES. None means the zone of `origin`."""


@dataclass(frozen=True)
class About:
    """What stays the same while the points are edited."""

    name: str
    x_title: str = "x"
    t_title: str = "t"
    description: str = ""
    time: TimeAxis | None = None
    recipe: Recipe | None = None
    """Present where the true function and the noise are known."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs `x` and targets `t`, each of shape (N,), in the order that they were given."""

    x: Floats
    t: Floats
    about: About = field(default=About("Your data"))


def check_sample_size(count: int) -> None:
    if not 1 <= count <= MAX_POINTS:
        raise InputError(f"A sample can have from 1 to {MAX_POINTS:,} points, not {count:,}.")


def check_scale(targets: Floats, called: str) -> None:
    """Refuse targets whose squares would all vanish."""
    if 0 < abs(targets).max(initial=0) < 1 / LARGEST_T:
        raise InputError(
            f"The {called} are all smaller than {1 / LARGEST_T:g}, too small to square. "
            "Give them in a smaller unit."
        )


def range_of(values: Floats) -> tuple[float, float]:
    """The extent of `values`, or a stand-in where they are too close to tell apart on an axis."""
    if not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    if low == high:
        margin = max(size / 2, 1e-290) if size else 1.0
    else:
        margin = max(size * 1e-15, 1e-304, (high - low) / 2) - (high - low) / 2
    return low - margin, high + margin


def check_points(x: Floats, t: Floats) -> None:
    """Refuse points that a lab cannot hold."""
    if x.ndim != 1 or x.shape != t.shape:
        raise InputError(f"x and t must be lists of the same length, not of shapes {x.shape} and {t.shape}.")
    if len(x) > MAX_POINTS:
        raise InputError(f"A lab holds at most {MAX_POINTS:,} points, not {len(x):,}.")
    for name, values, limit in (("x", x, LARGEST_X), ("t", t, LARGEST_T)):
        if len(wrong := values[~(abs(values) <= limit)]):
            found = f"{wrong[0]:g}" if wrong[0] == wrong[0] else "a missing value"
            raise InputError(f"Every {name} must be a number within ±{limit:g}, not {found}.")
