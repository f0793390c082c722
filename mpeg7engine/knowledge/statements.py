"""Keywords and judgements as Turtle, for exports and for the graph that SPARQL reads."""

import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec import json, msgpack

from mpeg7engine.ids import content_id
from mpeg7engine.knowledge.terms import HEADER, keyword_iri, statement, text, voter_iri
from mpeg7engine.knowledge.votes import FACETS, Keyword, Snapshot, Tally, Vote, Voter, moment
from mpeg7engine.packing import pack

VERSION = 1  # of an export's terms
EXPORT = "urn:mpeg7engine:knowledge"


@dataclass(frozen=True)
class Knowledge:
    """What travels between libraries."""

    keywords: Mapping[str, Keyword]  # by folded name
    votes: tuple[Vote, ...]  # under the IDs that were judged, withdrawn ones included
    snapshots: Mapping[str, Snapshot]


def document(knowledge: Knowledge) -> Iterator[str]:
    """Equal knowledge gives equal text. It names no path and no host."""
    yield HEADER
    yield statement(f"<{EXPORT}>", ("a", "m7:Knowledge"), ("m7:version", str(VERSION)))
    yield from (of_keyword(each) for _, each in sorted(knowledge.keywords.items()))
    yield from map(of_voter, sorted({vote.voter for vote in knowledge.votes}))
    yield from (of_vote(vote, knowledge.keywords[vote.keyword].name) for vote in knowledge.votes)
    yield from (_of_snapshot(each) for _, each in sorted(knowledge.snapshots.items()))
    # Turtle has no end of its own, so only these counts show that a file was cut short between statements.
    yield statement(
        f"<{EXPORT}>",
        ("m7:keywords", str(len(knowledge.keywords))),
        ("m7:judgements", str(len(knowledge.votes))),
    )


def of_keyword(keyword: Keyword) -> str:
    return statement(
        f"<{keyword_iri(keyword.name)}>",
        ("a", "m7:Keyword, skos:Concept"),
        ("skos:prefLabel", text(keyword.name)),
        ("skos:definition", text(keyword.definition)),
        ("m7:starter", "true" if keyword.starter else None),
    )


def of_voter(voter: Voter) -> str:
    return statement(
        f"<{voter_iri(voter)}>",
        ("a", "prov:Agent"),
        ("m7:user", text(voter.name)),
        ("m7:machine", text(voter.machine)),
    )


def of_vote(vote: Vote, keyword: str) -> str:
    marks = () if vote.verdict == "withdrawn" else FACETS
    return statement(
        f"judgement:{content_id('j', vote)}",
        ("a", "oa:Annotation"),
        ("oa:hasBody", f"<{keyword_iri(keyword)}>"),
        ("oa:hasTarget", f"object:{vote.object}"),
        ("m7:verdict", text(vote.verdict)),
        *((f"m7:{facet}Mark", text(getattr(vote.facets, facet))) for facet in marks),
        ("prov:wasAttributedTo", f"<{voter_iri(vote.voter)}>"),
        ("prov:generatedAtTime", f'"{moment(vote.time)}"^^xsd:dateTime'),
    )


def of_tally(object_id: str, tally: Tally, keyword: str) -> str:
    """The votes that stand on an object, and what they come to."""
    standing = statement(f"<{keyword_iri(keyword)}>", (f"m7:{tally.standing}", f"object:{object_id}"))
    return standing + "".join(of_voter(voter) + of_vote(vote, keyword) for voter, vote in tally.votes.items())


def _of_snapshot(snapshot: Snapshot) -> str:
    embedding = snapshot.embedding
    vector = embedding and base64.b64encode(embedding.vector).decode()
    return statement(
        f"object:{snapshot.object.id}",
        ("a", "m7:Snapshot"),
        ("m7:video", f"video:{snapshot.video}"),
        ("m7:descriptors", text(json.encode(msgpack.decode(pack(snapshot.object))).decode())),
        ("m7:embeddingModel", text(embedding.model) if embedding else None),
        ("m7:embedding", f'"{vector}"^^xsd:base64Binary' if embedding else None),
    )
