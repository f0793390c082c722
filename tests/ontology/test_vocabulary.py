import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mpeg7engine import Library
from mpeg7engine.model import ColorShare, DominantColor
from mpeg7engine.ontology.ranges import shipped_ranges
from mpeg7engine.ontology.rdf import read_ranges
from mpeg7engine.ontology.words import DESCRIPTORS, FUZZY, STARTERS
from tests.made import BLUE, GREEN, RED, SKY, TAN, add, shot, thing


def add_crawlers(library, name="snails.mp4"):
    """Thirty objects that shipped ranges all call slow."""
    crawlers = (thing(to=(0.5 + n / 4000, 0.5), size=(0.1 + n / 100, 0.1)) for n in range(30))
    return add(library, shot(*crawlers), name=name)


def counts(library, descriptor):
    (found,) = (each for each in library.ontology() if each.descriptor == descriptor)
    return {word.word: word.count for word in found.words} | {"unknown": found.unknown}


def test_only_a_fit_changes_the_ranges_and_it_lasts(library):
    add_crawlers(library)
    assert counts(library, "speed") == {"slow": 30, "medium": 0, "fast": 0, "unknown": 0}
    assert set(library.fit_ontology()) == {"texture", "y position", "y speed"}
    fitted = library.ontology_turtle()
    assert 8 <= counts(library, "speed")["fast"] <= 14
    assert "fast" in library.objects()[-1].words
    add(library, shot(thing(to=(0.9, 0.9))))
    with Library(library.path) as again:
        assert again.ontology_turtle() == fitted


def test_removed_videos_are_neither_counted_nor_fitted(library, mpeg7):
    add_crawlers(library)
    for name in "abc":
        add(library, shot(thing(None), intensity=5), name=name)
    library.remove("/media/snails.mp4")
    assert {word: n for word, n in counts(library, "color").items() if n} == {"unknown": 3}
    assert counts(library, "activity") == {"low": 0, "medium": 0, "high": 3, "unknown": 0}
    result = mpeg7("ontology", "fit")
    assert result.status == 1 and "Too few objects" in result.err and not result.out
    assert library._ranges() == shipped_ranges()


def test_only_an_empty_library_adopts_imported_ranges(library, tmp_path):
    add_crawlers(library)
    library.fit_ontology()
    turtle = library.ontology_turtle().encode()
    with Library(tmp_path / "empty") as empty, Library(tmp_path / "used") as used:
        shipped = used.ontology_turtle().encode()
        assert empty._adopt_ranges(turtle) is None
        assert empty._ranges() == library._ranges()
        assert "other ranges for size, shape" in empty._adopt_ranges(shipped)
        add(used, shot(thing()))
        assert "keeps its own" in used._adopt_ranges(turtle)
        assert used._adopt_ranges(shipped) is None
        assert used._ranges() == shipped_ranges()


def test_the_command_shows_fits_draws_and_publishes(library, mpeg7, tmp_path):
    add_crawlers(library)
    assert "shipped" in mpeg7("ontology").out
    result = mpeg7("ontology", "fit", "--json", "--curves", tmp_path / "a.svg", "--rdf", tmp_path / "a.ttl")
    listed = {each["descriptor"]: each for each in json.loads(result.out)}
    assert (listed["speed"]["shipped"], listed["speed"]["fitted_on"]) == (False, 30)
    assert listed["texture"]["shipped"] and "texture" in result.err
    assert read_ranges((tmp_path / "a.ttl").read_bytes()) == library._ranges()
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//{*}polyline")) == 3 * len(FUZZY)


@pytest.mark.parametrize("arguments", [("refit",), ("--curves", "film.mp4"), ("--rdf", "a.xml")])
def test_a_wrong_call_exits_with_2(mpeg7, arguments):
    assert mpeg7("ontology", *arguments).status == 2


def test_every_listed_word_finds_its_object(library):
    add(library, shot(thing(at=(0.3, 0.4), to=(0.6, 0.7)), thing(GREEN, kind="background", size=(0.9, 0.4))))
    for each in library.objects():
        assert len(each.words) >= 6
        for word in each.words:
            rows, _ = library._matching(word)
            assert library._object_rows(library._table(), [each.id])[0] in rows


SPOTTED = DominantColor((ColorShare(21, (25, 20, 11)), ColorShare(10, (4, 3, 2))))
MEANT = {
    "RedCar": [thing(RED, to=(0.55, 0.5)), thing(RED, at=(0.1, 0.5), to=(0.9, 0.5), size=(0.3, 0.1))],
    "BlueCar": [thing(BLUE, to=(0.8, 0.5), size=(0.16, 0.1))],
    "Cheetah": [thing(TAN, to=(0.9, 0.5), size=(0.3, 0.1)), thing(dominant_color=SPOTTED, size=(0.28, 0.1))],
    "Face": [thing((224, 172, 140), size=(0.1, 0.13)), thing((120, 80, 56), size=(0.3, 0.4))],
    "Sky": [thing(SKY, at=(0.5, 0.2), size=(1, 0.4), kind="background")],
    "Grass": [thing(GREEN, at=(0.5, 0.8), size=(1, 0.4), kind="background")],
    "Sea": [thing((40, 100, 140), at=(0.5, 0.75), size=(1, 0.5), kind="background")],
}


def test_each_starter_keyword_finds_its_own_kind_and_no_other(library):
    for name, objects in MEANT.items():
        add(
            library, *(shot(each, start=10 * n, end=10 * n + 10) for n, each in enumerate(objects)), name=name
        )
    add(library, shot(thing(RED, size=(0.1, 0.1)), thing(RED, kind="background")), name="ball and wall")
    for name in STARTERS:
        assert [hit.video for hit in library.query(name)] == [f"/media/{name}"] * len(MEANT[name])


def test_the_manual_lists_every_word_and_starter():
    manual = (Path(__file__).parents[2] / "docs" / "ontology.md").read_text("utf-8")
    for each in DESCRIPTORS.values():
        assert f"| {each.name} | {', '.join(each.words)} |" in manual
    for name, definition in STARTERS.items():
        assert f"| {name} | `{definition}` |" in manual
