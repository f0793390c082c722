"""Trained rankers and their scores, kept in memory and in a cache folder so that nothing is worked out twice.

A file holds one ranker's arrays and its scores so far, NaN where no query has asked. It is replaced whole,
and its content follows from its name, so processes need no lock: at worst one repeats another's work.
"""

import os
import threading
import uuid
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from mpeg7engine.rank.taught import Arrays, Scores
from mpeg7engine.table import Rows

Key = TypeVar("Key")
Value = TypeVar("Value")

MOST_IN_MEMORY = 48  # rankers: two each for a busy team; 4 MB apiece at a million objects
MOST_FILES = 128  # rankers on disk, for the keywords in use and their users


class Remembered:
    """One ranker, trained when it is first needed."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._model: Arrays | None = None
        self._scores: Scores = np.empty(0, np.float32)

    def scores(
        self, rows: Rows, train: Callable[[], Arrays], score: Callable[[Arrays, Rows], Scores]
    ) -> Scores:
        with self._lock:
            if self._model is None:
                self._model = self._load() or train()
            if (lacking := int(rows.max(initial=-1)) + 1 - len(self._scores)) > 0:
                self._scores = np.append(self._scores, np.full(lacking, np.nan, np.float32))
            scores = self._scores.take(rows)
            new = np.flatnonzero(np.isnan(scores))
            if len(new):
                new_rows = rows[new]
                self._scores[new_rows] = scores[new] = score(self._model, new_rows)
                self._save(self._model)
            return scores

    def _load(self) -> Arrays | None:
        try:
            with self._file.open("rb") as file, np.load(file) as stored:
                arrays = dict(stored)
            self._scores = arrays.pop("scores")
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):  # absent, or fails its checksum
            return None
        with suppress(OSError):
            os.utime(self._file)
        return arrays

    def _save(self, model: Arrays) -> None:
        folder = self._file.parent
        draft = folder / f"{uuid.uuid4().hex}.draft"
        with suppress(OSError):  # a full disk costs only speed
            folder.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    np.savez(file, allow_pickle=False, scores=self._scores, **model)
                draft.replace(self._file)
            finally:
                draft.unlink(missing_ok=True)
            files = list(folder.iterdir())
            if len(files) > MOST_FILES:
                for old in sorted(files, key=lambda each: each.stat().st_mtime)[: -MOST_FILES * 3 // 4]:
                    old.unlink(missing_ok=True)


class Recent(Generic[Key, Value]):
    """The values that were used last. Threads that want the same one wait for the first to make it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: OrderedDict[Key, _Slot[Value]] = OrderedDict()

    def get(self, key: Key, make: Callable[[], Value], state: object = None) -> Value:
        """The value is made again when `state` is not what it was."""
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > MOST_IN_MEMORY:
                self._slots.popitem(last=False)
        with slot.lock:
            if slot.held is None or slot.held[0] != state:
                slot.held = state, make()
            return slot.held[1]


class _Slot(Generic[Value]):
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.held: tuple[object, Value] | None = None
