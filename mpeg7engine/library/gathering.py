"""Which files the paths given to `index` stand for, and what became of each."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mpeg7engine.errors import Mpeg7Error
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.store.catalogue import Stamp

Status = Literal["indexed", "unchanged", "moved", "copy", "replaced", "ignored", "unpaired", "failed"]


@dataclass(frozen=True)
class Outcome:
    path: str
    status: Status
    video: str | None = None  # its ID
    shots: int = 0  # how many were stored now, like `objects`
    objects: int = 0
    notes: tuple[str, ...] = ()  # the cause of a failure, what was lost, what differs


class IndexingError(Mpeg7Error):
    """Some files of a batch failed. The others were indexed: `outcomes` has them all."""

    def __init__(self, outcomes: list[Outcome]) -> None:
        super().__init__(outcomes)
        self.outcomes = outcomes

    def __str__(self) -> str:
        return "\n".join(f"{o.path}: {'; '.join(o.notes)}" for o in self.outcomes if o.status == "failed")


@dataclass(frozen=True)
class MediaFile:
    path: Path
    stamp: Stamp

    @property
    def size(self) -> int:
        return self.stamp[0]


def gather(paths: PathLike | Iterable[PathLike], library: Path) -> Iterator[MediaFile | Outcome]:
    """Each file once. A file that is named is always tried; one in a folder only if its name says media."""
    seen: set[Path] = set()
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = full_path(given)
        if not os.fspath(given):
            yield Outcome("", "failed", notes=("the path is empty",))
        elif path.is_dir():
            found = False
            for each in _in_folder(path, library, seen):
                found = found or isinstance(each, MediaFile) or each.status == "failed"
                yield each
            if not found:
                yield Outcome(str(path), "ignored", notes=("the folder adds no videos or pictures",))
        elif "://" in os.fspath(given) and not path.exists():
            yield Outcome(
                os.fspath(given), "failed", notes=("only local files are indexed; download it first",)
            )
        else:
            yield from _file(path, seen)


def _in_folder(folder: Path, library: Path, seen: set[Path]) -> Iterator[MediaFile | Outcome]:
    from mpeg7engine.extract.decode.source import is_media_name

    if folder in seen:
        return
    seen.add(folder)
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        yield _failed(folder, error)
        return
    for entry in entries:
        path = full_path(entry)
        if entry.name.startswith(".") or path == library:
            continue
        if os.path.isdir(path):  # noqa: PTH112 - `Path.is_dir` raises where permission is lacking
            yield from _in_folder(path, library, seen)
        elif is_media_name(entry):
            yield from _file(path, seen)
        else:
            yield Outcome(str(entry), "ignored", notes=("not named like a video or a picture",))


def _file(path: Path, seen: set[Path]) -> Iterator[MediaFile | Outcome]:
    if path in seen:
        return
    seen.add(path)
    try:
        status = path.stat()
    except OSError as error:
        yield _failed(path, error)
        return
    if stat.S_ISREG(status.st_mode):
        yield MediaFile(path, (status.st_size, status.st_mtime_ns))
    else:
        yield Outcome(str(path), "failed", notes=("it is a pipe or a device, not a file",))


def _failed(path: Path, error: OSError) -> Outcome:
    return Outcome(str(path), "failed", notes=((error.strerror or str(error)).lower(),))
