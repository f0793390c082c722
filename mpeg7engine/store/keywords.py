"""Keywords in the database. Keys are folded names."""

from collections.abc import Mapping
from dataclasses import dataclass

from mpeg7engine.knowledge.votes import Keyword
from mpeg7engine.store.database import Database

KEYWORD = "keyword"  # the topic of changes, keyed by the keyword


@dataclass(frozen=True, slots=True)
class Renaming:
    key: str
    successor: str  # the name that the keyword has now
    time: int


def current(db: Database, starters: Mapping[str, Keyword]) -> dict[str, Keyword]:
    keywords = dict(starters)
    for key, name, definition in db.rows("SELECT key, name, definition FROM keywords"):
        if definition is None:
            keywords.pop(key, None)
        else:
            keywords[key] = Keyword(name, definition)
    return keywords


def put(db: Database, key: str, name: str, definition: str | None) -> None:
    """A definition of None takes the keyword away."""
    db.execute("INSERT OR REPLACE INTO keywords VALUES (?, ?, ?)", (key, name, definition))
    db.note_change(KEYWORD, key)


def note_renaming(db: Database, renaming: Renaming, former_name: str) -> None:
    db.execute("UPDATE renamings SET successor = ? WHERE successor = ?", (renaming.successor, former_name))
    db.execute("INSERT INTO renamings VALUES (?, ?, ?)", (renaming.key, renaming.successor, renaming.time))


def renamings(db: Database) -> list[Renaming]:
    """Oldest first."""
    return [Renaming(*row) for row in db.rows("SELECT key, successor, time FROM renamings ORDER BY rowid")]
