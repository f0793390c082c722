"""Keep the embeddings of a table's objects as mapped columns, level with the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import KINDS
from mpeg7engine.rank.points import Points
from mpeg7engine.semantic.space import VERSION, Space
from mpeg7engine.store import columns, embeddings
from mpeg7engine.store.catalogue import Level
from mpeg7engine.store.database import Database, Mark
from mpeg7engine.table import Columns, Rows, Table

BATCH = 4096  # vectors converted at a time
LEVELS: tuple[Level, ...] = "shots", "objects"


@dataclass(frozen=True, eq=False)
class Vectors:
    """Entries, each for an object or a keyframe. Within a generation they are only added."""

    table: Table
    space: Space
    generation: str
    mark: Mark
    entries: Columns  # those of `Space.columns`, and `row`: an object's, or the complement (~) of a shot's

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """For each object of the table its entry, or -1."""
        return _places(self.entries["row"], len(self.table.objects["id"]))

    @cached_property
    def keyframes(self) -> NDArray[np.int32]:
        """For each shot of the table its entry, or -1."""
        return _places(~self.entries["row"], len(self.table.shots["id"]))

    @cached_property
    def lacking(self) -> Rows:
        """The objects of the library that have no embedding."""
        return np.flatnonzero((self.places < 0) & self.table.live_objects)

    def points(self, rows: Rows) -> Points:
        """For rankers, of rows that have an entry."""
        return points_in(self.entries)[self.places.take(rows).astype(np.intp)]


def _places(rows: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """Another program may have entered rows beyond this table."""
    places = np.full(count + 1, -1, np.int32)
    places[rows.clip(-1, count)] = np.arange(len(rows), dtype=np.int32)
    return places[:count]


def points_in(entries: Columns) -> Points:
    return Points(entries["point"], entries["norm"], entries["point"].shape[1:])


def current_vectors(db: Database, table: Table, folder: Path) -> Vectors | None:
    """None while the library has no model."""
    with db.reading():
        if (space := embeddings.space(db)) is None:
            return None
        loaded, wanted = columns.load(folder), (_layout(db, table), db.mark(embeddings.VECTORS))
    if (
        not loaded
        or (loaded[0].layout, loaded[0].mark) != wanted
        or loaded[1]["reach"][-1, 1] < _last(table, "shots")
    ):
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"), db.reading():
            space = embeddings.space(db) or space
            _catch_up(db, table, space, folder)
            loaded = columns.load(folder)
    if not loaded:
        raise FileNotFoundError(0, "the cache was deleted while it was written", str(folder))
    return Vectors(table, space, loaded[0].generation, loaded[0].mark, loaded[1])


def _layout(db: Database, table: Table) -> str:
    return f"{VERSION}.{table.generation}.{db.mark(embeddings.MODEL)}"


def _last(table: Table, level: Level) -> int:
    return int(getattr(table, level)["number"][-1:].sum())


def _catch_up(db: Database, table: Table, space: Space, folder: Path) -> None:
    """`reach` ends with the numbers of the last vector, shot and object that have been looked at."""
    manifest, held = columns.load(folder) or (columns.Manifest(""), {})
    if manifest.layout != _layout(db, table) or not db.has_mark(manifest.mark):
        manifest, held = columns.Manifest(_layout(db, table)), {"reach": np.zeros((1, 3), np.int64)}
    vector, *known = held["reach"][-1].tolist()
    reach = [embeddings.last(db), *(_last(table, level) for level in LEVELS)]
    if known[0] > reach[1]:
        return  # another program has a newer table, and this one could not place all new vectors
    to_come = min(reach[0] - vector, len(table.objects["id"]) + len(table.shots["id"]))

    def enter(level: Level, batch: Sequence[tuple[int, bytes]]) -> None:
        vectors = np.frombuffer(b"".join(data for _, data in batch), "<f2").reshape(-1, space.dimensions)
        rows = getattr(table, level)["number"].searchsorted([number for number, _ in batch]).astype(np.int32)
        if level == "objects":
            arrays = {
                "row": rows,
                **space.columns(vectors, table.objects["kind"][rows] != KINDS.index("picture")),
            }
        else:
            arrays = {"row": ~rows, **space.columns(vectors)}
        columns.append(folder, manifest, arrays, max(0, to_come) / max(1, len(batch)))

    enter("objects", [])  # so that the columns are there
    for level, first, last in zip(LEVELS, known, reach[1:], strict=True):
        found = embeddings.added(db, level, vector, first, last)
        while batch := list(islice(found, BATCH)):
            to_come -= len(batch)
            enter(level, batch)
    columns.append(folder, manifest, {"reach": np.array([reach], np.int64)})
    manifest.mark = db.mark(embeddings.VECTORS)
    columns.publish(folder, manifest)
