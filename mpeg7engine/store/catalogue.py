"""Videos, shots and objects in the database, with their pictures.

A video is never edited: it is deleted and inserted again. Either notes a change of the topic `VIDEO`.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from mpeg7engine.model import Shot, Video, VideoObject
from mpeg7engine.packing import pack, unpack
from mpeg7engine.pictures import DescribedShot, ObjectPictures, ShotPictures
from mpeg7engine.records import VideoRecord
from mpeg7engine.store.database import Database

VIDEO = "video"  # keyed by the ID of a video that entered or left
REMOVED = "removed"  # keyed by the number under which it had been stored

Level = Literal["videos", "shots", "objects"]
Stamp = tuple[int, int]  # a file's size and time of change in nanoseconds


def stamp_of(path: str | Path) -> Stamp | None:
    """None when the file is not there, or out of reach."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class StoredVideo:
    number: int
    video: Video
    stamp: Stamp | None  # of the media when it was linked

    @property
    def linked(self) -> bool:
        return self.stamp is not None

    @property
    def record(self) -> VideoRecord:
        video = self.video
        duration, rate = (
            None if each is None else float(each) for each in (video.duration, video.frame_rate)
        )
        return VideoRecord(
            video.id, video.path, video.width, video.height, duration, rate,
            video.recorded, video.timecode, video.indexed, video.extractor, self.linked,
        )  # fmt: skip


@dataclass(frozen=True)
class StoredShot:
    number: int
    video: int
    shot: Shot
    objects: tuple[int, ...]  # their numbers


def insert(db: Database, video: Video, shots: Iterable[DescribedShot], stamp: Stamp | None) -> None:
    """Add a video whose shots come in order of time."""
    video_number = db.execute(
        "INSERT INTO videos (id, path, description, size, modified) VALUES (?, ?, ?, ?, ?)",
        (video.id, os.fsencode(video.path), pack(_portable(video)), *(stamp or (None, None))),
    ).lastrowid
    for described in shots:
        shot = described.shot
        number = db.execute(
            "INSERT INTO shots (id, video, description) VALUES (?, ?, ?)",
            (shot.id, video_number, pack(replace(shot, objects=()))),
        ).lastrowid
        db.execute_many(
            "INSERT INTO objects (id, shot, description) VALUES (?, ?, ?)",
            ((each.id, number, pack(each)) for each in shot.objects),
        )
        if pictures := described.pictures:
            db.execute(
                "INSERT INTO shot_pictures VALUES (?, ?)", (number, pack(replace(pictures, objects=())))
            )
            db.execute_many(
                "INSERT INTO object_pictures SELECT number, ? FROM objects WHERE id = ?",
                ((pack(each), each.object) for each in pictures.objects),
            )


def delete(db: Database, video_id: str) -> None:
    if (number := db.value("SELECT number FROM videos WHERE id = ?", (video_id,))) is not None:
        db.execute("DELETE FROM videos WHERE number = ?", (number,))
        db.note_change(REMOVED, str(number))


def restamp(db: Database, video_id: str, stamp: Stamp) -> None:
    """The media at the video's path was seen to be that video."""
    db.execute("UPDATE videos SET size = ?, modified = ? WHERE id = ?", (*stamp, video_id))


def videos(db: Database, after: int = 0) -> Iterator[StoredVideo]:
    return _videos(db, "number > ?", after)


def video(db: Database, video_id: str) -> StoredVideo | None:
    return next(_videos(db, "id = ?", video_id), None)


def videos_at(db: Database, path: str) -> list[StoredVideo]:
    return list(_videos(db, "path = ?", os.fsencode(path)))


def video_holding(db: Database, thing_id: str) -> StoredVideo | None:
    """The video that a shot or an object is in."""
    where = """number = (SELECT video FROM shots
               WHERE id = ?1 OR number = (SELECT shot FROM objects WHERE id = ?1))"""
    return next(_videos(db, where, thing_id), None)


def shots_after(db: Database, number: int) -> Iterator[StoredShot]:
    return _shots(db, "shots.number > ?", number)


def shots(db: Database, video_id: str) -> Iterator[Shot]:
    """A video's shots with their objects, in order of time."""
    return (each.shot for each in _shots(db, "video = (SELECT number FROM videos WHERE id = ?)", video_id))


def described_shots(db: Database, video_id: str) -> Iterator[DescribedShot]:
    return (DescribedShot(each, shot_pictures(db, each.id)) for each in shots(db, video_id))


def shot(db: Database, shot_id: str) -> Shot | None:
    return next((each.shot for each in _shots(db, "shots.id = ?", shot_id)), None)


def video_object(db: Database, object_id: str) -> VideoObject | None:
    data = db.value("SELECT description FROM objects WHERE id = ?", (object_id,))
    return None if data is None else unpack(data, VideoObject)


def shot_pictures(db: Database, shot_id: str) -> ShotPictures | None:
    sql = "SELECT pictures FROM shot_pictures JOIN shots ON shot = number WHERE id = ?"
    if (data := db.value(sql, (shot_id,))) is None:
        return None
    sql = """SELECT pictures FROM object_pictures JOIN objects ON object = number
             WHERE shot = (SELECT number FROM shots WHERE id = ?) ORDER BY number"""
    objects = tuple(unpack(each, ObjectPictures) for (each,) in db.rows(sql, (shot_id,)))
    return replace(unpack(data, ShotPictures), objects=objects)


def object_pictures(db: Database, object_id: str) -> ObjectPictures | None:
    sql = "SELECT pictures FROM object_pictures JOIN objects ON object = number WHERE id = ?"
    data = db.value(sql, (object_id,))
    return None if data is None else unpack(data, ObjectPictures)


def numbers(db: Database, level: Level, ids: Sequence[str]) -> list[int]:
    """For each ID its number, or 0 when it is not here."""
    sql = f"""SELECT coalesce(number, 0) FROM json_each(?) AS wanted
              LEFT JOIN {level} ON {level}.id = wanted.value ORDER BY wanted.key"""
    return [number for (number,) in db.rows(sql, (json.dumps(list(ids)),))]


def count(db: Database, level: Level, after: int = 0) -> int:
    return int(db.value(f"SELECT count(*) FROM {level} WHERE number > ?", (after,)))


def _portable(described: Video) -> Video:
    """The path has a column of its own, since MessagePack text must be UTF-8."""
    return replace(described, path="")


def _videos(db: Database, where: str, value: Any) -> Iterator[StoredVideo]:
    sql = f"SELECT number, path, description, size, modified FROM videos WHERE {where} ORDER BY number"
    for number, path, data, size, modified in db.rows(sql, (value,)):
        described = replace(unpack(data, Video), path=os.fsdecode(path))
        yield StoredVideo(number, described, None if size is None else (size, modified))


def _shots(db: Database, where: str, value: Any) -> Iterator[StoredShot]:
    sql = f"""SELECT shots.number, video, shots.description, objects.number, objects.description
              FROM shots LEFT JOIN objects ON objects.shot = shots.number
              WHERE {where} ORDER BY shots.number, objects.number"""
    for (number, video_number, data), joined in groupby(db.rows(sql, (value,)), lambda row: row[:3]):
        held = {row[3]: unpack(row[4], VideoObject) for row in joined if row[3] is not None}
        whole = replace(unpack(data, Shot), objects=tuple(held.values()))
        yield StoredShot(number, video_number, whole, tuple(held))
