"""SPARQL on 100,000 objects: building the graph, a join, and catching up. Times include the child's start."""

import random
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.archives import scratch_archive
from benchmarks.figures import MPEG7, Figure, command, seconds
from mpeg7engine import Library
from mpeg7engine.knowledge.examples import EXAMPLES
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store import catalogue

OBJECTS = 100_000
KILLS = 10
TITLE = "RedCar before Cheetah, left of"
JOIN = EXAMPLES[TITLE]
WORD_JOIN = """SELECT DISTINCT ?shot {
  ?a m7:word word:color-red ; relation:above ?b ; m7:shot ?shot . ?b m7:word word:color-green }"""


def differences(library: Library) -> int:
    found = {row["shot"].rpartition(":")[2] for row in library.sparql(JOIN)}
    return len(found ^ {hit.shot for hit in library.query(TITLE)})


def judge(library: Library, number: int) -> None:
    """A vote that changes the answer to the join."""
    hits = library.query(TITLE, limit=1) or library.query("RedCar", limit=1)
    library.feedback("RedCar", irrelevant=hits[0].objects[0], user=f"user{number}")


def store_again(library: Library, video_id: str) -> None:
    shots = [DescribedShot(each) for each in catalogue.shots(library._db, video_id)]
    library._admit(library.description(video_id), shots)


def size(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6


def run() -> Iterator[Figure]:
    with scratch_archive(OBJECTS) as folder, Library(folder) as library:
        building = seconds(lambda: library.sparql("ASK {}"))
        triples = library.sparql("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0]["n"]
        beside = f"{triples:,} triples in {size(folder / 'cache' / 'graph'):,.0f} MB"
        yield Figure(f"Building the graph of {OBJECTS:,} objects", building, "s", at_most=60, beside=beside)
        for name, query in (("keywords", JOIN), ("words", WORD_JOIN)):
            taken = seconds(lambda query=query: library.sparql(query), 5)
            beside = f"{len(library.sparql(query)):,} shots"
            yield Figure(f"A two-object join on {name}", taken, "s", at_most=1, beside=beside)
        whole = seconds(lambda: command(MPEG7, "sparql", JOIN, "--library", folder), 5)
        yield Figure("The join on keywords as a whole `mpeg7 sparql` process", whole, "s", at_most=1)

        judge(library, 0)
        yield Figure(
            "The join after one new judgement", seconds(lambda: library.sparql(JOIN)), "s", at_most=1
        )
        video = library.videos()[0].id
        store_again(library, video)
        yield Figure("The join after one video is indexed again", seconds(lambda: library.sparql(JOIN)), "s")
        yield Figure("Shots on which it differs from `mpeg7 query`", differences(library), at_most=0)

        chance, wrong = random.Random(0), 0
        for number in range(1, KILLS + 1):
            judge(library, number)
            store_again(library, video)
            with subprocess.Popen(
                [MPEG7, "sparql", JOIN, "--library", folder], stdout=subprocess.DEVNULL
            ) as doomed:
                time.sleep(chance.uniform(0.4, 1.5) * whole)
                doomed.send_signal(signal.SIGKILL)
            wrong += differences(library) > 0
        yield Figure(f"Wrong answers after {KILLS} kills while it catches up", wrong, at_most=0)
