"""The graph's prefixes, and its terms written as Turtle. All text enters RDF through these functions."""

import json
import re
from urllib.parse import quote

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.votes import Voter
from mpeg7engine.ontology import namespaces

_OURS = ("video", "shot", "object", "keyword", "judgement", "voter")
PREFIXES = {
    **namespaces.PREFIXES,
    **{name: f"urn:mpeg7engine:{name}:" for name in _OURS},
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "ma": "http://www.w3.org/ns/ma-ont#",
    "oa": "http://www.w3.org/ns/oa#",
    "prov": "http://www.w3.org/ns/prov#",
    "time": "http://www.w3.org/2006/time#",
}
HEADER = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items()) + "\n"

_NOT_TEXT = re.compile("[\ud800-\udfff]")  # bytes of a file name that is not UTF-8
_NOT_IN_IRI = re.compile("[^0-9A-Za-z_\u00a0-\ud7ff]+")


def iri(name: str) -> str:
    """A prefixed name in full."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


def shortened(full: str) -> str:
    """An IRI under its prefix, if it has one."""
    for prefix, namespace in PREFIXES.items():
        if full.startswith(namespace):
            return f"{prefix}:{full.removeprefix(namespace)}"
    return full


def text(value: str) -> str:
    """Every escape that JSON writes means the same in Turtle."""
    return json.dumps(_NOT_TEXT.sub("\ufffd", value), ensure_ascii=False)


def check_text(value: str, what: str) -> None:
    if _NOT_TEXT.search(value):
        raise UsageError(f"The {what} is not UTF-8 text.")


def keyword_iri(name: str) -> str:
    return iri("keyword:") + _NOT_IN_IRI.sub(lambda found: quote(found[0]), name)


def voter_iri(voter: Voter) -> str:
    return f"{iri('voter:')}{quote(voter.name, safe='')}@{voter.machine}"


def statement(subject: str, *said: tuple[str, str | None]) -> str:
    """What is said of one subject, as pairs of property and value. A value of None is left out."""
    pairs = " ;\n    ".join(f"{name} {value}" for name, value in said if value is not None)
    return f"{subject} {pairs} .\n\n"
