"""A library's folder: its database, its caches, and the table that queries read."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from mpeg7engine.errors import LibraryError
from mpeg7engine.library.tabulate import current_table
from mpeg7engine.store import catalogue
from mpeg7engine.store.database import FILE_NAME, Database
from mpeg7engine.table import Rows, Table

DOCUMENTS = "mpeg7"  # the folder with a folder of MPEG-7 documents for each video

PathLike = str | os.PathLike[str]


def full_path(path: PathLike) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 - `Path` raises on "~draft.mp4"


class Folder:
    def __init__(self, path: PathLike | None = None, *, create: bool = True) -> None:
        """Open the library at `path`, else at `MPEG7_LIBRARY`, else `./mpeg7-library`."""
        self.path = full_path(path or os.environ.get("MPEG7_LIBRARY") or "mpeg7-library")
        with self._explained():
            if not (self.path / FILE_NAME).exists():
                if not create:
                    raise LibraryError(
                        f"There is no library at {self.path}. `mpeg7 index PATH` makes one; "
                        "--library DIR or MPEG7_LIBRARY names another."
                    )
                self.path.mkdir(parents=True, exist_ok=True)
            self._db = Database(self.path)
        self._table_lock = threading.Lock()
        self._latest: Table | None = None

    def close(self) -> None:
        self._db.close()
        self._latest = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @cached_property
    def _cache(self) -> Path:
        """Where derived files go. It may be missing or deleted at any time: make folders before writing."""
        if self._db.writable:
            return self.path / "cache"
        import shutil
        import tempfile
        import weakref

        scratch = tempfile.mkdtemp(prefix="mpeg7-")
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        return Path(scratch)

    def _table(self) -> Table:
        """The library as it is now. Not for use inside a transaction that has changed videos."""
        with self._table_lock, self._explained():
            if self._latest is None or self._latest.revision != self._db.mark(catalogue.VIDEO)[0]:
                self._latest = current_table(self._db, self._cache / "columns")
            return self._latest

    def _rows(self, table: Table, level: catalogue.Level, ids: Sequence[str]) -> Rows:
        """For each ID its row, or -1 when the library does not have it."""
        held = getattr(table, level)["number"]
        wanted = np.array(catalogue.numbers(self._db, level, ids), np.int64)
        if not len(held):
            return np.full(len(wanted), -1)
        rows = np.minimum(held.searchsorted(wanted), len(held) - 1)
        return np.where(held[rows] == wanted, rows, -1)

    def _object_rows(self, table: Table, ids: Sequence[str]) -> Rows:
        return self._rows(table, "objects", ids)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn a failure of the library's disk into a message."""
        try:
            yield
        except OSError as error:
            cause = "it is a file" if self.path.is_file() else (error.strerror or str(error)).lower()
            raise LibraryError(f"Cannot use the library {self.path}: {cause}.") from error
