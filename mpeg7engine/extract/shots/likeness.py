"""Whether two sketches show one scene, allowing for motion and for a change of light."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mpeg7engine.extract.decode.picture import Picture

_WIDTH, _HEIGHT = 24, 16  # pixels compared
_BLOCKS = 4  # each way; each finds its own motion
_REACH_X, _REACH_Y = 6, 3  # pixels that a block may move: a quarter and a fifth of the picture
_BAR = 12  # levels; a row or column no brighter than this in both is a black bar
_NOISE = 3.0  # levels; contrast below this says nothing about the scene
_DRIFT = 6.0  # the same over a second or two
_BLANK = 12.0  # levels of standard deviation
_MOST_GAIN = 2.5  # contrast that changes by more than this is a fade, not exposure
_MOST_LIFT = 5.0  # times the contrast; brightness that changes by more is not exposure either
_CLEARLY = 0.7  # matching one way seldom gives less than this share of the mean of both ways
_LOCAL = 2.0  # pixels; contrast within this counts extra, as many scenes share a bright top and a dark foot
_UNIT = 1.2  # scales the result so that two scenes give about 0.75
_TINT = 0.5  # weight of a change in overall colour, which white balance can also cause


def difference(one: Picture, other: Picture) -> float:
    """The mean difference in levels, pixel by pixel."""
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


def contrast(sketch: Picture) -> float:
    """The standard deviation in levels, of the channel that varies most."""
    return float(cv2.meanStdDev(sketch)[1].max())


def is_blank(sketch: Picture) -> bool:
    """Whether it is all but black or white, as at the bottom of a fade."""
    level = cv2.norm(sketch, cv2.NORM_L1) / sketch.size
    return min(level, 255 - level) < 2 * _BLANK and contrast(sketch) < _BLANK


def detail(sketch: Picture) -> float:
    """The mean squared step between neighbouring pixels. Mixing two scenes halves it."""
    across = cv2.norm(sketch[:, 1:], sketch[:, :-1], cv2.NORM_L2SQR)
    return (across + cv2.norm(sketch[1:], sketch[:-1], cv2.NORM_L2SQR)) / sketch.size + _NOISE


def extent(one: Picture, other: Picture) -> float:
    """The share of the picture that differs."""
    first, second = _without_bars(one, other)
    return float((cv2.absdiff(first, second).max(axis=2) > 2 * _NOISE).mean())


def unlikeness(one: Picture, other: Picture, least: float = 0.0, drifting: bool = False) -> float:
    """What block matching leaves unexplained, as a share of the contrast.

    A result that is clearly below `least` is only an estimate. `drifting` is for sketches far enough apart
    in time for a plain sky or sea to have changed colour.
    """
    first, second = (
        cv2.resize(each.astype(np.float32), (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
        for each in _without_bars(one, other)
    )
    colour, other_colour = (np.array(cv2.mean(each)[:3], np.float32) for each in (first, second))
    first, second = first - colour, second - other_colour
    noise, tint = (_DRIFT, 0.0) if drifting else (_NOISE, _TINT)
    spread, other_spread = (cv2.norm(each, cv2.NORM_L1) / each.size + noise for each in (first, second))
    level = max(spread, other_spread)
    first *= min(level / spread, _MOST_GAIN)
    second *= min(level / other_spread, _MOST_GAIN)
    local = max(
        cv2.norm(each, cv2.GaussianBlur(each, (0, 0), _LOCAL), cv2.NORM_L1) for each in (first, second)
    )
    scale: float = _UNIT * (level * (local / first.size + noise)) ** 0.5
    shift = colour - other_colour
    brighter = float(shift.mean())
    first += tint * (shift - brighter) + np.sign(brighter) * max(abs(brighter) - _MOST_LIFT * level, 0)
    unmoved: float = cv2.norm(first, second, cv2.NORM_L1) / first.size / scale
    if unmoved < least:
        return unmoved
    forward = _unmatched(first, second) / scale
    return forward if forward < _CLEARLY * least else (forward + _unmatched(second, first) / scale) / 2


def unexplained(sketches: Sequence[Picture]) -> float:
    """The share of the change from first to last that remains when pixels are carried along the flow."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(0)
    height, width = sketches[0].shape[:2]
    grid = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    greys = [cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in sketches]
    gained = np.zeros((height, width, 3), np.float32)
    for at in range(1, len(sketches)):
        source = grid + finder.calc(greys[at], greys[at - 1], None)  # type: ignore[call-overload]
        # What enters the picture has changed by nothing yet.
        origin = cv2.remap(
            sketches[at - 1] - gained, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        inside = ((source > -0.5) & (source < (width - 0.5, height - 0.5))).all(axis=2, keepdims=True)
        gained = (sketches[at] - origin) * inside
    return float(np.abs(gained).mean()) / difference(sketches[0], sketches[-1])


def _without_bars(one: Picture, other: Picture) -> tuple[Picture, Picture]:
    if one[0].max() > _BAR and one[:, 0].max() > _BAR:
        return one, other
    lit = np.maximum(one, other) > _BAR
    rows, columns = np.flatnonzero(lit.any(axis=(1, 2))), np.flatnonzero(lit.any(axis=(0, 2)))
    if 2 * len(rows) < one.shape[0] or 4 * len(columns) < one.shape[1]:
        return one, other
    inside = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return one[inside], other[inside]


def _unmatched(blocks: NDArray[Any], scene: NDArray[Any]) -> float:
    padded = cv2.copyMakeBorder(scene, _REACH_Y, _REACH_Y, _REACH_X, _REACH_X, cv2.BORDER_REPLICATE)
    shifts = sliding_window_view(padded.reshape(len(padded), -1), (_HEIGHT, 3 * _WIDTH))[:, ::3]
    errors = np.subtract(shifts, blocks.reshape(_HEIGHT, -1), order="C").reshape(-1, 3 * _WIDTH)
    np.abs(errors, out=errors)
    count = len(errors) // _HEIGHT
    by_block = cv2.resize(errors, (_BLOCKS, _BLOCKS * count), interpolation=cv2.INTER_AREA)
    return float(by_block.reshape(count, -1).min(axis=0).mean())
