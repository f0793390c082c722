import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine import UsageError
from mpeg7engine.knowledge.guard import check_query
from mpeg7engine.knowledge.terms import PREFIXES


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe SILENT <URL> { ?s ?p ?o } }",
        "ASK{?s ?p ?o.SERVICE<URL>{}}",
        "ASK { VALUES ?u { <URL> } SERVICE ?u {} }",
        "ASK { FILTER EXISTS { SELECT * { OPTIONAL { SERVICE <URL> {} } } } }",
        "PREFIX : <URL> ASK { SERVICE:x {} }",
        "PREFIX : <URL> PREFIX truesZRVICE: <urn:x> ASK { ?s ?p trueSERVICE:x {} }",
        "ASK { # a comment\rSERVICE <URL> {} }",
        "ASK { FILTER(1<2)SERVICE#>\n<URL> {} }",
        'ASK { FILTER("\\u005C" != "") SERVICE <URL> {} } #")}',
        "ASK { SERV\\u0049CE <URL> {} }",
    ],
)
def test_service_is_refused(listener, query):
    with pytest.raises(UsageError, match="SERVICE is refused"):
        check_query(query.replace("URL", listener.address), PREFIXES)
    assert not listener.called()


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("SELECT * FROM <URL> {}", "FROM"),
        ("ASK from named <file:///library.ttl> {}", "FROM"),
        ("DESCRIBE ?from FROM m7:other", "FROM"),
        ("PREFIX a: <urn:a> # why\n insert DATA { a:a a:b a:c }", "INSERT"),
        ("DELETE WHERE { ?s ?p ?o }", "DELETE"),
        ("LOAD <URL>", "LOAD"),
        ("DROP ALL", "DROP"),
    ],
)
def test_other_graphs_and_updates_are_refused(listener, query, word):
    with pytest.raises(UsageError, match=f"{word} is refused"):
        check_query(query.replace("URL", listener.address), PREFIXES)
    assert not listener.called()


def test_an_update_cannot_follow_a_query():
    with pytest.raises(UsageError, match="not SPARQL"):
        check_query("ASK {} ; DROP ALL", PREFIXES)


@given(
    st.lists(st.sampled_from(["service", "SERVICE", "from", "szrvice", "fzom", "insert", "_"]), min_size=1)
)
def test_the_words_are_free_as_names_and_in_text(parts):
    name = "x" * (parts[0] == "_") + "".join(parts)
    query = f"""PREFIX {name}: <urn:{name}> # {" ".join(parts)} <urn:x> {{}}
                SELECT (1 AS ?{name}) (2 AS ?szrviced) {{ ?s {name}:{name} "{name} <urn:x> {{}}" }}"""
    assert check_query(query, PREFIXES) is None
