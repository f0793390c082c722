"""ColorLayout: the lowest DCT terms of a region's box, reduced to 8 x 8 cells of Y, Cb and Cr."""

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, resized
from mpeg7engine.model import ColorLayout

_CELLS = 8
_ZIGZAG = (1, 8, 16, 9, 2)  # the first AC terms, as places in the 8 x 8 transform
_CHROMA_TERMS = 2  # with five of luma, the standard's default
_LUMA = np.array([0.299, 0.587, 0.114])
_YCBCR = np.array([219 * _LUMA, 224 * 0.564 * ([0, 0, 1] - _LUMA), 224 * 0.713 * ([1, 0, 0] - _LUMA)]) / 256
_COSINES = np.cos(np.pi * np.arange(_CELLS)[:, None] * (np.arange(_CELLS) + 0.5) / _CELLS) / 2
_COSINES[0] /= 2**0.5
_TERMS = np.kron(_COSINES, _COSINES)[[0, *_ZIGZAG]]

# The standard's quantisers, as the corners of their curves: values, and the levels there.
_LUMA_DC = ((0, 64, 96, 160, 192, 256), (0, 8, 16, 48, 56, 64))
_CHROMA_DC = ((64, 96, 112, 144, 160, 188), (0, 8, 16, 48, 56, 63))
_AC = ((-256, -128, -64, 64, 128, 239), (4, 36, 68, 196, 228, 255))


def color_layout(picture: Array, mask: Array) -> ColorLayout:
    """Cells that the region misses take its mean colour."""
    layers = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    layers = cv2.copyTo(layers, mask)
    fine = 10 * _CELLS  # rounding at this size is lost in the cell's mean
    sums = cv2.integral(resized(layers, fine, fine))[::10, ::10]
    cells = (sums[1:, 1:] - sums[1:, :-1] - sums[:-1, 1:] + sums[:-1, :-1]).reshape(-1, 4)
    covered = cells[:, 3] > 0
    colors = 255 * cells[:, :3] / np.maximum(cells[:, 3:], 1)
    if covered.any() and not covered.all():
        colors[~covered] = colors[covered].mean(axis=0)
    terms = np.rint(_TERMS @ np.floor(colors @ _YCBCR.T + (16, 128, 128))).T
    terms[0, 1:] = np.trunc(terms[0, 1:] / 2)
    y, cb, cr = (np.interp(terms[:, 1:], *_AC) // 8).astype(int).tolist()
    blue, red = np.interp(terms[1:, 0] // 8, *_CHROMA_DC).astype(int).tolist()
    return ColorLayout(
        (int(np.interp(terms[0, 0] // 8, *_LUMA_DC)), *y),
        (blue, *cb[:_CHROMA_TERMS]),
        (red, *cr[:_CHROMA_TERMS]),
    )
