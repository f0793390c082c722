"""A span of a video as an MP4 that browsers and editors play: upright H.264, with AAC sound."""

import heapq
import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace
from av.video.stream import VideoStream

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode.container import UnknownFormatError, opened
from mpeg7engine.extract.decode.grab import pictures_between
from mpeg7engine.extract.decode.picture import Picture
from mpeg7engine.results import sound

LARGEST_SIDE = 4096  # pixels; browsers and hardware decoders stop here
TICK = Fraction(1, 90_000)  # seconds; divides the frames of every common rate, or nearly
STILL_LENGTH = 2  # seconds for which a still is shown
QUALITY = 20  # x264's constant rate factor: hard to tell from the source
_BT709, _SRGB = 1, 13  # FFmpeg's numbers for primaries and matrix, and for the transfer curve


def cut_clip(
    media: Path, start: Fraction | float, end: Fraction | float, target: Path, max_side: int = LARGEST_SIDE
) -> None:
    """`target` appears whole or not at all. Raises MediaError when the media cannot be read."""
    partial = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with av.open(f"file:{partial}", "w", "mp4", {"movflags": "+faststart"}) as clip, ExitStack() as stack:
            _write(clip, stack, media, Fraction(start), Fraction(end), max_side)
        partial.replace(target)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise MediaError(f"cannot be encoded: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def _write(
    clip: OutputContainer, stack: ExitStack, media: Path, start: Fraction, end: Fraction, max_side: int
) -> None:
    frames = pictures_between(media, start, end, max_side)
    if (first := next(frames, None)) is None:
        raise MediaError(f"nothing can be decoded at {float(start):.2f} s")
    length = end - start or Fraction(STILL_LENGTH)
    timed = chain([(Fraction(0), first[1])], ((time - start, picture) for time, picture in frames))
    tracks = [_encoded_pictures(_video_stream(clip, first[1]), timed, length)]
    try:
        source = stack.enter_context(opened(media))
    except UnknownFormatError:  # a still
        source = None
    if source and (heard := sound.sound_stream(source)):
        stream = clip.add_stream("aac", sound.RATE, layout="stereo")
        tracks.append(_encoded_sound(stream, sound.sound_between(source, heard, start, start + length)))
    clip.start_encoding()
    for packet in heapq.merge(*tracks, key=lambda each: (each.dts or 0) * each.time_base):
        clip.mux(packet)


def _video_stream(clip: OutputContainer, first: Picture) -> VideoStream:
    # Without B-frames the last packet is the last frame, so the clip ends exactly where the span does.
    stream = clip.add_stream("libx264", options={"crf": str(QUALITY), "preset": "veryfast", "bf": "0"})
    assert isinstance(stream, VideoStream)
    codec = stream.codec_context
    codec.height, codec.width = (side + side % 2 for side in first.shape[:2])  # 4:2:0 needs even sides
    codec.pix_fmt = "yuv420p"
    stream.time_base = codec.time_base = TICK
    codec.colorspace, codec.color_primaries, codec.color_trc = _BT709, _BT709, _SRGB
    codec.color_range = ColorRange.MPEG
    return stream


def _encoded_pictures(
    stream: VideoStream, frames: Iterable[tuple[Fraction, Picture]], length: Fraction
) -> Iterator["av.Packet[Any]"]:
    """Each frame lasts until the next, so a variable rate is kept."""
    durations: dict[int | None, int] = {}
    for (time, picture), (following, _) in pairwise(chain(frames, [(length, None)])):
        assert picture is not None
        even = np.pad(picture, ((0, picture.shape[0] % 2), (0, picture.shape[1] % 2), (0, 0)), "edge")
        frame = av.VideoFrame.from_ndarray(even, "rgb24").reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        frame.pts, frame.time_base = round(time / TICK), TICK
        durations[frame.pts] = max(1, round(following / TICK) - frame.pts)
        yield from _lasting(stream.encode(frame), durations)
    yield from _lasting(stream.encode(None), durations)


def _lasting(packets: list["av.Packet[Any]"], durations: dict[int | None, int]) -> list["av.Packet[Any]"]:
    for packet in packets:
        packet.duration = durations.pop(packet.pts)
    return packets


def _encoded_sound(stream: AudioStream, runs: Iterable[sound.Samples]) -> Iterator["av.Packet[Any]"]:
    done = 0
    for samples in runs:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = sound.RATE, done, Fraction(1, sound.RATE)
        done += frame.samples
        yield from stream.encode(frame)
    yield from stream.encode(None)
