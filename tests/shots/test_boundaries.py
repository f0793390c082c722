from itertools import accumulate

import cv2
import numpy as np
import pytest

from benchmarks import shots as benchmark
from mpeg7engine.extract.shots import boundaries, limits
from tests.decode.videos import lengths, pan, scenery, write

pytestmark = pytest.mark.parametrize("preset", ["default", "fast"])

BLACK, WHITE = (np.full((96, 128, 3), level, np.uint8) for level in (0, 255))


@pytest.fixture
def found(tmp_path, preset):
    def frames_that_begin_shots(pictures, **how):
        counts = lengths(write(tmp_path / "edit.mp4", pictures, options={"preset": "faster"}, **how), preset)
        assert sum(counts) == len(pictures)
        return list(accumulate(counts))[:-1]

    return frames_that_begin_shots


def dissolve(old, new, length):
    shares = np.arange(1, length + 1) / (length + 1)
    pairs = zip(old[-length:], new, shares, strict=False)
    return (
        old[:-length] + [cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in pairs] + new[length:]
    )


def test_cuts_are_exact_even_in_a_quick_montage(found):
    assert found(pan(1, 21) + pan(2, 6) + pan(3, 7) + pan(4, 5) + pan(5, 20)) == [21, 27, 34, 39]


def test_cuts_between_plain_colors(found):
    plain = [np.full((96, 128, 3), color, np.uint8) for color in ((200, 0, 0), (0, 0, 200), 60, 180)]
    assert found([each for each in plain for _ in range(20)]) == [20, 40, 60]


def test_a_cut_inside_black_bars(found):
    barred = [
        cv2.copyMakeBorder(each, 0, 0, 96, 96, 0) for seed in (1, 2) for each in pan(seed, 20, 1, (64, 96))
    ]
    assert found(barred) == [20]


def test_a_cut_at_one_frame_a_second(found):
    assert found(pan(1, 9, 3) + pan(2, 9, 3), rate=1) == [9]


@pytest.mark.parametrize("length", [3, 8, 25, 50])
def test_a_dissolve_is_one_boundary_inside_it(found, length):
    (frame,) = found(dissolve(pan(1, 30 + length), pan(2, 30 + length, 0), length))
    assert 30 <= frame <= 30 + length


@pytest.mark.parametrize("through", [BLACK, WHITE], ids=["black", "white"])
@pytest.mark.parametrize(("length", "held"), [(3, 1), (12, 0), (12, 8), (25, 2)])
def test_a_fade_is_one_boundary_inside_it(found, through, length, held):
    out = dissolve(pan(1, 30 + length), [through] * (length + held), length)
    (frame,) = found(out + dissolve([through] * length, pan(2, 30 + length), length))
    assert 30 <= frame <= 30 + 2 * length + held


def test_a_video_that_fades_in_and_out_is_one_shot(found):
    assert found(dissolve(dissolve([BLACK] * 16, pan(1, 90), 15), [BLACK] * 16, 15)) == []


def test_a_slow_fade_in_after_a_black_leader_is_no_boundary(found):
    assert found(dissolve([BLACK] * 70, pan(1, 120), 55)) == []


def test_following_a_bird_across_a_sky_that_changes_color_is_no_boundary(found):
    pictures = [np.full((96, 128, 3), (2 * at, 110 + at, 200), np.uint8) for at in range(70)]
    for at, picture in enumerate(pictures):
        cv2.ellipse(picture, (64, 48), (20, 4), 5 * at, 0, 360, (20, 20, 20), -1)
    assert found(pictures) == []


def test_a_wipe_is_one_boundary(found):
    old, new = pan(1, 1)[0], pan(2, 1)[0]
    wipe = [np.hstack([new[:, :edge], old[:, edge:]]) for edge in range(8, 128, 8)]
    (frame,) = found([old] * 30 + wipe + [new] * 30)
    assert 30 <= frame <= 45


@pytest.mark.parametrize(
    "lifts", [[255], [255, 255, 255], [90], [200, 120, 60, 20], [150, 0, 0, 150, 0, 150]]
)
def test_a_flash_is_no_boundary(found, lifts):
    pictures = pan(1, 60, 2)
    for at, lift in enumerate(lifts, 28):
        pictures[at] = cv2.convertScaleAbs(pictures[at], beta=lift)
    assert found(pictures) == []


@pytest.mark.parametrize("gain", [0.5, 1.5])
def test_a_jump_in_exposure_is_no_boundary(found, gain):
    pictures = pan(1, 60, 0)
    assert found(pictures[:30] + [cv2.convertScaleAbs(each, alpha=gain) for each in pictures[30:]]) == []


@pytest.mark.parametrize("speed", [8, 16, 25])
def test_a_sudden_fast_pan_is_no_boundary(found, speed):
    whip = pan(1, 20, speed)
    assert found([whip[0]] * 20 + whip + [whip[-1]] * 20) == []


def test_an_object_that_appears_or_fills_half_the_view_is_no_boundary(found):
    pictures = [scenery(1, 128) for _ in range(70)]
    for at, picture in enumerate(pictures[20:]):
        picture[20:90, 3 * at : 3 * at + 50] = (200, 20, 20)
    assert found(pictures) == []


def test_decisions_reach_no_further_than_workers_look(preset):
    assert boundaries.REACH < limits.CONTEXT


def test_real_edits(shared, preset):
    assert benchmark.f1(benchmark.published(), lambda path: benchmark.ours(path, preset)) >= 0.88
