"""Keep a library sound: remove videos, check it against itself, and back it up."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from mpeg7engine import ids
from mpeg7engine.errors import LibraryError
from mpeg7engine.library.catalogue import media_problem
from mpeg7engine.library.folder import DOCUMENTS, PathLike, full_path
from mpeg7engine.library.intake import Intake
from mpeg7engine.library.tabulate import current_table
from mpeg7engine.records import VideoRecord
from mpeg7engine.store import catalogue
from mpeg7engine.store.database import FILE_NAME
from mpeg7engine.table import Table, runs

COMPARED_ROWS = 1 << 16  # at a time, so that checking the cache does not copy it into memory


@dataclass(frozen=True)
class Finding:
    part: Literal["database", "documents", "cache", "media"]
    message: str
    video: str | None = None
    repaired: bool = False

    @property
    def fault(self) -> bool:
        """Media that is away is worth knowing of, but is no fault of the library."""
        return self.part != "media" and not self.repaired


class Upkeep(Intake):
    def remove(self, video: PathLike) -> VideoRecord:
        """Forget a video, by path or ID. Its file is not touched, and judgements of its objects stay."""
        record = self._video(video).record
        self._expel(record.id)
        return record

    def check(self, *, repair: bool = False) -> list[Finding]:
        """Verify the database, then documents and caches against it. `repair` rebuilds those two."""
        if faults := self._db.faults():
            return [Finding("database", f"{fault}; restore a backup") for fault in faults]
        if self._db.writable:
            self._sweep()
        findings = []
        with self._explained():
            stored = {each.video.id: each for each in catalogue.videos(self._db)}
            folders = {
                each.name for each in (self.path / DOCUMENTS).glob("v*") if ids.PATTERN.fullmatch(each.name)
            }
            for video in sorted(stored.keys() | folders):
                found = list(self._check_video(video))
                if found and self._db.writable:
                    with self._db.writing():  # look again: another program may have been changing it
                        found = list(self._check_video(video))
                findings += found
            findings += [
                Finding("media", f"{each.video.path} {problem}", video)
                for video, each in stored.items()
                if each.linked and (problem := media_problem(each))
            ]
            if not any(each.part == "database" for each in findings):
                findings += self._check_cache()
            return self._repair(findings) if repair else findings

    def backup(self, folder: PathLike) -> Path:
        """Copy one consistent state into a new or empty folder, while others go on using the library."""
        target = full_path(folder)
        if target.is_relative_to(self.path):
            raise LibraryError(f"{target} is inside the library. A backup needs a folder of its own.")
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise LibraryError(f"{target} is in use. A backup needs a new or empty folder.")
        draft = target / "unfinished"
        try:
            draft.mkdir(parents=True)
            self._copy_into(draft)
            for name in (DOCUMENTS, FILE_NAME):  # the database last: until then the folder is no library
                (draft / name).rename(target / name)
        except OSError as error:
            raise LibraryError(f"Cannot write the backup {target}: {error.strerror or error}.") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return target

    def _copy_into(self, folder: Path) -> None:
        self._db.copy_to(folder / FILE_NAME)
        (folder / DOCUMENTS).mkdir()
        with Upkeep(folder) as copy:
            doubtful = set()
            for video in [each.video.id for each in catalogue.videos(copy._db)]:
                try:
                    shutil.copytree(self.path / DOCUMENTS / video, folder / DOCUMENTS / video)
                except OSError:
                    doubtful.add(video)
            if self._db.writable:
                doubtful.update(
                    self._sweep()
                )  # this also waits for a writer that is between rename and commit
            for video in doubtful.union(self._db.changed_since(copy._db.mark(), catalogue.VIDEO)):
                copy._rewrite_documents(video)

    def _check_video(self, video: str) -> Iterator[Finding]:
        from msgspec import DecodeError

        from mpeg7engine.xml.write import shot_document

        folder = self.path / DOCUMENTS / video
        stored = catalogue.video(self._db, video)
        if stored is None:
            if folder.exists():
                yield Finding("documents", f"{folder} describes no video of the library", video)
            return
        files = set(folder.glob("*.xml"))
        try:
            for shot in catalogue.shots(self._db, video):
                file = folder / f"{shot.id}.xml"
                if ids.with_ids(shot.id, shot.objects) != shot.objects:
                    yield Finding("database", f"shot {shot.id} is damaged; `index --reindex` mends it", video)
                elif not file.is_file():
                    yield Finding("documents", f"{file} is missing", video)
                elif file.read_bytes() != shot_document(stored.video, shot):
                    yield Finding("documents", f"{file} differs from the database", video)
                files.discard(file)
        except DecodeError:
            yield Finding("database", f"{stored.video.path} is damaged; `index --reindex` mends it", video)
            return
        for file in sorted(files):
            yield Finding("documents", f"{file} describes no shot of the library", video)

    def _check_cache(self) -> Iterator[Finding]:
        import tempfile

        self._cache.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._cache, ignore_cleanup_errors=True) as scratch:
            # The scratch columns catch up like any others, should a video enter while they are made.
            fresh = current_table(self._db, Path(scratch))
            while (cached := current_table(self._db, self._cache / "columns")).revision != fresh.revision:
                fresh = current_table(self._db, Path(scratch))
            same = False
            with suppress(IndexError, KeyError, ValueError):  # damage can be anywhere, in row numbers too
                same = all(
                    np.array_equal(a, b, a.dtype.kind == "f")
                    for a, b in zip(_contents(cached), _contents(fresh), strict=True)
                )
        if not same:
            yield Finding("cache", f"{self._cache} differs from the database")

    def _repair(self, findings: list[Finding]) -> list[Finding]:
        damaged = {each.video for each in findings if each.part == "database"}
        mended = [
            each for each in findings if each.part in ("documents", "cache") and each.video not in damaged
        ]
        for video in {each.video for each in mended if each.video}:
            self._rewrite_documents(video)
        if not damaged:
            shutil.rmtree(self._cache, ignore_errors=True)
            self._latest = None
            self._table()
        repaired = set(mended)
        return [replace(each, repaired=each in repaired) for each in findings]


def _contents(table: Table) -> Iterator[np.ndarray]:
    """All that queries read from the live rows, in a form that does not depend on the dead ones."""
    videos, shots, objects = map(np.flatnonzero, (table.live_videos, table.live_shots, table.live_objects))
    yield table.videos["number"][table.shots["video"][shots]]
    yield table.shots["number"][table.objects["shot"][objects]]
    yield table.objects["number"][table.objects_in(shots)]
    for columns, ragged, rows in (
        (table.videos, table.paths, videos),
        (table.shots, table.texts, shots),
        (table.objects, table.tracks, objects),
    ):
        for first in range(0, len(rows), COMPARED_ROWS):
            part = rows[first : first + COMPARED_ROWS]
            yield from (columns[name][part] for name in sorted(columns.keys() - {"video", "shot", "first"}))
            yield ragged.values[runs(ragged.starts(part), ragged.ends[part] - ragged.starts(part))]
