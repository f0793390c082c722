"""Parameters that several routes take."""

from typing import Annotated, Any

from fastapi import Query, Response

from mpeg7engine.rank.pages import MOST_ON_PAGE

MOST_SKIPPED = 1000  # IDs; they still fit an address

Limit = Annotated[int | None, Query(ge=0, description="At most this many; by default all.")]
Offset = Annotated[int, Query(ge=0, le=2**40, description="How many to pass over.")]
Size = Annotated[int, Query(ge=0, le=MOST_ON_PAGE, description="How many on the page.")]
Fresh = Annotated[bool, Query(description="Leave out what is judged or skipped.")]
Skipped = Annotated[
    list[str], Query(default_factory=list, max_length=MOST_SKIPPED, description="Objects to leave out.")
]
Named = Annotated[str, Query(max_length=4096, description="Part of a video's path, or its ID.")]


def binary(*media_types: str) -> dict[str, Any]:
    """For the description of a body that is not JSON."""
    return {"content": {each: {"schema": {"type": "string", "format": "binary"}} for each in media_types}}


PICTURE_BODY = {"requestBody": {"required": True, **binary("image/*")}}


def sends(*media_types: str) -> dict[str, Any]:
    """The options of a route whose answer is not JSON."""
    return {"response_class": Response, "responses": {200: binary(*media_types)}}
