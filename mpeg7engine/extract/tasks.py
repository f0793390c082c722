"""The work that a worker process does, and what it reports.

The decoder is imported only here, inside the tasks: the program that indexes never loads it.
"""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from mpeg7engine.errors import Mpeg7Error
from mpeg7engine.model import Preset, Video
from mpeg7engine.pictures import DescribedShot

SILENCE = 120  # seconds without a decoded frame or a finished shot after which a decoder counts as hung
SLOWEST_READ = 2e6  # bytes a second: a file is read whole for its ID, perhaps over a poor link


@dataclass(frozen=True)
class Opened:
    video: Video  # its `extractor` names the preset and version that would describe it
    pieces: tuple[bytes, ...]  # pickled
    seconds: float


@dataclass(frozen=True)
class Decoded:
    seconds: float


@dataclass(frozen=True)
class Lost:
    message: str


@dataclass(frozen=True)
class Ended:
    failure: str | None = None


Event = Opened | Decoded | DescribedShot | Lost | Ended


def extractor_name(preset: Preset) -> str:
    from mpeg7engine.extract.pieces import EXTRACTOR_VERSION

    return f"{preset}/{EXTRACTOR_VERSION}"


@dataclass(frozen=True)
class Open:
    path: Path
    size: int
    preset: Preset
    jobs: int

    @property
    def patience(self) -> float:
        return SILENCE + self.size / SLOWEST_READ

    def run(self, report: Callable[[Event], None]) -> None:
        from dataclasses import replace

        from mpeg7engine.extract.decode.source import open_source
        from mpeg7engine.extract.pieces import split

        source = open_source(self.path)
        pieces = split(source, self.jobs)
        video = replace(source.video, extractor=extractor_name(self.preset))
        report(Opened(video, tuple(map(pickle.dumps, pieces)), sum(float(p.seconds) for p in pieces)))


@dataclass(frozen=True)
class Extract:
    piece: bytes
    preset: Preset
    spans: Sequence[tuple[Fraction, Fraction]] | None

    @property
    def patience(self) -> float:
        return SILENCE

    def run(self, report: Callable[[Event], None]) -> None:
        from mpeg7engine.extract.pieces import extract_piece

        piece = pickle.loads(self.piece)
        for found in extract_piece(piece, self.preset, self.spans, lambda s: report(Decoded(float(s)))):
            report(found if isinstance(found, DescribedShot) else Lost(found.message))


Task = Open | Extract


def serve() -> None:
    """Run the tasks that come on standard input, and end the moment that it closes."""
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not break the stream of events
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    sending = threading.Lock()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def report(event: Event) -> None:
        with sending:
            try:
                pickle.dump(event, reports)
                reports.flush()
            except BrokenPipeError:
                os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    import cv2

    cv2.setNumThreads(1)  # there is a worker for each core
    while True:
        task = tasks.get()
        try:
            task.run(report)
            report(Ended())
        except Mpeg7Error as error:
            report(Ended(str(error)))
        except OSError as error:
            report(Ended(error.strerror or str(error)))
        except Exception as error:  # a fault of ours must cost only this file, like any other
            report(Ended(f"extraction failed unexpectedly ({type(error).__name__}: {error})"))
