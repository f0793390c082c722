"""Gathers samples into shots, and splits a long take at quiet moments.

A take is split once in every minute of the file's clock, not of its own, so that a worker that starts in
the middle of a take finds the same places as one that saw it begin.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from mpeg7engine.extract.decode.samples import Sample

LONGEST_TAKE = 120.0  # seconds; bounds a shot's memory, document and joins
SPLIT_EVERY = 60.0  # seconds
SPLIT_REACH = 15.0  # seconds either side of a whole minute that a take must cover to be split there
_QUIET_REACH = 10.0  # seconds either side of the minute; the rest of the reach keeps parts from being tiny
_QUIET_SECONDS = 2.0  # a pause shorter than this is not a quiet moment
_BUSY_SNAPSHOT_GAP = 0.5  # seconds; fast motion asks for a snapshot of every frame


@dataclass
class Part:
    """A shot that is being gathered."""

    claim: float  # seconds; the worker whose piece holds this time describes the shot
    start: float
    continues: bool = False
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

    `began_before(time)` tells whether the take that is under way at `since` was already so at `time`.
    """
    part: Part | None = None
    last: Sample | None = None
    unseen_start = long = False
    for sample, begins in marked:
        if sample.time < since:
            continue
        if part is not None and last is not None:
            part.numbers += sample.skipped
            long = long or sample.time - part.start > LONGEST_TAKE
            if begins and unseen_start and not long and _minute(part) + SPLIT_REACH <= last.time:
                long = began_before(sample.time - LONGEST_TAKE)
            while long and _minute(part) + SPLIT_REACH <= last.time:
                done, part = _split(part)
                if done is not None and done.claim >= since:
                    yield done
                del done
                if part.claim >= until:
                    return
            if begins:
                part.stop = sample.number
                if part.claim >= since:
                    yield _closed(part, last)
                part = None
        if part is None:
            if sample.time >= until:
                return
            unseen_start, long = not begins, False
            part = Part(sample.time if begins else -np.inf, sample.time if begins else since)
        if sample.analysed or not part.numbers:
            part.kept.append(sample)
        part.numbers.append(sample.number)
        last = sample
    if part is not None and last is not None:
        if unseen_start and not long and _minute(part) + SPLIT_REACH <= last.time:
            long = began_before(last.time - LONGEST_TAKE)
        while long and _minute(part) + SPLIT_REACH <= last.time:
            done, part = _split(part)
            if done is not None and done.claim >= since:
                yield done
            if part.claim >= until:
                return
        if part.claim >= since:
            yield _closed(part, last)


def _closed(part: Part, last: Sample) -> Part:
    if part.kept[-1] is not last:
        part.kept.append(last)
    return part


def _minute(part: Part) -> float:
    """The first whole minute whose reach lies after the part's start."""
    return ceil((part.start + SPLIT_REACH) / SPLIT_EVERY) * SPLIT_EVERY


def _split(part: Part) -> tuple[Part | None, Part]:
    minute = _minute(part)
    near = [at for at, each in enumerate(part.kept) if at and abs(each.time - minute) <= _QUIET_REACH]
    if not near:  # one frame is held all that while
        part.start = minute
        return None, part
    times = np.array([part.kept[at].time for at in near])
    changes = np.array([part.kept[at].change for at in near])
    around = np.abs(times[:, None] - times) <= _QUIET_SECONDS / 2
    at = near[int(np.argmin((around * changes).sum(axis=1) / around.sum(axis=1)))]
    first = part.kept[at]
    count = part.numbers.index(first.number)
    rest = Part(minute - SPLIT_REACH, first.time, True, part.numbers[count:], part.kept[at:])
    return Part(
        part.claim, part.start, part.continues, part.numbers[:count], part.kept[:at], first.number
    ), rest
