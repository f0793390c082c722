"""The smallest Gaussian mixture that holds positives within one deviation and negatives beyond two.

A component is round: a weighted mean of positives and one deviation, both in its facet's own distance.
Two or three examples could not fix a covariance, and the paper's distances have no axes to lay one on.
Distances here are in units of the facet's usual spread within one kind of object.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# From the means that these weights (components, positives) give, to the positives and then the negatives.
Measure = Callable[[Floats], Floats]

NARROWEST = 0.5  # usual spreads: a close negative must not shrink a component to a point
WIDEST = 1.0  # usual spreads: without a limit, one wide component would hold any set of positives
STRANGER = 2.4  # deviations from every component: a positive so far out is another sort of thing
LEAST_GAIN = 0.22  # deviations of misfit that one more component must mend, after the expansion factor
MOST_COMPONENTS = 8
DIMENSIONS = 8  # in which examples of one kind really vary; it sets how sharply EM assigns them
PRIOR_EXAMPLES = 2  # the usual spread counts as this many examples when EM estimates a deviation
MOST_STEPS = 20  # of EM, which mostly settles in three or four


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (components, positives); each row adds up to 1
    deviations: Floats
    members: NDArray[np.intp]  # each positive's component
    misfit: float  # by how many deviations examples lie on the wrong side of their limit


def smallest_mixture(measure: Measure, positives: int) -> Mixture:
    mixture = _settled(measure, np.ones((1, positives)))
    while mixture.misfit > 0 and (size := len(mixture.weights)) < min(positives, MOST_COMPONENTS):
        splits = [_split(measure, mixture, component) for component in range(size)]
        larger = min((_settled(measure, each) for each in splits), key=lambda each: each.misfit)
        expansion = 1 / size
        if len(larger.weights) <= size or (mixture.misfit - larger.misfit) * expansion < LEAST_GAIN:
            break
        mixture = larger
    return mixture


def _split(measure: Measure, mixture: Mixture, component: int) -> Floats:
    """Memberships with one component divided between two of its members that lie far apart."""
    count = len(mixture.members)
    inside = mixture.members == component

    def farthest(weights: Floats) -> Floats:
        alone: Floats = 1.0 * (
            np.arange(count) == np.argmax(inside * (1 + measure(weights[None])[0, :count]))
        )
        return alone

    one = farthest(mixture.weights[component])
    to_one, to_other = measure(np.stack([one, farthest(one)]))[:, :count]
    members = np.where(inside & (to_one < to_other), len(mixture.weights), mixture.members)
    shares: Floats = 1.0 * (members == np.unique(members)[:, None])
    return shares


def _settled(measure: Measure, shares: Floats) -> Mixture:
    """Expectation-maximisation from these memberships (components, positives)."""
    count = shares.shape[1]
    for _ in range(MOST_STEPS):
        sizes = shares.sum(axis=1, keepdims=True)
        squares = measure(shares / sizes)[:, :count] ** 2
        variances = ((shares * squares).sum(axis=1, keepdims=True) + PRIOR_EXAMPLES) / (
            sizes + PRIOR_EXAMPLES
        )
        likelihood = np.log(sizes) - DIMENSIONS / 2 * (squares / variances + np.log(variances))
        before, shares = shares, np.exp(likelihood - likelihood.max(axis=0))
        shares /= shares.sum(axis=0)
        shares = shares[np.unique(shares.argmax(axis=0))]  # a component that no example prefers goes
        if shares.shape == before.shape and np.abs(shares - before).max() < 0.01:
            break
    return _bounded(measure, shares)


def _bounded(measure: Measure, shares: Floats) -> Mixture:
    """Give each component the deviation that keeps negatives out, as far as its own positives allow."""
    members, weights = shares.argmax(axis=0), shares / shares.sum(axis=1, keepdims=True)
    to_positives, to_negatives = np.hsplit(measure(weights), [len(members)])
    reach = np.where(members == np.arange(len(weights))[:, None], to_positives, 0).max(axis=1)
    apart = (
        to_negatives >= 2 * np.maximum(reach, NARROWEST)[:, None]
    )  # no deviation would keep the others out
    room = to_negatives.min(axis=1, initial=np.inf, where=apart) / 2
    deviations = room.clip(max=WIDEST)
    positives, negatives = ((each / deviations[:, None]).min(axis=0) for each in (to_positives, to_negatives))
    # Means, so that many examples do not split for their number alone; but each stranger counts in full.
    misfit = (positives - 1).clip(0).mean() + (positives - STRANGER).clip(0).sum()
    misfit += (2 - negatives).clip(0).sum() / max(1, len(negatives))
    return Mixture(weights, deviations, members, float(misfit))
