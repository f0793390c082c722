"""Background objects: k-means on colour, counted by maximin, and followed through the shot."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.luv import means, merged, nearest, to_luv
from mpeg7engine.extract.descriptors.pixels import Array, resized
from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.regions import Region, measure
from mpeg7engine.extract.trajectories import CameraPath

MOST_REGIONS = 4  # a person names few things in a backdrop
_CELLS = 64 * 36  # a cell averages leaves and blades of grass into one colour
_DARK = 28  # level of the brightest channel below which a cell is black
_FADED = 0.5  # of the shot's usual brightness: a dimmer frame is part of a fade
_LIGHTNESS = 0.6  # weight of L beside U and V: sun and shade lie on one lawn
_APART = 17.0  # weighted LUV units between colours that get regions of their own
_OUTLIERS = 0.03  # share of the cells that maximin passes over, so that a speck cannot start a cluster
_MOST_COLORS = 6
_ROUNDS = 4
_LEAST_PART = 0.025  # of the picture: a smaller patch belongs to no region
_LEAST_REGION = 0.06  # of the picture, on average over the shot
_LEAST_SHOWN = 0.12  # of the picture: a region that large counts even when a pan shows it briefly
_SMOOTHING = (5, 5)  # cells that vote on the colour of the one in their middle


@dataclass(frozen=True, eq=False)
class _Patch:
    """Connected cells of one colour in one frame."""

    frame: int
    color: int
    cells: Array
    top: int
    bottom: int


def background_regions(
    footage: Footage, labels: Array, camera: CameraPath, slots: Sequence[int]
) -> list[Region]:
    """Those seen in the frames at `slots`, largest first. `labels` marks what moves."""
    height, width = labels.shape[1:]
    scale = (_CELLS / (width * height)) ** 0.5
    size = max(8, round(width * scale)), max(8, round(height * scale))
    pictures = np.stack([cv2.medianBlur(resized(footage.frames[slot].picture, *size), 3) for slot in slots])
    brightness = np.maximum(np.maximum(pictures[..., 0], pictures[..., 1]), pictures[..., 2])
    lit = _lit(brightness)
    if not lit.any():
        return []
    pictures, slots = pictures[lit], np.array(slots)[lit].tolist()
    inside = _inside_bars(brightness[lit])
    free = (
        np.stack([resized(np.minimum(labels[slot], 1) * np.uint8(255), *size) == 0 for slot in slots])
        & inside
    )
    if free.mean() < _LEAST_REGION:
        return []
    colors = _color_maps(pictures, free)
    patches = [patch for frame, each in enumerate(colors) for patch in _patches(frame, each, inside)]
    masks = [mask & free for mask in _followed(patches, camera, slots, free.shape)]
    masks.sort(key=lambda mask: -np.count_nonzero(mask))
    regions = (_region(footage, slots, mask, float(inside.mean())) for mask in masks[: MOST_REGIONS + 1])
    return [region for region in regions if region is not None][:MOST_REGIONS]


def _lit(brightness: Array) -> Array:
    """The frames that are neither black nor well into a fade."""
    cells = brightness.reshape(len(brightness), -1)
    levels = cells.mean(axis=1)
    lit: Array = (cells > _DARK).mean(axis=1) > _LEAST_REGION
    if lit.any():
        lit &= levels >= _FADED * np.sort(levels[lit])[lit.sum() // 2]
    return lit


def _inside_bars(brightness: Array) -> Array:
    """False on black bars. They come in equal pairs, which tells them from a night sky."""
    dark = (brightness <= _DARK).mean(axis=0)
    inside = np.ones(dark.shape, bool)
    for shares, lines in ((dark.mean(axis=1), inside), (dark.mean(axis=0), inside.T)):
        shown = shares < 0.75  # a logo or a subtitle may stand in a bar
        before, after = int(shown.argmax()), int(shown[::-1].argmax())
        if before and after:
            limit = 2 * min(before, after)
            # One line more, which the bar partly covers.
            lines[: min(before, limit) + 1] = lines[-min(after, limit) - 1 :] = False
    return inside


def _color_maps(pictures: Array, free: Array) -> list[Array]:
    """For each frame, the cluster of every cell."""
    colors = to_luv(pictures.reshape(-1, 3))
    colors[0] *= _LIGHTNESS
    places = np.flatnonzero(free)
    centres = _clusters(colors.take(places[:: len(places) // 1500 | 1], axis=1))
    members = nearest(colors, centres).astype(np.uint8) * (free.ravel() * np.uint8(255))
    maps = []
    for frame in members.reshape(-1, *free.shape).swapaxes(0, 1):
        # A vote holds its cluster in the low bits, so the largest names the winner. No vote: cluster 7.
        votes = np.stack([cv2.blur(each, _SMOOTHING) for each in frame]) & 248
        best = (votes | np.arange(len(frame), dtype=np.uint8)[:, None, None]).max(axis=0)
        maps.append(np.where(best < 8, np.uint8(7), best & 7))
    return maps


def _clusters(colors: Array) -> Array:
    """Maximin adds the colour farthest from all centres for as long as it is a different colour."""
    farthest = int((1 - _OUTLIERS) * (colors.shape[1] - 1))
    seed = int(((colors - colors.mean(axis=1, keepdims=True)) ** 2).sum(axis=0).argmin())
    seeds, distances = [], np.full(colors.shape[1], np.inf, np.float32)
    while len(seeds) < _MOST_COLORS and distances[seed] > _APART**2:
        seeds.append(seed)
        distances = np.minimum(distances, ((colors - colors[:, seed, None]) ** 2).sum(axis=0))
        seed = int(np.argsort(distances, kind="stable")[farthest])
    centres = colors[:, seeds]
    for _ in range(_ROUNDS):
        centres, sizes = means(colors, nearest(colors, centres))
    return merged(centres, sizes, _APART)


def _patches(frame: int, colors: Array, inside: Array) -> list[_Patch]:
    least = _LEAST_PART * np.count_nonzero(inside)
    found = []
    for color in np.flatnonzero(np.bincount(colors[inside], minlength=8)[:_MOST_COLORS] >= least).tolist():
        _, parts, stats, _ = cv2.connectedComponentsWithStats(
            ((colors == color) & inside).view(np.uint8), connectivity=4
        )
        for part, (_, top, _, height, area) in enumerate(stats.tolist()):
            if part and area >= least:
                found.append(_Patch(frame, color, parts == part, top, top + height))
    return found


def _followed(
    patches: list[_Patch], camera: CameraPath, slots: Sequence[int], shape: tuple[int, ...]
) -> list[Array]:
    """(frames, height, width) masks. Patches of a colour are one region when they lie at the same height in
    the scene: sky on both sides of a tree is one, and blue water under it another."""
    _, height, _ = shape
    regions: list[tuple[int, list[float], Array]] = []
    for patch in sorted(patches, key=lambda each: -np.count_nonzero(each.cells)):
        tilt = camera.shifts[slots[patch.frame], 1] * height
        top, bottom = patch.top + tilt, patch.bottom + tilt
        for color, extent, mask in regions:
            shared = min(bottom, extent[1]) - max(top, extent[0])
            if color == patch.color and shared > 0.3 * min(bottom - top, extent[1] - extent[0]):
                extent[:] = min(top, extent[0]), max(bottom, extent[1])
                break
        else:
            mask = np.zeros(shape, bool)
            regions.append((patch.color, [top, bottom], mask))
        mask[patch.frame] |= patch.cells
    return [mask for _, _, mask in regions]


def _region(footage: Footage, slots: Sequence[int], masks: Array, shown: float) -> Region | None:
    """`shown` is the share of the picture that is not bars."""
    places = measure(masks)
    areas = places[:, 0] / shown
    if areas.mean() < _LEAST_REGION and areas.max() < _LEAST_SHOWN:
        return None
    seen = np.flatnonzero(areas).tolist()

    def halfway(frame: int) -> Fraction:
        return footage.times[
            (footage.frames[slots[frame - 1]].index + footage.frames[slots[frame]].index + 1) // 2
        ]

    start = halfway(seen[0]) if seen[0] > 0 else footage.start
    end = halfway(seen[-1] + 1) if seen[-1] + 1 < len(slots) else footage.end
    by_slot = {slots[frame]: masks[frame].view(np.uint8) * np.uint8(255) for frame in seen}
    return Region(None, start, end, np.array(list(by_slot)), places[seen], by_slot.__getitem__)
