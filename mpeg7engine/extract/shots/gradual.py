"""Dissolves, fades and wipes.

In all three, each pixel goes straight from its value in one scene to its value in another. Motion that
replaces the scene as thoroughly sends pixels up and down on the way.
"""

from collections.abc import Iterator

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots import cuts, dips
from mpeg7engine.extract.shots.likeness import detail, difference, extent, unexplained, unlikeness
from mpeg7engine.extract.shots.nearby import Judged, Nearby, Transition, sliding

_HALVES = (0.125, 0.25, 0.5, 1.0)  # seconds either side of the middle, for transitions of any usual length
_CLEAR = 0.1  # seconds; a cut this close to a transition is its last or first step
REACH = max(_HALVES[-1] + _CLEAR, dips.REACH)

_LEAST_DIFFERENCE = 12.0  # levels between the two ends
_LEAST_BALANCE = 0.35  # share of the way that the middle frame has come, and has still to go
_LEAST_EXTENT = 0.8  # share of the picture; less is something that passes close to the camera
_LEAST_UNLIKENESS = 0.4
_TWO_SCENES = 0.7  # unlikeness beyond this is no further evidence
# Straightness is 1 at best and about 0.65 in motion. Lost detail and unlike ends make up for some motion.
_DIP_WEIGHT = 0.3
_UNLIKENESS_WEIGHT = 0.35
_LENGTH_COST = 0.08  # for each second of reach: the longer the span, the more likely a chance likeness
_LEAST_STRENGTH = 1.06
# The last test, too slow for every frame: change that optical flow does not explain adds to the strength.
_UNEXPLAINED_WEIGHT = 0.5
_LEAST_CONFIRMED = 1.44
_SURE = 1.28  # strength that needs no such test; flow finds nothing to hold in the dark of a fade
_FLOW_STEPS = 12  # over a transition


def with_gradual(stream: Judged) -> Iterator[tuple[Sample, Transition | None]]:
    """To the cuts, adds dips and the best transition, if any, that has its middle at each other sample."""
    for near in sliding(stream, REACH):
        best = dips.dip(near) or near.transitions[near.at]
        if best is None:
            for half in _HALVES:
                best = _transition(near, half, _LEAST_STRENGTH if best is None else best.strength) or best
        yield near.samples[near.at], best


def confirmed(near: Nearby, transition: Transition) -> bool:
    """False for a camera move, or for something that passes close by, that looked like a transition."""
    if transition.strength >= _SURE:
        return True
    span = [near.samples[each] for each in near.within(transition.reach)]
    steps = sorted({round(step * (len(span) - 1) / _FLOW_STEPS) for step in range(_FLOW_STEPS + 1)})
    left = unexplained([span[each].sketch for each in steps])
    return transition.strength + _UNEXPLAINED_WEIGHT * left >= _LEAST_CONFIRMED


def _transition(near: Nearby, half: float, least: float) -> Transition | None:
    span = near.within(half)
    first, stop = span.start, span.stop
    start, middle, end = (
        near.samples[first].sketch,
        near.samples[near.at].sketch,
        near.samples[stop - 1].sketch,
    )
    across = difference(start, end)
    if across < _LEAST_DIFFERENCE:
        return None
    come, left = difference(start, middle), difference(middle, end)
    if min(come, left) < _LEAST_BALANCE * (come + left):
        return None
    strength = across / (come + left) - _LENGTH_COST * half
    if strength + _DIP_WEIGHT / 2 + _UNLIKENESS_WEIGHT * _TWO_SCENES < least:
        return None
    clear = near.within(half + _CLEAR)
    if any(near.transitions[clear.start + 1 : clear.stop]):
        return None
    kept = 2 * detail(middle) / (detail(start) + detail(end))
    strength += _DIP_WEIGHT * min(max(1 - kept, 0), 0.5)
    needed = max((least - strength) / _UNLIKENESS_WEIGHT, _LEAST_UNLIKENESS)
    if needed > _TWO_SCENES:
        return None
    unlike = unlikeness(start, end, needed, drifting=True)
    strength += _UNLIKENESS_WEIGHT * min(unlike, _TWO_SCENES)
    if unlike < needed or extent(start, end) < _LEAST_EXTENT:
        return None
    around = near.within(min(half + cuts.REACH, REACH))
    if cuts.returns(near, range(around.start, first + 1), range(stop - 1, around.stop), across):
        return None
    return Transition("gradual", strength, half)
