"""RegionShape: 35 magnitudes of the angular radial transform of a mask, whatever its size and turn."""

from functools import cache

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, shrunk
from mpeg7engine.model import RegionShape

_ANGULAR, _RADIAL = 12, 3
_RADIUS = 24  # cells from the disc's centre to its rim: a dozen cells to the shortest wave there
_LEVEL_STARTS = (
    -np.log(1 - np.arange(1, 16) / 16) / 18
)  # the standard's table: equal shares of an exponential


def region_shape(mask: Array) -> RegionShape:
    """Of a mask that is 255 on the region."""
    small = shrunk(mask, 4 * _RADIUS / max(mask.shape))
    if not small.any():  # a few specks, far apart
        small = mask
    moments = cv2.moments(small)
    x, y = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    contours, _ = cv2.findContours(
        (small > small.max() // 2).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    rim = np.concatenate(contours)[:, 0]
    step = (float(np.hypot(rim[:, 0] - x, rim[:, 1] - y).max()) + 0.5) / _RADIUS
    placing = np.array([[step, 0, x - step * _RADIUS], [0, step, y - step * _RADIUS]])
    side = 2 * _RADIUS + 1
    disc = cv2.warpAffine(small, placing, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    magnitudes = np.hypot(*(_basis() @ disc.ravel().astype(np.float32)).reshape(2, -1))
    return RegionShape(tuple(np.searchsorted(_LEVEL_STARTS, magnitudes[1:] / max(magnitudes[0], 1)).tolist()))


@cache
def _basis() -> Array:
    """Real parts, then imaginary ones; in each, the three radial orders of every angular order."""
    y, x = np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1].reshape(2, -1) / np.float32(_RADIUS)
    angular = np.arange(_ANGULAR)[:, None, None] * np.arctan2(y, x)
    radial = np.cos(np.pi * np.arange(_RADIAL)[:, None] * np.hypot(x, y))
    basis: Array = np.stack([np.cos(angular) * radial, np.sin(angular) * radial])
    return basis.reshape(-1, len(x)).astype(np.float32)
