from fractions import Fraction

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.model import Shot, Video
from mpeg7engine.packing import pack, unpack
from mpeg7engine.xml.profile import check
from mpeg7engine.xml.write import shot_document
from tests.descriptors.scenes import GRASS, GREY, RED, SKY, bands, box, described, is_mostly, of_kind


def crossing(time):
    return 0.2 + 0.2 * time, 0.7


def test_a_mover_has_its_span_place_size_colour_and_shape():
    (car,) = of_kind(described(box(crossing, during=(0.5, 2.5)), start=10), "moving")
    assert (car.start, car.end) == (Fraction(21, 2), Fraction(25, 2))
    assert car.local.times == car.integrated.times == car.track.times == (10.5, 12.5)
    assert np.array(car.local.points) == pytest.approx(np.array([(0.3, 0.7), (0.7, 0.7)]), abs=0.01)
    assert car.track.boxes[0] == pytest.approx((0.2, 0.62, 0.4, 0.78), abs=0.01)
    assert car.area == pytest.approx(0.032, rel=0.1)
    assert is_mostly(car, RED)
    assert car.scalable_color.aggregation == "Average"
    assert car.contour_shape.eccentricity == pytest.approx(64 * (32 / 14.4 - 1) / 9, abs=1.5)


def test_a_followed_object_is_still_in_the_picture_and_fast_in_the_scene():
    result = described(box(lambda time: (0.5, 0.7)), pan=0.5)
    (car,) = of_kind(result, "moving")
    assert car.local.points[0] == car.local.points[-1]
    assert np.subtract(car.integrated.points[-1], car.integrated.points[0]) == pytest.approx(
        (1.5, 0), abs=0.01
    )
    assert result.shot.camera.points == ((0, 0), pytest.approx((1.5, 0), abs=0.001))
    assert all(
        each.integrated.points[0] == each.integrated.points[-1] for each in of_kind(result, "background")
    )


def test_a_track_runs_straight_through_an_occlusion():
    (car,) = of_kind(described(box(crossing, hidden=(1, 1.7))), "moving")
    assert car.local.times == (0, 3)
    assert car.area == pytest.approx(0.032, rel=0.1)


def test_a_stop_is_kept_and_wobble_is_not():
    wobble = np.random.default_rng(0)
    place = lambda time: np.add((0.2 + 0.4 * min(time, 1), 0.7), wobble.uniform(-0.004, 0.004, 2))  # noqa: E731
    (car,) = of_kind(described(box(place)), "moving")
    assert 3 <= len(car.local.times) <= 5
    assert np.interp((0.5, 1.3, 3), car.local.times, [x for x, _ in car.local.points]) == pytest.approx(
        (0.4, 0.6, 0.6), abs=0.015
    )


@pytest.mark.parametrize(("preset", "margin"), [("default", 0.012), ("fast", 0.04)])
def test_background_inside_a_loose_mask_is_left_out_of_the_colours(preset, margin):
    (car,) = of_kind(described(box(crossing, size=(0.2, 0.3), margin=margin), preset=preset), "moving")
    assert is_mostly(car, RED)
    greenish = [each for each in car.dominant_color.values if each.index[1] > each.index[0]]
    assert sum(each.percentage for each in greenish) <= 1


def test_a_grey_object_in_colour_footage_is_grey():
    (car,) = of_kind(described(box(crossing, GREY), backdrop=bands(SKY, GREY, grain=2)), "moving")
    assert is_mostly(car, GREY)
    assert not car.dominant_color.monochrome


def infrared(tint, noise):
    def look(picture, time):
        grey = picture.mean(axis=2, keepdims=True)
        return grey * tint + np.random.default_rng(round(100 * time)).normal(0, noise, picture.shape)

    return look


@pytest.mark.parametrize(("tint", "noise"), [((1, 1, 1), 0), ((1, 1, 1), 12), ((1.08, 0.9, 1.12), 6)])
def test_footage_without_colour_is_monochrome(tint, noise):
    result = described(box(crossing, (240, 240, 240)), look=infrared(tint, noise))
    assert len(result.shot.objects) == 3
    for each in result.shot.objects:
        assert each.dominant_color.monochrome
        assert all(len(set(value.index)) == 1 for value in each.dominant_color.values)


def test_a_camera_traps_logo_does_not_make_it_colour():
    def look(picture, time):
        picture = infrared((1, 1, 1), 3)(picture, time)
        picture[-14:, :30] = (250, 130, 0)
        return picture

    assert all(each.dominant_color.monochrome for each in described(box(crossing), look=look).shot.objects)


def test_one_small_red_thing_in_a_grey_scene_is_red():
    speck = box(lambda time: (0.2 + 0.2 * time, 0.05), size=(0.03, 0.05))
    (ball,) = of_kind(described(speck, backdrop=bands((200, 200, 200), (70, 70, 70))), "moving")
    assert is_mostly(ball, RED)


def test_a_lawn_alone_is_green_and_not_tinted():
    (lawn,) = described(backdrop=bands(GRASS, grain=25)).shot.objects
    assert not lawn.dominant_color.monochrome


def test_the_keyframe_shows_as_many_movers_as_it_can():
    early, late = box(crossing, during=(0, 2.5)), box(lambda time: (0.3, 0.2), (250, 250, 0), during=(1.9, 3))
    result = described(early, late, seconds=5)
    assert result.pictures.time == 2
    assert [(each.object, each.number) for each in result.pictures.objects] == list(
        zip([each.id for each in result.shot.objects], [1, 2, None, None], strict=True)
    )
    (polygon,) = result.pictures.objects[0].outline
    assert (*np.min(polygon, axis=0), *np.max(polygon, axis=0)) == pytest.approx(
        (0.5, 0.62, 0.7, 0.78), abs=0.01
    )


def test_the_cutout_lies_on_the_object_in_its_thumbnail():
    shown = described(box(crossing)).pictures.objects[0]
    thumbnail = cv2.imdecode(np.frombuffer(shown.thumbnail, np.uint8), cv2.IMREAD_COLOR_RGB)
    inside = np.zeros(thumbnail.shape[:2], np.uint8)
    cv2.fillPoly(inside, [np.int32(np.array(each) * inside.shape[::-1]) for each in shown.cutout], 1)
    assert ((thumbnail[..., 0] > 130) == inside).mean() > 0.92
    assert shown.time in shown.views


def test_the_same_shot_gets_the_same_ids():
    assert pack(described(box(crossing), preset="default")) == pack(
        described(box(crossing), preset="default")
    )


shares = st.floats(0, 1)
boxes = st.builds(
    lambda x, y, speed, width, height, since, length: box(
        lambda time: (x + speed * time, y), size=(width, height), during=(since, since + length)
    ),
    shares, shares, st.floats(-2, 2), st.floats(0.005, 2), st.floats(0.005, 2), shares, st.floats(0.05, 2),
)  # fmt: skip


@settings(max_examples=40)
@given(st.lists(boxes, max_size=3), st.sampled_from([0, 0.1, 0.3, 2]), st.sampled_from([0, -0.3]))
def test_any_shot_gives_values_that_can_be_stored_and_written(movers, seconds, pan):
    shot = described(*movers, seconds=seconds, pan=pan, start=Fraction(1001, 30000)).shot
    assert repr(unpack(pack(shot), Shot)) == repr(shot)
    assert "-0.0," not in repr(shot) and "-0.0)" not in repr(shot)
    check(shot_document(Video("v0123456789abcdef", "/film.mp4", 160, 90), shot))
    for each in shot.objects:
        assert shot.start <= each.start < each.end <= shot.end
        for keys in (each.local.times, each.integrated.times, each.track.times):
            assert (keys[0], keys[-1]) == (round(float(each.start), 3), round(float(each.end), 3))
            assert min(np.diff(keys)) > 0
        assert all(0 <= a <= c <= 1 and 0 <= b <= d <= 1 for a, b, c, d in each.track.boxes)
