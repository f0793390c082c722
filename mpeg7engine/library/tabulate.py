"""Keep the column cache level with the database, and read it as a `Table`."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine import ids
from mpeg7engine.model import KINDS, VideoObject
from mpeg7engine.ontology.measures import MEASURES_VERSION, measure
from mpeg7engine.qlang.relations import INSTANT
from mpeg7engine.rank import features
from mpeg7engine.store import catalogue, columns
from mpeg7engine.store.catalogue import StoredShot, StoredVideo
from mpeg7engine.store.database import Database
from mpeg7engine.table import Ragged, Table

LAYOUT = f"2.{MEASURES_VERSION}.{features.VERSION}"  # raise the first with any change to the columns here
BATCH = 4096  # shots and objects converted at a time: enough for NumPy, little for memory
MOST_DEAD = 0.5  # share of removed videos past which the columns are written afresh

Arrays = dict[str, NDArray[Any]]
_ID = f"S{1 + ids.DIGITS}"


def current_table(db: Database, folder: Path) -> Table:
    loaded = columns.load(folder)
    if not loaded or loaded[0].layout != LAYOUT or loaded[0].mark != db.mark(catalogue.VIDEO):
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            with db.reading():
                _catch_up(db, folder)
            loaded = columns.load(folder)
    if not loaded:
        raise FileNotFoundError(0, "the cache was deleted while it was written", str(folder))
    return _as_table(*loaded)


def object_columns(objects: Sequence[VideoObject]) -> Arrays:
    """The columns that are a function of an object's description alone."""
    return {
        "id": np.array([each.id for each in objects], _ID),
        "kind": np.array([KINDS.index(each.kind) for each in objects], np.uint8),
        "start": np.array([float(each.start) for each in objects]),
        "end": np.array([float(each.end) for each in objects]),
        **measure(objects),
        **features.feature_columns(objects),
    }


def _as_table(manifest: columns.Manifest, arrays: Arrays) -> Table:
    def group(name: str) -> Arrays:
        return {key.partition(".")[2]: each for key, each in arrays.items() if key.startswith(f"{name}.")}

    return Table(
        generation=manifest.generation,
        revision=manifest.mark[0],
        videos=group("videos"),
        shots=group("shots"),
        objects=group("objects"),
        paths=Ragged(**group("paths")),
        texts=Ragged(**group("texts")),
        tracks=Ragged(**group("tracks")),
        live_videos=~np.isin(arrays["videos.number"], arrays["removed"]),
    )


def _catch_up(db: Database, folder: Path) -> None:
    manifest, held = columns.load(folder) or (columns.Manifest(""), {})
    removed = [int(number) for number in db.changed_since(manifest.mark, catalogue.REMOVED)]
    if (
        manifest.layout != LAYOUT
        or not db.has_mark(manifest.mark)
        or len(held["removed"]) + len(removed) > MOST_DEAD * len(held["videos.number"])
    ):
        manifest, held, removed = columns.Manifest(LAYOUT), {}, []

    def last(level: str) -> int:
        return int(held[f"{level}.number"][-1]) if len(held.get(f"{level}.number", ())) else 0

    def lengths() -> dict[str, int]:
        return {name: extent.length for name, extent in manifest.extents.items()}

    videos = _video_arrays(list(catalogue.videos(db, last("videos"))), lengths())
    columns.append(folder, manifest, videos | {"removed": np.array(removed, np.int64)})
    video_numbers = np.concatenate(
        [held.get("videos.number", np.empty(0, np.int64)), videos["videos.number"]]
    )
    remaining = catalogue.count(db, "shots", last("shots"))
    for batch in _batches(catalogue.shots_after(db, last("shots"))):
        remaining -= len(batch)
        arrays = _shot_arrays(batch, video_numbers, lengths())
        columns.append(folder, manifest, arrays, remaining / max(1, len(batch)))
    manifest.mark = db.mark(catalogue.VIDEO)
    columns.publish(folder, manifest)


def _batches(shots: Iterator[StoredShot]) -> Iterator[list[StoredShot]]:
    """At least one, so that an empty library has its columns too."""
    batch: list[StoredShot] = []
    size = 0
    for each in shots:
        if size >= BATCH:
            yield batch
            batch, size = [], 0
        batch.append(each)
        size += 1 + len(each.objects)
    yield batch


def _video_arrays(stored: Sequence[StoredVideo], lengths: dict[str, int]) -> Arrays:
    return {
        "videos.number": np.array([each.number for each in stored], np.int64),
        "videos.id": np.array([each.video.id for each in stored], _ID),
        "videos.recorded": np.array([_posix(each.video.recorded) for each in stored]),
        "videos.indexed": np.array([_posix(each.video.indexed) for each in stored]),
        **_ragged_bytes("paths", [os.fsencode(each.video.path) for each in stored], lengths),
    }


def _shot_arrays(
    stored: Sequence[StoredShot], video_numbers: NDArray[np.int64], lengths: dict[str, int]
) -> Arrays:
    shots = [each.shot for each in stored]
    objects = [each for shot in shots for each in shot.objects]
    counts = np.array([len(shot.objects) for shot in shots], np.int32)
    shot_rows = lengths.get("shots.id", 0) + np.arange(len(shots), dtype=np.int32)
    texts = ["".join(f"{note.text}\n" for note in shot.annotations).encode() for shot in shots]
    tracks = [_keys(each) for each in objects]
    keys = np.array([key for track in tracks for key in track], np.float32).reshape(-1, 5)
    return {
        "shots.number": np.array([each.number for each in stored], np.int64),
        "shots.id": np.array([shot.id for shot in shots], _ID),
        "shots.video": video_numbers.searchsorted([each.video for each in stored]).astype(np.int32),
        "shots.start": np.array([float(shot.start) for shot in shots]),
        "shots.end": np.array([float(shot.end) for shot in shots]),
        "shots.continues": np.array([shot.continues for shot in shots], bool),
        "shots.segmented": np.array([shot.segmented for shot in shots], bool),
        "shots.intensity": np.array([s.activity.intensity if s.activity else 0 for s in shots], np.uint8),
        "shots.moving": np.array([sum(o.kind == "moving" for o in s.objects) for s in shots], np.int32),
        "shots.first": (lengths.get("objects.id", 0) + counts.cumsum() - counts).astype(np.int32),
        "shots.count": counts,
        "objects.number": np.array([number for each in stored for number in each.objects], np.int64),
        "objects.shot": shot_rows.repeat(counts),
        **{f"objects.{name}": array for name, array in _sweeps(objects, tracks, keys).items()},
        **{f"objects.{name}": array for name, array in object_columns(objects).items()},
        **_ragged_bytes("texts", texts, lengths),
        **_ragged("tracks", keys, [len(track) for track in tracks], lengths),
    }


def _keys(each: VideoObject) -> list[tuple[float, ...]]:
    if not each.track:
        return []
    start = float(each.start)
    return [(time - start, *box) for time, box in zip(each.track.times, each.track.boxes, strict=True)]


def _sweeps(objects: Sequence[VideoObject], tracks: Sequence[Sequence[Any]], keys: NDArray[Any]) -> Arrays:
    """The least and the most that the centre of each box reaches. NaN unless its keys lie in its time."""
    counts = np.array([len(track) for track in tracks], np.intp)
    lasting = np.array([float(each.end - each.start) for each in objects]).repeat(counts)
    shown = (keys[:, 0] >= -INSTANT) & (keys[:, 0] <= lasting + INSTANT)
    sweeps = {}
    for axis, edges in {"x": keys[:, 1::2], "y": keys[:, 2::2]}.items():
        centres = np.where(shown, edges.mean(axis=1), np.nan)
        for end, extreme in {"least": np.minimum, "most": np.maximum}.items():
            sweeps[f"{end}_{axis}"] = column = np.full(len(objects), np.nan, np.float32)
            column[counts > 0] = extreme.reduceat(centres, (counts.cumsum() - counts)[counts > 0])
    return sweeps


def _ragged(name: str, values: NDArray[Any], sizes: Sequence[int], lengths: dict[str, int]) -> Arrays:
    ends = lengths.get(f"{name}.values", 0) + np.cumsum(sizes, dtype=np.int64)
    return {f"{name}.values": values, f"{name}.ends": ends}


def _ragged_bytes(name: str, runs: Sequence[bytes], lengths: dict[str, int]) -> Arrays:
    return _ragged(name, np.frombuffer(b"".join(runs), np.uint8), [len(run) for run in runs], lengths)


def _posix(moment: str | None) -> float:
    """A moment without a zone counts as UTC."""
    if moment is None:
        return np.nan
    parsed = datetime.fromisoformat(moment)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
