"""Colour refinement: what moving and still cells look like, and which of the two each cell matches."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.motion.glimpses import Glimpse
from mpeg7engine.extract.motion.grid import Image, places, side_of, size_of, spread

_FINE, _COARSE = 13, 7  # bins a channel, for the whole picture and for one neighbourhood
_NEIGHBOURHOOD = 0.22  # picture sides
_LONG, _SHORT = 1.7, 0.4  # seconds over which each kind of histogram is pooled
_RING = 0.075  # picture sides around the objects: the background that they must be told from
_FAR = 0.1  # weight of the background beyond that ring
_MOST = 3.0  # log odds that one histogram may give
_WHOLE_WEIGHT = 0.8  # against 1 for the neighbourhood
_BIAS = 0.3  # log odds for the object in its neighbourhood, since motion finds less than all of it


class Colours:
    def __init__(self, glimpses: Sequence[Glimpse]) -> None:
        first = glimpses[0].picture
        colours = [cv2.cvtColor(glimpse.picture, cv2.COLOR_RGB2YCrCb) for glimpse in glimpses]
        # Cells are dealt to the four nearest neighbourhoods in a fine pattern, which blurs their borders.
        cells = places(size_of(first))
        dither = (cells @ np.array([[0.7549, 0.5698], [0.5698, 0.2451]], np.float32)) % 1
        column, row = np.moveaxis((cells / (_NEIGHBOURHOOD * side_of(first)) + dither).astype(np.int32), 2, 0)
        neighbourhood = (row * (column.max() + 1) + column) * _COARSE**3
        self._fine = _bins(colours, _FINE)
        self._coarse = [(bins + neighbourhood).astype(np.uint16) for bins in _bins(colours, _COARSE)]
        self._coarse_bins = int(neighbourhood.max()) + _COARSE**3
        times = np.array([glimpse.time for glimpse in glimpses])
        self._long, self._short = _pooling(times, _LONG), _pooling(times, _SHORT)
        self._all = self._short @ _counts(self._coarse, [None] * len(glimpses), self._coarse_bins)

    def odds(self, chances: Sequence[Image]) -> list[Image]:
        """Log odds that each cell is part of an object, by colour, given where objects seem to be."""
        ring = _RING * side_of(chances[0])
        around = [(1 - chance) * (np.minimum(4 * spread(chance, ring), 1) + _FAR) for chance in chances]
        inside, outside = (self._long @ _counts(self._fine, w, _FINE**3) for w in (chances, around))
        inside, outside = (h / (h.sum(axis=1, keepdims=True) + 1e-6) + 1e-4 for h in (inside, outside))
        whole = _WHOLE_WEIGHT * np.clip(np.log(inside / outside), -_MOST, _MOST)
        moving = self._short @ _counts(self._coarse, chances, self._coarse_bins)
        found = []
        for at, (fine, coarse) in enumerate(zip(self._fine, self._coarse, strict=True)):
            local = np.log((moving[at] + 0.1) / (np.abs(self._all[at] - moving[at]) + 0.1)) + _BIAS
            found.append(whole[at].take(fine) + np.clip(local, -_MOST, _MOST).take(coarse))
        return found


def _bins(colours: Sequence[Image], count: int) -> list[Image]:
    """Chroma is binned by its square root, since most of what is filmed is nearly grey."""
    chroma = np.arange(256) - 128
    chroma = np.sign(chroma) * (np.sqrt(np.abs(chroma) + 4) - 2) * count / 13 + count / 2
    chroma = np.clip(chroma, 0, count - 1).astype(int)
    table = np.dstack([np.arange(256) * count // 256 * count**2, chroma * count, chroma]).astype(np.uint16)
    return [cv2.transform(cv2.LUT(colour, table), np.ones((1, 3))) for colour in colours]


def _counts(bins: Sequence[Image], weights: Sequence[Image | None], count: int) -> Image:
    counts = np.empty((len(bins), count), np.float32)
    for at, weight in enumerate(weights):
        counts[at] = np.bincount(bins[at].ravel(), None if weight is None else weight.ravel(), count)
    return counts


def _pooling(times: Image, seconds: float) -> Image:
    weights = np.exp(-np.minimum(np.abs(times[:, None] - times) / seconds, 20)).astype(np.float32)
    pooling: Image = weights / weights.sum(axis=1, keepdims=True)
    return pooling
