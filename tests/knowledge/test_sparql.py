import csv
import io
import json
import shutil
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import rdflib
from rdflib.query import Result

from mpeg7engine import Library, UsageError
from mpeg7engine.knowledge import answers, media
from mpeg7engine.knowledge.examples import EXAMPLES
from mpeg7engine.knowledge.view import View
from mpeg7engine.model import Annotation
from tests import made
from tests.knowledge.scene import cars

TITLE = "RedCar before Cheetah, left of"

pytestmark = pytest.mark.usefixtures("in_process")


def chase(library, seed=2, shots=12):
    """Shots of cars and cheetahs at random times and places."""
    random = np.random.default_rng(seed)

    def mover(start):
        first, (x, y) = start + random.integers(0, 8), random.uniform(0.2, 0.8, 2)
        color = (made.RED, made.TAN, made.BLUE)[random.integers(3)]
        return made.thing(
            color, first, first + random.integers(1, 3), (x - 0.2, y), (x + 0.2, y), (0.2, 0.06)
        )

    starts = range(0, 10 * shots, 10)
    film = [made.shot(*(mover(start) for _ in range(5)), start=start, end=start + 10) for start in starts]
    return made.add(library, *film, name=f"chase {seed}.mp4")


def define_by_color(library):
    library.define("RedCar", "red")
    library.define("Cheetah", "not red, not blue")


def shots_found(library, user=None):
    return {row["shot"].short.removeprefix("shot:") for row in library.sparql(EXAMPLES[TITLE], user=user)}


def triples(library):
    return set(library.sparql_serialised("CONSTRUCT WHERE { ?s ?p ?o }", "ntriples").body.splitlines())


def afresh(library):
    shutil.rmtree(library.path / "cache" / "graph")
    return triples(library)


def test_the_documented_query_finds_the_same_shots_marks_included(library):
    define_by_color(library)
    chase(library)
    hits = library.query(TITLE)
    assert 1 < len(hits) < 12
    assert shots_found(library) == {hit.shot for hit in hits}

    cheetahs = [each.id for each in library.objects() if "red" not in each.words]
    library.feedback("Cheetah", cheetahs, user="ann")
    library.feedback("Cheetah", irrelevant=cheetahs[::2], user="bob")
    library.feedback("RedCar", irrelevant=[hits[0].objects[0]], user="bob")
    found = {user: shots_found(library, user) for user in ("ann", "bob", "cat")}
    assert found == {user: {hit.shot for hit in library.query(TITLE, user=user)} for user in found}
    assert found["ann"] != found["bob"]


def test_every_example_is_in_the_manual_and_finds_something(library):
    define_by_color(library)
    first, *_ = chase(library)
    library.feedback("Cheetah", [each.id for each in first.objects], user="ann")
    library.feedback("Cheetah", irrelevant=[first.objects[0].id], user="bob")
    manual = (Path(__file__).parents[2] / "docs" / "sparql.md").read_text("utf-8")
    assert len(EXAMPLES) == 10
    for title, query in EXAMPLES.items():
        assert library.sparql(query), title
        assert f"### {title}\n" in manual and query in manual


def test_relations_and_words_are_those_of_queries(library, monkeypatch):
    monkeypatch.setattr(media, "PAIRS", 7)
    chase(library, shots=4)
    for relation in ("meets", "during", "appears after", "while", "above", "near"):
        pattern = f"?a m7:word word:color-red ; relation:{relation.replace(' ', '-')} ?b ; m7:shot/m7:id ?id"
        found = {row["id"] for row in library.sparql(f"SELECT ?id {{ {pattern} }}")}
        assert found == {hit.shot for hit in library.query(f"red {relation} moving")}


def test_catching_up_gives_the_graph_of_a_new_build(library, monkeypatch):
    chase(library, shots=2)
    a, b, c, _ = cars(library)
    library.feedback("RedCar", [a], [b], user="ann")
    triples(library)
    with monkeypatch.context() as patch:
        patch.delattr(View, "build")
        for change in (
            lambda: library.feedback("RedCar", [b, c], user="bob"),
            lambda: library.feedback("Sky", [a], user="cat"),
            lambda: library.feedback("Sky", withdraw=[a], user="cat"),
            lambda: library.define("Racer", "RedCar or blue"),
            lambda: library.rename_keyword("RedCar", "Ferrari"),
            lambda: library.rename_keyword("Racer", "RACER"),
            lambda: library.define("Sea", "any"),
            lambda: cars(library, shift=0.02),
            lambda: chase(library, seed=1, shots=2),
            lambda: library.remove("/media/chase 2.mp4"),
            lambda: library.delete_keyword("Cheetah"),
        ):
            before = triples(library)
            change()
            assert triples(library) != before
    assert triples(library) == afresh(library)


@pytest.mark.parametrize("step", ["add", "drop_judgements", "set_matches"])
def test_an_interrupted_catch_up_is_made_good(library, monkeypatch, step):
    library.feedback("RedCar", cars(library))
    triples(library)
    library.rename_keyword("RedCar", "Ferrari")
    chase(library, shots=2)
    real = getattr(View, step)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(View, step, lambda *arguments: (real(*arguments), 1 / 0))
        triples(library)
    library.rename_keyword("Ferrari", "RedCar")
    library.remove("/media/chase 2.mp4")
    assert triples(library) == afresh(library)


def test_a_restored_database_or_a_damaged_cache_starts_the_graph_again(library, tmp_path):
    a, b, *_ = cars(library)
    library._db.copy_to(tmp_path / "earlier")
    library.feedback("RedCar", [a])
    triples(library)
    library.close()
    shutil.copy(tmp_path / "earlier", library.path / "library.sqlite")
    with Library(library.path) as restored:
        restored.feedback("RedCar", [b])
        judged = "SELECT ?id { [] oa:hasTarget/m7:id ?id }"
        assert restored.sparql(judged) == [{"id": b}]
        whole = triples(restored)
        for damage in (Path.unlink, lambda file: file.write_bytes(bytes(64) + file.read_bytes()[64:])):
            for file in (library.path / "cache" / "graph").glob("*.sst"):
                damage(file)
            assert triples(restored) == whole


def test_text_stays_text(library):
    hostile = '=1+1" . <urn:a> <urn:b> "\\u0041 \x07'
    name = 'a b#"<\udcff>.mp4'
    made.add(
        library, made.shot(annotations=(Annotation(hostile),)), path=f"/media/{name}", recorded="2026-03-01"
    )
    query = """SELECT ?text ?link ?date (-1 AS ?n)
               { ?s m7:text ?text; ma:locator ?link; ma:isFragmentOf/ma:creationDate ?date }"""
    link, date = "file:///media/a%20b%23%22%3C%FF%3E.mp4#t=0.0,10.0", datetime.fromisoformat("2026-03-01T00Z")
    assert library.sparql(query) == [{"text": hostile, "link": link, "date": date, "n": -1}]
    _, row = csv.reader(io.StringIO(library.sparql_serialised(query, "csv").body.decode()))
    assert (row[0], row[3]) == ("'" + hostile, "-1")


def test_the_w3c_formats(library):
    ids = sorted(cars(library))
    for name in ("json", "xml", "csv", "tsv"):
        written = library.sparql_serialised("SELECT ?id { [] a m7:Object; m7:id ?id } ORDER BY ?id", name)
        assert written.media_type == answers.SOLUTION_FORMATS[name]
        assert [str(row[0]) for row in Result.parse(io.BytesIO(written.body), name)] == ids
    for name in answers.GRAPH_FORMATS:
        written = library.sparql_serialised("CONSTRUCT WHERE { ?s a m7:Object }", name)
        assert len(rdflib.Graph().parse(data=written.body, format=written.media_type)) == 4
    assert library.sparql_serialised("DESCRIBE keyword:Sky", ["text/csv", "*/*"]).media_type == "text/turtle"
    with pytest.raises(UsageError, match="json, xml, csv, tsv"):
        library.sparql_serialised("ASK {}", "turtle")


def test_a_result_is_bounded(library, monkeypatch):
    monkeypatch.setattr(answers, "MAX_RESULT", 10_000)
    everything = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
    with pytest.raises(UsageError, match="Add a LIMIT"):
        library.sparql(everything)
    for name in ("json", "csv", "xml"):
        with pytest.raises(UsageError, match="Add a LIMIT"):
            library.sparql_serialised(everything, name)


def test_the_command(library, mpeg7):
    cars(library, count=1)
    query = "SELECT ?kind ?x ?none { ?o a ?kind; m7:x ?x }"
    assert mpeg7("sparql", query).out.split() == ["kind", "x", "none", "m7:Object", "0.5", "-"]
    assert json.loads(mpeg7("sparql", query, "--json").out)["head"]["vars"] == ["kind", "x", "none"]
    assert mpeg7("sparql", "ASK { ?s a m7:Video }").out == "true\n"
    wrong = mpeg7("sparql", "SELECT *\nWHERE { ?s foo:bar ?o }")
    assert wrong.status == 2 and "Prefix not found" in wrong.err and "line 2" in wrong.err
    assert mpeg7("sparql", "SELECT (<urn:f>(1) AS ?x) {}").status == 2
