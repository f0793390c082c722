from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.model import Track
from mpeg7engine.qlang.relations import ALLEN, SPATIAL, allen, spatial, temporal
from tests.made import BLUE, RED, add, shot, thing

moments = (
    st.floats(0, 1e5) | st.floats(0, 0.3) | st.floats(0, 0.002) | st.integers(0, 9).map(lambda n: n / 25)
)
spans = st.lists(moments, min_size=2, max_size=2).map(sorted) | moments.map(lambda time: [time, time])


@settings(max_examples=400)
@given(spans, spans)
def test_exactly_one_allen_relation_holds_and_its_converse_holds_back(a, b):
    holding = [name for name in ALLEN if temporal(name, a, b)]
    assert holding == [ALLEN[allen(a, b)]]
    assert ALLEN[::-1][allen(b, a)] == holding[0]


@pytest.mark.parametrize("step", [0.0001, 0.00025, 0.0005, 0.02, 0.05, 0.1005])
def test_exactly_one_holds_on_a_grid_through_the_thresholds(step):
    times = np.arange(14) * step
    starts, ends = (times[each] for each in np.triu_indices(len(times)))
    a, b = (starts[:, None], ends[:, None]), (starts, ends)
    assert (sum(temporal(name, a, b).astype(int) for name in ALLEN) == 1).all()


@pytest.mark.parametrize(
    ("a", "b", "name"),
    [
        ((0, 2), (2.04, 4), "before"),
        ((0, 2), (2, 4), "meets"),
        ((0, 2.08), (2, 4), "meets"),
        ((0, 2.2), (2, 4), "overlaps"),
        ((0.08, 2), (0, 4), "starts"),
        ((1, 2), (0, 4), "during"),
        ((1, 3.92), (0, 4), "finishes"),
        ((0.04, 3.96), (0, 4), "equals"),
        ((0, 0.04), (0.04, 0.08), "meets"),
        ((0, 0), (0, 0), "equals"),
    ],
)
def test_examples(a, b, name):
    assert ALLEN[allen(a, b)] == name


def test_an_unknown_place_satisfies_no_relation():
    known = {"x": 0.5, "y": 0.5, "left": 0.0, "top": 0.0, "right": 1.0, "bottom": 1.0}
    assert not any(spatial(name, dict.fromkeys(known, np.nan), known) for name in SPATIAL)


def test_always_and_ever_see_a_turn_that_the_mean_place_hides(library):
    boxes = tuple((x - 0.05, 0.45, x + 0.05, 0.55) for x in (0.1, 0.7, 0.1))
    darting = replace(thing(RED, 0, 4, (0.3, 0.5)), track=Track((0.0, 1.0, 4.0), boxes))
    add(library, shot(darting, thing(BLUE, 0, 4, (0.6, 0.5))))
    asked = ["left of", "always left of", "ever left of", "ever right of", "always near", "ever above"]
    assert [each for each in asked if library.query(f"red {each} blue")] == [
        "left of",
        "ever left of",
        "ever right of",
    ]


def test_only_the_time_that_both_are_visible_counts(library):
    add(library, shot(thing(RED, 0, 8, (0.1, 0.5), (0.9, 0.5)), thing(BLUE, 0, 2, (0.4, 0.5))))
    assert library.query("red always left of blue")
    assert not library.query("red left of blue")


def test_a_passing_between_two_keys_is_seen(library):
    add(
        library,
        shot(thing(RED, 0, 4, (0.06, 0.5), (0.94, 0.5), (0.1, 0.1)), thing(BLUE, 0, 4, size=(0.2, 0.2))),
    )
    assert library.query("red ever near blue, ever inside")
    assert not library.query("red always near blue")


def test_a_cut_puts_one_object_before_another(library):
    first, _ = add(library, shot(thing(RED, 0, 5), end=5), shot(thing(BLUE, 5, 9), start=5, end=9))
    add(library, shot(thing(BLUE, 6, 9)), name="other.mp4")
    assert not library.query("red before blue")
    for text in (
        "red before blue across shots within 1s",
        "blue after red across shots",
        "red meets blue across shots",
    ):
        assert [(hit.shot, hit.start, hit.end) for hit in library.query(text)] == [(first.id, 0, 9)]
