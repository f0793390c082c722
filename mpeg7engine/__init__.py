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
from mpeg7engine.knowledge.records import JudgementRecord, KeywordRecord
from mpeg7engine.library import Library
from mpeg7engine.library.documents import Imported, ImportingError
from mpeg7engine.library.embedding import Embedded
from mpeg7engine.library.exporting import Export
from mpeg7engine.library.gathering import IndexingError, Outcome
from mpeg7engine.library.upkeep import Finding
from mpeg7engine.rank.records import SearchRecord
from mpeg7engine.records import Hit, ObjectRecord, ShotRecord, VideoRecord
from mpeg7engine.results.hits import Hits

__all__ = [
    "DocumentError",
    "Embedded",
    "Export",
    "Finding",
    "Hit",
    "Hits",
    "Imported",
    "ImportingError",
    "IndexingError",
    "JudgementRecord",
    "KeywordRecord",
    "Library",
    "LibraryError",
    "MediaError",
    "MissingExtraError",
    "Mpeg7Error",
    "NotFoundError",
    "ObjectRecord",
    "Outcome",
    "QueryError",
    "SearchRecord",
    "ShotRecord",
    "UsageError",
    "VideoRecord",
]
