"""Writes the site into a folder that may hold other things."""

import json
from hashlib import sha256
from pathlib import Path

from ..dataset import InputError

RECORD = ".overfitlab.json"


def write(files: dict[str, bytes], folder: Path) -> None:
    """Replaces an earlier build. Any file that no build wrote, or that was edited since, is left alone."""
    earlier = _untouched_since_written(folder)
    for name, content in files.items():
        path = folder / name
        if path.exists() and name not in earlier and _digest(path.read_bytes()) != _digest(content):
            raise InputError(
                f"{path} is not from an earlier build, or has been edited. Move it, or choose another folder."
            )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in earlier - files.keys():
        (folder / name).unlink()
    record = {name: _digest(content) for name, content in files.items()}
    (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")


def _untouched_since_written(folder: Path) -> set[str]:
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except FileNotFoundError, TypeError, ValueError:
        return set()
    inside = [name for name in record if (folder / name).resolve().is_relative_to(folder.resolve())]
    present = [name for name in inside if (folder / name).is_file()]
    return {name for name in present if _digest((folder / name).read_bytes()) == record[name]}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
