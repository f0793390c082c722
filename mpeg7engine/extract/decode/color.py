"""From a video's YUV, of any range, depth and dynamic range, to 8-bit sRGB."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc
from numpy.typing import NDArray

_BT601, _BT709, _BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)  # luma's red and blue weights
# By the matrix codes of ITU-T H.273.
_WEIGHTS = {1: _BT709, 4: (0.3, 0.11), 5: _BT601, 6: _BT601, 7: (0.212, 0.087), 9: _BT2020, 10: _BT2020}
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
_WHITE_NITS = 203  # diffuse white in HDR, by ITU-R BT.2408
_KNEE = 0.6  # share of white; light above it is compressed so that highlights keep their hue
_LEVELS = 1024  # entries in the table from signal to light
_LIGHT_LEVELS = 4096  # entries in the table from light to sRGB, fine enough for its darkest steps


@dataclass(frozen=True)
class Coding:
    bits: int
    full_range: bool
    weights: tuple[float, float]
    transfer: int
    wide_gamut: bool


def coding_of(frame: av.VideoFrame, bits: int) -> Coding:
    """A frame that names no matrix gets the one that players assume for its size."""
    assumed = _BT709 if frame.width >= 1280 or frame.height > 576 else _BT601
    return Coding(
        bits=bits,
        full_range=frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj"),
        weights=_WEIGHTS.get(frame.colorspace, assumed),
        transfer=frame.color_trc,
        wide_gamut=frame.color_primaries == ColorPrimaries.BT2020,
    )


def to_srgb(yuv: NDArray[Any], coding: Coding) -> NDArray[np.uint8]:
    high = coding.transfer in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
    if not high and not coding.wide_gamut:
        rgb = cv2.transform(yuv, _matrix(coding, 255))
        return np.asarray(rgb if coding.bits == 8 else cv2.convertScaleAbs(rgb), np.uint8)
    signal: NDArray[Any] = cv2.transform(yuv.astype(np.uint16, copy=False), _matrix(coding, _LEVELS - 1))
    light: NDArray[Any] = _light(coding.transfer).take(signal, mode="clip")
    if coding.wide_gamut:
        light = cv2.transform(light, _BT2020_TO_BT709)
    if high:
        peak = np.maximum(np.maximum(light[..., 0], light[..., 1]), np.maximum(light[..., 2], _KNEE))
        light *= ((_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak)[..., None]
    levels: NDArray[np.intp] = (light * (_LIGHT_LEVELS - 1) + 0.5).astype(np.intp)
    return _srgb().take(levels, mode="clip")


@cache
def _matrix(coding: Coding, white: int) -> NDArray[np.float64]:
    """The affine map from stored YUV to RGB signals in 0..white."""
    red, blue = coding.weights
    green = 1 - red - blue
    unit = 2 ** (coding.bits - 8)
    top = 2**coding.bits - 1
    black, luma, chroma = (0, top, top) if coding.full_range else (16 * unit, 219 * unit, 224 * unit)
    mix = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    mix *= white / np.array([luma, chroma, chroma])
    return np.column_stack([mix, -mix @ [black, 128 * unit, 128 * unit]])


@cache
def _light(transfer: int) -> NDArray[np.float32]:
    """Linear light for each signal level, with diffuse white at 1. The curves are ITU-R BT.2100's."""
    signal = np.linspace(0, 1, _LEVELS)
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (32 / 2523)
        ratio = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
        light = 10_000 * ratio ** (8192 / 1305) / _WHITE_NITS
    elif transfer == ColorTrc.ARIB_STD_B67:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = 1000 * np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2 / _WHITE_NITS
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return np.asarray(light, np.float32)


@cache
def _srgb() -> NDArray[np.uint8]:
    light = np.linspace(0, 1, _LIGHT_LEVELS)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray((255 * signal).round(), np.uint8)
