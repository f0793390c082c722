"""CIE LUV as the reference software has it, and k-means there. Colours are the columns of a (3, n) array.

OpenCV's own conversion spends a tenth of a second on tables in every process that calls it.
"""

import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array

_LEVELS = np.arange(256)
_LINEAR = np.where(_LEVELS <= 20, 8.715e-4 * _LEVELS, ((_LEVELS + 25.245) / 280.245) ** 2.22).astype(
    np.float32
)
_XYZ = np.array(
    [[0.412453, 0.35758, 0.180423], [0.212671, 0.71516, 0.072169], [0.019334, 0.119193, 0.950227]]
)
# Linear RGB to 4X, 9Y and X + 15Y + 3Z: the numerators of u' and v', and their denominator.
_RATIOS = (np.array([[4, 0, 0], [0, 9, 0], [1, 15, 3]]) @ _XYZ).astype(np.float32)
TRUE_WHITE = (_RATIOS[:2].sum(axis=1) / _RATIOS[2].sum())[:, None]  # with it, a grey has no chroma
# The reference takes its white from illuminant C, which is not that of its primaries. Its clusters follow.
REFERENCE_WHITE = np.array([[4 * 0.982], [9.0]], np.float32) / (0.982 + 15 + 3 * 1.183)
_DARK = 0.008856  # luminance below which lightness is linear


def to_luv(pixels: Array, white: Array) -> Array:
    """From (n, 3) RGB."""
    parts = _RATIOS @ _LINEAR.take(pixels).T
    luminance = parts[1] / 9
    luv: Array = np.empty_like(parts)
    luv[0] = np.where(luminance > _DARK, 116 * luminance ** (1 / 3) - 16, 903.3 * luminance)
    luv[1:] = 13 * luv[0] * (parts[:2] / np.maximum(parts[2], 1e-9) - white)
    return luv


def to_rgb(luv: Array, white: Array) -> Array:
    """To (n, 3) RGB, 0..255, not rounded."""
    lightness = np.maximum(luv[0], 1e-6)
    luminance = np.where(lightness > 903.3 * _DARK, ((lightness + 16) / 116) ** 3, lightness / 903.3)
    u, v = luv[1:] / (13 * lightness) + white
    linear = np.linalg.solve(_RATIOS, 9 * luminance / v * np.stack([u, v, np.ones_like(u)]))
    return np.interp(linear.T, _LINEAR, _LEVELS)


def nearest(colors: Array, centres: Array) -> Array:
    """(k, n) float32: 1 where a centre is the colour's nearest."""
    # The index in the last term breaks ties, as between two halves of a cluster of one colour.
    bias = 0.5 * (centres * centres).sum(axis=0) + np.arange(centres.shape[1], dtype=np.float32) / 1024
    closeness = centres.T @ colors
    closeness -= bias[:, None]
    members: Array = np.equal(closeness, closeness.max(axis=0), out=closeness)
    return members


def means(masses: Array, members: Array) -> tuple[Array, Array]:
    """The (3, k) centres and the sizes of the clusters that have members.

    `masses` is (4, n): each colour times its number of pixels, then that number.
    """
    sums = masses @ members.T
    if not sums[3].all():
        sums = sums[:, sums[3] > 0]
    return sums[:3] / sums[3], sums[3]


def merged(centres: Array, sizes: Array, distance: float) -> Array:
    """The centres, after joining the closest two for as long as they are nearer than `distance`."""
    centres, sizes = centres.copy(), sizes.copy()
    apart = np.diag(np.full(len(sizes), np.inf))
    while True:
        squares = ((centres[:, :, None] - centres[:, None, :]) ** 2).sum(axis=0) + apart
        one, other = divmod(int(squares.argmin()), len(sizes))
        if squares[one, other] >= distance**2:
            return centres[:, sizes > 0]
        total = sizes[one] + sizes[other]
        centres[:, one] += (centres[:, other] - centres[:, one]) * (sizes[other] / total)
        sizes[one], sizes[other] = total, 0
        apart[other] = apart[:, other] = np.inf
