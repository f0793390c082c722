"""What a library tells its users about their searches by example."""

from dataclasses import dataclass

from mpeg7engine.knowledge.votes import Mark
from mpeg7engine.records import ObjectRecord


@dataclass(frozen=True, slots=True)
class ExampleRecord:
    id: str
    color: Mark
    shape: Mark
    texture: Mark
    positive: bool  # in some facet
    thread: int | None  # the one that a positive belongs to; for a negative, the only one in which it counts
    words: tuple[str, ...]
    object: ObjectRecord | None  # None for a picture that was brought, or when its video has been removed


@dataclass(frozen=True, slots=True)
class ThreadRecord:
    number: int
    examples: tuple[str, ...]  # the IDs of its positives
    words: tuple[str, ...]  # that hold for most of them


@dataclass(frozen=True, slots=True)
class SavedRecord:
    id: str
    object: ObjectRecord | None  # None when its video has been removed


@dataclass(frozen=True, slots=True)
class SearchRecord:
    name: str
    description: str  # which objects it looks among
    thread: int | None  # the one that is being followed; None at the checkpoint
    threads: tuple[ThreadRecord, ...]
    examples: tuple[ExampleRecord, ...]
    saved: tuple[SavedRecord, ...]
