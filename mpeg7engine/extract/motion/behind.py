"""What lies behind the objects, remembered from other frames and carried along with a moving camera."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.motion.camera import camera_flow
from mpeg7engine.extract.motion.glimpses import Glimpse, both_ways
from mpeg7engine.extract.motion.grid import Image, difference, size_of, square, warp

_MEMORY = 1.8  # seconds after which a remembered place has slipped too far to compare
_CLEAR = 0.3  # a cell is remembered while its and its neighbours' chance of being an object is lower
_GRAIN = 6.0  # grey levels of difference that say neither object nor background
_SLIP = 0.1  # share of the local contrast that imperfect alignment adds to that
_MOST = 2.0  # log odds
_UNSEEN = 1000.0  # stands for the difference where nothing is remembered


def background_odds(
    glimpses: Sequence[Glimpse], chances: Sequence[Image], noises: Sequence[float], contrasts: Sequence[Image]
) -> list[Image]:
    """Log odds that each cell is an object, by how it differs from the background last or next seen there."""
    size = size_of(chances[0])
    clear = [(cv2.dilate(chance, square(3)) < _CLEAR).view(np.uint8) for chance in chances]
    least = [np.full_like(chance, _UNSEEN) for chance in chances]
    for way in both_ways(glimpses):
        colours: Image = np.zeros((size[1], size[0], 3), np.float32)
        age: Image = np.zeros_like(chances[0])
        for at, move in way:
            picture = glimpses[at].picture.astype(np.float32)
            if move:
                flow = camera_flow(move.camera, size)
                colours = warp(colours, flow) * move.gain
                age = warp(age, flow, cv2.BORDER_CONSTANT) - abs(move.seconds)
                known = (age > 0).view(np.uint8)
                cv2.copyTo(np.minimum(least[at], difference(picture, colours)), known, least[at])
                age[age <= 0] = -_MEMORY
            cv2.copyTo(picture, clear[at], colours)
            age[clear[at].view(np.bool_)] = _MEMORY
    for found, noise, contrast in zip(least, noises, contrasts, strict=True):
        odds = np.log((found + 2) / (_GRAIN + noise + _SLIP * contrast))
        found[:] = np.clip(odds, -_MOST, _MOST) * (found < _UNSEEN)
    return least
