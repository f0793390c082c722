"""Ranking by a support vector machine with a Gaussian kernel, and the constrained similarity measure.

An object inside the boundary ranks by its distance from the nearest positive, and one outside by how far
outside it is. The machine has the squared hinge loss and is solved in the primal by Newton's method, over a
bounded set of anchors: a round then costs much the same with 200 judgements or 20,000, and no `mpeg7 query`
has to load scikit-learn.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.knowledge.votes import FACETS
from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.examples import Examples
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.points import UNIT, Points, probes, side_by_side, squared_distances, whole_weights
from mpeg7engine.rank.taught import BOUNDARY, Arrays, Scores, in_blocks
from mpeg7engine.table import Columns, Rows

GAMMA = 2.0  # per squared distance of unrelated objects
COST = (
    20.0  # of a margin error; with more, one wrong mark bends the boundary, with less, few marks teach little
)
MOST_ANCHORS = 160  # examples that every object is compared with; the time of a round grows with it
MOST_STEPS = 25  # of Newton's method, which mostly ends in five
ALONE_WITHIN = (
    0.7  # of the distance of unrelated objects: the boundary around examples that are all of one sign
)

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Extra:
    """One more block of features, such as an embedding, that only some objects need have.

    `points.as_block` makes both of its parts. Where it is unknown, the other blocks decide.
    """

    key: str  # changes whenever `objects` would answer differently for a row that it has answered for
    weight: float  # beside a total of 1 for all other blocks
    examples: Points  # in the order of `Examples.ids`
    objects: Callable[[Rows], Points]


def train(examples: Examples, extra: Extra | None = None) -> Arrays:
    """Anchors, positives first, with the coefficients of their kernels."""
    points = points_of(examples.columns)
    by_facet = dict(zip(FACETS, examples.facet_weights, strict=True))
    weights = np.array(
        [each.weight * by_facet.get(each.facet or "", min(by_facet.values())) for each in BLOCKS.values()]
    )
    relevant = examples.relevant
    known = (points[np.flatnonzero(relevant)] if relevant.any() else points).known.any(axis=0)
    weights *= known  # what no positive has says nothing: a photograph has no speed
    if extra:
        points, weights = (
            side_by_side(points, extra.examples),
            np.append(weights, extra.weight * weights.sum()),
        )
    whole = whole_weights(weights)
    origins, unit = probes(points, whole), UNIT * max(1, whole.sum())
    anchors = _anchors(origins, points, relevant)
    model = {"anchors": origins[anchors], "positives": relevant[anchors].sum(), "unit": np.float32(unit)}
    if relevant.any() and not relevant.all():
        kernel = np.exp(squared_distances(origins[anchors], points).astype(np.float64) * (-GAMMA / unit))
        model["coefficients"] = _solved(kernel, anchors, relevant).astype(np.float32)
    return model


def score(objects: Columns, model: Arrays, rows: Rows, extra: Extra | None = None) -> Scores:
    points, positives, unit = points_of(objects), int(model["positives"]), float(model["unit"])

    def block(part: Rows) -> Scores:
        some = side_by_side(points[part], extra.objects(part)) if extra else points[part]
        squares = squared_distances(model["anchors"], some)
        nearest = np.sqrt(squares[: positives or None].min(axis=0) / unit)
        if "coefficients" in model:
            squares *= -GAMMA / unit
            kernel = np.exp(squares, out=squares)
            kernel *= model["coefficients"][:-1, None]
            decision = kernel.sum(axis=0) + model["coefficients"][-1]
        elif positives:
            decision = ALONE_WITHIN - nearest
        else:  # nothing is known to be right, so the farther from what is wrong, the better
            return nearest / (nearest + ALONE_WITHIN)
        inside, outside = 1 + 1 / (1 + nearest), 1 / (1 + np.abs(decision))
        return np.where(decision > 0, inside, outside) * BOUNDARY

    return in_blocks(block, rows)


def _anchors(origins: NDArray[np.float32], points: Points, relevant: NDArray[np.bool_]) -> Rows:
    """All examples while they are few; else an even sample of each sign, spread by distance from the first."""
    signs = np.flatnonzero(relevant), np.flatnonzero(~relevant)
    chosen = []
    for rows, others in zip(signs, reversed(signs), strict=True):
        room = MOST_ANCHORS - min(len(others), MOST_ANCHORS // 2)
        if len(rows) > room:
            order = np.argsort(squared_distances(origins[rows[:1]], points[rows])[0], kind="stable")
            rows = rows[order[np.linspace(0, len(rows) - 1, room).astype(np.intp)]]
        chosen.append(rows)
    return np.concatenate(chosen)


def _solved(kernel: Floats, anchors: Rows, relevant: NDArray[np.bool_]) -> Floats:
    """The anchors' coefficients, then the bias. `kernel` is (anchors, examples). Both signs weigh the same."""
    labels = np.where(relevant, 1.0, -1.0)
    costs = COST * len(labels) / 2 / np.where(relevant, relevant.sum(), (~relevant).sum())
    design = np.vstack([kernel, np.ones(len(labels))])
    penalty = np.pad(kernel[:, anchors], (0, 1))
    penalty += np.eye(len(design)) * 1e-6  # two anchors may be equal
    erring = np.ones(len(labels), bool)
    for _ in range(MOST_STEPS):
        weighted = design[:, erring] * costs[erring]
        solution = np.linalg.solve(penalty + weighted @ design[:, erring].T, weighted @ labels[erring])
        before, erring = erring, labels * (solution @ design) < 1
        if (erring == before).all() or not erring.any():
            break
    return solution
