"""A video's MPEG-7 documents are written aside, then renamed into place under the writer's lock."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from tempfile import SpooledTemporaryFile

from filelock import FileLock, Timeout

from mpeg7engine import ids
from mpeg7engine.library.folder import DOCUMENTS
from mpeg7engine.model import Shot, Video
from mpeg7engine.packing import pack, unpack
from mpeg7engine.pictures import DescribedShot

STAGING = "staging"
SPOOL_MEMORY = 4 << 20  # bytes that a spool holds before it moves to disk


class Spool:
    """Shots that wait for the rest of their video, outside memory and in any order of arrival."""

    def __init__(self, library: Path) -> None:
        self._file = SpooledTemporaryFile(SPOOL_MEMORY, dir=str(library))  # noqa: SIM115 - see `close`
        self._places: list[tuple[float, int, int]] = []
        self.count = self.objects = 0
        self.end = Fraction(0)

    def add(self, described: DescribedShot) -> None:
        offset = self._file.seek(0, 2)
        self._places.append((float(described.shot.start), offset, self._file.write(pack(described))))
        self.count += 1
        self.objects += len(described.shot.objects)
        self.end = max(self.end, described.shot.end)

    def __iter__(self) -> Iterator[DescribedShot]:
        """In order of time."""
        for _, offset, size in sorted(self._places):
            self._file.seek(offset)
            yield unpack(self._file.read(size), DescribedShot)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing tries again to write what is no longer needed
            self._file.close()


@dataclass(frozen=True)
class Stage:
    """A folder named after a video. Its owner holds a lock, so that one left by a crash can be told."""

    folder: Path

    @property
    def video(self) -> str:
        return self.folder.stem

    @property
    def swapped(self) -> bool:
        """Whether the library's documents may have been touched."""
        return (self.folder / "old").exists()

    def write(self, video: Video, shots: Iterable[Shot]) -> None:
        from mpeg7engine.xml.profile import check
        from mpeg7engine.xml.write import shot_document

        (self.folder / "new").mkdir()
        for shot in shots:
            document = shot_document(video, shot)
            check(document)
            (self.folder / "new" / f"{shot.id}.xml").write_bytes(document)

    def swap(self) -> None:
        """Put what was written in place of the video's documents; if nothing was, just take those away."""
        target = self.folder.parents[1] / DOCUMENTS / self.video
        target.parent.mkdir(exist_ok=True)
        (self.folder / "old").mkdir()
        if target.exists():
            target.rename(self.folder / "old" / self.video)
        if (self.folder / "new").exists():
            (self.folder / "new").rename(target)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@contextmanager
def stage(library: Path, video_id: str) -> Iterator[Stage]:
    """After a failure that follows `swap`, the stage stays, so that a sweep puts the documents right."""
    staged = Stage(library / STAGING / f"{video_id}.{secrets.token_hex(8)}")
    staged.folder.parent.mkdir(exist_ok=True)
    with _owning(staged):
        staged.folder.mkdir()
        try:
            yield staged
        except BaseException:
            if not staged.swapped:
                staged.discard()
            raise
        staged.discard()


def abandoned(library: Path) -> Iterator[Stage]:
    """The stages whose owners are gone."""
    for folder in (library / STAGING).glob("v*.*"):
        if folder.is_dir() and ids.PATTERN.fullmatch(folder.stem):
            with suppress(Timeout), _owning(Stage(folder)):
                yield Stage(folder)


@contextmanager
def _owning(staged: Stage) -> Iterator[None]:
    file = Path(f"{staged.folder}.lock")
    lock = FileLock(file).acquire(blocking=False)
    try:
        with lock:
            yield
    finally:
        file.unlink(missing_ok=True)
