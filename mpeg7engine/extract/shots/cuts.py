"""Hard cuts: a change from one frame to the next that neither motion nor a flash explains."""

from collections.abc import Iterable, Iterator, Sequence

from mpeg7engine.extract.decode.picture import Picture
from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots.likeness import difference, extent, unlikeness
from mpeg7engine.extract.shots.nearby import Nearby, Transition, sliding

REACH = 0.35  # seconds; a flash is over by then

_LEAST_CHANGE = 5.0  # levels; noise and compression stay below it
_LEAST_JUMP = 1.3  # times the change in the calmer neighbouring frame
_CLEAR_JUMP = 3.0  # the same, needed when the two frames are not clearly two scenes
_REPEATED = 0.3  # share of the change; a frame that changes less may be a repeat, which hides the motion
_LONGEST_REPEAT = 0.17  # seconds, as when six pictures a second are stored at thirty
_LEAST_EXTENT = 0.4  # share of the picture; less is an object or a caption that appears
_LEAST_UNLIKENESS = 0.34
_CLEAR_UNLIKENESS = 0.48
_LEAST_RISE = 0.25  # in unlikeness, over what motion causes in the calmer neighbouring frame
_SUSTAINED = 0.12  # with two frames in a row within this unlikeness of it, a fast pan starts or stops here
_RETURN = 0.45  # frames either side of a flash differ by less than this share of the flash
_SAME_SCENE = 0.3  # or are less unlike than this, however the scene has moved


def with_cuts(samples: Iterable[Sample]) -> Iterator[tuple[Sample, Transition | None]]:
    for near in sliding(((each, None) for each in samples), REACH):
        sample = near.samples[near.at]
        yield sample, Transition("cut") if sample.change >= _LEAST_CHANGE and _is_cut(near) else None


def closest(near: Nearby, earlier: Sequence[int], later: Sequence[int]) -> tuple[Picture, Picture]:
    """The earlier and the later sketch that differ least."""
    pairs = ((near.samples[one].sketch, near.samples[other].sketch) for one in earlier for other in later)
    return min(pairs, key=lambda pair: difference(*pair))


def returns(near: Nearby, earlier: range, later: range, change: float) -> bool:
    """Whether a change is undone: a later frame shows an earlier one's scene again, as after a flash."""
    pair = closest(near, earlier, later)
    return difference(*pair) < _RETURN * change or unlikeness(*pair) < _SAME_SCENE


def _is_cut(near: Nearby) -> bool:
    samples, at = near.samples, near.at
    around = near.within(REACH)
    sides = (range(at - 1, around.start, -1), range(at + 1, around.stop))
    neighbours = [_next_moving(near, side) for side in sides if side]
    calm = min(neighbours, key=lambda each: samples[each].change, default=None)
    motion = 0.0 if calm is None else samples[calm].change
    if samples[at].change < _LEAST_JUMP * motion:
        return False
    before, after = samples[at - 1].sketch, samples[at].sketch
    least = _LEAST_UNLIKENESS if samples[at].change >= _CLEAR_JUMP * motion else _CLEAR_UNLIKENESS
    unlike = unlikeness(before, after, least)
    if unlike < least or extent(before, after) < _LEAST_EXTENT:
        return False
    if calm is not None and unlike - _unlikeness_at(near, calm) < _LEAST_RISE:
        return False
    for side in sides:
        if len(side) > 1 and all(unlike - _unlikeness_at(near, each) < _SUSTAINED for each in side[:2]):
            return False
    return not returns(near, range(min(around.start, at - 1), at), range(at, around.stop), samples[at].change)


def _unlikeness_at(near: Nearby, at: int) -> float:
    return unlikeness(near.samples[at - 1].sketch, near.samples[at].sketch)


def _next_moving(near: Nearby, side: range) -> int:
    """The nearest frame on one side that is no repeat, or the nearest of all where the picture is still."""
    least, close = _REPEATED * near.samples[near.at].change, near.within(_LONGEST_REPEAT)
    return next((each for each in side if each in close and near.samples[each].change > least), side[0])
