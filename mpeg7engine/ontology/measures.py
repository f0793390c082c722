"""Objects as the columns that words are judged on. Every column is float32, with NaN for unknown.

x, y, left, top, right, bottom   mean centre and mean box in the picture
size, shape, texture             mean area; eccentricity; energy of fine detail, 0..255
speed, x_speed, y_speed          a second, with the camera's motion removed; `STANDING` for background
x_direction, y_direction         -1..1: the axis's share of the net displacement, nearer 0 for a tiny one
color_black ... color_brown      the share of the object that has this colour
"""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import VideoObject
from mpeg7engine.ontology.colors import color_shares
from mpeg7engine.ontology.paths import laid_out, means, movements
from mpeg7engine.ontology.words import COLORS

MEASURES_VERSION = 3  # rises when an object's columns change, so that cached ones are made again
STANDING = -1.0  # the speed of background: known, and neither slow nor fast
CLEAR_TRAVEL = 0.06  # of the picture; a shorter displacement may be the drift of a mask, and counts for less
# The oblique channels of the three finest scales. Coarser ones answer to shading, and the level and
# upright ones to the edges of the descriptor's own window.
FINE_CHANNELS = itemgetter(*(6 * scale + angle for scale in (2, 3, 4) for angle in (1, 2, 4, 5)))
BATCH = 4096  # objects; keeps the working arrays small

_BOX = ("left", "top", "right", "bottom")
_MOTION = ("speed", "x_speed", "y_speed", "x_direction", "y_direction")
COLUMNS = ("x", "y", *_BOX, "size", "shape", "texture", *_MOTION, *(f"color_{name}" for name in COLORS))


def column_of(descriptor: str, word: str = "") -> str:
    """The column that a word is judged on. That of `kind` is the table's own."""
    if descriptor == "color":
        return f"color_{word}"
    return descriptor.removesuffix(" position").replace(" ", "_")


@np.errstate(all="ignore")  # an imported description may hold numbers that overflow
def measure(objects: Sequence[VideoObject]) -> dict[str, NDArray[np.float32]]:
    block = np.empty((len(COLUMNS), len(objects)), np.float32)
    for first in range(0, len(objects), BATCH):
        batch = objects[first : first + BATCH]
        colors = color_shares([each.dominant_color for each in batch])
        block[:, first : first + BATCH] = np.hstack([_places(batch), _looks(batch), _motion(batch), colors]).T
    return dict(zip(COLUMNS, block, strict=True))


def _places(objects: Sequence[VideoObject]) -> NDArray[np.float64]:
    places = np.full((len(objects), 6), np.nan)
    if tracks := {row: each.track for row, each in enumerate(objects) if each.track}:
        boxes = means(laid_out([t.times for t in tracks.values()], [t.boxes for t in tracks.values()]))
        places[list(tracks)] = np.hstack([(boxes[:, :2] + boxes[:, 2:]) / 2, boxes])
    if paths := {row: each.local for row, each in enumerate(objects) if each.local}:
        centres = laid_out([p.times for p in paths.values()], [p.points for p in paths.values()])
        places[list(paths), :2] = means(centres)
    return places


def _looks(objects: Sequence[VideoObject]) -> NDArray[np.float64]:
    return np.array([(each.area, _eccentricity(each), _energy(each)) for each in objects], np.float64)


def _eccentricity(described: VideoObject) -> float | None:
    shape = described.contour_shape
    return 1 + (shape.eccentricity + 0.5) * 9 / 64 if shape else None


def _energy(described: VideoObject) -> float | None:
    texture = described.homogeneous_texture
    fine = FINE_CHANNELS(texture.energy) if texture else ()
    return sum(fine) / len(fine) if fine else None


def _motion(objects: Sequence[VideoObject]) -> NDArray[np.float64]:
    motion = np.full((len(objects), len(_MOTION)), np.nan)
    # A region of background slides in and out of view, which moves its centre although nothing moves.
    motion[[each.kind == "background" for each in objects]] = (STANDING, STANDING, STANDING, 0, 0)
    paths = {row: o.integrated for row, o in enumerate(objects) if o.integrated and o.kind == "moving"}
    if paths:
        speeds, net = movements(
            laid_out([p.times for p in paths.values()], [p.points for p in paths.values()])
        )
        motion[list(paths)] = np.hstack([speeds, net / np.maximum(np.hypot(*net.T), CLEAR_TRAVEL)[:, None]])
    return motion
