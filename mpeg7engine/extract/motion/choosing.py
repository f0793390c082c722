"""Which tracks are objects, and which are noise, leaves, water or captions.

Lengths are in picture sides: the side of a square of the picture's area.
"""

import math

import numpy as np

from mpeg7engine.extract.motion.grid import Image, middle
from mpeg7engine.extract.motion.tracks import Track, largest_parts

MOST_MOVERS = 255  # a label is a byte; the most prominent are kept

_SMALLEST = 0.03  # a thousandth of the picture's area
_FEWEST = 3  # sightings
_BRIEFEST = 0.45  # seconds in sight
_FLEETING, _DASH = 0.2, 0.3  # seconds that suffice for something that gets this far
_TRAVEL = 0.06  # how far an object gets; leaves and ripples swing back sooner
_STRIDE = 0.35  # the same in its own sizes, for a large one
_FAINT, _LONG_WAY = 1.2, 0.25  # motion under so many times the flow's noise must get this far
_VIGOROUS, _LIVELY_SIZE = 6.0, 0.12  # one as vigorous for a moment, and as large, may stay in place: a golfer
_SUBSTANCE = 0.015  # size times seconds in sight times the root of the way travelled; less is a crumb
_PROOF = 2.0  # seconds; in a shorter shot these limits shrink with the time that there is to meet them
_RIM, _LETTERS = (
    0.22,
    0.15,
)  # shares of the height: where captions lie, at top and foot, and how tall they are
_PINNED = (0.25, 0.03)  # how far the middle of a caption's changing text wanders, across and down
_TICKER, _STRIP = (
    0.15,
    4.0,
)  # share of the height, at the foot, in which text scrolls; its width over its height


def choose(tracks: list[Track], views: Image, size: tuple[int, int], seconds: float) -> list[Track]:
    """Objects in order of appearance. `seconds` is the time from the first analysed frame to the last."""
    kept = [track for track in tracks if _is_object(largest_parts(track), views, size, seconds)]
    kept = sorted(kept, key=lambda track: -sum(sighting.size for sighting in track))[:MOST_MOVERS]
    return sorted(kept, key=lambda track: (track[0].at, track[0].left, track[0].top))


def _is_object(track: Track, views: Image, picture: tuple[int, int], seconds: float) -> bool:
    side = math.sqrt(picture[0] * picture[1])
    sizes = np.array([sighting.size for sighting in track]) / side
    size = float(np.sort(sizes)[len(sizes) * 3 // 4])
    if len(track) < min(_FEWEST, len(views)) or size < _SMALLEST:
        return False
    step, brevity = seconds / (len(views) - 1), min(seconds / _PROOF, 1.0)
    in_sight = len(track) * step
    views = views[[sighting.at for sighting in track]]
    centres = np.array([(*sighting.centre, 1) for sighting in track])
    # A patch also wanders when only its outline changes, and flow also adds up on running water.
    by_place = _extent((views @ centres[..., None])[:, :2, 0])
    by_flow = _extent(np.cumsum([sighting.velocity * step for sighting in track], axis=0))
    travel = min(by_place, by_flow) / side
    if in_sight < (_FLEETING if travel >= _DASH else _BRIEFEST) * brevity:
        return False
    if _is_text(track, picture, by_camera=2 * _extent((views @ centres[0])[:, :2]) / side >= travel):
        return False
    signals = np.array([sighting.signal for sighting in track])
    if size >= _LIVELY_SIZE and np.sort(signals * (sizes > size / 2))[-_FEWEST:][0] >= _VIGOROUS:
        return True
    faint = np.average(signals, weights=sizes**2) < _FAINT
    far_enough = travel >= (_LONG_WAY if faint else max(_TRAVEL, _STRIDE * size)) * brevity
    return far_enough and size * in_sight * math.sqrt(travel) >= _SUBSTANCE * brevity**2


def _is_text(track: Track, picture: tuple[int, int], by_camera: bool) -> bool:
    """A low strip near the top or foot that stays while the view moves, or scrolls along the foot."""
    width, height = picture
    centres = np.array([sighting.centre for sighting in track])
    on_rim = abs(middle(centres[:, 1]) / height - 0.5) > 0.5 - _RIM
    if not on_rim or middle(np.array([len(sighting.mask) for sighting in track])) > _LETTERS * height:
        return False
    ranked, odd = np.sort(centres, axis=0), len(track) // 8
    kept, level = ranked[-1 - odd] - ranked[odd] < np.array(_PINNED) * math.sqrt(width * height)
    at_foot = all(sighting.top > (1 - _TICKER) * height for sighting in track)
    framed = all(sighting.box[0].stop < height for sighting in track)  # not the top of something lower down
    strip = middle(np.array([sighting.mask.shape[1] / len(sighting.mask) for sighting in track])) > _STRIP
    return bool(level and ((kept and by_camera) or (at_foot and framed and strip)))


def _extent(points: Image) -> float:
    return float(np.hypot(*np.ptp(points, axis=0)))
