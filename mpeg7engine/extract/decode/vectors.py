"""A predicted frame's motion vectors, as speeds on an even grid over the upright picture."""

import av
import numpy as np
from numpy.typing import NDArray

from mpeg7engine.extract.decode.picture import upright
from mpeg7engine.extract.decode.view import View

_BLOCK = 16  # pixels in the side of a macroblock, in every codec that exports vectors


def block_speeds(frame: av.VideoFrame, view: View, seconds: float) -> NDArray[np.float32] | None:
    """See `Frame.vectors`. `seconds` have passed since the frame that this one is predicted from."""
    exported = frame.side_data.get("MOTION_VECTORS")
    if exported is None or seconds <= 0:
        return None
    vectors = exported.to_ndarray()  # type: ignore[attr-defined]
    rows, columns = -(-frame.height // _BLOCK), -(-frame.width // _BLOCK)
    row = np.minimum(vectors["dst_y"] // _BLOCK, rows - 1).astype(np.intp)
    cells = row * columns + np.minimum(vectors["dst_x"] // _BLOCK, columns - 1)
    grid = np.full((2, rows * columns), np.nan, np.float32)
    # A vector points back to where its block came from.
    scale = -1 / (seconds * int(vectors["motion_scale"][0]))
    grid[0, cells] = vectors["motion_x"] * (scale / frame.width)
    grid[1, cells] = vectors["motion_y"] * (scale / frame.height)
    across, down = (upright(each.reshape(rows, columns), view) for each in grid)
    if view.transposed:
        across, down = down, across
    return np.dstack([-across if view.mirrored else across, -down if view.flipped else down])
