"""One object is one track, at the right times; a scene without one gives none."""

from dataclasses import replace

import numpy as np
import pytest

from mpeg7engine.extract.motion import choosing, search
from mpeg7engine.extract.motion.search import find_motion
from tests.motion.scenes import BLUE, WITH_OBJECTS, WITHOUT_OBJECTS, Actor, Scene
from tests.motion.scoring import score


def scored(scene, preset, **filming):
    footage = scene.footage(preset, **filming)
    height, width = footage.frames[0].picture.shape[:2]
    truth = np.stack([scene.labels(frame.time, width, height) for frame in footage.frames])
    return score(find_motion(footage, preset).labels, truth)


@pytest.mark.parametrize(
    ("name", "preset"),
    [(name, "fast") for name in WITH_OBJECTS]
    + [
        (name, "default")
        for name in (
            "goes behind a post under a pan",
            "two cross under a pan",
            "an animal rests, then leaves",
        )
    ],
)
def test_an_object_is_one_track(name, preset):
    found = scored(WITH_OBJECTS[name], preset)
    assert (found.tracks, found.false) == ([1] * len(WITH_OBJECTS[name].actors), 0)
    assert min(found.cover) > 0.5
    assert max(found.slips) <= 1  # analysed frames


@pytest.mark.parametrize("seed", [6, 9, 10])
def test_a_faint_animal_is_there_from_the_first_frame(seed):
    found = scored(replace(WITH_OBJECTS["an animal rests, then leaves"], seed=seed), "fast")
    assert (found.tracks, found.slips) == ([1], [0, 0])


@pytest.mark.parametrize(
    ("name", "preset"),
    [(name, "fast") for name in WITHOUT_OBJECTS]
    + [(name, "default") for name in ("bars and a logo", "an empty camera trap")],
)
def test_a_scene_without_objects_gives_none(name, preset):
    motion = find_motion(WITHOUT_OBJECTS[name].footage(preset), preset)
    assert motion.movers == ()
    assert not motion.labels.any()


@pytest.mark.parametrize("filming", [{"rate": 4}, {"rate": 60}, {"size": (9, 16)}, {"size": (4000, 1000)}])
def test_frame_rate_and_shape_do_not_matter(filming):
    scene = Scene((Actor(((0, -0.15, -0.3), (4, 0.15, 0.3)), radii=(0.1, 0.14)),))
    found = scored(scene, "fast", **filming)
    assert (found.tracks, found.false, found.slips) == ([1], 0, [0, 0])


def test_first_and_last_count_every_frame():
    (mover,) = find_motion(WITH_OBJECTS["passes"].footage("fast"), "fast").movers
    # The car's nose enters at 1.04 s and its tail leaves at 2.96 s.
    assert (mover.first, mover.last) == (pytest.approx(25, abs=3), pytest.approx(71, abs=3))


def test_a_track_runs_on_from_one_stretch_to_the_next(monkeypatch):
    monkeypatch.setattr(search, "_STRETCH", 9)
    found = scored(WITH_OBJECTS["two cross under a pan"], "fast")
    assert found.tracks == [1, 1]
    assert min(found.cover) > 0.5


def test_of_too_many_movers_the_most_prominent_are_kept(monkeypatch):
    monkeypatch.setattr(choosing, "MOST_MOVERS", 1)
    small = Actor(((0, -0.6, -0.3), (4, 0.6, -0.3)), BLUE, (0.05, 0.05))
    passes = WITH_OBJECTS["stops"]
    assert scored(replace(passes, actors=(small, *passes.actors)), "fast").tracks == [0, 1]


def test_the_same_footage_gives_the_same_result():
    footage = WITH_OBJECTS["two cross under a pan"].footage("fast")
    one, other = (find_motion(footage, "fast") for _ in range(2))
    assert one.movers == other.movers
    assert np.array_equal(one.labels, other.labels)
    assert np.array_equal(one.camera, other.camera)
