"""A stream of samples, seen through a sliding window of time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from mpeg7engine.extract.decode.samples import Sample


@dataclass(frozen=True, slots=True)
class Transition:
    """Evidence that a take begins at a sample."""

    kind: Literal["cut", "dip", "gradual"]
    strength: float = 0.0
    reach: float = 0.0  # seconds that it lasts either side


@dataclass(frozen=True, slots=True)
class Nearby:
    """One sample among those around it. The lists are valid until the next is asked for."""

    samples: list[Sample]
    times: list[float]
    transitions: list[Transition | None]
    at: int

    def within(self, seconds: float) -> range:
        time = self.times[self.at]
        return range(bisect_left(self.times, time - seconds), bisect_right(self.times, time + seconds))


Judged = Iterable[tuple[Sample, Transition | None]]


def sliding(stream: Judged, reach: float) -> Iterator[Nearby]:
    """Each sample in turn, with all within `reach` seconds of it and one more either side."""
    samples: list[Sample] = []
    times: list[float] = []
    transitions: list[Transition | None] = []
    at = 0
    for sample, transition in stream:
        samples.append(sample)
        times.append(sample.time)
        transitions.append(transition)
        while sample.time > times[at] + reach:
            old = max(bisect_left(times, times[at] - reach) - 1, 0)
            del samples[:old], times[:old], transitions[:old]
            at -= old
            yield Nearby(samples, times, transitions, at)
            at += 1
    for rest in range(at, len(samples)):
        yield Nearby(samples, times, transitions, rest)
