"""Gathers samples into shots, and splits a long take at quiet moments.

A take is split once in every minute of the file's clock, not of its own, so that a worker that starts in
the middle of a take finds the same places as one that saw it begin.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from math import ceil, inf

import numpy as np

from mpeg7engine.extract.decode.samples import Sample
from mpeg7engine.extract.shots.limits import LONGEST_TAKE, SPLIT_EVERY, SPLIT_REACH

_QUIET_REACH = 10.0  # seconds either side of the minute; the rest of the reach keeps parts from being tiny
_QUIET_SECONDS = 2.0  # a pause shorter than this is not a quiet moment
_SPARSE_AFTER = 32.0  # seconds; a longer take keeps fewer snapshots, which are most of a second's memory
_SPARSE_EVERY = 4  # seconds


@dataclass
class Part:
    """A shot that is being gathered."""

    claim: float  # seconds; the worker whose piece holds this time describes the shot
    start: float
    continues: bool = False
    long: bool = False  # its take is known to be over the limit
    sparse: bool = False
    numbers: list[int] = field(default_factory=list)  # of all its frames
    kept: list[Sample] = field(default_factory=list)  # those to analyse
    stop: int | None = None  # the next shot's first frame; None at the end of the video


def parts(
    marked: Iterable[tuple[Sample, bool]],
    since: float,
    until: float,
    began_before: Callable[[float], bool],
) -> Iterator[Part]:
    """The shots claimed from `since` until `until`, from samples marked True where a take begins.

    `began_before(time)` tells whether the take that is under way at `since` began before `time`.
    """
    part = Part(-inf, since)  # another worker's, and empty if a take begins just here
    last = None
    for sample, begins in chain(marked, [(None, True)]):
        if sample is not None and sample.time < since:
            continue
        if last is not None:
            now = (sample or last).time
            part.numbers += sample.skipped if sample else ()
            if not part.long and _minute(part) + SPLIT_REACH <= last.time:
                limit = now - LONGEST_TAKE
                part.long = part.start < limit or (begins and part.claim < since and began_before(limit))
            if not part.sparse and (part.long or now - part.start > _SPARSE_AFTER):
                part.sparse, part.kept = True, [_thinned(each) for each in part.kept]
            while part.long and _minute(part) + SPLIT_REACH <= last.time and part.claim < until:
                yield from _split(part, since)
            if begins and since <= part.claim < until:
                part.stop = sample.number if sample else None
                if part.kept[-1].number != last.number:
                    part.kept.append(_stored(last, part))
                yield part
        if sample is None:
            return
        if begins:
            part = Part(sample.time, sample.time)
        if part.claim >= until or (part.claim < since and until <= min(sample.time, _next_claim(part))):
            return
        if begins:
            part.kept.append(sample if sample.opening is None else replace(sample, snapshot=sample.opening))
        elif sample.analysed:
            part.kept.append(_stored(sample, part))
        part.numbers.append(sample.number)
        last = sample


def _stored(sample: Sample, part: Part) -> Sample:
    sample = sample if sample.opening is None else replace(sample, opening=None)
    return _thinned(sample) if part.sparse else sample


def _thinned(sample: Sample) -> Sample:
    spare = sample.snapshot is not None and int(sample.time + 0.5) % _SPARSE_EVERY
    return replace(sample, snapshot=None) if spare else sample


def _minute(part: Part) -> float:
    """The first whole minute whose reach lies after the part's start."""
    return ceil((part.start + SPLIT_REACH) / SPLIT_EVERY) * SPLIT_EVERY


def _next_claim(part: Part) -> float:
    return _minute(part) - SPLIT_REACH


def _split(part: Part, since: float) -> Iterator[Part]:
    """Takes what precedes the next quiet moment out of `part`, and yields it if it is this worker's."""
    minute, claim = _minute(part), _next_claim(part)
    near = [at for at, each in enumerate(part.kept) if abs(each.time - minute) <= _QUIET_REACH]
    if not near:  # one frame is held all that while
        ends = next((each.time for each in part.kept if each.time > minute), minute)
        part.start = max(minute, ends - _QUIET_REACH - SPLIT_REACH)
        return
    times = np.array([part.kept[at].time for at in near])
    changes = np.array([part.kept[at].change for at in near])
    around = np.abs(times[:, None] - times) <= _QUIET_SECONDS / 2
    at = near[int(np.argmin((around * changes).sum(axis=1) / around.sum(axis=1)))]
    first = part.kept[at]
    count = part.numbers.index(first.number)
    if part.claim >= since:
        yield replace(part, numbers=part.numbers[:count], kept=part.kept[:at], stop=first.number)
    del part.numbers[:count], part.kept[:at]
    part.claim, part.start, part.continues = claim, first.time, True
