import re
from pathlib import Path

import pytest

from mpeg7engine import Library
from mpeg7engine.model import Annotation
from mpeg7engine.ontology.words import DESCRIPTORS
from mpeg7engine.qlang.lexicon import FIELDS, TERMINALS
from tests.made import BLUE, RED, SKY, TAN, add, shot, thing

PAGE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
EXAMPLES = [
    line.split("#") for block in re.findall(r"```query\n(.*?)```", PAGE, re.S) for line in block.splitlines()
]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """The film that the page describes."""

    def sky(start, end):
        return thing(SKY, start, end, (0.5, 0.1), size=(1, 0.2), kind="background")

    def car(color, start, end, x, to=None):
        return thing(color, start, end, (x, 0.7), to and (to, 0.7), size=(0.12, 0.04))

    racing = thing(
        RED,
        0,
        2,
        (0.06, 0.7),
        (0.4, 0.7),
        (0.12, 0.04),
        integrated=thing(RED, 0, 2, (0, 0.7), (3, 0.7)).local,
    )
    with Library(tmp_path_factory.mktemp("film")) as library:
        shots = add(
            library,
            shot(racing, car(TAN, 3, 5, 0.85), sky(0, 10), intensity=5),
            shot(
                car(RED, 10, 14, 0.1, 0.16),
                car(BLUE, 10, 14, 0.85),
                start=10,
                end=14,
                annotations=(Annotation("After the flood"),),
            ),
            shot(car(TAN, 14, 16, 0.15), sky(14, 16), start=14, end=16),
            name="race/final.mp4",
            recorded="2026-03-01",
        )
        yield library, [each.id for each in shots]


@pytest.mark.parametrize(("text", "found"), EXAMPLES, ids=[text.strip() for text, _ in EXAMPLES])
def test_each_example_finds_the_shots_that_it_says(film, text, found):
    library, shots = film
    numbers = sorted(str(shots.index(hit.shot) + 1) for hit in library.query(text))
    assert (numbers or ["none"]) == found.split()


def test_the_page_has_every_word_of_the_language():
    assert [word for word in (*TERMINALS, *FIELDS) if not re.search(rf"\b{word}\b", PAGE)] == []
    assert all(", ".join(each.words) in PAGE for each in DESCRIPTORS.values())
