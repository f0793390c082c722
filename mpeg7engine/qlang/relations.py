"""Temporal and spatial relations between pairs of objects, on arrays (or scalars) that broadcast.

Spans are (start, end) in seconds. A place is any mapping with the mean centre `x`, `y` and the mean box
`left`, `top`, `right`, `bottom`, as `ontology.measures.measure` gives them; NaN is unknown.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ALLEN = (
    "before", "meets", "overlaps", "starts", "during", "finishes", "equals",
    "finished by", "contains", "started by", "overlapped by", "met by", "after",
)  # fmt: skip  # the converse of ALLEN[i] is ALLEN[-1 - i]
TEMPORAL = (*ALLEN, "appears before", "appears after", "while")
_CONVERSE = {
    "after": "before",
    "met by": "meets",
    "overlapped by": "overlaps",
    "appears after": "appears before",
}
SPATIAL = ("left of", "right of", "above", "below", "near", "inside")

TOLERANCE = 0.1  # seconds: a tracker finds and loses an object two or three frames off
SHORT_SHARE = 0.25  # of the shorter span, at most: its start and end are never both "the same" moment
INSTANT = 0.0005  # seconds: rounding noise, under one frame at any rate
MARGIN = 0.02  # of the picture: a smaller difference in place is a mask's jitter
NEAR = 0.25  # of the picture, between centres: two walkers side by side, not two sides of a street

Flags = NDArray[np.bool_]
Span = Sequence[Any] | Mapping[Any, Any]  # item 0 is the start, item 1 the end
Place = Mapping[str, Any]

# How the starts compare and how the ends do (earlier, the same, later), for spans that share time.
_ENDS = {
    "overlaps": (-1, -1), "finished by": (-1, 0), "contains": (-1, 1),
    "starts": (0, -1), "equals": (0, 0), "started by": (0, 1),
    "during": (1, -1), "finishes": (1, 0),
}  # fmt: skip


def allen(a: Span, b: Span) -> NDArray[np.int8]:
    """The index in `ALLEN` of the one relation that holds from `a` to `b`."""
    return np.asarray(sum(temporal(name, a, b) * np.int8(index) for index, name in enumerate(ALLEN)))


def temporal(name: str, a: Span, b: Span) -> Flags:
    """Moments within the tolerance count as the same, except that any real gap makes `before`.

    Whoever asks for one thing before another also wants the pair that is a frame apart.
    """
    if name in _CONVERSE:
        return temporal(_CONVERSE[name], b, a)
    if name == "before":
        return np.asarray(np.subtract(b[0], a[1]) > INSTANT)
    a, b = (a[0], a[1]), (b[0], b[1])
    if name == "while":
        shared = -gap(a, b)
        return np.asarray((shared > INSTANT) | (shared >= _shorter(a, b)))  # a still lasts no time
    tolerance = _tolerance(a, b)
    if name == "appears before":
        return _sign_is(-1, a[0], b[0], tolerance)
    starts, ends = _ENDS["overlaps" if name == "meets" else name]
    holds = _sign_is(starts, a[0], b[0], tolerance) & _sign_is(ends, a[1], b[1], tolerance)
    if name in ("meets", "overlaps"):
        shared = np.subtract(a[1], b[0])
        holds &= shared > tolerance if name == "overlaps" else (shared <= tolerance) & (shared >= -INSTANT)
    return holds


def _sign_is(sign: int, a: Any, b: Any, tolerance: NDArray[np.float64]) -> Flags:
    if sign:
        return np.asarray((np.subtract(a, b) if sign > 0 else np.subtract(b, a)) > tolerance)
    return np.asarray(np.abs(np.subtract(a, b)) <= tolerance)


def gap(a: Span, b: Span) -> NDArray[np.float64]:
    """Seconds from the end of the earlier span to the start of the later; negative when they overlap."""
    return np.asarray(np.maximum(a[0], b[0]) - np.minimum(a[1], b[1]))


def leads(name: str, a: Place, b: Place) -> list[Any]:
    """By how much a spatial relation holds: it does where every one of these is positive."""
    if name in ("left of", "above"):
        axis = "x" if name == "left of" else "y"
        return [b[axis] - a[axis] - MARGIN]
    if name in ("right of", "below"):
        return leads("left of" if name == "right of" else "above", b, a)
    if name == "near":
        return [NEAR**2 - (a["x"] - b["x"]) ** 2 - (a["y"] - b["y"]) ** 2]
    gaps = [a["left"] - b["left"], a["top"] - b["top"], b["right"] - a["right"], b["bottom"] - a["bottom"]]
    return [*(each + MARGIN for each in gaps), sum(gaps) - MARGIN]  # inside: enclosed, and smaller


def spatial_lead(name: str, a: Place, b: Place) -> NDArray[Any]:
    """Positive where the relation holds, NaN where a place is unknown."""
    least, *others = leads(name, a, b)
    for other in others:
        least = np.minimum(least, other)
    return np.asarray(least)


def spatial(name: str, a: Place, b: Place) -> Flags:
    """Where the relation is known to hold."""
    return spatial_lead(name, a, b) > 0


def _shorter(a: Span, b: Span) -> NDArray[np.float64]:
    return np.asarray(np.minimum(np.subtract(a[1], a[0]), np.subtract(b[1], b[0])))


def _tolerance(a: Span, b: Span) -> NDArray[np.float64]:
    return np.asarray(np.clip(SHORT_SHARE * _shorter(a, b), INSTANT, TOLERANCE + INSTANT))
