"""Mutate real documents and import, export and validate them. Any error but an Mpeg7Error is a finding.

python -m benchmarks.fuzz_mpeg7 [SECONDS [SEED]]     findings are kept under the benchmarks' work folder
"""

import random
import resource
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.figures import WORK, CannotRunError, Figure, shared
from mpeg7engine import Library
from mpeg7engine.library.documents import Imported, ImportingError
from mpeg7engine.xml.validate import validate
from tests.xml.mutation import mutated, seeds

MEMORY = 4 << 30  # bytes of address space: NumPy and SQLite reserve much of it without using it
SECONDS = 20


def imported(library: Library, path: Path) -> list[Imported]:
    try:
        return library.import_documents(path)
    except ImportingError as error:
        return error.reports


def examine(document: bytes, folder: Path) -> None:
    """What is read can be stored, changes nothing the second time, and survives an export."""
    file = folder / "mutant.xml"
    file.write_bytes(document)
    validate(file)
    with Library(folder / "first") as first:
        [report] = imported(first, file)
        assert "our MPEG-7 profile" not in " ".join(report.notes), report
        if report.status == "failed":
            return
        assert imported(first, file)[0].status == "unchanged", "a second import changed the library"
        first.export(folder / "out", shots=[each.id for each in first.shots()], per="video")
        with Library(folder / "second") as second:
            second.import_documents(folder / "out")
            assert list(second.shots()) == list(first.shots()), "shots changed in an export"
            assert list(second.objects()) == list(first.objects()), "objects changed in an export"


def fuzz(seconds: float, seed: int) -> tuple[int, list[Path]]:
    documents, chance = seeds(), random.Random(seed)
    with suppress(CannotRunError):
        documents += [each.read_bytes() for each in sorted(shared("mpeg7").glob("**/*.xml"))]
    findings: dict[str, Path] = {}
    tried, deadline = 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        tried += 1
        document = mutated(chance.choice(documents), chance)
        with tempfile.TemporaryDirectory() as folder:
            try:
                examine(document, Path(folder))
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (
                    name := f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
                ) not in findings:
                    findings[name] = WORK / "fuzz" / f"{name}.xml"
                    findings[name].parent.mkdir(parents=True, exist_ok=True)
                    findings[name].write_bytes(document)
                    print(findings[name], *traceback.format_exception(error)[-3:], file=sys.stderr)
    return tried, list(findings.values())


def run() -> Iterator[Figure]:
    """In a process of its own, so that the memory cap binds nothing else."""
    from benchmarks.figures import command

    tried, found = map(int, command(sys.executable, "-m", "benchmarks.fuzz_mpeg7", SECONDS).split())
    yield Figure("Findings in mutated MPEG-7 documents", found, at_most=0, beside=f"{tried:,} documents")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    seconds, seed = map(int, [*sys.argv[1:], *("600", "0")[len(sys.argv) - 1 :]])
    tried, found = fuzz(seconds, seed)
    print(tried, len(found))
