import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.extract.describe import describe_still
from mpeg7engine.model import Shot, Video
from mpeg7engine.packing import pack, unpack
from mpeg7engine.xml.profile import check
from mpeg7engine.xml.write import shot_document
from tests.descriptors.scenes import GRASS, GREY, RED, SKY, bands, is_mostly

VIDEO = Video("v0123456789abcdef", "/still.png", still=True)


def disc(colors, hidden=(0, 0, 0), side=200):
    alpha = cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 4, 255, -1)
    return np.dstack([np.where(alpha[..., None], colors, hidden), alpha]).astype(np.uint8)


def opaque(picture):
    return cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)


def the_object(rgba):
    (only,) = describe_still(VIDEO.id, rgba).shot.objects
    return only


@pytest.mark.parametrize("side", [200, 1500])
def test_alpha_cuts_out_one_object(side):
    ball = the_object(disc(RED, side=side))
    assert (ball.kind, ball.start, ball.end, ball.local) == ("picture", 0, 0, None)
    assert ball.area == pytest.approx(np.pi / 16, abs=0.005)
    assert ball.track.boxes[0] == pytest.approx((0.25, 0.25, 0.75, 0.75), abs=0.01)
    assert ball.contour_shape.eccentricity == 0
    assert is_mostly(ball, RED) and len(ball.dominant_color.values) == 1


def test_what_alpha_hides_reaches_neither_description_nor_pictures():
    assert describe_still(VIDEO.id, disc(RED, hidden=SKY)) == describe_still(
        VIDEO.id, disc(RED, hidden=GRASS)
    )


def test_an_opaque_still_is_one_object_without_a_shape():
    whole = the_object(opaque(bands(SKY, GRASS)))
    assert (whole.area, whole.contour_shape, whole.region_shape) == (1, None, None)
    assert len(whole.dominant_color.values) == 2


def test_a_transparent_still_has_no_object():
    assert describe_still(VIDEO.id, np.zeros((20, 20, 4), np.uint8)).shot.objects == ()


def test_a_grey_drawing_or_thing_is_grey_but_a_grey_photograph_has_no_colour():
    shaded = np.linspace(40, 240, 200)[:, None, None] * np.ones((1, 200, 3))
    assert not the_object(disc(GREY)).dominant_color.monochrome
    assert not the_object(disc(shaded * (1.03, 1, 0.96))).dominant_color.monochrome
    assert the_object(disc(shaded)).dominant_color.monochrome
    assert the_object(opaque(np.uint8(shaded * (1.05, 0.92, 0.75)))).dominant_color.monochrome


def test_texture_does_not_depend_on_resolution():
    def energy(height, period):
        y, x = np.indices((height, height * 4 // 3)) / height
        stripes = np.uint8(128 + 60 * np.sin(2 * np.pi * (0.87 * x + 0.5 * y) / period))
        return np.array(the_object(cv2.cvtColor(stripes, cv2.COLOR_GRAY2RGBA)).homogeneous_texture.energy)

    small = energy(240, 0.05)
    assert np.abs(small - energy(1080, 0.05)).mean() < 4
    assert np.abs(small - energy(240, 0.15)).mean() > 15


sides = st.sampled_from([1, 2, 3, 7, 40, 181, 700])


@given(sides, sides, st.sampled_from([0.002, 0.5, 0.98, 1]), st.integers(0, 9))
def test_any_still_gives_values_that_can_be_stored_and_written(height, width, shown, seed):
    random = np.random.default_rng(seed)
    rgba = random.integers(0, 256, (height, width, 4), np.uint8)
    rgba[..., 3] = 255 * (random.random((height, width)) < shown)
    shot = describe_still(VIDEO.id, rgba).shot
    assert repr(unpack(pack(shot), Shot)) == repr(shot)
    check(shot_document(VIDEO, shot))
