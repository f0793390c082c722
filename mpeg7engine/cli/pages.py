"""`page`: the objects to judge next."""

import sys
from typing import Annotated

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    UserOption,
    open_library,
    print_json,
    print_table,
    say,
)
from mpeg7engine.ontology.words import telling
from mpeg7engine.rank.pages import PAGE


def page(
    keyword: Annotated[str, typer.Argument(metavar="KEYWORD", show_default=False)],
    size: Annotated[int, typer.Option(metavar="N", help="How many objects.")] = PAGE,
    method: Annotated[str, typer.Option(metavar="svm|gmm", help="The ranker that is being taught.")] = "svm",
    as_json: JsonOption = False,
    user: UserOption = None,
    library: LibraryOption = None,
) -> None:
    """Offer objects to judge for a keyword: varied ones at first, then those that teach the most."""
    with open_library(library) as opened:
        objects = opened.page(keyword, size, user, method)
    if as_json:
        print_json(objects)
    elif objects:
        rows = [
            (each.id, each.start, each.end, " ".join(telling(each.words)), each.video) for each in objects
        ]
        print_table(("ID", "START", "END", "WORDS", "VIDEO"), rows)
        sys.stdout.flush()
        say(f"Judge them with: mpeg7 feedback {keyword} --relevant ID,ID --irrelevant ID,ID")
    else:
        say(f"Nothing is left to judge among the objects that {keyword} matches.")
