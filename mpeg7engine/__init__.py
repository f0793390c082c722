"""Search un-annotated video by the objects in it."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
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

# Loaded on first use, so that worker processes and `mpeg7 --help` start without them.
_NAMES = {
    "knowledge.records": "JudgementRecord KeywordRecord",
    "library": "Library",
    "library.documents": "Imported ImportingError",
    "library.embedding": "Embedded",
    "library.exporting": "Export",
    "library.gathering": "IndexingError Outcome",
    "library.upkeep": "Finding",
    "rank.records": "SearchRecord",
    "records": "Hit ObjectRecord ShotRecord VideoRecord",
    "results.hits": "Hits",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names.split():
                return getattr(import_module(f"mpeg7engine.{module}"), name)
        raise AttributeError(f"module 'mpeg7engine' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
