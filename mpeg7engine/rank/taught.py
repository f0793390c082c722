"""What examples have taught about one keyword, applied to the objects of a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.table import Rows

Method = Literal["svm", "gmm"]
METHODS: tuple[Method, ...] = get_args(Method)
Scores = NDArray[np.float32]

BOUNDARY = 0.5  # a ranker scores what it accepts above this and the rest below, all strictly within 0..1


@dataclass(frozen=True, eq=False)
class Taught:
    confirmed: Rows
    rejected: Rows
    ranker: Callable[[Rows], Scores]

    def scores(self, rows: Rows) -> Scores:
        """Higher is better: 1 when confirmed, 0 when rejected, and the ranker's score in between."""
        scores = self.ranker(rows)
        scores[np.isin(rows, self.confirmed)] = 1
        scores[np.isin(rows, self.rejected)] = 0
        return scores

    def accepts(self, rows: Rows) -> NDArray[np.bool_]:
        return self.scores(rows) > BOUNDARY
