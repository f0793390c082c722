"""Reads an export back, trusting none of it. Oxigraph fetches nothing: a remote context is an error."""

import base64
import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any, TypeVar

import numpy as np
from msgspec import MsgspecError, json, msgpack
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from mpeg7engine import ids
from mpeg7engine.errors import DocumentError, UsageError
from mpeg7engine.knowledge import voters
from mpeg7engine.knowledge.soundness import check_objects
from mpeg7engine.knowledge.statements import EXPORT, VERSION, Knowledge
from mpeg7engine.knowledge.terms import iri, shortened
from mpeg7engine.knowledge.votes import (
    EPOCH,
    FACETS,
    MARKS,
    VERDICTS,
    Embedding,
    Facets,
    Keyword,
    Snapshot,
    Vote,
    Voter,
)
from mpeg7engine.model import VideoObject
from mpeg7engine.packing import unpack
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.parse import check_name

T = TypeVar("T", bound=str)
Node = NamedNode | BlankNode

MAX_KEYWORDS = 10_000  # every query reads them all
MAX_DIMENSIONS = 16_384  # of an embedding
LATEST = EPOCH.replace(year=9000)  # a wrong clock's times are cut to this, which leaves room for later votes


class _Graph:
    def __init__(self, data: bytes, media_type: str) -> None:
        kind = RdfFormat.from_media_type(media_type)
        assert kind
        self._said: dict[Any, dict[str, list[Any]]] = defaultdict(dict)
        names: dict[NamedNode, str] = {}
        try:
            for subject, name, value, _ in parse(data.decode("utf-8-sig"), kind):
                short = names.get(name) or names.setdefault(name, shortened(name.value))
                self._said[subject].setdefault(short, []).append(value)
        except UnicodeDecodeError as error:
            raise DocumentError(f"It is not UTF-8 text (byte {error.start}); save it as UTF-8.") from None
        except (SyntaxError, MemoryError) as error:
            if re.search("remote context|LoadDocument", str(error), re.IGNORECASE):
                raise DocumentError(
                    "It names a remote JSON-LD context, and import fetches nothing."
                ) from None
            raise DocumentError(f"It is not {kind.name}: {str(error)[:300]}") from None

    def all_of(self, kind: str) -> list[Node]:
        wanted = NamedNode(iri(kind))
        return [node for node, said in self._said.items() if wanted in said.get("rdf:type", ())]

    def values(self, node: Node, name: str) -> set[Any]:
        return set(self._said.get(node, {}).get(name, ()))

    def node(self, node: Node, name: str) -> Node:
        found: Node = self._one(node, name, Node)
        return found

    def text(self, node: Node, name: str) -> str:
        return str(self._one(node, name, Literal).value)

    def choice(self, node: Node, name: str, choices: tuple[T, ...], default: T | None = None) -> T:
        if default and not self.values(node, name):
            return default
        if (value := self.text(node, name)) not in choices:
            raise _fault(node, f"has the {name} {value[:40]!r}, which is none of {', '.join(choices)}")
        return choices[choices.index(value)]

    def _one(self, node: Node, name: str, kind: Any) -> Any:
        found = self.values(node, name)
        if len(found) != 1:
            raise _fault(node, f"must have one {name}, and has {len(found)}")
        if not isinstance(value := found.pop(), kind):
            raise _fault(node, f"has a value of the wrong kind for {name}")
        return value


def _fault(node: Node, what: str) -> DocumentError:
    return DocumentError(f"{shortened(node.value)[:100]} {what}.")


def read_knowledge(data: bytes, media_type: str) -> Knowledge:
    graph = _Graph(data, media_type)
    _check_whole(graph)
    try:
        named = {node: _keyword(graph, node) for node in graph.all_of("m7:Keyword")}
        votes = tuple(_vote(graph, node, named) for node in graph.all_of("oa:Annotation"))
    except UsageError as error:
        raise DocumentError(str(error)) from None
    keywords = {fold(each.name): each for each in named.values()}
    if len(keywords) != len(named):
        raise DocumentError("It defines one keyword twice.")
    judged = sorted({vote.object for vote in votes if vote.verdict != "withdrawn"})
    snapshots = {object_id: _snapshot(graph, object_id) for object_id in judged}
    check_objects([each.object for each in snapshots.values()])
    return Knowledge(keywords, votes, snapshots)


def _check_whole(graph: _Graph) -> None:
    export = NamedNode(EXPORT)
    if not graph.values(export, "m7:version"):
        raise DocumentError(
            "It holds no knowledge of mpeg7engine; `mpeg7 knowledge export` writes such files."
        )
    if (version := graph.text(export, "m7:version")) != str(VERSION):
        raise DocumentError(
            f"It has format {version[:20]}, and this mpeg7engine reads {VERSION}. Upgrade it."
        )
    if not graph.values(export, "m7:judgements"):
        raise DocumentError("It is cut short: the closing counts are missing.")
    if len(graph.all_of("m7:Keyword")) > MAX_KEYWORDS:
        raise DocumentError(f"It has more than the limit of {MAX_KEYWORDS:,} keywords.")


def _keyword(graph: _Graph, node: Node) -> Keyword:
    starter = graph.choice(node, "m7:starter", ("true", "false", "1", "0"), "false") in ("true", "1")
    definition = " ".join(graph.text(node, "skos:definition").split())
    return Keyword(check_name(graph.text(node, "skos:prefLabel")), definition, starter)


def _vote(graph: _Graph, node: Node, keywords: dict[Node, Keyword]) -> Vote:
    if (keyword := keywords.get(graph.node(node, "oa:hasBody"))) is None:
        raise _fault(node, "is about a keyword that the file does not define")
    verdict = graph.choice(node, "m7:verdict", VERDICTS)
    facets = Facets.of(verdict)
    if verdict != "withdrawn":
        facets = Facets(*(graph.choice(node, f"m7:{each}Mark", MARKS, facets.color) for each in FACETS))
    agent = graph.node(node, "prov:wasAttributedTo")
    voter = Voter(voters.user_name(graph.text(agent, "m7:user")), graph.text(agent, "m7:machine"))
    if not voters.MACHINE_TAG.fullmatch(voter.machine):
        raise _fault(agent, f"has an m7:machine that is not {voters.TAG_DIGITS} hexadecimal digits")
    object_id = _id(graph.node(node, "oa:hasTarget"), "object")
    return Vote(fold(keyword.name), object_id, voter, verdict, facets, _time(graph, node))


def _time(graph: _Graph, node: Node) -> int:
    written = graph.text(node, "prov:generatedAtTime")
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise _fault(node, f"has the time {written[:40]!r}; write it like 2026-03-01T12:00:00Z")
    return (min(max(moment, EPOCH), LATEST) - EPOCH) // timedelta(microseconds=1)


def _id(node: Node, kind: str) -> str:
    found = node.value.removeprefix(iri(f"{kind}:"))
    if not ids.PATTERN.fullmatch(found) or found[0] != kind[0]:
        raise _fault(node, f"stands where the ID of {'an' if kind == 'object' else 'a'} {kind} belongs")
    return found


def _snapshot(graph: _Graph, object_id: str) -> Snapshot:
    node = NamedNode(iri(f"object:{object_id}"))
    try:
        described = unpack(msgpack.encode(json.decode(graph.text(node, "m7:descriptors"))), VideoObject)
    except (MsgspecError, ArithmeticError, ValueError, TypeError, RecursionError) as error:
        raise _fault(node, f"has descriptors that cannot be read: {str(error)[:200]}") from None
    if described.id != object_id:
        raise _fault(node, "has the descriptors of another object")
    embedding = _embedding(graph, node) if graph.values(node, "m7:embedding") else None
    return Snapshot(described, _id(graph.node(node, "m7:video"), "video"), embedding)


def _embedding(graph: _Graph, node: Node) -> Embedding:
    try:
        data = base64.b64decode(graph.text(node, "m7:embedding"), validate=True)
        vector = np.frombuffer(data, "<f4")
    except ValueError:
        raise _fault(node, "has an embedding that is not float32 values in base64") from None
    if not 0 < len(vector) <= MAX_DIMENSIONS or not np.isfinite(vector).all():
        raise _fault(node, f"has an embedding that is not 1 to {MAX_DIMENSIONS:,} finite values")
    return Embedding(graph.text(node, "m7:embeddingModel"), data)
