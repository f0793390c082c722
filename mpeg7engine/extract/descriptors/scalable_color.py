"""ScalableColor, a Haar-coded HSV histogram, and GoFGoPColor, the same averaged over frames."""

from collections.abc import Sequence

import numpy as np

from mpeg7engine.extract.descriptors import haar
from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import ScalableColor

_FULL = 2047  # a bin's share is first held in 11 bits
_TOP_SHARE = 0.4  # the share that reaches the top level


def scalable_color(pixels: Array) -> ScalableColor:
    """Of (n, 3) RGB pixels."""
    return ScalableColor(_coded(_histogram(_bins(pixels))))


def group_color(frames: Sequence[Array]) -> ScalableColor:
    """Of the (n, 3) RGB pixels of several frames. Each frame weighs the same."""
    bins = np.split(_bins(np.concatenate(frames)), np.cumsum([len(each) for each in frames[:-1]], dtype=int))
    average = np.floor(np.mean([_histogram(each) for each in bins], axis=0) + 0.5)
    return ScalableColor(_coded(average), aggregation="Average")


def _bins(pixels: Array) -> Array:
    red, green, blue = np.ascontiguousarray(pixels.T).astype(np.int16)
    value = np.maximum(np.maximum(red, green), blue)
    span = value - np.minimum(np.minimum(red, green), blue)
    # Hue in sixths of a turn, times `span`. The standard puts pure red at a full turn, not at zero.
    is_red = value == red
    is_green = (value == green) & ~is_red
    sixths = is_red * (green - blue + 6 * span * (green <= blue))
    sixths += is_green * (2 * span + blue - red)
    sixths += ~(is_red | is_green) * (4 * span + red - green)
    hue = (sixths * np.float32(255 / 32) / np.maximum(3 * span, 1)).astype(np.int16)
    saturation = (span * np.float32(255 / 64) / np.maximum(value, 1)).astype(np.int16)
    bins: Array = (value & 192) + 16 * saturation + hue
    return bins


def _histogram(bins: Array) -> Array:
    counts: Array = np.floor(np.bincount(bins, minlength=haar.BINS) * (_FULL / len(bins)) + 0.49999)
    return counts


def _coded(histogram: Array) -> tuple[int, ...]:
    levels = np.floor(haar.TOP_LEVEL * (histogram / (_TOP_SHARE * _FULL)) ** 0.4 + 0.5)
    return haar.coefficients(np.minimum(levels, haar.TOP_LEVEL).astype(np.float32))
