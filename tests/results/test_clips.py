from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from mpeg7engine.errors import MediaError, Mpeg7Error
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.records import Hit
from mpeg7engine.results.clips import cut_clip
from mpeg7engine.store.catalogue import stamp_of
from tests import made

RED, BLUE = (200, 40, 40), (40, 60, 200)
RATE = 44_100


def film(path, sound="aac", late=0, codec="libx264"):
    """Four seconds. From 2 s to 2.5 s the picture is red instead of blue, and a tone sounds."""
    with av.open(path, "w") as container:
        video = container.add_stream(codec, 10, width=96, height=64)
        audio = sound and container.add_stream(sound, RATE, layout="mono")
        for number in range(40):
            signal = 20 <= number < 25
            frame = av.VideoFrame.from_ndarray(np.full((64, 96, 3), RED if signal else BLUE, np.uint8))
            frame.pts, frame.time_base = number + 10 * late, Fraction(1, 10)
            container.mux(video.encode(frame))
            if audio:
                tone = np.sin(np.arange(RATE // 10, dtype=np.float32) * (2 * np.pi / 100)) * 0.5 * signal
                run = av.AudioFrame.from_ndarray(tone[None], "fltp", "mono")
                run.sample_rate, run.time_base = RATE, Fraction(1, RATE)
                run.pts = (number + 10 * late) * RATE // 10
                container.mux(audio.encode(run))
        for stream in container.streams:
            container.mux(stream.encode(None))
    return path


def pictures(path):
    with av.open(path) as container:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)]


@pytest.mark.parametrize(
    ("name", "sound", "late"), [("a.mp4", "aac", 0), ("a.ts", "mp2", 100), ("a.mkv", "pcm_s16le", 0)]
)
def test_a_clip_has_the_spans_pictures_with_their_sound(tmp_path, name, sound, late):
    cut_clip(film(tmp_path / name, sound, late), 1.5, 3, tmp_path / "clip.mp4")
    shown = pictures(tmp_path / "clip.mp4")
    red = [time for time, picture in shown if np.abs(picture[32, 48].astype(int) - RED).max() < 6]
    assert red == pytest.approx([0.5, 0.6, 0.7, 0.8, 0.9], abs=0.03)
    with av.open(tmp_path / "clip.mp4") as clip:
        assert [each.codec_context.name for each in clip.streams] == ["h264", "aac"]
        assert clip.streams.video[0].codec_context.pix_fmt == "yuv420p"
        assert clip.duration / av.time_base == pytest.approx(1.5, abs=0.03)
        heard = np.hstack([frame.to_ndarray()[0] for frame in clip.decode(audio=0)])
    assert np.flatnonzero(np.abs(heard) > 0.15)[[0, -1]] / 48_000 == pytest.approx([0.5, 1], abs=0.03)


def test_a_preview_is_small_silent_footage_stays_silent_and_the_index_comes_first(tmp_path):
    cut_clip(film(tmp_path / "a.mp4", sound=None), 0, 1, tmp_path / "clip.mp4", max_side=48)
    with av.open(tmp_path / "clip.mp4") as clip:
        assert [
            (each.codec_context.width, each.codec_context.height, each.frames) for each in clip.streams
        ] == [(48, 32, 10)]
    data = (tmp_path / "clip.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_a_still_of_odd_size_becomes_a_clip(tmp_path):
    Image.new("RGB", (33, 21), RED).save(tmp_path / "a.png")
    cut_clip(tmp_path / "a.png", 0, 0, tmp_path / "clip.mp4")
    ((_, picture),) = pictures(tmp_path / "clip.mp4")
    assert picture.shape == (22, 34, 3) and np.abs(picture.astype(int) - RED).max() < 6


def test_a_phones_portrait_video_is_cut_upright(shared, tmp_path):
    cut_clip(shared / "data/formats/sample_rotate_and_reflect.mp4", 0, 0.1, tmp_path / "clip.mp4", 120)
    assert pictures(tmp_path / "clip.mp4")[0][1].shape == (120, 80, 3)


def test_a_failure_leaves_nothing_behind(tmp_path):
    (tmp_path / "a.mp4").write_text("not a film")
    with pytest.raises(MediaError):
        cut_clip(tmp_path / "a.mp4", 0, 1, tmp_path / "clip.mp4")
    assert [each.name for each in tmp_path.iterdir()] == ["a.mp4"]


def test_missing_and_unlinked_media_are_named_and_the_rest_are_cut(library, tmp_path):
    hits = []
    for name in ("gone", "here", "imported"):
        path = film(tmp_path / f"{name}.mp4", sound=None)
        video, (shot,) = made.video(made.shot(end=1), name=name, path=str(path))
        library._admit(video, [DescribedShot(shot)], stamp=None if name == "imported" else stamp_of(path))
        hits.append(Hit(shot.id, video.path, 0, 1, 1, ()))
    (tmp_path / "gone.mp4").unlink()
    with pytest.raises(
        Mpeg7Error, match=r"(?s)gone.mp4 is offline.*imported.mp4 was only imported.*Cut 1 of 3"
    ):
        library.cut_clips(hits, tmp_path / "clips")
    assert [each.name for each in (tmp_path / "clips").iterdir()] == [f"2-here-{hits[1].shot}.mp4"]
