"""Frozen values for what an MPEG-7 description holds: video, shot, object, track and descriptors.

Writing these values as XML and reading them back gives equal values. `None` means unknown.
Space is the upright picture in its display shape, 0..1 from the top left, rounded to `SPACE_DIGITS`.
Time is in seconds from where a player shows zero: exact for spans, rounded to `TIME_DIGITS` for keys.
Descriptors hold the quantised integers of the standard. Libraries store these values by field name.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

Kind = Literal["moving", "background", "picture"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Preset = Literal["default", "fast"]

SPACE_DIGITS = 4  # a ten-thousandth of the picture is under a pixel at 8K
TIME_DIGITS = 3  # a millisecond separates frames up to 1000 a second

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, slots=True)
class MotionActivity:
    intensity: int  # 1..5
    direction: int | None = None  # 0..7, in steps of 45 degrees
    runs: tuple[int, int, int] | None = None  # short, medium, long
    temporal: tuple[int, ...] | None = None  # 5 x 0..63


@dataclass(frozen=True, slots=True)
class ColorShare:
    percentage: int  # 0..31
    index: tuple[int, int, int]  # red, green, blue; three equal greys when monochrome
    variance: tuple[int, int, int] | None = None


@dataclass(frozen=True, slots=True)
class DominantColor:
    values: tuple[ColorShare, ...]  # 1..8
    coherency: int = 0  # 0..31; 0 is "not computed"
    bins: tuple[int, int, int] = (32, 32, 32)
    monochrome: bool = False  # the footage has no colour, so the object's colour is unknown


@dataclass(frozen=True, slots=True)
class ScalableColor:
    """Written as GoFGoPColor when `aggregation` is set."""

    coefficients: tuple[int, ...]  # 16, 32, 64, 128 or 256 Haar coefficients
    discarded: int = 0  # bit planes
    aggregation: Literal["Average", "Median", "Intersection"] | None = None


@dataclass(frozen=True, slots=True)
class ColorLayout:
    y: tuple[int, ...]  # the DC value (0..63), then AC values (0..31) in zigzag order
    cb: tuple[int, ...]
    cr: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class ContourShape:
    circularity: int  # 0..63
    eccentricity: int  # 0..63
    prototype: tuple[int, int] | None = None  # the same two values for the smoothed contour
    highest_peak: int = 0  # 0..127
    peaks: tuple[tuple[int, int], ...] = ()  # x 0..63, y 0..7


@dataclass(frozen=True, slots=True)
class RegionShape:
    magnitudes: tuple[int, ...]  # 35 x 0..15


@dataclass(frozen=True, slots=True)
class HomogeneousTexture:
    average: int  # 0..255
    deviation: int  # 0..255
    energy: tuple[int, ...]  # 5 scales x 6 orientations, 0..255
    energy_deviation: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class TextureBrowsing:
    regularity: str  # spelled as in the schema, like the pairs
    components: tuple[tuple[str, str], ...]  # one or two of (direction, scale)


@dataclass(frozen=True, slots=True)
class EdgeHistogram:
    bins: tuple[int, ...]  # 80 x 0..7


@dataclass(frozen=True, slots=True)
class Trajectory:
    """A point over time: straight lines between two or more keys, whose times rise."""

    times: tuple[float, ...]
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Track:
    """An object's bounding box over time: straight lines between keys. A still has one key."""

    times: tuple[float, ...]
    boxes: tuple[Box, ...]


@dataclass(frozen=True, slots=True)
class VideoObject:
    id: str
    kind: Kind
    start: Fraction
    end: Fraction  # where its last frame ends
    track: Track | None = None
    area: float | None = None  # mean share of the picture that it covers
    local: Trajectory | None = None  # its centre in the picture
    integrated: Trajectory | None = None  # its centre with the camera's motion removed; may leave 0..1
    dominant_color: DominantColor | None = None
    scalable_color: ScalableColor | None = None
    color_layout: ColorLayout | None = None
    contour_shape: ContourShape | None = None
    region_shape: RegionShape | None = None
    homogeneous_texture: HomogeneousTexture | None = None
    texture_browsing: TextureBrowsing | None = None
    edge_histogram: EdgeHistogram | None = None


@dataclass(frozen=True, slots=True)
class Annotation:
    """Imported text. Timed text keeps its own span and stands in every shot that it overlaps."""

    text: str
    start: Fraction | None = None
    end: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Shot:
    id: str
    start: Fraction
    end: Fraction  # where its last frame ends; a still's shot runs from 0 to 0
    objects: tuple[VideoObject, ...] = ()
    activity: MotionActivity | None = None
    camera: Trajectory | None = None  # how far the view has moved since the shot's first frame
    continues: bool = False  # a later part of a long take: no cut precedes it
    segmented: bool = True  # False when nobody looked for objects, as in an imported shot list
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True, slots=True)
class Video:
    id: str
    path: str  # the media's full path, or the address that an imported description gives
    width: int | None = None  # upright, in its display shape
    height: int | None = None
    duration: Fraction | None = None
    frame_rate: Fraction | None = None  # nominal
    recorded: str | None = None  # ISO 8601 date, or date and time
    timecode: str | None = None  # of the first frame: HH:MM:SS:FF, or HH:MM:SS;FF with dropped frames
    still: bool = False
    extractor: str | None = None  # preset and extractor version, such as "default/1"; None when foreign
    indexed: str | None = None  # ISO 8601 date and time in UTC, set when it first enters a library
