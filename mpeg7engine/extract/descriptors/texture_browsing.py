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
_PEAK_CELLS = 0.01  # share of the spectrum in which a regular pattern gathers its power
_REGULAR = (
    0.3,
    0.4,
    0.5,
)  # share of the power in those cells at which each regularity starts; noise has 0.06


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
    spectrum = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT)[: side // 2].reshape(-1, 2)
    power = spectrum[:, 0] ** 2 + spectrum[:, 1] ** 2
    radial, angular, whitening = _bank(side)
    energy = (radial * power) @ angular
    return TextureBrowsing(_regularity(power * whitening), _components(energy))


def _regularity(power: Array) -> str:
    cells = round(_PEAK_CELLS * len(power))
    gathered = np.partition(power, -cells)[-cells:].sum() / max(power.sum(), 1e-9)
    return _REGULARITIES[int(np.searchsorted(_REGULAR, gathered))]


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
    """Squared gains over half the spectrum, by scale and by direction, and a weight that flattens the
    falling spectrum of a photograph."""
    y, x = np.meshgrid(np.arange(side // 2) / side, np.fft.fftfreq(side), indexing="ij")
    frequency = np.maximum(np.hypot(x, y).ravel(), 1e-3)
    octaves = np.log2(frequency / np.array(_FREQUENCIES)[:, None])
    # Stripes run across their frequency: 0 is horizontal, and angles rise anticlockwise on the screen.
    apart = (np.degrees(np.arctan2(x, y)).reshape(-1, 1) - 30 * np.arange(6) + 90) % 180 - 90
    radial, angular = (2 ** -np.minimum(each**2, 30) for each in (octaves / 0.5, apart / 15))
    return radial.astype(np.float32), angular.astype(np.float32), (frequency**2).astype(np.float32)
