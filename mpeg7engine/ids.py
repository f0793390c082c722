"""IDs come from content: a letter for the kind of thing, then 16 hexadecimal digits."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path

from mpeg7engine.model import VideoObject
from mpeg7engine.packing import pack, unpack

DIGITS = 16  # 64 bits: one chance in 30 million that any two of a million objects collide
PATTERN = re.compile(rf"[vso][0-9a-f]{{{DIGITS}}}")


def content_id(letter: str, *content: object) -> str:
    return letter + hashlib.sha256(pack(content)).hexdigest()[:DIGITS]


def video_id(path: Path) -> str:
    """The same for every copy of a file."""
    with path.open("rb") as file:
        return "v" + hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]


def shot_id(video: str, start: Fraction, end: Fraction) -> str:
    return content_id("s", video, start, end)


def with_ids(shot: str, objects: Iterable[VideoObject]) -> tuple[VideoObject, ...]:
    """The objects in order, each under an ID that covers its shot, position and description."""
    stored = (unpack(pack(each), VideoObject) for each in objects)  # so that 0 and 0.0 give one ID
    return tuple(
        replace(each, id=content_id("o", shot, position, _known(each)))
        for position, each in enumerate(stored)
    )


def _known(described: VideoObject) -> dict[str, object]:
    """Unknown fields are left out, so that a descriptor added to the model changes no ID."""
    values = ((field.name, getattr(described, field.name)) for field in fields(described))
    return {name: value for name, value in values if value is not None and name != "id"}
