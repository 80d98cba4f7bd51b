"""The files of the hosted site."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import PurePosixPath

from .parts import Parts
from .single_file import single_file
from .template import fill

WEB_MANIFEST = {
    "name": "Overfit Lab",
    "start_url": "./",
    "display": "standalone",
    "background_color": "#ffffff",
    "icons": [{"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"}],
}


def site_files(parts: Parts) -> dict[str, bytes]:
    """Every file by its path. Whatever names a file comes after it, which is the safe order to write them."""
    # The site's own pages name the loader by its hash, so a page never meets another version's code.
    loader = _hashed("embed.js", parts)
    stylesheet = f"assets/{_hashed('widget.css', parts)}"
    head = f'<script type="module" src="{loader}"></script>\n<script>{parts.text("page.js")}</script>'
    # The module runs once. This tag lets it start Python while the rest of a long page is being read.
    early = f'<script type="module" async src="{loader}"></script>'
    manifest = '<link rel="manifest" href="manifest.webmanifest">'
    installable = "\n".join([manifest, head, *_preloads(parts), early])
    offline = {
        **{path: parts.files[path] for path in [*parts.assets.values(), "icon.svg", "licences.txt"]},
        stylesheet: parts.files["widget.css"],
        loader: parts.files["embed.js"],
        "embed.js": parts.files["embed.js"],
        "manifest.webmanifest": json.dumps(WEB_MANIFEST).encode(),
        # A frame may be far down a blog post, so it preloads nothing.
        "frame.html": fill(parts.text("frame.html"), parts, head).encode(),
        "index.html": fill(parts.text("index.html"), parts, installable, stylesheet).encode(),
    }
    return offline | {
        "service-worker.js": _service_worker(offline, loader, parts),
        "overfitlab.html": single_file(parts),
        ".nojekyll": b"",
    }


def _hashed(name: str, parts: Parts) -> str:
    path = PurePosixPath(name)
    return f"{path.stem}.{sha256(parts.files[name]).hexdigest()[:12]}{path.suffix}"


def _preloads(parts: Parts) -> list[str]:
    """Starts the downloads that Python needs first without waiting for the loader."""
    assets, first = parts.assets, ["python.bin", "stdlib.bin"]
    scripts = [assets[name] for name in ("zstd.js", "pyscript.js", "pyodide.js", "emscripten.js")]
    return [
        *(
            f'<link rel="preload" as="fetch" crossorigin data-overfitlab-preload href="{assets[name]}">'
            for name in first
        ),
        *(f'<link rel="modulepreload" href="{path}">' for path in scripts),
    ]


def _service_worker(files: dict[str, bytes], loader: str, parts: Parts) -> bytes:
    hashes = {path: f"sha256-{b64encode(sha256(files[path]).digest()).decode()}" for path in files}
    version = sha256(json.dumps(hashes).encode()).hexdigest()[:12]
    release = json.dumps({"version": version, "loader": loader, "files": hashes})
    return f"const RELEASE = {release};\n{parts.text('service-worker.js')}".encode()
