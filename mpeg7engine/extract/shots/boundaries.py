"""Where takes begin: one place for each cut or transition.

Every decision looks only at the `REACH` around a frame, so it is the same wherever decoding began.
"""

from collections.abc import Iterable, Iterator

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots import cuts, gradual
from mpeg7engine.extract.shots.likeness import is_blank
from mpeg7engine.extract.shots.nearby import Nearby, Transition, sliding

_APART = 1.25  # seconds; transitions further apart than this are never taken for one
_SHORTEST_BETWEEN = 0.6  # seconds; a gradual transition this soon after another's end is more of the same
_MIXED_FRAME = 0.1  # seconds; a single frame this brief between two cuts mixes both takes

REACH = cuts.REACH + gradual.REACH + _APART  # seconds; must stay within `limits.CONTEXT`


def marked(samples: Iterable[Sample]) -> Iterator[tuple[Sample, bool]]:
    """Each sample, and whether a take begins with it."""
    for near in sliding(gradual.with_gradual(cuts.with_cuts(samples)), _APART):
        own = near.transitions[near.at]
        yield near.samples[near.at], own is not None and _stands(near, own)


def _stands(near: Nearby, own: Transition) -> bool:
    time, around = near.times[near.at], near.within(_APART)
    for side in (range(near.at - 1, around.start - 1, -1), range(near.at + 1, around.stop)):
        for at in side:
            other = near.transitions[at]
            if other is None:
                continue
            if _outranks(other, own, near.times[at] - time, at == near.at + 1):
                return False
            if other.kind == "cut" and own.kind == "gradual":
                break
    return own.kind != "gradual" or (not _opens_or_closes(near) and gradual.confirmed(near, own))


def _outranks(other: Transition, own: Transition, later_by: float, next_frame: bool) -> bool:
    if own.kind == "gradual":
        close = abs(later_by) <= own.reach + max(other.reach, _SHORTEST_BETWEEN)
        return other.kind == "dip" or (close and (other.strength, -later_by) > (own.strength, 0))
    if own.kind == "cut" and other.kind == "cut":
        return next_frame and later_by < _MIXED_FRAME
    return own.kind == "cut" and other.kind == "dip" and abs(later_by) < other.reach


def _opens_or_closes(near: Nearby) -> bool:
    """Whether this is the video's fade in or out. The window is short of its reach only at the two ends."""
    time = near.times[near.at]
    return any(abs(near.times[at] - time) < _APART and is_blank(near.samples[at].sketch) for at in (0, -1))
