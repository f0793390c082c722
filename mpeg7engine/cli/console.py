"""What all commands share: the library option, and where results and messages go."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mpeg7engine.records import plain

if TYPE_CHECKING:
    from collections.abc import Callable

    from mpeg7engine import Library

MEASURED_ROWS = 1000  # a table's columns are as wide as these first rows need; the rest stream

LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library", metavar="DIR", help="The library's folder. Default: MPEG7_LIBRARY, else ./mpeg7-library."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON array.")]
UserOption = Annotated[
    str | None, typer.Option("--user", metavar="NAME", help="Who is judging. Default: the login name.")
]


def open_library(folder: Path | None, *, create: bool = False) -> "Library":
    """Only commands that add something make a library, so that a mistyped name is not an empty result."""
    from mpeg7engine import Library

    return Library(folder, create=create)


def printable(text: str) -> str:
    """Names and annotations come from files, and must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    """A message for the person, on standard error."""
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_json(records: Iterable[Any]) -> None:
    """One array with a record a line, written as the records come."""
    separator = "[\n"
    for record in records:
        sys.stdout.write(separator + json.dumps(plain(record)))
        separator = ",\n"
    print("[]" if separator == "[\n" else "\n]")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never cut or wrapped, so that IDs can be copied and lines filtered."""
    lines = ([cell(value) for value in row] for row in rows)
    first = [list(headings), *islice(lines, MEASURED_ROWS)]
    widths = [max(map(len, column)) for column in zip(*first, strict=True)]
    for number, line in enumerate(chain(first, lines)):
        text = "  ".join(map(str.ljust, line, widths)).rstrip()
        print(f"\x1b[1m{text}\x1b[0m" if number == 0 and sys.stdout.isatty() else text)


def cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, tuple | list):
        return ", ".join(map(cell, value))
    return printable(str(value))


@contextmanager
def progress_bar(title: str) -> Iterator["Callable[[float, float], None]"]:
    """Gives a function of (done, total). The bar is drawn only on a terminal; `say` prints above it."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
