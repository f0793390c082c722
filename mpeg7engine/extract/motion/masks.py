"""A shot's masks as a few kilobytes a second, and back as a label image for every frame.

Only the analysed frames are stored. Between two of them each object's outline slides and morphs from
one to the other, as a blend of signed distances.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.motion.found import Motion, Mover
from mpeg7engine.packing import pack, unpack

_ROUNDING = 0.8  # analysis pixels of blur, which take the stairs out of an enlarged outline
_DEPTH = 12.0  # analysis pixels from an outline beyond which distance no longer matters


@dataclass(frozen=True)
class _Stored:
    width: int
    height: int
    gaps: bytes  # zlib, float32: seconds from each frame to the next
    analysed: tuple[int, ...]
    movers: tuple[Mover, ...]
    labels: bytes  # zlib, uint8: the analysed frames in turn; empty without movers


@dataclass(frozen=True, eq=False)
class _Shape:
    depth: NDArray[np.float32]  # distance to the outline: positive inside
    centre: NDArray[np.float64]


def pack_masks(footage: Footage, motion: Motion) -> bytes:
    _, height, width = motion.labels.shape
    gaps = np.diff([float(time) for time in footage.times]).astype("<f4")
    labels = zlib.compress(np.ascontiguousarray(motion.labels).data, 4) if motion.movers else b""
    analysed = tuple(int(frame.index) for frame in footage.frames)
    return pack(_Stored(width, height, zlib.compress(gaps.tobytes()), analysed, motion.movers, labels))


def unpack_masks(data: bytes, width: int, height: int) -> Iterator[NDArray[np.uint8]]:
    """A (height, width) image for every frame of the shot: 0, or a mover's number."""
    stored = unpack(data, _Stored)
    times = np.cumsum([0.0, *np.frombuffer(zlib.decompress(stored.gaps), "<f4")])
    labels = np.frombuffer(zlib.decompress(stored.labels) if stored.movers else b"", np.uint8)
    labels = labels.reshape(-1, stored.height, stored.width)
    analysed = np.array(stored.analysed)
    seen = {mover.number: [] for mover in stored.movers}  # type: dict[int, list[int]]
    for key, image in enumerate(labels):
        for number in np.flatnonzero(np.bincount(image.ravel())[1:]) + 1:
            seen[int(number)].append(key)

    shapes: dict[tuple[int, int], _Shape] = {}
    for index, time in enumerate(times):
        picture = np.zeros((height, width), np.uint8)
        deepest = np.zeros((height, width), np.float32)
        known, shapes = shapes, {}
        for mover in stored.movers:
            keys = (
                _keys_around(seen[mover.number], analysed, index)
                if mover.first <= index <= mover.last
                else ()
            )
            for key in keys:
                name = (mover.number, key)
                shapes[name] = known.get(name) or _shape(labels[key] == mover.number)
            if keys:
                before, after = times[analysed[list(keys)]]
                share = (time - before) / (after - before) if after > before else 0.0
                depth = _between(shapes[mover.number, keys[0]], shapes[mover.number, keys[1]], share)
                depth = np.asarray(cv2.resize(depth, (width, height)), np.float32)
                picture[depth > deepest] = mover.number
                np.maximum(deepest, depth, out=deepest)
        yield picture


def _keys_around(seen: list[int], analysed: NDArray[np.int64], index: int) -> tuple[int, ...]:
    """The two sightings to blend or extend for a frame; none while the object is hidden."""
    if not seen:
        return ()
    place = int(np.searchsorted(analysed[seen], index, "right"))
    if 0 < place < len(seen) and seen[place] - seen[place - 1] > 1:
        nearest = int(np.abs(analysed - index).argmin())
        return (nearest, nearest) if nearest in seen[place - 1 : place + 1] else ()
    place = min(max(place, 1), len(seen) - 1)
    return seen[max(place - 1, 0)], seen[place]


def _shape(inside: NDArray[np.bool_]) -> _Shape:
    mask = inside.view(np.uint8)
    inward = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 5), _DEPTH)
    outward = np.minimum(cv2.distanceTransform(1 - mask, cv2.DIST_L2, 5), _DEPTH)
    depth = np.where(inside, inward - 0.5, 0.5 - outward).astype(np.float32)
    moments = cv2.moments(mask, True)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return _Shape(np.asarray(cv2.GaussianBlur(depth, (0, 0), _ROUNDING), np.float32), centre)


def _between(before: _Shape, after: _Shape, share: float) -> NDArray[np.float32]:
    """The shape `share` of the way from one to the other; beyond either, that one moved on."""
    step = after.centre - before.centre
    weight = np.float32(min(max(share, 0.0), 1.0))
    return (1 - weight) * _moved(before.depth, share * step) + weight * _moved(
        after.depth, (share - 1) * step
    )


def _moved(depth: NDArray[np.float32], step: NDArray[np.float64]) -> NDArray[np.float32]:
    shift = np.array([[1, 0, step[0]], [0, 1, step[1]]])
    return np.asarray(
        cv2.warpAffine(depth, shift, depth.shape[::-1], borderMode=cv2.BORDER_REPLICATE), np.float32
    )
