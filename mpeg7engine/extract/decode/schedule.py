"""Which frames are decoded and which are analysed. It follows from the timeline alone, so workers agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.extract.decode.frames import Decoding
from mpeg7engine.extract.decode.source import Reel
from mpeg7engine.extract.decode.timeline import Timeline
from mpeg7engine.extract.motion.plan import analysis_rate, analysis_size
from mpeg7engine.model import Preset

Mask = NDArray[np.bool_]

_SNAPSHOT_RATE = 1.0  # a second
_MOST_SAMPLES = 72.0  # a second; slow motion has more frames than finding cuts needs or memory holds
_JITTER = 0.002  # seconds; timestamps rounded to milliseconds must not fall into the interval before
_LONGEST_STRIDE = 1.5  # analysis intervals; where I and P frames lie further apart, B frames are analysed too
_SURPRISE = 1.6  # a P frame this much larger than the one before it may follow a cut
_RELIEF = 2.0  # or this much smaller, when the cut is to a plain scene
_UNFILTERED_PIXELS = 1280 * 720  # from this size on, block edges vanish when the picture is reduced


@dataclass(frozen=True, eq=False)
class Schedule:
    decoding: Decoding
    sampled: Mask  # for each frame: if it is decoded, look at it for cuts
    analysed: Mask
    snapshots: Mask
    vectors: bool
    size: tuple[int, int]  # of the analysed pictures


def schedule(reel: Reel, preset: Preset, edges: Sequence[int] = ()) -> Schedule:
    """`edges` are frames at which shots are known to begin or end."""
    timeline, rate = reel.timeline, analysis_rate(preset)
    seconds = timeline.seconds()
    large = reel.view.width * reel.view.height >= _UNFILTERED_PIXELS
    every, ends = np.ones(len(seconds), bool), np.zeros(len(seconds), bool)
    known = np.array([reel.first, timeline.shown.stop, *edges])
    ends[np.clip([known - 1, known], 0, len(ends) - 1)] = True
    if preset == "default":
        analysed = _one_an_interval(every, seconds, rate)
        decoding = Decoding({"skip_loop_filter": "noref"} if large else {})
    else:
        anchors = _anchors(timeline)
        # Each frame lies in the run that ends with the next anchor. The last frame is always one.
        run: NDArray[np.int64] = np.cumsum(anchors) - anchors
        wide = np.diff(seconds[anchors], prepend=seconds[0]) > _LONGEST_STRIDE / rate
        analysed = _one_an_interval(anchors | wide[run], seconds, rate)
        spare = ~anchors & ~analysed & ~_may_follow_cut(timeline, anchors)[run] & ~ends
        unfiltered = "all" if reel.codec == "h264" else "noref"  # the errors add up, but in H.264 stay small
        options = {"flags2": "+export_mvs", "skip_loop_filter": unfiltered if large else "default"}
        decoding = Decoding(options, spare if reel.skippable else None)
    snapshots = _one_an_interval(analysed, seconds, _SNAPSHOT_RATE)
    size = analysis_size(reel.view.width, reel.view.height, preset)
    sampled = _one_an_interval(every, seconds, _MOST_SAMPLES) | analysed | ends
    return Schedule(decoding, sampled, analysed, snapshots, preset == "fast", size)


def _one_an_interval(among: Mask, seconds: NDArray[np.float64], rate: float) -> Mask:
    numbers = np.flatnonzero(among)
    intervals = np.floor((seconds[numbers] + _JITTER) * rate)
    chosen = np.zeros(len(among), bool)
    chosen[numbers[np.diff(intervals, prepend=-np.inf) > 0]] = True
    return chosen


def _anchors(timeline: Timeline) -> Mask:
    """I and P frames: those stored before every frame that is shown after them."""
    anchors = np.zeros(len(timeline.numbers), bool)
    anchors[np.maximum.accumulate(timeline.numbers)] = True
    return anchors


def _may_follow_cut(timeline: Timeline, anchors: Mask) -> Mask:
    """For each anchor, whether its size hints at a cut among the B frames before it."""
    packets = np.argsort(timeline.numbers)[anchors]
    sizes, keys = timeline.sizes[packets], timeline.keys[packets]
    predicted = np.maximum.accumulate(np.where(keys, 0, np.arange(len(keys))))
    before = sizes[np.append(0, predicted[:-1])]
    return np.asarray(keys | (sizes > _SURPRISE * before) | (sizes * _RELIEF < before))
