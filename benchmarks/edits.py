"""Edited videos with known transitions, composed from real footage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from mpeg7engine.extract.decode.grab import pictures_between

RATE = 25


@dataclass(frozen=True)
class Transition:
    kind: str
    first: int  # frames
    last: int


def clip(path: Path, size: tuple[int, int], frames: int) -> Iterator[np.ndarray]:
    """That many frames, playing forward and back if the clip is shorter."""
    read = [picture for _, picture in islice(pictures_between(path, 0, 10**6, max(size)), frames)]
    for picture in islice(cycle(chain(read, read[-2:0:-1])), frames):
        yield cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC)


def edit(
    clips: Iterable[Iterable[np.ndarray]], kinds: Iterable[str], seed: int, truth: list[Transition]
) -> Iterator[np.ndarray]:
    """The clips joined by the kinds of transition in turn, with a flash in every other. Fills `truth`."""
    random = np.random.default_rng(seed)
    tail: list[np.ndarray] = []
    done = 0
    for count, (frames, kind) in enumerate(zip(map(list, clips), cycle(kinds), strict=False)):
        length = 0 if kind == "cut" or not tail else int(random.integers(8, len(tail) + 1))
        if random.random() < 0.5:
            at = len(frames) // 2
            for each in range(at, at + int(random.integers(1, 4))):
                frames[each] = cv2.convertScaleAbs(
                    frames[each], alpha=1.5, beta=int(random.integers(50, 200))
                )
        yield from tail[: len(tail) - length]
        done += len(tail) - length
        if count:
            truth.append(Transition(kind, done, done + length))
        for step in range(length):
            yield _mixed(kind, tail[step - length], frames[step], (step + 1) / (length + 1))
        tail = frames[-len(frames) // 3 :]
        yield from frames[length : -len(tail)]
        done += len(frames) - len(tail)
    yield from tail


def _mixed(kind: str, old: np.ndarray, new: np.ndarray, share: float) -> np.ndarray:
    if kind == "dissolve":
        return cv2.addWeighted(old, 1 - share, new, share, 0)
    if kind == "fade":
        return cv2.addWeighted(old, max(0, 1 - 2 * share), new, max(0, 2 * share - 1), 0)
    edge = round(share * old.shape[1])
    return np.hstack([new[:, :edge], old[:, edge:]])


def encode(path: Path, pictures: Iterable[np.ndarray], rate: int = RATE, **options: str) -> None:
    """H.264 with x264's defaults. The file appears only when it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with av.open(partial, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate, options=options)
        stream.thread_type = "FRAME"
        for number, picture in enumerate(pictures):
            if not number:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture)
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    partial.replace(path)


def repeat(source: Path, path: Path, times: int) -> None:
    """The source several times over, without encoding it again."""
    partial = path.with_suffix(".partial")
    with av.open(partial, "w", format="mp4") as container:
        stream = None
        for turn in range(times):
            with av.open(source) as original:
                video = original.streams.video[0]
                stream = stream or container.add_stream_from_template(video)
                for packet in original.demux(video):
                    if packet.size:
                        packet.pts += turn * video.duration
                        packet.dts += turn * video.duration
                        packet.stream = stream
                        container.mux(packet)
    partial.replace(path)
