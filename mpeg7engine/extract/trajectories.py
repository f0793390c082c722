"""Places frame by frame, reduced to the few keys of a track or a trajectory."""

import heapq
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import SPACE_DIGITS, TIME_DIGITS, Track, Trajectory

POINT_TOLERANCE = 0.008  # picture sides: above the wobble of a mask's centre, which would read as speed
BOX_TOLERANCE = 0.02  # picture sides: a mask's edges wobble more than its centre
_SMOOTHING = 0.12  # seconds: evens out masks, and keeps a jump or a bounce
_LEAST_KEYS, _KEYS_A_SECOND = 8, 3  # a limit that keeps documents small however ragged a track is
_REACH = 0.25  # seconds: how far a path is continued to an object's start and end
_TICK = 10.0**-TIME_DIGITS


class CameraPath:
    """The camera's motion, summed step by step.

    A product of many perspective maps runs to infinity in a long pan, and shrinks speeds after a zoom.
    Summed steps stay in the units of the picture in which they were taken.
    """

    def __init__(self, to_first: Array) -> None:
        self._to_first = to_first
        self._from_first = np.linalg.pinv(to_first)
        slots = np.arange(len(to_first))
        middle = np.full((len(slots) - 1, 2), 0.5)
        self.shifts = _summed(self._carried(middle, slots[1:], slots[:-1]) - middle)

    def between(self, source: Any, target: Any) -> Array:
        """The maps from the 0..1 coordinates of one slot, or several, to those of others."""
        maps: Array = self._from_first[target] @ self._to_first[source]
        return maps

    def integrated(self, slots: Array, centres: Array) -> Array:
        """Where the centres would lie had the camera stood still since the shot's first frame."""
        steps = centres[1:] - self._carried(centres[:-1], slots[:-1], slots[1:])
        path: Array = centres[0] + self.shifts[slots[0]] + _summed(steps)
        return path

    def _carried(self, points: Array, source: Array, target: Array) -> Array:
        maps = self.between(source, target)
        moved = (maps[:, :, :2] @ points[:, :, None])[..., 0] + maps[:, :, 2]
        carried: Array = moved[:, :2] / np.copysign(np.maximum(np.abs(moved[:, 2:]), 1e-9), moved[:, 2:])
        return carried


def trajectory(
    times: Array, points: Array, start: Fraction, end: Fraction, inside: bool = False
) -> Trajectory:
    """With `inside`, it stays within the picture."""
    return Trajectory(*_keys(times, points, start, end, POINT_TOLERANCE, inside))


def box_track(times: Array, boxes: Array, start: Fraction, end: Fraction) -> Track:
    keys, found = _keys(times, boxes, start, end, BOX_TOLERANCE, inside=True)
    return Track(keys, tuple((min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d in found))


def rounded(values: Array, digits: int = SPACE_DIGITS) -> Any:
    """As Python floats that print in `digits` decimals. Adding zero removes the sign of a negative zero."""
    return (np.round(values.astype(np.float64), digits) + 0.0).tolist()


def _summed(steps: Array) -> Array:
    return np.concatenate([np.zeros((1, 2)), np.cumsum(steps, axis=0)])


def _keys(
    times: Array, values: Array, start: Fraction, end: Fraction, tolerance: float, inside: bool
) -> tuple[tuple[float, ...], tuple[Any, ...]]:
    times = np.round(times, TIME_DIGITS)
    rising = np.concatenate([[True], times[1:] > np.maximum.accumulate(times[:-1])])
    times, values = times[rising], values[rising]
    first = round(float(start), TIME_DIGITS)
    last = max(round(float(end), TIME_DIGITS), first + _TICK)
    values = _smoothed(times, values)
    within = (times > first + _TICK / 2) & (times < last - _TICK / 2)
    ends = _continued(times, values, first), _continued(times[::-1], values[::-1], last)
    times = np.concatenate([[first], times[within], [last]])
    values = np.concatenate([[ends[0]], values[within], [ends[1]]])
    if inside:
        values = np.clip(values, 0, 1)
    kept = _corners(times, values, tolerance)
    return tuple(rounded(times[kept], TIME_DIGITS)), tuple(map(tuple, rounded(values[kept])))


def _smoothed(times: Array, values: Array) -> Array:
    """Without lone spikes and wobble. Even motion is unchanged, also where frames are missing."""
    if len(times) < 3:
        return values
    rate = (len(times) - 1) / (times[-1] - times[0])
    passes = min(8, round(2 * (_SMOOTHING * rate) ** 2))
    if passes == 0:
        return values
    values = values.copy()
    before, after = values[:-2], values[2:]
    values[1:-1] = np.minimum(np.maximum(values[1:-1], np.minimum(before, after)), np.maximum(before, after))
    along = ((times[1:-1] - times[:-2]) / (times[2:] - times[:-2]))[:, None]
    for _ in range(passes):
        values[1:-1] = (values[1:-1] + before + (after - before) * along) / 2
    return values


def _continued(times: Array, values: Array, to: float) -> Array:
    """The value at `to`, which lies at or beyond the first of `times`."""
    other = min(2, len(times) - 1)
    span, gap = abs(times[other] - times[0]), abs(to - times[0])
    value: Array = values[0] + (values[0] - values[other]) * (min(gap, _REACH, span) / span if other else 0)
    return value


def _corners(times: Array, values: Array, tolerance: float) -> list[int]:
    """Douglas and Peucker's keys, worst first. Error is taken at equal times, so a stop is a corner too."""
    kept = [0, len(times) - 1]
    most = _LEAST_KEYS + _KEYS_A_SECOND * (times[-1] - times[0])
    waiting: list[tuple[float, int, int, int]] = []
    fresh: tuple[int, ...] = (0, len(times) - 1)
    while len(kept) < most:
        for a, b in pairwise(fresh):
            if b - a > 1:
                slope = (values[b] - values[a]) / (times[b] - times[a])
                errors = np.abs(values[a + 1 : b] - values[a] - (times[a + 1 : b, None] - times[a]) * slope)
                worst = int(errors.argmax())
                if errors.item(worst) > tolerance:
                    heapq.heappush(waiting, (-errors.item(worst), a, a + 1 + worst // values.shape[1], b))
        if not waiting:
            break
        fresh = heapq.heappop(waiting)[1:]
        kept.append(fresh[1])
    return sorted(kept)
