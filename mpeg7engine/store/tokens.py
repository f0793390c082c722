"""Users' tokens for the web app, as digests."""

from mpeg7engine.store.database import Database


def put(db: Database, user: str, digest: bytes, issued: int) -> None:
    db.execute("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", (user, digest, issued))


def delete(db: Database, user: str) -> bool:
    return bool(db.execute("DELETE FROM tokens WHERE user = ?", (user,)).rowcount)


def user_of(db: Database, digest: bytes) -> str | None:
    found: str | None = db.value("SELECT user FROM tokens WHERE digest = ?", (digest,))
    return found


def issued(db: Database) -> dict[str, int]:
    """When each user got theirs, by name."""
    return dict(db.rows("SELECT user, issued FROM tokens ORDER BY user"))
