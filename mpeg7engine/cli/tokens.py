"""`mpeg7 token`."""

from typing import Annotated

import typer

from mpeg7engine.cli.console import JsonOption, LibraryOption, open_library, print_json, print_table, say

app = typer.Typer(help="Give and revoke access to the web app.", no_args_is_help=True)

UserArgument = Annotated[
    str, typer.Argument(metavar="USER", help="The name that judgements are credited to.")
]


@app.command()
def add(
    user: UserArgument,
    replace: Annotated[bool, typer.Option("--replace", help="End the token that the user has now.")] = False,
    library: LibraryOption = None,
) -> None:
    """Print a new token for a user. Only its hash is kept, so it cannot be shown again."""
    with open_library(library) as opened:
        print(opened.issue_token(user, replace=replace), flush=True)
    say("Its user pastes it into the server's first page, or sends `Authorization: Bearer TOKEN`.")


@app.command("list")
def list_tokens(as_json: JsonOption = False, library: LibraryOption = None) -> None:
    """Show who has a token."""
    with open_library(library) as opened:
        records = opened.tokens()
    if as_json:
        print_json(records)
    elif records:
        print_table(("USER", "ISSUED (UTC)"), ((each.user, each.issued[:19]) for each in records))
    else:
        say("Nobody has a token. `mpeg7 token add USER` gives one.")


@app.command()
def revoke(user: UserArgument, library: LibraryOption = None) -> None:
    """End a user's token at once. Their judgements stay."""
    with open_library(library) as opened:
        opened.revoke_token(user)
    say(f"Revoked the token of {user.strip()}.")
