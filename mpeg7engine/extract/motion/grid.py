"""The working grid, half the analysed picture each way, and the image operations that the stages share.

Lengths on it are in cells. A grid has the same area whatever the source's resolution and shape.
"""

import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # (height, width) or (height, width, channels); a stack of them has time first

_THIRDS = np.full((1, 3), 1 / 3, np.float32)


def size_of(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def side_of(image: Image) -> float:
    """The side of a square of the same area: the unit for lengths that are a share of the picture."""
    return math.sqrt(image.shape[0] * image.shape[1])


def shrink(image: Image, factor: int) -> Image:
    """Means of whole blocks; the few cells beyond the last block are left out."""
    height, width = max(image.shape[0] // factor, 1), max(image.shape[1] // factor, 1)
    return cv2.resize(
        image[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA
    )


@lru_cache(maxsize=4)
def places(size: tuple[int, int]) -> Image:
    """Each cell's own x and y."""
    return np.dstack(np.meshgrid(*(np.arange(length, dtype=np.float32) for length in size)))


def warp(image: Image, flow: Image, border: int = cv2.BORDER_REPLICATE) -> Image:
    """What `image` holds at the place that each cell's flow points to."""
    return cv2.remap(image, places(size_of(flow)) + flow, None, cv2.INTER_LINEAR, borderMode=border)


def length(vectors: Image) -> Image:
    return np.abs(np.ascontiguousarray(vectors, np.float32).view(np.complex64)[..., 0])


def difference(one: Image, other: Image) -> Image:
    """In grey levels, the mean over the three colours."""
    return cv2.transform(cv2.absdiff(one, other), _THIRDS)


def spread(image: Image, cells: float) -> Image:
    """A Gaussian blur. A wide one is done on a smaller copy."""
    if cells < 4:
        return cv2.GaussianBlur(image, (0, 0), cells)
    return cv2.resize(cv2.GaussianBlur(shrink(image, 4), (0, 0), cells / 4), size_of(image))


def square(side: float) -> Image:
    return np.ones((int(side) | 1,) * 2, np.uint8)


def contrast_of(picture: Image) -> Image:
    """The range of grey levels around each place."""
    ranges = cv2.morphologyEx(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, square(3))
    return cv2.blur(ranges, (3, 3)).astype(np.float32)


def patches_of(mask: Image) -> tuple[Image, Image]:
    """Each pixel's patch, 0 outside the mask; and each patch's left, top, width, height and area."""
    _, patches, boxes, _ = cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_16U, cv2.CCL_BBDT)
    return patches, boxes


def middle(values: Image) -> float:
    """The upper median: a value that occurs, and quicker to find than `np.median`."""
    return float(np.sort(values, axis=None)[values.size // 2])


def logistic(odds: Image) -> Image:
    chance: Image = 0.5 + 0.5 * np.tanh(0.5 * odds)
    return chance
