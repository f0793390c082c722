"""Shots wait in a file, so that memory holds only their times."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import IO

from mpeg7engine.model import Annotation, Shot, Video, VideoObject
from mpeg7engine.packing import pack, unpack


def is_stand_in(shot: Shot) -> bool:
    """Text that comes without shots gets shots of its own, which no cut precedes and nobody looked at."""
    return shot.continues and not shot.segmented and not shot.objects


def is_timed(note: Annotation) -> bool:
    return note.start is not None or note.end is not None


@dataclass(frozen=True, slots=True)
class Shelved:
    start: Fraction
    end: Fraction
    segmented: bool
    stand_in: bool
    timed: bool  # it has timed text
    count: int  # of its objects
    objects: int  # their hash
    offset: int
    size: int


class Shelf:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, shot: Shot) -> Shelved:
        offset = self._file.seek(0, 2)
        size = self._file.write(pack(shot))
        timed = any(is_timed(note) for note in shot.annotations)
        objects = len(shot.objects), hash(tuple(replace(each, id="") for each in shot.objects))
        return Shelved(shot.start, shot.end, shot.segmented, is_stand_in(shot), timed, *objects, offset, size)

    def packed(self, shelved: Shelved) -> bytes:
        self._file.seek(shelved.offset)
        return self._file.read(shelved.size)

    def get(self, shelved: Shelved) -> Shot:
        return unpack(self.packed(shelved), Shot)


@dataclass(eq=False)
class Account:
    """What one document says about one video. Only our own documents give IDs."""

    document: str  # its full path, if known
    video: Video  # its path is empty when the document gives none
    own: bool = False
    stored: bool = False  # it is a video of the library, imported earlier
    position: int = 0  # of the video in the library that exported it
    audio: bool = False
    alone: bool = True  # the document describes nothing else, so its name may be the video's
    shots: list[Shelved] = field(default_factory=list)  # where they overlap, the earlier in this list wins
    annotations: list[Annotation] = field(default_factory=list)  # timed, and in no shot yet
    objects: list[VideoObject] = field(default_factory=list)  # in no shot yet
