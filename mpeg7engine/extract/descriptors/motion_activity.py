"""MotionActivity of a shot, on the standard's scale whatever the picture's size and frame rate."""

import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import MotionActivity

# The reference's thresholds are for MPEG-1 vectors. We take those as half pixels of 352 x 288 video, over
# the tenth of a second between its P frames. Read as pixels a frame, they call even motocross low.
_THRESHOLDS = (3.9, 10.7, 17.1, 32.0)
_VECTOR_UNITS = 2 * float(np.hypot(352, 288)) / 10  # for a speed of one diagonal a second
_ROWS, _COLUMNS = 18, 22  # that video's macroblocks
_LEAST_KNOWN = 0.25  # share of a frame's blocks: with fewer vectors, its motion is unknown
_STILL = 1.0  # vector units: a slower mean has no direction, and a slower block is at rest


def motion_activity(field: Array, aspect: float) -> MotionActivity | None:
    """Of a (frames, rows, columns, 2) field in picture widths and heights a second, NaN where unknown.

    `aspect` is the picture's width over its height. None when no frame's motion is known.
    """
    if field.size == 0:
        return None
    rows = ((np.arange(_ROWS) + 0.5) * field.shape[1] / _ROWS).astype(int)
    columns = ((np.arange(_COLUMNS) + 0.5) * field.shape[2] / _COLUMNS).astype(int)
    blocks = field.reshape(len(field), -1, 2).take((rows[:, None] * field.shape[2] + columns).ravel(), axis=1)
    unit = _VECTOR_UNITS / float(np.hypot(aspect, 1))
    x, y = blocks[..., 0] * (aspect * unit), blocks[..., 1] * unit
    known = np.isfinite(x + y)
    usable = known.mean(axis=1) >= _LEAST_KNOWN
    if not usable.any():
        return None
    known = known[usable]
    x, y, counts = np.where(known, x[usable], 0), np.where(known, y[usable], 0), known.sum(axis=1)
    speeds = np.sqrt(x * x + y * y)
    mean = speeds.sum(axis=1) / counts
    spread = np.sqrt(np.maximum((speeds**2).sum(axis=1) / counts - mean**2, 0))
    shares = np.bincount(np.searchsorted(_THRESHOLDS, spread, "right"), minlength=5) / len(spread)
    return MotionActivity(
        intensity=1 + int(np.searchsorted(_THRESHOLDS, spread.mean(), "right")),
        direction=_direction(x.sum(axis=1) / counts, y.sum(axis=1) / counts),
        runs=_runs(speeds < np.maximum(0.999 * mean, _STILL)[:, None]),  # 0.999: an even pan is all active
        temporal=tuple(np.minimum(63, 64 * shares).astype(int).tolist()),
    )


def _direction(x: Array, y: Array) -> int | None:
    """The eighth of a turn on which most frames agree: 0 is rightward, 2 downward."""
    eighths = np.rint(np.arctan2(y, x) / (np.pi / 4)).astype(int) % 8
    votes = np.bincount(eighths[np.hypot(x, y) >= _STILL], minlength=8)
    return int(votes.argmax()) if 2 * votes.max() > len(x) else None


def _runs(resting: Array) -> tuple[int, int, int]:
    """A frame's mean number of short, medium and long runs of resting blocks, in reading order."""
    edges = np.flatnonzero(np.diff(resting, axis=1, prepend=False, append=False))
    lengths = edges[1::2] - edges[::2]
    kinds = np.searchsorted((_COLUMNS / 3, 2 * _COLUMNS / 3), lengths)
    # The reference counts a long run once for each whole row in it.
    counts = np.bincount(kinds, np.where(kinds == 2, lengths // _COLUMNS, 1), 3) / len(resting)
    return min(63, round(counts[0])), min(31, round(counts[1])), min(31, round(counts[2]))
