"""The ranges that a library's owner has fitted or imported."""

from functools import lru_cache

from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.packing import pack, unpack
from mpeg7engine.store.database import Database

RANGES = "ranges"  # the topic of a change to them


def own_ranges(db: Database) -> Ranges | None:
    data = db.value("SELECT ranges FROM ranges")
    return None if data is None else _unpacked(data)


def keep_ranges(db: Database, ranges: Ranges) -> None:
    with db.writing():
        db.execute("INSERT OR REPLACE INTO ranges VALUES (1, ?)", (pack(ranges),))
        db.note_change(RANGES, "")


@lru_cache(maxsize=8)
def _unpacked(data: bytes) -> Ranges:
    return unpack(data, Ranges)
