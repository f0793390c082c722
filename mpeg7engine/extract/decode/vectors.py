"""A predicted frame's motion vectors, as speeds on an even grid over the upright picture.

A vector says how far its block has moved, but not since when. In the older codecs that is since the last I
or P frame. H.264 lets each block choose among several earlier frames, and FFmpeg does not export the choice,
so each block is tried at the speed that each choice would mean.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, sqrt
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7engine.extract.decode.picture import Picture, upright
from mpeg7engine.extract.decode.view import View

Field = NDArray[np.float32]

ANCHORS_REMEMBERED = 3  # encoders seldom reach further back
_BLOCK = 16  # pixels in the side of a macroblock, in every codec that exports vectors
_NEAREST_BIAS = 0.85  # the nearest frame is the usual choice, so another must fit this much better
_MOST_CELLS = 80 * 45  # a cell of about two analysed pixels each way; finer would only take memory
_FINE_GRID = 1000  # blocks; on a grid this fine a lone odd vector is noise, not an object
_FAR = np.float32(1e6)  # stands for an unknown speed in a median


def block_speeds(frame: av.VideoFrame, view: View, seconds: float) -> Field | None:
    """See `Frame.vectors`. `seconds` have passed since the last I or P frame."""
    exported = frame.side_data.get("MOTION_VECTORS")
    if exported is None or seconds <= 0:
        return None
    vectors = exported.to_ndarray()
    rows, columns = -(-frame.height // _BLOCK), -(-frame.width // _BLOCK)
    row = np.minimum(vectors["dst_y"] // _BLOCK, rows - 1).astype(np.intp)
    cells = row * columns + np.minimum(vectors["dst_x"] // _BLOCK, columns - 1)
    # A vector points back to where its block came from.
    scale = -1 / (seconds * int(vectors["motion_scale"][0]))
    axes = []
    for name, side in (("motion_x", frame.width), ("motion_y", frame.height)):
        axis = np.full(rows * columns, np.nan, np.float32)
        axis[cells] = vectors[name] * np.float32(scale / side)
        axes.append(upright(axis.take(_even_cells(frame.width, frame.height, view)), view))
    across, down = axes[::-1] if view.transposed else axes
    return np.dstack([-across if view.mirrored else across, -down if view.flipped else down])


def reference_times(anchors: Sequence[float], step: float) -> list[float]:
    """When the frames that an H.264 block may refer to were shown, latest first.

    They are the last I and P frames, and the middle of each run of B frames. `step` is a frame's length.
    """
    times = [anchors[-1]]
    for anchor in reversed(anchors[:-1]):
        if times[-1] - anchor > 2.5 * step:
            times.append((times[-1] + anchor) / 2)
        times.append(anchor)
    return times[:ANCHORS_REMEMBERED]


def best_fitting(
    speeds: Field, shares: Sequence[float], now: Picture, then: Picture, seconds: float
) -> Field:
    """Each block's speed times the share under which the picture `seconds` earlier matches it best."""
    grey, earlier = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (now, then))
    size, blocks = grey.shape[::-1], speeds.shape[1::-1]
    moved = cv2.patchNaNs(speeds * np.array([seconds * size[0], seconds * size[1]], np.float32))
    moved = cv2.resize(moved, size, interpolation=cv2.INTER_NEAREST_EXACT)
    chosen = np.ones(speeds.shape[:2], np.float32)
    least: NDArray[Any] | None = None
    for share in shares:
        places = cv2.scaleAdd(moved, -share, _places(*size))
        guess = cv2.remap(earlier, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        error = cv2.resize(cv2.absdiff(guess, grey).astype(np.float32), blocks, interpolation=cv2.INTER_AREA)
        if least is None:
            least = error * _NEAREST_BIAS
        else:
            chosen[error < least] = share
            least = np.minimum(error, least)
    return speeds * chosen[..., None]


def steadied(speeds: Field) -> Field:
    """A median over neighbouring blocks. Unknown ones stay unknown, and vote high and low by turns."""
    rows, columns = speeds.shape[:2]
    if rows * columns < _FINE_GRID:
        return speeds
    unknown = np.isnan(speeds)
    median = cv2.medianBlur(np.where(unknown, _chequer(rows, columns), speeds), 3)
    return np.where(unknown | (np.abs(median) == _FAR), speeds, median).astype(np.float32, copy=False)


@lru_cache(maxsize=4)
def _even_cells(width: int, height: int, view: View) -> NDArray[np.intp]:
    """The macroblock under each cell. The grid keeps its shape when the frames change size."""
    shown = (view.height, view.width) if view.transposed else (view.width, view.height)
    cell = max(_BLOCK, sqrt(view.width * view.height / _MOST_CELLS))
    column, row = (
        ((np.arange(cells) + 0.5) * side / cells / _BLOCK).astype(np.intp)
        for side, cells in zip((width, height), (ceil(each / cell) for each in shown), strict=True)
    )
    return row[:, None] * -(-width // _BLOCK) + column


@lru_cache(maxsize=4)
def _places(width: int, height: int) -> Field:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


@lru_cache(maxsize=4)
def _chequer(rows: int, columns: int) -> Field:
    return np.where(np.indices((rows, columns, 2)).sum(axis=0) % 2, _FAR, -_FAR)
