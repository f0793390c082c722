"""Keep the embeddings of a table's objects as mapped columns, level with the database."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.rank.points import Points
from mpeg7engine.semantic.space import VERSION, Space
from mpeg7engine.store import columns, embeddings
from mpeg7engine.store.database import Database, Mark
from mpeg7engine.table import Columns, Rows, Table

BATCH = 4096  # vectors converted at a time


@dataclass(frozen=True, eq=False)
class Vectors:
    """Entries in order of arrival, each for one row of the table. Within a generation they are only added."""

    table: Table
    space: Space
    generation: str
    mark: Mark
    entries: Columns  # `row`, then those of `Space.columns`

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """For each row of the table its entry, or -1. Another program may have entered rows beyond it."""
        rows, count = self.entries["row"], len(self.table.objects["id"])
        places = np.full(max(count, rows.max(initial=0) + 1), -1, np.int32)
        places[rows] = np.arange(len(rows), dtype=np.int32)
        return places[:count]

    @cached_property
    def lacking(self) -> Rows:
        """The objects of the library that have no embedding."""
        return np.flatnonzero((self.places < 0) & self.table.live_objects)

    def points(self, rows: Rows) -> Points:
        """For rankers, of rows that have an entry."""
        return points_in(self.entries)[self.places.take(rows).astype(np.intp)]


def points_in(entries: Columns) -> Points:
    return Points(entries["point"], entries["norm"], entries["point"].shape[1:])


def current_vectors(db: Database, table: Table, folder: Path) -> Vectors | None:
    """None while the library has no model."""
    from filelock import FileLock

    with db.reading():
        if (space := embeddings.space(db)) is None:
            return None
        layout = f"{VERSION}.{table.generation}.{db.mark(embeddings.MODEL)}"
        loaded = columns.load(folder)
        level = loaded and (loaded[0].layout, loaded[0].mark) == (layout, db.mark(embeddings.VECTORS))
    if not (loaded and level and loaded[1]["reach"][-1, 1] >= _last_object(table)):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"), db.reading():
            space = embeddings.space(db) or space
            _catch_up(db, table, space, folder)
            loaded = columns.load(folder)
    if not loaded:
        raise FileNotFoundError(0, "the cache was deleted while it was written", str(folder))
    return Vectors(table, space, loaded[0].generation, loaded[0].mark, loaded[1])


def _last_object(table: Table) -> int:
    return int(table.objects["number"][-1:].sum())


def _catch_up(db: Database, table: Table, space: Space, folder: Path) -> None:
    """`reach` ends with the numbers of the last vector and the last object that have been looked at."""
    layout = f"{VERSION}.{table.generation}.{db.mark(embeddings.MODEL)}"
    manifest, held = columns.load(folder) or (columns.Manifest(""), {})
    if manifest.layout != layout or not db.has_mark(manifest.mark):
        manifest, held = columns.Manifest(layout), {"reach": np.zeros((1, 2), np.int64)}
    vector, known = held["reach"][-1].tolist()
    if known > _last_object(table):
        return  # another program has a newer table, and this one could not place all new vectors
    numbers, latest = table.objects["number"], embeddings.last(db)
    found = embeddings.added(db, vector, known, _last_object(table))
    expected = min(latest - vector, len(numbers))
    while True:
        batch = list(islice(found, BATCH))
        expected -= len(batch)
        vectors = np.frombuffer(b"".join(data for _, data in batch), "<f2").reshape(-1, space.dimensions)
        rows = numbers.searchsorted([number for number, _ in batch]).astype(np.int32)
        columns.append(folder, manifest, {"row": rows, **space.columns(vectors)}, max(0, expected) / BATCH)
        if len(batch) < BATCH:
            break
    columns.append(folder, manifest, {"reach": np.array([[latest, _last_object(table)]], np.int64)})
    manifest.mark = db.mark(embeddings.VECTORS)
    columns.publish(folder, manifest)
