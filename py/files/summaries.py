"""Rows of totals or averages. The numbers must confirm the label, since a company can be named Total."""

import re

import numpy as np

from ..arrays import Floats, Mask

_TOTAL = r"(?:grand |sub-?)?(?:totaa?l[est]?|sum(?:me|m?a)?|(?:ins)?gesamt(?:ergebnis|summe)?)|razem|celkem"
_TOTAL += r"|toplam|yhteensä|итого|всего|[合総总][計计]|합계"
_AVERAGE = r"mean|average|avg|median|mittel(?:wert)?|durchschnitt|moyenne|promedio|media|среднее|平均値?"
# These count only beside an average, as SD is also South Dakota.
_OTHER = r"st(?:d|andard)?\.? ?(?:dev|abw|err)\w*|écart.type|st?d|sem?|n|count|cv|(?:min|max|var|мин|макс)\w*"
_SUMMARY, _LABEL = f"{_TOTAL}|{_AVERAGE}", r"(?i)\s*(?:%s)\W{0,2}\s*"


def is_summary_word(cell: str, pattern: str = _SUMMARY) -> bool:
    return re.fullmatch(_LABEL % pattern, cell) is not None


def find_summaries(label_columns: list[list[str]], inputs: Floats, targets: Floats) -> tuple[Mask, list[int]]:
    """Which rows are summaries, and the indices of the other rows that resemble one."""
    words = set(filter(re.compile(_LABEL % _SUMMARY).fullmatch, set[str]().union(*label_columns)))
    labels = {index: cell for cells in label_columns for index, cell in enumerate(cells) if cell in words}
    named, is_summary = sorted(labels), np.zeros(len(targets), bool)
    totals = {index for index in named if is_summary_word(labels[index], _TOTAL)}
    # A total sums the whole table, the group above it or the group below it.
    records = np.nan_to_num(targets)
    records[named] = 0
    groups = np.diff(records.cumsum()[named], prepend=0, append=records.sum())
    for sums in records.sum(keepdims=True), groups[:-1], groups[1:]:
        is_summary[named] |= abs(targets[named] - sums) < 0.005 * abs(sums)
    is_summary[sorted(labels.keys() - totals)] = False

    start, last, statistic = len(targets), len(targets) - 1, f"{_SUMMARY}|{_OTHER}"
    while start > max(2, last - 10) and any(is_summary_word(c[start - 1], statistic) for c in label_columns):
        start -= 1
    x, t = (values[:start][~np.isnan(values[:start])] for values in (inputs, targets))
    for index in (index for index in named if index >= start and len(t)):
        if index in totals:  # A last total may include rows that the file omits.
            pairs = (x, inputs[index]), (t, targets[index])
            is_summary[index] |= any(total >= 0.995 * v.sum() > v.max(initial=0) for v, total in pairs)
        elif start < last or abs(targets[index] - t.mean()) <= t.std() / 4:
            is_summary[start:] = True
    # Two exact sums confirm a label in any language, or a blank one, but not the next of S1, S2 and S3.
    if (is_sum := _ends_in_sum(targets)) and _ends_in_sum(inputs):
        is_summary[last] |= any(c[-2].strip() and not re.search(r"\d", c[-1]) for c in label_columns)
    return is_summary, [index for index in named + [last] * is_sum if not is_summary[index]]


def _ends_in_sum(column: Floats) -> bool:
    values, last = column[:-1][~np.isnan(column[:-1])], column.item(-1)
    return bool(len(values) > 2 and last > values.max() > 0 and abs(values.sum() - last) < 1e-6 * last)
