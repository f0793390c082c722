"""Finds a judged object again after its video has been described afresh."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import DominantColor, Shot, Track, VideoObject

SAMPLES = 32  # moments at which two tracks are compared
MIN_SHARED_TIME = 0.5  # of the shorter track: either may be a piece of the other
MIN_OVERLAP = 0.25  # mean intersection over union of the boxes; two presets' boxes of one thing differ much
# Distance between mean colours (RGB, 0..1) beyond which two regions are different things, such as sky and
# grass, whose boxes may both fill the picture.
MAX_COLOR_DISTANCE = 0.35


def successors(judged: Sequence[VideoObject], shots: Iterable[Shot]) -> dict[str, VideoObject]:
    """By judged ID, the object that covers most of the same place at the same time, if any covers enough."""
    starts, ends = np.array([(float(each.start), float(each.end)) for each in judged]).reshape(-1, 2).T
    best: dict[str, tuple[float, VideoObject]] = {}
    for shot in shots:
        unchanged = {each.id: each for each in shot.objects}
        for place in np.flatnonzero((starts <= float(shot.end)) & (ends >= float(shot.start))).tolist():
            old = judged[place]
            for new in [unchanged[old.id]] if old.id in unchanged else shot.objects:
                likeness = _likeness(old, new)
                if likeness > (best[old.id][0] if old.id in best else 0):
                    best[old.id] = likeness, new
    return {object_id: new for object_id, (_, new) in best.items()}


def _likeness(old: VideoObject, new: VideoObject) -> float:
    if old.id == new.id:
        return np.inf
    start, end = max(old.start, new.start), min(old.end, new.end)
    shorter, longer = sorted((old.end - old.start, new.end - new.start))
    if old.kind != new.kind or end < start or end - start < MIN_SHARED_TIME * shorter:
        return 0
    if old.track is None or new.track is None:
        return float(old.kind == "picture")  # a still has one object
    times = np.linspace(float(start), float(end), SAMPLES)
    overlap = _overlap(_boxes(old.track, times), _boxes(new.track, times))
    if overlap < MIN_OVERLAP:
        return 0
    shared = float((end - start) / longer) if longer else 1
    return (
        overlap * shared * max(0, 1 - _distance(old.dominant_color, new.dominant_color) / MAX_COLOR_DISTANCE)
    )


def _boxes(track: Track, times: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([np.interp(times, track.times, edge) for edge in zip(*track.boxes, strict=True)])


def _overlap(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    both = (np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])).clip(0).prod(axis=0)
    either = (first[2:] - first[:2]).prod(axis=0) + (second[2:] - second[:2]).prod(axis=0) - both
    return float(np.mean(both / either.clip(1e-12)))


def _distance(first: DominantColor | None, second: DominantColor | None) -> float:
    if first is None or second is None:
        return 0
    return float(np.linalg.norm(_mean_color(first) - _mean_color(second)))


def _mean_color(color: DominantColor) -> NDArray[np.float64]:
    shares = [each.percentage + 0.5 for each in color.values]
    return np.average(np.array([each.index for each in color.values]) / color.bins, axis=0, weights=shares)
