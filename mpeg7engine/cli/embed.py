"""`mpeg7 embed`."""

import json
import sys
import time
from typing import Annotated

import typer

from mpeg7engine.cli.console import LibraryOption, counted, open_library, progress_bar, say
from mpeg7engine.records import plain

LINE_EVERY = 30  # seconds between lines of progress, where there is no terminal for a bar


def embed(
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            help="A SigLIP model on Hugging Face or in a folder. "
            "Default: the library's own, else google/siglip-base-patch16-224.",
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Forget all embeddings first, as a change of model needs.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
    library: LibraryOption = None,
) -> None:
    """Prepare objects for free text, such as '"a red car"'. It goes on where it was stopped."""
    began = said = time.monotonic()
    with open_library(library) as opened, progress_bar("Embedding") as bar:

        def progress(done: float, total: float) -> None:
            nonlocal said
            bar(done, total)
            if not sys.stderr.isatty() and (not done or time.monotonic() - said > LINE_EVERY):
                said = time.monotonic()
                say(f"Embedding: {done:,} of {counted(int(total), 'object')}.")

        done = opened.embed(model, replace=replace, progress=progress)
    if as_json:
        print(json.dumps([plain(done)]))
    if done.runs_on is None:
        every = (
            f"All {done.already:,} objects are embedded"
            if done.already != 1
            else "The one object is embedded"
        )
        say(f"{every}, with {done.model}." if done.already else "The library has no objects to embed yet.")
        return
    before = f"; {done.already:,} had been embedded before" if done.already else ""
    say(
        f"Embedded {counted(done.embedded, 'object')} with {done.model} ({done.runs_on}) "
        f"in {time.monotonic() - began:.1f} s{before}."
    )
    if done.from_thumbnails:
        say(f"For {counted(done.from_thumbnails, 'object')} the media was unreadable; thumbnails served.")
    if done.unseen:
        say(
            f"No picture shows {counted(done.unseen, 'imported object')}. "
            "`mpeg7 import --media DIR` links the media; then run `mpeg7 embed` again."
        )
