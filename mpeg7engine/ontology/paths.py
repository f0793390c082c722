"""Means, speeds and directions of many keyed paths at once. No result depends on the rest of its batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

WINDOW = 0.4  # seconds averaged into one place: longer than a mask's flicker, shorter than a change of course
MOST_WINDOWS = 300  # the windows of a two-minute shot; an imported path that lasts longer gets wider ones
SAMPLES = 7  # a window; odd, so that they do not fall in step with a flicker from frame to frame
TICKS = 1000  # a second: whole numbers stay exact when paths are laid end to end


@dataclass(frozen=True)
class Paths:
    """Paths laid end to end on one clock. Each has a key or more."""

    ticks: Floats
    values: Floats  # a row for each key
    first: NDArray[np.intp]  # key of each path
    last: NDArray[np.intp]


def laid_out(times: Sequence[Sequence[float]], values: Sequence[Sequence[Sequence[float]]]) -> Paths:
    counts = np.fromiter(map(len, times), np.intp, len(times))
    last = counts.cumsum() - 1
    first = last - counts + 1
    steps = np.diff(np.rint(np.fromiter(chain.from_iterable(times), np.float64) * TICKS), prepend=0)
    steps[first] = 1
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(values)), np.float64)
    return Paths(np.maximum(steps, 1).cumsum(), flat.reshape(len(steps), -1), first, last)


def means(paths: Paths) -> Floats:
    """Over time, not over keys, which crowd where a path bends."""
    after = np.diff(paths.ticks, append=0)
    after[paths.last] = 0
    weights = after + np.roll(after, 1)
    weights[paths.first[paths.first == paths.last]] = 1
    totals: Floats = np.add.reduceat(paths.values * weights[:, None], paths.first)
    return totals / np.add.reduceat(weights, paths.first)[:, None]


def movements(paths: Paths) -> tuple[Floats, Floats]:
    """For paths of two keys or more: mean speeds (overall, x, y) a second, and net displacements (x, y)."""
    start, length = paths.ticks[paths.first], paths.ticks[paths.last] - paths.ticks[paths.first]
    windows = np.clip(np.rint(length / (WINDOW * TICKS)), 2, MOST_WINDOWS).astype(np.intp)
    last = windows.cumsum() - 1
    first = last - windows + 1
    path = np.repeat(np.arange(len(windows)), windows)
    along = (np.arange(len(path)) - first[path])[:, None] + (np.arange(SAMPLES) + 0.5) / SAMPLES
    ticks = np.rint(along * (length / windows)[path, None])
    places = np.column_stack(
        [np.interp(ticks + start[path, None], paths.ticks, axis).mean(axis=1) for axis in paths.values.T]
    )
    moments = ticks.mean(axis=1)
    between = (moments[last] - moments[first])[:, None]

    steps = np.abs(np.diff(places, axis=0, append=places[-1:]))
    steps[last] = 0
    travelled = np.add.reduceat(np.column_stack([np.hypot(*steps.T), steps]), first)
    return travelled * TICKS / between, (places[last] - places[first]) * length[:, None] / between
