"""Keep a crew busy with a batch of files, and gather each file's shots as its pieces come back."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from mpeg7engine.extract.tasks import Decoded, Ended, Event, Extract, Lost, Open, Opened, Task
from mpeg7engine.extract.workers import Crew
from mpeg7engine.library.gathering import MediaFile
from mpeg7engine.library.staging import Spool
from mpeg7engine.model import Preset
from mpeg7engine.pictures import DescribedShot

AHEAD = 2  # tasks in flight for each worker, so that none waits while a video is stored


@dataclass(eq=False)
class Job:
    """One file on its way."""

    file: MediaFile
    shots: Spool
    opened: Opened | None = None
    wanted: bool = False  # set once it is opened, by whoever runs the batch, like `spans`
    spans: Sequence[tuple[Fraction, Fraction]] | None = None
    losses: list[str] = field(default_factory=list)
    failure: str | None = None
    seconds: float = 0  # decoded so far
    tasks: int = 1  # not yet ended

    @property
    def bytes_done(self) -> float:
        length = self.opened.seconds if self.opened else 0
        return self.file.size * min(1, self.seconds / length) if length else 0

    def take(self, event: Event) -> None:
        match event:
            case Opened():
                self.opened = event
            case Decoded(seconds):
                self.seconds += seconds
            case Lost(message) if message not in self.losses:
                self.losses.append(message)
            case Ended(failure):
                self.failure = self.failure or failure
                self.tasks -= 1
            case DescribedShot() if not self.failure:
                try:
                    self.shots.add(event)
                except OSError as error:
                    self.failure = f"the library's disk cannot hold it ({(error.strerror or '').lower()})"


def run_batch(
    crew: Crew,
    files: Sequence[MediaFile],
    preset: Preset,
    library: Path,
    decide: Callable[[Job], None],
    progress: Callable[[float, float], None],
) -> Iterator[Job]:
    """Each job as it ends. `decide` sees it once it is opened; `progress` counts bytes."""
    waiting = deque(enumerate(files))
    pieces: deque[tuple[int, Task]] = deque()
    jobs: dict[int, Job] = {}
    total = unopened = sum(file.size for file in files)
    done = flying = 0
    while waiting or jobs:
        while flying < AHEAD * crew.size and (pieces or waiting):
            if pieces:
                crew.submit(*pieces.popleft())
            else:
                key, file = waiting.popleft()
                share = math.ceil(crew.size * file.size / max(1, unopened))  # the last files use every core
                unopened -= file.size
                jobs[key] = Job(file, Spool(library))
                crew.submit(key, Open(file.path, file.size, preset, max(1, share)))
            flying += 1
        key, event = crew.next_event()
        job = jobs[key]
        job.take(event)
        flying -= isinstance(event, Ended)
        if isinstance(event, Opened):
            decide(job)
            if job.wanted:
                job.tasks += len(event.pieces)
                pieces.extend((key, Extract(piece, preset, job.spans)) for piece in event.pieces)
        if job.failure and (dropped := sum(each == key for each, _ in pieces)):
            pieces = deque(each for each in pieces if each[0] != key)
            job.tasks -= dropped
        if not job.tasks:
            done += jobs.pop(key).file.size
            yield job
            job.shots.close()
        progress(done + sum(each.bytes_done for each in jobs.values()), total)
