"""From a collection's measures to the ranges of its words.

Fuzzy C-means finds two to seven clusters. Neighbouring clusters are then grouped into the descriptor's
three words; with two clusters, the middle word is the stretch that they share.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.errors import Mpeg7Error
from mpeg7engine.ontology.cmeans import best_partition
from mpeg7engine.ontology.measures import column_of
from mpeg7engine.ontology.ranges import CLUSTERS, LARGEST, Fit, Ranges
from mpeg7engine.ontology.words import FUZZY
from mpeg7engine.table import Columns, Rows

Floats = NDArray[np.float64]

FEWEST_OBJECTS = 20  # fewer leave a word to two or three objects
FEWEST_VALUES = 3  # distinct ones: one for each word
SUMMARY = 1000  # evenly spaced quantiles stand for the values, so that clustering takes constant time
TAIL = 0.02  # the share at each end that is pulled in, so that outliers cannot claim a cluster
LARGEST_TIE = 0.25  # the share that one value may count for; the others must still be told apart
END_SHARE = (0.17, 0.42)  # the least and most of the objects that lie beyond an outer word's border
DIGITS = 6  # significant; as many as the float32 columns hold
SMALLEST_STEP = 1e-4  # between knots, as a share of their value; far above the rounding to `DIGITS`

# These spread over orders of magnitude, so they are clustered as log(value + floor). Differences well
# under the floor, which is in the descriptor's unit, are noise.
LOG_FLOORS = {"size": 1e-4, "shape": 0.01, "speed": 0.01, "x speed": 0.01, "y speed": 0.01}

# Left is a part of the picture, whatever a collection holds: a fit moves these knots only a little.
THIRDS = np.array([0.05, 0.22, 0.38, 0.5, 0.62, 0.78, 0.95])
LEEWAY = 0.04  # of the picture
# Likewise nobody calls a thing round past the first of these eccentricities, and all call it oblong past
# the second. A fit goes beyond them only so that no word is left nearly empty.
SHAPE_BORDERS = (1.45, 1.9)


class TooFewObjectsError(Mpeg7Error):
    """No descriptor has enough values to fit."""


def fit_ranges(columns: Columns, rows: Rows, before: Ranges, clusters: range = CLUSTERS) -> Ranges:
    """A descriptor that too few of these objects have keeps its fit from `before`."""
    fits = [fit_descriptor(name, columns[column_of(name)][rows], clusters) for name in FUZZY]
    if not any(fits):
        raise TooFewObjectsError(
            f"Too few objects to fit the ontology: it needs at least {FEWEST_OBJECTS} that differ in size, "
            f"shape, texture, place or speed, and this library has {len(rows)} in all. "
            "Index more video first. The ranges are unchanged."
        )
    return Ranges(tuple(new or old for new, old in zip(fits, before.fits, strict=True)))


def fit_descriptor(name: str, values: NDArray[np.floating], clusters: range = CLUSTERS) -> Fit | None:
    """None when there are too few values. Unknown ones, and the speed of background, are left out."""
    usable = values[(values >= 0) & (values < LARGEST / 2)]
    distinct, counts = np.unique(usable, return_counts=True)
    if len(usable) < FEWEST_OBJECTS or len(distinct) < FEWEST_VALUES:
        return None
    to_axis, to_unit = _axis(name)
    summary = _summary(to_axis(distinct.astype(np.float64)), counts)
    found = best_partition(summary, clusters, len(usable))
    borders = _borders(summary, found.centres)
    if name == "shape":
        borders = _lowered(summary, borders, to_axis(np.array(SHAPE_BORDERS)))
    knots = to_unit(_knots(summary, borders))
    if name.endswith("position"):
        knots = knots.clip(THIRDS - LEEWAY, THIRDS + LEEWAY)
    for place in range(1, len(knots)):
        knots[place] = max(knots[place], knots[place - 1] * (1 + SMALLEST_STEP), knots[place - 1] + 1e-8)
    return Fit(name, len(usable), round(found.entropy, DIGITS), _short(to_unit(found.centres)), _short(knots))


def _axis(name: str) -> tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]:
    """To the axis on which a descriptor is clustered, and back."""
    if name not in LOG_FLOORS:
        return np.copy, np.copy
    floor = LOG_FLOORS[name]
    return lambda values: np.log(values + floor), lambda places: (np.exp(places) - floor).clip(0)


def _summary(distinct: Floats, counts: NDArray[np.intp]) -> Floats:
    """Rising quantiles. Each value is spread toward its neighbours, as if it had not been quantised."""
    weights = counts.astype(np.float64)
    for _ in range(8):  # capping one tie raises the share of the next
        weights = np.minimum(weights, weights.sum() * max(LARGEST_TIE, 1 / len(weights)))
    ranks = (weights.cumsum() - weights / 2) / weights.sum()
    places: Floats = ((np.arange(SUMMARY) + 0.5) / SUMMARY).clip(TAIL, 1 - TAIL)
    return np.interp(places, ranks, distinct)


def _borders(summary: Floats, centres: Floats) -> tuple[float, float]:
    """Where the low word ends and the high word begins."""
    if len(centres) == 2:  # where each cluster's membership has fallen to 0.8
        low, high = centres[0] + np.diff(centres) * (1 / 3, 2 / 3)
    else:  # the two borders between clusters that share the objects most evenly

        def unevenness(pair: tuple[float, ...]) -> float:
            return float(np.diff([0, *summary.searchsorted(pair), SUMMARY]).std())

        low, high = min(combinations((centres[:-1] + centres[1:]) / 2, 2), key=unevenness)
    least, most = END_SHARE
    lows, highs = np.quantile(summary, [(least, most), (1 - most, 1 - least)])
    return float(np.clip(low, *lows)), float(np.clip(high, *highs))


def _lowered(summary: Floats, borders: tuple[float, float], highest: Floats) -> tuple[float, float]:
    least = END_SHARE[0]
    low = max(min(borders[0], highest[0]), np.quantile(summary, least))
    leaving_a_middle = np.quantile(summary, min(1, summary.searchsorted(low) / SUMMARY + least))
    return float(low), float(max(min(borders[1], highest[1]), leaving_a_middle))


def _knots(summary: Floats, borders: tuple[float, float]) -> Floats:
    low, high = summary.searchsorted(borders) / SUMMARY
    typical = np.quantile(summary, [low / 2, (low + high) / 2, (high + 1) / 2])
    return np.array([summary[0], typical[0], borders[0], typical[1], borders[1], typical[2], summary[-1]])


def _short(values: Floats) -> tuple[float, ...]:
    return tuple(round(float(f"{value:.{DIGITS}g}"), 10) for value in values)
