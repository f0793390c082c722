"""How well a word describes each object: a curve of straight pieces over one column."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.ontology.measures import STANDING, column_of
from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.ontology.words import BARE, COLORS, DESCRIPTORS, typed
from mpeg7engine.table import Columns, Rows

# A word holds at or above this membership. Neighbours cross at a half, so near their border both hold.
# Exact in float32, so that no comparison depends on precision.
HOLDS = 0.375

# The memberships of the low, middle and high word at a fit's knots.
AT_KNOTS = ((1, 0.8, 0.5, 0, 0, 0, 0), (0, 0, 0.5, 1, 0.5, 0, 0), (0, 0, 0, 0, 0.5, 0.8, 1))

# A hedge maps memberships to memberships. `very` holds from the word's typical value outward; `slightly`
# reaches further than the word, and is best at its fringe.
HEDGED = {"very": ((0, 0.5, 0.8, 1), (0, 0, HOLDS, 1)), "slightly": ((0, 0.5, 1), (0, 1, 0.5))}

# The share of an object at which a colour names it. A red car is mostly windows, tyres and shadow, so a
# striking colour needs little. The others come with shade, or with the ground that a mask takes in.
NAMING_SHARE = (
    dict.fromkeys(("red", "orange", "yellow", "purple"), 0.2)
    | dict.fromkeys(("blue", "pink"), 0.25)
    | dict.fromkeys(("green", "brown", "white"), 0.3)
    | dict.fromkeys(("black", "gray"), 0.35)
)

BLOCK = 32768  # values graded at a time, so that the passes over them stay in the processor's cache
_UNDER = np.nextafter(np.float32(HOLDS), np.float32(0))


@dataclass(frozen=True, slots=True)
class Curve:
    """Level beyond its ends. The word holds from `low` to `high`, both included; either may be infinite."""

    column: str
    values: tuple[float, ...]
    memberships: tuple[float, ...]
    low: float
    high: float


def curve_of(ranges: Ranges, descriptor: str, word: str, hedge: str | None = None) -> Curve:
    return _curve(ranges[descriptor].knots if DESCRIPTORS[descriptor].fuzzy else (), descriptor, word, hedge)


@lru_cache(maxsize=1024)
def _curve(knots: tuple[float, ...], descriptor: str, word: str, hedge: str | None) -> Curve:
    place = DESCRIPTORS[descriptor].words.index(word)
    points: list[tuple[float, float]]
    if knots:
        points = list(zip(knots, AT_KNOTS[place], strict=True))
    elif descriptor == "color":
        points = [(0, 0), (NAMING_SHARE[word], HOLDS), (1, 1)]
    elif descriptor == "kind":
        points = [(place - 1, 0), (place, 1), (place + 1, 0)]
    else:
        points = [(0, 0), (1, 1)] if place else [(-1, 1), (0, 0)]
    if hedge:
        before, after = HEDGED[hedge]
        for level in before:
            points = _with_crossings(points, level)
        points = [(value, float(np.interp(grade, before, after))) for value, grade in points]
    if word == "slow":
        points = [(STANDING, 0), (STANDING / 2, points[0][1]), *points]
    points = _with_crossings(points, HOLDS)
    holding = [float(np.float32(value)) for value, grade in points if grade >= HOLDS]
    values, grades = zip(*points, strict=True)
    low = -math.inf if grades[0] >= HOLDS else holding[0]
    high = math.inf if grades[-1] >= HOLDS else holding[-1]
    return Curve(column_of(descriptor, word), values, grades, low, high)


def _with_crossings(points: list[tuple[float, float]], level: float) -> list[tuple[float, float]]:
    """The same curve, with a point wherever it passes through a membership."""
    crossings = [
        (a + (b - a) * (level - at_a) / (at_b - at_a), level)
        for (a, at_a), (b, at_b) in pairwise(points)
        if min(at_a, at_b) < level < max(at_a, at_b)
    ]
    return sorted(points + crossings)


def _values(columns: Columns, rows: Rows | None, column: str) -> NDArray[Any]:
    values = np.asarray(columns[column])
    return values if rows is None else values[rows]


def _inside(curve: Curve, values: NDArray[Any]) -> NDArray[np.bool_]:
    if curve.high == math.inf:
        return values >= curve.low
    return (values >= curve.low) & (values <= curve.high)


def holds(
    ranges: Ranges, columns: Columns, rows: Rows | None, descriptor: str, word: str, hedge: str | None = None
) -> NDArray[np.bool_]:
    """Exactly `membership(...) >= HOLDS`, by two comparisons. False where the value is unknown."""
    curve = curve_of(ranges, descriptor, word, hedge)
    return _inside(curve, _values(columns, rows, curve.column))


def unknown(columns: Columns, rows: Rows | None, descriptor: str) -> NDArray[np.bool_]:
    """Where neither a word of this descriptor nor its negation holds."""
    values = _values(columns, rows, column_of(descriptor, COLORS[0]))
    unjudged: NDArray[np.bool_] = np.isnan(values)
    return unjudged


def membership(
    ranges: Ranges, columns: Columns, rows: Rows | None, descriptor: str, word: str, hedge: str | None = None
) -> NDArray[np.float32]:
    """0..1 for the given rows, or for all; NaN where the value is unknown."""
    curve = curve_of(ranges, descriptor, word, hedge)
    values = _values(columns, rows, curve.column)
    grades = np.empty(len(values), np.float32)
    for first in range(0, len(values), BLOCK):
        block = slice(first, first + BLOCK)
        _grade(curve, values[block].astype(np.float32, copy=False), grades[block])
    return grades


def _grade(curve: Curve, values: NDArray[np.float32], grades: NDArray[np.float32]) -> None:
    """A sum of ramps, which has no branches and so is several times faster than `np.interp`."""
    grades[:] = curve.memberships[0]
    for (a, at_a), (b, at_b) in pairwise(zip(curve.values, curve.memberships, strict=True)):
        if at_a != at_b:
            ramp = values.clip(a, b)
            ramp -= a
            ramp *= (at_b - at_a) / (b - a)
            grades += ramp
    inside = _inside(curve, values).astype(np.float32)  # rounding must not contradict `holds`
    np.maximum(grades, inside * HOLDS, out=grades)
    np.minimum(grades, np.minimum(inside + _UNDER, 1), out=grades)


def _vocabulary() -> Iterator[tuple[str, str]]:
    """Every word with its descriptor; those that stand alone come first."""
    pairs = [(name, word) for name, each in DESCRIPTORS.items() for word in each.words]
    yield from sorted(pairs, key=lambda pair: BARE.get(pair[1]) != pair[0])


_WORDS = tuple(_vocabulary())
_TYPED = tuple(typed(*pair) for pair in _WORDS)


@lru_cache(maxsize=16)
def _bounds(ranges: Ranges) -> tuple[list[str], NDArray[np.float32], NDArray[np.float32]]:
    curves = [curve_of(ranges, *pair) for pair in _WORDS]
    low, high = np.array([(curve.low, curve.high) for curve in curves], np.float32).T
    return [curve.column for curve in curves], low[:, None], high[:, None]


@lru_cache(maxsize=65536)
def _spelled(bits: int) -> tuple[str, ...]:
    return tuple(word for place, word in enumerate(_TYPED) if bits >> place & 1)


def words_of(ranges: Ranges, columns: Columns, rows: Rows) -> list[tuple[str, ...]]:
    """Every word that holds for each object, as it is typed: `red`, `size: medium`."""
    names, low, high = _bounds(ranges)
    bits = (1 << np.arange(len(names), dtype=np.int64))[:, None]
    words: list[tuple[str, ...]] = []
    for first in range(0, len(rows), BLOCK):
        taken = {name: _values(columns, rows[first : first + BLOCK], name) for name in set(names)}
        values = np.array([taken[name] for name in names], np.float32)
        words += map(_spelled, (((values >= low) & (values <= high)) * bits).sum(axis=0).tolist())
    return words
