"""Named arrays that only grow, in one memory-mapped file.

Each array has room to spare; one that outgrows it moves to the file's end. Bytes that a published
manifest names never change, so readers need no lock, and a writer that is killed leaves no trace.
"""

import mmap
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from mpeg7engine.store.database import Mark

ALIGNMENT = 64  # bytes: a cache line, and the widest vector register
MANIFEST = "manifest.json"


@dataclass
class Extent:
    dtype: str
    shape: tuple[int, ...]  # of one row
    offset: int = 0  # bytes
    room: int = 0  # rows
    length: int = 0

    @property
    def row_bytes(self) -> int:
        return np.dtype(self.dtype).itemsize * prod(self.shape)


@dataclass
class Manifest:
    layout: str  # names the code that computed the arrays
    generation: str = field(default_factory=lambda: secrets.token_hex(8))
    mark: Mark = (0, 0)  # how far in the database's log the arrays reach
    size: int = ALIGNMENT  # of the file
    extents: dict[str, Extent] = field(default_factory=dict)

    def file(self, folder: Path) -> Path:
        return folder / f"{self.generation}.columns"


def load(folder: Path) -> tuple[Manifest, dict[str, NDArray[Any]]] | None:
    """What was last published; None when it is missing or damaged."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        with manifest.file(folder).open("rb") as file:
            mapped = mmap.mmap(file.fileno(), manifest.size, access=mmap.ACCESS_READ)
        return manifest, {
            name: np.ndarray((each.length, *each.shape), each.dtype, mapped, each.offset)
            for name, each in manifest.extents.items()
        }
    except (OSError, ValueError, TypeError, msgspec.DecodeError):
        return None


def append(folder: Path, manifest: Manifest, arrays: Mapping[str, NDArray[Any]], to_come: float = 0) -> None:
    """Add rows, with room for `to_come` times as many more. Hold the folder's lock, and `publish` after."""
    path = manifest.file(folder)
    path.touch()
    with path.open("r+b") as file:
        for name, array in arrays.items():
            extent = manifest.extents.setdefault(name, Extent(array.dtype.str, array.shape[1:]))
            if extent.length + len(array) > extent.room:
                file.seek(extent.offset)
                held = file.read(extent.length * extent.row_bytes)
                extent.room = 2 * (extent.length + round(len(array) * (1 + to_come)))
                extent.offset = manifest.size
                manifest.size += -(-extent.room * extent.row_bytes // ALIGNMENT) * ALIGNMENT
                file.seek(extent.offset)
                file.write(held)
            file.seek(extent.offset + extent.length * extent.row_bytes)
            file.write(array.astype(extent.dtype, copy=False).tobytes())
            extent.length += len(array)
        if file.seek(0, os.SEEK_END) < manifest.size:
            file.truncate(manifest.size)


def publish(folder: Path, manifest: Manifest) -> None:
    """Show readers what was appended, and delete earlier generations."""
    with manifest.file(folder).open("r+b") as file:
        os.fsync(file.fileno())
    draft = folder / f"{MANIFEST}.new"
    draft.write_bytes(msgspec.json.encode(manifest))
    draft.replace(folder / MANIFEST)
    for other in folder.glob("*.columns"):
        if other != manifest.file(folder):
            with suppress(PermissionError):  # Windows keeps a file that a reader has mapped
                other.unlink()
