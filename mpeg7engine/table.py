"""A whole library as columns: the immutable snapshot that queries and rankers read.

Rows are in the order of entry. A video's shots are consecutive and in order of time; a shot's objects
are consecutive. Removing a video leaves its rows in place, marked dead: always apply `live_*`.

    videos   number, id, recorded, indexed (POSIX seconds; NaN when unknown)
    shots    number, id, video (row), start, end, continues, segmented,
             intensity (MotionActivity 1..5; 0 when unknown), moving (how many), first (object row), count
    objects  number, id, shot (row), kind (index into `model.KINDS`), start, end,
             least_x, most_x, least_y, most_y (how far the centre of its box goes),
             then the columns of `ontology.measures.measure` and of `rank.features.feature_columns`
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, NDArray[Any]]
Rows = NDArray[np.intp]


def runs(firsts: NDArray[Any], counts: NDArray[Any]) -> Rows:
    """`count` consecutive rows from each `first`, one run after another."""
    return np.asarray(np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum()))


@dataclass(frozen=True)
class Ragged:
    """A run of values for each row: row `i` has `values[ends[i - 1] : ends[i]]`."""

    values: NDArray[Any]
    ends: NDArray[np.int64]

    def __getitem__(self, row: int) -> NDArray[Any]:
        return self.values[self.ends[row - 1] if row else 0 : self.ends[row]]

    def starts(self, rows: Rows) -> NDArray[np.int64]:
        return np.where(rows > 0, self.ends[rows - 1], 0)


@dataclass(frozen=True, eq=False)
class Table:
    generation: str  # within one generation, rows never change or move: they are only added or marked dead
    revision: int  # rises whenever a video enters or leaves
    videos: Columns
    shots: Columns
    objects: Columns
    paths: Ragged  # per video: the bytes of its path
    texts: Ragged  # per shot: its annotations in UTF-8, each followed by a line feed
    tracks: Ragged  # per object: float32 keys of (seconds since the object's start, left, top, right, bottom)
    live_videos: NDArray[np.bool_]

    @cached_property
    def live_shots(self) -> NDArray[np.bool_]:
        return self.live_videos.take(self.shots["video"])

    @cached_property
    def live_objects(self) -> NDArray[np.bool_]:
        return self.live_shots.take(self.objects["shot"])

    @cached_property
    def videos_by_path(self) -> Rows:
        """The live ones, in an order that does not depend on when they entered."""
        rows = np.flatnonzero(self.live_videos).tolist()
        return np.array(sorted(rows, key=lambda row: (self.path(row), self.videos["id"][row])), np.intp)

    def shots_in(self, video_rows: Rows) -> Rows:
        owners = self.shots["video"]
        wanted = video_rows.astype(owners.dtype)
        first = owners.searchsorted(wanted)
        return runs(first, owners.searchsorted(wanted, "right") - first)

    def objects_in(self, shot_rows: Rows) -> Rows:
        return runs(self.shots["first"][shot_rows], self.shots["count"][shot_rows])

    def path(self, video_row: int) -> str:
        return os.fsdecode(self.paths[video_row].tobytes())
