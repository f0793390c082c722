"""Votes, and snapshots of the objects that they are about. Keywords are named by their folded names.

A vote is stored under the ID that was judged, and counts for the object that this ID stands for now.
Each keyword has a topic of changes, keyed by the objects whose votes or snapshot changed.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from mpeg7engine.knowledge.votes import Embedding, Facets, Snapshot, Vote, Voter
from mpeg7engine.model import VideoObject
from mpeg7engine.packing import pack, unpack
from mpeg7engine.store.database import Database

_SAID = "name, machine, verdict, color, shape, texture, time"
_LISTED = "(SELECT value FROM json_each(?))"


def topic(keyword: str) -> str:
    return f"votes {keyword}"


def standing(db: Database, keyword: str, objects: Collection[str] | None = None) -> Iterator[Vote]:
    """The votes that are not withdrawn, on all objects or on some, each under the object's present ID."""
    if objects is None:
        return _votes(db, "stands_for", "votes JOIN snapshots ON object = id WHERE keyword = ?", keyword)
    source = f"snapshots CROSS JOIN votes ON object = id WHERE keyword = ? AND stands_for IN {_LISTED}"
    return _votes(db, "stands_for", source, keyword, json.dumps(list(objects)))


def standing_of(db: Database, keyword: str, object_id: str, voter: Voter) -> list[Vote]:
    """One voter's votes that count for an object, under the IDs that were judged."""
    source = """snapshots CROSS JOIN votes ON object = id
                WHERE keyword = ? AND stands_for = ? AND name = ? AND machine = ?"""
    return list(_votes(db, "object", source, keyword, object_id, voter.name, voter.machine))


def as_cast(db: Database, keyword: str) -> Iterator[Vote]:
    """Every vote, withdrawn or not, under the ID that was judged."""
    sql = f"SELECT keyword, object, {_SAID} FROM votes WHERE keyword = ? ORDER BY object, name, machine"
    return map(_vote, db.rows(sql, (keyword,)))


def held(db: Database, keyword: str, object_id: str, voter: Voter) -> Vote | None:
    sql = f"""SELECT keyword, object, {_SAID} FROM votes
              WHERE keyword = ? AND object = ? AND name = ? AND machine = ?"""
    row = db.execute(sql, (keyword, object_id, voter.name, voter.machine)).fetchone()
    return _vote(row) if row else None


def put(db: Database, vote: Vote) -> None:
    voter, facets = vote.voter, vote.facets
    said = (voter.name, voter.machine, vote.verdict, facets.color, facets.shape, facets.texture, vote.time)
    db.execute(
        "INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (vote.keyword, vote.object, *said)
    )
    db.note_change(topic(vote.keyword), stands_for(db, vote.object) or vote.object)


def forget(db: Database, keyword: str, *, withdrawn_too: bool) -> None:
    """Delete a keyword's votes, and the snapshots that no other vote needs."""
    for object_id in {vote.object for vote in standing(db, keyword)}:
        db.note_change(topic(keyword), object_id)
    sql = "DELETE FROM votes WHERE keyword = ? AND (? OR verdict != 'withdrawn')"
    db.execute(sql, (keyword, withdrawn_too))
    db.execute("""DELETE FROM snapshots WHERE id NOT IN (SELECT object FROM votes)
                  AND id NOT IN (SELECT stands_for FROM snapshots JOIN votes ON object = id)""")
    db.execute("UPDATE snapshots SET stands_for = id WHERE stands_for NOT IN (SELECT id FROM snapshots)")


def stands_for(db: Database, object_id: str) -> str | None:
    """None when there is no snapshot of it."""
    found: str | None = db.value("SELECT stands_for FROM snapshots WHERE id = ?", (object_id,))
    return found


def snapshots(db: Database, objects: Collection[str]) -> dict[str, Snapshot]:
    return dict(_snapshots(db, f"id IN {_LISTED}", json.dumps(list(objects))))


def snapshots_in(db: Database, video_id: str) -> dict[str, Snapshot]:
    return dict(_snapshots(db, "video = ?", video_id))


def keep(db: Database, snapshot: Snapshot) -> None:
    """Store a snapshot, or correct its description. An embedding only fills a gap."""
    object_id, data = snapshot.object.id, pack(snapshot.object)
    sql = """INSERT INTO snapshots (id, video, description, stands_for) VALUES (?1, ?2, ?3, ?1)
             ON CONFLICT DO UPDATE SET video = ?2, description = ?3 WHERE video != ?2 OR description != ?3"""
    if db.execute(sql, (object_id, snapshot.video, data)).rowcount:
        _note(db, object_id)
    if snapshot.embedding:
        embed(db, object_id, snapshot.embedding, replacing=False)


def embed(db: Database, object_id: str, embedding: Embedding, *, replacing: bool = True) -> None:
    sql = "UPDATE snapshots SET model = ?, vector = ? WHERE id = ? AND (? OR model IS NULL)"
    if db.execute(sql, (embedding.model, embedding.vector, object_id, replacing)).rowcount:
        _note(db, object_id)


def move(db: Database, object_id: str, successor: str) -> None:
    """From now on, votes on the first count for the second."""
    before = stands_for(db, object_id)
    if before is not None and before != successor:
        db.execute("UPDATE snapshots SET stands_for = ? WHERE id = ?", (successor, object_id))
        sql = "SELECT DISTINCT keyword FROM votes WHERE object = ?"
        for (keyword,) in list(db.rows(sql, (object_id,))):
            db.note_change(topic(keyword), before)
            db.note_change(topic(keyword), successor)


def rehome(db: Database, former: str, video_id: str) -> None:
    """A video has got another ID."""
    db.execute("UPDATE snapshots SET video = ? WHERE video = ?", (video_id, former))


def _note(db: Database, object_id: str) -> None:
    sql = "SELECT DISTINCT keyword FROM snapshots CROSS JOIN votes ON object = id WHERE stands_for = ?"
    for (keyword,) in list(db.rows(sql, (object_id,))):
        db.note_change(topic(keyword), object_id)


def _votes(db: Database, object_column: str, source: str, *values: str) -> Iterator[Vote]:
    sql = f"SELECT keyword, {object_column}, {_SAID} FROM {source} AND verdict != 'withdrawn'"
    return map(_vote, db.rows(sql, values))


def _vote(row: Any) -> Vote:
    keyword, object_id, name, machine, verdict, color, shape, texture, time = row
    return Vote(keyword, object_id, Voter(name, machine), verdict, Facets(color, shape, texture), time)


def _snapshots(db: Database, where: str, value: str) -> Iterable[tuple[str, Snapshot]]:
    sql = f"SELECT id, video, description, model, vector FROM snapshots WHERE {where}"
    for object_id, video, data, model, vector in db.rows(sql, (value,)):
        embedding = None if model is None else Embedding(model, vector)
        yield object_id, Snapshot(unpack(data, VideoObject), video, embedding)
