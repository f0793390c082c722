"""What examples have taught about one keyword, applied to the objects of a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.cores import at_once, threads_for
from mpeg7engine.rank.blas import one_blas_thread
from mpeg7engine.table import Rows

Method = Literal["svm", "gmm"]
METHODS: tuple[Method, ...] = get_args(Method)
Scores = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]  # a trained ranker

BOUNDARY = 0.5  # a ranker scores what it accepts above this and the rest below, all strictly within 0..1
BLOCK = 2048  # objects scored at a time, so that the working arrays stay in the processor's cache
ANCHORS_A_ROW = 10  # comparing an object with this many is the work of one row, as `threads_for` counts
_MARGIN = 2**-20  # keeps a ranker's scores apart from those of marks


@dataclass(frozen=True, eq=False)
class Taught:
    confirmed: Rows
    rejected: Rows
    ranker: Callable[[Rows], Scores]

    def scores(self, rows: Rows) -> Scores:
        """Higher is better: 1 when confirmed, 0 when rejected, and the ranker's score in between."""
        scores = self.ranker(rows)
        marked = np.zeros(
            1 + max(each.max(initial=0) for each in (rows, self.confirmed, self.rejected)), bool
        )
        marked[self.confirmed] = marked[self.rejected] = True
        places = np.flatnonzero(marked.take(rows))
        scores[places] = np.isin(rows[places], self.confirmed)
        return scores

    def accepts(self, rows: Rows) -> NDArray[np.bool_]:
        return self.scores(rows) > BOUNDARY


@one_blas_thread()
def in_blocks(score: Callable[[Rows], Scores], rows: Rows, anchors: int = ANCHORS_A_ROW) -> Scores:
    scores = np.empty(len(rows), np.float32)

    def fill(firsts: range) -> None:
        for first in firsts:
            part = rows[first : first + BLOCK]
            # NumPy adds up a single column in another order than several, and so rounds it differently.
            scores[first : first + BLOCK] = score(part.repeat(2))[0] if len(part) == 1 else score(part)

    firsts, threads = range(0, len(rows), BLOCK), threads_for(len(rows) * max(1, anchors // ANCHORS_A_ROW))
    at_once(fill, [firsts[each::threads] for each in range(threads)])
    return scores.clip(_MARGIN, 1 - _MARGIN, out=scores)


def with_prior(taught: Taught, prior: Callable[[Rows], Scores], weight: float) -> Taught:
    """Mix in an order that was known before any mark, such as that of free text. Its scores are 0..1."""

    def ranker(rows: Rows) -> Scores:
        return ((1 - weight) * taught.ranker(rows) + weight * prior(rows)).clip(_MARGIN, 1 - _MARGIN)

    return Taught(taught.confirmed, taught.rejected, ranker)
