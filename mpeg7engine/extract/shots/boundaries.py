"""Where takes begin: one place for each cut or transition.

Every decision looks only at the `REACH` around a frame, so it is the same wherever decoding began.
"""

from collections.abc import Iterable, Iterator

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots import cuts, gradual
from mpeg7engine.extract.shots.likeness import contrast, is_blank
from mpeg7engine.extract.shots.nearby import Nearby, Transition, sliding

_APART = 1.25  # seconds; transitions further apart than this are never taken for one
_SHORTEST_BETWEEN = 0.6  # seconds; a gradual transition this soon after another's end is more of the same
_MIXED_FRAME = 0.1  # seconds; a single frame this brief between two cuts mixes both takes
_OPENING = 2.5  # seconds from a video's end in which it may fade in or out; within the reach
_FAINT = 0.6  # share of the contrast

REACH = cuts.REACH + gradual.REACH + _APART  # seconds; must stay within `limits.CONTEXT`


def marked(samples: Iterable[Sample]) -> Iterator[tuple[Sample, bool]]:
    """Each sample, and whether a take begins with it."""
    blank_ends: list[float] = []
    for near in sliding(gradual.with_gradual(cuts.with_cuts(_noting_ends(samples, blank_ends))), _APART):
        own = near.transitions[near.at]
        begins = own is not None and _stands(near, own)
        if begins and own is not None and own.kind == "gradual":
            begins = not _opens_or_closes(near, own, blank_ends) and gradual.confirmed(near, own)
        yield near.samples[near.at], begins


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
    return True


def _outranks(other: Transition, own: Transition, later_by: float, next_frame: bool) -> bool:
    if own.kind == "gradual":
        close = abs(later_by) <= own.reach + max(other.reach, _SHORTEST_BETWEEN)
        return other.kind == "dip" or (close and (other.strength, -later_by) > (own.strength, 0))
    if own.kind == "cut" and other.kind == "cut":
        return next_frame and later_by < _MIXED_FRAME
    return own.kind == "cut" and other.kind == "dip" and abs(later_by) < other.reach


def _noting_ends(samples: Iterable[Sample], blank_ends: list[float]) -> Iterator[Sample]:
    """Notes when the first and the last sample are shown, if they are blank."""
    sample = None
    for count, sample in enumerate(samples):
        if not count and is_blank(sample.sketch):
            blank_ends.append(sample.time)
        yield sample
    if sample is not None and is_blank(sample.sketch):
        blank_ends.append(sample.time)


def _opens_or_closes(near: Nearby, own: Transition, blank_ends: list[float]) -> bool:
    """Whether this is the video's fade in or out: near a blank end, and far fainter on that side."""
    time, span = near.times[near.at], near.within(own.reach)
    before, after = (contrast(near.samples[span[at]].sketch) for at in (0, -1))
    return any(
        abs(end - time) < _OPENING and (before < _FAINT * after if end < time else after < _FAINT * before)
        for end in blank_ends
    )
