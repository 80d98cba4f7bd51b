"""Chooses the modules to ship: all that the product's import statements can reach, at any depth."""

import codecs
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from .compiler import Compiled
from .imports import module_name

# Its text is code for the sandbox, which has a pack of its own.
STARTERS = "overfitlab/programs/starters.py"
SANDBOX = "overfitlab/programs/worker.py"

# Imported by C code or by name, where no import statement shows it.
UNSEEN = """
    _pyodide._future_helper _pyodide.docs_argspec _pyodide.docstring _pyodide.jsbind
    pyodide._package_loader pyodide._run_js pyodide._state pyodide.code pyodide.ffi pyodide.webloop pyscript
    _pylong _strptime sitecustomize
    encodings.ascii encodings.cp437 encodings.latin_1 encodings.raw_unicode_escape encodings.unicode_escape
    encodings.utf_8 encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be encodings.utf_16_le
    numpy._core._dtype numpy._core._exceptions numpy._core._internal numpy._core._methods
"""

# The library turns to these only for jobs that a page never asks of it. One still ships if the product
# imports it, or if a module that ships cannot be imported without it.
LEFT_OUT = {
    "a terminal, debugger or test runner": """
        _pyrepl argparse asyncio.tools code difflib doctest getopt gettext optparse pdb pprint py_compile
        pydoc rlcompleter tracemalloc unittest numpy.testing numpy._core._multiarray_tests""",
    "a network, or other processes": """
        concurrent.futures.interpreter concurrent.futures.process ftplib http multiprocessing
        pyodide._nodesock_transport ssl urllib.error urllib.request""",
    "packages and files on disk": """
        bz2 email gzip importlib.metadata importlib.readers importlib.resources lzma shutil sysconfig tarfile
        tempfile zipfile""",
    "another operating system": """
        _aix_support _osx_support asyncio.windows_events asyncio.windows_utils plistlib""",
    "calling C libraries": "ctypes",
    "a copy of what is in the interpreter": "_py_abc _pydatetime _pydecimal _pyio _threading_local",
    "mathematics that the lab does without": """
        statistics numpy.char numpy.core numpy.ctypeslib numpy.f2py numpy.fft numpy.ma numpy.matlib
        numpy.polynomial numpy.random numpy.linalg.lapack_lite""",
}

# Users' code gets all of numpy but its tools for builders and testers,
NOT_FOR_USERS = "numpy._pyinstaller numpy.conftest numpy.ctypeslib numpy.distutils numpy.f2py numpy.testing"
# and what no import statement shows that it needs.
UNSEEN_FOR_USERS = "secrets threading _sysconfigdata__emscripten_wasm32-emscripten"

# The interpreter holds their code, so only what they import is needed.
FROZEN = """
    _collections_abc abc codecs genericpath io ntpath os posixpath site stat zipimport
    importlib._bootstrap importlib._bootstrap_external importlib.machinery importlib.util
"""

# These functions of numpy reach for numpy.ma as an attribute.
NEED_MASKED_ARRAYS = (
    r"\bnp\.(unique\w*|\w*median|\w*percentile|\w*quantile|isin|(?:intersect|union|setdiff|setxor)1d)\b"
)


def within(module: str, packages: Iterable[str]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def reachable(library: Compiled, roots: Iterable[str], skip: Collection[str] = ()) -> dict[str, bytes]:
    """The library's files that importing `roots` may need, without entering the packages in `skip`."""
    paths = {module_name(path): path for path in library.files}
    imports = {module_name(path): names for path, names in library.imports.items()}
    left_out = " ".join(LEFT_OUT.values()).split()
    found: set[str] = set()
    waiting = list(roots)
    while waiting:
        module = waiting.pop()
        if module in paths and module not in found and not within(module, skip):
            found.add(module)
            barred = [package for package in left_out if not within(module, [package])]
            waiting.append(module.rpartition(".")[0])
            for name, always in imports.get(module, {}).items():
                if always or not within(name, barred):
                    waiting.append(name)
    return {
        paths[module]: library.files[paths[module]] for module in sorted(found.difference(FROZEN.split()))
    }


def for_users(library: Compiled, sources: dict[str, bytes]) -> list[str]:
    """The modules that the sandbox lets code import, by the list in its own source."""
    (listed,) = re.findall(r'MODULES = """(.*?)"""', sources[SANDBOX].decode(), re.DOTALL)
    modules = map(module_name, library.files)
    offered = (
        name for name in modules if within(name, listed.split()) and not within(name, NOT_FOR_USERS.split())
    )
    return [
        *(name for name in offered if not name.endswith(("_tests", "__main__", ".tool"))),
        *UNSEEN_FOR_USERS.split(),
    ]


def needed_by(sources: dict[str, bytes], product: Compiled, paths: Iterable[str]) -> set[str]:
    """What the interpreter and those files import, with the numpy sub-packages and codecs that they name."""
    needed = set(UNSEEN.split())
    for path in paths:
        imported = product.imports[path]
        text = sources[path].decode()
        needed |= {*imported, *(f"numpy.{name}" for name in re.findall(r"\bnp\.(\w+)\.\w", text))}
        if re.search(NEED_MASKED_ARRAYS, text):
            needed.add("numpy.ma")
        for word in re.findall(r'"([\w-]+)"', text):
            with suppress(LookupError):
                needed.add(f"encodings.{codecs.lookup(word).name.replace('-', '_')}")
    return needed
