"""DominantColor as arrays, and the similarity of colours on which its distance rests."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import DominantColor

LEVELS = 32  # a channel: DominantColor's usual resolution. A cell is a number for one of LEVELS**3 colours
MOST_COLORS = 8
SIMILAR_WITHIN = 20.0  # CIE LUV units; the threshold Td of the dominant colour distance

_RGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def palettes(descriptors: Sequence[DominantColor | None]) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Cells and their weights, (objects, MOST_COLORS) each. All weights are zero where colour is unknown."""
    entries = [
        (row, place, value.percentage, *value.index, *each.bins)
        for row, each in enumerate(descriptors)
        if each
        for place, value in enumerate(each.values[:MOST_COLORS])
    ]
    rows, places, percentages, indexes, bins = np.hsplit(
        np.array(entries, np.int64).reshape(-1, 9), [1, 2, 3, 6]
    )
    levels = ((2 * indexes + 1) * LEVELS // (2 * np.maximum(bins, 1))).clip(0, LEVELS - 1)
    cells = np.zeros((len(descriptors), MOST_COLORS), np.uint16)
    weights = np.zeros(cells.shape, np.uint8)
    cells[rows, places] = levels @ [[LEVELS**2], [LEVELS], [1]]
    weights[rows, places] = 2 * percentages + 1  # the middle of the quantisation step, in 64ths
    return cells, weights


def shares(weights: NDArray[np.uint8]) -> NDArray[np.float32]:
    parts: NDArray[np.float32] = weights / np.maximum(weights.sum(axis=1, keepdims=True, dtype=np.float32), 1)
    return parts


@cache
def luv() -> NDArray[np.float32]:
    """(3, cells): where each cell lies in CIE LUV."""
    levels = (np.arange(LEVELS) + 0.5) / LEVELS
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    x, y, z = _RGB_TO_XYZ @ linear[np.indices((LEVELS,) * 3).reshape(3, -1)]
    lightness = np.where(y > 0.008856, 116 * np.cbrt(y) - 16, 903.3 * y)
    total = x + 15 * y + 3 * z
    u, v = 13 * lightness * (4 * x / total - 0.1978), 13 * lightness * (9 * y / total - 0.4683)
    return np.stack([lightness, u, v]).astype(np.float32)


def similarity(cells: NDArray[Any], others: NDArray[Any]) -> NDArray[np.float32]:
    """1 for equal colours, falling to 0 at SIMILAR_WITHIN. The arguments broadcast."""
    squares = sum(np.square(axis[cells] - axis[others]) for axis in luv())
    near: NDArray[np.float32] = 1 - np.sqrt(squares) / SIMILAR_WITHIN
    return near.clip(0)


@lru_cache(2048)  # one round has the colours of the last, and a few more
def neighbours(cell: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The cells that are at all similar to this one, and how much."""
    near = np.flatnonzero(np.square(luv() - luv()[:, cell, None]).sum(axis=0) < SIMILAR_WITHIN**2)
    return near, similarity(near, np.array([cell]))


def self_similarity(cells: NDArray[np.uint16], weights: NDArray[np.uint8]) -> NDArray[np.float32]:
    parts = shares(weights)
    terms = similarity(cells[:, :, None], cells[:, None, :]) * parts[:, :, None] * parts[:, None, :]
    total: NDArray[np.float32] = terms.reshape(len(cells), MOST_COLORS**2).sum(axis=1)
    return total
