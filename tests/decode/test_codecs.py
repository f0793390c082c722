import cv2
import numpy as np
import pytest

from tests.decode.videos import CODECS, extracted, pan, scenery, write, write_as

PICTURES = pan(1, 27, speed=2) + pan(2, 30, speed=2)[::-1]
SPEED = 2 * 25 / 128  # picture widths a second


@pytest.fixture(scope="module", params=CODECS)
def video(request, tmp_path_factory):
    return request.param, write_as(request.param, tmp_path_factory.mktemp("codec"), PICTURES)


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_every_codec_gives_the_same_shots(video, preset):
    shots, losses = extracted(video[1], preset)
    assert [(shot.start * 25, shot.end * 25, len(shot.times)) for shot in shots] == [
        (0, 27, 27),
        (27, 57, 30),
    ]
    assert not losses
    for shot in shots:
        assert (shot.frames[0].index, shot.frames[-1].index) == (0, len(shot.times) - 1)
        assert [frame.time for frame in shot.frames] == pytest.approx(
            [float(shot.times[frame.index]) for frame in shot.frames]
        )
        assert {frame.index for frame in shot.snapshots} <= {frame.index for frame in shot.frames}


def test_vectors_are_true_speeds_whatever_the_b_frames(video):
    name, path = video
    for shot, direction in zip(extracted(path, "fast")[0], (-1, 1), strict=True):
        fields = [frame.vectors for frame in shot.frames if frame.vectors is not None]
        assert shot.frames[0].vectors is None
        assert bool(fields) == name.startswith(("mpeg", "h264"))
        for field in fields:
            assert np.nanmedian(field, axis=(0, 1)) == pytest.approx([direction * SPEED, 0], abs=0.03)


@pytest.mark.parametrize("b_frames", ["0", "3"])
def test_vectors_are_true_speeds_when_blocks_refer_to_older_frames(tmp_path, b_frames):
    """In a noisy pan by fractions of a pixel, x264 often prefers its second or third reference."""
    wide, random = scenery(1, 400, 176), np.random.default_rng(1)
    moved = (cv2.warpAffine(wide, np.array([[1, 0, -1.3 * at], [0, 1, 0]]), (320, 176)) for at in range(30))
    pictures = [(each + random.normal(0, 4, (176, 320, 1))).clip(0, 255).astype(np.uint8) for each in moved]
    (shot,), _ = extracted(write(tmp_path / "pan.mp4", pictures, options={"bf": b_frames}), "fast")
    pixels = np.array([each.vectors[..., 0] for each in shot.frames if each.vectors is not None]) * 320 / 25
    assert (np.abs(pixels + 1.3) < 0.25).mean() > 0.85


def test_the_default_preset_reads_no_vectors(video):
    assert all(frame.vectors is None for shot in extracted(video[1])[0] for frame in shot.frames)


def test_a_cut_among_b_frames_is_exact_without_a_key_frame(tmp_path):
    options = {"sc_threshold": "0", "b_strategy": "0", "bf": "3"}
    for first in (21, 22, 23, 24):
        path = write(tmp_path / "fixed.mp4", pan(1, first) + pan(2, 20), options=options)
        assert [len(shot.times) for shot in extracted(path, "fast")[0]] == [first, 20]


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_every_codec_gives_the_same_words(tmp_path, library, preset):
    pictures = pan(3, 36, size=(192, 128))
    body = cv2.addWeighted(scenery(4, 56, 28), 0.3, np.full((28, 56, 3), (230, 0, 0), np.uint8), 0.8, 0)
    for at, picture in enumerate(pictures):
        picture[90:118, 10 + 3 * at : 66 + 3 * at] = body
    for name in CODECS:
        (tmp_path / "films" / name).mkdir(parents=True)
        write_as(name, tmp_path / "films" / name, pictures)
    library.index([tmp_path / "films"], preset=preset, jobs=1)
    assert len(library.shots()) == len(CODECS)
    movers = [each for each in library.objects() if each.kind == "moving"]
    assert len(movers) == len(CODECS)
    assert len(library.query("[moving, red, rightward, bottom, fast]")) == len(CODECS)
