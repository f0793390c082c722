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
from mpeg7engine.extract.decode.schedule import schedule
from mpeg7engine.extract.decode.source import Reel
from mpeg7engine.extract.decode.vectors import block_speeds
from mpeg7engine.extract.motion.plan import analysis_size
from mpeg7engine.model import Preset

SNAPSHOT_SIDE = 640  # pixels
SKETCH_SIZE = (48, 32)  # pixels; shows a scene's layout, and hides noise and most small motion
_NEW_SCENE = 20.0  # levels; a frame that changes this much gets a snapshot, so that a brief shot has one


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
    vectors: NDArray[np.float32] | None


def samples(reel: Reel, preset: Preset, first: int, damaged: set[int]) -> Generator[Sample, None, None]:
    """From frame number `first` on."""
    plan, view = schedule(reel, preset), reel.view
    seconds, spare = reel.timeline.seconds(), plan.decoding.spare
    small, large = analysis_size(view.width, view.height, preset), view.within(SNAPSHOT_SIDE)
    before: Sample | None = None
    anchor_time = None
    with closing(decoded(reel.path, reel.timeline, first, plan.decoding, damaged)) as frames:
        for number, frame in frames:
            time, analysed = float(seconds[number]), bool(plan.analysed[number])
            snapshot = vectors = None
            if plan.snapshots[number] and large[0] >= small[0]:
                snapshot, picture = pictures(frame, view, [large, small])
            else:
                (picture,) = pictures(frame, view, [small])
            sketch = shrunk(picture, SKETCH_SIZE)
            change = 0.0 if before is None else cv2.norm(sketch, before.sketch, cv2.NORM_L1) / sketch.size
            if snapshot is None and (plan.snapshots[number] or change > _NEW_SCENE or number == reel.first):
                (snapshot,) = pictures(frame, view, [large])
            if frame.pict_type != PictureType.B:
                if plan.vectors and analysed and anchor_time is not None:
                    vectors = block_speeds(frame, view, time - anchor_time)
                anchor_time = time
            skipped: tuple[int, ...] = ()
            if before is not None and spare is not None:
                skipped = tuple(each for each in range(before.number + 1, number) if spare[each])
            before = Sample(number, time, skipped, sketch, change, analysed, picture, snapshot, vectors)
            yield before
