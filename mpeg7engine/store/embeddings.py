"""Embeddings of objects and keyframes, and the one model that made them. A trigger drops stray ones."""

import json
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from mpeg7engine.knowledge.votes import Embedding
from mpeg7engine.packing import pack, unpack
from mpeg7engine.semantic.space import Space
from mpeg7engine.store.catalogue import Level
from mpeg7engine.store.database import Database

MODEL = "embedder"  # a topic of changes: the library took another model, and all vectors went
VECTORS = "embeddings"  # a topic of changes: vectors were added or all went, or the model moved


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
    db.note_change(VECTORS, "")


def start(db: Database, described: Space) -> None:
    """Record a model, and forget every vector."""
    db.execute("DELETE FROM embeddings")
    describe(db, described)
    db.note_change(MODEL, described.identity)


def put(db: Database, vectors: Mapping[str, bytes]) -> int:
    """By the IDs of objects and shots. Counts the objects: none that has left, or has a vector already."""
    insert = "INSERT OR IGNORE INTO embeddings (object, video, vector) SELECT ?1, videos.id, ?2 FROM"
    of_shot = f"{insert} shots JOIN videos ON video = videos.number WHERE shots.id = ?1"
    of_object = f"""{insert} objects JOIN shots ON shot = shots.number JOIN videos ON video = videos.number
                    WHERE objects.id = ?1"""
    db.execute_many(of_shot, (each for each in vectors.items() if each[0].startswith("s")))
    stored = sum(db.execute(of_object, each).rowcount for each in vectors.items())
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


def added(db: Database, level: Level, vector: int, first: int, last: int) -> Iterator[tuple[int, bytes]]:
    """The numbers of objects or shots, with their vectors.

    They are those after `first` up to `last`, and the earlier ones whose vector's number is above `vector`.
    """
    if first:
        sql = f"""SELECT {level}.number, vector FROM embeddings CROSS JOIN {level} ON object = id
                  WHERE embeddings.number > ? AND {level}.number <= ?"""
        yield from db.rows(sql, (vector, first))
    sql = f"""SELECT {level}.number, vector FROM {level} CROSS JOIN embeddings ON object = id
              WHERE {level}.number > ? AND {level}.number <= ?"""
    yield from db.rows(sql, (first, last))
