"""Choosing frames: a shot's keyframe, and those in which an object is best seen."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import cv2
import numpy as np

from mpeg7engine.extract import appearance
from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.regions import Region

_Item = TypeVar("_Item")

_SMALL_PICTURE = 0.35  # what a view is worth in a frame of which no snapshot was kept
_SAME_SCALE = 0.75  # of the size at which texture is read: in a smaller picture it would seem finer
_FADED = 0.5  # of the brightest snapshot: a dimmer one makes a poor keyframe
_BACKGROUND_FRAMES = (4, 12)  # least and most
_BACKGROUND_GAP = 1.5  # seconds: a pan seldom brings in a whole new region sooner


def spread(items: Sequence[_Item], count: int) -> list[_Item]:
    """At most `count`, from the middles of equal parts."""
    count = min(count, len(items))
    return [items[int((k + 0.5) * len(items) / count)] for k in range(count)]


def well_seen(region: Region, count: int) -> list[int]:
    """The best slot from each of at most `count` equal parts of its life."""
    count = min(count, len(region.slots))
    edges = [k * len(region.slots) // count for k in range(count + 1)]
    return [int(region.slots[a + region.visibility[a:b].argmax()]) for a, b in pairwise(edges)]


class Snapshots:
    """A shot's best picture at each slot, an index into `Footage.frames`. `key` is the keyframe's slot."""

    def __init__(self, footage: Footage, movers: Sequence[Region]) -> None:
        self._footage = footage
        slots = {frame.index: slot for slot, frame in enumerate(footage.frames)}
        self._large = {slots[frame.index]: frame.picture for frame in footage.snapshots}
        self._small: dict[int, Array] = {}
        self.key = self._keyframe(movers)

    def picture(self, slot: int) -> Array:
        return self._large.get(slot, self._footage.frames[slot].picture)

    def at_texture_scale(self, slot: int) -> Array:
        if slot not in self._small:
            self._small[slot] = appearance.at_texture_scale(self.picture(slot))
        return self._small[slot]

    def shows_texture(self, slot: int) -> bool:
        usual = min(appearance.TEXTURE_SIDE, *self.picture(self.key).shape[:2])
        return bool(min(self.picture(slot).shape[:2]) >= _SAME_SCALE * usual)

    def best_view(self, region: Region) -> int:
        worth = np.full(len(self._footage.frames), _SMALL_PICTURE)
        worth[list(self._large)] = 1
        return int(region.slots[(region.visibility * worth[region.slots]).argmax()])

    def background_slots(self) -> list[int]:
        """Frames spread over the shot: snapshots where one is near, and always the keyframe."""
        least, most = _BACKGROUND_FRAMES
        count = min(most, max(least, round((self._footage.end - self._footage.start) / _BACKGROUND_GAP)))
        frames = len(self._footage.frames)
        chosen = {self.key}
        for slot in spread(range(frames), count):
            near = [each for each in (self.key, *self._large) if abs(each - slot) <= frames / count / 2]
            chosen.add(near[0] if near else slot)
        return sorted(chosen)

    def _keyframe(self, movers: Sequence[Region]) -> int:
        """The snapshot that shows the most movers, and those best; of equals, the one nearest the middle."""
        frames = len(self._footage.frames)
        worth = -0.01 * np.abs((np.arange(frames) + 0.5) / frames - 0.5)
        for mover in movers:
            worth[mover.slots] += 1 + 0.5 * mover.visibility
        levels = {
            slot: sum(cv2.mean(self._footage.frames[slot].picture)) for slot in self._large or [frames // 2]
        }
        lit = [slot for slot, level in levels.items() if level >= _FADED * max(levels.values())]
        return max(lit, key=lambda slot: worth[slot])
