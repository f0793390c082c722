"""A query's results: as Python values, or in the formats that the W3C defines."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.terms import PREFIXES, shortened

if TYPE_CHECKING:
    from pyoxigraph import Store

SECONDS = 30.0  # a query's time limit, unless the caller gives another
MAX_SECONDS = 86_400
MAX_QUERY = 1_000_000  # characters: room for a VALUES list of 30,000 objects
MAX_RESULT = 200 << 20  # bytes: a million rows of two values as JSON
CELL = 40  # bytes that a Python value counts for beyond its text

# By name, the media type for SELECT and ASK, and that for CONSTRUCT and DESCRIBE. The first is the default.
SOLUTION_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPH_FORMATS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "json": "application/ld+json",
    "jsonld": "application/ld+json",
    "xml": "application/rdf+xml",
}

_READERS: dict[str, Any] = {
    "xsd:integer": int,
    "xsd:decimal": float,
    "xsd:double": float,
    "xsd:float": float,
    "xsd:boolean": {"true": True, "false": False}.__getitem__,
    "xsd:dateTime": datetime.fromisoformat,
}


class Iri(str):
    """A value that names something, as opposed to text."""

    @property
    def short(self) -> str:
        return shortened(self)


class Solutions(list[dict[str, Any]]):
    """Rows by variable. Values are `Iri`, str, int, float, bool or datetime; None where unbound."""

    variables: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Serialised:
    media_type: str
    body: bytes


class _Bounded(io.BytesIO):
    def write(self, data: Any) -> int:
        _check_size(self.tell() + len(data))
        return super().write(data)


def _check_size(size: int) -> None:
    if size > MAX_RESULT:
        raise UsageError(f"The result is larger than the limit of {MAX_RESULT >> 20} MB. Add a LIMIT.")


def answer(store: "Store", query: str, formats: Sequence[str] | None) -> Solutions | bool | Serialised:
    """Run a query that `guard.check_query` has passed."""
    from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, serialize

    result = store.query(query, prefixes=PREFIXES)
    if formats is None:
        if isinstance(result, QueryBoolean):
            return bool(result)
        if isinstance(result, QueryTriples):
            return _solutions(("subject", "predicate", "object"), result)
        return _solutions([each.value for each in result.variables], result)
    output = _Bounded()
    if isinstance(result, QueryTriples):
        media_type = _chosen(formats, GRAPH_FORMATS)
        serialize(result, output, RdfFormat.from_media_type(media_type), prefixes=PREFIXES)
    elif (media_type := _chosen(formats, SOLUTION_FORMATS)) == "text/csv" and not isinstance(
        result, QueryBoolean
    ):
        _write_csv([each.value for each in result.variables], result, output)
    else:
        result.serialize(output, QueryResultsFormat.from_media_type(media_type))
    return Serialised(media_type, output.getvalue())


def _chosen(wanted: Sequence[str], offered: dict[str, str]) -> str:
    for each in wanted:
        for name, media_type in offered.items():
            if each in (name, media_type, "*/*", media_type.partition("/")[0] + "/*"):
                return media_type
    raise UsageError(f"This kind of query can be written as {', '.join(offered)}.")


def _solutions(variables: Sequence[str], rows: Iterable[Any]) -> Solutions:
    solutions, size = Solutions(), 0
    solutions.variables = tuple(variables)
    for row in rows:
        terms = list(row)
        size += CELL + sum(CELL + len(_text(each)) for each in terms)
        _check_size(size)
        solutions.append(dict(zip(variables, map(_value, terms), strict=True)))
    return solutions


def _text(term: Any) -> str:
    if term is None:
        return ""
    return str(term.value) if type(term).__name__ in ("NamedNode", "Literal") else str(term)


def _value(term: Any) -> Any:
    if term is None:
        return None
    if not hasattr(term, "datatype"):
        return Iri(_text(term))
    with suppress(KeyError, ValueError):
        return _READERS[_datatype(term.datatype.value)](term.value)
    return term.value


_datatype = lru_cache(maxsize=64)(shortened)


def _write_csv(variables: Sequence[str], rows: Iterable[Any], output: _Bounded) -> None:
    """The W3C's CSV, except that text which a spreadsheet would run as a formula is marked as text."""
    from mpeg7engine.results.spreadsheet import inert

    def cells(row: Any) -> Iterator[str]:
        for term in row:
            yield _text(term) if isinstance(_value(term), int | float) else inert(_text(term))

    writer = csv.writer(codecs.getwriter("utf-8")(output))
    writer.writerow(variables)
    writer.writerows(map(cells, rows))
