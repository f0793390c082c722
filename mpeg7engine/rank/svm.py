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
from mpeg7engine.rank.blas import one_blas_thread
from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.examples import Examples
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.points import UNIT, Points, probes, side_by_side, squared_distances, whole_weights
from mpeg7engine.rank.taught import BOUNDARY, Arrays, Scores, in_blocks
from mpeg7engine.table import Columns, Rows

GAMMA = 2.0  # of the kernel, per squared distance of unrelated objects
COST = 40.0  # of a margin error: high, since a few marks must teach much
FEW = 45  # marks, three pages. Beyond them the cost falls: slips are then certain, and others outvote them
NEIGHBOURLY = 12  # power of the kernel that leaves only a mark's nearest neighbours a say
DOUBT, LEAST_TRUST = 4, 0.03  # how steeply a positive among negatives loses weight, and what it keeps
SURE = 0.85  # of the margin: how far inside the boundary a positive lies when the machine believes it
LEAST_SPREAD = 0.05  # UNITs: a block in which all examples agree must not drown the rest
LANES = 8  # BLAS works on so many anchors at a time, and is slow on a remainder
MOST_ANCHORS = 128  # examples that every object is compared with; the time of a round grows with it
NEGLIGIBLE = 1e-5  # a coefficient this small is rounding: its anchor is no support vector
MOST_STEPS = 25  # of Newton's method, which mostly ends in five
ALONE_WITHIN = 0.7  # of the distance of unrelated objects: the boundary around examples of one sign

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


def block_weights(examples: Examples, extra: Extra | None = None) -> NDArray[np.int64]:
    """A facet's blocks count as far as the positives vouch for that facet.

    Each block is standardised by its spread among the examples, which is trusted more the more they are.
    A block that no positive has says nothing: a photograph has no speed.
    """
    vouched = dict(zip(FACETS, examples.facet_weights, strict=True))
    least = min(vouched.values())
    weights = np.array([each.weight * vouched.get(each.facet or "", least) for each in BLOCKS.values()])
    guides = examples.relevant | ~examples.relevant.any()
    points = points_of(examples.columns)
    weights *= points.known[guides].any(axis=0) / (points.spreads() + LEAST_SPREAD + 1 / len(points))
    return whole_weights(np.append(weights, extra.weight * (weights.sum() or 1)) if extra else weights)


def cost(marks: int) -> float:
    return COST * float(min(1, FEW / marks) ** 1.5)


@one_blas_thread()
def train(examples: Examples, extra: Extra | None = None) -> Arrays:
    """The anchors, the coefficients of their kernels, and the guides: the positives among them."""
    points, relevant, whole = points_of(examples.columns), examples.relevant, block_weights(examples, extra)
    if extra:
        points = side_by_side(points, extra.examples)
    anchors, unit = _anchors(points, whole, relevant), UNIT * max(1, whole.sum())
    origins = probes(points[anchors], whole)
    model = {"anchors": origins, "guides": relevant[anchors], "unit": np.array(unit, np.float32)}
    if relevant.any() and not relevant.all():
        kernel = np.exp(squared_distances(origins, points).astype(np.float64) * (-GAMMA / unit))
        solution = _solved(kernel, anchors, relevant)
        # A positive that the machine itself doubts is mostly a slip, and must not draw its like to the top.
        decisions = np.where(relevant[anchors], solution[:-1] @ kernel[:, anchors] + solution[-1], -np.inf)
        guides = decisions >= min(SURE, np.median(decisions[relevant[anchors]]))
        kept = guides | (np.abs(solution[:-1]) > NEGLIGIBLE)
        model |= {"anchors": origins[kept], "guides": guides[kept]}
        model["coefficients"] = solution[np.append(kept, True)].astype(np.float32)
    return model


def score(objects: Columns, model: Arrays, rows: Rows, extra: Extra | None = None) -> Scores:
    points, guides, unit = points_of(objects), np.flatnonzero(model["guides"]), float(model["unit"])
    count = len(model["anchors"])
    padded = np.pad(model["anchors"], ((0, -count % LANES if count > LANES else 0), (0, 0)))

    def block(part: Rows) -> Scores:
        some = side_by_side(points[part], extra.objects(part)) if extra else points[part]
        squares = squared_distances(padded, some)[:count]
        nearest = np.sqrt(squares[guides if len(guides) else ...].min(axis=0) / unit)
        if "coefficients" in model:
            squares *= -GAMMA / unit
            kernel = np.exp(squares, out=squares)
            # Not by BLAS, whose rounding depends on an object's place in the block.
            decision = np.einsum("a,ao->o", model["coefficients"][:-1], kernel) + model["coefficients"][-1]
        elif len(guides):
            decision = ALONE_WITHIN - nearest
        else:
            # Nothing is known to be right, so the farther from what is wrong, the better.
            remote: Scores = nearest / (nearest + ALONE_WITHIN)
            return remote
        inside, outside = 1 + 1 / (1 + nearest), 1 / (1 + np.abs(decision))
        scores: Scores = np.where(decision > 0, inside, outside) * BOUNDARY
        return scores

    return in_blocks(block, rows, count)


def _anchors(points: Points, weights: NDArray[np.int64], relevant: NDArray[np.bool_]) -> Rows:
    """All examples while they are few; else of each sign a sample, even in distance from its first."""
    signs = np.flatnonzero(relevant), np.flatnonzero(~relevant)
    chosen = []
    for rows, others in zip(signs, reversed(signs), strict=True):
        room = MOST_ANCHORS - min(len(others), MOST_ANCHORS // 2)
        if len(rows) > room:
            first = probes(points[rows[:1]], weights)
            order = np.argsort(squared_distances(first, points[rows])[0], kind="stable")
            rows = rows[order[np.linspace(0, len(rows) - 1, room).astype(np.intp)]]
        chosen.append(rows)
    return np.concatenate(chosen)


def _trust(kernel: Floats, anchors: Rows, relevant: NDArray[np.bool_]) -> Floats:
    """For each positive, up to 1. Most marks are negative, so most slips are positives among negatives."""
    near = kernel[:, relevant] ** NEIGHBOURLY * (anchors[:, None] != np.flatnonzero(relevant))
    support = near[relevant[anchors]].sum(axis=0) / near.sum(axis=0)
    usual = np.median(support)
    return (
        np.maximum(np.minimum(support / usual, 1) ** DOUBT, LEAST_TRUST) if usual else np.ones(len(support))
    )


def _solved(kernel: Floats, anchors: Rows, relevant: NDArray[np.bool_]) -> Floats:
    """The anchors' coefficients, then the bias. `kernel` is (anchors, examples). The signs weigh alike."""
    labels = np.where(relevant, 1.0, -1.0)
    costs = cost(len(labels)) / 2 / np.where(relevant, relevant.mean(), 1 - relevant.mean())
    if len(labels) > FEW:
        costs[relevant] *= _trust(kernel, anchors, relevant)
    design = np.vstack([kernel, np.ones(len(labels))])
    penalty = np.pad(kernel[:, anchors], (0, 1))
    penalty += np.eye(len(design)) * 1e-6  # two anchors may be equal
    scaled = np.ascontiguousarray((design * np.sqrt(costs)).T)
    erring, system = np.ones(len(labels), bool), penalty + scaled.T @ scaled
    for _ in range(MOST_STEPS):
        solution = np.linalg.solve(system, design @ (costs * labels * erring))
        before, erring = erring, labels * (solution @ design) < 1
        if (erring == before).all() or not erring.any():
            break
        joined, left = scaled[erring & ~before], scaled[before & ~erring]  # after the first step, few change
        system += joined.T @ joined - left.T @ left
    return solution
