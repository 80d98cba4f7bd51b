"""JSON, and lists as Python, numpy, R, MATLAB or Desmos print them."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ..dataset import MAX_POINTS, InputError
from ..work import Work, pausable
from .grid import FAULTY, MAX_COLUMNS, TEXT, Grid, Row, is_value, kind_of, too_many_points
from .shapes import BATCH, cell_text, plain

# What a language writes around its numbers, and LaTeX around its brackets.
_WRAPPING = r"(?<=[\]),;]) {1,40}[#%] .*|\\left|\\right|\\ "
_WRAPPING += r"|,?\s{0,40}(?:dtype|shape)=(?:\([\d, ]*\)|[\w.'<]+)"
_SCALAR = r"\b(?:np|numpy)\.[a-z]+\d*\(([^()\[\]]*)\)"
_GROUP = r"[(\[{]([^()\[\]{}]*)[)\]}]"
_NAMED = r"([^\W\d][\w.]{0,99})['\"]?\s?(?:=|<-|:)\s*(?:[\w.]{0,20}\()?\s*c?$"
_FIRST_LIST = r"(?m)^[^\d\n]{0,80}(?:\w{1,20}\}? ?(?:=|<-)[^\d\n]{0,20})?[(\[{]\s*['\"]?[-+.]?\d"
_LOOSE_NUMBER = r"(?<![\w.])\d"


@pausable
def read_lists(text: str) -> Work[Grid | None]:
    """None if the text is not made of lists."""
    if text.lstrip()[:1] in ("[", "{") and (rows := _json_rows(text)) is not None:
        settings = re.findall(r'"[^"]{0,40}": ?"?-[\d.]+', text[:2000].partition('"data"')[0])
        return _grid(rows, "\n".join(settings))
    if re.search(r"(?m)^\s*(?:\[1\] |\w+ =\n\n)", text[:2000]) and (printed := _console(text)):
        return _grid(printed)
    start = re.sub(_SCALAR, r"\1", re.sub(_WRAPPING, "", plain(text[:4000])))
    if not re.search(_FIRST_LIST, start):
        return None
    text = re.sub(r"_\{(\w+)\}", r"_\1", re.sub(_SCALAR, r"\1", re.sub(_WRAPPING, "", plain(text))))
    names, rows, end = list[str](), list[Row](), 0
    for count, match in enumerate(re.finditer(_GROUP, text)):
        before, end = text[end : match.start()], match.end()
        # A title may stand above the lists. Any other number outside them makes this a table with brackets.
        if re.search(_LOOSE_NUMBER, before if rows else before.rpartition("\n")[2]):
            return None
        found = _items(match[1], round_brackets=match[0][0] == "(")
        if found and any(map(is_value, found[0][:9])):
            named = len(before) > 1 and re.search(_NAMED, before[-200:])
            names.append(named[1] if named else "")
            rows += found
        if count % (BATCH // 8) == 0:
            yield end / len(text)
    inside, outside = sum(map(len, rows)), len(re.findall(r"\d+", re.sub(_GROUP, "", text)))
    if inside <= max(len(rows), outside) or re.search(_LOOSE_NUMBER, text[end:].partition("\n")[0]):
        return None
    if any("..." in row for row in rows) or re.search(r"\]\s*,?\s*\.\.\.", text):
        raise InputError("This list was printed with “...” in place of some values. Print it in full.")
    named_series = all(names) and len(names) == len(rows) and (len(rows) < 3 or len(rows[0]) > 2)
    return _grid(_side_by_side(names, rows) if named_series else rows)


def _grid(rows: list[Row], notes: str = "") -> Grid:
    if len(rows) > MAX_POINTS + 1 or max(map(len, rows), default=0) > MAX_POINTS + 1:
        raise too_many_points()
    rows = [row for row in rows if any(row)]
    return Grid(rows, range(1, len(rows) + 1), notes=notes)


def _items(inside: str, round_brackets: bool) -> list[Row]:
    """The rows between two brackets. MATLAB ends each with a semicolon or a new line."""
    if round_brackets and re.search("[;|]", inside):  # As in (1,5; 2,5).
        return [tuple(item.strip() for item in re.split("[;|]", inside))]
    lines = inside.split(";")
    if len(lines) == 1 and "\n" in inside and not re.search(r",\s*\n", inside):
        widths = {len(line.split()) for line in inside.strip().split("\n")}
        lines = inside.split("\n") if widths in ({2}, {3}) else lines
    separator = "," if "," in inside else None
    rows = [tuple(map(_item, line.strip(", \t\n").split(separator))) for line in lines if line.strip()]
    return [tuple(row[0] for row in rows)] if all(len(row) == 1 for row in rows) else rows


def _item(text: str) -> str:
    """R writes whole numbers with an L."""
    text = text.strip("'\" \t\n")
    return text[:-1] if text[-1:] == "L" and text[:-1].isdigit() else text


def _side_by_side(names: list[str], series: list[Row]) -> list[Row]:
    if len(series) == 2 and len(series[0]) != len(series[1]):
        raise InputError(f"One list has {len(series[0]):,} values, but the other has {len(series[1]):,}.")
    return [tuple(names)] * any(names) + list(zip_longest(*series, fillvalue=""))


def _console(text: str) -> list[Row]:
    """Variables as R and MATLAB show them, with long rows wrapped, and with MATLAB's common factor."""
    variables: list[tuple[str, list[list[str]]]] = []
    name, factor, row = "", "", 0
    for line in map(str.strip, text.split("\n")):
        if heading := re.fullmatch(r"(?:>+ ?|\$)?(?!NaN|NA\b)([^\W\d][\w.$]*)(?: =)?", line):
            name, factor, row = heading[1], "", -1
        elif scale := re.fullmatch(r"1\.0+(e[-+]\d+) \*", line):
            factor = scale[1]
        elif line.startswith("Column"):
            row = min(row, 0)
        elif line and not line.startswith(">"):
            place = re.match(r"\[(\d+)\]", line)
            cells = [cell.strip('"') for cell in line[place.end() if place else 0 :].split()]
            if kind_of(cells[0] if cells else "?") in (TEXT, FAULTY):
                return []
            if row < 0 or not variables or (place and place[1] == "1"):
                variables.append((name, []))
                name, row = "", 0
            matrix, row = variables[-1][1], 0 if place else row
            matrix += [[]] * (row == len(matrix))
            matrix[row] += [cell + factor if is_value(cell) else cell for cell in cells]
            row += 1
    if len(variables) == 1 and len(variables[0][1]) > 1 and len(variables[0][1][0]) > 1:
        return list(map(tuple, variables[0][1]))
    series = [tuple(cell for cells in matrix for cell in cells) for _, matrix in variables]
    return _side_by_side([name for name, _ in variables], series)


def _json_rows(text: str) -> list[Row] | None:
    """The largest table in a JSON document, in a document on each line, or in Python's dictionaries."""
    for document in _as_json(text):
        try:
            return _largest(json.loads(document))
        except (ValueError, RecursionError) as error:
            if isinstance(error, InputError):
                raise
    if re.match(r'[\s\[]*\{\s*"', text):
        raise InputError("This looks like JSON, but it is damaged or cut short.")
    return None


def _as_json(text: str) -> Iterator[str]:
    yield text
    yield "[" + ",".join(filter(str.strip, text.split("\n"))) + "]"
    if ":" in text:
        text = re.sub(r"(?<=[{,])\s*(-?[\d.]+):", r'"\1":', re.sub(_SCALAR, r"\1", text))
        yield re.sub(r"\b(?:None|nan|True|False)\b", "null", text).replace("'", '"')


def _largest(node: Any) -> list[Row]:
    if not isinstance(node, dict | list) or not node:
        return []
    keys, items = (list(node), list(node.values())) if isinstance(node, dict) else ([], node)
    own: list[Row] = []
    if keys and is_value(keys[0]):  # A year or a date is the key to each value or record.
        records = [item if isinstance(item, dict) else {"value": item} for item in items]
        own = _records([{"key": key} | record for key, record in zip(keys, records, strict=True)])
    elif isinstance(node, dict):
        own = _columns(node)
    elif all(isinstance(item, dict) for item in items):
        own = _records(items)
    elif all(map(_is_flat, items)):
        own = [tuple(map(cell_text, item)) for item in items]
    elif _is_flat(items):
        own = [(cell_text(item),) for item in items]
    tables = [own, *map(_largest, items[:20])]
    best = max(tables, key=lambda rows: sum(map(is_value, rows[-1][:50])) * len(rows) if rows else 0)
    titles = node.get("columns", []) if isinstance(node, dict) else []
    named = best and best is not own and _is_flat(titles) and len(titles) == len(best[0])
    return [tuple(map(cell_text, titles)), *best] if named else best


def _is_flat(node: Any) -> bool:
    return isinstance(node, list) and not any(isinstance(item, dict | list) for item in node)


def _columns(node: dict[str, Any]) -> list[Row]:
    """Lists under names. pandas writes each as an object, with the row's number as the key."""
    lists = {
        name: list(item.values()) if isinstance(item, dict) and next(iter(item), "").isdigit() else item
        for name, item in node.items()
    }
    lists = {name: item for name, item in lists.items() if _is_flat(item) and name != "columns"}
    longest = max(map(len, lists.values()), default=0)
    kept = {name: item for name, item in lists.items() if 2 * len(item) > longest}
    return _side_by_side(list(map(cell_text, kept)), [tuple(map(cell_text, item)) for item in kept.values()])


def _records(records: list[dict[str, Any]]) -> list[Row]:
    flat = list(map(_flattened, records))
    names = list(dict.fromkeys(name for record in flat for name in record))
    if len(names) > MAX_COLUMNS or len(names) * len(flat) > 50 * MAX_POINTS:
        raise InputError(f"The records have {len(names):,} different fields, which is too many.")
    return [tuple(map(cell_text, row)) for row in (names, *(map(record.get, names) for record in flat))]


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{key}": inner for key, inner in _flattened(value).items()}
        elif not isinstance(value, list):
            flat[name] = value
    return flat
