"""The files that the loader downloads."""

import json
import marshal
import struct
import tempfile
from collections.abc import Mapping
from compression import zstd
from pathlib import Path

from . import HERE, compiler
from .cache import cached
from .fetch import node_modules, run, wheels
from .imports import module_name
from .modules import STARTERS, for_users, needed_by, reachable, within
from .patches import EMSCRIPTEN, PYODIDE, PYSCRIPT, ZSTD, patched, without_unused_exports

PYC_HEADER = 16


def interpreter() -> dict[str, bytes]:
    pyodide = node_modules() / "pyodide"
    (pyscript,) = (node_modules() / "@pyscript/core/dist").glob("core-*.js")
    loader, emscripten = ((pyodide / name).read_text("utf-8") for name in ("pyodide.mjs", "pyodide.asm.mjs"))
    emscripten = without_unused_exports(emscripten, loader)
    # Named .js, because some servers send .mjs as plain text.
    return {
        "pyscript.js": patched(pyscript.read_text("utf-8"), PYSCRIPT),
        "pyodide.js": patched(loader, PYODIDE),
        "emscripten.js": patched(emscripten, EMSCRIPTEN),
        "zstd.js": patched((node_modules() / "zstddec/dist/zstddec.mjs").read_text("utf-8"), ZSTD),
        "python.bin": _trimmed(f"{emscripten}\n{loader}"),
    }


def _trimmed(scripts: str) -> bytes:
    """The interpreter, with only what those scripts and the wheels' shared libraries can call."""
    libraries = {path.name: path.read_bytes() for path in sorted(wheels().rglob("*.so"))}
    users, tool = {"scripts.js": scripts.encode(), **libraries}, HERE / "trim.mjs"

    def trim(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in users.items():
                Path(scratch, name).write_bytes(content)
            run("node", tool, node_modules(), scratch, folder / "wasm")

    inputs = [node_modules().parent.name.encode(), tool.read_bytes(), *users.values()]
    return (cached("trimmed", inputs, trim) / "wasm").read_bytes()


def module_groups(
    on_demand: Mapping[str, list[str]], library: compiler.Compiled
) -> dict[str, dict[str, bytes]]:
    """Python modules in the order that they are needed: `stdlib`, `numpy`, `lab`, then those on demand."""
    sources = compiler.product_sources()
    product = compiler.product(sources)
    later = [package for packages in on_demand.values() for package in packages]
    at_once = [path for path in product.imports if path != STARTERS and not within(module_name(path), later)]
    needed = needed_by(sources, product, at_once)
    first = reachable(library, needed, skip=later)
    groups = {
        "stdlib": {path: first[path] for path in first if not path.startswith("numpy/")},
        "numpy": {path: first[path] for path in first if path.startswith("numpy/")},
        "lab": product.files,
    }
    # The user may choose any codec, and so may the library that decodes text.
    codecs = [module_name(path) for path in library.files if path.startswith("encodings/")]
    for name, packages in on_demand.items():
        ours = [path for path in product.imports if within(module_name(path), packages)]
        roots = [
            *(module for module in needed if within(module, packages)),
            *needed_by(sources, product, ours),
        ]
        files = reachable(library, roots + codecs if "charset_normalizer" in packages else roots)
        groups[name] = {path: files[path] for path in files if path not in first}
    files = reachable(library, for_users(library, sources))
    return groups | {"code": {path: files[path] for path in files if path not in first}}


def bundled(name: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """`files`, with their bytecode joined into one, which bundles.py reads. It is laid out like a pack."""
    # Python imports these before it can read a bundle.
    early = ("encodings/", *compiler.FIRST_RUN)
    code = {
        path: content[PYC_HEADER:]
        for path, content in files.items()
        if path.endswith(".pyc") and not path.startswith(early)
    }
    index = marshal.dumps([(module_name(path), path, len(content)) for path, content in code.items()], 2)
    bundle = b"".join([struct.pack("<I", len(index)), index, *code.values()])
    return {path: files[path] for path in files if path not in code} | {f"arrivals/{name}": bundle}


def pack(files: Mapping[str, bytes]) -> bytes:
    """The length of an index, the index of paths and sizes as JSON, then the files.

    The browser takes this apart far faster than Python opens a zip.
    """
    index = json.dumps([[path, len(content)] for path, content in files.items()]).encode()
    return b"".join([struct.pack("<I", len(index)), index, *files.values()])


def compressed(content: bytes) -> bytes:
    """A fifth smaller than with gzip, which is all that a host such as GitHub Pages offers."""

    def write(folder: Path) -> None:
        setting = zstd.CompressionParameter
        options = {setting.compression_level: 19, setting.checksum_flag: 1}
        (folder / "bin").write_bytes(zstd.compress(content, options=options))

    return (cached("zstd", [content], write) / "bin").read_bytes()
