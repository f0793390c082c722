"""`search`: searches by example, with their threads and saved objects."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine import ids
from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    UserOption,
    counted,
    open_library,
    print_json,
    print_table,
    say,
)
from mpeg7engine.cli.query import TABLE_HITS, print_hits
from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.votes import Mark
from mpeg7engine.ontology.words import telling
from mpeg7engine.rank.records import SearchRecord
from mpeg7engine.records import plain

Name = Annotated[str, typer.Argument(metavar="NAME", help="The search's name.", show_default=False)]
Ids = Annotated[list[str], typer.Argument(metavar="ID", show_default=False)]
Given = Annotated[list[str] | None, typer.Argument(metavar="ID|IMAGE", help="Positive examples.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the search as JSON.")]

app = typer.Typer(no_args_is_help=True, help="Search by examples, one thread at a time.")


@app.command()
def start(
    name: Name,
    examples: Given = None,
    among: Annotated[str, typer.Option(metavar="DESCRIPTION", help="Which objects to search.")] = "any",
    keyword: Annotated[
        str | None, typer.Option("--keyword", metavar="KEYWORD", help="Take its judgements as examples.")
    ] = None,
    as_json: AsJson = False,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Start a search, from objects or pictures."""
    with open_library(library) as opened:
        _show(opened.start_search(name, _given(examples), among, keyword=keyword, user=user), as_json)


@app.command()
def add(
    name: Name,
    examples: Given = None,
    irrelevant: Annotated[
        list[str] | None, typer.Option(metavar="ID|IMAGE", help="Negative examples.")
    ] = None,
    color: Annotated[
        Mark | None, typer.Option("--color", "--colour", help="Judge these examples' colour apart.")
    ] = None,
    shape: Annotated[Mark | None, typer.Option(help="Judge their shape apart.")] = None,
    texture: Annotated[Mark | None, typer.Option(help="Judge their texture apart.")] = None,
    as_json: AsJson = False,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Add examples, or mark them anew. Each positive joins a thread or starts one."""
    if not (examples or irrelevant):
        raise UsageError("Name the examples: object IDs or picture files.")
    with open_library(library) as opened:
        search = opened.add_examples(
            name, _given(examples), _given(irrelevant), user, color=color, shape=shape, texture=texture
        )
    _show(search, as_json)


@app.command()
def remove(
    name: Name, examples: Ids, as_json: AsJson = False, user: UserOption = None, library: LibraryOption = None
) -> None:
    """Take examples out of a search."""
    with open_library(library) as opened:
        _show(opened.remove_examples(name, examples, user), as_json)


@app.command()
def show(name: Name, as_json: AsJson = False, user: UserOption = None, library: LibraryOption = None) -> None:
    """Show a search's threads, examples and saved objects."""
    with open_library(library) as opened:
        _show(opened.search(name, user), as_json)


@app.command()
def follow(
    name: Name,
    thread: Annotated[int, typer.Argument(metavar="THREAD", help="Its number.", show_default=False)],
    as_json: AsJson = False,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Search by one thread alone, and put the others on hold."""
    with open_library(library) as opened:
        _show(opened.follow_thread(name, thread, user), as_json)


@app.command()
def back(name: Name, as_json: AsJson = False, user: UserOption = None, library: LibraryOption = None) -> None:
    """Return to the checkpoint, where all threads count."""
    with open_library(library) as opened:
        _show(opened.return_to_checkpoint(name, user), as_json)


@app.command()
def results(
    name: Name,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="At most this many hits. Default: 20 in a table, else all."),
    ] = None,
    method: Annotated[str, typer.Option(metavar="gmm|svm", help="The ranker.")] = "gmm",
    as_json: JsonOption = False,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Find shots like the examples. Within a thread, only its own count."""
    with open_library(library) as opened:
        hits = opened.search_results(
            name, TABLE_HITS if limit is None and not as_json else limit, method, user
        )
        if as_json:
            print_json(hits)
            return
        print_hits(hits)
        sys.stdout.flush()
        say(f"{len(hits):,} of {counted(hits.total, 'hit')}. {_standing(opened.search(name, user))}")


@app.command()
def save(
    name: Name, objects: Ids, as_json: AsJson = False, user: UserOption = None, library: LibraryOption = None
) -> None:
    """Keep objects with the search."""
    with open_library(library) as opened:
        _show(opened.save_objects(name, objects, user), as_json)


@app.command()
def unsave(
    name: Name, objects: Ids, as_json: AsJson = False, user: UserOption = None, library: LibraryOption = None
) -> None:
    """Let saved objects go."""
    with open_library(library) as opened:
        _show(opened.unsave_objects(name, objects, user), as_json)


@app.command("list")
def list_searches(
    as_json: JsonOption = False, user: UserOption = None, library: LibraryOption = None
) -> None:
    """List your searches."""
    with open_library(library) as opened:
        found = opened.searches(user)
    if as_json:
        print_json(found)
        return
    rows = [(s.name, s.description, len(s.examples), len(s.threads), s.thread, len(s.saved)) for s in found]
    print_table(("NAME", "AMONG", "EXAMPLES", "THREADS", "FOLLOWING", "SAVED"), rows)


@app.command()
def delete(name: Name, user: UserOption = None, library: LibraryOption = None) -> None:
    """Delete a search, with its list of saved objects."""
    with open_library(library) as opened:
        opened.delete_search(name, user)
    say(f"Deleted the search {name}.")


def _given(arguments: list[str] | None) -> list[str | Path]:
    """An argument that begins with an ID lists IDs, unless a file has that name."""
    return [
        each if ids.PATTERN.match(each.strip().lower()) and not os.path.isfile(each) else Path(each)  # noqa: PTH113 - `Path` raises on a long name
        for each in arguments or ()
    ]


def _show(search: SearchRecord, as_json: bool) -> None:
    if as_json:
        print(json.dumps(plain(search)))
        return
    ordered = sorted(
        search.examples, key=lambda each: (each.thread is None, each.thread or 0, not each.positive)
    )
    rows: list[tuple[object, ...]] = [
        (each.thread, each.id, each.color, each.shape, each.texture, " ".join(telling(each.words)))
        for each in ordered
    ]
    for each in search.saved:
        words = " ".join(telling(each.object.words)) if each.object else "(no longer in the library)"
        rows.append(("saved", each.id, "", "", "", words))
    if rows:
        print_table(("THREAD", "ID", "COLOR", "SHAPE", "TEXTURE", "WORDS"), rows)
    sys.stdout.flush()
    say(f"{search.name}: {counted(len(search.threads), 'thread')}. {_standing(search)}")


def _standing(search: SearchRecord) -> str:
    return "At the checkpoint." if search.thread is None else f"Following thread {search.thread}."
