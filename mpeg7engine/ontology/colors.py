"""The eleven basic colour names, as soft regions of hue, saturation and value.

Shade lowers value and leaves hue and saturation much as they are, so hue names a colour down to low
values. Between red and yellow it cannot: there a dark or dull colour is brown and a pale one pink.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import DominantColor
from mpeg7engine.ontology.words import COLORS

Floats = NDArray[np.float64]
LEVELS = 32  # a channel, in the table of names: DominantColor's usual resolution


def _rise(values: Floats, low: float | Floats, high: float | Floats) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1)


def _hue_saturation_value(rgb: Floats) -> tuple[Floats, Floats, Floats]:
    """Hue is in degrees from -60 (magenta) to 300, so that the reds are in one piece."""
    red, green, blue = rgb.T
    value, chroma = rgb.max(axis=1), np.ptp(rgb, axis=1)
    spread = np.maximum(chroma, 1e-9)
    sector = np.select(
        [value == red, value == green],
        [(green - blue) / spread, 2 + (blue - red) / spread],
        4 + (red - green) / spread,
    )
    return 60 * sector, chroma / np.maximum(value, 1e-9), value


def name_colors(rgb: Floats) -> Floats:
    """For sRGB rows in 0..1, how well each of `COLORS` names them; a row sums to 1."""
    hue, saturation, value = _hue_saturation_value(rgb)
    chroma = saturation * value

    # The chroma at which a tint becomes a colour. Daylight tints gray things warm in the sun and blue
    # in the shade, and people discount both; nothing tints them green, so dull foliage is still green.
    tint = np.interp(
        hue, (-60, 0, 58, 80, 150, 200, 250, 300), (0.1, 0.11, 0.13, 0.06, 0.06, 0.14, 0.17, 0.1)
    )
    # Chroma falls with the light, so a dark colour needs less.
    tint *= np.interp(value, (0.2, 0.5, 0.8), (0.6, 1, 1.1))
    colored = _rise(chroma, 0.7 * tint, 1.3 * tint) * _rise(value, 0.1, 0.2)
    black, white = 1 - _rise(value, 0.22, 0.35), _rise(value, 0.71, 0.84)

    # Borders between hues. Dark yellow is olive, which is a green; dark magenta is purple.
    to_red = _rise(hue, -30, -16)
    to_orange = _rise(hue, 10, 20)
    to_yellow = _rise(hue, 36, 46)
    olive = np.interp(value, (0.5, 0.8), (52, 65))
    to_green = _rise(hue, olive - 6, olive + 6)
    to_blue = _rise(hue, 165, 185)
    to_purple = _rise(hue, 250, 268)
    magenta_pink = _rise(hue % 360, 285, 315) * _rise(value, 0.6, 0.8)
    magentas, reds = 1 - to_red + to_purple, to_red - to_orange
    oranges, yellows = to_orange - to_yellow, to_yellow - to_green

    # A dull red is pink when light and brown when dark; the nearer to orange, the sooner it is dull.
    dull = np.interp(hue, (-10, 0, 15), (0.4, 0.45, 0.6)) + 0.1 * _rise(value, 0.7, 0.95)
    true_red = _rise(saturation, dull - 0.08, dull + 0.08)
    light = np.interp(hue, (-15, 15), (0.52, 0.72))
    pale_red = _rise(value, light - 0.08, light + 0.08)
    true_orange = _rise(value, 0.58, 0.76) * _rise(saturation, 0.38, 0.58)
    peach = (1 - true_orange) * _rise(value, 0.75, 0.9) * (1 - _rise(hue, 20, 32))
    beige = np.interp(hue, (42, 56), (1.25, 0.95))
    true_yellow = _rise(value, 0.5, 0.68) * _rise(saturation + value, beige - 0.12, beige + 0.12)

    plain = {"black": black, "white": white, "gray": 1 - black - white}
    hued = {
        "red": reds * true_red,
        "orange": oranges * true_orange,
        "yellow": yellows * true_yellow,
        "green": to_green - to_blue,
        "blue": to_blue - to_purple,
        "purple": magentas * (1 - magenta_pink),
        "pink": magentas * magenta_pink + reds * (1 - true_red) * pale_red + oranges * peach,
    }
    hued["brown"] = (1 - sum(hued.values(), np.zeros(len(rgb)))).clip(0, 1)
    return np.column_stack([plain[n] * (1 - colored) if n in plain else hued[n] * colored for n in COLORS])


@cache
def _names() -> NDArray[np.float32]:
    levels = (np.indices((LEVELS,) * 3).reshape(3, -1).T + 0.5) / LEVELS
    return name_colors(levels).astype(np.float32).reshape(LEVELS, LEVELS, LEVELS, len(COLORS))


def color_shares(descriptors: Sequence[DominantColor | None]) -> Floats:
    """For each object, the share of it that each of `COLORS` names; NaN where it has no known colour."""
    shares = np.full((len(descriptors), len(COLORS)), np.nan)
    known = {row: d for row, d in enumerate(descriptors) if d and d.values and not d.monochrome}
    if known:
        counts = np.array([len(each.values) for each in known.values()])
        values = [value for each in known.values() for value in each.values]
        index = np.fromiter(chain.from_iterable(value.index for value in values), np.float64).reshape(-1, 3)
        bins = np.repeat([each.bins for each in known.values()], counts, axis=0)
        levels = ((index + 0.5) * LEVELS / bins).astype(np.intp).clip(0, LEVELS - 1)
        weights = np.array([value.percentage for value in values])[:, None] + 0.5
        first = counts.cumsum() - counts
        named = np.add.reduceat(_names()[*levels.T] * weights, first)
        shares[list(known)] = named / np.add.reduceat(weights, first)
    return shares
