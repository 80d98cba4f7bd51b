"""Fills in a page's template."""

import re
from html.parser import HTMLParser
from urllib.parse import quote

from ..ui.still import levels, prerender
from .lesson import render
from .parts import Parts

LOADER_TAG = '<script type="module" src="embed.js"></script>'
# How wide a lab is on a large screen, unless its data-width says otherwise.
PAGE_WIDTH = 1120
_SHADOW = '<template shadowrootmode="open">{}</template>'
_COMMENT_OR_LAB = re.compile(r"""<!--.*?-->\n?|(<overfit-lab\b(?:[^>"']|"[^"]*"|'[^']*')*>)""", re.DOTALL)


def fill(template: str, parts: Parts, head: str, stylesheet: str | None = None) -> str:
    """The page with `head` in place of the loader's tag, and a figure in each lab that shows without scripts.

    Each shadow root needs the widget's styles. The first has them inline, so that the first paint waits for
    nothing. The others link to `stylesheet` if there is one. If not, the page is the single file, which
    saves space by drawing them at one size only. static/stills.js says why they are in a `<noscript>`.
    """
    inline = f"<style data-first-paint>{parts.text('widget.css')}</style>"
    later = f'<link data-first-paint rel="stylesheet" href="{stylesheet}">' if stylesheet else inline
    styles = iter([inline])

    def with_figure(match: re.Match[str]) -> str:
        if not (tag := match[1]):
            return ""
        attributes = _attributes(tag)
        width = int(attributes.get("data-width", PAGE_WIDTH))
        if "link" in attributes:
            figure = prerender(attributes, width) + levels(attributes, width)
        else:
            figure = prerender(attributes, width, phone=bool(stylesheet))
        if first := next(styles, None):
            return f"{tag}{_SHADOW.format(first + figure)}"
        return f"{tag}<noscript><div>{_SHADOW.format(later + figure)}</div></noscript>"

    return (
        _COMMENT_OR_LAB.sub(with_figure, render(template))
        .replace('<link rel="stylesheet" href="page.css">', f"<style>{parts.text('page.css')}</style>")
        .replace('href="icon.svg"', f'href="data:image/svg+xml,{quote(parts.text("icon.svg"))}"')
        .replace('<script src="theme.js">', f"<script>{parts.text('theme.js')}")
        .replace(LOADER_TAG, f"<script>{parts.text('opening.js')}{parts.text('stills.js')}</script>\n{head}")
    )


def _attributes(tag: str) -> dict[str, str]:
    found: dict[str, str] = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.update((name, value or "") for name, value in attrs)

    Reader().feed(tag)
    return found
