"""The camera's path and the coarse motion field."""

from dataclasses import replace

import numpy as np
import pytest

from mpeg7engine.extract.motion.camera import camera_flow, fit_cameras
from mpeg7engine.extract.motion.search import find_motion
from tests.motion.scenes import WITH_OBJECTS, Scene, pan

WIDE = 16 / 9


def test_the_fit_rejects_a_large_object():
    model = np.float32([[3, -1], [0.8, 0.1], [-0.2, 0.6], [0.3, 0]])
    flow = camera_flow(model, (144, 81))
    flow[15:70, 30:110] = (-6, 4)
    grey = np.random.default_rng(0).integers(0, 255, (81, 144), np.uint8)
    (fitted,), (noise,) = fit_cameras([flow], [grey], np.ones((81, 144), bool))
    assert fitted == pytest.approx(model, abs=1e-3)
    assert noise < 1e-3


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_followed_object_is_still_in_the_picture_and_fast_in_the_scene(preset):
    footage = replace(WITH_OBJECTS["is followed"], seconds=2).footage(preset)
    motion = find_motion(footage, preset)
    x = np.nonzero(motion.labels[-1])[1].mean() / motion.labels.shape[2]
    assert x == pytest.approx(0.5, abs=0.02)
    travelled = (motion.camera[-1] @ (x, 0.5, 1))[0] - 0.5
    assert travelled == pytest.approx(0.5 * footage.frames[-1].time / WIDE, rel=0.06)


def test_a_zoom_under_black_bars():
    footage = Scene(camera=lambda time: (0, 0, 1 + 0.2 * time), seconds=2, bars=True).footage("fast")
    reach = 0.5 / (1 + 0.2 * footage.frames[-1].time)
    corner = find_motion(footage, "fast").camera[-1] @ (1, 1, 1)
    assert corner == pytest.approx((0.5 + reach, 0.5 + reach, 1), abs=0.015)


def test_a_fixed_camera_does_not_drift():
    assert np.allclose(find_motion(WITH_OBJECTS["is large"].footage("fast"), "fast").camera, np.eye(3))


def test_the_field_holds_the_cameras_motion():
    field = find_motion(Scene(camera=pan, seconds=1).footage("fast"), "fast").field
    assert np.median(field, axis=(1, 2)) == pytest.approx(np.tile((-0.2 / WIDE, 0), (6, 1)), abs=0.01)


def test_the_fast_preset_reads_codec_vectors_even_with_holes():
    footage = Scene(camera=pan, seconds=1).footage("fast")
    vectors = np.full((9, 16, 2), (-0.125, 0), np.float32)  # a tenth more than the pictures show
    vectors[3:5, 4:9] = np.nan
    coded = replace(footage, frames=[replace(frame, vectors=vectors) for frame in footage.frames])
    assert np.median(find_motion(coded, "fast").field[..., 0]) == pytest.approx(-0.125, abs=1e-4)
