"""The few changes made to the runtime. Each must match exactly, so that an upgrade cannot lose one."""

import re
from collections import Counter

from . import BuildError

PYSCRIPT = {
    # PyScript opens two databases that the lab never uses, and stops where storage is denied.
    "new y(eo)": "null",
    "new h(`${c}@${t}`)": "{sync(){},clear(){},close(){}}",
    # It prepares code for workers, which the lab has none of, in a way that would need 'unsafe-eval'.
    "Function(`return(w,x)=>(${r})(w,x,...[${s}])`)()": "undefined",
    # It downloads its error plugin in order to switch it off. Without that, it is one file.
    'import("./error-D2315lOB.js")': "Promise.resolve({notOnDOM(){}})",
    # It searches the whole page, and all that is added to it, for attributes such as py-click.
    "As=e=>{if(fn.length)": "As=e=>{if(false)",
    # It writes out and compiles its Python package on every visit. The site has that as bytecode already.
    'Ao=ho.join("\\n")': 'Ao="import pyscript"',
}

PYODIDE = {
    # Pyodide waits for ever if a download fails, so the loader downloads and compiles for it.
    "{response:fetch(n,t?{integrity:t}:{})}": "{response:new Response}",
    "await WebAssembly.instantiateStreaming(n,s)": "await hooks.instantiate(s)",
    "export{": "export const hooks={};export{",
}

ZSTD = {
    # It reads its own WebAssembly by fetching a data: address, which a host page's policy may forbid.
    'typeof fetch !== "undefined"': "false",
    'Buffer.from(wasm, "base64")': "Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0))",
}

EMSCRIPTEN = {
    # It works out the address of every symbol of the interpreter. Those that numpy asks for are found again
    # when it is linked.
    "updateGOT(origExports);": "",
}
_EXPORT = re.compile(r'(\w+)=Module\["\1"\]=wasmExports\["\w+"\];')

# Work at import that a page has no use for. To be worth its upkeep, each must save 20 ms of start-up.
PYTHON = {
    # Colour themes are slow to build, and only needed once something has gone wrong.
    "traceback.py": {
        "import _colorize\n": "class _Later:\n"
        "    def __getattr__(self, name):\n"
        "        import _colorize\n"
        "        return getattr(_colorize, name)\n"
        "_colorize = _Later()\n"
    },
}

REPLACED = {
    # This only attaches docstrings.
    "numpy/_core/_add_newdocs.py": "",
    # The loader installs the packages, so Pyodide need not import its archive tools.
    "pyodide/_package_loader.py": (
        "import pathlib, site\n"
        "SITE_PACKAGES, DSO_DIR = pathlib.Path(site.getsitepackages()[0]), pathlib.Path('/usr/lib')\n"
        "def init_loaded_packages(): pass\n"
    ),
}


def without_unused_exports(script: str, others: str) -> str:
    """Emscripten gives every C function a JavaScript name. This drops those that no script mentions."""
    # Each is written three times: declared, assigned, and as a property of Module.
    mentions = Counter(re.findall(r"\w+", script + others))
    unused = {name for name in _EXPORT.findall(script) if mentions[name] == 3}
    script = _EXPORT.sub(lambda match: "" if match[1] in unused else match[0], script)
    return re.sub(r"(?<=,)(\w+),", lambda match: "" if match[1] in unused else match[0], script)


def patched(script: str, changes: dict[str, str]) -> bytes:
    for old, new in changes.items():
        if script.count(old) != 1:
            raise BuildError(f"the runtime has changed: update the patch for {old}")
        script = script.replace(old, new)
    return re.sub(r"//# sourceMappingURL=.*", "", script).encode()
