"""DominantColor: up to eight clusters of a region's colours, found by splitting and refining in LUV."""

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.luv import REFERENCE_WHITE, means, merged, nearest, to_luv, to_rgb
from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import ColorShare, DominantColor

MOST_COLORS = 8
_BINS = 32
_SAME_COLOR = 255**0.5  # LUV units: the reference merges centres nearer than this
_HIGH_VARIANCE = 50  # LUV units squared: above it, the reference sets a variance bit
_SPLIT = 0.1  # standard deviations by which the two halves of a split cluster start apart
_SETTLED, _FINISHED = 0.02, 0.01  # a round that gains less of the error leads to a split, or is the last
_TIGHT = 4.0  # LUV units squared a pixel: a split of such a cluster would only be merged again
_MOST_ROUNDS = 12
_COHERENCY_PAIRS = 4096  # enough to find the coherency to about a step


def dominant_color(pairs: Array, monochrome: bool = False) -> DominantColor:
    """Of the pixels that `pixel_pairs` chose. They must be grey when `monochrome` is set."""
    colors, counts = _distinct(pairs[0])
    masses, squares = np.vstack([colors * counts, counts]), colors**2 * counts
    members = nearest(colors, merged(*_clusters(colors, masses, squares), _SAME_COLOR))
    centres, _ = means(masses, members)
    members = nearest(colors, centres)
    used = members.any(axis=1)
    centres, members = centres[:, used], members[used]
    middles, sizes = means(masses, members)
    varied = (squares @ members.T / sizes - middles**2 > _HIGH_VARIANCE).astype(int).T.tolist()
    rgb = to_rgb(centres, REFERENCE_WHITE)
    if monochrome:
        rgb = rgb[:, [1, 1, 1]]
    indexes = ((rgb + 0.5).astype(int) * _BINS // 256).tolist()
    shares = sizes.astype(np.float64) / sizes.sum()
    values = tuple(
        ColorShare(int(31.9999 * shares[k]), tuple(indexes[k]), tuple(varied[k]))
        for k in np.argsort(-sizes, kind="stable")
    )
    return DominantColor(values, _coherency(pairs, centres), monochrome=monochrome)


def _distinct(pixels: Array) -> tuple[Array, Array]:
    """Each colour once, in LUV, and its number of pixels."""
    packed = cv2.cvtColor(pixels[None], cv2.COLOR_RGB2RGBA).view(np.uint32)
    distinct, counts = np.unique(packed, return_counts=True)
    return to_luv(distinct.view(np.uint8).reshape(-1, 4)[:, :3], REFERENCE_WHITE), counts.astype(np.float32)


def _clusters(colors: Array, masses: Array, squares: Array) -> tuple[Array, Array]:
    """Which colours end up merged turns on small differences, so this keeps the reference's schedule."""
    total = float(squares.sum(dtype=np.float64))
    members = np.ones((1, colors.shape[1]), np.float32)
    middles, sizes = means(masses, members)
    centres, error = middles, total - float((middles**2).sum(axis=0) @ sizes)
    for count in range(2, MOST_COLORS + 1):
        variances = np.maximum(squares @ members.T / sizes - middles**2, 0) + (middles - centres) ** 2
        spreads = variances.sum(axis=0)
        if spreads.max() < _TIGHT:
            break
        widest = int((spreads * sizes).argmax())
        step = _SPLIT * np.sqrt(variances[:, widest])
        centres = np.column_stack([centres, centres[:, widest] + step])
        centres[:, widest] -= step
        middles, _ = means(masses, nearest(colors, centres))
        for _ in range(_MOST_ROUNDS):
            centres, members = middles, nearest(colors, middles)
            middles, sizes = means(masses, members)
            if len(sizes) < len(members):
                used = members.any(axis=1)
                centres, members = centres[:, used], members[used]
            before, error = error, total - float((centres * (2 * middles - centres)).sum(axis=0) @ sizes)
            if error >= before * (1 - (_SETTLED if count < MOST_COLORS else _FINISHED)):
                break
    return centres, sizes


def _coherency(pairs: Array, centres: Array) -> int:
    """How often a pixel and its neighbour are both close to one dominant colour."""
    pairs = pairs[:, :: pairs.shape[1] // _COHERENCY_PAIRS | 1]  # an odd step meets all eight neighbours
    both = to_luv(pairs.reshape(-1, 3), REFERENCE_WHITE)
    close = (both**2).sum(axis=0) - 2 * centres.T @ both < _SAME_COLOR**2 - (centres**2).sum(axis=0)[:, None]
    near, beside = np.split(close, 2, axis=1)
    first = near.argmax(axis=0), np.arange(near.shape[1])  # a pixel counts for one colour only
    together = float((near[first] & beside[first]).mean())
    return 1 if together < 0.7 else min(31, 2 + round(29 * (together - 0.7) / 0.3))
