"""What all routes share: the library, the user, and the forms of an answer."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.responses import StreamingResponse

from mpeg7engine import Library
from mpeg7engine.records import plain

BATCH = 2000  # records encoded at a time: a long list starts at once, and holds little memory
JSON = "application/json"
KEPT = {"Cache-Control": "private, max-age=3600"}  # for pictures and media, whose IDs come from their content


@dataclass(frozen=True, slots=True)
class Problem:
    error: str  # written for the user
    position: int | None = None  # of the fault in a query or description, in characters from 0
    length: int | None = None


async def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


async def _user(request: Request) -> str:
    return str(request.scope["user"])


Opened = Annotated[Library, Depends(_library)]
User = Annotated[str, Depends(_user)]


def answer(value: object, status: int = 200) -> Response:
    """Encoded as the command line encodes it, and so also a path whose bytes are not UTF-8."""
    return Response(_encoded(value), status, media_type=JSON)


def listing(records: Iterable[object], total: int) -> Response:
    """One array, written as the records come. `total` is how many there are, whatever the limit."""
    rest, headers = iter(records), {"X-Total-Count": str(total)}
    first = list(islice(rest, BATCH))
    if len(first) < BATCH:
        return Response(_encoded(first), headers=headers, media_type=JSON)

    def pieces() -> Iterator[str]:
        yield _encoded(first)[:-1]
        while batch := list(islice(rest, BATCH)):
            yield "," + _encoded(batch)[1:-1]
        yield "]"

    return StreamingResponse(pieces(), headers=headers, media_type=JSON)


def problem(status: int, error: str, position: int | None = None, length: int | None = None) -> Response:
    return answer(Problem(error, position, length), status)


def _encoded(value: object) -> str:
    return json.dumps(plain(value), separators=(",", ":"))
