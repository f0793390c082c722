"""The library's SQLite database: opening, format version, transactions and the log of changes."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mpeg7engine.errors import LibraryError

FILE_NAME = "library.sqlite"
FORMAT_VERSION = 1
PATIENCE = 120  # seconds that a writer waits for another; one holds the lock only to store finished work

Mark = tuple[int, int]  # a place in the log of changes: number and nonce

_CAUSES = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {PATIENCE} seconds",
    sqlite3.SQLITE_CORRUPT: "its database is damaged; restore a backup",
    sqlite3.SQLITE_NOTADB: f"{FILE_NAME} is not a database; restore a backup",
    sqlite3.SQLITE_CANTOPEN: f"{FILE_NAME} cannot be opened; check the folder's permissions",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
}


class Database:
    """Safe to share among threads: each gets a connection of its own."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / FILE_NAME
        # In this order: another program may make the file between the two looks.
        self.writable = os.access(folder, os.W_OK) and (
            not self.file.exists() or os.access(self.file, os.W_OK)
        )
        self._local = threading.local()
        self._turn = threading.RLock()  # threads queue here: SQLite's own waiting polls, and starves some
        if self._version() == 0:
            self._create()
        if (version := self._version()) > FORMAT_VERSION:
            raise LibraryError(
                f"The library {folder} has format {version}, but this mpeg7engine reads formats up to "
                f"{FORMAT_VERSION}. Upgrade mpeg7engine to open it."
            )

    def close(self) -> None:
        """Drop every thread's connection. Using the database again opens new ones."""
        if connection := getattr(self._local, "connection", None):
            connection.close()
        self._local = threading.local()

    def execute(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        with self._explained():
            return self._connection().execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._explained():
            self._connection().executemany(sql, rows)

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[Any]:
        with self._explained():
            yield from self._connection().execute(sql, values)

    def value(self, sql: str, values: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, values).fetchone()
        return row[0] if row else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the writer's lock; all of it is on disk at the end, or none. May be nested."""
        if not self.writable:
            raise self._failure(_CAUSES[sqlite3.SQLITE_READONLY])
        if not self._turn.acquire(timeout=PATIENCE):
            raise self._failure(_CAUSES[sqlite3.SQLITE_BUSY])
        try:
            with self._transaction("BEGIN IMMEDIATE"):
                yield
        finally:
            self._turn.release()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the library, whatever others write meanwhile. Do not write inside."""
        with self._transaction("BEGIN"):
            yield

    def note_change(self, topic: str, key: str) -> None:
        self.execute("INSERT INTO changes (topic, key) VALUES (?, ?)", (topic, key))

    def mark(self, topic: str | None = None) -> Mark:
        """The latest change, of one topic or of any."""
        where, values = ("WHERE topic = ?", (topic,)) if topic else ("", ())
        sql = f"SELECT number, nonce FROM changes {where} ORDER BY number DESC LIMIT 1"
        return self.execute(sql, values).fetchone() or (0, 0)

    def has_mark(self, mark: Mark) -> bool:
        """False when a cache was made from another history, and so must start again."""
        return mark[0] == 0 or self.value("SELECT nonce FROM changes WHERE number = ?", mark[:1]) == mark[1]

    def changed_since(self, mark: Mark, topic: str) -> list[str]:
        """The keys that changed, each once."""
        sql = "SELECT key FROM changes WHERE topic = ? AND number > ? ORDER BY number"
        return list(dict.fromkeys(key for (key,) in self.rows(sql, (topic, mark[0]))))

    def faults(self) -> list[str]:
        """What SQLite itself finds wrong."""
        found = [text for (text,) in self.rows("PRAGMA integrity_check") if text != "ok"]
        return found + [
            f"a row of {row[0]} has lost its owner" for row in self.rows("PRAGMA foreign_key_check")
        ]

    def copy_to(self, file: Path) -> None:
        """One consistent state, while others go on writing."""
        with self._explained(file.parent), closing(sqlite3.connect(file)) as copy:
            self._connection().backup(copy)

    def _version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _create(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while self.writable and not self._enter_wal_mode() and time.monotonic() < deadline:
            time.sleep(0.02)
        with self.writing():
            if self._version():
                return
            for script in sorted(Path(__file__).with_name("tables").glob("*.sql")):
                statement = ""
                for line in script.read_text("utf-8").splitlines(keepends=True):
                    statement += line
                    if sqlite3.complete_statement(statement):  # `executescript` would commit first
                        self.execute(statement)
                        statement = ""
            self.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _enter_wal_mode(self) -> bool:
        """SQLite does not wait for this lock, so two programs that make one library must try again."""
        with self._explained():
            try:
                self._connection().execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                return False
        return True

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            address = self.file.as_uri()
            if not self.writable:
                # Without a log beside it nobody is writing, and a reader here could not make one.
                address += "?mode=ro" if Path(f"{self.file}-wal").exists() else "?immutable=1"
            connection = sqlite3.connect(address, PATIENCE, isolation_level=None, uri=True)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")  # what was acknowledged survives a power cut
            self._local.connection = connection
        return connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._explained():
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            with connection:
                yield

    @contextmanager
    def _explained(self, folder: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise
            raise self._failure(cause, folder) from error

    def _failure(self, cause: str, folder: Path | None = None) -> LibraryError:
        return LibraryError(f"Cannot use the library {folder or self.file.parent}: {cause}.")
