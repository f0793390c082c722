"""What the search for moving objects finds in one shot."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Mover:
    number: int  # its value in `Motion.labels`, from 1
    first: int  # its first and last frame, as indexes into `Footage.times`
    last: int


@dataclass(frozen=True, eq=False)
class Motion:
    """The arrays have one entry for each of `Footage.frames`."""

    movers: tuple[Mover, ...]
    labels: NDArray[np.uint8]  # (frames, height, width): 0, or a mover's number
    camera: NDArray[np.float64]  # (frames, 3, 3): from each frame's 0..1 coordinates to the first frame's
    # (frames, rows, columns, 2): coarse motion with the camera's in it, in picture widths and heights a
    # second; NaN where unknown.
    field: NDArray[np.float32]
