"""TextureBrowsing: regularity, direction and coarseness, from a bank of 4 x 6 Gabor filters."""

from functools import cache

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.homogeneous_texture import WINDOW
from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import TextureBrowsing

_REGULARITIES = ("irregular", "slightlyRegular", "regular", "highlyRegular")
_SCALES = ("fine", "medium", "coarse", "veryCoarse")
_FREQUENCIES = (0.4, 0.2, 0.1, 0.05)  # cycles a pixel, one for each scale
_LEAST_SIDE = 8  # pixels: a smaller patch holds no pattern
_FLAT = 1.0  # grey levels of deviation: below it, the pattern is rounding
_DIRECTED = 1.35  # times the mean energy: what a direction needs to stand out
_REGULAR = (0.25, 0.4, 0.6)  # correlation one period away at which each degree of regularity starts
_LONGEST_PERIOD = 0.35  # of the patch's side: a longer one is not seen to repeat
_RAYS = 24  # directions in which a period is sought


def texture_browsing(patch: Array) -> TextureBrowsing | None:
    """Of a grey patch. It is never repeated to fill the window, since that would make anything regular."""
    patch = patch[:WINDOW, :WINDOW]
    if min(patch.shape) < _LEAST_SIDE:
        return None
    mean, deviation = cv2.meanStdDev(patch)
    if deviation.item() < _FLAT:
        return TextureBrowsing(_REGULARITIES[0], (("noDirectionality", _SCALES[-1]),))
    side = WINDOW if max(patch.shape) > WINDOW // 2 else WINDOW // 2
    padded = np.zeros((side, side), np.float32)
    taper = cv2.createHanningWindow(patch.shape[::-1], cv2.CV_32F)
    padded[: patch.shape[0], : patch.shape[1]] = (patch - np.float32(mean.item())) * taper
    spectrum = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT).reshape(-1, 2)
    power = spectrum[:, 0] ** 2 + spectrum[:, 1] ** 2
    radial, angular, frequency = _bank(side)
    energy = (radial * power[: len(angular)]) @ angular
    detail = np.zeros_like(spectrum)
    detail[:, 0] = power * frequency  # or the shading of a round thing would drown its pattern
    correlation = cv2.idft(detail.reshape(side, side, 2), flags=cv2.DFT_REAL_OUTPUT)
    return TextureBrowsing(_regularity(correlation, min(patch.shape)), _components(energy))


def _regularity(correlation: Array, side: int) -> str:
    """A pattern repeats when its autocorrelation, along some ray, falls below zero and rises again."""
    lags, angles = np.arange(_LONGEST_PERIOD * side), np.arange(_RAYS)[:, None] * (np.pi / _RAYS)
    rays = correlation[np.rint(lags * np.sin(angles)).astype(int), np.rint(lags * np.cos(angles)).astype(int)]
    tapered = np.exp(-6.6 * (lags / side) ** 2)  # a Hann window's own autocorrelation
    rays = rays / (max(float(correlation[0, 0]), 1e-9) * tapered)
    chance = 4 / side  # what noise reaches in a patch of this size
    again = np.where(np.minimum.accumulate(rays, axis=1) < 0, rays, 0).max() - chance
    return _REGULARITIES[int(np.searchsorted(_REGULAR, again))]


def _components(energy: Array) -> tuple[tuple[str, str], ...]:
    """From (scale, direction) energies: the one or two directions that stand out, each at its best scale."""
    totals = energy.sum(axis=0).tolist()
    least = _DIRECTED * sum(totals) / len(totals)
    peaks = [k for k, total in enumerate(totals) if total > max(least, totals[k - 1], totals[k - 5])]
    peaks.sort(key=lambda k: -totals[k])
    found = tuple((f"{30 * k}Degree", _SCALES[energy[:, k].argmax()]) for k in peaks[:2])
    return found or (("noDirectionality", _SCALES[energy.sum(axis=1).argmax()]),)


@cache
def _bank(side: int) -> tuple[Array, Array, Array]:
    """Squared gains over the upper half of the spectrum, by scale and by direction; each cell's frequency."""
    x, y = (each.ravel() for each in np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side)))
    frequency, half = np.hypot(x, y), len(x) // 2
    octaves = np.log2(np.maximum(frequency[:half], 1e-3) / np.array(_FREQUENCIES)[:, None])
    # Stripes run across their frequency: 0 is horizontal, and angles rise anticlockwise on the screen.
    apart = (np.degrees(np.arctan2(x, y))[:half, None] - 30 * np.arange(6) + 90) % 180 - 90
    radial, angular = (2 ** -np.minimum(each**2, 30) for each in (octaves / 0.5, apart / 15))
    return radial.astype(np.float32), angular.astype(np.float32), frequency.astype(np.float32)
