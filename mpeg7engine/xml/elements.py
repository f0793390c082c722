"""Elements by their local names, since writers disagree on namespaces and prefixes."""

import math
from collections.abc import Iterator
from functools import cache

from lxml import etree

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.names import XSI

Element = etree._Element
_TYPE = f"{{{XSI}}}type"
_OLD_TYPE = "{http://www.w3.org/2000/10/XMLSchema-instance}type"  # in drafts of the standard


def name_of(element: Element) -> str:
    """A type's name stands for its element: `VideoSegmentType` is `VideoSegment`."""
    return str(element.tag).rpartition("}")[2].removesuffix("Type")


def type_of(element: Element) -> str:
    """Its xsi:type, or else its name; without prefix and without "Type"."""
    named = element.get(_TYPE) or element.get(_OLD_TYPE)
    return named.strip().rpartition(":")[2].removesuffix("Type") if named else name_of(element)


def children(element: Element, *names: str) -> Iterator[Element]:
    """Those of these names; with no names, all."""
    return element.iterchildren(*_tags(names))


@cache
def _tags(names: tuple[str, ...]) -> list[str]:
    return [f"{{*}}{name}" for name in names or "*"]


def child(element: Element, *names: str) -> Element | None:
    return next(element.iterchildren(*_tags(names)), None)


def below(element: Element, *path: str) -> list[Element]:
    found = [element]
    for name in path:
        found = [each for parent in found for each in children(parent, name)]
    return found


def needed(element: Element, *names: str) -> Element:
    if (found := child(element, *names)) is None:
        raise DocumentError(f"{names[0]} is missing")
    return found


def attribute(element: Element, *names: str) -> str | None:
    """In any namespace and letter case."""
    wanted = [name.lower() for name in names]
    return next((v.strip() for k, v in element.items() if k.rpartition("}")[2].lower() in wanted), None)


def text_of(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def integers(text: str | None, name: str, top: int, *counts: int, bottom: int = 0) -> tuple[int, ...]:
    """A list of one of the lengths `counts`, each value within its range."""
    try:
        values = tuple(map(int, (text or "").split()))
    except ValueError:
        raise DocumentError(f"{name} holds something other than whole numbers") from None
    if len(values) not in counts:
        raise DocumentError(f"{name} has {len(values)} values, not {' or '.join(map(str, counts))}")
    if min(values) < bottom or max(values) > top:
        raise DocumentError(f"{name} has a value outside {bottom}..{top}")
    return values


def reals(texts: list[str], name: str) -> list[float]:
    try:
        values = list(map(float, texts))
    except ValueError:
        raise DocumentError(f"{name} holds something other than numbers") from None
    if not math.isfinite(sum(values)):
        raise DocumentError(f"{name} holds a number that is not finite")
    return values
