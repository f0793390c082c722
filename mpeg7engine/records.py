"""What a library tells its users about videos, shots, objects and hits. Times are seconds."""

from dataclasses import dataclass
from typing import Any

import msgspec

from mpeg7engine.model import Kind


@dataclass(frozen=True, slots=True)
class VideoRecord:
    id: str
    path: str
    width: int | None
    height: int | None
    duration: float | None
    frame_rate: float | None
    recorded: str | None
    timecode: str | None
    indexed: str | None
    extractor: str | None
    linked: bool  # the owner indexed or linked the media; a path that was only imported is never opened


@dataclass(frozen=True, slots=True)
class ShotRecord:
    id: str
    video: str  # the media's full path
    start: float
    end: float
    continues: bool
    activity: str | None
    moving: int | None  # how many moving objects; None when nobody looked
    text: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ObjectRecord:
    id: str
    shot: str
    video: str
    kind: Kind
    start: float
    end: float
    words: tuple[str, ...]  # each can be typed into a query as it stands


@dataclass(frozen=True, slots=True)
class Hit:
    shot: str
    video: str
    start: float
    end: float
    score: float  # higher is better
    objects: tuple[ObjectRecord, ...]  # one for each term, in the query's order


def plain(value: object) -> Any:
    """A record, or a list of records, as the dicts and lists that JSON output holds."""
    return msgspec.to_builtins(value)
