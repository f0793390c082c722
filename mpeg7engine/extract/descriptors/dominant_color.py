"""DominantColor: up to eight clusters of a region's colours, found by splitting and refining in LUV."""

import numpy as np

from mpeg7engine.extract.descriptors.luv import means, merged, nearest, to_luv, to_rgb
from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import ColorShare, DominantColor

MOST_COLORS = 8
_BINS = 32
_SAME_COLOR = 255**0.5  # LUV units: the reference merges centres nearer than this
_HIGH_VARIANCE = 50  # LUV units squared: above it, the reference sets a variance bit
_SPLIT = 0.1  # standard deviations by which the two halves of a split cluster start apart
_SETTLED = 0.02  # share of the error: a round that gains less ends the refining
_TIGHT = 4.0  # LUV units squared a pixel: a split of such a cluster would only be merged again
_MOST_ROUNDS = 12


def dominant_color(pairs: Array, monochrome: bool = False) -> DominantColor:
    """Of the pixels that `pixel_pairs` chose. They must be grey when `monochrome` is set."""
    both = to_luv(pairs.reshape(-1, 3))
    colors, neighbours = (np.ascontiguousarray(half) for half in np.split(both, 2, axis=1))
    members = nearest(colors, merged(*_clusters(colors), _SAME_COLOR))
    members = members[members.any(axis=1)]
    centres, sizes = means(colors, members)
    varied = (colors**2 @ members.T / sizes - centres**2 > _HIGH_VARIANCE).astype(int).T.tolist()
    rgb = to_rgb(centres)
    if monochrome:
        rgb = rgb[:, [1, 1, 1]]
    indexes = ((rgb + 0.5).astype(int) * _BINS // 256).tolist()
    shares = sizes.astype(np.float64) / sizes.sum()
    values = tuple(
        ColorShare(int(31.9999 * shares[k]), tuple(indexes[k]), tuple(varied[k]))
        for k in np.argsort(-sizes, kind="stable")
    )
    return DominantColor(values, _coherency(colors, neighbours, centres, shares), monochrome=monochrome)


def _clusters(colors: Array) -> tuple[Array, Array]:
    squares = colors**2
    total = float(squares.sum(dtype=np.float64))
    members = np.ones((1, colors.shape[1]), np.float32)
    centres, sizes = means(colors, members)
    for _ in range(MOST_COLORS - 1):
        variances = np.maximum(squares @ members.T / sizes - centres**2, 0)
        spreads = variances.sum(axis=0)
        if spreads.max() < _TIGHT:
            break
        widest = int((spreads * sizes).argmax())
        step = _SPLIT * np.sqrt(variances[:, widest])
        centres = np.column_stack([centres, centres[:, widest] + step])
        centres[:, widest] -= step
        error = np.inf
        for _ in range(_MOST_ROUNDS):
            members = nearest(colors, centres)
            centres, sizes = means(colors, members)
            before, error = error, total - float((centres * centres).sum(axis=0) @ sizes)
            if error >= before * (1 - _SETTLED):
                break
        if len(sizes) < len(members):
            members = members[members.any(axis=1)]
    return centres, sizes


def _coherency(colors: Array, neighbours: Array, centres: Array, shares: Array) -> int:
    """How often a pixel close to a dominant colour has a neighbour that is close to it too."""
    reach = _SAME_COLOR**2 - (centres**2).sum(axis=0)[:, None]
    near, beside = ((each**2).sum(axis=0) - 2 * centres.T @ each < reach for each in (colors, neighbours))
    together = float(shares @ ((near & beside).sum(axis=1) / np.maximum(near.sum(axis=1), 1)))
    return 1 if together < 0.7 else min(31, 2 + round(29 * (together - 0.7) / 0.3))
