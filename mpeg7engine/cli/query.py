"""`mpeg7 query`: one query with its hits in several forms, or a file of queries."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    UserOption,
    counted,
    open_library,
    print_json,
    print_table,
    printable,
    say,
)
from mpeg7engine.errors import Mpeg7Error, QueryError, UsageError
from mpeg7engine.ontology.words import telling
from mpeg7engine.qlang.explain import Explanation
from mpeg7engine.records import Hit, plain
from mpeg7engine.results.hits import Hits

TABLE_HITS = 20  # a screenful


def query(
    text: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="The query; '-' reads queries from standard input."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="At most this many hits. Default: 20 in a table, else all."),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="svm|gmm", help="The ranker for taught keywords and examples.")
    ] = "svm",
    like: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="Order the first term by this picture.")
    ] = None,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Keep only the objects that the ranker accepts.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what survives each step, and why each hit matched.")
    ] = False,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, a row for each hit.")] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the hits as a contact sheet.")
    ] = None,
    clips: Annotated[Path | None, typer.Option(metavar="DIR", help="Also cut the hits into clips.")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="Run a query a line; print a JSON line for each."),
    ] = None,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Find shots, best first: mpeg7 query 'RedCar before Cheetah, left of'"""
    if text == ["-"] and not file:
        text, file = None, Path("-")
    if as_json and as_csv:
        raise UsageError("Choose one of --json and --csv.")
    if file and (text or as_csv or sheet or clips):
        raise UsageError(
            "Queries from a file give JSON lines only: leave out TEXT, --csv, --sheet and --clips."
        )
    if not (text or like or file):
        raise UsageError("Give a query, such as 'moving red', or --like IMAGE, or --file FILE.")
    if limit is None and not (as_json or as_csv or file):
        limit = TABLE_HITS
    with open_library(library) as opened:
        ask = partial(
            opened.query, limit=limit, method=method, like=like, user=user, accepted_only=accepted_only
        )
        if file:
            raise typer.Exit(_answer_lines(file, ask, explain))
        hits = ask(" ".join(text or ()), explain=explain)
        if as_json:
            print_json(_plain_hits(hits) if explain else hits)
        elif as_csv:
            from mpeg7engine.results.spreadsheet import hits_csv

            sys.stdout.write(hits_csv(hits))
        else:
            print_hits(hits, explain)
        sys.stdout.flush()
        _sum_up(hits, explain, always=not (as_json or as_csv))
        if sheet and hits:
            say(f"Drew {', '.join(map(str, opened.contact_sheet(hits, sheet)))}.")
        if clips and hits:
            say(f"Cut {counted(len(opened.cut_clips(hits, clips)), 'clip')} into {clips}.")


def print_hits(hits: Sequence[Hit], explain: bool = False) -> None:
    """A line for each shot and one for each of its objects, so that every ID lies in the first 40 columns."""
    if hits:
        print_table(("#", "SCORE", "ID", "START", "END", "VIDEO OR WORDS"), _table_rows(hits))
    if explain and isinstance(hits, Hits):
        for index in range(len(hits)):
            print(f"\n{index + 1}. {hits[index].shot}", *map(printable, hits.why(index)), sep="\n   ")


def _table_rows(hits: Sequence[Hit]) -> Iterator[Sequence[object]]:
    listed = list(hits)
    shared = os.path.commonprefix([hit.video for hit in listed])  # noqa: RUF071 - addresses are not paths
    folder = max(shared.rfind("/"), shared.rfind(os.sep)) + 1
    for number, hit in enumerate(listed, 1):
        yield number, hit.score, hit.shot, hit.start, hit.end, hit.video[folder:]
        for each in hit.objects:
            yield "", "", each.id, each.start, each.end, "  " + " ".join(telling(each.words))


def _sum_up(hits: Hits, explain: bool, always: bool) -> None:
    if explain and hits.explanation:
        say(_steps(hits.explanation))
    if not hits.total and (always or explain):
        say("No hits.")
        with suppress(UsageError):  # a part of the query can be past a limit that the whole is within
            for condition in hits.explanation.emptied_by if hits.explanation else ():
                say(f"The last shots were removed by: {condition}")
            if hits.explanation and not hits.explanation.steps[0].shots:
                say("The library is empty. `mpeg7 index PATH` adds to it.")
    elif always:
        more = f"; the first {len(hits):,} are shown (--limit N shows more)" if len(hits) < hits.total else ""
        say(f"{counted(hits.total, 'hit')}{more}.")
    for note in hits.notes:
        say(note)


def _steps(explanation: Explanation) -> str:
    lines = ["", f"Read as: {explanation.query}", f"{'OBJECTS':>9} {'SHOTS':>9}  AFTER"]
    for step in explanation.steps:
        objects = "" if step.objects is None else f"{step.objects:,}"
        way = f"(alternative {step.alternative}) " if step.alternative else ""
        lines.append(f"{objects:>9} {step.shots:>9,}  {way}{step.condition}")
    return "\n".join([*lines, ""])


def _plain_hits(hits: Hits) -> Iterator[dict[str, Any]]:
    return (plain(hit) | {"why": hits.why(index)} for index, hit in enumerate(hits))


def _answer_lines(file: Path, ask: Callable[[str], Hits], explain: bool) -> int:
    """Gives the exit status. Each answer is written at once, so another program can converse."""
    status = 0
    source = sys.stdin.buffer if str(file) == "-" else file.open("rb")
    with io.TextIOWrapper(source, encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line.startswith("#"):
                continue
            answer: dict[str, Any] = {"line": number, "query": line}
            try:
                if "\ufffd" in line or "\0" in line:
                    raise UsageError("This line is not UTF-8 text. Save the file as UTF-8.")
                hits = ask(line)
                found = list(_plain_hits(hits)) if explain else plain(list(hits))
                answer |= {"total": hits.total, "unjudged": hits.unjudged, "hits": found}
                answer |= {"notes": list(hits.notes)} if hits.notes else {}
                answer |= {"explanation": plain(hits.explanation)} if explain else {}
            except Mpeg7Error as error:
                status = max(status, 2 if isinstance(error, UsageError) else 1)
                answer |= (
                    {"error": error.reason, "position": error.position}
                    if isinstance(error, QueryError)
                    else {"error": str(error)}
                )
            print(json.dumps(answer), flush=True)
    return status
