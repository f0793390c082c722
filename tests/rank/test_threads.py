import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine import Library, NotFoundError, UsageError
from mpeg7engine.knowledge.votes import Example, Facets
from mpeg7engine.packing import pack, unpack
from mpeg7engine.rank import searches
from tests.made import GREEN
from tests.rank.things import SORTS, drawn, fill_with_pictures, found, thing


@pytest.fixture
def cars(library, sorts):
    return library.start_search("cars", sorts["red round"][:2] + sorts["white square"][:3])


def held(search):
    return {each.number: list(each.examples) for each in search.threads}


def test_examples_of_two_sorts_make_two_threads(cars, sorts):
    assert held(cars) == {1: sorts["red round"][:2], 2: sorts["white square"][:3]}
    assert "red" in cars.threads[0].words and "white" in cars.threads[1].words


def test_a_new_example_joins_a_thread_or_starts_one(library, cars, sorts):
    search = library.add_examples("cars", [sorts["red square"][0], sorts["red round"][2]])
    assert held(search) == held(cars) | {1: sorts["red round"][:3], 3: sorts["red square"][:1]}


def test_an_example_of_one_facet_joins_the_thread_that_fits(library, cars, sorts):
    search = library.add_examples("cars", sorts["white round"][0], shape="neutral", texture="neutral")
    assert held(search) == held(cars) | {2: [*held(cars)[2], sorts["white round"][0]]}


@pytest.mark.parametrize("method", ["gmm", "svm"])
def test_one_thread_then_the_checkpoint_then_the_other(library, cars, sorts, method):
    mixed = list(library.search_results("cars", method=method))
    for number, sort in (1, "red round"), (2, "white square"):
        assert library.follow_thread("cars", number).thread == number
        assert set(found(library.search_results("cars", 6, method))) == set(sorts[sort])
        assert library.return_to_checkpoint("cars").thread is None
        assert list(library.search_results("cars", method=method)) == mixed


def test_a_rejection_in_one_thread_does_not_harm_another(library, cars, sorts):
    mixed = list(library.search_results("cars"))
    library.follow_thread("cars", 1)
    library.add_examples("cars", irrelevant=sorts["white square"])
    assert not set(found(library.search_results("cars"))) & set(sorts["white square"])
    assert held(library.return_to_checkpoint("cars")) == held(cars)
    assert list(library.search_results("cars")) == mixed
    library.follow_thread("cars", 1)
    assert len(library.search_results("cars")) == 24


def test_removing_a_threads_examples_returns_to_the_checkpoint(library, cars, sorts):
    library.follow_thread("cars", 1)
    search = library.remove_examples("cars", cars.threads[0].examples)
    assert (search.thread, list(held(search))) == (None, [2])
    assert list(held(library.add_examples("cars", sorts["red round"][0]))) == [2, 3]


def test_a_search_outlives_a_restart_and_its_video(library, cars, sorts):
    library.follow_thread("cars", 2)
    before = library.save_objects("cars", sorts["white square"][4:])
    with Library(library.path) as again:
        assert again.searches() == [before] and again.search(" CARS ") == before
        again.remove(again.videos()[0].id)
        after = again.unsave_objects("cars", sorts["white square"][5])
    assert held(after) == held(before)
    assert [(each.id, each.object) for each in after.saved] == [(sorts["white square"][4], None)]


def test_searches_are_each_users_own(library, cars, sorts):
    assert library.searches("ana") == []
    library.start_search("cars", sorts["green rough"][0], "green or red", user="ana")
    assert len(library.search_results("cars", user="ana")) == 18
    library.delete_search("cars", "ana")
    assert library.searches("ana") == [] and library.search("cars") == cars


def test_a_keywords_judgements_fall_into_threads(library, sorts):
    library.feedback("Car", sorts["red round"][:2] + sorts["white square"][:2], sorts["green rough"][:2])
    search = library.start_search("cars", keyword="car")
    assert held(search) == {1: sorts["red round"][:2], 2: sorts["white square"][:2]}
    assert len(search.examples) == 6


def test_a_picture_is_an_example_that_keeps_its_thumbnail(library, cars, sorts, tmp_path):
    picture = drawn(tmp_path / "leaf.png", GREEN)
    library.add_examples("cars", picture)
    search = library.add_examples("cars", picture.read_bytes())
    picture.unlink()
    (example,) = held(search)[3]
    library.follow_thread("cars", 3)
    greens = fill_with_pictures(library, tmp_path)
    assert set(found(library.search_results("cars", 2))) == greens
    assert library.example_thumbnail("cars", example).startswith(b"\xff\xd8")
    library.remove_examples("cars", example)
    assert library.example_thumbnail("cars", example) is None


def test_a_wrong_call_changes_nothing(library, cars, sorts, tmp_path):
    one, neutral = sorts["red square"][0], dict.fromkeys(("color", "shape", "texture"), "neutral")
    for error, message, call in [
        (UsageError, "already have", lambda: library.start_search("Cars")),
        (UsageError, "printable", lambda: library.start_search(" ")),
        (UsageError, "cannot be both", lambda: library.add_examples("cars", one, one)),
        (UsageError, "says nothing", lambda: library.add_examples("cars", one, **neutral)),
        (
            UsageError,
            "not an object's ID",
            lambda: library.add_examples("cars", str(drawn(tmp_path / "a.png", GREEN))),
        ),
        (UsageError, "svm or gmm", lambda: library.search_results("cars", method="knn")),
        (NotFoundError, "no object", lambda: library.add_examples("cars", [one, "o" + "0" * 16])),
        (NotFoundError, "Its threads: 1, 2", lambda: library.follow_thread("cars", 7)),
        (NotFoundError, "no example", lambda: library.remove_examples("cars", one)),
        (NotFoundError, "has not saved", lambda: library.unsave_objects("cars", one)),
        (NotFoundError, "no search called vans", lambda: library.add_examples("vans", one)),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert library.searches() == [cars]


def test_from_the_command_line(library, sorts, mpeg7, tmp_path):
    picture, white = drawn(tmp_path / "leaf one.png", GREEN), sorts["white square"]
    assert (
        "2 threads" in mpeg7("search", "start", "cars", ",".join(white[:2]), picture, "--among", "moving").err
    )
    added = mpeg7(
        "search", "add", "cars", "--irrelevant", sorts["red round"][0], "--shape", "neutral", "--json"
    )
    assert json.loads(added.out)["examples"][-1]["shape"] == "neutral"
    assert "Following thread 1" in mpeg7("search", "follow", "cars", 1).err
    hits = json.loads(mpeg7("search", "results", "cars", "--limit", 6, "--json").out)
    assert {hit["objects"][0]["id"] for hit in hits} == set(white)
    assert f"saved   {white[5]}" in mpeg7("search", "save", "cars", white[5]).out
    assert white[5] not in mpeg7("search", "unsave", "cars", white[5]).out
    assert white[1] not in mpeg7("search", "remove", "cars", white[1]).out
    assert "At the checkpoint" in mpeg7("search", "back", "cars").err
    assert "20 of 29 hits" in mpeg7("search", "results", "cars").err
    assert mpeg7("search", "list").out.splitlines()[1].split() == ["cars", "moving", "3", "2", "-", "0"]
    assert mpeg7("search", "delete", "cars").status == 0
    assert mpeg7("search", "show", "cars").status == 1


OBJECTS = [thing(sort, seed, id=f"o{seed}") for seed, sort in enumerate(list(SORTS) * 2)]
marks = st.tuples(*[st.sampled_from(["positive", "negative", "neutral"])] * 3).filter(
    lambda each: set(each) != {"neutral"}
)
steps = st.tuples(st.sampled_from(["add", "add", "remove", "follow"]), st.integers(0, 9), marks)


@settings(max_examples=25)
@given(st.lists(steps, min_size=4, max_size=12))
def test_any_course_keeps_a_search_whole(course):
    search = searches.Search("cars")
    for step, number, facets in course:
        if step == "add":
            search = searches.with_examples(search, [Example(OBJECTS[number], Facets(*facets))])
        elif step == "remove":
            search = searches.without_examples(search, [each.id for each in search.members[number:][:1]])
        else:
            search = searches.following(search, [*search.threads, None][number % (len(search.threads) + 1)])
        counting = [each.object.id for side in search.in_force() for each in side]
        assert len(counting) == len(set(counting))
        assert {search.following, *(each.thread for each in search.members)} <= {None, *search.threads}
        assert all(each.thread for each in search.members if each.positive)
    assert unpack(pack(search), searches.Search) == search
