"""The ontology as RDF, and its ranges read back from that.

Descriptors are OWL classes whose instances are their words; each is also a SKOS scheme of those words.
Relations are OWL properties between objects. A signature names the descriptor that a relation compares
on either side. There are no blank nodes, so equal ranges give equal graphs.
"""

from collections.abc import Iterator

from rdflib import OWL, RDF, RDFS, SKOS, TIME, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from mpeg7engine.errors import DocumentError
from mpeg7engine.ontology import namespaces
from mpeg7engine.ontology.fuzzy import HOLDS
from mpeg7engine.ontology.namespaces import descriptor_iri, relation_iri, word_iri
from mpeg7engine.ontology.overview import bounds_of
from mpeg7engine.ontology.ranges import Fit, Ranges
from mpeg7engine.ontology.words import ACTIVITY, DESCRIPTORS, FUZZY, SPELLINGS, Descriptor

Triple = tuple[Node, Node, Node]

M7 = Namespace(namespaces.TERMS)
ONTOLOGY = URIRef(namespaces.TERMS.removesuffix(":"))
LARGEST_DOCUMENT = 1 << 20  # bytes; ours has about 30,000

# Each relation with its inverse.
_ALLEN = (
    ("before", "after"),
    ("meets", "met by"),
    ("overlaps", "overlapped by"),
    ("starts", "started by"),
    ("during", "contains"),
    ("finishes", "finished by"),
    ("equals", "equals"),
)
_TEMPORAL = (*_ALLEN, ("appears before", "appears after"), ("while", "while"))
# For each relation at the top of the hierarchy, what it compares; then the same for those under it.
_RELATIONS: dict[tuple[str, str], dict[str, tuple[tuple[str, str | None], ...]]] = {
    ("temporal", "time"): {"time": _TEMPORAL},
    ("spatial", "position"): {
        "x position": (("left of", "right of"),),
        "y position": (("above", "below"),),
        "position": (("near", "near"), ("inside", None)),
    },
}
# Descriptors without words of their own, and what in MPEG-7 lies behind them.
_GROUPS = {"position": "MotionTrajectory", "motion": "MotionTrajectory", "time": "MediaTime"}

_PROPERTIES = {
    "mpeg7Descriptor": "The type of the MPEG-7 schema from which a descriptor is measured.",
    "unit": "The unit of a descriptor's values.",
    "minimum": "The least value at which a word holds.",
    "maximum": "The greatest value at which a word holds.",
    "holdsAt": "The least membership at which a word holds.",
    "fittedOn": "How many objects a descriptor's ranges were fitted on.",
    "clusters": "How many fuzzy clusters the fit chose.",
    "entropy": "The normalised partition entropy of those clusters.",
    "centres": "The clusters' centres, separated by spaces.",
    "knots": "The seven values at which the membership curves of a descriptor's words bend.",
    "firstArgument": "The descriptor of its subject that a relation compares.",
    "secondArgument": "The descriptor of its object that a relation compares.",
}


def ontology_graph(ranges: Ranges) -> Graph:
    graph = Graph(bind_namespaces="core")
    for prefix, namespace in {**namespaces.PREFIXES, "skos": str(SKOS), "time": str(TIME)}.items():
        graph.bind(prefix, namespace)
    graph += _terms()
    for descriptor in (*DESCRIPTORS.values(), ACTIVITY):
        graph += _descriptor(descriptor.name, descriptor.source, descriptor.group)
        graph += _words(descriptor, ranges)
    for group, source in _GROUPS.items():
        graph += _descriptor(group, source, None)
    for fit in ranges.fits:
        graph += _fit(fit)
    graph += _relations()
    return graph


def ontology_turtle(ranges: Ranges) -> str:
    return ontology_graph(ranges).serialize(format="turtle")


def _english(text: str) -> Literal:
    return Literal(text, lang="en")


def _number(value: float) -> Literal:
    """As a decimal: rdflib's Turtle rounds a double to seven digits."""
    return Literal(f"{value:.15f}".rstrip("0") + "0" * (value % 1 == 0), datatype=XSD.decimal)


def _terms() -> Iterator[Triple]:
    yield ONTOLOGY, RDF.type, OWL.Ontology
    yield ONTOLOGY, RDFS.label, _english("The object ontology of mpeg7engine")
    yield ONTOLOGY, M7.holdsAt, _number(HOLDS)
    yield M7.Word, RDF.type, OWL.Class
    yield M7.Word, RDFS.subClassOf, SKOS.Concept
    yield M7.Word, RDFS.comment, _english("A value of a descriptor, such as red or fast.")
    for name, comment in _PROPERTIES.items():
        yield M7[name], RDF.type, OWL.AnnotationProperty
        yield M7[name], RDFS.comment, _english(comment)


def _descriptor(name: str, source: str, group: str | None) -> Iterator[Triple]:
    node = URIRef(descriptor_iri(name))
    yield node, RDF.type, OWL.Class
    yield node, RDFS.label, _english(name)
    yield node, RDFS.subClassOf, URIRef(descriptor_iri(group)) if group else M7.Word
    yield node, M7.mpeg7Descriptor, URIRef(f"{namespaces.MPEG7}{source}Type")


def _words(descriptor: Descriptor, ranges: Ranges) -> Iterator[Triple]:
    scheme = URIRef(descriptor_iri(descriptor.name))
    yield scheme, RDF.type, SKOS.ConceptScheme
    if descriptor.unit:
        yield scheme, M7.unit, _english(descriptor.unit)
    for word in descriptor.words:
        node = URIRef(word_iri(descriptor.name, word))
        yield node, RDF.type, SKOS.Concept
        yield node, RDF.type, scheme
        yield node, SKOS.inScheme, scheme
        yield node, SKOS.prefLabel, _english(word)
        yield from (
            (node, SKOS.altLabel, _english(other)) for other, same in SPELLINGS.items() if same == word
        )
        for end, value in zip(
            (M7.minimum, M7.maximum), bounds_of(ranges, descriptor.name, word), strict=True
        ):
            if value is not None:
                yield node, end, _number(value)


def _fit(fit: Fit) -> Iterator[Triple]:
    node = URIRef(descriptor_iri(fit.descriptor))
    yield node, M7.fittedOn, Literal(fit.objects)
    yield node, M7.clusters, Literal(len(fit.centres))
    yield node, M7.entropy, _number(fit.entropy)
    yield node, M7.centres, Literal(" ".join(map(repr, fit.centres)))
    yield node, M7.knots, Literal(" ".join(map(repr, fit.knots)))


def _relation(name: str, compared: str) -> Iterator[Triple]:
    node = URIRef(relation_iri(name))
    yield node, RDF.type, OWL.ObjectProperty
    yield node, RDFS.label, _english(name)
    yield node, M7.firstArgument, URIRef(descriptor_iri(compared))
    yield node, M7.secondArgument, URIRef(descriptor_iri(compared))


def _relations() -> Iterator[Triple]:
    for (top, general), signatures in _RELATIONS.items():
        yield from _relation(top, general)
        for compared, pairs in signatures.items():
            for one, other in pairs:
                for name in filter(None, (one, other)):
                    yield from _relation(name, compared)
                    yield URIRef(relation_iri(name)), RDFS.subPropertyOf, URIRef(relation_iri(top))
                if one == other:
                    yield URIRef(relation_iri(one)), RDF.type, OWL.SymmetricProperty
                elif other:
                    yield URIRef(relation_iri(one)), OWL.inverseOf, URIRef(relation_iri(other))
    # Close, not equivalent: ours hold between objects, and allow a tolerance.
    for name in {name for pair in _ALLEN for name in pair}:
        yield URIRef(relation_iri(name)), SKOS.closeMatch, TIME["interval" + name.title().replace(" ", "")]


def read_ranges(turtle: bytes) -> Ranges:
    """The ranges that `ontology_turtle` wrote, exactly."""
    if len(turtle) > LARGEST_DOCUMENT:
        raise DocumentError(f"The ontology is larger than the limit of {LARGEST_DOCUMENT:,} bytes.")
    try:
        graph = Graph().parse(data=turtle.decode("utf-8-sig"), format="turtle")
    except Exception as error:  # rdflib has no root exception, and fails an assertion on some input
        raise DocumentError(f"The ontology is not Turtle in UTF-8: {str(error)[:200]}") from error
    try:
        return Ranges(tuple(_read_fit(graph, name) for name in FUZZY))
    except ValueError as error:
        raise DocumentError(f"The ontology's ranges cannot be used: {error}.") from error


def _read_fit(graph: Graph, name: str) -> Fit:
    def text(term: str) -> str:
        found = list(graph.objects(URIRef(descriptor_iri(name)), M7[term]))
        if len(found) != 1:
            raise ValueError(f"{name} must have one m7:{term}, and has {len(found)}")
        return str(found[0])

    centres, knots = (tuple(map(float, text(term).split())) for term in ("centres", "knots"))
    return Fit(name, int(text("fittedOn")), float(text("entropy")), centres, knots)
