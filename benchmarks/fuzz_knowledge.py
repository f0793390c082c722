"""Mutate knowledge exports and import them, under a memory cap. Any error but a refusal is a finding.

python -m benchmarks.fuzz_knowledge [SECONDS [SEED]]     findings are kept under the benchmarks' work folder
"""

import random
import resource
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import WORK, Figure, command
from tests.knowledge.mutation import examine, mutated, seeds

MEMORY = 4 << 30  # bytes of address space
SECONDS = 60


def fuzz(seconds: float, seed: int) -> tuple[int, int, int]:
    """How many files were tried and taken, and how many different failures they caused."""
    with tempfile.TemporaryDirectory() as folder:
        exports, things = seeds(Path(folder))
    chance, findings = random.Random(seed), set()
    tried, taken, deadline = 0, 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        tried += 1
        media_type = chance.choice(sorted(exports))
        data = mutated(exports[media_type], chance)
        with tempfile.TemporaryDirectory() as folder:
            try:
                taken += examine(data, media_type, things, Path(folder))
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                name = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
                if name not in findings:
                    findings.add(name)
                    kept = WORK / "fuzz" / f"{name}.{'ttl' if 'turtle' in media_type else 'jsonld'}"
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    kept.write_bytes(data)
                    print(kept, *traceback.format_exception(error)[-4:], file=sys.stderr)
    return tried, taken, len(findings)


def run() -> Iterator[Figure]:
    """In a process of its own, so that the memory cap binds nothing else."""
    tried, taken, found = map(
        int, command(sys.executable, "-m", "benchmarks.fuzz_knowledge", SECONDS).split()
    )
    beside = f"{tried:,} files, of which {taken:,} were still sound"
    yield Figure("Findings in mutated knowledge exports", found, at_most=0, beside=beside)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    print(*fuzz(*map(int, [*sys.argv[1:], *("600", "0")[len(sys.argv) - 1 :]])))
