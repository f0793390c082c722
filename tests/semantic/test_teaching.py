"""Judgements beside embeddings. Descriptors are equal here, so only vectors tell objects apart."""

import numpy as np
import pytest

from mpeg7engine import Library
from mpeg7engine.store import embeddings
from tests import made
from tests.semantic.stand_in import DIMENSIONS

# How navy each looks to the model, and which of two sorts it is.
THINGS = {"a1": (0.5, 0), "b1": (0.45, 1), "a2": (0.4, 0), "b2": (0.35, 1), "a3": (0.3, 0), "b3": (0.29, 1)}
THINGS |= {"a4": (0.2, 0), "b4": (0.2, 1), "a5": (-0.3, 0)}


def fill(library, embed=THINGS):
    """Gives the objects' IDs by name."""
    ids = {name: made.add(library, made.shot(made.thing()), name=name)[0].objects[0].id for name in THINGS}
    if embed:
        library.embed()
        vectors = {ids[name]: vector(*THINGS[name]) for name in embed}
        library._store_vectors(embeddings.space(library._db), vectors)
    return ids


def vector(navy, sort):
    seen = np.zeros(DIMENSIONS, np.float32)
    seen[2], seen[8 + 20 * sort : 28 + 20 * sort] = navy, 0.2
    return seen / np.linalg.norm(seen)


def order(library, text, **options):
    return [hit.video.removeprefix("/media/") for hit in library.query(text, **options)]


@pytest.fixture
def library(tmp_path, model):
    return Library(tmp_path / "library")


def test_marks_teach_by_embeddings(library):
    ids = fill(library)
    library.define("Sort", "any")
    library.feedback("Sort", [ids["b1"]], [ids["a1"]])
    assert set(order(library, "Sort", accepted_only=True)) == {"b1", "b2", "b3", "b4"}
    assert set(order(library, f"like {ids['b1']}")[:4]) == {"b1", "b2", "b3", "b4"}


def test_marks_start_from_the_texts_order_and_rescue_near_misses(library, monkeypatch):
    monkeypatch.setattr("mpeg7engine.qlang.matching.RESCUE_MARKS", 3)
    ids = fill(library)
    library.define("Navy", '"navy"')
    assert order(library, "Navy") == ["a1", "b1", "a2", "b2", "a3", "b3"]
    assert ids["a1"] in [each.id for each in library.page("Navy", 6)]
    library.feedback("Navy", [ids["a3"]])
    found = order(library, "Navy")
    assert found[:3] == ["a3", "a1", "a2"]
    assert [each for each in found if each[0] == "b"][:3] == ["b1", "b2", "b3"]
    library.feedback("Navy", [ids["a1"], ids["a2"]], [ids["b1"], ids["b2"]])
    assert order(library, "Navy")[3:] == ["a4", "b3"]
    assert len(library._matching("Navy")[0]) == 5


def test_an_object_without_a_vector_is_ranked_by_its_descriptors(library, tmp_path):
    ids, plain = fill(library, ["a1", "b1", "b2"]), Library(tmp_path / "plain")
    fill(plain, ())
    scores = []
    for each in library, plain:
        each.define("Sort", "any")
        each.feedback("Sort", [ids["b1"]], [ids["a1"]])
        scores.append({hit.video: hit.score for hit in each.query("Sort")})
    assert scores[0]["/media/b3"] == scores[1]["/media/b3"]
    assert scores[0]["/media/b2"] > scores[1]["/media/b2"]


@pytest.mark.parametrize("judged_first", [False, True])
def test_a_judgement_keeps_its_vector_for_libraries_that_lack_its_video(library, tmp_path, judged_first):
    ids = fill(library, () if judged_first else THINGS)
    library.define("Sort", "any")
    library.feedback("Sort", [ids["b1"]], [ids["a1"]])
    if judged_first:
        fill(library)
    expected = order(library, "Sort")[1:]
    library.export_knowledge(tmp_path / "known.ttl")
    other = Library(tmp_path / "other")
    fill(other)
    for each in library, other:
        for name in "a1", "b1":
            each.remove(f"/media/{name}")
    other.import_knowledge(tmp_path / "known.ttl")
    assert order(library, "Sort") == order(other, "Sort") == expected
    assert set(expected[:3]) == {"b2", "b3", "b4"}


def test_exported_knowledge_works_in_a_library_without_embeddings(library, tmp_path, request):
    ids = fill(library)
    library.define("Words", '"navy"')
    library.define("Navy", 'Words, not "gold", red')
    library.feedback("Navy", [ids["a1"]], [ids["b1"]])
    library.export_knowledge(tmp_path / "known.ttl")
    request.getfixturevalue("no_extra")
    plain = Library(tmp_path / "plain")
    for name, thing in (
        ("near", made.thing()),
        ("far", made.thing(size=(0.05, 0.4))),
        ("blue", made.thing(made.BLUE)),
    ):
        made.add(plain, made.shot(thing), name=name)
    plain.import_knowledge(tmp_path / "known.ttl")
    assert set(order(plain, "Navy")) == {"near", "far"}
    assert "free text in Navy was left out" in plain.query("Navy").notes[0]
    assert len(plain.page("Navy")) == 2


def test_what_only_the_whole_keyframe_shows_goes_to_the_likeliest_object(library):
    (shot,) = made.add(library, made.shot(made.thing(), made.thing(made.BLUE), made.thing(made.GREEN)))
    library.embed()
    space, (first, second, third) = embeddings.space(library._db), (each.id for each in shot.objects)
    library._store_vectors(space, {shot.id: vector(0.5, 0), first: vector(0, 0), second: vector(0.1, 0)})
    assert library.query('"navy"').unjudged == 1
    library._store_vectors(space, {third: vector(0, 1)})
    assert [hit.objects[0].id for hit in library.query('"navy"')] == [second]
    assert not library.query('"navy" with "navy"')
