"""A whole state as text: in a link's hash, in an element's attributes, or in a saved lab.

All three hold the same fields, which docs/attributes.md describes. What one release wrote, every later
release must open: tests/fixtures holds examples, and a change of meaning needs a new `VERSION`.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from ..dataset import Dataset, InputError
from . import actions, edits, packing, reveals, sets
from .kinds import written
from .settings import FIELDS, no_such_setting
from .state import OWN, State

VERSION = 3
# Mail and chat programs cut longer links.
LONGEST_LINK = 16_000
# No more points than this fit in a link unless they are very regular, so packing them is not even tried.
MOST_LINKED_POINTS = 5_000
SAVED_FORMAT = "overfit-lab"


def fields_of(state: State) -> dict[str, str]:
    """The fields that restore `state`."""
    fields = format_settings(state)
    own = state.source.dataset if state.source.name == OWN else None
    edited = state if _is_edited(state) else None
    if own or edited or state.pin:
        fields["packed"] = packing.pack(own, edited, state.pin)
    return fields


def format_settings(state: State) -> dict[str, str]:
    """Every field of `state` except `packed`. Settings at their default are left out."""
    name, settings = state.source.name, state.settings
    if settings.family:
        raise InputError(
            f"{settings.family.model.title} exists only in the Python program that made it, so no link, "
            "saved lab or script can hold it. Choose a built-in model first."
        )
    usual, fields = actions.defaults(name), {"v": str(VERSION), "data": name}
    for field, (key, _) in FIELDS.items():
        if (value := settings.value(key)) != usual.value(key):
            fields[field] = written(value)
    if settings.max_order < usual.max_order:
        fields["order"] = str(settings.order)
    return fields


def restore(fields: Mapping[str, str], dataset: Dataset | None = None) -> State:
    """The state that `fields` describe, on `dataset` if the points came from elsewhere."""
    version, name = _version(fields), _get_data_name(fields)
    own, edited, cleared, pin = packing.unpack(fields["packed"]) if "packed" in fields else packing.Unpacked()
    if name == OWN and not (own or dataset):
        raise InputError("Its points are missing.")
    values = actions.values_of(migrate_settings(fields))
    state = actions.build_state(own or dataset or name, values)._replace(pin=pin)
    if edited is None:
        return reveals.record_digest(state)
    points, extent = edited
    if version == 1:  # It kept each point's set, but not which of them were swapped by hand.
        unswapped = sets.assign_validation_set(points, state.settings, state.about)
        points = replace(points, swapped=points.held_out != unswapped.held_out)
    return reveals.record_digest(
        edits.settle(state._replace(points=points, extent=extent, cleared=cleared), None)
    )


def migrate_settings(fields: Mapping[str, str]) -> dict[str, str]:
    """The settings among `fields`, with the defaults of their format written out where those have changed."""
    version, defaults = _version(fields), {}
    if version <= 2:
        is_centred = version == 1 or _get_data_name(fields) in ("cubic201", "us_census")
        defaults = {"cv-scheme": "shuffled", "split": "centre" if is_centred else "random"}
    if version == 1 and "ln-lambda" in fields:  # Its Resample took no penalty.
        defaults["penalty"] = "none"
    return defaults | {name: text for name, text in fields.items() if name in FIELDS}


def _get_data_name(fields: Mapping[str, str]) -> str:
    return fields.get("data", "sine10").strip().lower()


def _version(fields: Mapping[str, str]) -> int:
    text = fields.get("v", str(VERSION))
    if not (text.isascii() and text.isdecimal() and text.strip("0")):
        raise InputError("Its format version is damaged.")
    if (version := int(text[:9])) > VERSION:
        raise InputError(
            f"It was made by a newer Overfit Lab (format {version}; this one reads up to {VERSION})."
        )
    return version


def link(state: State) -> str | None:
    """The hash, without its #, that restores `state`; or None where the points are too many for a link."""
    if state.source.name == OWN and len(state.source.dataset.x) > MOST_LINKED_POINTS:
        return None
    if len(state.points.x) > MOST_LINKED_POINTS and (state.source.name == OWN or _is_edited(state)):
        return None
    text = urlencode(fields_of(state))
    return text if len(text) <= LONGEST_LINK else None


def link_fields(text: str) -> dict[str, str]:
    """The fields in a hash."""
    if len(text) > LONGEST_LINK + 1:
        raise InputError(f"It is longer than the limit of {LONGEST_LINK:,} characters.")
    pairs = parse_qsl(text.removeprefix("#"), keep_blank_values=True)
    return {name.lower(): value for name, value in pairs}


def follow(text: str) -> State:
    """The state in a hash."""
    try:
        fields = link_fields(text)
        _version(fields)
        if "stored" in fields:
            raise InputError("Its points are kept only in the browser that made it. Save the lab there.")
        if unknown := sorted(fields.keys() - FIELDS.keys() - {"v", "data", "packed"}):
            raise no_such_setting(unknown[0])
        return restore(fields)
    except InputError as error:
        raise InputError(f"This link cannot be opened. {error}") from None


def saved(state: State) -> str:
    """The text of a saved lab."""
    return json.dumps({"format": SAVED_FORMAT, **fields_of(state)}, indent=1) + "\n"


def is_saved(content: bytes | str) -> bool:
    opening = content[:200] if isinstance(content, bytes) else content[:200].encode(errors="replace")
    return b"{" in opening[:8] and f'"{SAVED_FORMAT}"'.encode() in opening


def reopen(content: bytes | str) -> State:
    """The state in a saved lab."""
    try:
        fields = json.loads(content)
        return restore({name: str(value) for name, value in fields.items()})
    except InputError as error:
        raise InputError(f"This saved lab cannot be opened. {error}") from None
    except ValueError, AttributeError, RecursionError:
        raise InputError("This saved lab cannot be opened. The file is damaged or cut short.") from None


def _is_edited(state: State) -> bool:
    return actions.reset(state) is not state
