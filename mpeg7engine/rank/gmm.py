"""Ranking by a Gaussian mixture for each of colour, shape and texture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.rank.blas import one_blas_thread
from mpeg7engine.rank.examples import Examples
from mpeg7engine.rank.facets import FACETS, Facet
from mpeg7engine.rank.mixtures import Mixture, smallest_mixture
from mpeg7engine.rank.taught import Arrays, Scores, in_blocks
from mpeg7engine.table import Columns, Rows

MOST_EXAMPLES = 100  # of each sign in a facet, taken evenly: ample for the few means of a mixture
HALFWAY = 1.5  # deviations at which similarity is a half: between the limits for positives and negatives
UNRELATED = 2.0  # deviations assumed for an object that lacks the descriptor
SIZE_POWER = 0.2  # of a component's share of the examples: a lone one, perhaps a slip, counts for less
REPULSION = 1.0  # how much of a facet is lost by being more like its negatives than its positives

SHARED = 0.7  # similarity to the positives above which a negative shares that facet with them
SIDES = {"for": 1, "against": -1}
ABSENT = -1


@one_blas_thread()
def train(examples: Examples) -> Arrays:
    model: dict[str, NDArray[Any]] = {"weights": examples.facet_weights}
    for (name, facet), marks in zip(FACETS.items(), examples.marks.T, strict=True):
        for side, sign in SIDES.items():
            if fitted := _fitted(facet, examples.columns, sign * marks):
                mixture, chosen = fitted
                model[f"{name} {side} means"] = facet.means(chosen, mixture.weights)
                model[f"{name} {side} deviations"] = mixture.deviations.astype(np.float32)
                sizes = np.bincount(mixture.members)
                model[f"{name} {side} heights"] = ((sizes / sizes.max()) ** SIZE_POWER).astype(np.float32)
            drawn = _similarity(model, f"{name} for", facet, examples.columns)
            if drawn is not None:
                # An irrelevant object that has the positives' colour is irrelevant for another reason.
                marks = np.where((marks < 0) & (drawn > SHARED), 0, marks)
    return model


def score(objects: Columns, model: Arrays, rows: Rows) -> Scores:
    """The facets' similarities in a weighted mean. A facet with only negatives counts as the least other."""
    weights = model["weights"].clip(model["weights"][model["weights"] > 0].min())

    def block(part: Rows) -> Scores:
        total, counted = np.zeros(len(part), np.float32), 0.0
        for (name, facet), weight in zip(FACETS.items(), weights.tolist(), strict=True):
            columns = _taken(facet, objects, part)
            drawn, repelled = (_similarity(model, f"{name} {side}", facet, columns) for side in SIDES)
            if drawn is not None and repelled is not None:
                total += weight * drawn * (1 - REPULSION * (repelled - drawn).clip(0))
            elif drawn is not None:
                total += weight * drawn
            elif repelled is not None:
                total += weight * (1 - repelled)
            else:
                continue
            counted += weight
        return total / (counted or 1)

    return in_blocks(block, rows)


@one_blas_thread()
def components(examples: Examples) -> NDArray[np.intp]:
    """(examples, facets): the component that holds each positive, else ABSENT."""
    found = np.full(examples.marks.shape, ABSENT)
    for place, (facet, marks) in enumerate(zip(FACETS.values(), examples.marks.T, strict=True)):
        if fitted := _fitted(facet, examples.columns, marks):
            mixture, chosen = fitted
            rows = np.flatnonzero((marks > 0) & facet.known(examples.columns))
            distances = facet.distances(
                facet.means(chosen, mixture.weights), _taken(facet, examples.columns, rows)
            )
            found[rows, place] = (distances / mixture.deviations[:, None]).argmin(axis=0)
    return found


def _fitted(facet: Facet, examples: Columns, marks: NDArray[np.int8]) -> tuple[Mixture, Columns] | None:
    """The mixture of the positives, and the examples that it was fitted on, positives first."""
    known = facet.known(examples)
    positives, negatives = (_evenly(np.flatnonzero(known & (marks == sign))) for sign in (1, -1))
    if not len(positives):
        return None
    chosen = _taken(facet, examples, np.concatenate([positives, negatives]))
    return smallest_mixture(facet.measure(chosen), len(positives)), chosen


def _similarity(model: Arrays, name: str, facet: Facet, objects: Columns) -> Scores | None:
    """Nearly level within one deviation, then a power law: far objects stay in order, as in no density."""
    if f"{name} means" not in model:
        return None
    deviations = facet.distances(model[f"{name} means"], objects) / model[f"{name} deviations"][:, None]
    falling = 1 + np.square(np.square(np.where(np.isnan(deviations), UNRELATED, deviations) / HALFWAY))
    similarity: Scores = (model[f"{name} heights"][:, None] / falling).max(axis=0)
    return similarity


def _evenly(rows: Rows) -> Rows:
    return rows[:: -(-len(rows) // MOST_EXAMPLES) or 1]


def _taken(facet: Facet, objects: Columns, rows: Rows) -> Columns:
    return {name: objects[name].take(rows, axis=0) for name in facet.columns}
