import io

import numpy as np
import pytest
from PIL import Image

from mpeg7engine import NotFoundError, UsageError
from mpeg7engine.rank.taught import Taught
from tests.made import BLUE, GREEN, RED, add, shot, thing


def row_of(*things):
    """A shot of one second for each tuple of (colour, x) pairs."""
    return [
        shot(*(thing(color, n, n + 1, (x, 0.5)) for color, x in each), start=n, end=n + 1)
        for n, each in enumerate(things)
    ]


def test_marks_override_the_definition_in_terms_relations_and_without(library):
    red, blue, unknown = add(library, *row_of(*([(color, 0.2), (GREEN, 0.8)] for color in (RED, BLUE, None))))
    library.define("Toy", "red")
    library.define("MovingToy", "Toy, moving")
    library.feedback(
        "Toy", relevant=[blue.objects[0].id, unknown.objects[0].id], irrelevant=[red.objects[0].id]
    )
    for text in ("Toy", "MovingToy", "Toy left of green"):
        assert {hit.shot for hit in library.query(text)} == {blue.id, unknown.id}
    assert [hit.shot for hit in library.query("green without Toy")] == [red.id]
    assert "confirmed as Toy" in library.query("Toy").why(0)[0]
    rows, memberships = library._matching("toy")
    assert (rows.tolist(), memberships.tolist()) == ([2, 4], [1, 1])


def test_two_keywords_rank_a_shot_by_the_sum_of_its_ranks(library, monkeypatch):
    shots = add(library, *row_of(*[[(RED, 0.2), (BLUE, 0.8)]] * 4))
    library.define("A", "red")
    library.define("B", "blue")
    scores = np.array([0.99, 0.51, 0.3, 0.54, 0.2, 0.53, 0.1, 0.52], np.float32)  # ranks 0+3, 1+0, 2+1, 3+2
    unmarked = np.empty(0, np.intp)
    monkeypatch.setattr(library, "_taught", lambda *_: Taught(unmarked, unmarked, scores.take))
    tied = sorted([shots[0].id, shots[2].id])
    assert [hit.shot for hit in library.query("A with B")] == [shots[1].id, *tied, shots[3].id]
    assert [hit.shot for hit in library.query("A with moving")] == [each.id for each in shots]
    assert [hit.shot for hit in library.query("A with B", accepted_only=True)] == [shots[0].id]


def test_like_orders_by_an_object_or_an_image(library):
    red, blue, navy = add(library, *row_of([(RED, 0.5)], [(BLUE, 0.5)], [((24, 48, 170), 0.5)]))
    assert [hit.shot for hit in library.query(f"like {blue.objects[0].id.upper()}")] == [
        blue.id,
        navy.id,
        red.id,
    ]
    assert blue.id not in {hit.shot for hit in library.query(f"without like {blue.objects[0].id}")}
    png = io.BytesIO()
    Image.new("RGB", (32, 32), RED).save(png, "PNG")
    assert library.query(like=png.getvalue())[0].shot == red.id
    assert {hit.shot for hit in library.query("blue", like=png.getvalue())} == {blue.id, navy.id}
    with pytest.raises(NotFoundError):
        library.query("like o0123456789abcdef")
    with pytest.raises(UsageError, match="--like"):
        library.query("like image")


def test_free_text_is_a_membership_like_any_other(library, monkeypatch):
    _, good, best, _ = add(library, *row_of(*[[(RED, 0.5)]] * 4))
    memberships = np.array([0.1, 0.6, 0.9, np.nan], np.float32)
    monkeypatch.setattr(library, "_text_membership", lambda table, text: {"a cheetah": memberships}[text])
    hits = library.query("\u201ca  cheetah\u201d red")
    assert ([hit.shot for hit in hits], hits.unjudged) == ([best.id, good.id], 1)
