"""One shot's decoded pictures: what decoding hands to the search for objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Frame:
    index: int  # into `Footage.times`
    time: float  # seconds
    picture: NDArray[np.uint8]  # (height, width, 3) full-range sRGB, upright, in its display shape
    # (rows, columns, 2) on an even grid over the upright picture: how each block moved on its way to this
    # frame, in picture widths and heights a second. NaN where the codec gave no vector; None without any.
    vectors: NDArray[np.float32] | None = None


@dataclass(frozen=True, eq=False)
class Footage:
    times: Sequence[Fraction]  # of every frame of the shot, analysed or not
    end: Fraction  # where the last frame ends
    frames: Sequence[Frame]  # those chosen for analysis, small and all of one size
    snapshots: Sequence[Frame]  # a few of those again, larger, for thumbnails and texture
    continues: bool = False

    @property
    def start(self) -> Fraction:
        return self.times[0]


@dataclass(frozen=True)
class Loss:
    """A part of a file that could not be decoded. The rest is indexed."""

    message: str
