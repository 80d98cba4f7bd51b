"""A lab that is too large for a link, as one snapshot of its loaded data and a journal of later changes.

    #stored=KEY&edits=TOKEN.TOKEN&v=2&data=own&order=7

The record `KEY` is a JSON object of link fields. A token is a delta, or `~HASH` for the record `KEY/HASH`,
which holds a segment of consecutive deltas. Records are immutable, so an address always opens the same lab.

A delta is unpadded base64url of a zlib stream: one line of JSON that maps each changed column to
[prefix_size, suffix_size, inserted_size] in bytes, then the inserted bytes. The columns are:

    x, t      little-endian doubles
    sealed    a byte for each point: 1 if it is in the test set
    sets      a byte for each point: 1 if it is in the validation set, plus 2 if swapped by hand
    extent    four doubles, or empty if the points are unedited
    metadata  a JSON object: the fields that are too long for the address, `pin` and `cleared`

Inserted bytes of `sealed` and `sets` are XORed with those at the same offset, so sparse changes compress.
"""

import base64
import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..dataset import MAX_POINTS, InputError, check_points
from . import links, packing
from .limits import Limits, is_range
from .state import OWN, Points, Source, State

type Column = NDArray[np.unsignedinteger[Any]]

MASK_COLUMNS = ("sealed", "sets")
MAX_FIELD_LENGTH = 200
# A longer segment moves from the address into a record.
MAX_INLINE_LENGTH = 2_000
# Larger deltas are mostly measured values, which compress slowly and poorly.
MAX_COMPRESSED_SIZE = 2 * MAX_POINTS + 50_000
MAX_DELTA_SIZE = 18 * MAX_POINTS + 1_000_000


def hash_content(*parts: bytes | memoryview) -> str:
    """A storage key that is derived from the content, so that the value under it never changes."""
    from hashlib import sha256  # Deferred: start-up does not need it.

    digest = sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:24]


@dataclass(frozen=True)
class Segment:
    """Consecutive deltas, joined by dots."""

    text: str

    @property
    def is_inline(self) -> bool:
        return len(self.text) <= MAX_INLINE_LENGTH

    @cached_property
    def token(self) -> str:
        return self.text if self.is_inline else "~" + hash_content(self.text.encode())


class Revision(NamedTuple):
    """`columns` is the result of applying `segments` to the snapshot of `source`."""

    source: Source
    snapshot_key: str
    cleared: bool
    columns: Mapping[str, Column]
    segments: tuple[Segment, ...] = ()

    @property
    def records(self) -> dict[str, Segment | Source]:
        """What the address refers to, by storage key, with the snapshot first."""
        stored = [segment for segment in self.segments if not segment.is_inline]
        return {self.snapshot_key: self.source} | {f"{self.snapshot_key}/{s.token[1:]}": s for s in stored}


def format_record(record: Segment | Source) -> str:
    """Presets and generated data are rebuilt from the settings, so their snapshot is empty."""
    if isinstance(record, Segment):
        return record.text
    return json.dumps({"packed": packing.pack(record.dataset, None)} if record.name == OWN else {})


def list_record_keys(fields: Mapping[str, str]) -> list[str]:
    """The storage keys that the address with these `fields` refers to."""
    key, tokens = fields["stored"], fields.get("edits", "").split(".")
    return [key, *(f"{key}/{token[1:]}" for token in tokens if token.startswith("~"))]


class Journal:
    """Encodes each state as a delta from the previous one. Undo reuses the revision of its points."""

    def __init__(self) -> None:
        self._snapshot_keys: WeakKeyDictionary[Source, str] = WeakKeyDictionary()
        self._revisions: WeakKeyDictionary[Points, Revision] = WeakKeyDictionary()
        self._latest: Revision | None = None

    def record_state(self, state: State) -> tuple[str, Revision]:
        """Return the hash of the address of `state`, and the revision that it refers to."""
        fields = links.format_settings(state)
        metadata = {name: fields.pop(name) for name in list(fields) if len(fields[name]) > MAX_FIELD_LENGTH}
        metadata |= {"pin": packing.pack(None, None, state.pin)} if state.pin else {}
        metadata |= {"cleared": "on"} if state.cleared else {}

        parent = self._find_parent(state)
        columns = _encode_source(state.source) if _is_unedited(state) else _encode_points(state.points)
        columns["extent"] = _encode_doubles([] if _is_unedited(state) else [*state.extent.x, *state.extent.t])
        columns["metadata"] = np.frombuffer(json.dumps(metadata).encode() if metadata else b"", np.uint8)
        segments = _append_delta(parent.segments, _encode_delta(parent.columns, columns))
        revision = self._latest = self._revisions[state.points] = parent._replace(
            columns=columns, segments=segments
        )
        edits = {"edits": ".".join(segment.token for segment in segments)} if segments else {}
        return "#" + urlencode({"stored": revision.snapshot_key} | edits | fields), revision

    def restore_state(self, fields: Mapping[str, str], records: Mapping[str, str]) -> State:
        """The state of the address with these `fields`. `records` must hold all of `list_record_keys`."""
        key = fields["stored"]
        snapshot = json.loads(records[key])
        state = links.restore(snapshot | fields)
        # A snapshot from an earlier release may include edits, a pin or settings, and then is no base.
        if snapshot.keys() <= {"packed"} and _is_unedited_source(state) and not state.pin:
            self._snapshot_keys[state.source] = key
        if not fields.get("edits"):
            return state

        buffers = {name: bytearray(column) for name, column in _encode_source(state.source).items()}
        segments: tuple[Segment, ...] = ()
        try:
            for token in fields["edits"].split("."):
                for delta in records[f"{key}/{token[1:]}"].split(".") if token[0] == "~" else [token]:
                    _apply_delta(buffers, delta)
                    segments = _append_delta(segments, delta)
            columns: dict[str, Column] = {
                name: np.frombuffer(buffer, "<u8" if name in ("x", "t", "extent") else np.uint8)
                for name, buffer in buffers.items()
            }
            state = _decode_state(state, columns)
        except InputError:
            raise
        except ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, zlib.error:
            raise InputError("Its edits are damaged or cut short.") from None
        revision = Revision(state.source, key, state.cleared, columns, segments)
        self._latest = self._revisions[state.points] = revision
        return state

    def _find_parent(self, state: State) -> Revision:
        source = state.source
        for revision in self._revisions.get(state.points), None if _is_unedited(state) else self._latest:
            if revision and revision.source is source and revision.cleared == state.cleared:
                return revision
        if source not in self._snapshot_keys:
            self._snapshot_keys[source] = _hash_source(source)
        # After Clear the generator's settings may differ from `source`, so the delta must replace it all.
        columns = {} if state.cleared else _encode_source(source)
        return Revision(source, self._snapshot_keys[source], state.cleared, columns)


def _hash_source(source: Source) -> str:
    if source.name != OWN:
        return hash_content(b"{}")
    dataset = source.dataset
    x, t = _encode_doubles(dataset.x), _encode_doubles(dataset.t)
    return hash_content(ascii(dataset.about).encode(), x.data, t.data)


def _is_unedited_source(state: State) -> bool:
    return state.points.x is state.source.dataset.x and state.points.t is state.source.dataset.t


def _is_unedited(state: State) -> bool:
    """Whether the points follow from the source and the settings. False may be a false negative."""
    return _is_unedited_source(state) and not (state.points.sealed.any() or state.points.swapped.any())


def _encode_doubles(values: ArrayLike) -> Column:
    return np.ascontiguousarray(values, "<f8").view("<u8")


def _encode_source(source: Source) -> dict[str, Column]:
    zeros = np.zeros(len(source.dataset.x), np.uint8)
    x, t = _encode_doubles(source.dataset.x), _encode_doubles(source.dataset.t)
    return {"x": x, "t": t, "sealed": zeros, "sets": zeros, "extent": x[:0], "metadata": zeros[:0]}


def _encode_points(points: Points) -> dict[str, Column]:
    return {
        "x": _encode_doubles(points.x),
        "t": _encode_doubles(points.t),
        "sealed": points.sealed.astype(np.uint8),
        "sets": points.held_out.astype(np.uint8) | points.swapped.astype(np.uint8) << 1,
    }


def _decode_state(base: State, columns: Mapping[str, Column]) -> State:
    metadata = json.loads(columns["metadata"].tobytes() or b"{}")
    pin = packing.unpack(metadata["pin"]).pin if "pin" in metadata else None
    own_dataset = base.source.dataset if base.source.name == OWN else None
    state = links.restore(links.format_settings(base) | metadata, own_dataset)
    state = state._replace(source=base.source, pin=pin)
    if not len(columns["extent"]):
        return state
    x, t, sealed, flags = (
        columns["x"].view("<f8"),
        columns["t"].view("<f8"),
        columns["sealed"],
        columns["sets"],
    )
    check_points(x, t)
    x_min, x_max, t_min, t_max = columns["extent"].view("<f8").tolist()
    if not (len(x) == len(sealed) == len(flags) and is_range(x_min, x_max) and is_range(t_min, t_max)):
        raise ValueError("The columns differ in length, or the extent is empty.")
    points = Points(x, t, flags & 1 > 0, sealed > 0, flags & 2 > 0)
    extent = Limits((x_min, x_max), (t_min, t_max))
    return state._replace(points=points, extent=extent, cleared="cleared" in metadata)


def _encode_delta(old_columns: Mapping[str, Column], new_columns: Mapping[str, Column]) -> str:
    """One splice for each changed column, or "" if none has changed."""
    splices, insertions = {}, []
    for name, new in new_columns.items():
        old = old_columns.get(name, new[:0])
        prefix = _count_common_prefix(old, new)
        if name in old_columns and prefix == len(old) == len(new):
            continue
        suffix = _count_common_prefix(old[prefix:][::-1], new[prefix:][::-1])
        inserted = new[prefix : len(new) - suffix].tobytes()
        insertions.append(_xor_bytes(inserted, old[prefix:].tobytes()) if name in MASK_COLUMNS else inserted)
        splices[name] = [prefix * new.itemsize, suffix * new.itemsize, len(insertions[-1])]
    if not splices:
        return ""
    content = b"".join([json.dumps(splices, separators=(",", ":")).encode(), b"\n", *insertions])
    # Run-length matching suits masks, on which the default strategy is far slower.
    compressor = zlib.compressobj(1 if len(content) <= MAX_COMPRESSED_SIZE else 0, strategy=zlib.Z_RLE)
    stream = compressor.compress(content) + compressor.flush()
    return base64.urlsafe_b64encode(stream).decode().rstrip("=")


def _count_common_prefix(first: Column, second: Column) -> int:
    length = min(len(first), len(second))
    differs = first[:length] != second[:length]
    return int(differs.argmax()) if differs.any() else length


def _apply_delta(buffers: Mapping[str, bytearray], delta: str) -> None:
    decompressor = zlib.decompressobj()
    content = io.BytesIO(decompressor.decompress(base64.urlsafe_b64decode(delta + "=="), MAX_DELTA_SIZE))
    if not decompressor.eof:
        raise ValueError("The delta is truncated or exceeds MAX_DELTA_SIZE.")
    for name, (prefix_size, suffix_size, inserted_size) in json.loads(content.readline()).items():
        buffer, inserted = buffers[name], content.read(inserted_size)
        if name in MASK_COLUMNS:
            inserted = _xor_bytes(inserted, bytes(buffer[prefix_size : prefix_size + inserted_size]))
        buffer[prefix_size : len(buffer) - suffix_size] = inserted


def _xor_bytes(content: bytes, mask: bytes) -> bytes:
    """`mask` is truncated or zero-padded to the length of `content`."""
    padded_mask = mask[: len(content)].ljust(len(content), b"\0")
    return (np.frombuffer(content, np.uint8) ^ np.frombuffer(padded_mask, np.uint8)).tobytes()


def _append_delta(segments: tuple[Segment, ...], delta: str) -> tuple[Segment, ...]:
    if not delta:
        return segments
    if segments and segments[-1].is_inline:
        return *segments[:-1], Segment(f"{segments[-1].text}.{delta}")
    return *segments, Segment(delta)
