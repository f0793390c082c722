import pytest
from rdflib import Graph
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from mpeg7engine.web.sparql import accepted

RED = "SELECT ?id WHERE { ?object m7:word word:color-red, word:kind-picture ; m7:id ?id }"


def test_rdflib_is_a_client_in_all_three_ways(filled, serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = serve(filled)

    def graph(method, results):
        token = {"Authorization": f"Bearer {server.keys.owners}"}
        return Graph(
            SPARQLStore(f"{server.address}/sparql", method=method, returnFormat=results, headers=token)
        )

    discs = {each.id for each in filled.objects() if "disc-" in each.video}
    assert {str(row.id) for row in graph("GET", "xml").query(RED)} == discs
    assert graph("POST", "json").query('ASK { FILTER(STRLEN("é😀") = 2) }').askAnswer
    built = graph("POST_FORM", "xml").query("CONSTRUCT WHERE { ?object m7:word word:kind-picture }").graph
    assert len(built) == 3 * len(discs)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"method": "GET"}, 400),
        ({"method": "GET", "params": {"query": ["ASK {}", "ASK {}"]}}, 400),
        ({"method": "GET", "params": {"query": "SELEC"}}, 400),
        ({"method": "GET", "params": {"query": "ASK {}", "default-graph-uri": "urn:x"}}, 400),
        ({"method": "GET", "params": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406),
        ({"method": "PUT", "params": {"query": "ASK {}"}}, 405),
        ({"method": "POST", "data": {"update": "CLEAR ALL"}}, 400),
        ({"method": "POST", "content": "ASK {}", "headers": {"Content-Type": "text/plain"}}, 415),
        (
            {"method": "POST", "content": b"\xff", "headers": {"Content-Type": "application/sparql-query"}},
            400,
        ),
    ],
)
def test_what_the_protocol_forbids_is_refused(library, connect, request_, status):
    refused = connect(library).request(url="/sparql", **request_)
    assert refused.status_code == status and refused.json()["error"]


def test_accept_is_read_by_weight():
    assert accepted("*/*, text/csv;q=0.2, image/png, Text/Turtle, text/xml;q=0") == [
        "text/turtle",
        "*/*",
        "text/csv",
    ]
    assert accepted("application/json;q=x, application/xml; charset=utf-8") == ["xml"]
