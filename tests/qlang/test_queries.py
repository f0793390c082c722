import pickle
import random
from datetime import UTC, datetime

import pytest

from mpeg7engine import Library, QueryError, UsageError
from mpeg7engine.model import Annotation
from mpeg7engine.qlang import partners
from tests.made import BLUE, GREEN, RED, TAN, add, shot, thing


def shots_of(library, text):
    return {hit.shot for hit in library.query(text)}


def test_the_title_query_passes_over_near_misses(library):
    car, cheetah = thing(RED, 0, 2, (0.2, 0.5)), thing(TAN, 3, 5, (0.8, 0.5))
    (match,) = add(library, shot(cheetah, car))
    add(library, shot(thing(RED, 0, 2, (0.9, 0.5)), cheetah), name="right.mp4")
    add(library, shot(thing(RED, 0, 4, (0.2, 0.5)), cheetah), name="overlapping.mp4")
    add(library, shot(thing(BLUE, 0, 2, (0.2, 0.5)), cheetah), name="blue.mp4")
    (hit,) = library.query("redcar before CHEETAH, left of")
    assert (hit.shot, hit.video, hit.start, hit.end) == (match.id, "/media/film.mp4", 0, 10)
    assert [each.id for each in hit.objects] == [match.objects[1].id, match.objects[0].id]


def test_an_empty_library_answers_every_form(library):
    for text in (
        "red",
        "red ever near blue or green",
        "red after blue across shots within 2s",
        "without red",
        'where text: a, video: "*"',
    ):
        hits = library.query(text, explain=True)
        assert (hits, hits.unjudged, hits.explanation.emptied_by) == ([], 0, ())


def test_unknown_satisfies_neither_a_condition_nor_its_negation(library):
    add(library, shot(thing(None), intensity=None), name="gray.mp4")
    add(library, shot(segmented=False, intensity=None), name="list.mp4")
    for text in ("red", "not red", "without red", "where activity: low", "where not activity: low"):
        hits = library.query(text)
        assert (len(hits), hits.unjudged) == (0, 2)
    assert "2 shots could not be judged" in hits.notes[0]
    assert len(library.query("red or moving")) == len(library.query("not [red, background]")) == 1
    assert library.query("where moving = 0").unjudged == 1


def test_alternatives_give_the_objects_of_the_one_that_matched(library):
    one, two = add(
        library, shot(thing(GREEN)), shot(thing(RED, 10, 12), thing(BLUE, 13, 14), start=10, end=20)
    )
    hits = library.query("green or red before blue")
    assert {hit.shot: len(hit.objects) for hit in hits} == {one.id: 1, two.id: 2}


def test_an_alias_is_one_object_and_can_be_described_further(library):
    add(library, shot(thing(RED, 0, 2, (0.5, 0.1)), thing(RED, 6, 8, (0.5, 0.9)), thing(TAN, 3, 5)))
    assert library.query("red before Cheetah and red below Cheetah") == []  # two cheetahs
    assert library.query("red before Cheetah as cat and red below cat")
    assert library.query("red as car before Cheetah as cat and car below cat") == []
    assert library.query("red as RedCar before Cheetah and RedCar[top]")
    assert library.query("red as car before Cheetah and bottom car") == []
    for wrong in ("red as a and blue as a", "red as a without a", "(red as a or blue) and a near green"):
        with pytest.raises(QueryError, match="alias"):
            library.query(wrong)


def test_where(library):
    said = (Annotation("Straße über dem FLUSS"), Annotation("The mayor\u2019s  flood plan"))
    short, long = add(
        library,
        shot(thing(), end=2, annotations=(Annotation("ß big"),)),
        shot(start=2, end=9, intensity=5, annotations=said),
        name="race/Heat [1].mp4",
        recorded="2026-03-01T18:00:00",
    )
    (other,) = add(library, shot(end=3, intensity=3), name="terrace/heat1.mp4")
    today = datetime.now(UTC).year
    expected = {
        "activity: high": [long],
        "activity >= medium": [long, other],
        "duration > 3s": [long],
        "duration >= 3s, not activity: high": [other],
        "moving = 0": [long, other],
        "moving > 0 or duration: 3": [short, other],
        'video: "*/race/*"': [short, long],
        'video: "heat [1].mp4"': [short, long],
        r'video: "terrace\heat?.*"': [other],
        'video: "/race/*"': [],
        f"video != {library.videos()[0].id}": [other]
        if "race/H" in library.videos()[0].path
        else [short, long],
        "recorded: 2026-03-01": [short, long],
        "recorded <= 2026-03-01": [short, long],
        "recorded > 2026-03-01": [],
        "recorded < 2026-03-01T20:00+03:00": [],
        "not recorded >= 2026-04": [short, long],
        f"indexed >= {today - 1}, indexed within 1h": [short, long, other],
        'text: "STRASSE"': [long],
        'text: "mayor\'s flood"': [long],
        'text: "big straße"': [],
        "not text: big": [long, other],
    }
    for condition, shots in expected.items():
        assert shots_of(library, f"where {condition}") == {each.id for each in shots}, condition


def test_a_pure_speck_comes_after_a_plain_object_that_matches_less_well(library):
    for name, size in {"speck": (0.03, 0.01), "oblong": (0.6, 0.1), "stout": (0.2, 0.1)}.items():
        add(library, shot(thing(size=size)), name=name)
    hits = library.query("oblong")
    assert [hit.video for hit in hits] == ["/media/oblong", "/media/stout", "/media/speck"]
    assert hits[1].score < 0.9


def test_equal_memberships_go_by_prominence_then_id_whatever_the_order_of_entry(tmp_path):
    sizes = {f"{number}.mp4": (0.4, 0.2) if number == 7 else (0.2, 0.1) for number in range(12)}
    answers = []
    for names in (list(sizes), list(sizes)[::-1]):
        with Library(tmp_path / names[0]) as library:
            for name in names:
                add(library, shot(thing(size=sizes[name])), name=name)
            answers.append(list(library.query("moving")))
            assert library.query("moving", limit=5) == answers[-1][:5]
    first, *tied = answers[0]
    assert answers[0] == answers[1]
    assert first.video == "/media/7.mp4"
    assert [hit.shot for hit in tied] == sorted(hit.shot for hit in tied)


def test_neighbouring_words_add_up(library):
    add(library, shot(*(thing(at=(n / 50, 0.5)) for n in range(1, 50))))
    assert library._matching("x position: left or middle or right")[1].min() > 0.75


def test_hits_behave_as_a_list(library):
    add(library, *(shot(thing(start=n, end=n + 1), start=n, end=n + 1) for n in range(300)))
    hits = library.query("red")
    listed = list(hits)
    assert hits == listed == pickle.loads(pickle.dumps(hits)) == hits[:100] + hits[100:]
    assert (hits[-1], hits[64], hits[5:200:7], hits[::-1][:3]) == (
        listed[-1],
        listed[64],
        listed[5:200:7],
        listed[:-4:-1],
    )
    assert (len(hits[:7]), hits[:7].total, library.query("red", limit=0).total) == (7, 300, 300)
    assert "297 more" in repr(hits)
    assert listed[0].shot in hits._repr_html_()
    with pytest.raises(IndexError):
        hits[:7][7]
    with pytest.raises(UsageError):
        library.query("red", limit=-1)


@pytest.fixture
def crowded(library):
    chance = random.Random(0)
    places = [(chance.random(), chance.random()) for _ in range(300)]
    add(
        library,
        shot(*(thing(RED, n, n + 0.5, at, area=chance.random()) for n, at in enumerate(places)), end=300),
    )
    return library


@pytest.mark.parametrize("joint", ["with", "before", "near", "left of"])
def test_twelve_terms_among_hundreds_of_objects(crowded, joint):
    (hit,) = crowded.query(f" {joint} ".join(["large"] * 12))
    assert len({each.id for each in hit.objects}) == 12


def test_an_impossible_cycle_among_hundreds_of_objects(crowded):
    assert crowded.query("any as a before any before any before any before any before a") == []


def test_limits_are_refused_clearly(crowded, monkeypatch):
    with pytest.raises(UsageError, match="at most 12 objects"):
        crowded.query(" with ".join(["any"] * 13))
    with pytest.raises(UsageError, match="at most 64 alternatives"):
        crowded.query(" and ".join(["(without red or without blue)"] * 7))
    monkeypatch.setattr(partners, "MAX_TRIES", 0)
    with pytest.raises(UsageError, match="300,000 combinations"):
        crowded.query(" near ".join(["any"] * 12))


def test_the_explanation_counts_each_step_and_names_the_one_that_left_nothing(library):
    add(library, shot(thing(RED, 0, 2), thing(BLUE, 3, 5)), shot(thing(RED, 10, 12), start=10, end=20))
    explanation = library.query("moving red before blue, left of").explanation
    assert [(step.condition, step.objects, step.shots) for step in explanation.steps] == [
        ("the library", 3, 2),
        ("[moving, red]: moving", 3, 2),
        ("[moving, red]: red", 2, 2),
        ("blue", 1, 1),
        ("[moving, red] before blue", None, 1),
        ("[moving, red] before blue, left of", None, 0),
    ]
    assert explanation.emptied_by == ("[moving, red] before blue, left of",)
    assert library.query("red before blue within 2s").why(0)[-1].endswith("1.00 s apart")
