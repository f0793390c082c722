from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from mpeg7engine.extract.decode.grab import pictures_at, pictures_between
from mpeg7engine.extract.decode.source import open_source
from tests.decode.videos import extracted, lengths, marked, pan, remux, write

PRESETS = ("default", "fast")
TWO_SHOTS = pan(1, 20) + pan(2, 30)
SHORT_GROUPS = {"g": "10", "b_strategy": "0", "sc_threshold": "0"}


def spans(path, preset="default"):
    return [(float(shot.start), float(shot.end)) for shot in extracted(path, preset)[0]]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_variable_frame_rate_keeps_every_frames_time(tmp_path, preset, suffix):
    times = [*range(10), *range(100, 130, 3), *range(130, 160)]
    (first, second), _ = extracted(write(tmp_path / f"vfr{suffix}", TWO_SHOTS, times=times), preset)
    assert [*first.times, *second.times] == [Fraction(each, 25) for each in times]
    assert (first.end, second.start, second.end) == (Fraction(130, 25), Fraction(130, 25), Fraction(160, 25))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
def test_a_stream_that_starts_late_starts_at_zero(tmp_path, suffix):
    path = write(tmp_path / f"late{suffix}", TWO_SHOTS, times=range(250, 300))
    assert spans(path) == [(0, 0.8), (0.8, 2)]
    assert open_source(path).video.duration == 2
    assert extracted(path)[1] == []


def test_picture_that_starts_after_the_sound_keeps_its_delay(tmp_path):
    def with_sound(stream):
        sound = stream.container.add_stream("pcm_s16le", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
        silence.sample_rate, silence.pts = 8000, 0
        stream.container.mux(sound.encode(silence))

    path = write(tmp_path / "delay.mkv", TWO_SHOTS, times=range(25, 75), prepare=with_sound)
    assert spans(path) == [(1, 1.8), (1.8, 3)]


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video", "mpeg4"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_stream_without_its_first_key_frame_starts_at_the_next(tmp_path, codec, preset):
    whole = write(tmp_path / "whole.ts", TWO_SHOTS, codec, options={"g": "10", "bf": "0"})
    shots, losses = extracted(remux(whole, tmp_path / "joined.ts", lambda number, _: number >= 4), preset)
    assert [(shot.start * 25, shot.end * 25) for shot in shots] == [(6, 16), (16, 46)]
    assert "before 0.24 s" in losses[0]


def test_a_file_without_a_duration_is_measured(tmp_path):
    path = write(tmp_path / "live.mkv", TWO_SHOTS, container_options={"live": "1"})
    with av.open(str(path)) as container:
        assert container.duration is None
    assert open_source(path).video.duration == 2
    assert lengths(path) == [20, 30]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("suffix", [".h264", ".avi"])
def test_streams_that_store_no_times_are_numbered_in_the_order_shown(tmp_path, suffix, preset):
    assert spans(write(tmp_path / f"bare{suffix}", TWO_SHOTS, options=SHORT_GROUPS), preset) == [
        (0, 0.8),
        (0.8, 2),
    ]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.m2v", "mpeg2video"), ("a.wmv", "wmv2"), ("a.mjpeg", "mjpeg"), ("a.y4m", "wrapped_avframe")],
)
def test_other_bare_and_old_formats(tmp_path, name, codec):
    path = write(tmp_path / name, TWO_SHOTS, codec, options={"strict": "unofficial"})
    assert spans(path) == spans(path, "fast") == [(0, 0.8), (0.8, 2)]
    assert extracted(path)[1] == []


@pytest.mark.parametrize("preset", PRESETS)
def test_divx_with_two_frames_packed_in_a_packet(tmp_path, preset):
    plain = write(tmp_path / "plain.avi", pan(1, 49), "mpeg4", options={"bf": "2", "g": "99"})
    with av.open(str(plain)) as container:
        first, *rest = [bytes(each) for each in container.demux() if each.size]
    picture, placeholder = b"\0\0\1\xb6", b"\0\0\1\xb6\x50\x9f"
    packed = [first.replace(picture, b"\0\0\1\xb2DivX503b1393p" + picture)]
    for anchor, one, two in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        packed += [anchor + one, two, placeholder]
    with av.open(str(plain)) as original, av.open(str(tmp_path / "packed.avi"), "w") as output:
        stream = output.add_stream_from_template(original.streams.video[0])
        stream.time_base = Fraction(1, 25)
        for number, content in enumerate(packed):
            packet = av.Packet(content)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 25), not number
            packet.pts = packet.dts = number
            output.mux(packet)
    (shot,), _ = extracted(tmp_path / "packed.avi", preset)
    assert shot.times == [Fraction(number, 25) for number in range(49)]


@pytest.mark.parametrize("preset", PRESETS)
def test_slow_motion_keeps_every_frame(tmp_path, preset):
    path = write(tmp_path / "slow.mp4", pan(1, 120) + pan(2, 120), rate=240)
    first, second = lengths(path, preset)
    assert (first + second, first) == (240, pytest.approx(120, abs=3))
    assert open_source(path).video.frame_rate == 240


def test_a_frame_held_for_years_takes_no_time(tmp_path):
    path = write(tmp_path / "held.mkv", pan(1, 20), times=[*range(10), *range(10**10, 10**10 + 10)])
    assert sum(lengths(path, jobs=8)) == 20


@pytest.mark.parametrize("second_starts", [0, 95, 25 * 3600], ids=["back", "a little back", "ahead"])
def test_timestamps_that_jump_are_joined(tmp_path, second_starts):
    first = write(tmp_path / "a.ts", pan(1, 50), times=range(50, 100))
    second = write(tmp_path / "b.ts", pan(2, 30), times=range(second_starts, second_starts + 30))
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert spans(tmp_path / "joined.ts") == [(0, 2), (2, 3.2)]


def test_timestamps_that_wrap_keep_rising(tmp_path):
    wrap = 2**33 * 25 // 90_000
    path = write(tmp_path / "wrap.ts", TWO_SHOTS, times=range(wrap - 30, wrap + 20))
    assert spans(path) == [(0, 0.8), (0.8, 2)]


def test_an_edit_list_hides_the_frames_before_its_start(tmp_path):
    def earlier(_, packet):
        shift = int(Fraction(5, 25) / packet.time_base)
        packet.pts, packet.dts = packet.pts - shift, packet.dts - shift

    path = remux(write(tmp_path / "whole.mp4", TWO_SHOTS), tmp_path / "trimmed.mp4", earlier)
    assert spans(path) == spans(path, "fast") == [(0, 0.6), (0.6, 1.8)]
    assert extracted(path)[1] == []


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("count", [1, 2, 7])
def test_the_shortest_clips_are_one_shot(tmp_path, preset, count):
    (shot,), losses = extracted(write(tmp_path / "brief.mp4", pan(1, count)), preset)
    assert (len(shot.times), shot.end, losses) == (count, Fraction(count, 25), [])
    assert (shot.frames[0].index, shot.frames[-1].index) == (0, count - 1)
    assert shot.snapshots


@pytest.mark.parametrize(("suffix", "codec"), [(".mxf", "mpeg2video"), (".mov", "libx264")])
def test_drop_frame_timecode_and_recording_date_are_kept(tmp_path, suffix, codec):
    def tagged(stream):
        stream.container.metadata.update(timecode="01:02:03;04", creation_time="2019-06-07T08:09:10Z")

    rate = Fraction(30000, 1001)
    path = write(tmp_path / f"tape{suffix}", TWO_SHOTS, codec, rate=rate, prepare=tagged)
    video = open_source(path).video
    assert (video.timecode, video.recorded) == ("01:02:03;04", "2019-06-07T08:09:10+00:00")
    assert (video.frame_rate, video.duration) == (rate, 50 / rate)
    assert [shot.start for shot in extracted(path)[0]] == [0, 20 / rate]


@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "libx264"), (".mpg", "mpeg2video")])
def test_a_file_without_them_has_no_timecode_or_date(tmp_path, suffix, codec):
    video = open_source(write(tmp_path / f"plain{suffix}", marked(), codec)).video
    assert (video.timecode, video.recorded) == (None, None)


@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".mkv", ".h264"])
def test_pictures_are_grabbed_from_the_frame_on_screen(tmp_path, suffix):
    steps = [np.full((48, 64, 3), 5 * number, np.uint8) for number in range(50)]
    path = write(tmp_path / f"steps{suffix}", steps, options=SHORT_GROUPS | {"crf": "5"})
    times = [1.5, 0, 0.039, 0.04, 0.04, 1.21, 0.5, 99, -1]
    found = [round(picture.mean() / 5) for picture in pictures_at(path, times, 32)]
    assert found == [37, 0, 0, 1, 1, 30, 12, 49, 0]
    between = list(pictures_between(path, Fraction(18, 25), Fraction(23, 25), 32))
    assert [round(picture.mean() / 5) for _, picture in between] == [18, 19, 20, 21, 22]
    assert all(later - time == Fraction(1, 25) for (time, _), (later, _) in pairwise(between))
    assert between[0][1].shape == (24, 32, 3)
