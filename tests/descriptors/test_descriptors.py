import subprocess
import sys

import cv2
import numpy as np
import pytest

from mpeg7engine.extract.descriptors import haar
from mpeg7engine.extract.descriptors.contour_shape import contour_shape
from mpeg7engine.extract.descriptors.motion_activity import motion_activity
from mpeg7engine.extract.descriptors.region_shape import region_shape
from mpeg7engine.extract.descriptors.scalable_color import group_color, scalable_color
from mpeg7engine.extract.descriptors.texture_browsing import texture_browsing


def star(radius, turn=0.0, points=5):
    angles = turn + np.arange(2 * points) * np.pi / points
    corners = radius * np.resize([1, 0.45], 2 * points) * np.exp(1j * angles) + (radius + 2) * (1 + 1j)
    mask = np.zeros((2 * radius + 5,) * 2, np.uint8)
    return cv2.fillPoly(mask, [np.rint([corners.real, corners.imag]).T.astype(np.int32)], 255)


def test_the_inverse_haar_transform_gives_the_histogram_back():
    levels = np.zeros(256, np.float32)
    levels[[3, 70, 200, 201, 255]] = 1
    assert haar.histograms([haar.coefficients(levels)])[0] == pytest.approx(levels, abs=0.2)


def test_the_inverse_haar_transform_loads_no_opencv():
    script = "import sys, mpeg7engine.extract.descriptors.haar; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_frames_weigh_the_same_in_a_group_whatever_their_size():
    red, blue = np.uint8([[200, 20, 40]]), np.uint8([[20, 20, 200]])
    group = group_color([red.repeat(900, axis=0), blue])
    assert group.aggregation == "Average"
    assert group.coefficients == scalable_color(np.concatenate([red, blue])).coefficients


def test_region_shape_ignores_size_and_turn_but_not_form():
    shape = np.array(region_shape(star(40)).magnitudes)
    assert np.abs(shape - region_shape(star(200, turn=0.4)).magnitudes).mean() < 0.7
    assert np.abs(shape - region_shape(star(40, points=4)).magnitudes).mean() > 2
    assert shape[3 * 5 - 1] > 10 > 3 > shape[3 * 4 - 1]  # five points answer to angular order five


def test_a_contour_has_a_high_peak_for_each_notch():
    shape = contour_shape(star(80, points=4))
    assert sorted(x for x, _ in shape.peaks[:3]) == pytest.approx([16, 31, 47], abs=1)
    assert [y for _, y in shape.peaks[:3]] == [7, 7, 7]


def test_the_contour_is_that_of_the_largest_part():
    mask = star(60)
    speckled = mask.copy()
    speckled[:3, :3] = 255
    assert contour_shape(speckled) == contour_shape(mask)
    assert contour_shape(np.full((1, 30), 255, np.uint8)) is None


@pytest.mark.parametrize(
    ("period", "scale"), [(2.6, "fine"), (5, "medium"), (10, "coarse"), (20, "veryCoarse")]
)
def test_stripes_are_regular_and_have_a_direction_and_scale(period, scale):
    upright = np.tile(128 + 90 * np.sin(2 * np.pi * np.arange(100) / period), (100, 1)).astype(np.uint8)
    found = texture_browsing(upright)
    assert (found.regularity, found.components) == ("highlyRegular", (("90Degree", scale),))
    assert texture_browsing(upright.T.copy()).components == (("0Degree", scale),)


def test_noise_and_shading_are_irregular():
    noise = np.random.default_rng(0).integers(0, 256, (90, 90), np.uint8)
    found = texture_browsing(noise)
    assert (found.regularity, found.components) == ("irregular", (("noDirectionality", "fine"),))
    assert texture_browsing(np.tile(np.arange(60, 150, dtype=np.uint8), (90, 1))).regularity == "irregular"


def half_moving(speed, rows=18, columns=32, frames=6):
    field = np.zeros((frames, rows, columns, 2), np.float32)
    field[:, : rows // 2] = speed
    return field


def test_activity_rises_with_speed_whatever_the_grid_or_rate():
    for grid in ({}, {"rows": 90, "columns": 160, "frames": 40}):
        found = [
            motion_activity(half_moving((speed, 0), **grid), 16 / 9) for speed in (0.02, 0.17, 0.35, 0.6, 1)
        ]
        assert [each.intensity for each in found] == [1, 2, 3, 4, 5]
        assert found[1].temporal == (0, 63, 0, 0, 0)
        assert found[1].runs == (0, 0, 9)


def test_activity_has_a_direction_only_when_most_frames_agree():
    assert motion_activity(half_moving((-1, 0)), 1).direction == 4
    assert motion_activity(half_moving((0, 1)), 1).direction == 2
    assert motion_activity(half_moving((0, 0)), 1).direction is None
    assert motion_activity(np.concatenate([half_moving((1, 0)), half_moving((-1, 0))]), 1).direction is None


def test_blocks_without_a_vector_are_unknown_and_not_still():
    pan = half_moving((4, 0))
    pan[:, 9:] = np.nan
    assert motion_activity(pan, 1).intensity == 1
    assert motion_activity(pan * np.nan, 1) is None
