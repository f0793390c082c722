"""Users' searches by example, each stored whole."""

from collections.abc import Mapping

from mpeg7engine.packing import pack, unpack
from mpeg7engine.rank.searches import Search
from mpeg7engine.store.database import Database


def search(db: Database, user: str, key: str) -> Search | None:
    packed = db.value("SELECT search FROM searches WHERE user = ? AND key = ?", (user, key))
    return None if packed is None else unpack(packed, Search)


def searches(db: Database, user: str) -> list[Search]:
    rows = db.rows("SELECT search FROM searches WHERE user = ? ORDER BY key", (user,))
    return [unpack(packed, Search) for (packed,) in rows]


def put(db: Database, user: str, key: str, changed: Search, thumbnails: Mapping[str, bytes]) -> None:
    """Store a search, with the thumbnails of its new pictures. Those of examples that have left go."""
    db.execute(
        "INSERT INTO searches VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET search = excluded.search",
        (user, key, pack(changed)),
    )
    db.execute_many(
        "INSERT OR REPLACE INTO search_pictures VALUES (?, ?, ?, ?)",
        [(user, key, *each) for each in thumbnails.items()],
    )
    held = db.rows("SELECT object FROM search_pictures WHERE user = ? AND key = ?", (user, key))
    left = {each for (each,) in held} - {member.id for member in changed.members}
    db.execute_many(
        "DELETE FROM search_pictures WHERE user = ? AND key = ? AND object = ?",
        [(user, key, each) for each in left],
    )


def thumbnail(db: Database, user: str, key: str, object_id: str) -> bytes | None:
    sql = "SELECT thumbnail FROM search_pictures WHERE user = ? AND key = ? AND object = ?"
    found: bytes | None = db.value(sql, (user, key, object_id))
    return found


def delete(db: Database, user: str, key: str) -> None:
    db.execute("DELETE FROM searches WHERE user = ? AND key = ?", (user, key))
