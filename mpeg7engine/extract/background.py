"""Background objects: k-means on colour, counted by maximin, and followed through the shot."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.luv import TRUE_WHITE, means, merged, nearest, to_luv
from mpeg7engine.extract.descriptors.pixels import Array, resized
from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.regions import Region, measure
from mpeg7engine.extract.trajectories import CameraPath

MOST_REGIONS = 4  # a person names few things in a backdrop
_CELLS = 64 * 36  # a cell averages leaves and blades of grass into one colour
_DARK = 28  # level of the brightest channel below which a cell is black
_BAR_DARKNESS = 0.75  # share of a line's cells: a logo or a subtitle may stand in a bar
_NARROW_BAR = 0.15  # of the picture: up to this, a bar needs no partner, as a camera trap's caption has none
_FADED = 0.5  # of the shot's usual brightness: a dimmer frame is part of a fade
_LIGHTNESS = 0.6  # weight of L beside U and V: sun and shade lie on one lawn
_CHROMA = 7.0  # weight of chroma's square root: grey and dull green are two things, two greens are one
_GREY = 6.0  # LUV units of chroma below which that root would magnify noise
_APART = 17.0  # weighted LUV units between colours that get regions of their own
_OUTLIERS = 0.03  # share of the cells that maximin passes over, so that a speck cannot start a cluster
_GRADUAL = 4.5  # weighted LUV units over two cells: a softer border is a gradient, as in a clear sky
_LEAST_BORDER = 12  # cells a frame: a shorter border is too little to judge by
_MOST_COLORS = 6
_ROUNDS = 4
_LEAST_PART = 0.025  # of the picture: a smaller patch belongs to no region
_LEAST_REGION = 0.06  # of the picture, on average over the shot
_LEAST_SHOWN = 0.12  # of the picture: a region that large counts even when a pan shows it briefly
_SAME_HEIGHT = 0.3  # share of the shorter patch's height that two patches of one region have in common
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
    """False on black bars. They are narrow or come in pairs, which tells them from a night sky."""
    dark = (brightness <= _DARK).mean(axis=0)
    inside = np.ones(dark.shape, bool)
    for shares, lines in ((dark.mean(axis=1), inside), (dark.mean(axis=0), inside.T)):
        shown = shares < _BAR_DARKNESS
        widths = int(shown.argmax()), int(shown[::-1].argmax())
        for width, from_edge in zip(widths, (lines, lines[::-1]), strict=True):
            bar = width if width <= _NARROW_BAR * len(lines) else min(width, 2 * min(widths))
            if bar:
                from_edge[: bar + 1] = False  # one line more, which the bar partly covers
    return inside


def _color_maps(pictures: Array, free: Array) -> list[Array]:
    """For each frame, the cluster of every cell."""
    colors = to_luv(pictures.reshape(-1, 3), TRUE_WHITE)
    colors[0] *= _LIGHTNESS
    colors[1:] *= _CHROMA / np.sqrt(np.sqrt(colors[1] ** 2 + colors[2] ** 2) + _GREY)
    places = np.flatnonzero(free)
    centres = _clusters(colors.take(places[:: len(places) // 1500 | 1], axis=1))
    members = _without_gradients(nearest(colors, centres), colors, free)
    members = members.astype(np.uint8) * (free.ravel() * np.uint8(255))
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
    from_mean = ((colors - colors.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
    seed = int(np.argsort(from_mean, kind="stable")[farthest])  # a start in the middle would hide two sides
    seeds: list[int] = []
    distances = np.full(colors.shape[1], np.inf, np.float32)
    while len(seeds) < _MOST_COLORS and distances[seed] > _APART**2:
        seeds.append(seed)
        distances = np.minimum(distances, ((colors - colors[:, seed, None]) ** 2).sum(axis=0))
        seed = int(np.argsort(distances, kind="stable")[farthest])
    centres, masses = colors[:, seeds], np.vstack([colors, np.ones_like(colors[0])])
    for _ in range(_ROUNDS):
        centres, sizes = means(masses, nearest(colors, centres))
    return merged(centres, sizes, _APART)


def _without_gradients(members: Array, colors: Array, free: Array) -> Array:
    """Joins the clusters between which the picture shows no edge."""
    count = len(members)
    clusters = np.minimum(np.arange(count) @ members, count - 1).astype(np.intp)
    frames, _, width = free.shape
    free = free.reshape(-1)
    pairs, steps = [], []
    for reach in (2, 2 * width):
        at = np.flatnonzero((clusters[reach:] != clusters[:-reach]) & free[reach:] & free[:-reach])
        pairs.append(clusters[at] * count + clusters[at + reach])
        steps.append(np.sqrt(((colors.take(at, axis=1) - colors.take(at + reach, axis=1)) ** 2).sum(axis=0)))
    lengths, soft = (
        np.bincount(np.concatenate(pairs), weights, count**2).reshape(count, count)
        for weights in (None, np.concatenate(steps) < _GRADUAL)
    )
    lengths, soft = lengths + lengths.T, soft + soft.T
    groups = np.arange(count)
    for one, other in np.argwhere((lengths >= 2 * _LEAST_BORDER * frames) & (2 * soft > lengths)):
        groups[groups == groups[other]] = groups[one]
    joined: Array = np.minimum(
        (np.flatnonzero(np.bincount(groups))[:, None] == groups).astype(np.float32) @ members, 1
    )
    return joined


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
    """(frames, height, width) masks. Patches of a colour are one region when they lie at the same height,
    in the picture or in the scene: sky on both sides of a tree is one, and blue water under it another."""
    regions: list[tuple[int, Array, Array]] = []
    for patch in sorted(patches, key=lambda each: -np.count_nonzero(each.cells)):
        tilts = np.array([0, camera.shifts[slots[patch.frame], 1] * shape[1]])
        top, bottom = patch.top + tilts, patch.bottom + tilts
        for color, extent, mask in regions:
            if color != patch.color:
                continue
            shared = np.minimum(bottom, extent[1]) - np.maximum(top, extent[0])
            if (shared > _SAME_HEIGHT * np.minimum(bottom - top, extent[1] - extent[0])).any():
                extent[:] = np.minimum(top, extent[0]), np.maximum(bottom, extent[1])
                mask[patch.frame] |= patch.cells
                break
        else:
            regions.append((patch.color, np.array([top, bottom]), np.zeros(shape, bool)))
            regions[-1][2][patch.frame] = patch.cells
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
