"""The SVM ranker written the slow and obvious way, in float64, for the fast one to be checked against."""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.points import UNIT
from mpeg7engine.rank.svm import GAMMA, SURE, block_weights, cost


def plain_squares(one, other, weights):
    total = np.zeros((len(one), len(other)))
    for block in range(len(BLOCKS)):
        a, b = one.blocks(block, block + 1), other.blocks(block, block + 1)
        squares = cdist(a.values, b.values, "sqeuclidean") / UNIT
        total += weights[block] * np.where(a.known == b.known.T, squares, 1)
    return total / weights.sum()


def plain_scores(examples, objects, rows):
    """For examples of both signs, and no more than three pages of them."""
    judged, relevant, weights = points_of(examples.columns), examples.relevant, block_weights(examples)
    kernel = np.exp(-GAMMA * plain_squares(judged, judged, weights))
    labels = np.where(relevant, 1, -1)
    costs = cost(len(labels)) / 2 / np.where(relevant, relevant.mean(), 1 - relevant.mean())

    def loss(solution):
        alphas, bias = solution[:-1], solution[-1]
        errors = (1 - labels * (kernel @ alphas + bias)).clip(0)
        pull = costs * errors * labels
        return alphas @ kernel @ alphas + costs @ errors**2, 2 * np.append(
            kernel @ (alphas - pull), -pull.sum()
        )

    solution = minimize(loss, np.zeros(len(labels) + 1), jac=True, tol=1e-9).x
    squares = plain_squares(judged, points_of(objects)[rows], weights)
    decision = solution[:-1] @ np.exp(-GAMMA * squares) + solution[-1]
    own = kernel @ solution[:-1] + solution[-1]
    nearest = np.sqrt(squares[relevant & (own >= min(SURE, np.median(own[relevant])))].min(axis=0))
    return np.where(decision > 0, 1 + 1 / (1 + nearest), 1 / (1 + np.abs(decision))) / 2
