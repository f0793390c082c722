"""The sound of a span of a file, as stereo samples that fill the span exactly."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from mpeg7engine.extract.decode.container import main_stream, packets

Samples = NDArray[np.float32]  # (2, n)

RATE = 48_000  # samples a second
RUN_UP = 1  # seconds decoded before the span, since a packet needs those before it and seeking is coarse
SLACK = RATE // 25  # samples; a smaller step in the timestamps is their rounding, not a gap


def sound_stream(container: InputContainer) -> AudioStream | None:
    """The one that a player would play."""
    readable = [each for each in container.streams.audio if each.codec_context is not None]
    return max(readable, key=lambda each: bool(each.disposition & Disposition.default), default=None)


def sound_between(
    container: InputContainer, stream: AudioStream, start: Fraction, end: Fraction
) -> Iterator[Samples]:
    """Silence stands wherever the file has no sound, so that what follows stays with its pictures."""
    total, done = round((end - start) * RATE), 0
    for place, samples in _placed(container, stream, _zero(container, stream) + start):
        if done and abs(place - done) <= SLACK:
            place = done
        yield from _silence(min(place, total) - done)
        done = max(done, min(place, total))
        if done == total:
            return
        part = samples[:, done - place : total - place]
        if part.size:
            yield part
            done += part.shape[1]
    yield from _silence(total - done)


def _zero(container: InputContainer, sound: AudioStream) -> Fraction:
    """The timestamp at which a player shows zero."""
    picture, heard = (
        Fraction((each.start_time or 0) * (each.time_base or 0)) for each in (main_stream(container), sound)
    )
    return min(picture, max(heard, Fraction(0)))


def _placed(
    container: InputContainer, stream: AudioStream, origin: Fraction
) -> Iterator[tuple[int, Samples]]:
    """Decoded runs, each with the number of its first sample counted from a timestamp."""
    if origin - RUN_UP > Fraction(container.start_time or 0, av.time_base):
        with suppress(av.FFmpegError):  # a file that cannot seek is read from its start
            container.seek(int((origin - RUN_UP) * av.time_base))
    resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # a broadcast changes layout as it goes
    place = -round(origin * RATE)
    for packet in packets(container, stream):
        try:
            for frame in stream.decode(packet):
                form = (frame.format.name, frame.layout.name, frame.sample_rate)
                if form not in resamplers:
                    resamplers[form] = av.AudioResampler("fltp", "stereo", RATE)
                if frame.pts is not None and stream.time_base:
                    place = round((frame.pts * stream.time_base - origin) * RATE)
                for each in resamplers[form].resample(frame):
                    yield place, np.nan_to_num(each.to_ndarray()).astype(np.float32)
                    place += each.samples
        except av.FFmpegError:
            continue  # a damaged packet is heard as a gap


def _silence(count: int) -> Iterator[Samples]:
    for first in range(0, count, RATE):
        yield np.zeros((2, min(RATE, count - first)), np.float32)
