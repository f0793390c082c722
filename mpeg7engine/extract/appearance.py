"""What an object looks like: its colour, shape and texture descriptors."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.color_layout import color_layout
from mpeg7engine.extract.descriptors.contour_shape import contour_shape
from mpeg7engine.extract.descriptors.edge_histogram import edge_histogram
from mpeg7engine.extract.descriptors.homogeneous_texture import homogeneous_texture
from mpeg7engine.extract.descriptors.pixels import (
    GOLDEN,
    Array,
    bounds,
    largest_square,
    region_pixels,
    resized,
    shrunk,
)
from mpeg7engine.extract.descriptors.region_shape import region_shape
from mpeg7engine.extract.descriptors.texture_browsing import texture_browsing
from mpeg7engine.extract.monochrome import greyed
from mpeg7engine.model import VideoObject

TEXTURE_SIDE = 180  # pixels on the picture's shorter side: any video has that many, so all are read alike
_LEAST_PATCH = 4  # pixels: a smaller square says nothing about texture
# A rim is a share of the mask's depth, and at most so many pixels: a mask's error does not grow with it.
COLOR_RIM = (0.15, 2.0)  # a wider one loses more limbs and wheels than background
TEXTURE_RIM = (0.3, 8.0)  # wider, since a stretch of the outline inside the square would read as texture
_CORE_RIM = (0.5, np.inf)
_SURROUNDINGS = 0.05  # of the picture's longer side: how far around its box an object's background is read


def at_texture_scale(picture: Array) -> Array:
    return shrunk(picture, TEXTURE_SIDE / min(picture.shape[:2]))


def fitted(mask: Array, picture: Array) -> Array:
    """The mask at the picture's size, with steps smoothed away. It never comes out empty."""
    if mask.shape == picture.shape[:2]:
        return mask
    soft = resized(mask, picture.shape[1], picture.shape[0])
    fitting: Array = cv2.threshold(soft, int(soft.max()) // 2, 255, cv2.THRESH_BINARY)[1]
    if not fitting.any():
        y, x = np.array(np.unravel_index(mask.argmax(), mask.shape)) * fitting.shape // mask.shape
        fitting[y, x] = 255
    return fitting


def with_shape(described: VideoObject, mask: Array) -> VideoObject:
    mask = np.ascontiguousarray(mask[bounds(mask)])
    return replace(described, contour_shape=contour_shape(mask), region_shape=region_shape(mask))


def with_layout(described: VideoObject, picture: Array, mask: Array, monochrome: bool) -> VideoObject:
    box = bounds(mask)
    picture, mask = greyed(picture[box]) if monochrome else picture[box], mask[box]
    return replace(
        described, color_layout=color_layout(picture, mask), edge_histogram=edge_histogram(picture, mask)
    )


def with_texture(described: VideoObject, picture: Array, mask: Array) -> VideoObject:
    """From the largest square of the region; of a whole picture, the one in its middle."""
    box = bounds(mask)
    picture, mask = picture[box], mask[box]
    if mask.all():
        side = min(mask.shape)
        top, left = ((length - side) // 2 for length in mask.shape)
        square = picture[top : top + side, left : left + side]
    else:
        square = picture[largest_square(mask)]
    if len(square) < _LEAST_PATCH:
        return described
    patch = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY)
    return replace(
        described, homogeneous_texture=homogeneous_texture(patch), texture_browsing=texture_browsing(patch)
    )


def interior(mask: Array, rim: tuple[float, float]) -> Array:
    """The mask without its rim, which is the least sure part. It never comes out empty."""
    share, widest = rim
    box = bounds(mask)
    framed = cv2.copyMakeBorder(mask[box], 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    depth = cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
    inner = np.zeros_like(mask)
    inner[box] = depth > min(share * float(depth.max()), widest)
    return inner


def without_leaks(frames: Sequence[Array], views: Sequence[tuple[Array, Array]]) -> list[Array]:
    """A mover's `pixel_pairs` from each (picture, mask), less the background that a coarse mask took in.

    A colour that is more common around the object than in it keeps only the share that it has in the core.
    """
    core, around = [], []
    for picture, mask in views:
        reach = max(1, round(_SURROUNDINGS * max(mask.shape)))
        box = tuple(slice(max(0, each.start - reach), each.stop + reach) for each in bounds(mask))
        picture, mask = np.ascontiguousarray(picture[box]), mask[box]
        core.append(region_pixels(picture, interior(mask, _CORE_RIM)))
        around.append(region_pixels(picture, ~mask))
    own = [pairs[0] for pairs in frames]
    inside = _shares(own)
    kept = np.where(_shares(around) > inside, _shares(core) / np.maximum(inside, 1e-9), 1)
    keeps = [np.arange(len(pixels)) * GOLDEN % 1 < kept[_cells(pixels)] for pixels in own]
    return [pairs[:, keep] for pairs, keep in zip(frames, keeps, strict=True) if keep.any()] or list(frames)


def _cells(pixels: Array) -> Array:
    """Eight levels a channel."""
    cells: Array = (pixels >> 5) @ np.array([64, 8, 1])
    return cells


def _shares(frames: Sequence[Array]) -> Array:
    cells = _cells(np.concatenate(frames))
    return np.bincount(cells, minlength=512) / max(1, len(cells))
