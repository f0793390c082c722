"""Our profile of MPEG-7: the schema that every document we write must meet."""

import threading
from functools import cache
from importlib.resources import files

from lxml import etree

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.names import NAMESPACES, Year

_IN_USE = threading.Lock()  # a compiled schema has one error log


def schema_text(namespace: Year) -> str:
    """The profile is the same in both namespaces."""
    text = files("mpeg7engine.schemas").joinpath("profile.xsd").read_text("utf-8")
    return text.replace(NAMESPACES[2001], NAMESPACES[namespace])


@cache
def schema(namespace: Year) -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring(schema_text(namespace).encode()))


def check(document: bytes) -> None:
    """Raise DocumentError unless a document that we wrote meets the profile."""
    try:
        root = etree.fromstring(document, etree.XMLParser(resolve_entities=False, no_network=True))
        with _IN_USE:
            schema(2004 if etree.QName(root).namespace == NAMESPACES[2004] else 2001).assertValid(root)
    except (etree.XMLSyntaxError, etree.DocumentInvalid) as error:
        raise DocumentError(f"the description is outside our MPEG-7 profile: {error}") from None
