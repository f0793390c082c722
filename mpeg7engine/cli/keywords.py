"""`define`, `feedback` and `keyword`."""

import sys
from typing import Annotated

import typer

from mpeg7engine.cli.console import LibraryOption, UserOption, counted, open_library, say
from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.votes import Mark
from mpeg7engine.library.keywords import JudgedKeywordError

KeywordArgument = Annotated[str, typer.Argument(metavar="KEYWORD", help="A name, such as RedCar.")]

app = typer.Typer(no_args_is_help=True, help="Rename or delete a keyword.")


def define(
    keyword: KeywordArgument,
    description: Annotated[
        list[str], typer.Argument(metavar="DESCRIPTION", help="Such as 'red, oblong, fast', or 'any'.")
    ],
    library: LibraryOption = None,
) -> None:
    """Make a keyword, or describe one anew. Its judgements stay."""
    with open_library(library, create=True) as opened:
        opened.define(keyword, " ".join(description))
    say(f"Defined {keyword.strip()}.")


def feedback(
    keyword: KeywordArgument,
    relevant: Annotated[list[str] | None, typer.Option(metavar="ID,ID", help="Objects that are it.")] = None,
    irrelevant: Annotated[
        list[str] | None, typer.Option(metavar="ID,ID", help="Objects that are not.")
    ] = None,
    withdraw: Annotated[
        list[str] | None, typer.Option(metavar="ID,ID", help="Take back your judgements of these.")
    ] = None,
    color: Annotated[
        Mark | None, typer.Option("--color", "--colour", help="Judge these objects' colour apart.")
    ] = None,
    shape: Annotated[Mark | None, typer.Option(help="Judge their shape apart.")] = None,
    texture: Annotated[Mark | None, typer.Option(help="Judge their texture apart.")] = None,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Teach a keyword by judging objects. Your latest judgement of an object stands."""
    if relevant is None and irrelevant is None and withdraw is None:
        raise UsageError("Name the objects to judge, with --relevant, --irrelevant or --withdraw.")
    with open_library(library) as opened:
        done = opened.feedback(
            keyword, relevant, irrelevant, user, withdraw=withdraw, color=color, shape=shape, texture=texture
        )
    withdrawn = f", {counted(done.withdrawn, 'judgement')} withdrawn" if withdraw else ""
    say(f"{done.keyword}, by {done.user}: {done.relevant} relevant, {done.irrelevant} irrelevant{withdrawn}.")


@app.command()
def rename(
    keyword: KeywordArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
    library: LibraryOption = None,
) -> None:
    """Give a keyword another name. Its judgements, and definitions that use it, follow."""
    with open_library(library) as opened:
        opened.rename_keyword(keyword, name)
    say(f"Renamed {keyword} to {name}.")


@app.command()
def delete(
    keyword: KeywordArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Delete its judgements without asking.")] = False,
    library: LibraryOption = None,
) -> None:
    """Delete a keyword. If it has judgements, ask first."""
    with open_library(library) as opened:
        try:
            opened.delete_keyword(keyword, with_judgements=yes)
        except JudgedKeywordError as error:
            if not sys.stdin.isatty():
                raise UsageError(f"{error.loss} To agree, add --yes.") from None
            typer.confirm(f"{error.loss} Go on?", abort=True, err=True)
            opened.delete_keyword(keyword, with_judgements=True)
    say(f"Deleted {keyword}.")
