"""`mpeg7 list` and `mpeg7 show`."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

from mpeg7engine.cli.console import (
    JsonOption,
    LibraryOption,
    cell,
    open_library,
    print_json,
    print_table,
    say,
)
from mpeg7engine.errors import UsageError
from mpeg7engine.ontology.words import telling
from mpeg7engine.records import ObjectRecord, ShotRecord, VideoRecord, plain

# What a table shows of the longer records; `--json` has every field.
COLUMNS = {
    VideoRecord: ("id", "width", "height", "duration", "path"),
    ShotRecord: ("id", "start", "end", "activity", "moving", "video"),
    ObjectRecord: ("id", "shot", "kind", "start", "end", "words"),
}


class Things(StrEnum):
    videos = "videos"
    shots = "shots"
    objects = "objects"
    keywords = "keywords"
    judgements = "judgements"


def list_things(
    things: Annotated[Things, typer.Argument(metavar="videos|shots|objects|keywords|judgements")],
    video: Annotated[
        str | None, typer.Option("--video", metavar="VIDEO", help="Only the shots or objects of this video.")
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List what the library holds."""
    if video and things not in (Things.shots, Things.objects):
        raise UsageError("--video goes with `list shots` or `list objects`.")
    with open_library(library) as opened:
        records = getattr(opened, things)(video) if video else getattr(opened, things)()
    if as_json:
        print_json(records)
    elif records:
        print_records(records)
    else:
        say(f"There are no {things} yet.")


def show(
    thing: Annotated[str, typer.Argument(metavar="ID", help="A video, shot or object; or a video's path.")],
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Show a video, shot or object in words and numbers."""
    with open_library(library) as opened:
        details = opened.show(thing)
    shown = plain(details.record) | ({"mask_number": details.mask_number} if details.mask_number else {})
    numbers = {
        field.name: value
        for field in fields(details.description)
        if is_dataclass(value := getattr(details.description, field.name)) or (field.name == "area" and value)
    }
    if as_json:
        print_json([shown | {"descriptors": numbers, "parts": details.parts}])
        return
    lines = [*((name, cell(value)) for name, value in shown.items()), *_flattened(plain(numbers))]
    width = max(len(name) for name, _ in lines)
    for name, text in lines:
        print(f"{name.replace('_', ' '):<{width}}  {text}".rstrip())
    if details.parts:
        print()
        print_records(details.parts)


def print_records(records: Sequence[Any]) -> None:
    names = COLUMNS.get(type(records[0])) or [field.name for field in fields(records[0])]
    print_table(
        names,
        (
            [telling(each.words) if name == "words" else getattr(each, name) for name in names]
            for each in records
        ),
    )


def _flattened(descriptors: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, descriptor in descriptors.items():
        if isinstance(descriptor, dict):
            yield name, ""
            yield from (
                (f"  {part}", _numbers(value)) for part, value in descriptor.items() if value is not None
            )
        else:
            yield name, _numbers(descriptor)


def _numbers(value: object, nested: bool = False) -> str:
    if isinstance(value, dict):
        return (
            f"({', '.join(f'{name} {_numbers(each)}' for name, each in value.items() if each is not None)})"
        )
    if isinstance(value, tuple | list):
        text = " ".join(_numbers(each, nested=True) for each in value)
        return f"({text})" if nested else text
    return f"{value:g}" if isinstance(value, float) else cell(value)
