"""`mpeg7 serve`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine.cli.console import LibraryOption, UserOption, open_library, say

PORT = 8707


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = PORT,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, help="Speak HTTPS with this PEM certificate chain."),
    ] = None,
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, help="Its private key, if that is in a file of its own."),
    ] = None,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Search and judge in a browser. The link that is printed lets its holder in until the server stops."""
    from mpeg7engine.web.server import Server

    with open_library(library, create=True) as opened:
        server = Server(opened, host, port, user, certificate, key)
        print(server.link, flush=True)
        say(f"Serving {opened.path}. Ctrl+C stops.")
        if not (server.private or certificate):
            say("Other machines can connect, and without --certificate their traffic is not encrypted.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.link_for_once], daemon=True).start()
        server.run()
