"""How a stored frame is turned and stretched to be shown."""

from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

_WIDEST_PIXEL = 8  # times its height; a stated shape beyond this either way is a broken header


@dataclass(frozen=True)
class View:
    width: int  # upright, in its display shape
    height: int
    # Applied to the stored frame in this order:
    transposed: bool = False
    mirrored: bool = False  # left to right
    flipped: bool = False  # top to bottom

    def within(self, max_side: int) -> tuple[int, int]:
        """The display size, reduced if it is over `max_side`."""
        scale = min(1.0, max_side / max(self.width, self.height))
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


def view_of(frame: av.VideoFrame, pixel_shape: Fraction | None) -> View:
    width, height = frame.width, frame.height
    if pixel_shape and 1 / _WIDEST_PIXEL <= pixel_shape <= _WIDEST_PIXEL:
        width = max(1, round(width * pixel_shape))
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return View(width, height)
    # The stored point (p, q) is shown at (a p + c q, b p + d q).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(b) > abs(a):
        return View(height, width, transposed=True, mirrored=c < 0, flipped=b < 0)
    return View(width, height, mirrored=a < 0, flipped=d < 0)
