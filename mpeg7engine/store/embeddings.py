"""Objects' embeddings, and the one model that made them. A trigger drops those whose object has left."""

import json
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from mpeg7engine.knowledge.votes import Embedding
from mpeg7engine.packing import pack, unpack
from mpeg7engine.semantic.space import Space
from mpeg7engine.store.database import Database

MODEL = "embedder"  # a topic of changes: the library took another model, and all vectors went
VECTORS = "embeddings"  # a topic of changes: vectors were added, or all went

_EMBEDDED = "objects JOIN embeddings ON embeddings.object = objects.id"


def space(db: Database) -> Space | None:
    data = db.value("SELECT description FROM embedder")
    return None if data is None else unpack(data, Space)


def identity(db: Database) -> str | None:
    """That of `space`, without reading the rest."""
    sql = "SELECT key FROM changes WHERE topic = ? ORDER BY number DESC LIMIT 1"
    found: str | None = db.value(sql, (MODEL,))
    return found


def describe(db: Database, described: Space) -> None:
    """Record a model under which the vectors that there are stay valid."""
    db.execute("INSERT OR REPLACE INTO embedder VALUES (1, ?)", (pack(described),))


def start(db: Database, described: Space) -> None:
    """Record a model, and forget every vector."""
    db.execute("DELETE FROM embeddings")
    describe(db, described)
    db.note_change(MODEL, described.identity)
    db.note_change(VECTORS, "")


def put(db: Database, vectors: Mapping[str, bytes]) -> int:
    """Gives how many were stored: none is for an object that has left, or has one already."""
    sql = """INSERT OR IGNORE INTO embeddings (object, video, vector)
             SELECT objects.id, videos.id, ?2
             FROM objects JOIN shots ON shot = shots.number JOIN videos ON video = videos.number
             WHERE objects.id = ?1"""
    stored = sum(db.execute(sql, each).rowcount for each in vectors.items())
    if stored:
        db.note_change(VECTORS, "")
    return stored


def vectors(db: Database, objects: Collection[str]) -> dict[str, bytes]:
    sql = "SELECT object, vector FROM embeddings WHERE object IN (SELECT value FROM json_each(?))"
    return dict(db.rows(sql, (json.dumps(list(objects)),)))


def for_judgements(db: Database, objects: Collection[str]) -> dict[str, Embedding]:
    """In the form that a judgement keeps, and takes to other libraries."""
    model = identity(db)
    if model is None:
        return {}
    return {
        object_id: Embedding(model, np.frombuffer(data, "<f2").astype("<f4").tobytes())
        for object_id, data in vectors(db, objects).items()
    }


def last(db: Database) -> int:
    """The number of the latest vector; later ones get higher numbers."""
    return int(db.value("SELECT max(number) FROM embeddings") or 0)


def added(db: Database, vector: int, first: int, last: int) -> Iterator[tuple[int, bytes]]:
    """Object numbers with their vectors: of the objects after `first` up to `last`, and of earlier objects
    whose vector's number is above `vector`."""
    if first:
        sql = """SELECT objects.number, vector FROM embeddings CROSS JOIN objects ON object = objects.id
                 WHERE embeddings.number > ? AND objects.number <= ?"""
        yield from db.rows(sql, (vector, first))
    sql = f"SELECT objects.number, vector FROM {_EMBEDDED} WHERE objects.number > ? AND objects.number <= ?"
    yield from db.rows(sql, (first, last))
