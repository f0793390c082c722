"""Commands that work through a whole library, each as a process, at three sizes. It takes half an hour."""

import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.archives import SIZES, archive, scratch_archive
from benchmarks.figures import MPEG7, WORK, Figure, by_size, peak_memory

OUT = WORK / "whole"


def run() -> Iterator[Figure]:
    times: dict[str, dict[int, float]] = defaultdict(dict)
    memory = {}
    for size in SIZES:
        with scratch_archive(size) as copy:
            for name, words in _commands(archive(size), copy):
                start = time.perf_counter()
                memory[name] = peak_memory(MPEG7, *words)
                times[name][size] = time.perf_counter() - start
                shutil.rmtree(OUT, ignore_errors=True)
    for name, each in times.items():
        yield by_size(f"{name} (at most {memory[name]:,.0f} MB)", each, "s")


def _commands(whole: Path, copy: Path) -> Iterator[tuple[str, list[object]]]:
    """Those that change nothing run on the archive itself, which has its documents."""
    for name in ("list shots --json", "list objects --json", "query moving --json", "check"):
        yield f"`mpeg7 {name}`", [*name.split(), "--library", whole]
    for name in ("backup", "export"):
        yield f"`mpeg7 {name}`", [name, OUT, "--library", whole]
    yield "`mpeg7 ontology fit`", ["ontology", "fit", "--library", copy]
    shutil.rmtree(copy / "cache")
    yield "The first query after `cache/` is deleted", ["query", "moving", "--library", copy]
    yield "The first `mpeg7 sparql`, which makes the view", ["sparql", "ASK { ?s ?p ?o }", "--library", copy]
    yield "A later `mpeg7 sparql`", ["sparql", "ASK { ?s ?p ?o }", "--library", copy]
