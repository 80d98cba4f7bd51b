"""What the settings `cv-scheme` and `split` mean when they are left at `auto`."""

import re
from typing import cast

import numpy as np

from ..arrays import Floats
from ..dataset import About
from ..splitters import Scheme
from .settings import Settings

CALENDAR_YEARS = 1500, 2200
# A title such as "Year" allows earlier years too.
TITLED_CALENDAR_YEARS = 1000, 2200
# The intervals, in years, at which a series with any other title must be sampled.
SAMPLING_INTERVALS = np.array([1 / 12, 1 / 4, 1 / 2, 1, 2, 4, 5, 10])
# Under such a title, plain numbers are dates too, such as a spreadsheet's serial days or Unix seconds.
_DATE_TITLE = re.compile(r"(?:\w+[ _])?(?:date|datetime|datum|fecha|timestamp)")
_YEAR_TITLE = re.compile(
    r"(?<![a-z])(years?|yr|fy|date|jahr|année|annee|año|ano|anno|jaar|år|rok)(?![a-z])|год|年"
)


def resolve_scheme(setting: str | None, x: Floats, about: About) -> Scheme:
    """The `cv-scheme` setting, or for None: forward for dates and calendar years, grouped if x repeats."""
    if setting is not None:
        return cast(Scheme, setting)
    if about.time or _DATE_TITLE.fullmatch(about.x_title.strip().lower()):
        return "forward"
    inputs = x if (x[1:] >= x[:-1]).all() else np.sort(x)
    if not about.recipe and _are_calendar_years(inputs, about.x_title):
        return "forward"
    return "grouped" if np.count_nonzero(inputs[1:] == inputs[:-1]) else "shuffled"


def resolve_split(settings: Settings, scheme: Scheme) -> str:
    return settings.split or ("forward" if scheme == "forward" else "random")


def _are_calendar_years(sorted_x: Floats, title: str) -> bool:
    """Both tests are of most of the inputs, so that a dragged or mistyped one does not change the scheme."""
    is_titled = _YEAR_TITLE.search(title.lower()) is not None
    start, stop = sorted_x.searchsorted(TITLED_CALENDAR_YEARS if is_titled else CALENDAR_YEARS).tolist()
    if stop - start <= 0.8 * len(sorted_x):
        return False
    if is_titled:
        return True
    intervals = np.diff(sorted_x[start:stop])
    intervals = intervals[intervals > 0]
    # Months in decimal years vary in length, and are often rounded to two places.
    tolerances = np.where(SAMPLING_INTERVALS < 1, 0.011, 1e-9)
    matches = (abs(intervals[:, None] - SAMPLING_INTERVALS) <= tolerances).sum(axis=0)
    return bool(2 * matches.max() > len(intervals))
