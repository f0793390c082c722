"""Hard cuts: a change from one frame to the next that neither motion nor a flash explains."""

from collections.abc import Iterable, Iterator

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots.likeness import difference, extent, is_blank, unlikeness
from mpeg7engine.extract.shots.nearby import Nearby, Transition, sliding

REACH = 0.35  # seconds; a flash is over by then, and the motion around a frame is judged over as long

_LEAST_CHANGE = 5.0  # levels; noise and compression stay below it
_LEAST_JUMP = 1.5  # times the usual change around it
_LEAST_EXTENT = 0.4  # share of the picture; less is an object or a caption that appears
_LEAST_UNLIKENESS = 0.34
_LEAST_RISE = 0.25  # in unlikeness, over what the motion around it causes
_RETURN = 0.6  # frames either side of a flash are at most this share as unlike as the flash is


def with_cuts(samples: Iterable[Sample]) -> Iterator[tuple[Sample, Transition | None]]:
    for near in sliding(((each, None) for each in samples), REACH):
        sample = near.samples[near.at]
        yield sample, _cut(near) if sample.change >= _LEAST_CHANGE else None


def _cut(near: Nearby) -> Transition | None:
    samples, at = near.samples, near.at
    around = near.within(REACH)
    others = sorted((each for each in around if each not in (0, at)), key=lambda each: samples[each].change)
    if others and samples[at].change < _LEAST_JUMP * samples[others[len(others) // 2 - 1]].change:
        return None
    before, after = samples[at - 1].sketch, samples[at].sketch
    unlike = unlikeness(before, after)
    if unlike < _LEAST_UNLIKENESS or extent(before, after) < _LEAST_EXTENT:
        return None
    if len(others) > 2:
        # Not the busiest, which may be the next cut, nor the median, which may be a repeated frame.
        busy = others[len(others) * 2 // 3 - 1]
        if unlike - unlikeness(samples[busy - 1].sketch, samples[busy].sketch) < _LEAST_RISE:
            return None
    if returns(near, range(min(around.start, at - 1), at), range(at, around.stop), unlike):
        return None
    return Transition(unlike, from_blank=is_blank(before), to_blank=is_blank(after))


def returns(near: Nearby, earlier: range, later: range, unlike: float) -> bool:
    """Whether some later frame shows an earlier one's scene again, as after a flash."""
    pairs = ((near.samples[one].sketch, near.samples[other].sketch) for one in earlier for other in later)
    closest = min(pairs, key=lambda pair: difference(*pair))
    return unlikeness(*closest) < _RETURN * unlike
