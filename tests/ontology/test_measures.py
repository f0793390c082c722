import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.model import HomogeneousTexture, Track, Trajectory, VideoObject
from mpeg7engine.ontology.measures import COLUMNS, measure
from tests.made import thing
from tests.ontology.described import words


def along(times, points):
    path = Trajectory(tuple(np.round(times, 3).tolist()), tuple(map(tuple, np.round(points, 4).tolist())))
    return thing(local=path, integrated=path)


def one(described):
    return {name: column[0] for name, column in measure([described]).items()}


def test_no_objects_give_every_column_empty():
    columns = measure([])
    assert tuple(columns) == COLUMNS
    assert all(column.shape == (0,) and column.dtype == np.float32 for column in columns.values())


def test_an_object_without_descriptors_is_unknown_throughout():
    assert np.isnan(list(one(VideoObject("o", "moving", 0, 1)).values())).all()


def test_a_steady_object_is_measured_exactly():
    found = one(thing(at=(0.2, 0.2), to=(0.8, 0.6), end=2, size=(0.2, 0.1)))
    expected = {"x": 0.5, "y": 0.4, "left": 0.4, "bottom": 0.45, "x_speed": 0.3, "y_speed": 0.2, "size": 0.02}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["shape"] == pytest.approx(2, abs=0.08)


def test_place_is_a_mean_over_time_and_not_over_keys():
    waiting = along([0, 0.1, 0.2, 10], [(0.1, 0.5), (0.5, 0.5), (0.9, 0.5), (0.9, 0.5)])
    assert one(waiting)["x"] == pytest.approx(0.892)


def test_a_picture_has_the_place_of_its_box_and_unknown_motion():
    found = one(VideoObject("o", "picture", 0, 0, Track((0.0,), ((0.0, 0.2, 0.4, 0.6),))))
    assert (found["x"], found["y"]) == pytest.approx((0.2, 0.4))
    assert np.isnan([found["speed"], found["x_direction"]]).all()


@pytest.mark.parametrize("rate", [6, 25, 60])
def test_jitter_and_frame_rate_hardly_change_speed(rate):
    times = np.arange(4 * rate) / rate
    jitter = np.random.default_rng(1).normal(0, 0.006, (len(times), 2))
    points = np.column_stack([0.1 + 0.2 * times, np.full(len(times), 0.5)]) + jitter
    assert one(along(times, points))["speed"] == pytest.approx(0.2, rel=0.05)


def test_going_there_and_back_is_fast_but_has_no_direction():
    assert {"fast", "leftward", "rightward"} & words(along([0, 2, 4], [(-1, 0.5), (2, 0.5), (-1, 0.5)])) == {
        "fast"
    }


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ((0.51, 0.49), set()),
        ((0.9, 0.55), {"rightward"}),
        ((0.45, 0.5), {"leftward"}),
        ((0.2, 0.2), {"leftward", "upward"}),
        ((0.52, 0.9), {"downward"}),
    ],
)
def test_a_direction_needs_a_real_part_of_a_real_displacement(to, expected):
    assert words(thing(to=to)) & {"leftward", "rightward", "upward", "downward"} == expected


def test_motion_is_judged_without_the_cameras():
    followed = thing(integrated=Trajectory((0.0, 2.0), ((0.5, 0.5), (3.5, 0.5))))
    assert {"fast", "rightward", "x position: middle"} <= words(followed)


def test_background_is_known_to_be_neither_slow_nor_fast():
    sliding = thing(kind="background", to=(0.9, 0.5))
    assert not words(sliding) & {"slow", "speed: medium", "fast", "x speed: slow", "rightward"}
    assert not np.isnan(one(sliding)["speed"])


def test_texture_is_fine_detail_and_not_shading():
    shaded = HomogeneousTexture(128, 40, (250,) * 12 + (5,) * 18)
    grainy = HomogeneousTexture(128, 40, (5,) * 12 + (250,) * 18)
    assert "smooth" in words(thing(homogeneous_texture=shaded))
    assert "textured" in words(thing(homogeneous_texture=grainy))


keys = st.lists(st.tuples(st.integers(1, 90_000), st.floats(0, 1), st.floats(0, 1)), min_size=2, max_size=6)


@given(st.lists(keys, min_size=1, max_size=5))
def test_an_objects_measures_do_not_depend_on_its_batch(paths):
    objects = [along(np.cumsum([key[0] for key in path]) / 1000, [key[1:] for key in path]) for path in paths]
    together = measure(objects)
    assert np.isfinite(together["speed"]).all()
    for row, each in enumerate(objects):
        np.testing.assert_array_equal(list(one(each).values()), [column[row] for column in together.values()])
