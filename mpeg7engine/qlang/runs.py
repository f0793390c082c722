"""Array operations on runs: stretches of an array that belong to one shot, or to one object."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.table import Rows

CHUNK = 1 << 16  # pairs tested at a time, so that the working arrays stay in the processor's cache


def spread(low: NDArray[Any], high: NDArray[Any]) -> tuple[Rows, Rows]:
    """Every (i, j) with `low[i] <= j < high[i]`, in order."""
    counts = np.maximum(high - low, 0)
    owners = np.arange(len(counts)).repeat(counts)
    members = (low - (counts.cumsum() - counts)).take(owners)
    members += np.arange(len(owners))
    return owners, members


def chunks(counts: NDArray[Any], size: int = CHUNK) -> Iterator[slice]:
    """Slices whose counts add up to about `size`."""
    totals = counts.cumsum()
    first = 0
    while first < len(totals):
        last = max(first + 1, int(totals.searchsorted(totals[first] - counts[first] + size, "right")))
        yield slice(first, last)
        first = last


def run_starts(keys: NDArray[Any]) -> Rows:
    changes = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:])
    return changes.nonzero()[0]


def best_of_runs(keys: NDArray[Any], values: NDArray[Any]) -> Rows:
    """In each run of equal keys, which rise, the position of the first highest value."""
    if not len(keys):
        return np.empty(0, np.intp)
    keys = keys - keys[0]
    highest = np.full(keys[-1] + 1, -np.inf, values.dtype)
    np.maximum.at(highest, keys, values)
    tops = (values == highest.take(keys)).nonzero()[0]
    return np.asarray(tops.take(run_starts(keys.take(tops))))


def top_of_runs(keys: NDArray[Any], values: NDArray[Any], width: int, crowd: int = 0) -> Rows:
    """The positions, in order, of each run's `width` highest values. A run of at most `crowd` stays whole."""
    if width == 1 and not crowd:
        return best_of_runs(keys, values)
    starts = run_starts(keys)
    counts = np.diff(starts, append=len(keys))
    long = counts > max(width, crowd)
    kept = np.ones(len(keys), bool)
    runs, members = spread(starts[long], (starts + counts)[long])
    ordered = members[np.lexsort((-values[members], runs))]
    kept[ordered[members - starts[long][runs] >= width]] = False
    return kept.nonzero()[0]
