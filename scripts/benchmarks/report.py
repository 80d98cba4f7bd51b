"""What every benchmark shares: a fair way to time two things, and the table of results."""

import statistics
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass

HEADER = "| What | Ours | Against | Figure | Goal | Met |\n|---|---|---|---|---|---|"
# What still counts as "about ten times".
ABOUT_TENFOLD = 11


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no goal, or where nothing could be measured."""

    what: str
    ours: str
    against: str
    figure: str
    goal: str
    met: bool | None

    def markdown(self) -> str:
        verdict = {True: "yes", False: "**no**", None: "–"}[self.met]
        return f"| {' | '.join([self.what, self.ours, self.against, self.figure, self.goal, verdict])} |"


def side_by_side(
    ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 9, burst: float = 0.05
) -> tuple[float, float]:
    """The median seconds per call of each, from `rounds` turns of about `burst` seconds.

    The two take turns, so that a change in the machine's load falls on both alike.
    """
    timers = [timeit.Timer(ours), timeit.Timer(theirs)]
    for timer in timers:
        timer.timeit(1)  # The first call pays for imports and cold caches.
    calls = [max(1, round(burst / timer.timeit(1))) for timer in timers]
    turns = [[timer.timeit(n) / n for timer, n in zip(timers, calls, strict=True)] for _ in range(rounds)]
    return statistics.median(turn[0] for turn in turns), statistics.median(turn[1] for turn in turns)


def duration(seconds: float) -> str:
    """A time to three digits, in a unit that suits it."""
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def speed_up(what: str, ours: float, rival: str, theirs: float, goal: float | None = None) -> Row:
    """The row for two times in seconds, where ours should be `goal` times faster."""
    ratio = theirs / ours
    figure = f"{ratio:,.1f}x faster" if ratio >= 1 else f"{1 / ratio:,.1f}x slower"
    wanted, met = ("–", None) if goal is None else (f"{goal:g}x faster", ratio >= goal)
    return Row(what, duration(ours), f"{rival}: {duration(theirs)}", figure, wanted, met)


def growth(what: str, large: float, tenth: float, most: float = ABOUT_TENFOLD) -> Row:
    """The row for the seconds that a job takes, and that it takes on a tenth of the points."""
    figure, goal = f"{large / tenth:.1f}x the time", "about 10x" if most == ABOUT_TENFOLD else f"{most:g}x"
    return Row(what, duration(large), f"a tenth: {duration(tenth)}", figure, goal, large <= most * tenth)


def saving(what: str, with_it: Sequence[float], without: Sequence[float]) -> Row:
    """What something saves, from pairs of times in seconds."""
    low, middle, high = statistics.quantiles(1000 * (a - b) for a, b in zip(without, with_it, strict=True))
    figure = f"saves {middle:.0f} ms (quartiles {low:.0f}, {high:.0f})"
    return Row(
        what,
        duration(statistics.median(with_it)),
        f"without: {duration(statistics.median(without))}",
        figure,
        "–",
        None,
    )
