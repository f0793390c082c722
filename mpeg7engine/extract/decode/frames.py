"""Decoded frames with their numbers, from any place in a file."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

from mpeg7engine.extract.decode.container import MAX_PIXELS, main_stream, opened, packets
from mpeg7engine.extract.decode.timeline import Timeline

Frames = Generator[tuple[int, av.VideoFrame], None, None]


@dataclass(frozen=True, eq=False)
class Decoding:
    """How to decode."""

    options: Mapping[str, str] = field(default_factory=dict)  # FFmpeg's, for the decoder
    spare: NDArray[np.bool_] | None = None  # for each frame: leave it out unless others are built on it


def decoded(
    path: Path, timeline: Timeline, first: int, how: Decoding, damaged: set[int] | None = None
) -> Frames:
    """Frames from number `first` on, in order. The numbers of damaged ones are added to `damaged`."""
    entries = timeline.entries()
    at = max(int(np.searchsorted(timeline.numbers[entries], first, "right")) - 1, 0)
    back = 1
    while True:
        found: set[int] = set() if damaged is None else damaged
        with closing(_from_entry(path, timeline, int(entries[at]), how, found)) as frames:
            head = list(islice(frames, 1))
            # A packet marked as a key may only begin a gradual refresh, and give its first picture late.
            if at == 0 or (head and head[0][0] <= first):
                yield from (each for each in chain(head, frames) if each[0] >= first)
                return
        at, back = max(at - back, 0), back * 2


def _from_entry(path: Path, timeline: Timeline, entry: int, how: Decoding, damaged: set[int]) -> Frames:
    numbers = timeline.numbers
    latest = int(numbers[entry]) - 1 if entry else -1
    with closing(_packets_from(path, timeline, entry)) as source:
        head = next(source, None)
        if head is None or head.stream is None:
            return
        decoder = head.stream.codec_context
        decoder.thread_count = 1  # workers are processes, and frame threads make vectors vary between runs
        decoder.options = {"max_pixels": str(MAX_PIXELS), **how.options}
        number = 0
        for at, packet in enumerate(chain([head], islice(source, len(numbers) - entry - 1), [None]), entry):
            if packet is not None:
                number = packet.pts = int(numbers[at])
                packet.dts = None
                if how.spare is not None:
                    decoder.skip_frame = "NONREF" if how.spare[number] else "DEFAULT"
                if packet.is_corrupt:
                    damaged.add(number)
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                damaged.add(number)
                continue
            for frame in frames:
                # A decoder holds back a fixed count of frames, whatever it had to drop before them.
                label = max(at - decoder.reorder_depth, latest + 1) if timeline.counted else frame.pts
                if label is not None and label > latest and label in timeline.shown:
                    latest = label
                    if frame.is_corrupt:
                        damaged.add(label)
                    yield label, frame


def _packets_from(
    path: Path, timeline: Timeline, entry: int
) -> "Generator[av.Packet[VideoStream], None, None]":
    """Seek by time, and make sure by byte position. Where that fails, count packets from the start."""
    position, size = int(timeline.positions[entry]), int(timeline.sizes[entry])
    if entry and position >= 0:
        with opened(path) as container:
            stream = main_stream(container)
            try:
                container.seek(int(timeline.stamps[entry]), stream=stream)
            except av.FFmpegError:
                pass
            else:
                rest = packets(container, stream)
                packet = next((each for each in rest if (each.pos or 0) >= position), None)
                if packet is not None and (packet.pos, packet.size) == (position, size):
                    yield packet
                    yield from rest
                    return
    with opened(path) as container:
        yield from islice(packets(container, main_stream(container)), entry, None)
