"""The IRIs of the project's RDF, as plain text so that naming one does not import rdflib."""

from mpeg7engine.ontology.words import BARE

TERMS = "urn:mpeg7engine:ontology:"  # classes and properties
DESCRIPTOR = "urn:mpeg7engine:descriptor:"
WORD = "urn:mpeg7engine:word:"
RELATION = "urn:mpeg7engine:relation:"
MPEG7 = "urn:mpeg:mpeg7:schema:2001#"  # the schema's types, by name

PREFIXES = {"m7": TERMS, "descriptor": DESCRIPTOR, "word": WORD, "relation": RELATION, "mpeg7": MPEG7}


def _hyphenated(name: str) -> str:
    return name.replace(" ", "-")


def descriptor_iri(descriptor: str) -> str:
    """`descriptor:x-position`"""
    return DESCRIPTOR + _hyphenated(descriptor)


def word_iri(descriptor: str, word: str) -> str:
    """`word:color-red`, `word:x-position-left`, `word:activity-high`"""
    return WORD + _hyphenated(f"{descriptor} {word}")


def typed_word_iri(typed: str) -> str:
    """The same for a word as an object's record lists it: `red`, `size: medium`."""
    descriptor, _, word = typed.rpartition(": ")
    return word_iri(descriptor or BARE[word], word)


def relation_iri(relation: str) -> str:
    """`relation:before`, `relation:left-of`"""
    return RELATION + _hyphenated(relation)
