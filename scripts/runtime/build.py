"""Fills a folder with the parts from which `overfitlab.site` makes the site, with no further need of Node."""

import gzip
import json
import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import EDITOR, HERE, ROOT
from .assets import compressed, interpreter, pack
from .cache import cached, digest
from .fetch import node_modules, run
from .licences import licences

AS_THEY_ARE = [
    "frame.html",
    "icon.svg",
    "opening.js",
    "page.css",
    "page.js",
    "stills.js",
    "theme.js",
    "service-worker.js",
    "widget.css",
]


def configuration() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyscript.toml").read_text(encoding="utf-8"))


def build(target: Path, groups: Mapping[str, Mapping[str, bytes]]) -> None:
    """`groups` holds the Python files of each pack, as `assets.module_groups` chooses them."""
    (target / "assets").mkdir(parents=True, exist_ok=True)
    listing = {}
    packs = {f"{name}.bin": pack(groups[name]) for name in groups}
    scripts = {"editor.js": _bundle("editor.js"), "sandbox.js": _bundle("sandbox/index.js")}
    for name, whole in (interpreter() | packs | scripts).items():
        content = compressed(whole) if name.endswith(".bin") else whole
        path = f"assets/{Path(name).stem}.{digest([content])}{Path(name).suffix}"
        (target / path).write_bytes(content)
        sent = len(content) if name.endswith(".bin") else _gzipped_size(content)
        listing[name] = {"path": path, "size": len(content), "sent": sent, "whole": len(whole)}

    lock = json.loads((node_modules() / "pyodide" / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    manifest = target / "manifest.json"
    manifest.write_text(json.dumps({"assets": listing, "config": configuration(), "lock": lock}))
    (target / "embed.js").write_bytes(_bundle("embed.js", manifest))
    (target / "licences.txt").write_bytes(licences())
    shutil.copy(ROOT / "index.html", target)
    for name in AS_THEY_ARE:
        shutil.copy(ROOT / "static" / name, target)


def _bundle(script: str, manifest: Path | str = "") -> bytes:
    entry = ROOT / "static" / script
    return run("node", HERE / "bundle.mjs", node_modules(), entry, manifest, node_modules(EDITOR)).encode()


def _gzipped_size(content: bytes) -> int:
    """A file's share of the progress bar."""

    def measure(folder: Path) -> None:
        (folder / "size").write_text(str(len(gzip.compress(content, 6))))

    return int((cached("size", [content], measure) / "size").read_text())
