"""`mpeg7 demo`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from mpeg7engine.cli.console import open_library, progress_bar, say
from mpeg7engine.cli.index import describe
from mpeg7engine.cli.query import print_hits
from mpeg7engine.errors import UsageError

FILM = "demo.mp4"


def demo(
    library: Annotated[
        Path, typer.Option("--library", metavar="DIR", help="The folder for the film and its library.")
    ] = Path("mpeg7-demo"),
) -> None:
    """Render a short film, index it into a library of its own, and query it."""
    from mpeg7engine.demo.film import QUERY, SCENES, SHOT_SECONDS, write_film

    with open_library(library, create=True) as opened:
        film = opened.path / FILM
        if any(Path(each.path).name != FILM for each in opened.videos()):
            raise UsageError(f"{opened.path} holds other videos. Give the demo its own with --library DIR.")
        if not film.exists():
            say(f"Rendering {film}")
            write_film(film)
        for number, scene in enumerate(SCENES):
            say(f"  {number * SHOT_SECONDS:>2} s  {scene.caption}")
        with progress_bar("Indexing") as bar:
            opened.index([film], report=lambda outcome: say(f"\n{describe(outcome)}\n"), progress=bar)
        print(QUERY)
        print_hits(opened.query(QUERY))
        sys.stdout.flush()
    mpeg7, there = _command(), f"--library {shlex.quote(str(library))}"
    say(
        f"""
Try next:
  {mpeg7} query 'moving red above green background' --explain {there}
  {mpeg7} query 'Cheetah' --sheet cheetahs.png {there}
  {mpeg7} index YOUR_VIDEOS && {mpeg7} query 'moving red'

Search and judge by looking:
  {mpeg7} serve {there}"""
    )


def _command() -> str:
    """As it can be typed again: the environment need not be on the PATH."""
    called = Path(sys.argv[0])
    if called.stem != "mpeg7":
        return f"{shlex.quote(sys.executable)} -m mpeg7engine"
    found = shutil.which("mpeg7")
    return "mpeg7" if found and Path(found).resolve() == called.resolve() else shlex.quote(str(called))
