"""Every fault of a document with its line: what a schema finds, and what schemas cannot."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lxml import etree

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml import profile
from mpeg7engine.xml.consistency import References, inconsistencies
from mpeg7engine.xml.context import settings_of
from mpeg7engine.xml.elements import Element
from mpeg7engine.xml.names import NAMESPACES, Year
from mpeg7engine.xml.parse import MalformedError, elements

if TYPE_CHECKING:
    import xmlschema

MOST_FAULTS = 1000  # for one file; nobody reads further
SHOTS_AT_A_TIME = 100  # a long document is judged in parts, each with all that surrounds its shots


@dataclass(frozen=True, order=True)
class Fault:
    line: int  # 0 when it concerns the whole file
    reason: str


@dataclass(frozen=True)
class Validation:
    path: str
    faults: tuple[Fault, ...]
    foreign: bool  # another tool wrote it, and it fails our profile: it may still be valid MPEG-7
    complete: bool = True  # False when there are more faults than are listed


class _LocalFiles(etree.Resolver):
    """A schema may include others from disk. MPEG-7's need the W3C's xml.xsd, which xmlschema has."""

    def resolve(self, url: str, _: object, context: Any) -> Any:  # type: ignore[override]
        if url.endswith("/xml.xsd") and not Path(url).is_file():
            return self.resolve_string(
                files("xmlschema").joinpath("schemas/XML/xml.xsd").read_bytes(), context
            )
        remote = re.match(r"(?!file:)[a-z][a-z0-9+.-]+:", url, re.IGNORECASE)
        return self.resolve_string("", context) if remote else None


class Schema:
    """lxml gives the verdict quickly, but leaves an element at its first wrong child; xmlschema goes on."""

    def __init__(self, quick: etree.XMLSchema, source: str) -> None:
        self._quick, self._source = quick, source

    @cached_property
    def _thorough(self) -> "xmlschema.XMLSchema10 | None":
        import warnings

        import xmlschema

        with warnings.catch_warnings(action="ignore"):
            try:
                return xmlschema.XMLSchema10(self._source, validation="lax", allow="local", defuse="always")
            except (xmlschema.XMLSchemaException, OSError):
                return None

    def faults(self, root: Element) -> Iterator[tuple[Element | None, str]]:
        """One for each element. Those of IDs are left to `References`, which sees the whole document."""
        if self._quick.validate(root):
            return
        found: dict[Element | None, str] = {}
        for error in list(self._quick.error_log)[: MOST_FAULTS + 1]:
            found.setdefault(_element_at(root, error.path or "", error.line), error.message)
        if "validation root" in found.get(root, ""):
            name = etree.QName(root)
            where = f"the namespace {name.namespace}" if name.namespace else "no namespace"
            yield root, _plain(f"the schema has no root element {name.localname} in {where}")
            return
        for element, reason in islice(self._passed_over(root), MOST_FAULTS + 1):
            found.setdefault(element, reason)
        yield from (
            (e, _plain(reason))
            for e, reason in found.items()
            if not re.search("xs:ID'|IDREF .* not found|duplicated xs:ID", reason)
        )

    def _passed_over(self, root: Element) -> Iterator[tuple[Element, str]]:
        import xmlschema

        with suppress(
            xmlschema.XMLSchemaException
        ):  # it gives up at an unknown xsi:type, which lxml has named
            for error in self._thorough.iter_errors(cast(Any, root)) if self._thorough else ():
                place: Any = getattr(error, "invalid_child", None)
                place = cast(Any, error.elem) if place is None else place
                if place is not None:
                    yield place, f"Element '{place.tag}': {error.reason or error.message}"


def _element_at(root: Element, path: str, line: int) -> Element | None:
    """Where libxml2 says that a fault is."""
    with suppress(etree.XPathError, IndexError):
        found: Element = root.xpath(path, namespaces={k: v for k, v in root.nsmap.items() if k})[0]
        return found
    return next((each for each in root.iter() if each.sourceline == line), None)


def load_schema(path: Path) -> Schema:
    parser = etree.XMLParser(no_network=True, resolve_entities=False)
    parser.resolvers.add(_LocalFiles())
    try:
        root = etree.fromstring(path.read_bytes(), parser, base_url=path.absolute().as_uri())
        return Schema(etree.XMLSchema(root), path.absolute().as_uri())
    except OSError as error:
        raise DocumentError(f"Cannot read the schema {path}: {(error.strerror or '').lower()}.") from None
    except (etree.XMLSyntaxError, etree.XMLSchemaParseError) as error:
        raise DocumentError(f"{path} is not a usable XML schema: {_plain(str(error))}") from None


@cache
def _profile(namespace: Year) -> Schema:
    return Schema(profile.schema(namespace), profile.schema_text(namespace))


def validate(path: Path, schema: Schema | None = None) -> Validation:
    """Against `schema`, or else our profile in the document's namespace."""
    faults: set[Fault] = set()
    references = References()
    own = outside = False
    try:
        for root, last in _parts(path):
            own = own or any(settings_of(each) is not None for each in root.iter("{*}Video"))
            copy = _up_to(root, last)
            year: Year = 2004 if str(root.tag).startswith(f"{{{NAMESPACES[2004]}}}") else 2001
            lines = _Lines(root, copy)
            for number, (element, reason) in enumerate((schema or _profile(year)).faults(copy)):
                outside = True
                faults.add(Fault(lines.of(element), reason))
                if number > MOST_FAULTS:
                    break
            faults.update(Fault(lines.of(element), reason) for element, reason in inconsistencies(copy))
            references.add(root)
            if len(faults) > MOST_FAULTS:
                break
        else:
            faults.update(Fault(line, reason) for line, reason in references.faults())
    except MalformedError as error:
        faults.add(Fault(error.line, error.reason))
    except DocumentError as error:
        faults.add(Fault(0, str(error)))
    listed = tuple(sorted(faults)[:MOST_FAULTS])
    return Validation(str(path), listed, outside and not own and not schema, len(faults) <= MOST_FAULTS)


def _parts(path: Path) -> Iterator[tuple[Element, Element | None]]:
    """The root whenever many shots have been read, with the last of them. The others are then dropped."""
    shots: list[Element] = []
    for element in elements(path, ["VideoSegment"]):
        if element.getparent() is None:
            yield element, None
        elif next(element.iterancestors("{*}VideoSegment"), None) is None:
            shots.append(element)
            if len(shots) > SHOTS_AT_A_TIME:
                yield element.getroottree().getroot(), element
                for each in shots[:-1]:
                    parent = each.getparent()
                    if parent is not None and each.getnext() is not None:  # a decomposition keeps its last
                        parent.remove(each)
                shots = shots[-1:]


def _up_to(root: Element, last: Element | None) -> Element:
    """Without what follows `last`, which the parser has only begun."""
    if last is None:
        return root
    copy = place = deepcopy(root)
    for each in [last, *last.iterancestors()][-2::-1]:
        index = each.getparent().index(each)  # type: ignore[union-attr]
        del place[index + 1 :]
        place = place[index]
    return copy


class _Lines:
    """A copy does not keep line numbers past 65,535."""

    def __init__(self, root: Element, copy: Element) -> None:
        self._root, self._copy = root, copy

    @cached_property
    def _originals(self) -> dict[Element, Element]:
        return (
            {} if self._copy is self._root else dict(zip(self._copy.iter(), self._root.iter(), strict=False))
        )

    def of(self, element: Element | None) -> int:
        element = self._root if element is None else self._originals.get(element, element)
        return element.sourceline or 0


def _plain(reason: str) -> str:
    """Without namespaces, and on one line."""
    reason = re.sub(r"\{(urn:mpeg|http)[^}]*\}|\b(p|mpeg7):(?=[A-Z])|\[facet '\w+'\] ", "", reason)
    return " ".join(reason.split())[:300]
