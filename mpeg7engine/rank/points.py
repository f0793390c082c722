"""Objects as points whose distances come out exactly, from one float32 matrix product.

A point is a row of small integers in blocks, any of which may be unknown. Every product and partial sum
below is an integer under 2**24, which float32 holds exactly, so a distance does not depend on how BLAS
splits the work: an object gets the same score in any row of any library.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.rank.blas import one_blas_thread
from mpeg7engine.table import Rows

UNIT = 6400  # the squared distance, in one block, of two unrelated objects: differences resolve to 1/80 of it
LONGEST = 6 * UNIT  # squared length of a block; an outlier beyond it is drawn in, to keep sums exact
TOTAL_WEIGHT = 64  # what the integer weights of all blocks add up to, about: 4 * 64 * LONGEST < 2**24
UNKNOWN = -1

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Points:
    values: NDArray[np.int8]  # (objects, sum of widths); zero in an unknown block
    norms: NDArray[np.int32]  # (objects, blocks): squared lengths, or UNKNOWN
    widths: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Rows | slice) -> "Points":
        if not isinstance(rows, slice) and len(rows) and (np.diff(rows) == 1).all():
            rows = slice(rows[0], rows[-1] + 1)
        if isinstance(rows, slice):
            return Points(self.values[rows], self.norms[rows], self.widths)
        return Points(self.values.take(rows, axis=0), self.norms.take(rows, axis=0), self.widths)

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.norms >= 0

    def blocks(self, first: int, end: int) -> "Points":
        values = self.values[:, sum(self.widths[:first]) : sum(self.widths[:end])]
        return Points(values, self.norms[:, first:end], self.widths[first:end])

    def spreads(self) -> NDArray[np.float64]:
        """For each block, the mean squared distance between two of the points, in UNITs."""
        known = self.known.mean(axis=0)
        totals = np.add.reduceat(np.square(self.values.sum(axis=0)), np.cumsum(self.widths) - self.widths)
        within = 2 * known * np.maximum(self.norms, 0).mean(axis=0) - 2 * totals / len(self) ** 2
        spreads: NDArray[np.float64] = within / UNIT + 2 * known * (1 - known)
        return spreads

    def means(self, weights: NDArray[np.float64]) -> "Points":
        """One for each row of `weights`. Each block's mean is over the points that have it."""
        shares = np.repeat(weights @ self.known, self.widths, axis=1)
        means = weights @ self.values / np.where(shares > 0, shares, np.nan) / UNIT**0.5
        return side_by_side(*map(as_block, np.hsplit(means, np.cumsum(self.widths)[:-1])))


def as_block(vectors: NDArray[np.floating]) -> Points:
    """One block, from vectors near the origin whose unrelated pairs lie about 1 apart. NaN is unknown."""
    known = np.isfinite(vectors).all(axis=1)
    scaled = np.where(known[:, None], vectors, 0).astype(np.float64) * UNIT**0.5
    scaled *= np.sqrt(LONGEST / np.maximum(np.square(scaled).sum(axis=1, keepdims=True), LONGEST))
    values = np.rint(scaled).clip(-127, 127).astype(np.int8)
    norms = np.where(known, np.square(values, dtype=np.int32).sum(axis=1), UNKNOWN)
    return Points(values, norms.astype(np.int32)[:, None], (vectors.shape[1],))


def side_by_side(*parts: Points) -> Points:
    return Points(
        np.hstack([part.values for part in parts]),
        np.hstack([part.norms for part in parts]),
        tuple(width for part in parts for width in part.widths),
    )


def whole_weights(weights: NDArray[np.floating]) -> NDArray[np.int64]:
    """Block weights in the same proportions, as integers that add up to about TOTAL_WEIGHT."""
    return np.rint(weights * (TOTAL_WEIGHT / (weights.sum() or 1))).astype(np.int64)


def probes(points: Points, weights: NDArray[np.int64]) -> Floats:
    """The points in the form that `squared_distances` measures from.

    Two objects are unrelated in a block that only one of them has, and equal in one that both lack.
    """
    known = points.known
    return np.hstack(
        [
            -2 * np.repeat(weights, points.widths) * points.values,
            weights * known,
            weights * (np.maximum(points.norms, 0) + UNIT - 2 * UNIT * known),
            UNIT * (known @ weights)[:, None],
        ],
        dtype=np.float32,
    )


@one_blas_thread()
def squared_distances(origins: Floats, points: Points) -> Floats:
    """(origins, points), as weighted sums over the blocks. `origins` come from `probes`."""
    width, blocks = points.values.shape[1], points.norms.shape[1]
    lifted = np.empty((len(points), origins.shape[1]), np.float32)
    lifted[:, :width] = points.values
    lifted[:, width : width + blocks] = np.maximum(points.norms, 0)
    lifted[:, width + blocks : -1] = points.known
    lifted[:, -1] = 1
    return origins @ lifted.T
