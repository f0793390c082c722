import csv
import os
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode import container
from mpeg7engine.extract.decode.source import is_media_name, open_source
from tests.decode.videos import extracted, lengths, marked, pan, write

TWO_SHOTS = pan(1, 50) + pan(2, 50)
GROUPS = {"g": "10"}


@pytest.mark.parametrize(
    "name",
    ["a b.mp4", "12:30 camera.mp4", "concat:x.mp4", "Été à Zürich.MP4", "100%d.mp4", "-i.mp4", "video"],
)
def test_any_name_is_a_local_file(tmp_path, monkeypatch, name):
    write(tmp_path / "plain.mp4", marked()).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert open_source(name).video.path == str(tmp_path / name)
    assert lengths(name) == [3]


def test_a_copy_is_the_same_video(tmp_path):
    path = write(tmp_path / "one.mp4", marked())
    (tmp_path / "two.mov").write_bytes(path.read_bytes())
    assert open_source(path).video.id == open_source(tmp_path / "two.mov").video.id


def test_which_files_of_a_folder_are_tried():
    assert all(
        is_media_name(Path(each)) for each in ("A.MOV", "b.Mp4", "c.mxf", "d.JPG", "e.webp", "00001.MTS")
    )
    assert not any(
        is_media_name(Path(each)) for each in ("notes.txt", "Thumbs.db", "._A.MOV", "a.m3u8", "mp4")
    )


@pytest.mark.parametrize("suffix", [".m3u8", ".ffconcat", ".mp4"])
@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile other.ts\n",
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch, suffix, text):
    write(tmp_path / "other.ts", marked())
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"list{suffix}").write_text(text)
    with pytest.raises(MediaError, match="not a video or picture"):
        open_source(tmp_path / f"list{suffix}")


@pytest.mark.parametrize(
    "name", ["concat:other.ts|other.ts", "file:other.ts", "other%d.ts", "cache:other.ts"]
)
def test_a_name_is_never_a_protocol_or_a_pattern(tmp_path, monkeypatch, name):
    write(tmp_path / "other.ts", marked())
    write(tmp_path / "other1.ts", marked())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MediaError, match="No such file"):
        open_source(name)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"Dear diary\n" * 99, "not a video or picture")]
)
def test_a_stray_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "stray.mp4").write_bytes(content)
    with pytest.raises(MediaError, match=cause):
        open_source(tmp_path / "stray.mp4")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    with pytest.raises(MediaError, match="not a regular file"):
        open_source(tmp_path / "pipe.mp4")


def test_audio_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "sound.mp4"), "w") as output:
        stream = output.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        output.mux([*stream.encode(silence), *stream.encode()])
    with pytest.raises(MediaError, match="only audio"):
        open_source(tmp_path / "sound.mp4")


def test_frames_over_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(container, "MAX_PIXELS", 100 * 90)
    with pytest.raises(MediaError, match="128 x 96 are over the limit"):
        open_source(write(tmp_path / "large.mp4", marked()))


@pytest.mark.parametrize("preset", ["default", "fast"])
@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "libx264"), (".mkv", "libx264"), (".avi", "mpeg4")])
def test_a_truncated_file_gives_what_decodes_and_says_what_is_lost(tmp_path, suffix, codec, preset):
    indexed_first = {"movflags": "faststart"} if suffix == ".mp4" else {}
    path = write(tmp_path / f"cut{suffix}", TWO_SHOTS, codec, options=GROUPS, container_options=indexed_first)
    assert extracted(path, preset)[1] == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    (first, second), losses = extracted(path, preset)
    assert (first.end, second.start) == (2, 2)
    assert 2.4 < second.end < 3.7
    assert "cut short" in losses[-1]
    assert "of 4.00 s" in losses[-1]


def test_an_mp4_that_lost_its_index_is_refused(tmp_path):
    path = write(tmp_path / "cut.mp4", TWO_SHOTS)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(MediaError, match="too damaged"):
        open_source(path)


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_damage_in_the_middle_is_named_and_the_rest_keeps_its_times(tmp_path, preset):
    path = write(tmp_path / "scratched.mp4", TWO_SHOTS, options=GROUPS | {"bf": "0"})
    timeline = open_source(path).reel.timeline
    content = bytearray(path.read_bytes())
    start, stop = timeline.positions[[23, 26]]
    content[start:stop] = b"\xff" * (stop - start)
    path.write_bytes(content)
    shots, losses = extracted(path, preset)
    assert [(shot.start, shot.end) for shot in shots] == [(0, 2), (2, 4)]
    assert losses == ["3 frames are damaged between 0.92 s and 1.04 s"]


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    kinds = [("a.mp4", "libx264"), ("b.ts", "mpeg2video"), ("c.mkv", "libx264"), ("d.avi", "mpeg4")]
    return [write(folder / name, pan(1, 12, size=(48, 32)), codec) for name, codec in kinds]


@settings(max_examples=80)
@given(
    st.integers(0, 3), st.lists(st.tuples(st.floats(0, 0.999), st.binary(min_size=1, max_size=8)), max_size=9)
)
def test_any_damage_gives_shots_that_tile_or_a_clear_error(whole_files, which, scratches):
    content = bytearray(whole_files[which].read_bytes())
    for place, noise in scratches:
        at = int(place * len(content))
        content[at : at + len(noise)] = noise
    path = whole_files[which].with_stem("damaged")
    path.write_bytes(content)
    try:
        shots, _ = extracted(path, "fast")
    except MediaError:
        return
    times = [time for shot in shots for time in shot.times]
    assert times == sorted(set(times))
    assert [shot.end for shot in shots[:-1]] == [shot.start for shot in shots[1:]]
    assert shots[-1].end > times[-1] >= 0


def test_files_as_devices_write_them(shared):
    folder = shared / "data" / "formats"
    refused = {"sample_audio_only.mp4": "only audio", "with-attached-pic.mp3": "only cover art"}
    with (folder / "MANIFEST.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            path = folder / row["file"]
            assert is_media_name(path)
            if path.name in refused:
                with pytest.raises(MediaError, match=refused[path.name]):
                    open_source(path)
            else:
                shots, losses = extracted(path, "fast")
                assert (sum(len(shot.times) for shot in shots), losses) == (int(row["frames"]), []), path.name
