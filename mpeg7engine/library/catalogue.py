"""Look at what a library holds: lists, details, pictures and masks."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mpeg7engine import ids
from mpeg7engine.errors import Mpeg7Error, NotFoundError
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.vocabulary import Vocabulary
from mpeg7engine.model import Shot, Video, VideoObject
from mpeg7engine.ontology.words import activity_of
from mpeg7engine.pictures import ObjectPictures, ShotPictures
from mpeg7engine.records import ObjectRecord, ShotRecord, VideoRecord
from mpeg7engine.store import catalogue
from mpeg7engine.store.catalogue import StoredVideo
from mpeg7engine.table import Rows, Table

_MASK_NAME = re.compile(r"\d{5,}\.png")


@dataclass(frozen=True)
class Details:
    """A video, shot or object: in words, in MPEG-7's numbers, and what is in it."""

    record: VideoRecord | ShotRecord | ObjectRecord
    description: Video | Shot | VideoObject
    parts: tuple[ShotRecord | ObjectRecord, ...] = ()
    mask_number: int | None = None  # a moving object's value in the masks of its shot


class Catalogue(Vocabulary):
    def videos(self) -> list[VideoRecord]:
        """In order of path."""
        return sorted(
            (each.record for each in catalogue.videos(self._db)), key=lambda each: (each.path, each.id)
        )

    def shots(self, video: PathLike | None = None, window: slice = slice(None)) -> list[ShotRecord]:
        """Of one video (a path or an ID) or of all, in order of path and time; `window` takes a page."""
        table = self._table()
        return _shot_records(table, self._shot_rows(table, video)[window])

    def objects(self, video: PathLike | None = None, window: slice = slice(None)) -> list[ObjectRecord]:
        """In the order of `shots`."""
        table = self._table()
        return self._object_records(table, table.objects_in(self._shot_rows(table, video))[window])

    def counts(self) -> dict[str, int]:
        """How many videos, shots and objects there are."""
        table = self._table()
        live = {"videos": table.live_videos, "shots": table.live_shots, "objects": table.live_objects}
        return {level: int(np.count_nonzero(each)) for level, each in live.items()}

    def show(self, thing: PathLike) -> Details:
        """A video by path or ID, or a shot or object by ID."""
        name = _as_id(thing)
        table = self._table()
        if name.startswith("o"):
            rows, described = self._object_rows(table, [name]), catalogue.video_object(self._db, name)
            if described is None or rows[0] < 0:
                raise self._unknown("object", name)
            number = pictures.number if (pictures := self.object_pictures(name)) else None
            return Details(self._object_records(table, rows)[0], described, (), number)
        if name.startswith("s"):
            rows, shot = self._rows(table, "shots", [name]), catalogue.shot(self._db, name)
            if shot is None or rows[0] < 0:
                raise self._unknown("shot", name)
            parts = self._object_records(table, table.objects_in(rows))
            return Details(_shot_records(table, rows)[0], shot, tuple(parts))
        stored = self._video(thing)
        return Details(stored.record, stored.video, tuple(self.shots(stored.video.id)))

    def description(self, thing: PathLike) -> Video | Shot | VideoObject:
        """What MPEG-7 holds about a video, shot or object."""
        return self.show(thing).description

    def keyframe(self, shot: str) -> ShotPictures | None:
        """A shot's keyframe with its objects' pictures; None for a shot that was only imported."""
        return catalogue.shot_pictures(self._db, shot)

    def object_pictures(self, object_id: str) -> ObjectPictures | None:
        return catalogue.object_pictures(self._db, object_id)

    def masks(self, video: PathLike, folder: PathLike) -> int:
        """Write a palette PNG for every frame, from 00000.png on: 0, or a moving object's number in its shot.

        Masks that the folder already holds are replaced. Gives the number of frames.
        """
        from mpeg7engine.results.masks import is_mask, write_masks

        described = self._video(video).video
        if not (described.width and described.height and self._has_pictures(described.id)):
            raise Mpeg7Error(
                f"{described.path} was imported without masks; `mpeg7 index --reindex` makes them."
            )
        target = full_path(folder)
        target.mkdir(parents=True, exist_ok=True)
        numbered = [file for file in target.iterdir() if _MASK_NAME.fullmatch(file.name)]
        if foreign := next((file for file in numbered if not is_mask(file)), None):
            raise Mpeg7Error(f"{foreign} is not one of our masks, and would be lost. Choose another folder.")
        for file in numbered:
            file.unlink()
        return write_masks(self._packed_masks(described.id), described.width, described.height, target)

    def _packed_masks(self, video_id: str) -> Iterator[bytes]:
        with self._db.reading():
            for each in catalogue.described_shots(self._db, video_id):
                if each.pictures:
                    yield each.pictures.masks

    def _has_pictures(self, video_id: str) -> bool:
        return any(each.pictures for each in catalogue.described_shots(self._db, video_id))

    def _video(self, video: PathLike) -> StoredVideo:
        """By ID, by its path, or by the path of a copy."""
        name, path = os.fspath(video), full_path(video)
        found = catalogue.videos_at(self._db, str(path)) or catalogue.videos_at(self._db, name)
        if stored := catalogue.video(self._db, _as_id(video)) or next(reversed(found), None):
            return stored
        if not path.is_file():
            raise self._unknown("video", name)
        if stored := catalogue.video(self._db, ids.video_id(path)):
            return stored
        raise NotFoundError(f"{name} is not in the library {self.path}; `mpeg7 index` adds it.")

    def _media(self, thing: str) -> Path:
        """The file of a video, shot or object, to be opened. A path that was only imported is never given."""
        stored = catalogue.video(self._db, thing) or catalogue.video_holding(self._db, thing)
        if stored is None:
            raise self._unknown("shot", thing)
        if problem := media_problem(stored):
            raise NotFoundError(f"{stored.video.path} {problem}.")
        return Path(stored.video.path)

    def _shot_rows(self, table: Table, video: PathLike | None) -> Rows:
        if video is None:
            videos = table.videos_by_path
        else:
            videos = self._rows(table, "videos", [self._video(video).video.id])
        return table.shots_in(videos[videos >= 0])

    def _unknown(self, noun: str, name: str) -> NotFoundError:
        return NotFoundError(
            f"The library {self.path} has no {noun} {name}; `mpeg7 list {noun}s` shows them."
        )


def media_problem(stored: StoredVideo) -> str | None:
    """Why the video's file cannot be shown, as the end of a sentence about its path."""
    if stored.stamp is None:
        return "was only imported; `mpeg7 import --media DIR` or `mpeg7 index` links its media"
    if (stamp := catalogue.stamp_of(stored.video.path)) is None:
        return "is offline or has moved; `mpeg7 index` on its new place links it again"
    if stamp != stored.stamp:
        return "has changed since it was indexed; run `mpeg7 index` on it"
    return None


def _as_id(thing: PathLike) -> str:
    """The ID that was typed or pasted; empty for anything else."""
    name = os.fspath(thing).strip().lower()
    return name if ids.PATTERN.fullmatch(name) else ""


def _shot_records(table: Table, rows: Rows) -> list[ShotRecord]:
    names = ("id", "video", "start", "end", "continues", "intensity", "moving", "segmented")
    paths = {video: table.path(video) for video in set(table.shots["video"][rows].tolist())}
    return [
        ShotRecord(
            name.decode(), paths[video], start, end, continues, activity_of(intensity),
            moving if segmented else None, tuple(table.texts[row].tobytes().decode().splitlines()),
        )
        for row, name, video, start, end, continues, intensity, moving, segmented in zip(
            rows.tolist(), *(table.shots[name][rows].tolist() for name in names), strict=True
        )
    ]  # fmt: skip
