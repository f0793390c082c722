"""Judged objects in the form that rankers learn from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.knowledge.votes import FACETS, Example
from mpeg7engine.rank.features import COLUMNS, feature_columns
from mpeg7engine.table import Columns, Rows

_SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


@dataclass(frozen=True, eq=False)
class Examples:
    """In order of ID, so that what is learnt does not depend on who judged what first."""

    ids: tuple[str, ...]
    columns: Columns  # as `feature_columns` gives them
    relevant: NDArray[np.bool_]
    marks: NDArray[np.int8]  # (examples, facets): 1 positive, 0 neutral, -1 negative

    @cached_property
    def digest(self) -> bytes:
        """Equal for examples that teach the same."""
        content = hashlib.sha256(self.relevant.tobytes() + self.marks.tobytes())
        for name in COLUMNS:
            content.update(self.columns[name].tobytes())
        return content.digest()

    @property
    def facet_weights(self) -> NDArray[np.float64]:
        """In proportion to the positives of each facet, or to its negatives where there are only those."""
        counts = (self.marks > 0).sum(axis=0) if (self.marks > 0).any() else (self.marks < 0).sum(axis=0)
        weights: NDArray[np.float64] = counts / counts.max() if counts.any() else np.ones(len(FACETS))
        return weights


def in_order(positives: Sequence[Example], negatives: Sequence[Example]) -> list[Example]:
    return sorted([*positives, *negatives], key=attrgetter("object.id"))


def examples_of(
    positives: Sequence[Example],
    negatives: Sequence[Example] = (),
    held: tuple[Columns, Rows] | None = None,
) -> Examples:
    """`held` saves converting: a table's objects, and the row there (or -1) of each example `in_order`."""
    judged = in_order(positives, negatives)
    table, rows = held or (feature_columns([]), np.full(len(judged), -1))
    absent = rows < 0
    converted = [judged[each].object for each in np.flatnonzero(absent)]
    fresh = feature_columns(converted) if converted else {name: table[name][:0] for name in COLUMNS}
    order = np.argsort(np.argsort(absent, kind="stable"))
    confirmed = {each.object.id for each in positives}
    signs = [_SIGNS[getattr(each.facets, facet)] for each in judged for facet in FACETS]
    return Examples(
        ids=tuple(each.object.id for each in judged),
        columns={name: np.concatenate([table[name][rows[~absent]], fresh[name]])[order] for name in COLUMNS},
        relevant=np.array([each.object.id in confirmed for each in judged], bool),
        marks=np.array(signs, np.int8).reshape(-1, len(FACETS)),
    )
