"""Search un-annotated video by the objects in it."""

from mpeg7engine.errors import (
    DocumentError,
    LibraryError,
    MediaError,
    MissingExtraError,
    Mpeg7Error,
    NotFoundError,
    QueryError,
    UsageError,
)
from mpeg7engine.library import Library
from mpeg7engine.records import Hit, ObjectRecord, ShotRecord, VideoRecord

__all__ = [
    "DocumentError",
    "Hit",
    "Library",
    "LibraryError",
    "MediaError",
    "MissingExtraError",
    "Mpeg7Error",
    "NotFoundError",
    "ObjectRecord",
    "QueryError",
    "ShotRecord",
    "UsageError",
    "VideoRecord",
]
