"""An object before it is described: where it is in the frames of a shot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.motion.found import Motion

_CHUNK = 32  # frames measured at once: they stay in the processor's cache, however long the take
_CUT_OFF = 0.6  # what a view is worth when the picture's edge cuts the object
_USUAL = 0.75  # quantile of its areas: a larger mask is more often a leak than a better view


@dataclass(frozen=True, eq=False)
class Region:
    number: int | None  # a moving object's value in the masks; None for background
    start: Fraction
    end: Fraction
    slots: Array  # the frames in which it was measured, as rising indexes into `Footage.frames`
    places: Array  # one row a slot: area, centre x and y, then left, top, right and bottom; all 0..1
    mask: Callable[[int], Array]  # for one of its slots: 255 on the region, of any size

    @property
    def areas(self) -> Array:
        return self.places[:, 0]

    @property
    def centres(self) -> Array:
        return self.places[:, 1:3]

    @property
    def boxes(self) -> Array:
        return self.places[:, 3:]

    @cached_property
    def visibility(self) -> Array:
        """For each slot, how well it is seen there, 0..1. Of equal views, the middle one is best."""
        usual = np.sort(self.areas)[round(_USUAL * (len(self.areas) - 1))]
        worth = np.minimum(self.areas / usual, (usual / self.areas) ** 0.5)
        if self.number is not None:
            worth[(self.boxes[:, :2].min(axis=1) <= 0) | (self.boxes[:, 2:].max(axis=1) >= 1)] *= _CUT_OFF
        visibility: Array = worth * (1 - 0.1 * np.abs((np.arange(len(worth)) + 0.5) / len(worth) - 0.5))
        return visibility


def moving_regions(footage: Footage, motion: Motion) -> Iterator[Region]:
    """Frames in which a mover is hidden are left out of its slots."""
    indexes = np.array([frame.index for frame in footage.frames])
    for mover in motion.movers:
        first, stop = np.searchsorted(indexes, (mover.first, mover.last + 1)).tolist()
        if first == stop:
            continue
        chunks = (motion.labels[at : min(at + _CHUNK, stop)] for at in range(first, stop, _CHUNK))
        places = np.concatenate([measure(chunk == mover.number) for chunk in chunks])
        seen = np.flatnonzero(places[:, 0])
        if len(seen):
            end = footage.times[mover.last + 1] if mover.last + 1 < len(footage.times) else footage.end
            mask = partial(_mover_mask, motion.labels, mover.number)
            yield Region(mover.number, footage.times[mover.first], end, first + seen, places[seen], mask)


def measure(masks: Array) -> Array:
    """`Region.places` for (frames, height, width) Boolean masks."""
    count, height, width = masks.shape
    ones = masks.view(np.uint8)
    rows = cv2.reduce(ones.reshape(-1, width), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).reshape(count, height)
    columns = ones.sum(axis=1, dtype=np.uint8 if height < 256 else np.uint16)
    pixels = rows.sum(axis=1)
    places = np.empty((count, 7))
    places[:, 0] = pixels / (width * height)
    for axis, (profile, length) in enumerate(((columns, width), (rows, height))):
        places[:, 1 + axis] = profile @ (np.arange(length) + 0.5) / np.maximum(pixels, 1) / length
        places[:, 3 + axis] = (profile > 0).argmax(axis=1) / length
        places[:, 5 + axis] = 1 - (profile[:, ::-1] > 0).argmax(axis=1) / length
    return places


def _mover_mask(labels: Array, number: int, slot: int) -> Array:
    mask: Array = (labels[slot] == number).view(np.uint8) * np.uint8(255)
    return mask
