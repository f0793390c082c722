"""`knowledge` and `sparql`."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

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
from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.answers import MAX_QUERY, SECONDS, Iri
from mpeg7engine.knowledge.records import KnowledgeImport

FileArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="Ends in .ttl or .jsonld.", readable=False)
]
Format = Literal["table", "json", "xml", "csv", "tsv", "turtle", "ntriples", "jsonld"]

app = typer.Typer(no_args_is_help=True, help="Share keywords and judgements, and see where users disagree.")


@app.command("export")
def export_file(file: FileArgument, library: LibraryOption = None) -> None:
    """Write keywords and judgements as Turtle or JSON-LD."""
    with open_library(library) as opened:
        done = opened.export_knowledge(file)
    say(f"Wrote {counted(done.keywords, 'keyword')} and {counted(done.judgements, 'judgement')} to {file}.")


@app.command("import")
def import_file(file: FileArgument, library: LibraryOption = None) -> None:
    """Add another library's keywords and judgements. Definitions that clash are reported, and stay."""
    with open_library(library, create=True) as opened:
        report_import(opened.import_knowledge(file))


def report_import(done: KnowledgeImport) -> None:
    withdrawn = f"; {counted(done.withdrawn, 'judgement')} withdrawn" if done.withdrawn else ""
    keywords, judgements = counted(len(done.added), "keyword"), counted(done.judgements, "judgement")
    say(f"Imported {keywords} and {judgements}{withdrawn}.")
    if done.redefined:
        say(f"These unused starter keywords now have the file's definition: {', '.join(done.redefined)}.")
    for clash in done.clashes:
        say(f"Clash: {clash} `mpeg7 define` changes it.")


@app.command()
def contested(
    keyword: Annotated[str | None, typer.Argument(metavar="[KEYWORD]")] = None,
    json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the objects on which users disagree too much for them to train a keyword."""
    with open_library(library) as opened:
        found = opened.contested(keyword)
    if json:
        print_json(found)
    else:
        rows = ((each.keyword, each.object, each.relevant, each.irrelevant) for each in found)
        print_table(("keyword", "object", "relevant", "irrelevant"), rows)


def sparql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="SPARQL 1.1, or - for standard input.")],
    json: Annotated[bool, typer.Option("--json", help="Print the W3C's JSON results format.")] = False,
    form: Annotated[Format, typer.Option("--format", help="The last three are for graphs.")] = "table",
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="End the query after this long.")
    ] = SECONDS,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose own marks count in m7:matches.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Ask the library's RDF graph: ontology, videos, shots, objects, keywords and judgements."""
    if json and form not in ("table", "json"):
        raise UsageError("Give --json or --format, not both.")
    query = sys.stdin.read(MAX_QUERY + 1) if query == "-" else query
    with open_library(library) as opened:
        if json or form != "table":
            body = opened.sparql_serialised(query, "json" if json else form, timeout=timeout, user=user).body
            sys.stdout.flush()
            sys.stdout.buffer.write(body if body.endswith(b"\n") else body + b"\n")
        elif isinstance(found := opened.sparql(query, timeout=timeout, user=user), bool):
            print(str(found).lower())
        else:
            print_table(found.variables, ([_shown(value) for value in row.values()] for row in found))


def _shown(value: Any) -> Any:
    """Numbers keep all their digits."""
    return value.short if isinstance(value, Iri) else repr(value) if isinstance(value, float) else value
