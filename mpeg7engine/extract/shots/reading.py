"""The shots of a stretch of a video, as footage."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from time import monotonic

import numpy as np

from mpeg7engine.extract.decode.samples import Sample, samples
from mpeg7engine.extract.decode.schedule import schedule
from mpeg7engine.extract.decode.source import Reel
from mpeg7engine.extract.footage import Footage, Frame, Loss
from mpeg7engine.extract.shots import boundaries
from mpeg7engine.extract.shots.limits import CONTEXT
from mpeg7engine.extract.shots.takes import Part, parts
from mpeg7engine.model import Preset

Span = tuple[Fraction, Fraction]

_MOST_SNAPSHOTS = 16  # for a shot; each is 0.7 MB
_REPORT_EVERY = 0.1  # seconds of work; each report is a message to another process


def shots_between(
    reel: Reel,
    since: float,
    until: float,
    preset: Preset,
    spans: Sequence[Span] | None,
    progress: Callable[[float], None],
) -> Iterator[Footage | Loss]:
    """The shots that begin from `since` until `until`, whole; the same however the video is divided."""
    damaged: set[int] = set()
    given = None if spans is None else _frame_ranges(reel, spans)
    edges = sorted({edge for each in given or () for edge in (each.start, each.stop)})
    plan = schedule(reel, preset, edges)
    clock = _Clock(since, min(until, float(reel.timeline.end)), progress)

    def marked_from(time: float) -> Iterator[tuple[Sample, bool]]:
        first = max(reel.timeline.number_at(time - CONTEXT), reel.first)
        with closing(samples(reel, plan, first, damaged)) as found:
            watched = clock.watching(found)
            for sample, begins in boundaries.marked(watched) if given is None else _at(watched, edges):
                yield sample, begins or sample.number == reel.first

    def began_before(time: float) -> bool:
        for sample, begins in marked_from(time):
            if sample.time >= since:
                break
            if begins and sample.time >= time:
                return False
        return True

    for part in parts(marked_from(since), since, until, began_before):
        stop = reel.timeline.shown.stop if part.stop is None else part.stop
        if lost := sorted(each for each in damaged if part.numbers[0] <= each < stop):
            start, end = (float(reel.timeline.time(each)) for each in (lost[0], lost[-1] + 1))
            count = "1 frame is" if len(lost) == 1 else f"{len(lost)} frames are"
            yield Loss(f"{count} damaged between {start:.2f} s and {end:.2f} s")
        if given is None or any(part.numbers[0] in each for each in given):
            yield _footage(reel, part)
        del part  # or its pictures would stay while the next shot's gather
    clock.advance(until)


@dataclass
class _Clock:
    """Reports progress. Frames outside the stretch count as no time, but show that the worker is alive."""

    reached: float
    until: float
    progress: Callable[[float], None]

    def watching(self, found: Iterable[Sample]) -> Iterator[Sample]:
        reported = monotonic()
        for sample in found:
            if monotonic() - reported > _REPORT_EVERY:
                self.advance(sample.time)
                reported = monotonic()
            yield sample

    def advance(self, time: float) -> None:
        before, self.reached = self.reached, max(self.reached, min(time, self.until))
        self.progress(self.reached - before)


def _frame_ranges(reel: Reel, spans: Sequence[Span]) -> list[range]:
    """Other tools round times, so each edge goes to the nearest start of a frame."""
    timeline = reel.timeline

    def nearest(time: Fraction) -> int:
        number = timeline.number_at(time)
        return number + (2 * time > timeline.time(number) + timeline.time(number + 1))

    return [range(nearest(start), nearest(end)) for start, end in spans]


def _at(found: Iterable[Sample], edges: list[int]) -> Iterator[tuple[Sample, bool]]:
    passed = None
    for sample in found:
        before, passed = passed, bisect_right(edges, sample.number)
        yield sample, before is not None and passed != before


def _footage(reel: Reel, part: Part) -> Footage:
    index = {number: at for at, number in enumerate(part.numbers)}
    frames = [
        # The vectors of a take's first frame point into the take before.
        Frame(index[each.number], each.time, each.picture, each.vectors if at or part.continues else None)
        for at, each in enumerate(part.kept)
    ]
    snapshots = [
        Frame(index[each.number], each.time, each.snapshot) for each in part.kept if each.snapshot is not None
    ]
    seconds = frames[-1].time - frames[0].time
    most = min(_MOST_SNAPSHOTS, int(seconds) + 2)
    if len(snapshots) > most:
        times = np.array([each.time for each in snapshots])
        wanted = frames[0].time + seconds * (np.arange(most) + 0.5) / most
        snapshots = [snapshots[at] for at in np.unique(np.abs(times - wanted[:, None]).argmin(axis=1))]
    times_of_all = [reel.timeline.time(number) for number in part.numbers]
    middle = frames[len(frames) // 2]
    end = reel.timeline.time(part.numbers[-1] + 1 if part.stop is None else part.stop)
    return Footage(times_of_all, end, frames, snapshots or [middle], part.continues)
