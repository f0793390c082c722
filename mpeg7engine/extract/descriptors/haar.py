"""The Haar transform between a 256-bin HSV histogram and ScalableColor's coefficients. NumPy only."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

BINS = 256  # bin = 64 value + 16 saturation + hue
TOP_LEVEL = 15  # a bin holds 4 bits
_STRIDES = (1, 16, 64, 2, 32, 128, 4, 8)  # how far apart the paired bins lie, stage by stage

# What the standard subtracts from each coefficient, and the bits that it then keeps, sign included.
_OFFSETS = """
    217 -71 -27 -54  -8 -14 -22 -29  -6 -13 -11 -22  -9 -14 -19 -22
      0  -1   0  -2   1  -5   0   0   2  -2  -2   0   3  -5  -1   4
      0   0   0  -1   0   0  -1  -2  -1  -1  -1  -3  -1  -2  -4  -5
     -1   0  -2  -2  -2  -3  -3   0   0   0   0   2  -1   0   3   3
      0   0   0   0   0   0   0  -1  -1  -1  -2  -1  -2  -2  -2  -1
      0   0   0  -1   0   0  -1  -1  -2  -1  -2  -1  -3  -3  -2   0
      0   0   0  -1   0   0  -2  -2  -2  -2  -2  -1  -3  -3  -1   0
      1   0   0  -1   0   0  -1   0  -1  -1  -1   0  -1   0   1  -1
      0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0
      0   0   0   1   0   0  -1   1   0   0   0   0   0   0  -1   0
      0   0   0   0   0   0   0   0   0   0   0   1   0   0   0   1
      0   0   0   1   0   0  -1   2   0   0   0   0   0   0  -1   1
      0   0   0   0   0   0   0   0   0   0   0   1   0   0  -1   1
      0   0  -1   1   0  -1  -1   2   0   0   0   0   0  -1   0   1
      1   0  -1   0   0   0   0   1   0   0  -1   0   0   0   0   1
      0   0   0   0   0  -1   0   1   0   0   0   0   0  -1   0  -1
"""
_BITS = (
    "9989777867677777453656575657566733353355545555555355555555555565"
    "2234223444555555323423455455555533343355545555554344344443445555"
    "2233223322342233323423443334334432332233323423443235335533343345"
    "3233234432343355323534553334334432333334323433443234334433333334"
)


def coefficients(levels: NDArray[Any]) -> tuple[int, ...]:
    """The 256 coefficients of a histogram whose bins hold levels 0..15."""
    offsets, limits = _ranges()
    return tuple(np.clip(_transform() @ levels - offsets, -limits, limits).astype(int).tolist())


def histograms(coefficients: ArrayLike) -> NDArray[np.float32]:
    """Rows of 256 coefficients back to levels 0..15, which grow as a bin's share to the power 0.4.

    The result is approximate where the standard clipped a coefficient.
    """
    rows = np.asarray(coefficients, np.float32) + _ranges()[0]
    # The transform's rows are orthogonal, so its inverse is its transpose over their squared lengths.
    levels: NDArray[np.float32] = (rows / np.abs(_transform()).sum(axis=1)) @ _transform()
    return np.clip(levels, 0, TOP_LEVEL, out=levels)


@cache
def _ranges() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    limits = [2 ** (int(bits) - 1) - 1 for bits in _BITS]
    return np.array(_OFFSETS.split(), np.float32), np.array(limits, np.float32)


@cache
def _transform() -> NDArray[np.float32]:
    """One row for each coefficient, coarsest first."""
    rows = np.eye(BINS, dtype=np.float32)
    sums = np.arange(BINS)
    groups = []
    for stride in _STRIDES:
        sums = sums[sums & stride == 0]
        first, second = rows[sums], rows[sums + stride]
        rows[sums], rows[sums + stride] = first + second, second - first
        groups.append(sums + stride)
    coarsest = np.sort(np.concatenate([sums, *groups[4:]]))  # the last four stages are read in bin order
    transform: NDArray[np.float32] = rows[np.concatenate([coarsest, *reversed(groups[:4])])]
    return transform
