"""While the camera stands still: a picture of the empty scene, and what differs from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from mpeg7engine.extract.footage import Frame
from mpeg7engine.extract.motion.grid import Image, middle, patches_of, shrink, size_of, square

_SAMPLES = 21  # frames that vote on the empty scene
_SPAN = 15.0  # seconds either side from which they are taken
_SLIP = 0.35  # cells that edges may shift between two frames of one view
_SHIMMER = 1.5  # grey levels that they may change besides
_IN_PLACE = 0.35  # share of edges that must do so; objects hide the rest
_GRAIN = 12.0  # grey levels of difference that are never an object
_FLUTTER = 3.3  # times a pixel's usual difference, added to that: noise, leaves, water
_EDGE_SLIP = 0.1  # share of the scene's local contrast, added too: codecs and tripods tremble
_UNMOVED, _MOVED = 0.7, 2.0  # what a difference counts for where motion found no object, and where it did
_LOUDEST = 2.3  # tolerances; the most that one pixel tells its neighbours
_SOFTENING = 1.0  # pixels over which neighbours vote
_DIFFERS = 0.5  # share of a moving patch that differs from a scene that is truly empty
_CLOSING = 5  # pixels; gaps in an object that look like the scene behind it
_PATCH = 0.0013  # share of the picture; a smaller patch is too small to tell as a shadow or a ghost
_GHOST = 1.25  # an outline this much sharper in the scene than in the frame is of something that left
_RESTED = 0.6  # share of the tolerance that is left where something is known to have rested
_SHADE = (0.25, 0.95)  # share of the light that is left in a shadow
_SHADE_TINT = 7.0  # grey levels by which a shadow may change hue
_SHADE_RELIEF = 0.12  # share by which the light may vary among neighbouring pixels of a shadow
_THIN, _THICK = 3, 9  # pixels: the rim of a shadow, and a dark panel of an object
_SOLID = 0.15  # share of a patch that must not look like shadow, or it is a dark object


@dataclass(frozen=True, eq=False)
class Scenery:
    picture: Image
    tolerance: Image  # grey levels of difference that say neither object nor scene


def same_view(one: Image, other: Image) -> bool:
    """Whether the sharpest edges of two analysed pictures lie in the same places."""
    a, b = (cv2.cvtColor(shrink(p, 2), cv2.COLOR_RGB2GRAY).astype(np.float32) + 1 for p in (one, other))
    change = cv2.absdiff(a, b * middle(a[::3, ::3] / b[::3, ::3]))[::2, ::2]
    slope = np.minimum(*(cv2.morphologyEx(p, cv2.MORPH_GRADIENT, square(3))[::2, ::2] for p in (a, b))) / 2
    sharp = slope >= np.quantile(slope, 0.8)
    return bool(np.mean(change[sharp] <= _SLIP * slope[sharp] + _SHIMMER) >= _IN_PLACE)


def empty_scene(frames: Sequence[Frame], now: int, covered: dict[int, Image]) -> Scenery:
    """The median of frames around `now`. `covered` says, for some, where motion has found objects."""
    near = [at for at, frame in enumerate(frames) if abs(frame.time - frames[now].time) <= _SPAN]
    chosen = sorted({near[round(at)] for at in np.linspace(0, len(near) - 1, _SAMPLES)})
    chosen = [at for at in chosen if same_view(frames[now].picture, frames[at].picture)] or [now]
    typical = sorted(chosen, key=lambda at: cv2.mean(frames[at].picture)[1])[len(chosen) // 2]
    samples = [_exposed_like(frames[typical].picture, frames[at].picture) for at in chosen]
    size = size_of(samples[0])
    votes = [
        np.where(cv2.resize(covered[at], size) > 0.5, 1, 10).astype(np.uint8)
        if at in covered
        else np.full(size[::-1], 10, np.uint8)
        for at in chosen
    ]
    voted = _median(samples, [cv2.merge([vote] * 3) for vote in votes])
    usual = _median([_distance(sample, voted) for sample in samples], votes)
    picture = _without_ghosts(voted.copy(), samples)
    usual = cv2.blur(np.minimum(usual, 4 * middle(usual) + 6).astype(np.float32), (5, 5))
    contrast = cv2.morphologyEx(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, square(3))
    tolerance = _GRAIN + _FLUTTER * usual + _EDGE_SLIP * contrast.astype(np.float32)
    tolerance[cv2.blur(_distance(picture, voted), (3, 3)) > tolerance * _RESTED] *= _RESTED
    return Scenery(picture, tolerance)


def differing(picture: Image, scenery: Scenery, chance: Image) -> Image:
    """1 where the picture shows something other than the scene or a shadow on it."""
    scene = _exposed_like(picture, scenery.picture)
    brighter = max(cv2.mean(scene)[1] / (cv2.mean(scenery.picture)[1] + 1), 1)
    trust = cv2.resize(_UNMOVED + (_MOVED - _UNMOVED) * chance, size_of(picture))
    excess = np.minimum(_distance(picture, scene) * trust / (brighter * scenery.tolerance), _LOUDEST)
    mask = (cv2.GaussianBlur(excess, (0, 0), _SOFTENING) > 1).view(np.uint8)
    mask |= _never_left((trust > (_UNMOVED + _MOVED) / 2).view(np.uint8), mask)
    patches, boxes = patches_of(mask)
    for patch in range(1, len(boxes)):
        left, top, width, height, area = boxes[patch]
        if area >= _PATCH * mask.size:
            box = np.s_[top : top + height, left : left + width]
            inside = patches[box] == patch
            solid = (inside & ~_shaded(picture[box], scene[box])).view(np.uint8)
            solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, square(_THIN))
            solid = _filled(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, square(_THICK)))
            if cv2.countNonZero(solid) >= _SOLID * area:
                mask[box][inside & (cv2.dilate(solid, square(3)) == 0)] = 0
    return _filled(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(_CLOSING)))


def _never_left(moving: Image, differs: Image) -> Image:
    """The moving patches that look mostly like the scene: someone who stays in one place is part of it."""
    patches, boxes = patches_of(moving)
    areas = boxes[:, cv2.CC_STAT_AREA]
    stayed = np.bincount(patches[differs > 0], minlength=len(boxes)) < _DIFFERS * areas
    stayed[0] = False
    return stayed.view(np.uint8).take(patches) if stayed.any() else np.zeros_like(moving)


def _filled(mask: Image) -> Image:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(mask, outlines, -1, (1,), cv2.FILLED)


def _shaded(picture: Image, scene: Image) -> Image:
    """A shadow dims the scene evenly and keeps its hue."""
    here, there = (cv2.cvtColor(p, cv2.COLOR_RGB2GRAY).astype(np.float32) + 4 for p in (picture, scene))
    light = here / there
    dimmed = cv2.multiply(scene, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    relief = np.abs(cv2.Laplacian(light, cv2.CV_32F))
    even = cv2.blur(relief, (3, 3)) < _SHADE_RELIEF
    shaded: Image = (
        (light > _SHADE[0]) & (light < _SHADE[1]) & even & (_distance(picture, dimmed) < _SHADE_TINT)
    )
    return shaded


def _distance(one: Image, other: Image) -> Image:
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(red, green), blue)


def _exposed_like(model: Image, picture: Image) -> Image:
    gains = np.sort(((model[::7, ::7] + 0.5) / (picture[::7, ::7] + 0.5)).reshape(-1, 3), axis=0)
    return cv2.transform(picture, np.diag(gains[len(gains) // 2]))


def _median(samples: Sequence[Image], votes: Sequence[Image]) -> Image:
    """The weighted median of bytes, found one bit at a time. A pixel's votes add up to 255 at most."""
    half = sum(votes[1:], votes[0]) // 2
    found = np.zeros_like(samples[0])
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        trial, above = found | bit, np.zeros_like(found)
        for sample, vote in zip(samples, votes, strict=True):
            above += vote * (sample >= trial).view(np.uint8)
        found |= bit * (above > half).view(np.uint8)
    return found


def _without_ghosts(scene: Image, samples: Sequence[Image]) -> Image:
    """What rests for most of the time wins the vote. Where it has left, its outline gives it away."""
    for sample in (samples[0], samples[-1], samples[len(samples) // 4], samples[-1 - len(samples) // 4]):
        apart = cv2.blur(_distance(sample, scene), (3, 3))
        mask = _filled((apart > _GRAIN + 2 * middle(apart)).view(np.uint8))
        patches, boxes = patches_of(mask)
        rim = mask > cv2.erode(mask, square(5))
        sharp = [np.bincount(patches[rim], _steps(image)[rim], len(boxes)) for image in (scene, sample)]
        ghosts = (sharp[0] > _GHOST * sharp[1]) & (boxes[:, cv2.CC_STAT_AREA] >= _PATCH * mask.size)
        cv2.copyTo(sample, cv2.dilate(ghosts[patches].view(np.uint8), square(7)), scene)
    return scene


def _steps(picture: Image) -> Image:
    picture = cv2.blur(picture, (3, 3))
    return _distance(cv2.dilate(picture, square(3)), cv2.erode(picture, square(3)))
