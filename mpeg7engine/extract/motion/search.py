"""Finds the moving objects of one shot, a few seconds at a time so that memory stays flat."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mpeg7engine.extract.footage import Footage, Frame
from mpeg7engine.extract.motion.camera import camera_step
from mpeg7engine.extract.motion.choosing import choose
from mpeg7engine.extract.motion.foreground import object_odds
from mpeg7engine.extract.motion.found import Motion, Mover
from mpeg7engine.extract.motion.glimpses import Glimpse, glimpse
from mpeg7engine.extract.motion.grid import Image, logistic, size_of, spread
from mpeg7engine.extract.motion.joining import join_fragments, join_gaps, join_neighbours
from mpeg7engine.extract.motion.overlays import inside_bars, scene_cells
from mpeg7engine.extract.motion.resting import with_rests
from mpeg7engine.extract.motion.scenery import differing, empty_scene, same_view
from mpeg7engine.extract.motion.tracking import Tracker
from mpeg7engine.extract.motion.tracks import Track
from mpeg7engine.model import Preset

_STRETCH = 80  # analysed frames worked on together, at most
_MARGIN = 5  # frames either side of a stretch that are looked at with it
_FIELD = 16  # cells along the longer side of `Motion.field`
_SMALLEST = 24  # pixels a side; a smaller picture has no room for flow
_STEADY = 0.15  # cells that a fixed camera seems to move in a step
_SOFTENING = 0.6  # cells of blur before the grid's answer is enlarged
_ROUNDS: dict[Preset, int] = {"default": 4, "fast": 3}  # of colour refinement


@dataclass(frozen=True, eq=False)
class _Look:
    at: int
    glimpse: Glimpse
    mask: Image  # 1 on objects, at the analysed picture's size
    still: bool  # the camera


def find_motion(footage: Footage, preset: Preset) -> Motion:
    count, (width, height) = len(footage.frames), size_of(footage.frames[0].picture)
    coarse = tuple(max(round(_FIELD * side / max(width, height)), 1) for side in (width, height))
    labels = np.zeros((count, height, width), np.uint8)
    field = np.full((count, coarse[1], coarse[0], 2), np.nan, np.float32)
    views = np.tile(np.eye(3), (count, 1, 1))
    if count < 2 or min(width, height) < _SMALLEST:
        return Motion((), labels, views, field)

    rows, columns = inside_bars(footage.frames)
    frames = [_cropped(frame, rows, columns) for frame in footage.frames]
    tracker = Tracker(views)
    for look in _looks(frames, preset):
        at, move = look.at, look.glimpse.back or look.glimpse.moves[0]
        if at:
            views[at] = (
                views[at - 1] if look.still else views[at - 1] @ camera_step(move.camera, size_of(move.flow))
            )
        field[at] = (
            cv2.resize(move.flow, coarse, interpolation=cv2.INTER_AREA) * 2 / (width, height) / move.seconds
        )
        tracker.see(at, frames[at].picture, look.mask, look.glimpse)

    tracks = join_neighbours(join_gaps(join_fragments(tracker.tracks, tracker.touches), views))
    tracks = choose(tracks, views, size_of(frames[0].picture), frames[-1].time - frames[0].time)
    tracks = [with_rests(track, frames, views) for track in tracks]
    for number, track in enumerate(tracks, 1):
        for sighting in track:
            np.copyto(labels[sighting.at, rows, columns][sighting.box], number, where=sighting.mask > 0)
    movers = tuple(_mover(number, track, footage) for number, track in enumerate(tracks, 1))
    to_pixels = np.array([[width, 0, -0.5 - columns.start], [0, height, -0.5 - rows.start], [0, 0, 1]])
    return Motion(movers, labels, np.linalg.inv(to_pixels) @ views @ to_pixels, field)


def _looks(frames: Sequence[Frame], preset: Preset) -> Iterator[_Look]:
    stretches = math.ceil(len(frames) / _STRETCH)
    known: dict[int, Glimpse] = {}
    for turn in range(stretches):
        core = range(len(frames) * turn // stretches, len(frames) * (turn + 1) // stretches)
        wide = range(max(core.start - _MARGIN, 0), min(core.stop + _MARGIN, len(frames)))
        known = {at: known[at] for at in wide if at in known}
        fresh = range(wide.start + len(known), wide.stop)
        scene = scene_cells(frames[wide.start : wide.stop])
        known.update(zip(fresh, glimpse(frames, fresh, scene, by_codec=preset == "fast"), strict=True))
        still = _stands_still([known[at] for at in core], [frames[at].picture for at in core])
        odds = object_odds(list(known.values()), _ROUNDS[preset] // (1 + still), remember=not still)
        chances = {at: logistic(found) for at, found in zip(wide, odds, strict=True)}
        scenery = empty_scene(frames, core[len(core) // 2], chances) if still else None
        unhidden = cv2.resize(
            scene.view(np.uint8), size_of(frames[0].picture), interpolation=cv2.INTER_NEAREST
        )
        for at in core:
            if scenery:
                mask = differing(frames[at].picture, scenery, chances[at])
            else:
                chance = cv2.resize(spread(chances[at], _SOFTENING), size_of(frames[at].picture))
                mask = (chance > 0.5).view(np.uint8)
            yield _Look(at, known[at], mask & unhidden, still)


def _stands_still(glimpses: Sequence[Glimpse], pictures: Sequence[Image]) -> bool:
    """Most steps show no motion, allowing for a lorry that fills the view; nor does the view creep."""
    steps = [np.abs(g.moves[0].camera[0]).max() < _STEADY for g in glimpses]
    return np.mean(steps) >= 0.8 and all(
        same_view(pictures[len(pictures) // 2], pictures[at]) for at in (0, -1)
    )


def _cropped(frame: Frame, rows: slice, columns: slice) -> Frame:
    picture, size = frame.picture[rows, columns], size_of(frame.picture)
    if frame.vectors is None or picture.shape == frame.picture.shape:
        return replace(frame, picture=picture)
    vectors: Image = cv2.resize(frame.vectors, size, interpolation=cv2.INTER_NEAREST)[rows, columns][
        1::3, 1::3
    ]
    return replace(
        frame, picture=picture, vectors=vectors * np.divide(size, size_of(picture), dtype=np.float32)
    )


def _mover(number: int, track: Track, footage: Footage) -> Mover:
    """It came and went half way between the analysed frames that show it and those that do not."""
    first, last, frames = track[0].at, track[-1].at, footage.frames
    return Mover(
        number,
        (frames[first - 1].index + frames[first].index + 1) // 2 if first else 0,
        (frames[last].index + frames[last + 1].index) // 2
        if last + 1 < len(frames)
        else len(footage.times) - 1,
    )
