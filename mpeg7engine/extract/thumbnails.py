"""The small pictures and outlines that are stored beside a description."""

import math

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, bounds, shrunk
from mpeg7engine.extract.trajectories import rounded
from mpeg7engine.pictures import Outline

KEYFRAME_SIDE = 480  # pixels on the longer side
THUMBNAIL_SIDE = 160
_QUALITY = 80  # of JPEG: artefacts do not show at these sizes
_MARGIN = 0.12  # of the box's longer side: enough surroundings to recognise the object by
_LEAST_VIEW = 0.12  # of the picture's longer side: a speck is shown with more around it
_OUTLINE_ERROR = 0.006  # of the box's longer side: about a pixel of the thumbnail
_MOST_POLYGONS = 12
_OUTLINE_DIGITS = 3


def keyframe(picture: Array) -> bytes:
    return _jpeg(picture, KEYFRAME_SIDE)


def thumbnail(picture: Array, mask: Array) -> tuple[bytes, Outline]:
    """The object's box with some surroundings, and its outline within that. The mask may be smaller."""
    size = np.array(picture.shape[1::-1])
    rows, columns = bounds(mask)
    scale = size / mask.shape[::-1]
    low, high = scale * (columns.start, rows.start), scale * (columns.stop, rows.stop)
    margin = np.maximum(_MARGIN * (high - low).max(), (_LEAST_VIEW * size.max() - (high - low)) / 2)
    left, top = np.maximum(0, low - margin).astype(int).tolist()
    right, bottom = map(math.ceil, np.minimum(size, high + margin))
    polygons = [(each * size - (left, top)) / (right - left, bottom - top) for each in _polygons(mask)]
    return _jpeg(picture[top:bottom, left:right], THUMBNAIL_SIDE), _frozen(polygons)


def outline(mask: Array) -> Outline:
    return _frozen(_polygons(mask))


def _polygons(mask: Array) -> list[Array]:
    """Along the outer edges of the pixels, so that a speck or a line still encloses something."""
    rows, columns = bounds(mask)
    framed = cv2.copyMakeBorder(mask[rows, columns], 0, 1, 0, 1, cv2.BORDER_CONSTANT, value=(0,))
    corners = cv2.dilate(framed, np.ones((2, 2), np.uint8), anchor=(1, 1))
    contours, _ = cv2.findContours(corners, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    error = min(max(1.0, _OUTLINE_ERROR * max(corners.shape)), min(corners.shape) / 5)
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:_MOST_POLYGONS]
    polygons = (cv2.approxPolyDP(each, error, True)[:, 0] for each in largest)
    origin, size = np.array([columns.start, rows.start]), np.array(mask.shape[::-1])
    return [(each + origin) / size for each in polygons if len(each) >= 3]


def _frozen(polygons: list[Array]) -> Outline:
    return tuple(tuple(map(tuple, rounded(each, _OUTLINE_DIGITS))) for each in polygons)


def _jpeg(picture: Array, side: int) -> bytes:
    small = cv2.cvtColor(shrunk(picture, side / max(picture.shape[:2])), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
