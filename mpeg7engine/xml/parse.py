"""XML files from anywhere, read a piece at a time. Nothing that a file points to is fetched or expanded."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.elements import Element

LARGEST_FILE = 4 << 30  # bytes: a hundred thousand of our shots
MOST_NODES = 2_000_000  # elements and attributes in memory at once: a shot with a thousand long tracks
MOST_TEXT = 128 << 20  # characters in memory at once
DEEPEST = 256  # levels of elements; libxml2 enforces it
CHUNK = 1 << 16  # bytes
LOOK_EVERY = 64  # chunks between looks at what memory holds

_ENTITIES = "it declares entities, which are never expanded; write their text out"
_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
    "collect_ids": False,
}


class MalformedError(DocumentError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")
        self.line = line
        self.reason = reason


def elements(path: Path, names: Collection[str] = ()) -> Iterator[Element]:
    """Each element of these names, in any namespace, as it ends; the root comes last.

    The caller keeps memory small by clearing the elements that it has read.
    """
    with _explained():
        if path.stat().st_size > LARGEST_FILE:
            raise DocumentError(f"it is larger than {LARGEST_FILE >> 30} GiB; split it")
        tags = [f"{{*}}{name}" for name in (_root_name(path), *names)]
        parser = etree.XMLPullParser(("start", "end"), tag=tags, **_SAFE)
        root = None
        for number, chunk in enumerate(_chunks(path), 1):
            parser.feed(chunk)
            for event, element in parser.read_events():
                if root is None:
                    root = element
                elif event == "end" and element is not root:
                    yield element
            if root is not None and number % LOOK_EVERY == 0:
                _check_size(root)
        yield parser.close()


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK), b"")


def _root_name(path: Path) -> str:
    parser = etree.XMLPullParser(("start",), **_SAFE)
    for number, chunk in enumerate(_chunks(path)):
        try:
            parser.feed(chunk)
        finally:  # what a file declares explains the errors that follow from it
            root = next((element for _, element in parser.read_events()), None)
            declared = None if root is None else root.getroottree().docinfo.internalDTD
            if declared is not None and any(True for _ in declared.iterentities()):
                raise DocumentError(_ENTITIES)
        if root is not None:
            return str(root.tag).rpartition("}")[2]
        if number == LOOK_EVERY:
            raise DocumentError("it is not XML: no element starts in its first 4 MiB")
    if not path.stat().st_size:
        raise DocumentError("the file is empty")
    return str(parser.close().tag).rpartition("}")[2]


def _check_size(root: Element) -> None:
    if root.xpath("count(//*) + count(//@*)") > MOST_NODES or root.xpath("string-length(/)") > MOST_TEXT:
        raise DocumentError(
            f"one shot, or what lies outside the shots, has more than {MOST_NODES:,} elements and attributes "
            f"or {MOST_TEXT >> 20} MiB of text"
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        reason = re.sub(
            r",? (use|try) XML_PARSE_HUGE.*|, line \d+, column \d+$", "", error.msg or "", flags=re.S
        )
        if "depth" in reason:
            reason = f"elements are nested more than {DEEPEST} deep"
        elif "amplification" in reason:
            reason = _ENTITIES
        elif "Resource limit" in reason:
            reason = "one text or attribute is larger than 10 MB"
        elif "encoding" in reason.lower() or "UTF-8" in reason:
            reason = (
                f"its bytes are not in the encoding that it declares, or UTF-8 if none ({reason.strip()})"
            )
        else:
            reason = f"not well-formed XML ({reason.strip()})"
        raise MalformedError(error.lineno or 1, reason) from None
    except OSError as error:
        raise DocumentError((error.strerror or str(error)).lower()) from None
