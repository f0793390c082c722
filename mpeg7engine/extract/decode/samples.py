"""Decoded frames reduced to what shot detection and analysis need."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

import cv2
import numpy as np
from av.video.frame import PictureType, VideoFrame
from numpy.typing import NDArray

from mpeg7engine.extract.decode import vectors
from mpeg7engine.extract.decode.frames import decoded
from mpeg7engine.extract.decode.picture import Picture, pictures, shrunk
from mpeg7engine.extract.decode.schedule import Schedule
from mpeg7engine.extract.decode.source import Reel

SNAPSHOT_SIDE = 640  # pixels
SKETCH_SIZE = (48, 32)  # pixels; shows a scene's layout, and hides noise and most small motion
_NEW_SCENE = 20.0  # levels; a frame that changes this much may open a take
_JUMP = 1.3  # if that is also this many times the change before


@dataclass(frozen=True, eq=False, slots=True)
class Sample:
    number: int
    time: float
    skipped: tuple[int, ...]  # frames just before it that exist but were not worth a look
    sketch: Picture
    change: float  # mean difference in levels from the sketch before
    analysed: bool
    picture: Picture
    snapshot: Picture | None
    opening: Picture | None  # a snapshot in case a take begins here, so that a brief shot has one
    vectors: NDArray[np.float32] | None


def samples(reel: Reel, plan: Schedule, first: int, damaged: set[int]) -> Generator[Sample, None, None]:
    """From frame number `first` on."""
    seconds = reel.timeline.seconds()
    left = ~plan.sampled if plan.decoding.spare is None else ~plan.sampled | plan.decoding.spare
    small, large = plan.size, reel.view.within(SNAPSHOT_SIDE)
    before: Sample | None = None
    earlier: Sample | None = None  # the last that was analysed, or that may have opened a take
    anchors: list[float] = []  # when the last few I and P frames were shown
    with closing(decoded(reel.path, reel.timeline, first, plan.decoding, damaged)) as frames:
        for number, frame in frames:
            time, analysed = float(seconds[number]), bool(plan.analysed[number])
            past = anchors
            if frame.pict_type != PictureType.B:
                anchors = [*past, time][-vectors.ANCHORS_REMEMBERED :]
            if not plan.sampled[number]:
                continue
            if plan.snapshots[number]:
                snapshot, picture = pictures(frame, reel.view, [large, small])
            else:
                snapshot, (picture,) = None, pictures(frame, reel.view, [small])
            sketch = shrunk(picture, SKETCH_SIZE)
            change = 0.0 if before is None else cv2.norm(sketch, before.sketch, cv2.NORM_L1) / sketch.size
            opens = before is None or change > max(_NEW_SCENE, _JUMP * before.change)
            opening = pictures(frame, reel.view, [large])[0] if opens and snapshot is None else None
            speeds = None
            if plan.vectors and analysed and earlier and past and frame.pict_type != PictureType.B:
                speeds = _speeds(reel, frame, time, picture, earlier, past)
            skipped = tuple(each for each in range(before.number + 1, number) if left[each]) if before else ()
            before = Sample(
                number, time, skipped, sketch, change, analysed, picture, snapshot, opening, speeds
            )
            if analysed or opens:
                earlier = before
            yield before


def _speeds(
    reel: Reel, frame: VideoFrame, time: float, picture: Picture, earlier: Sample, anchors: list[float]
) -> vectors.Field | None:
    speeds = vectors.block_speeds(frame, reel.view, time - anchors[-1])
    if speeds is None:
        return None
    if reel.codec == "h264":
        references = vectors.reference_times(anchors, float(1 / reel.timeline.rate))
        shares = [(time - anchors[-1]) / (time - each) for each in references]
        speeds = vectors.best_fitting(speeds, shares, picture, earlier.picture, time - earlier.time)
    return vectors.steadied(speeds)
