"""Fuzzy C-means on one axis, with the number of clusters chosen by normalised partition entropy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_ROUNDS = 300  # a few dozen are usual
SETTLED = 1e-6  # of the values' extent: centres that move less have converged


@dataclass(frozen=True)
class Partition:
    centres: Floats  # rising
    entropy: float


def memberships(values: Floats, centres: Floats) -> Floats:
    """A row for each cluster. With the usual fuzzifier of 2, membership falls with squared distance."""
    nearness = 1 / np.maximum((values - centres[:, None]) ** 2, 1e-30)
    shares: Floats = nearness / nearness.sum(axis=0)
    return shares


def partition(values: Floats, clusters: int, population: int) -> Partition:
    """`values` stand for `population` values, which must be more than `clusters`."""
    # Half way between even shares and even spacing: no chance is involved, and no two centres coincide.
    places = (np.arange(clusters) + 0.5) / clusters
    extent = np.ptp(values)
    centres = (np.quantile(values, places) + values.min() + places * extent) / 2
    for _ in range(MOST_ROUNDS):
        weights = memberships(values, centres) ** 2
        centres, before = (weights * values).sum(axis=1) / weights.sum(axis=1), centres
        if np.abs(centres - before).max() <= SETTLED * extent:
            break
    shares = memberships(values, centres)
    entropy = -(shares * np.log(shares)).sum() / len(values)
    return Partition(np.sort(centres), float(entropy / (1 - clusters / population)))


def best_partition(values: Floats, choices: range, population: int) -> Partition:
    return min((partition(values, k, population) for k in choices), key=lambda each: each.entropy)
