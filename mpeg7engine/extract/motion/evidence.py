"""How strongly each cell seems to move by itself, from 0 to 1."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.motion.camera import terms
from mpeg7engine.extract.motion.glimpses import Glimpse, along_flow
from mpeg7engine.extract.motion.grid import Image, shrink, side_of, size_of, square

_SLOWEST = 0.025  # picture sides a second that count in full when nothing is faster
_NOISES = 1.5  # times the background's own error, added to that
_SURE = 10.0  # times that floor: motion that counts in full, however much faster something else is
_REACH = 0.4  # picture sides within which motion is measured against the fastest, which trims its halo
_BLOCK = 0.037  # picture sides; three such blocks each way are the least that can be the fastest
_POWER = 0.6  # lifts a slow body towards its fast limbs
_EDGE_DOUBT = 0.8  # share lost at the picture's edge, where flow fails and near ground rushes past
_CONSISTENCY = 0.3  # seconds over which motion must persist along the flow
_FAINT, _CLEAR = 10.0, 60.0  # grey levels of contrast with the surroundings
_EDGE_RUN = 0.3  # share of an edge that a colour must cover to count as surroundings


def motion_evidence(glimpses: Sequence[Glimpse]) -> list[Image]:
    size, side = size_of(glimpses[0].picture), side_of(glimpses[0].picture)
    inward = 1 - _EDGE_DOUBT * np.abs(terms(size)[..., 1:3]).max(axis=2) ** 3
    block = max(round(_BLOCK * side), 1)
    found = []
    for glimpse, contrast in zip(glimpses, _contrast([g.picture for g in glimpses]), strict=True):
        speed = glimpse.speed * inward * cv2.resize(1.6 * (contrast + _FAINT) / (contrast + _CLEAR), size)
        floor = _SLOWEST * side + _NOISES * glimpse.noise
        coarse = cv2.blur(shrink(speed, block), (3, 3))
        fastest = cv2.blur(cv2.dilate(coarse, square(_REACH * side / block)), (5, 5))
        full = np.maximum(fastest, max(floor, min(float(coarse.max()), _SURE * floor)))
        found.append(np.clip(speed / cv2.resize(full, size), 1e-6, 1) ** np.float32(_POWER))
    return along_flow(found, glimpses, _CONSISTENCY)


def _contrast(pictures: Sequence[Image]) -> Image:
    """The least step in colour on any way from the picture's edge to each place: high inside objects."""
    factor = max(round(side_of(pictures[0]) / 36), 1)
    colours = np.stack([cv2.cvtColor(shrink(p, factor), cv2.COLOR_RGB2YCrCb) for p in pictures], axis=2)
    levels = np.concatenate([colours, 255 - colours], axis=3).reshape(*colours.shape[:2], -1)
    flooded = np.zeros_like(levels)
    ways = [
        (water.swapaxes(0, axis)[::step], ground.swapaxes(0, axis)[::step])
        for water, ground in [(flooded, levels)]
        for axis in (0, 1)
        for step in (1, -1)
    ]
    for water, ground in ways:
        run = np.ones((int(len(ground[0]) * _EDGE_RUN) | 1, 1), np.uint8)
        np.maximum(
            water[0], cv2.morphologyEx(np.ascontiguousarray(ground[0]), cv2.MORPH_OPEN, run), out=water[0]
        )
    for water, ground in ways * 2:
        for line in range(1, len(water)):
            np.maximum(water[line], np.minimum(water[line - 1], ground[line]), out=water[line])
    steps = (levels - flooded).reshape(*colours.shape[:3], 6)
    return np.ascontiguousarray(np.moveaxis(steps @ np.array([1, 2, 2] * 2, np.float32), 2, 0))
