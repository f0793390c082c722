"""Which tracks are objects, and which are noise, leaves, water or captions."""

import math

import numpy as np

from mpeg7engine.extract.motion.grid import Image
from mpeg7engine.extract.motion.tracks import Track, largest_parts

MOST_MOVERS = 255  # a label is a byte; the most prominent are kept

# Lengths are in picture sides: the side of a square of the picture's area.
_SMALLEST = 0.03  # a thousandth of the picture's area
_BRIEFEST = 0.45  # seconds in sight
_FLEETING = 0.2  # seconds that suffice for something that crosses a good part of the picture...
_DASH = 0.3  # ...this far
_TRAVEL = 0.06  # how far an object gets; leaves and ripples swing back sooner
_STRIDE = 0.35  # the same in its own sizes, for a large one
_LONG_WAY = 0.25  # and how far one must get whose motion is hardly above the noise
_FAINT, _VIGOROUS = 1.2, 6.0  # times the flow's noise; a golfer, vigorous for a moment, need not get anywhere
_LIVELY_SIZE = 0.12  # the least size for that
_SUBSTANCE = 0.05  # size times seconds in sight times the root of the way travelled; less is a crumb
_PINNED = 0.03  # how far a caption seems to shift in the picture in a second
_LETTERS = 0.15  # share of the height that it may take
_RIM = 0.25  # share of the height, at top and bottom, where captions and logos are


def choose(tracks: list[Track], views: Image, size: tuple[int, int], seconds: float) -> list[Track]:
    """Objects in order of appearance. `seconds` is the shot's length."""
    kept = [track for track in tracks if _is_object(track, views, size, seconds)]
    kept = sorted(kept, key=lambda track: -sum(sighting.size for sighting in track))[:MOST_MOVERS]
    return sorted(kept, key=lambda track: (track[0].at, track[0].left, track[0].top))


def _is_object(track: Track, views: Image, picture: tuple[int, int], seconds: float) -> bool:
    track = largest_parts(track)
    if len(track) < min(3, len(views)):
        return False
    side = math.sqrt(picture[0] * picture[1])
    sizes = np.array([sighting.size for sighting in track]) / side
    size = float(np.sort(sizes)[len(sizes) * 3 // 4])
    if size < _SMALLEST:
        return False
    step = seconds / (len(views) - 1)
    in_sight = len(track) * step
    centres = np.array([sighting.centre for sighting in track])
    world = np.array([(views[s.at] @ (*s.centre, 1))[:2] for s in track])
    # A patch also wanders when only its outline changes, and flow also adds up on running water.
    by_flow = _extent(np.cumsum([sighting.velocity * step for sighting in track], axis=0)) / side
    travel = min(_extent(world) / side, by_flow)
    signals = np.array([sighting.signal for sighting in track])
    signal = np.average(signals, weights=sizes**2)
    brevity = min(seconds / 2, 1.0)  # a shot under two seconds leaves less time to prove anything

    on_rim = abs(centres[:, 1].mean() / picture[1] - 0.5) > 0.5 - _RIM
    low = np.median([len(sighting.mask) for sighting in track]) < _LETTERS * picture[1]
    pinned = np.median(np.hypot(*np.diff(centres, axis=0).T)) < _PINNED * side * step
    if on_rim and low and pinned and travel >= _TRAVEL:
        return False
    if in_sight < (_FLEETING if travel >= _DASH else _BRIEFEST) * brevity:
        return False
    if size >= _LIVELY_SIZE and np.sort(signals * (sizes > size / 2))[-3:][0] >= _VIGOROUS:
        return True
    solid = size * in_sight * math.sqrt(travel) >= _SUBSTANCE * _DASH * brevity**2
    return bool(
        solid and travel >= (max(_TRAVEL, _STRIDE * size) if signal >= _FAINT else _LONG_WAY) * brevity
    )


def _extent(points: Image) -> float:
    return float(np.hypot(*np.ptp(points, axis=0)))
