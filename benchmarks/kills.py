"""SIGKILL at 100 random moments of index, import, remove and feedback."""

import traceback
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from tests.library.killing import WORKS, prepare, trial

KILLS = 100


def run() -> Iterator[Figure]:
    survived = 0
    with TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        for seed in range(KILLS):
            try:
                trial(Path(scratch), Path(scratch, f"trial{seed}"), WORKS[seed % len(WORKS)], seed)
                survived += 1
            except Exception:
                traceback.print_exc()
    yield Figure(f"Kills of {KILLS} that left the library whole", survived, at_least=KILLS)
