"""Choosing the pixels that a descriptor reads. A mask is a uint8 array, not zero on the region."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

GOLDEN = (5**0.5 - 1) / 2  # its multiples never repeat, so a sample does not beat against stripes


def resized(picture: Array, width: int, height: int) -> Array:
    """Halving by area is OpenCV's quick case, and leaves too little for the last step to alias."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
        picture = cv2.resize(
            picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA
        )
    if picture.shape[:2] == (height, width):
        return picture
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def shrunk(picture: Array, scale: float) -> Array:
    """Never enlarged."""
    if scale >= 1:
        return picture
    height, width = picture.shape[:2]
    return resized(picture, max(1, round(width * scale)), max(1, round(height * scale)))


def bounds(mask: Array) -> tuple[slice, slice]:
    """The rows and columns of the region's box."""
    left, top, width, height = cv2.boundingRect(mask)
    return slice(top, top + height), slice(left, left + width)


def region_pixels(picture: Array, mask: Array) -> Array:
    """(n, 3): every pixel of the region."""
    return picture.reshape(-1, 3).take(np.flatnonzero(mask != 0), axis=0)


def pixel_pairs(picture: Array, mask: Array, limit: int) -> Array:
    """(2, n, 3): at most `limit` pixels spread over the region, and one of the eight neighbours of each."""
    places = np.flatnonzero(mask != 0)
    if len(places) > limit:
        steps = np.arange(limit)
        places = places[((steps + steps * GOLDEN % 1) * (len(places) / limit)).astype(np.intp)]
    width = mask.shape[1]
    around = np.array([1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width])
    neighbours = places + around[np.arange(len(places)) & 7]
    return picture.reshape(-1, 3).take(np.stack([places, neighbours]), axis=0, mode="clip")


def largest_square(mask: Array) -> tuple[slice, slice]:
    """The largest upright square inside the region; of equals, the first in reading order."""
    framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    depth = cv2.distanceTransform(framed, cv2.DIST_C, 3)
    _, deepest, _, (x, y) = cv2.minMaxLoc(depth)
    side = 2 * int(deepest) - 1
    # Four deepest pixels in a block are the middle of a square of even side.
    _, shared, _, place = cv2.minMaxLoc(cv2.erode(depth, np.ones((2, 2), np.uint8), anchor=(0, 0)))
    if shared == deepest:
        (x, y), side = place, side + 1
    top, left = y - int(deepest), x - int(deepest)
    return slice(top, top + side), slice(left, left + side)
