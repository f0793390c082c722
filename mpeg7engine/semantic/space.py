"""One model's vectors: how they are kept, and how well an object's vector matches a text's.

All products are of small integers and so exact in float32: an object gets the same grade in any row of any
library, however BLAS splits the work.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.knowledge.votes import Embedding
from mpeg7engine.ontology.fuzzy import HOLDS
from mpeg7engine.rank.blas import one_blas_thread
from mpeg7engine.rank.points import as_block
from mpeg7engine.semantic.rivals import FAMILIES, Family
from mpeg7engine.table import Columns, Rows

Floats = NDArray[np.float32]

VERSION = 2  # rises when the same vectors would give other columns or grades
# A text's margin is its logit less a share of what the object's best rivals get: a blur suits every text a
# little, and a clear horse suits "cow" well, but "horse" better.
BEST_RIVALS = 3
RIVALS_SHARE = 0.5
MATCH = 3.0  # the margin from which a text matches; benchmarks/semantic.py measures what that finds
DILUTED = 0.5  # logits that an object in a video loses to its surroundings, and is given back
SOFTNESS = 4.0  # logits over which the odds of a grade change by e: so gentle that no two grades tie
AXES = 128  # numbers of a vector that feedback reads: a round's time grows with them
SPREAD = 2.0  # brings unrelated objects about 1 apart along those axes
FINE = 2**12  # steps of a unit vector: 127 * sqrt(1024) * FINE < 2**24
CACHED = 128  # vectors widened at a time, which then fit the processor's second cache


@dataclass(frozen=True)
class Space:
    identity: str  # of the model's weights
    source: str  # its name on Hugging Face, or its folder's full path
    revision: str | None  # the commit on Hugging Face
    scale: float  # logits for a cosine of 1
    dimensions: int
    names: tuple[str, ...]  # `rivals.RIVALS` as they were when the library took the model
    rivals: bytes  # their vectors, as `compact` gives them
    axes: bytes  # the directions that feedback reads, likewise

    @one_blas_thread()
    def columns(
        self, vectors: NDArray[np.floating[Any]], diluted: NDArray[np.bool_] | bool = False
    ) -> dict[str, NDArray[Any]]:
        """What queries read of each vector. Those that are `diluted` hold some of a keyframe."""
        values = compact(vectors)
        wide = values.astype(np.float32)
        lengths = np.sqrt(np.square(wide).sum(axis=1, keepdims=True)).clip(1) * FINE
        rivals = wide @ self._rivals.T * (self.scale / lengths)
        best = np.sort(rivals, axis=1)[:, -BEST_RIVALS:]
        bars = reduce(np.add, best.T) * (RIVALS_SHARE / BEST_RIVALS) - np.float32(DILUTED) * diluted
        points = as_block(wide @ self._axes.T * (SPREAD / lengths))
        return {
            "values": values,
            "logit": self.scale / lengths[:, 0],  # of one step of a product with `values`
            "bar": bars,
            "families": np.column_stack(
                [_family_margins(each, self.names, rivals, bars) for each in FAMILIES]
            ),
            "point": points.values,
            "norm": points.norms,
        }

    def vector_in(self, embedding: Embedding | None) -> Floats | None:
        """A judgement's vector, if it is one of this space."""
        if not embedding or (embedding.model, len(embedding.vector)) != (self.identity, 4 * self.dimensions):
            return None
        return np.frombuffer(embedding.vector, "<f4")

    @cached_property
    def _rivals(self) -> Floats:
        return _fine(np.frombuffer(self.rivals, np.int8).reshape(-1, self.dimensions))

    @cached_property
    def _axes(self) -> Floats:
        return _fine(np.frombuffer(self.axes, np.int8).reshape(-1, self.dimensions))


def margins(columns: Columns, text: Floats, rows: Rows) -> Floats:
    """Of a text's vector, for rising rows of `Space.columns`."""
    run = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    probe, values = _fine(text), columns["values"][slice(rows[0], rows[-1] + 1) if run else rows]
    products, wide = np.empty(len(rows), np.float32), np.empty((CACHED, len(probe)), np.float32)
    for first in range(0, len(rows), CACHED):
        part = values[first : first + CACHED]
        wide[: len(part)] = part
        np.dot(wide[: len(part)], probe, out=products[first : first + CACHED])
    found: Floats = products * columns["logit"][rows] - columns["bar"][rows]
    return found


def _family_margins(family: Family, names: tuple[str, ...], rivals: Floats, bars: Floats) -> Floats:
    found: NDArray[Any] = rivals[:, np.isin(names, family.kinds)].max(axis=1, initial=-np.inf) - bars
    if family.rather:
        this, that = (rivals[:, names.index(each)] for each in family.rather)
        found = np.minimum(found, this - that + MATCH)
    return found


def axes_of(rivals: bytes, dimensions: int) -> bytes:
    """The directions in which the names of things differ most."""
    named = _fine(np.frombuffer(rivals, np.int8).reshape(-1, dimensions))
    return compact(np.linalg.svd(named - named.mean(axis=0), full_matrices=False)[2][:AXES]).tobytes()


def grades(margins: Floats) -> Floats:
    """0..1, and `HOLDS` at a margin of `MATCH`."""
    return np.asarray(1 / (1 + (1 / HOLDS - 1) * np.exp((MATCH - margins) / SOFTNESS)), np.float32)


def compact(vectors: NDArray[np.floating[Any]]) -> NDArray[np.int8]:
    """Each vector's direction in a byte a number, which moves a margin by about 0.1 logits."""
    wide = vectors.astype(np.float32)
    largest = np.abs(wide).max(axis=1, keepdims=True)
    values: NDArray[np.int8] = np.rint(wide / np.where(largest > 0, largest, 1) * 127).astype(np.int8)
    return values


def _fine(vectors: NDArray[Any]) -> Floats:
    wide = vectors.astype(np.float64)
    fine: Floats = np.rint(wide * FINE / np.linalg.norm(wide, axis=-1, keepdims=True)).astype(np.float32)
    return fine
