"""Follows a resting object by its looks: before it starts, during a stop, and after it has stopped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mpeg7engine.extract.footage import Frame
from mpeg7engine.extract.motion.grid import Image, middle
from mpeg7engine.extract.motion.tracks import Sighting, Track, carried, well_seen

_POINTS = 120  # of the object, compared from frame to frame
_CREEP = 2  # pixels a frame that it may shift against the camera's path
_SAME = 0.4  # its difference from itself, as a share of its difference from what lies behind it
_GRAIN = 3.0  # grey levels added to every difference, so that a faint patch proves nothing
_NEARBY = 18  # sightings among which a view of what lies behind it is sought
_IN_VIEW = 0.3  # share of its points that must be inside the picture
_SHIFTS = np.stack(np.meshgrid(*[np.arange(-_CREEP, _CREEP + 1)] * 2), axis=2).reshape(-1, 1, 2)


def with_rests(track: Track, frames: Sequence[Frame], views: Image) -> Track:
    rests = list(_rest(track, range(track[0].at), frames, views))
    for place, sighting in enumerate(track):
        until = track[place + 1].at if place + 1 < len(track) else len(frames)
        if until > sighting.at + 1:
            before = track[max(place - _NEARBY, 0) : place + 1][::-1]
            rests += _rest(before, range(sighting.at + 1, until), frames, views)
    return sorted(track + rests, key=lambda sighting: sighting.at)


def _rest(track: Track, gap: range, frames: Sequence[Frame], views: Image) -> Iterator[Sighting]:
    """Sightings in and up to a gap, from the end of the track that comes first in `track` and borders it."""
    if not gap:
        return
    anchor = well_seen(track)[0]
    points = np.argwhere(anchor.mask)[:: max(anchor.area // _POINTS, 1), ::-1] + np.array(
        [anchor.left, anchor.top]
    )
    picture = frames[anchor.at].picture
    looks = picture[points[:, 1], points[:, 0]].astype(np.float32)

    def search(at: int, centre: Image, gain: float) -> tuple[float, Image]:
        shifts = _SHIFTS + np.rint(centre - anchor.centre).astype(int)
        limits = np.array(picture.shape[1::-1]) - _CREEP
        middles = points + shifts[len(shifts) // 2]
        inside = ((middles >= _CREEP) & (middles < limits)).all(axis=1)
        if inside.mean() < _IN_VIEW:
            return np.nan, centre
        x, y = np.moveaxis(points[inside] + shifts, 2, 0)
        errors = np.abs(frames[at].picture[y, x] - np.minimum(gain * looks[inside], 255)).mean(axis=(1, 2))
        return float(errors.min()) + _GRAIN, anchor.centre + shifts[errors.argmin(), 0]

    nearby = track[:_NEARBY]
    farthest = max(
        nearby, key=lambda s: np.hypot(*(carried(s.centre, views, s.at, anchor.at) - anchor.centre))
    )
    vacated = carried(anchor.centre, views, anchor.at, farthest.at)
    behind, _ = search(farthest.at, vacated, _gain(frames, views, anchor.at, farthest.at))
    step, end = (1, gap.stop) if gap.start > anchor.at else (-1, gap.start - 1)
    centre, gain = anchor.centre, 1.0
    for at in range(anchor.at + step, end, step):
        gain *= _gain(frames, views, at - step, at)
        error, centre = search(at, carried(centre, views, at - step, at), gain)
        if not error <= _SAME * behind:
            return
        yield _moved(anchor, centre, at, frames[at])


def _gain(frames: Sequence[Frame], views: Image, source: int, target: int) -> float:
    """How much brighter the same places are in the later frame."""
    one, other = frames[source].picture[..., 1], frames[target].picture[..., 1]
    y, x = np.mgrid[4 : one.shape[0] : 12, 4 : one.shape[1] : 12].reshape(2, -1)
    u, v = np.rint(np.linalg.solve(views[target], views[source])[:2] @ (x, y, np.ones_like(x))).astype(int)
    inside = (u >= 0) & (u < one.shape[1]) & (v >= 0) & (v < one.shape[0])
    return (
        middle((other[v[inside], u[inside]] + 1.0) / (one[y[inside], x[inside]] + 1.0))
        if inside.any()
        else 1.0
    )


def _moved(anchor: Sighting, centre: Image, at: int, frame: Frame) -> Sighting:
    x, y = np.rint(centre - anchor.centre).astype(int)
    left, top = anchor.left + int(x), anchor.top + int(y)
    height, width = frame.picture.shape[:2]
    mask = anchor.mask[max(-top, 0) : height - top, max(-left, 0) : width - left]
    return replace(
        anchor, at=at, time=frame.time, left=max(left, 0), top=max(top, 0), mask=mask, centre=centre
    )
