"""A decoded frame as an upright sRGB picture. Planes are reduced first, so that few pixels are converted."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from mpeg7engine.extract.decode.color import Coding, coding_of, to_srgb
from mpeg7engine.extract.decode.view import View

Picture = NDArray[np.uint8]
Size = tuple[int, int]  # width, height


def pictures(frame: av.VideoFrame, view: View, sizes: Sequence[Size]) -> list[Picture]:
    """One picture for each size. Asking for the largest first saves work, and changes no picture."""
    whole, coding = _planes(frame)
    planes = whole
    made = []
    for size in sizes:
        stored = (size[1], size[0]) if view.transposed else size
        if planes[0].shape[0] < stored[1] or planes[0].shape[1] < stored[0]:
            planes = whole
        planes = [_halved(plane, stored) for plane in planes]
        merged = cv2.merge([_resized(plane, stored) for plane in planes])
        made.append(upright(to_srgb(merged, coding), view))
    return made


def upright(stored: NDArray[Any], view: View) -> NDArray[Any]:
    if view.transposed:
        stored = cv2.transpose(stored)
    if view.mirrored:
        stored = cv2.flip(stored, 1)
    return cv2.flip(stored, 0) if view.flipped else stored


def shrunk(image: NDArray[Any], size: Size) -> NDArray[Any]:
    """Nearly an area average, several times faster than OpenCV's at ratios other than two."""
    return _resized(_halved(image, size), size)


def _halved(image: NDArray[Any], size: Size) -> NDArray[Any]:
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image


def _resized(image: NDArray[Any], size: Size) -> NDArray[Any]:
    height, width = image.shape[:2]
    if (width, height) == size:
        return image
    steep = width > 2 * size[0] or height > 2 * size[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if steep else cv2.INTER_LINEAR)


def _planes(frame: av.VideoFrame) -> tuple[list[NDArray[Any]], Coding]:
    """Luma and two chroma planes, without copying where the frame has them. Of two fields, the upper."""
    interlaced = frame.interlaced_frame and frame.height >= 4
    bits = _planar_bits(frame.format.name)
    if bits is None:
        deep = frame.format.components[0].bits > 8
        rgb = frame.format.is_rgb or frame.format.has_palette
        frame = frame.reformat(
            format="yuv444p10le" if deep else "yuv444p",
            dst_colorspace=Colorspace.ITU709 if rgb else None,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        bits = 10 if deep else 8
    kind = np.dtype(np.uint8 if bits == 8 else "<u2")
    planes = []
    for plane in frame.planes[:3]:
        shape, strides = (plane.height, plane.width), (plane.line_size, kind.itemsize)
        rows: NDArray[Any] = np.ndarray(shape, kind, memoryview(plane), strides=strides)
        planes.append(rows[::2] if interlaced else rows)
    return planes, coding_of(frame, bits)


@cache
def _planar_bits(name: str) -> int | None:
    """The depth of a planar YUV format whose planes can be read as they lie."""
    form = av.VideoFormat(name)
    if name.startswith("yuv") and form.is_planar and not form.is_big_endian and "msb" not in name:
        return int(form.components[0].bits)
    return None
