"""Clusters each frame's moving pixels into patches, and hands each patch to the track that expects it."""

from collections import defaultdict
from dataclasses import dataclass, field

import cv2
import numpy as np

from mpeg7engine.extract.motion.camera import camera_flow
from mpeg7engine.extract.motion.glimpses import Glimpse
from mpeg7engine.extract.motion.grid import Image, patches_of, side_of, size_of, square
from mpeg7engine.extract.motion.tracks import (
    Sighting,
    Track,
    carried,
    centre_of,
    together,
    velocity_of,
    well_seen,
)

_SPECK = 0.0005  # share of the picture below which a patch is ignored
_MOST_PATCHES = 48  # a frame; the largest are followed, so that rain or a crowd cannot stall the search
_BRIDGE = 0.015  # picture sides; pixels this near each other form one patch
_OVERLAP = 0.1  # share of the smaller of a patch and a track's expected shape that must coincide
_PATIENCE = 0.25  # seconds that a track waits for its object; longer gaps are joined afterwards
_COVERED = 1.5  # seconds that it waits while another object is in front
_SETTLED = 3  # sightings after which a track keeps its identity when it meets another
_VISIBLE = 0.2  # share of its usual area that an object must show beside another to count as seen
_PLACE = 0.12  # in its own sizes: how far outside its expected shape costs a pixel one unit of log odds
_QUIET = 0.01  # picture sides a second of flow noise that even a clean picture is taken to have
_LEVELS = 6  # a channel, in colour histograms
_BINS = (np.arange(256) * _LEVELS // 256)[None, :, None] * np.array([_LEVELS**2, _LEVELS, 1])


@dataclass(eq=False)
class _Followed:
    number: int
    shape: Sighting  # its last sighting apart from others
    centre: Image  # where it is expected
    drift: Image  # its velocity when it met another
    seen: float  # when last
    covered: bool = False


@dataclass(frozen=True, eq=False)
class _Scene:
    at: int
    time: float
    bins: Image  # each pixel's colour
    motion: Image  # on the grid: own velocity in x and y, and its signal


@dataclass(eq=False)
class Tracker:
    views: Image  # from each frame's pixels to the first frame's; filled in before that frame is seen
    tracks: list[Track] = field(default_factory=list)
    touches: set[tuple[int, int]] = field(default_factory=set)  # tracks that once shared a patch
    _followed: list[_Followed] = field(default_factory=list)
    _time: float = 0.0

    def see(self, at: int, picture: Image, mask: Image, glimpse: Glimpse) -> None:
        seconds, self._time = glimpse.time - self._time, glimpse.time
        self._followed = [
            f
            for f in self._followed
            if glimpse.time - seconds - f.seen <= (_COVERED if f.covered else _PATIENCE)
        ]
        for followed in self._followed:
            velocity = followed.shape.velocity if followed.shape.at == at - 1 else followed.drift
            followed.centre = carried(followed.centre + velocity * seconds, self.views, at - 1, at)
        if not cv2.countNonZero(mask):
            return
        patches, boxes = _patches(mask)
        scene = _Scene(at, glimpse.time, _colour_bins(picture), _own_motion(glimpse))
        claims, reached = self._claims(patches, boxes)
        for patch, (left, top, width, height, _) in boxes.items():
            inside = (patches[top : top + height, left : left + width] == patch).view(np.uint8)
            owners = self._owners(claims[patch])
            if len(owners) > 1:
                self.touches.update((owners[0].number, owner.number) for owner in owners[1:])
                self._share(scene, owners, inside, left, top)
                continue
            sighting = _sight(scene, inside, left, top, alone=True)
            if not owners:
                owners = [
                    _Followed(len(self.tracks), sighting, sighting.centre, sighting.velocity, scene.time)
                ]
                self.tracks.append([])
                self._followed += owners
                self.touches.update((parent, owners[0].number) for parent in reached[patch])
            owner = owners[0]
            owner.shape, owner.centre, owner.drift = sighting, sighting.centre, sighting.velocity
            owner.seen, owner.covered = scene.time, False
            self.tracks[owner.number].append(sighting)

    def _claims(
        self, patches: Image, boxes: dict[int, list[int]]
    ) -> tuple[dict[int, list[_Followed]], dict[int, list[int]]]:
        """For each patch, the tracks that overlap it more than any other, and all that reach it."""
        claims, reached = defaultdict(list), defaultdict(list)
        for followed in self._followed:
            box, shape = _expected(followed, 0, 0, patches.shape)
            overlaps = np.bincount(patches[box][shape > 0])
            met = [
                patch
                for patch in np.flatnonzero(overlaps).tolist()
                if patch in boxes and overlaps[patch] >= _OVERLAP * min(boxes[patch][4], followed.shape.area)
            ]
            if met:
                claims[max(met, key=lambda patch: overlaps[patch])].append(followed)
            for patch in met:
                reached[patch].append(followed.number)
        return claims, reached

    def _owners(self, claimants: list[_Followed]) -> list[_Followed]:
        """Objects that came from apart share a patch. A fragment is swallowed by what it broke from."""
        owners: list[_Followed] = []
        for followed in sorted(
            claimants, key=lambda f: (len(self.tracks[f.number]) < _SETTLED, -f.shape.area)
        ):
            track = self.tracks[followed.number]
            wholes = [
                owner
                for owner in owners
                if not (owner.covered and followed.covered)
                and (len(track) < _SETTLED or together(track, self.tracks[owner.number]))
            ]
            if wholes:
                self.touches.add((wholes[0].number, followed.number))
                self._followed.remove(followed)
            else:
                owners.append(followed)
        return owners

    def _share(self, scene: _Scene, owners: list[_Followed], inside: Image, left: int, top: int) -> None:
        """Each pixel goes to the object whose expected shape and colours suit it best."""
        bins = scene.bins[top : top + inside.shape[0], left : left + inside.shape[1]]
        fits = []
        for owner in owners:
            if not owner.covered:
                lately = well_seen(self.tracks[owner.number][::-1])
                owner.drift, owner.covered = velocity_of(lately, self.views), True
            box, shape = _expected(owner, left, top, inside.shape)
            outside = np.ones_like(inside)
            outside[box] = 1 - shape
            distance = np.minimum(cv2.distanceTransform(outside, cv2.DIST_L2, 3), 1000)
            look = cv2.blur(np.log(owner.shape.colours + 1e-3).take(bins), (5, 5))
            fits.append(look - distance / (_PLACE * owner.shape.size))
        best = np.argmax(fits, axis=0)
        for turn, owner in enumerate(owners):
            part = inside & (best == turn)
            if cv2.countNonZero(part) >= _VISIBLE * owner.shape.area:
                sighting = _sight(scene, part, left, top, alone=False)
                shown = min(sighting.area / owner.shape.area, owner.shape.area / sighting.area)
                owner.centre = owner.centre + shown**3 * (sighting.centre - owner.centre)
                owner.seen = scene.time
                self.tracks[owner.number].append(sighting)


def _patches(mask: Image) -> tuple[Image, dict[int, list[int]]]:
    """The patch of each pixel, and for those worth following their left, top, width, height and area."""
    bridged = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(_BRIDGE * side_of(mask)))
    patches, boxes = patches_of(bridged)
    largest = np.argsort(-boxes[1:, 4], kind="stable")[:_MOST_PATCHES] + 1
    return patches, {int(p): boxes[p].tolist() for p in largest if boxes[p, 4] >= _SPECK * mask.size}


def _expected(
    followed: _Followed, left: int, top: int, within: tuple[int, ...]
) -> tuple[tuple[slice, ...], Image]:
    """Its shape where it should now be, cut to a window that starts at `left` and `top`."""
    shape = followed.shape
    x, y = np.rint(followed.centre - shape.centre).astype(int) + np.array(
        [shape.left - left, shape.top - top]
    )
    box = tuple(
        slice(min(max(start, 0), limit), min(max(start + extent, 0), limit))
        for start, extent, limit in zip((y, x), shape.mask.shape, within, strict=True)
    )
    rows, columns = (
        slice(max(-s, 0), max(-s, 0) + b.stop - b.start) for s, b in zip((y, x), box, strict=True)
    )
    return box, shape.mask[rows, columns]


def _colour_bins(picture: Image) -> Image:
    return cv2.transform(cv2.LUT(picture, _BINS.astype(np.uint8)), np.ones((1, 3)))


def _own_motion(glimpse: Glimpse) -> Image:
    moves = glimpse.moves
    velocities = [(m.flow - camera_flow(m.camera, size_of(m.flow))) * (2 / m.seconds) for m in moves]
    signal = glimpse.speed / (glimpse.noise + _QUIET * side_of(glimpse.picture))
    return cv2.merge([(velocities[0] + velocities[-1]) / 2, signal])


def _sight(scene: _Scene, mask: Image, left: int, top: int, alone: bool) -> Sighting:
    x, y, width, height = cv2.boundingRect(mask)
    mask, left, top = mask[y : y + height, x : x + width].copy(), left + x, top + y
    area = cv2.countNonZero(mask)
    bins = scene.bins[top : top + height, left : left + width]
    colours = cv2.calcHist([bins], [0], mask, [_LEVELS**3], [0, _LEVELS**3]).ravel() / area
    row, column = min(top // 2, scene.motion.shape[0] - 1), min(left // 2, scene.motion.shape[1] - 1)
    cells = scene.motion[row : row + (height + 1) // 2, column : column + (width + 1) // 2]
    *velocity, signal, _ = cv2.mean(cells, cv2.resize(mask, size_of(cells), interpolation=cv2.INTER_NEAREST))
    centre = centre_of(mask) + np.array([left, top])
    return Sighting(
        scene.at, scene.time, left, top, mask, area, centre, np.array(velocity), signal, colours, alone
    )
