"""What is stored beside a description, so that it can be looked at without the media."""

from dataclasses import dataclass

from mpeg7engine.model import Point, Shot

Outline = tuple[tuple[Point, ...], ...]  # closed polygons in picture coordinates, filled even-odd


@dataclass(frozen=True, slots=True)
class ObjectPictures:
    object: str  # its ID
    number: int | None  # a moving object's value in its shot's masks
    time: float  # when it is best seen
    thumbnail: bytes  # JPEG of its box at that time, with a little of its surroundings
    cutout: Outline  # its outline within the thumbnail, 0..1
    outline: Outline  # its outline on the shot's keyframe; empty when it is not in that frame
    views: tuple[float, ...] = ()  # a few times, `time` among them, at which it is well seen


@dataclass(frozen=True, slots=True)
class ShotPictures:
    time: float  # of the keyframe
    keyframe: bytes  # JPEG
    masks: bytes  # see `extract.motion.masks`; empty for a still
    objects: tuple[ObjectPictures, ...]


@dataclass(frozen=True, slots=True)
class DescribedShot:
    """A shot as it enters a library. One that was imported has no pictures."""

    shot: Shot
    pictures: ShotPictures | None = None
