import pytest
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, URIRef

from mpeg7engine.errors import DocumentError
from mpeg7engine.ontology.namespaces import PREFIXES, descriptor_iri, relation_iri, typed_word_iri, word_iri
from mpeg7engine.ontology.ranges import shipped_ranges
from mpeg7engine.ontology.rdf import M7, ontology_turtle, read_ranges
from mpeg7engine.ontology.words import ACTIVITY, DESCRIPTORS, typed
from mpeg7engine.qlang.relations import ALLEN, SPATIAL, TEMPORAL

TURTLE = ontology_turtle(shipped_ranges())
GRAPH = Graph().parse(data=TURTLE)


def test_every_word_is_a_concept_of_a_descriptor_that_names_its_mpeg7_source():
    for each in (*DESCRIPTORS.values(), ACTIVITY):
        scheme = URIRef(descriptor_iri(each.name))
        assert GRAPH.value(scheme, M7.mpeg7Descriptor).endswith(f"#{each.source}Type")
        assert M7.Word in GRAPH.transitive_objects(scheme, RDFS.subClassOf)
        members = {str(node) for node in GRAPH.subjects(SKOS.inScheme, scheme)}
        assert members == {word_iri(each.name, word) for word in each.words}
        assert members == {typed_word_iri(typed(each.name, word)) for word in each.words}
    assert not any(isinstance(node, BNode) for node in GRAPH.all_nodes())


def test_the_sources_are_types_of_the_iso_schema(shared):
    schemas = "".join(file.read_text("latin-1") for file in (shared / "mpeg7" / "xsd").rglob("*.xsd"))
    for source in set(GRAPH.objects(None, M7.mpeg7Descriptor)):
        assert f'complexType name="{source.fragment}"' in schemas


def test_the_relations_are_those_of_the_query_language():
    for top, names in (("temporal", TEMPORAL), ("spatial", SPATIAL)):
        published = GRAPH.subjects(RDFS.subPropertyOf, URIRef(relation_iri(top)))
        assert set(map(str, published)) == set(map(relation_iri, names))
    for name, converse in zip(ALLEN[:6], ALLEN[::-1], strict=False):
        pair = {URIRef(relation_iri(name)), URIRef(relation_iri(converse))}
        assert pair in map(set, GRAPH.subject_objects(OWL.inverseOf))


def test_a_relations_signature_lies_under_that_of_its_parent():
    relations = list(GRAPH.subject_objects(RDFS.subPropertyOf))
    assert relations
    for relation, parent in relations:
        assert (relation, RDF.type, OWL.ObjectProperty) in GRAPH
        for side in (M7.firstArgument, M7.secondArgument):
            above = GRAPH.transitive_objects(GRAPH.value(relation, side), RDFS.subClassOf)
            assert GRAPH.value(parent, side) in above


def test_sparql_sees_that_neighbouring_ranges_overlap():
    query = (
        "ASK { word:x-position-left m7:maximum ?a . word:x-position-middle m7:minimum ?b FILTER (?b < ?a) }"
    )
    assert GRAPH.query(query, initNs=PREFIXES).askAnswer


@pytest.mark.parametrize(
    "saved",
    [TURTLE, "\ufeff" + TURTLE.replace("\n", "\r\n"), GRAPH.serialize(format="nt")],
    ids=["as written", "by Notepad", "as N-Triples"],
)
def test_ranges_come_back_exactly(saved):
    assert read_ranges(saved.encode()) == shipped_ranges()


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (b"", "must have one m7:"),
        (b"\xff\xfe<", "not Turtle"),
        (b"<a> <b> 'unclosed", "not Turtle"),
        (TURTLE.replace('m7:knots "', 'm7:knots "nan ').encode(), "must lie between"),
        (TURTLE.replace('m7:knots "', 'm7:knots "0 ').encode(), "7 rising knots"),
        (b" " * 2_000_000, "larger than the limit"),
    ],
    ids=range(6),
)
def test_a_damaged_ontology_is_refused_with_its_cause(damaged, cause):
    with pytest.raises(DocumentError, match=cause):
        read_ranges(damaged)
