import numpy as np
import pytest

from tests.descriptors.scenes import GRASS, GREY, SKY, WATER, bands, box, described, is_mostly, of_kind

BLACK = (4, 4, 4)


def from_the_top(result):
    return sorted(of_kind(result, "background"), key=lambda each: each.local.points[0][1])


def test_sky_grass_and_road_are_one_region_each_through_a_pan():
    result = described(box(lambda time: (0.5, 0.8)), backdrop=bands(SKY, GRASS, GREY), pan=0.4)
    for each, color in zip(from_the_top(result), (SKY, GRASS, GREY), strict=True):
        assert is_mostly(each, color)
        assert (each.start, each.end) == (0, 3)
        assert each.area == pytest.approx(1 / 3, abs=0.06)


def test_sky_and_water_of_one_colour_are_two():
    assert len(from_the_top(described(backdrop=bands(SKY, GRASS, WATER)))) == 3


def test_sky_on_both_sides_of_a_tree_is_one():
    backdrop = bands(SKY, GRASS)
    backdrop[:, 140:180] = GRASS
    sky, _ = from_the_top(described(backdrop=backdrop))
    assert sky.track.boxes[0] == pytest.approx((0, 0, 1, 0.5), abs=0.03)


def test_a_sky_that_pales_towards_the_horizon_is_one():
    fading = np.linspace((50, 110, 220), (200, 220, 245), 60)
    assert len(from_the_top(described(backdrop=bands(*fading, *[GRASS] * 30, grain=2)))) == 2


@pytest.mark.parametrize("bars", [np.s_[:34], np.s_[:, :45]])
def test_black_bars_are_no_region(bars):
    backdrop = bands(SKY, GRASS)
    backdrop[bars] = backdrop[::-1, ::-1][bars] = BLACK
    sky, grass = from_the_top(described(backdrop=backdrop))
    assert is_mostly(sky, SKY) and is_mostly(grass, GRASS)
    assert sky.dominant_color.values[0].percentage >= 30


def test_a_night_sky_is_a_region():
    night, _ = from_the_top(described(backdrop=bands(BLACK, GRASS, grain=2)))
    assert is_mostly(night, BLACK)


def test_black_frames_have_no_regions():
    assert described(backdrop=bands(BLACK, grain=2)).shot.objects == ()


def test_a_fade_adds_no_regions_and_is_not_the_keyframe():
    result = described(seconds=6, look=lambda picture, time: picture * np.clip((4 - time) / 2, 0, 1))
    sky, grass = from_the_top(result)
    assert is_mostly(sky, SKY) and is_mostly(grass, GRASS)
    assert result.pictures.time <= 2


def test_a_region_starts_when_it_comes_into_view():
    def look(picture, time):
        picture[:, picture.shape[1] - max(0, round(60 * (time - 3))) :] = (200, 90, 40)
        return picture

    (wall,) = [
        each for each in from_the_top(described(seconds=6, look=look)) if is_mostly(each, (200, 90, 40))
    ]
    assert wall.start == pytest.approx(3.2, abs=0.8)
    assert wall.end == 6
