"""Knowledge in a file: Turtle or JSON-LD, by its extension."""

import os
import stat
import uuid
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from mpeg7engine.errors import DocumentError, UsageError
from mpeg7engine.knowledge import child
from mpeg7engine.knowledge.statements import Knowledge, document

FORMATS = {".ttl": RdfFormat.TURTLE, ".jsonld": RdfFormat.JSON_LD, ".json": RdfFormat.JSON_LD}
MAX_BYTES = 250 << 20  # some 60,000 judged objects; reading that fits the child's memory
# The time that reading may take: many times what a sound file needs.
READING_SECONDS = 30
READING_SECONDS_PER_MB = 5


def format_of(path: Path) -> RdfFormat:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"{path.name}: a knowledge file ends in .ttl (Turtle) or .jsonld (JSON-LD).")
    return FORMATS[path.suffix.lower()]


def write_file(path: Path, kind: RdfFormat, knowledge: Knowledge) -> None:
    """An earlier file of that name stays until the new one is whole."""
    data = "".join(document(knowledge)).encode()
    if kind != RdfFormat.TURTLE:
        data = serialize(parse(data, RdfFormat.TURTLE), format=kind) or b""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                if path.is_file():
                    draft.chmod(stat.S_IMODE(path.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DocumentError(f"Cannot write {path}: {error.strerror}.") from error


def read_file(path: Path, kind: RdfFormat) -> Knowledge:
    """Checked throughout, in a child process. Raises DocumentError with the cause."""
    try:
        status = path.stat()
    except OSError as error:
        raise DocumentError(f"{error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise DocumentError("It is not a file.")
    if status.st_size > MAX_BYTES:
        raise DocumentError(f"It is larger than the limit of {MAX_BYTES >> 20} MB.")
    seconds = READING_SECONDS + READING_SECONDS_PER_MB * (status.st_size >> 20)
    try:
        return child.in_child(_read, path, kind.media_type, seconds)
    except child.StoppedError as error:
        raise DocumentError(f"It {error}.") from None


def _read(path: Path, media_type: str, seconds: float) -> Knowledge:
    from mpeg7engine.knowledge.reading import read_knowledge

    try:
        with child.limited(seconds):
            return read_knowledge(path.read_bytes(), media_type)
    except OSError as error:
        raise DocumentError(f"{error.strerror}.") from None
