"""`mpeg7 export`, `mpeg7 import` and `mpeg7 validate`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    counted,
    open_library,
    print_json,
    printable,
    progress_bar,
    say,
)
from mpeg7engine.library.documents import Imported, ImportingError, find_documents, is_turtle

MOST_PLAIN = 50  # files with nothing to remark on that are named; the rest are only counted
FOREIGN = (
    "Outside our profile is not the same as invalid MPEG-7: the profile is only the part of the standard "
    "that mpeg7engine writes. `--schema XSD` checks against the ISO schema; `mpeg7 import` reads more."
)


class Per(StrEnum):
    shot = "shot"
    video = "video"


class Namespace(StrEnum):
    first = "2001"
    second = "2004"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write; it is made if need be.")],
    per: Annotated[
        Per | None, typer.Option(help="A document for each. Default: shot; with --shots-only, video.")
    ] = None,
    namespace: Annotated[Namespace, typer.Option(help="The year of the MPEG-7 namespace.")] = Namespace.first,
    shots_only: Annotated[
        bool, typer.Option("--shots-only", help="Times and text alone, for Opencast and Advene.")
    ] = False,
    shot: Annotated[
        list[str] | None, typer.Option(metavar="ID,ID", help="Only these shots, and no Turtle.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Write the library as MPEG-7, with its ranges, keywords and judgements as Turtle."""
    with open_library(library) as opened:
        done = opened.export(
            folder,
            per=per.value if per else None,
            namespace=2001 if namespace is Namespace.first else 2004,
            shots_only=shots_only,
            shots=[name.strip() for each in shot for name in each.split(",")] if shot else None,
        )
    beside = f", and {' and '.join(done.turtle)}" if done.turtle else ""
    sizes = f"{counted(done.shots, 'shot')} of {counted(done.videos, 'video')}"
    say(f"Wrote {counted(done.documents, 'document')} ({sizes}){beside} to {done.folder}.")
    if done.removed:
        say(f"Removed {counted(done.removed, 'outdated document')} of this library's earlier export.")


def import_documents(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH", help="MPEG-7 files, or folders such as an export.")
    ],
    media: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Find the described videos here, and link them.")
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Read MPEG-7 descriptions, ours or other tools', into the library."""
    with open_library(library, create=True) as opened, progress_bar("Importing") as bar:
        try:
            reports = opened.import_documents(paths, media=media, progress=bar)
        except ImportingError as error:
            reports = error.reports
    plain, said = 0, set[str]()
    for report in reports:
        remark = report.status == "failed" or report.skipped or not said.issuperset(report.notes)
        plain += not remark
        if remark or plain <= MOST_PLAIN:
            say(_describe(report))
            said.update(report.notes)
    if as_json:
        print_json(reports)
    counts = Counter(report.status for report in reports)
    rest = " --json reports on every file." if plain > MOST_PLAIN else ""
    say(", ".join(f"{number:,} {status}" for status, number in counts.items()) + "." + rest)
    if counts["failed"]:
        raise typer.Exit(1)


def _describe(report: Imported) -> str:
    read = ", ".join(counted(report.read[name], name) for name in sorted(report.read, key=_largest_first))
    told = "; ".join(filter(None, [read and f"read {read}", *report.notes])) or "nothing new"
    skipped = [f"{'':<9} skipped {count:,}: {reason}" for reason, count in report.skipped.items()]
    return "\n".join([f"{report.status:<9} {printable(report.path)}: {told}", *skipped])


def _largest_first(name: str) -> int:
    order = ("video", "image", "shot", "object", "descriptor", "annotation")
    return order.index(name) if name in order else len(order)


def validate(
    paths: Annotated[list[str], typer.Argument(metavar="FILE", help="MPEG-7 files, or folders of them.")],
    schema: Annotated[
        Path | None, typer.Option(metavar="XSD", help="Check against this schema, not our profile.")
    ] = None,
    as_json: JsonOption = False,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Report each fault of MPEG-7 files, with its line and reason."""
    from mpeg7engine.xml import validate as judge

    against, results = judge.load_schema(schema) if schema else None, []
    for found in find_documents(paths).values():
        if found.notes:
            results.append(judge.Validation(found.path, (judge.Fault(0, found.notes[0]),), foreign=False))
        elif not is_turtle(found):
            results.append(judge.validate(Path(found.path), against))
        else:
            continue
        result, name = results[-1], printable(found.path)
        lines = [
            f"{name}:{f'{each.line}:' if each.line else ''} {printable(each.reason)}"
            for each in result.faults
        ]
        lines += [f"{name}: there are more faults than these"] * (not result.complete)
        lines += [f"{name}: another tool wrote it. {FOREIGN}"] * result.foreign
        if not as_json:
            print(*lines or [f"{name}: valid"], sep="\n")
    if as_json:
        print_json(results)
    faulty = sum(bool(each.faults) for each in results)
    valid = f"{len(results) - faulty:,} of {counted(len(results), 'file')} valid"
    say(f"{valid} against {schema or 'our profile'}.")
    if faulty:
        raise typer.Exit(1)
