"""Which files the paths given to `import` stand for, and what became of each."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mpeg7engine.errors import DocumentError, Mpeg7Error
from mpeg7engine.library.folder import PathLike, full_path

if TYPE_CHECKING:
    from mpeg7engine.xml.shelf import Account, Shelf

ONTOLOGY_FILE = "ontology.ttl"
KNOWLEDGE_FILE = "knowledge.ttl"


@dataclass
class Imported:
    """The report on one file."""

    path: str
    status: Literal["imported", "unchanged", "failed"] = "unchanged"
    read: dict[str, int] = field(default_factory=dict)  # how many of each kind of thing
    skipped: dict[str, int] = field(default_factory=dict)  # what was left out and why: how often
    videos: list[str] = field(default_factory=list)  # the IDs of those that it describes
    notes: list[str] = field(default_factory=list)  # the cause of a failure, what it was joined to

    def fail(self, cause: object) -> None:
        self.status = "failed"
        self.notes.append(str(cause))

    def changed(self) -> None:
        self.status = "failed" if self.status == "failed" else "imported"

    def skip(self, reason: str, count: int) -> None:
        if count:
            self.skipped[reason] = self.skipped.get(reason, 0) + count


class ImportingError(Mpeg7Error):
    """Some files of a batch gave nothing. The others were imported: `reports` has them all."""

    def __init__(self, reports: list[Imported]) -> None:
        super().__init__(reports)
        self.reports = reports

    def __str__(self) -> str:
        return "\n".join(f"{r.path}: {'; '.join(r.notes)}" for r in self.reports if r.status == "failed")


def find_documents(paths: PathLike | Iterable[PathLike], library: Path | None = None) -> dict[str, Imported]:
    """Each file once. A file that is named is always tried; one in a folder only if its name fits."""
    from mpeg7engine.xml.pairing import is_document

    found: dict[str, Imported] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = full_path(given)
        if not os.fspath(given):
            found[""] = Imported("", "failed", notes=["the path is empty"])
            continue
        inside, errors = [], list[OSError]()
        for folder, folders, names in os.walk(path, onerror=errors.append) if os.path.isdir(path) else ():  # noqa: PTH112
            folders[:] = sorted(each for each in folders if each[0] != "." and Path(folder, each) != library)
            wanted = (
                e for e in names if e[0] != "." and (is_document(e) or e in (ONTOLOGY_FILE, KNOWLEDGE_FILE))
            )
            inside += [Path(folder, each) for each in sorted(wanted)]
        for error in errors:
            found[error.filename] = Imported(error.filename, "failed", notes=[(error.strerror or "").lower()])
        for file in inside or ([] if errors else [path]):
            if (report := found.setdefault(str(file), Imported(str(file)))).notes or os.path.isfile(file):  # noqa: PTH113
                continue
            if os.path.isdir(file):  # noqa: PTH112 - `Path.is_dir` raises where permission is lacking
                report.fail("the folder holds no .xml or .mp7 files")
            else:
                report.fail("it is a pipe or a device" if os.path.exists(file) else "there is no such file")  # noqa: PTH110
    return found


def is_turtle(report: Imported) -> bool:
    return report.path.lower().endswith(".ttl")


def read_accounts(report: Imported, shelf: "Shelf") -> list["Account"]:
    """What a document gives. Its report learns what was read and skipped, or why nothing was."""
    from mpeg7engine.xml.read import read

    if report.status == "failed":
        return []
    try:
        reading = read(Path(report.path), shelf)
    except DocumentError as error:
        report.fail(error)
        return []
    report.read, report.skipped = dict(+reading.counts), dict(reading.skipped)
    if not reading.accounts:
        report.fail("nothing usable: it has no shots, regions, visual descriptors or text")
    return reading.accounts


@contextmanager
def shelf_in(folder: Path) -> Iterator["Shelf"]:
    """On the library's disk, since the system's place for such files may be memory."""
    from tempfile import SpooledTemporaryFile

    from mpeg7engine.library.staging import SPOOL_MEMORY
    from mpeg7engine.xml.shelf import Shelf

    with SpooledTemporaryFile(SPOOL_MEMORY, dir=str(folder)) as file:
        yield Shelf(file)
