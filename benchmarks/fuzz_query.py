"""Fuzz query text under a memory cap. Anything but hits or an `Mpeg7Error` is a finding, and is printed.

A longer run: `python -m benchmarks.fuzz_query SECONDS [SEED]`.
"""

import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, command
from mpeg7engine import Library, Mpeg7Error
from mpeg7engine.model import Annotation
from mpeg7engine.qlang.lexicon import FIELDS, TERMINALS
from mpeg7engine.qlang.parse import parse_query
from tests.made import add, shot
from tests.qlang.brute import fill

SECONDS = 60
MEMORY = 3 << 30  # bytes of address space, the libraries' own included
SLOW = 5  # seconds of CPU; no query on this small library has a reason to take them

PAGE = Path(__file__).parents[1] / "docs" / "language.md"
ODD = (
    *"()[],:\"'*?\\<>=-+.#\0\n\t\u00a0\u200b\u200d",
    *"\u0301\u00df\u0130\u017f\u00b2\u0663\u201c\u201d\u2019\ud800\udcff\U0001f600",
    *("0", "1e999", "nan", "9" * 5000, "0000", "9999-12-31", "2026-02-30T25:00+99", "1:2:3"),
    *("like image", "car", "as car"),
)  # fmt: skip


def run() -> Iterator[Figure]:
    *findings, tried = command(sys.executable, "-m", __name__, SECONDS).splitlines()
    print(*findings, sep="\n", file=sys.stderr)
    yield Figure("Fuzzed query text: findings", len(findings), at_most=0, beside=tried)


def mutated(chance: random.Random, examples: list[str]) -> str:
    pieces = re.findall(r"\w+|\W", chance.choice(examples))
    for _ in range(chance.choice([1, 1, 2, 4])):
        first = chance.randint(0, len(pieces))
        last = chance.randint(first, min(first + 6, len(pieces)))
        word = chance.choice([*TERMINALS, *FIELDS])
        pieces[first : chance.choice([first, first, last])] = chance.choice(
            [
                [f" {word} "],
                [chance.choice(ODD)],
                ["(", *pieces[first:last], ")"],
                pieces[first:last] * chance.choice([0, 0, 2, 2, 3, 12, 12, 600]),
                [f" {chance.choice([word, 'and', 'or', 'with', 'before', ','])} ", chance.choice(examples)],
            ]
        )
    return "".join(pieces)


def attempt(library: Library, text: str, chance: random.Random) -> bool:
    """Whether the text was a query."""
    library.complete(text, chance.randint(0, len(text)))
    try:
        hits = library.query(text, accepted_only=chance.random() < 0.2, explain=True)
    except Mpeg7Error as error:
        assert str(error)
        return False
    assert all(hits.why(index) is not None and 0 <= hit.score <= 1 for index, hit in enumerate(hits[:2]))
    assert bool(hits) != bool(hits.explanation.emptied_by)
    if len(text) < 2000:  # printing may lengthen a query past the limit
        assert parse_query(hits.explanation.query) == parse_query(text)
    return True


def fuzz(seconds: float, seed: int = 0) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    warnings.simplefilter("error", RuntimeWarning)
    chance, tried, valid, seen = random.Random(seed), 0, 0, set()
    examples = re.findall(r"^(\S.*?) +# (?:\d|none)", PAGE.read_text(encoding="utf-8"), re.M)
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        fill(library, seed, most=8)
        add(library, shot(annotations=(Annotation("Stra\u00dfe \u0130 flood"),)), recorded="2026-03-01")
        first, second = (each.id for each in library.objects()[:2])
        library.feedback("BlueCar", relevant=[first], irrelevant=[second])
        examples += [f"like {first}", "any near any", "red as a left of blue across shots and moving after a"]
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            text, start = mutated(chance, examples), time.process_time()
            tried += 1
            try:
                valid += attempt(library, text, chance)
                assert time.process_time() - start < SLOW
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (place := f"{Path(frame.filename).name}:{frame.lineno}") not in seen:
                    seen.add(place)
                    print(f"{type(error).__name__} at {place} for {text[:500]!a}", flush=True)
    print(f"{tried:,} texts, of which {valid:,} were queries")


if __name__ == "__main__":
    fuzz(*map(int, sys.argv[1:]))
