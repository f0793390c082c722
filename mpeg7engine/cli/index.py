"""`mpeg7 index`."""

import time
from collections import Counter
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    counted,
    open_library,
    print_json,
    progress_bar,
    say,
)
from mpeg7engine.library.gathering import IndexingError, Outcome

MOST_IGNORED = 10  # stray files that are named; the rest are only counted


class PresetChoice(StrEnum):
    default = "default"
    fast = "fast"


def index(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Videos, stills, or folders of them.")],
    preset: Annotated[
        PresetChoice, typer.Option(help="fast reads the codec's motion vectors; default has better masks.")
    ] = PresetChoice.default,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Worker processes. Default: one a core.")
    ] = None,
    reindex: Annotated[bool, typer.Option("--reindex", help="Describe known videos again.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Extract on this Dask cluster.")
    ] = None,
    shots: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="MPEG-7 shot lists and annotations to use, not our shots."),
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Cut videos into shots and objects, and describe them."""
    began = time.monotonic()
    outcomes: list[Outcome] = []
    counts: Counter[str] = Counter()

    def report(outcome: Outcome) -> None:
        outcomes.append(outcome)
        counts[outcome.status] += 1
        if outcome.status == "ignored" and counts["ignored"] > MOST_IGNORED:
            return
        if outcome.status != "unchanged" or outcome.notes:
            say(describe(outcome))

    with (
        open_library(library, create=True) as opened,
        progress_bar("Indexing") as bar,
        suppress(IndexingError),
    ):
        run = partial(opened.index_with_shots, paths, shots) if shots else partial(opened.index, paths)
        run(preset=preset.value, jobs=jobs, reindex=reindex, scheduler=scheduler, report=report, progress=bar)
    if as_json:
        print_json(sorted(outcomes, key=lambda outcome: outcome.path))
    summary = ", ".join(f"{number:,} {status}" for status, number in counts.items())
    say(f"{summary or 'Nothing to index'} in {time.monotonic() - began:.1f} s.")
    if counts["unchanged"]:
        say("Unchanged files were already indexed; --reindex describes them again.")
    if counts["failed"]:
        raise typer.Exit(1)


def describe(outcome: Outcome) -> str:
    sizes = (
        [f"{counted(outcome.shots, 'shot')}, {counted(outcome.objects, 'object')}"] if outcome.shots else []
    )
    return f"{outcome.status:<9} {outcome.path}: {'; '.join([*sizes, *outcome.notes])}"
