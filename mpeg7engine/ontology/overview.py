"""The ontology as its users see it: every word, where it holds, and how much it holds for."""

import math
from dataclasses import dataclass

import numpy as np

from mpeg7engine.ontology.fuzzy import curve_of, holds, unknown
from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.ontology.words import ACTIVITY, DESCRIPTORS, INTENSITIES, Descriptor, typed
from mpeg7engine.table import Table


@dataclass(frozen=True, slots=True)
class WordRecord:
    word: str
    typed: str  # as it is written in a query
    low: float | None  # it holds from here; None when there is no bound
    high: float | None
    count: int  # of the objects that it holds for; of shots, for activity


@dataclass(frozen=True, slots=True)
class DescriptorRecord:
    descriptor: str
    unit: str
    mpeg7: str  # what it is measured from
    words: tuple[WordRecord, ...]
    unknown: int  # how many cannot be judged
    clusters: int | None = None  # the number that the fit chose; None for fixed words
    fitted_on: int | None = None  # how many objects
    shipped: bool | None = None  # the fit came with the program


def bounds_of(ranges: Ranges, descriptor: str, word: str) -> tuple[float | None, float | None]:
    """A word's range, in the shortest decimals that name its float32 bounds."""
    if descriptor == ACTIVITY.name:
        return INTENSITIES[word][0], INTENSITIES[word][-1]
    if descriptor == "kind":
        return None, None
    curve = curve_of(ranges, descriptor, word)
    low, high = (None if math.isinf(end) else float(str(np.float32(end))) for end in (curve.low, curve.high))
    return 0.0 if word == "slow" else low, high


def overview(ranges: Ranges, shipped: Ranges, table: Table) -> list[DescriptorRecord]:
    return [
        *(_of_objects(each, ranges, shipped, table) for each in DESCRIPTORS.values()),
        _activity(ranges, table),
    ]


def _of_objects(descriptor: Descriptor, ranges: Ranges, shipped: Ranges, table: Table) -> DescriptorRecord:
    name, live = descriptor.name, table.live_objects
    words = tuple(
        WordRecord(
            word,
            typed(name, word),
            *bounds_of(ranges, name, word),
            int(np.count_nonzero(holds(ranges, table.objects, None, name, word) & live)),
        )
        for word in descriptor.words
    )
    unjudged = int(np.count_nonzero(unknown(table.objects, None, name) & live))
    if descriptor.fuzzy:
        fit = ranges[name]
        return DescriptorRecord(
            name,
            descriptor.unit,
            descriptor.source,
            words,
            unjudged,
            len(fit.centres),
            fit.objects,
            fit == shipped[name],
        )
    return DescriptorRecord(name, descriptor.unit, descriptor.source, words, unjudged)


def _activity(ranges: Ranges, table: Table) -> DescriptorRecord:
    name = ACTIVITY.name
    shots = np.bincount(table.shots["intensity"][table.live_shots], minlength=6)
    words = tuple(
        WordRecord(word, typed(name, word), *bounds_of(ranges, name, word), int(shots[list(levels)].sum()))
        for word, levels in INTENSITIES.items()
    )
    return DescriptorRecord(name, ACTIVITY.unit, ACTIVITY.source, words, int(shots[0]))
