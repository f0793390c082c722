import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mpeg7engine import Library, MediaError, NotFoundError, UsageError
from mpeg7engine.rank import remembered, svm
from tests.made import GREEN
from tests.rank.things import SORTS, drawn, fill, fill_with_pictures, found

both = pytest.mark.parametrize("method", ["svm", "gmm"])


@pytest.fixture
def work(monkeypatch):
    """How many rankers were trained, and how many rows scored."""
    done, train, score = {"trained": 0, "scored": 0}, svm.train, svm.score

    def counted(name, function, amount):
        def call(*arguments, **named):
            done[name] += amount(arguments)
            return function(*arguments, **named)

        return call

    monkeypatch.setattr(svm, "train", counted("trained", train, lambda arguments: 1))
    monkeypatch.setattr(svm, "score", counted("scored", score, lambda arguments: len(arguments[2])))
    return done


def teach(library, sorts, user=None):
    library.feedback("Car", sorts["red round"][:2], [sorts["red square"][0], sorts["white round"][0]], user)


@both
def test_confirmed_objects_lead_their_sort_and_rejected_ones_go(library, sorts, method):
    teach(library, sorts)
    order = found(library.query("Car", method=method))
    assert set(order[:2]) == set(sorts["red round"][:2])
    assert set(order[:6]) == set(sorts["red round"])
    assert len(order) == 28 and sorts["red square"][0] not in order


def test_only_what_the_ranker_accepts(library, sorts):
    teach(library, sorts)
    assert set(found(library.query("Car", accepted_only=True))) == set(sorts["red round"])


@both
def test_judgements_rank_in_a_library_that_never_had_their_objects(library, sorts, tmp_path, method):
    teach(library, sorts)
    library.export_knowledge(tmp_path / "taught.ttl")
    with Library(tmp_path / "other") as other:
        theirs = fill(other, name="other.mp4", seed=500)
        other.import_knowledge(tmp_path / "taught.ttl")
        assert set(found(other.query("Car", 6, method))) == set(theirs["red round"])


@both
def test_the_order_of_entry_and_of_judging_changes_no_score(tmp_path, method):
    answers = []
    for step in 1, -1:
        with Library(tmp_path / str(step)) as library:
            sorts = {seed: fill(library, 3, f"{seed}.mp4", seed) for seed in [0, 100][::step]}
            library.define("Car", "any")
            for seed in [0, 100][::step]:
                teach(library, sorts[seed])
            answers.append(list(library.query("Car", method=method)))
    assert answers[0] == answers[1]


def test_a_taught_keyword_is_trained_and_scored_once(library, sorts, work):
    teach(library, sorts)
    first = list(library.query("Car"))
    with Library(library.path) as again, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda user: list(again.query("Car", user=user)), "abcd")) == [first] * 4
    assert work == {"trained": 1, "scored": 28}
    fill(library, 1, "more.mp4", seed=100)
    assert len(library.query("Car")) == 33
    assert work == {"trained": 1, "scored": 33}
    library.feedback("Car", sorts["white square"][0])
    assert set(found(library.query("Car", 12))) >= set(sorts["white square"][:1] + sorts["red round"][:2])
    assert work["trained"] == 2


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:200] + bytes(99) + data[299:]]
)
def test_a_damaged_cache_is_worked_out_again(library, sorts, damage):
    teach(library, sorts)
    first = list(library.query("Car"))
    (file,) = (library.path / "cache" / "scores").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    with Library(library.path) as again:
        assert list(again.query("Car")) == first


def test_the_cache_is_bounded(library, sorts, monkeypatch):
    monkeypatch.setattr(remembered, "MOST_FILES", 4)
    for each in sorts["red round"] + sorts["red square"]:
        library.query(f"like {each}")
    assert 0 < len(list((library.path / "cache" / "scores").iterdir())) <= 4


def test_a_round_in_a_new_process_loads_nothing_heavy(library, sorts):
    teach(library, sorts)
    script = (
        "import sys, mpeg7engine; library = mpeg7engine.Library(sys.argv[1]);"
        "print([len(library.query('Car', method=m)) for m in ('svm', 'gmm')],"
        "{'sklearn', 'scipy', 'cv2'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, library.path], text=True) == "[28, 28] set()\n"
    )


@both
def test_like_an_object(library, sorts, method):
    order = found(library.query(f"like {sorts['white square'][3]}", method=method))
    assert order[0] == sorts["white square"][3] and set(order[:6]) == set(sorts["white square"])
    with pytest.raises(NotFoundError, match="no object o0000000000000000"):
        library.query("like o0000000000000000")


@both
def test_like_a_picture(library, sorts, tmp_path, method):
    picture = drawn(tmp_path / "leaf.png", GREEN)
    greens = fill_with_pictures(library, tmp_path)
    order = found(library.query(like=picture, method=method))
    assert set(order[:2]) == greens
    assert found(library.query(like=picture.read_bytes(), method=method)) == order


def test_a_picture_that_cannot_be_an_example_is_named(library, sorts, tmp_path):
    with pytest.raises(MediaError, match=r"clear\.png cannot be an example: it is wholly transparent"):
        library.query(like=drawn(tmp_path / "clear.png", None))
    with pytest.raises(MediaError, match="cannot be an example"):
        library.query(like=b"not a picture")


def sorts_of(page, sorts):
    return [next(sort for sort, ids in sorts.items() if each.id in ids) for each in page]


def test_the_first_page_shows_every_sort(library, sorts):
    assert sorted(sorts_of(library.page("Car", 5), sorts)) == sorted(SORTS)
    assert len(library.page("Car")) == 15


def test_after_negatives_a_page_looks_elsewhere(library, sorts):
    library.feedback("Car", [], [sorts["green rough"][0], sorts["white square"][0]])
    assert set(sorts_of(library.page("Car", 3), sorts)) == {"red round", "red square", "white round"}


@both
def test_pages_keep_to_the_definition_and_never_repeat(library, sorts, method):
    library.define("Car", "red")
    offered = []
    while page := [each.id for each in library.page("Car", 5, method=method)]:
        right = set(page) & set(sorts["red round"])
        library.feedback("Car", right, set(page) - right)
        offered += page
    assert sorted(offered) == sorted(sorts["red round"] + sorts["red square"])


def test_a_later_page_has_the_likely_and_the_doubtful(library):
    sorts = fill(library, 30)
    library.define("Car", "any")
    library.feedback("Car", sorts["red round"][:2], [sorts["green rough"][0], sorts["white square"][0]])
    page = sorts_of(library.page("Car", 3), sorts)
    assert page[0] == "red round" and {"red square", "white round"} & set(page)


def test_the_page_command(library, sorts, mpeg7):
    assert [each["id"] for each in json.loads(mpeg7("page", "car", "--json").out)] == [
        each.id for each in library.page("Car")
    ]
    assert len(mpeg7("page", "Car", "--size", 4).out.splitlines()) == 5
    assert mpeg7("page", "Nothing").status == 1
    with pytest.raises(UsageError, match="1 to 200"):
        library.page("Car", 0)
