"""The peak memory of the largest process while `mpeg7 index` works through one long take at 1080p."""

import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.edits import clip, encode, repeat
from benchmarks.figures import MPEG7, WORK, Figure, peak_memory, shared

RATE = 12  # frames a second: as many as are ever analysed, so more would only add decoding time
LOOP_SECONDS = 10
MOST_MEGABYTES = 500
# Just under two minutes is the worst case: the longest take that is held whole.
LENGTHS = {"110 seconds": 110, "3 minutes": 180, "30 minutes": 1800}


def run() -> Iterator[Figure]:
    for preset in ("fast", "default"):
        for name, length in LENGTHS.items():
            peak = peak_megabytes(take(length), preset)
            yield Figure(
                f"Peak memory, one 1080p take of {name}, {preset}", peak, "MB", at_most=MOST_MEGABYTES
            )


def peak_megabytes(path: Path, preset: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return peak_memory(MPEG7, "index", path, "--preset", preset, "--library", Path(folder, "library"))


def take(seconds: int) -> Path:
    """A street from a fixed camera, played forward and back so that it never cuts."""
    loop, path = WORK / "memory" / "loop.mp4", WORK / "memory" / f"{seconds}.mp4"
    if not loop.exists():
        source = shared("data", "fixed-camera", "highway.mp4")
        forward = list(clip(source, (1920, 1080), RATE * LOOP_SECONDS // 2))
        encode(loop, chain(forward, reversed(forward)), RATE, crf="28")
    if not path.exists():
        repeat(loop, path, seconds // LOOP_SECONDS)
    return path
