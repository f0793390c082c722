"""What an object looks like: its colour, shape and texture descriptors."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.color_layout import color_layout
from mpeg7engine.extract.descriptors.contour_shape import contour_shape
from mpeg7engine.extract.descriptors.edge_histogram import edge_histogram
from mpeg7engine.extract.descriptors.homogeneous_texture import homogeneous_texture
from mpeg7engine.extract.descriptors.pixels import Array, bounds, largest_square, pixel_pairs, resized, shrunk
from mpeg7engine.extract.descriptors.region_shape import region_shape
from mpeg7engine.extract.descriptors.texture_browsing import texture_browsing
from mpeg7engine.extract.monochrome import greyed
from mpeg7engine.model import VideoObject

TEXTURE_SIDE = 180  # pixels on the picture's shorter side: any video has that many, so all are read alike
_LEAST_PATCH = 4  # pixels: a smaller square says nothing about texture
_RIM = 0.3  # share of a mask's depth that is left out, since its edge is the least sure part
_WIDEST_RIM = 0.025  # of the picture's longer side: the error of a mask does not grow with the object
_SURROUNDINGS = 0.05  # of the picture's longer side: how far out the background beside an object is read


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


def interior(mask: Array) -> Array:
    """The mask without its rim."""
    box = bounds(mask)
    framed = cv2.copyMakeBorder(mask[box], 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    depth = cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
    inner = np.zeros_like(mask)
    inner[box] = depth > min(_RIM * float(depth.max()), _WIDEST_RIM * max(mask.shape))
    return inner


def own_colors(views: Sequence[tuple[Array, Array]], limit: int, leak: float) -> list[Array]:
    """`pixel_pairs` of a moving object in each (picture, mask), `limit` in all.

    A share `leak` of even the interior is taken to be background. Each colour is thinned by what that share
    of the surroundings would add to it, so a grey car on a grey road stays mostly grey.
    """
    inside, outside = [], []
    for picture, mask in views:
        inside.append(pixel_pairs(picture, interior(mask), limit // len(views)))
        reach = max(1, round(_SURROUNDINGS * max(mask.shape)))
        box = tuple(slice(max(0, each.start - reach), each.stop + reach) for each in bounds(mask))
        step = max(1, reach // 4)
        around = picture[box][::step, ::step][mask[box][::step, ::step] == 0]
        outside.append(around)
    cells = _cells(np.concatenate([pairs[0] for pairs in inside]))
    own = np.bincount(cells, minlength=512) / len(cells)
    around = _cells(np.concatenate(outside))
    leaked = leak * np.bincount(around, minlength=512) / max(1, len(around))
    kept = (np.arange(len(cells)) * 0.618034 % 1) * own[cells] >= leaked[cells]
    keeps = np.split(kept, np.cumsum([pairs.shape[1] for pairs in inside[:-1]], dtype=int))
    return [pairs[:, keep] for pairs, keep in zip(inside, keeps, strict=True) if keep.any()] or inside


def _cells(pixels: Array) -> Array:
    cells: Array = (pixels >> 5) @ np.array([64, 8, 1])
    return cells
