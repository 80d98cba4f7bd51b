"""A page's elements as plain values, so that they can be tested, compared and written as HTML."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..figures.svg import escape

type Attributes = dict[str, str | bool]


class Node(NamedTuple):
    tag: str
    attributes: Attributes
    content: str | tuple[Node, ...] | None
    """Text, or child elements, or None for a slot that something else fills."""


def node(tag: str, content: str | Iterable[Node | None] | None = "", /, **attributes: object) -> Node:
    """An element. `aria_label` stands for aria-label and `class_` for class; what is None is left out."""
    if not (content is None or isinstance(content, str)):
        content = tuple(child for child in content if child is not None)
    named: Attributes = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, bool) else str(value)
        for name, value in attributes.items()
        if value is not None
    }
    return Node(tag, named, content)


def html(element: Node, slots: Mapping[str, str] | None = None) -> str:
    """`element` as HTML, with all its text escaped. `slots` holds ready HTML for the slots, by id."""
    tag, attributes, content = element
    opening = tag + "".join(
        f" {name}" if value is True else f' {name}="{escape(value)}"'
        for name, value in attributes.items()
        if value is not False
    )
    if tag == "input":
        return f"<{opening}>"
    if content is None:
        inside = (slots or {}).get(str(attributes.get("id")), "")
    else:
        inside = escape(content) if isinstance(content, str) else "".join(html(c, slots) for c in content)
    return f"<{opening}>{inside}</{tag}>"
