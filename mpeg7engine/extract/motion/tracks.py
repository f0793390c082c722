"""An object's sightings, one an analysed frame, and the measures on which tracks are compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mpeg7engine.extract.motion.grid import Image

_WHOLE = 0.7  # share of its largest area nearby in time at which an object counts as fully seen
_LATELY = 0.7  # seconds of a track's end that tell its size, look and velocity there
_APART = 0.35  # in the larger one's sizes: the gap that parts of one object seldom pass
_ADRIFT = 0.8  # likewise, how far they shift against each other


@dataclass(frozen=True, eq=False)
class Sighting:
    """Lengths are pixels of the analysed picture."""

    at: int  # which analysed frame
    time: float
    left: int
    top: int
    mask: Image  # bytes, 0 or 1, cut to its box
    area: int
    centre: Image
    velocity: Image  # a second, by the flow, without the camera's
    signal: float  # how far its motion stands out of the flow's noise
    colours: Image  # a histogram that adds up to 1
    alone: bool = True  # False while it touches another object

    @property
    def box(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return slice(self.top, self.top + height), slice(self.left, self.left + width)

    @cached_property
    def size(self) -> float:
        return math.sqrt(self.area)


Track = list[Sighting]  # in order of time; two parts of an object may share a frame


def largest_parts(track: Track) -> Track:
    """One sighting a frame, of a track sorted by frame and then by area."""
    return list({sighting.at: sighting for sighting in track}.values())


def centre_of(mask: Image) -> Image:
    moments = cv2.moments(mask, True)
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])


def carried(point: Image, views: Image, source: int, target: int) -> Image:
    """Where a still point of one frame lies in another. `views` map each frame's pixels to the first's."""
    (a, _, x), (b, _, y), _ = views[source].tolist()
    (c, _, u), (d, _, v), _ = views[target].tolist()
    # A view only shifts, turns and scales: a complex product and sum.
    moved = (complex(a, b) * complex(*point.tolist()) + complex(x - u, y - v)) / complex(c, d)
    return np.array([moved.real, moved.imag])


def well_seen(track: Sequence[Sighting]) -> list[Sighting]:
    """The first sightings that show the whole object, not a part that is entering or hidden."""
    early = []
    for sighting in track:
        if abs(sighting.time - track[0].time) > _LATELY:
            break
        early.append(sighting)
    largest = max(sighting.area for sighting in early)
    return [sighting for sighting in early if sighting.area >= _WHOLE * largest]


def velocity_of(sightings: Sequence[Sighting], views: Image) -> Image:
    """From how the centre moved where that spans enough time, since flow loses small, fast things."""
    one, other = sightings[0], sightings[-1]
    if abs(other.at - one.at) < 2:
        return one.velocity
    velocity: Image = (carried(other.centre, views, other.at, one.at) - one.centre) / (other.time - one.time)
    return velocity


def together(one: Track, other: Track) -> bool:
    """Whether two tracks that have touched behave as parts of one object whenever both are seen."""
    if len(one) > len(other):
        one, other = other, one
    partners = {sighting.at: sighting for sighting in other if one[0].at <= sighting.at <= one[-1].at}
    pairs = [(sighting, partners[sighting.at]) for sighting in one if sighting.at in partners]
    if not pairs:
        return True
    size = max(max(a.size, b.size) for a, b in pairs)
    gaps = sorted(gap(a, b) for a, b in pairs)
    offsets = np.sort([a.centre - b.centre for a, b in pairs], axis=0)
    shift = offsets[-1 - len(pairs) // 10] - offsets[len(pairs) // 10]
    return bool(gaps[len(gaps) * 4 // 5] <= _APART * size and np.hypot(*shift) <= _ADRIFT * size)


def gap(one: Sighting, other: Sighting) -> float:
    return math.hypot(
        *(max(a.start - b.stop, b.start - a.stop, 0) for a, b in zip(one.box, other.box, strict=True))
    )
