"""EdgeHistogram: the share of five kinds of edge in each sixteenth of a region's box."""

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, resized
from mpeg7engine.model import EdgeHistogram

_BLOCKS = 1100  # about how many blocks the standard cuts a picture into
_LEAST_SIDE = 70  # pixels: the reference enlarges anything smaller
_LONGEST_SIDE = 1024  # pixels: bounds that enlargement for a sliver
_LEAST_EDGE = 11  # grey levels
_ROOT = 2**0.5
# Vertical, horizontal, 45 degrees, 135 degrees and undirected, on a block's four quarters.
_FILTERS = np.array(
    [[1, -1, 1, -1], [1, 1, -1, -1], [_ROOT, 0, 0, -_ROOT], [0, _ROOT, -_ROOT, 0], [2, -2, -2, 2]], np.float32
)
# The shares, in millionths, for which the eight levels of each kind stand.
_LEVELS = 1e-6 * np.array([
    [10867, 57915, 99526, 144849, 195573, 260504, 358031, 530128],
    [12266, 69934, 125879, 182307, 243396, 314563, 411728, 564319],
    [4193, 25852, 46860, 68519, 93286, 123490, 161505, 228960],
    [4174, 25924, 46232, 67163, 89655, 115391, 151904, 217745],
    [6778, 51667, 108650, 166257, 224226, 285691, 356375, 450972],
])  # fmt: skip
_LEVEL_STARTS = (_LEVELS[:, 1:] + _LEVELS[:, :-1]) / 2


def edge_histogram(picture: Array, mask: Array) -> EdgeHistogram:
    """What lies outside the region counts as black, as in the reference, so its outline is an edge."""
    red, green, blue = cv2.split(picture)
    grey = cv2.copyTo((red.astype(np.uint16) + green + blue) // 3, mask)
    if min(grey.shape) < _LEAST_SIDE:
        scale = _LEAST_SIDE / min(grey.shape)
        grey = resized(grey, *(min(_LONGEST_SIDE, round(side * scale)) for side in grey.shape[::-1]))
    height, width = grey.shape
    half = max(1, int((width * height // _BLOCKS) ** 0.5) // 2)
    rows, columns = height // (2 * half), width // (2 * half)
    whole = grey[: 2 * half * rows, : 2 * half * columns].astype(np.float32)
    quarters = cv2.resize(whole, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
    strengths = np.abs(_FILTERS @ quarters.reshape(rows, 2, columns, 2).transpose(1, 3, 0, 2).reshape(4, -1))
    kinds = np.where(strengths.max(axis=0) < _LEAST_EDGE, 5, strengths.argmax(axis=0))
    parts = 4 * (np.arange(rows) * 8 * half // height)[:, None] + np.arange(columns) * 8 * half // width
    counts = np.bincount(6 * parts.ravel() + kinds, minlength=96).reshape(16, 6)
    shares = counts[:, :5] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return EdgeHistogram(tuple((shares[:, :, None] > _LEVEL_STARTS).sum(axis=2).ravel().tolist()))
