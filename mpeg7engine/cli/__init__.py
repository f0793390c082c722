"""The `mpeg7` command. It holds no logic: each command calls `Library` and shows what it returns."""

import atexit
import gc
import importlib
import io
import os
import sys

import typer

from mpeg7engine.cli.console import say
from mpeg7engine.errors import Mpeg7Error, UsageError

NEW_OBJECTS = 100_000  # between two searches for garbage: about as many as starting up makes

# Command: "module:function", or "module:Typer" for a group. Only the module that is called for is loaded.
COMMANDS = {
    "demo": "demo:demo",
    "index": "index:index",
    "list": "listing:list_things",
    "show": "listing:show",
    "query": "query:query",
    "define": "keywords:define",
    "page": "pages:page",
    "search": "threads:app",
    "feedback": "keywords:feedback",
    "keyword": "keywords:app",
    "knowledge": "knowledge:app",
    "sparql": "knowledge:sparql",
    "ontology": "ontology:ontology",
    "import": "interchange:import_documents",
    "export": "interchange:export",
    "validate": "interchange:validate",
    "embed": "embed:embed",
    "serve": "serve:serve",
    "token": "tokens:app",
    "masks": "upkeep:masks",
    "remove": "upkeep:remove",
    "check": "upkeep:check",
    "backup": "upkeep:backup",
}


def application(only: str | None = None) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name, place in COMMANDS.items():
        if only == name or only not in COMMANDS:
            module, _, attribute = place.partition(":")
            command = getattr(importlib.import_module(f"mpeg7engine.cli.{module}"), attribute)
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            else:
                app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run one command. It always ends in SystemExit."""
    if arguments is None:  # the process is ours: spare it the collector's passes over what imports make
        arguments = sys.argv[1:]
        gc.set_threshold(NEW_OBJECTS)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path need not fit the terminal's encoding
    try:
        application(next(iter(arguments), None))(arguments, prog_name="mpeg7")
    except Mpeg7Error as error:
        say(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
        sys.exit(1)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"mpeg7engine {version('mpeg7engine')}")
        raise typer.Exit


def _options(
    context: typer.Context,
    library: str | None = typer.Option(None, metavar="DIR", help="The library's folder, for any command."),
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version."),
) -> None:
    """Search un-annotated video by the objects in it. Start with `mpeg7 demo`."""
    if library:
        before = os.environ.get("MPEG7_LIBRARY", "")
        os.environ["MPEG7_LIBRARY"] = library
        context.call_on_close(lambda: os.environ.update(MPEG7_LIBRARY=before))
