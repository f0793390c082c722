"""Fades through black or white. The next take begins where the picture is emptiest."""

from mpeg7engine.extract.shots import cuts
from mpeg7engine.extract.shots.likeness import contrast, is_blank, unlikeness
from mpeg7engine.extract.shots.nearby import Nearby, Transition

REACH = 1.0  # seconds in which the picture has to come back, on either side
_LEAST_RETURN = 3.0  # times the contrast at the bottom
_LEAST_CONTRAST = 15.0  # levels, on either side; a dark night's flicker has less
_CLEAR = 0.7  # share of its side's contrast that a frame needs to show which scene it is
_SAME_SCENE = 0.5  # unlikeness; generous, since the scene moves on during a flash
_OWN_CUTS = 0.5  # seconds; cuts this close are the steps of a fast fade


def dip(near: Nearby) -> Transition | None:
    at = near.at
    if not is_blank(near.samples[at].sketch):
        return None
    around = near.within(REACH)
    levels = {each: round(contrast(near.samples[each].sketch)) for each in around}
    if min(levels, key=lambda each: levels[each]) != at:
        return None
    sides = (range(around.start, at), range(at + 1, around.stop))
    peaks = [max((levels[each] for each in side), default=0) for side in sides]
    if min(peaks) < max(_LEAST_CONTRAST, _LEAST_RETURN * levels[at]):
        return None
    flash = near.within(cuts.REACH)
    earlier, later = (
        [each for each in side if each in flash and levels[each] >= _CLEAR * peak]
        for side, peak in zip(sides, peaks, strict=True)
    )
    if earlier and later and unlikeness(*cuts.closest(near, earlier, later)) < _SAME_SCENE:
        return None  # a flash
    return Transition("dip", reach=_OWN_CUTS)
