"""Decoded frames reduced to what shot detection and analysis need."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

import cv2
import numpy as np
from av.video.frame import PictureType
from numpy.typing import NDArray

from mpeg7engine.extract.decode.frames import decoded
from mpeg7engine.extract.decode.picture import Picture, pictures, shrunk
from mpeg7engine.extract.decode.schedule import Schedule
from mpeg7engine.extract.decode.source import Reel
from mpeg7engine.extract.decode.vectors import block_speeds

SNAPSHOT_SIDE = 640  # pixels
SKETCH_SIZE = (48, 32)  # pixels; shows a scene's layout, and hides noise and most small motion
_NEW_SCENE = 20.0  # levels; a frame that changes this much may open a take
_JUMP = 1.3  # if that is also this many times the change before


@dataclass(frozen=True, eq=False, slots=True)
class Sample:
    number: int
    time: float
    skipped: tuple[int, ...]  # frames just before it that exist but were not worth decoding
    sketch: Picture
    change: float  # mean difference in levels from the sketch before
    analysed: bool
    picture: Picture
    snapshot: Picture | None
    opening: Picture | None  # a snapshot in case a take begins here, so that a brief shot has one
    vectors: NDArray[np.float32] | None


def samples(reel: Reel, plan: Schedule, first: int, damaged: set[int]) -> Generator[Sample, None, None]:
    """From frame number `first` on."""
    view = reel.view
    seconds, spare = reel.timeline.seconds(), plan.decoding.spare
    small, large = plan.size, view.within(SNAPSHOT_SIDE)
    before: Sample | None = None
    anchor_time = None
    with closing(decoded(reel.path, reel.timeline, first, plan.decoding, damaged)) as frames:
        for number, frame in frames:
            time, analysed = float(seconds[number]), bool(plan.analysed[number])
            snapshot = opening = vectors = None
            if plan.snapshots[number] and large[0] >= small[0]:
                snapshot, picture = pictures(frame, view, [large, small])
            else:
                (picture,) = pictures(frame, view, [small])
            sketch = shrunk(picture, SKETCH_SIZE)
            change = 0.0 if before is None else cv2.norm(sketch, before.sketch, cv2.NORM_L1) / sketch.size
            if snapshot is None and plan.snapshots[number]:
                (snapshot,) = pictures(frame, view, [large])
            elif snapshot is None and (before is None or change > max(_NEW_SCENE, _JUMP * before.change)):
                (opening,) = pictures(frame, view, [large])
            if frame.pict_type != PictureType.B:
                if plan.vectors and analysed and anchor_time is not None:
                    vectors = block_speeds(frame, view, time - anchor_time)
                anchor_time = time
            skipped: tuple[int, ...] = ()
            if before is not None and spare is not None:
                skipped = tuple(each for each in range(before.number + 1, number) if spare[each])
            before = Sample(
                number, time, skipped, sketch, change, analysed, picture, snapshot, opening, vectors
            )
            yield before
