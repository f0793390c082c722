"""What the model is shown of a shot's objects: square pictures, and whose each patch of them is.

A moving object is cropped from a few frames. All background regions share one picture, the keyframe, in
which each keeps to its own patches: else the grass around a bear would be a bear too. The whole
keyframe comes first.
"""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mpeg7engine.model import Shot, VideoObject
from mpeg7engine.pictures import DescribedShot, ObjectPictures, Outline, ShotPictures

Picture = NDArray[np.uint8]
Frames = Callable[[Sequence[float]], Iterable[Picture]]  # the media's pictures at rising times

MOST_CROPS = 3  # of one object
CROP_GAP = 1.0  # seconds of a track for each crop: sooner, it looks much the same
SHEETS_A_SECOND = 2.0  # of a shot, past which no object gets a further crop: two plain cores manage 3.5
MARGIN = 0.1  # of the box's longer side, on each side: a mask often lacks a foot or a wheel
MOST_SQUEEZE = 1.5  # of a crop into the square; a wider crop would take in the object's neighbours
LEAST_CROP = 0.08  # of the picture's longer side: a speck is shown with more around it
OWN_SHARE = 0.25  # of a patch, for it to be a region's
MOVER_SHARE = 0.1  # of a patch: with more of a moving object in it, it is no background
LEAST_PATCHES = 4  # a region with fewer in the keyframe is shown by its own thumbnail
_FINE = 8  # points along a patch's side at which outlines are drawn


@dataclass(frozen=True, eq=False)
class Sheet:
    picture: Picture  # square
    parts: NDArray[np.int64]  # for each patch, an index into `owners`, or -1
    owners: tuple[str, ...]  # IDs of objects, or of the shot whose whole keyframe this is
    around: tuple[str, ...] = ()  # the objects whose surroundings that keyframe shows


@dataclass(frozen=True)
class Layout:
    """What a model takes: pixels and patches along a side."""

    side: int
    grid: int

    def sheet(self, picture: Picture, owners: Sequence[str], parts: NDArray[np.int64] | None = None) -> Sheet:
        square = Image.fromarray(picture).resize((self.side, self.side), Image.Resampling.BICUBIC)
        whole = np.zeros((self.grid, self.grid), np.int64)
        return Sheet(np.asarray(square), whole if parts is None else parts, tuple(owners))

    def cover(self, outline: Outline) -> NDArray[np.float64]:
        """The share of each patch that lies within an outline."""
        fine = self.grid * _FINE
        drawn = np.zeros((fine, fine), np.uint8)
        cv2.fillPoly(
            drawn, [(np.array(each) * fine - 0.5).round().astype(np.int32) for each in outline], (1,)
        )
        shares: NDArray[np.float64] = drawn.reshape(self.grid, _FINE, self.grid, _FINE).mean(axis=(1, 3))
        return shares


def sheets_of(described: DescribedShot, layout: Layout, frames: Frames | None) -> Iterator[Sheet]:
    """Without `frames`, from the pictures that the library keeps. An object that nothing shows gets none."""
    shot, kept = described.shot, described.pictures
    shown = {each.object: each for each in kept.objects} if kept else {}
    if kept and any(each.kind != "picture" for each in shot.objects):
        whole = layout.sheet(_decoded(kept.keyframe), [shot.id])
        yield replace(whole, around=tuple(each.id for each in shot.objects))
        yield from _background(shot, kept, layout)
    cropped = [each for each in shot.objects if each.id not in shown or (frames and each.kind == "moving")]
    if frames:
        views = _views(shot, [each for each in cropped if each.track or each.kind == "picture"], shown)
        times = sorted(views)
        for time, frame in zip(times, frames(times) if times else (), strict=True):
            yield from (_cropped(shot, each, time, frame, layout) for each in views[time])
    for each in shot.objects:
        if kept and each.id in shown and each.kind != "background" and not (frames and each.kind == "moving"):
            yield layout.sheet(_best_kept(each, shown[each.id], kept), [each.id])


def _background(shot: Shot, kept: ShotPictures, layout: Layout) -> Iterator[Sheet]:
    behind = {each.id for each in shot.objects if each.kind == "background"}
    regions = [each for each in kept.objects if each.object in behind]
    if not regions:
        return
    moving = sum(layout.cover(each.outline) for each in kept.objects if each.object not in behind)
    covers = np.array([layout.cover(each.outline) for each in regions])
    owner = np.where((covers.max(axis=0) >= OWN_SHARE) & (moving <= MOVER_SHARE), covers.argmax(axis=0), -1)
    parts, owners = np.full_like(owner, -1), list[str]()
    for number, each in enumerate(regions):
        if np.count_nonzero(owner == number) >= LEAST_PATCHES:
            parts[owner == number] = len(owners)
            owners.append(each.object)
        else:
            cover = layout.cover(each.cutout)
            own = np.where(cover >= cover.max() / 2, 0, -1)
            yield layout.sheet(_decoded(each.thumbnail), [each.object], own)
    if owners:
        yield layout.sheet(_decoded(kept.keyframe), owners, parts)


def _views(
    shot: Shot, objects: Sequence[VideoObject], shown: dict[str, ObjectPictures]
) -> dict[float, list[VideoObject]]:
    """Each object at its best time; then, while the shot's length pays for it, the larger ones at others."""
    first, further = [], []
    for each in sorted(objects, key=lambda each: -(each.area or 0)):
        start, length = float(each.start), float(each.end - each.start)
        times = [start + length * (number + 0.5) / MOST_CROPS for number in range(MOST_CROPS)]
        best = times[len(times) // 2]
        if pictures := shown.get(each.id):
            best, times = pictures.time, list(pictures.views)
        others = sorted(set(times) - {best}, key=lambda time: (-abs(time - best), time))
        wanted = 1 if each.kind == "background" else min(MOST_CROPS, math.ceil(length / CROP_GAP))
        first.append((best, each))
        further += [(time, each) for time in others[: max(0, wanted - 1)]]
    room = int(SHEETS_A_SECOND * (shot.end - shot.start)) - len(first) - 2  # the keyframe, twice
    views: dict[float, list[VideoObject]] = {}
    for time, each in first + further[: max(0, room)]:
        views.setdefault(time, []).append(each)
    return views


def _cropped(shot: Shot, thing: VideoObject, time: float, frame: Picture, layout: Layout) -> Sheet:
    """An imported background region has only a box. The boxes of what moves in front are left out of it."""
    if thing.kind != "background":
        return layout.sheet(_crop(frame, thing, time), [thing.id])

    def cover(each: VideoObject) -> NDArray[np.float64]:
        left, top, right, bottom = _box(each, time).tolist()
        return layout.cover((((left, top), (right, top), (right, bottom), (left, bottom)),))

    movers = [each for each in shot.objects if each.kind == "moving" and each.track]
    free = cover(thing) - sum(cover(each) > MOVER_SHARE for each in movers if each.start <= time < each.end)
    return layout.sheet(frame, [thing.id], np.where(free >= min(OWN_SHARE, free.max()), 0, -1))


def _best_kept(thing: VideoObject, shown: ObjectPictures, kept: ShotPictures) -> Picture:
    """Its thumbnail, unless the keyframe is that same frame and shows it about as large."""
    thumbnail = _decoded(shown.thumbnail)
    if shown.time != kept.time:
        return thumbnail
    crop = _crop(_decoded(kept.keyframe), thing, kept.time)
    return crop if 2 * crop.size >= thumbnail.size else thumbnail


def _crop(picture: Picture, thing: VideoObject, time: float) -> Picture:
    size = np.array(picture.shape[1::-1])
    low, high = _box(thing, time).reshape(2, 2) * size
    extent = high - low + 2 * MARGIN * (high - low).max()
    squeeze = 1 if thing.kind == "picture" else MOST_SQUEEZE  # a cut-out has no neighbours
    extent = np.minimum(np.maximum(extent, max(extent.max() / squeeze, LEAST_CROP * size.max(), 1)), size)
    corner = np.clip((low + high - extent) / 2, 0, size - extent)
    (left, top), (right, bottom) = corner.astype(int), np.ceil(corner + extent).astype(int)
    return picture[top:bottom, left:right]


def _box(thing: VideoObject, time: float) -> NDArray[np.float64]:
    if not thing.track:
        return np.array([0.0, 0.0, 1.0, 1.0])
    return np.array([np.interp(time, thing.track.times, side) for side in np.array(thing.track.boxes).T])


def _decoded(jpeg: bytes) -> Picture:
    return np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB"))
