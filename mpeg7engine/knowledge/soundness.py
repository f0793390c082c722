"""Descriptors that come from a file must be such as a library could hold, since they go on to train."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, pairwise

from mpeg7engine.errors import DocumentError
from mpeg7engine.model import Shot, Video, VideoObject
from mpeg7engine.xml import profile, write

BATCH = 500  # objects in one document
MAX_SECONDS = 1e10  # three centuries: imported times may count from 1970
MAX_DISTANCE = 1e6  # pictures: a path with the camera's motion removed may go far

_NO_TIME = Fraction(0)


def check_objects(objects: Sequence[VideoObject]) -> None:
    for each in objects:
        if not _placed(each):
            raise DocumentError(f"object:{each.id} has a time, place or area that no object can have.")
        if not _colored(each):
            raise DocumentError(f"object:{each.id} has a dominant colour outside its own range.")
    for first in range(0, len(objects), BATCH):
        if _fault(objects[first : first + BATCH]):
            for each in objects[first : first + BATCH]:
                if fault := _fault([each]):
                    raise DocumentError(f"object:{each.id}: {fault[:300]}")


def _placed(described: VideoObject) -> bool:
    paths = [(path.times, path.points) for path in (described.local, described.integrated) if path]
    keyed: list[tuple[Sequence[float], Sequence[Sequence[float]]]] = [*paths]
    if described.track:
        keyed.append((described.track.times, described.track.boxes))
    return (
        -MAX_SECONDS <= described.start <= described.end <= MAX_SECONDS
        and 0 <= (described.area or 0) <= 1
        and all(len(times) > 1 for times, _ in paths)
        and all(_keys_fit(times, places) for times, places in keyed)
    )


def _keys_fit(times: Sequence[float], places: Sequence[Sequence[float]]) -> bool:
    return (
        0 < len(times) == len(places)
        and all(early <= late for early, late in pairwise((-MAX_SECONDS, *times, MAX_SECONDS)))
        and all(abs(value) <= MAX_DISTANCE for value in chain.from_iterable(places))
    )


def _colored(described: VideoObject) -> bool:
    """The one range that a schema cannot state."""
    color = described.dominant_color
    return color is None or all(
        0 <= level < levels
        for each in color.values
        for level, levels in zip(each.index, color.bins, strict=True)
    )


def _fault(objects: Sequence[VideoObject]) -> str | None:
    """Our MPEG-7 profile knows every descriptor's lengths and ranges."""
    bare = (
        replace(each, start=_NO_TIME, end=_NO_TIME, track=None, local=None, integrated=None)
        for each in objects
    )
    try:
        profile.check(write.shot_document(Video("v", "", 1, 1), Shot("s", _NO_TIME, _NO_TIME, tuple(bare))))
    except (DocumentError, LookupError, ValueError) as error:
        return str(error)
    return None
