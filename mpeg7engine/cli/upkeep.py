"""`mpeg7 masks`, `remove`, `check` and `backup`."""

from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    counted,
    open_library,
    print_json,
    print_table,
    say,
)

VideoArgument = Annotated[str, typer.Argument(metavar="VIDEO", help="An indexed video's path or ID.")]
FolderArgument = Annotated[Path, typer.Argument(metavar="DIR")]


def masks(video: VideoArgument, folder: FolderArgument, library: LibraryOption = None) -> None:
    """Write a palette PNG for every frame: 0, or a moving object's number."""
    with open_library(library) as opened:
        say(f"Wrote {counted(opened.masks(video, folder), 'mask')} to {folder}.")


def remove(video: VideoArgument, library: LibraryOption = None) -> None:
    """Forget a video. Its file and the judgements of its objects stay."""
    with open_library(library) as opened:
        say(f"Removed {opened.remove(video).path} from the library.")


def check(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild documents and caches.")] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Verify database, MPEG-7 documents and caches against each other."""
    with open_library(library) as opened:
        findings = opened.check(repair=repair)
    if as_json:
        print_json(findings)
    elif findings:
        print_table(("part", "repaired", "finding"), ((f.part, f.repaired, f.message) for f in findings))
    if faults := [each for each in findings if each.fault]:
        mendable = any(each.part != "database" for each in faults) and not repair
        say(
            f"{counted(len(faults), 'fault')}."
            + " `mpeg7 check --repair` rebuilds what is derived." * mendable
        )
        raise typer.Exit(1)
    say("The library is sound.")


def backup(folder: FolderArgument, library: LibraryOption = None) -> None:
    """Copy the library into a new folder, also while it is in use."""
    with open_library(library) as opened:
        say(f"The backup is a library of its own: {opened.backup(folder)}")
