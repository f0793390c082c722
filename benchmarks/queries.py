"""Queries on descriptions, on an open library and as a whole process, from 10,000 objects to a million."""

import statistics
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.archives import LARGEST, archive
from benchmarks.figures import MPEG7, Figure, command, peak_memory, seconds
from mpeg7engine import Library

PAIRS = (
    "RedCar before Cheetah, left of",
    "moving above green background",
    "fast moving while slow moving, near",
    "moving before moving across shots within 30s",
    "moving meets moving",
    "moving always left of background",
)
SMALL = 10_000
ROUNDS = 9


def run() -> Iterator[Figure]:
    for size, goal in ((SMALL, 10), (LARGEST, 150)):
        with Library(archive(size)) as library:
            for text in PAIRS:
                took = seconds(lambda text=text: list(library.query(text, 20)), ROUNDS)
                hits = f"{library.query(text).total:,} hits"
                yield Figure(f"`{text}`, {size:,} objects", 1000 * took, "ms", at_most=goal, beside=hits)

    bare = partial(command, sys.executable, "-c", "import numpy, lark")
    ask = partial(command, MPEG7, "query", PAIRS[0], "--library")
    rounds = [(seconds(bare), seconds(partial(ask, archive(SMALL)))) for _ in range(ROUNDS)]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    name = f"A whole `mpeg7 query`, {SMALL:,} objects, over importing numpy and lark"
    yield Figure(name, ours / theirs, "x", at_most=4, beside=f"{ours:.2f} s against {theirs:.2f} s")
    folder = archive(LARGEST)
    yield Figure(
        f"A whole `mpeg7 query`, {LARGEST:,} objects", seconds(partial(ask, folder), 3), "s", at_most=2
    )
    used = max(peak_memory(MPEG7, "query", text, "--library", folder) for text in PAIRS)
    yield Figure("Its peak memory, mapped files included", used, "MB", at_most=3000)
