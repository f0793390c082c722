"""Where takes begin: one place for each cut or transition.

Every decision looks only at the `CONTEXT` around a frame, so it is the same wherever decoding began.
"""

from collections.abc import Iterable, Iterator

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots import cuts, gradual
from mpeg7engine.extract.shots.nearby import Nearby, Transition, sliding

_REACH = 1.25  # seconds; gradual transitions closer than this are one
_BRIEF_BLANK = 0.5  # seconds; a blank picture held for less is part of a transition, not a shot

CONTEXT = cuts.REACH + gradual.REACH + _REACH + 0.3  # seconds, with room for frames that are not decoded


def marked(samples: Iterable[Sample]) -> Iterator[tuple[Sample, bool]]:
    """Each sample, and whether a take begins with it."""
    for near in sliding(gradual.with_gradual(cuts.with_cuts(samples)), _REACH):
        own = near.transitions[near.at]
        yield near.samples[near.at], own is not None and _stands(near, own)


def _stands(near: Nearby, own: Transition) -> bool:
    time, around = near.times[near.at], near.within(_REACH)
    opens = own.from_blank and time - near.times[0] < min(own.reach + _BRIEF_BLANK, _REACH)
    closes = own.to_blank and near.times[-1] - time < min(own.reach + _BRIEF_BLANK, _REACH)
    if own.reach and (opens or closes):  # a video that fades in or out
        return False
    for side in (range(near.at - 1, around.start - 1, -1), range(near.at + 1, around.stop)):
        for at in side:
            other = near.transitions[at]
            if other is None:
                continue
            if _outranks(other, own, near.times[at] - time, abs(at - near.at)):
                return False
            if not other.reach:
                break
    return True


def _outranks(other: Transition, own: Transition, later_by: float, samples_apart: int) -> bool:
    earlier, later = (own, other) if later_by > 0 else (other, own)
    if earlier.to_blank and later.from_blank and abs(later_by) < own.reach + other.reach + _BRIEF_BLANK:
        return other is earlier
    if own.reach and other.reach:
        return (other.strength, -later_by) > (own.strength, 0)
    # Two cuts in a row have a frame between them that mixes both takes.
    return not own.reach and not other.reach and samples_apart == 1 and 0 < later_by < cuts.REACH
