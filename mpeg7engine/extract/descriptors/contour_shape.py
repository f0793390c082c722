"""ContourShape: circularity, eccentricity, and the peaks of the outline's curvature scale space.

The reference smooths the outline pass by pass, up to 65,536 times. Any number of passes is one product in
the Fourier domain, so a ladder of scales is computed at once here.
"""

from functools import cache

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import ContourShape

_POINTS = 500  # along the outline, as in the reference
_SAMPLES = 256  # along a smoothed outline: enough for the lowest peak that is kept
_TOP = 1.7  # the height that maps to 127
_LEAST_HIGHEST = 0.09  # an outline that is convex at this height has no peaks
_LEAST_SHARE = 0.05  # of the highest peak: lower ones are dropped
_MOST_PEAKS = 10
_RUNG = 1.1  # ratio of neighbouring heights: finer than the sevenths in which lesser peaks are written
_COARSE_RUNGS, _FINE_RUNGS = 12, 16  # two searches find the highest peak to about 1.5%
_STRAIGHT = 1e-3  # share of a circle's curvature: less is rounding noise on a straight side

_FREQUENCIES = np.fft.fftfreq(_SAMPLES, 1 / _SAMPLES).astype(int)


def contour_shape(mask: Array) -> ContourShape | None:
    """Of the region's largest part. None when that encloses nothing, as a line does."""
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea)
    if cv2.contourArea(largest) == 0:
        return None
    outline = _resampled(largest)
    circularity, eccentricity = _curvature(outline)
    spectrum = (np.fft.fft(outline)[_FREQUENCIES] / _POINTS).astype(np.complex64)
    highest = _highest_peak(spectrum)
    if highest is None:
        return ContourShape(circularity, eccentricity)
    prototype = np.fft.ifft(spectrum * _smoothing(np.array([highest]))[0], norm="forward")
    along = np.cumsum(np.abs(prototype - np.roll(prototype, 1)))
    (_, origin), *lesser = _peaks(spectrum, highest)
    top = min(127, round(127 * highest / _TOP))
    previous, peaks = top * _TOP / 127, []
    for height, place in lesser:
        level = min(7, max(1, round(7 * height / previous)))
        peaks.append((round(63 * float((along[place] - along[origin]) / along[-1] % 1)), level))
        previous *= level / 7
    return ContourShape(circularity, eccentricity, _curvature(prototype), top, tuple(peaks))


def _resampled(contour: Array) -> Array:
    """Evenly spaced points as complex numbers, clockwise on the screen."""
    corners = contour[::-1, 0] @ np.array([1, 1j])
    corners = np.concatenate([corners[-1:], corners])
    along = np.concatenate([[0], np.cumsum(np.abs(corners[1:] - corners[:-1]))])
    outline: Array = np.interp(np.arange(_POINTS) * (along[-1] / _POINTS), along, corners - corners[0])
    return outline


def _curvature(outline: Array) -> tuple[int, int]:
    polygon = outline.astype(np.complex64).view(np.float32).reshape(-1, 2)
    moments = cv2.moments(polygon)
    circularity = cv2.arcLength(polygon, True) ** 2 / max(moments["m00"], 1e-9)
    both = moments["mu20"] + moments["mu02"]
    apart = abs(complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]))
    eccentricity = (abs(both + apart) / max(both - apart, 1e-9)) ** 0.5
    return _level((circularity - 12) / 98), _level((eccentricity - 1) / 9)


def _level(share: float) -> int:
    return min(63, max(0, int(64 * share)))


@cache
def _decay() -> Array:
    """The logarithm of what one pass of (1/4, 1/2, 1/4) leaves of each frequency."""
    decay: Array = 2 * np.log(np.cos(np.pi * _FREQUENCIES / _POINTS))
    return decay.astype(np.float32)


def _smoothing(heights: Array) -> Array:
    passes = (_POINTS**2 * (heights / 3.8) ** (1 / 0.6)).astype(np.float32)
    factors: Array = np.exp(np.maximum(passes[:, None] * _decay(), -30))  # below that, floats turn slow
    return factors


def _concave(spectrum: Array, heights: Array) -> Array:
    """(heights, samples): where the outline, smoothed to each height, bends inward."""
    turn = (1j * _FREQUENCIES).astype(np.complex64)
    first = spectrum * turn * _smoothing(heights)
    speed, bend = np.fft.ifft(np.stack([first, first * turn]), norm="forward")
    cross = speed.real * bend.imag - speed.imag * bend.real
    concave: Array = cross < -_STRAIGHT * abs(spectrum[1]) ** 2 * _smoothing(heights)[:, 1:2] ** 2
    return concave


def _highest_peak(spectrum: Array) -> float | None:
    """The height at which the outline first is convex."""
    low, high = _LEAST_HIGHEST, _TOP
    if not _concave(spectrum, np.array([low])).any():
        return None
    for rungs in (_COARSE_RUNGS, _FINE_RUNGS):
        heights = low * (high / low) ** (np.arange(rungs + 1) / rungs)
        convex = ~_concave(spectrum, heights[1:]).any(axis=1)
        rung = int(convex.argmax()) if convex.any() else rungs - 1
        low, high = float(heights[rung]), float(heights[rung + 1])
    return low


def _peaks(spectrum: Array, highest: float) -> list[tuple[float, int]]:
    """(height, sample) wherever two turning points meet and vanish, highest first."""
    heights = highest / _RUNG ** np.arange(int(-np.log(_LEAST_SHARE) / np.log(_RUNG)) + 1)
    concave = np.vstack([np.zeros(_SAMPLES, bool), _concave(spectrum, heights)])
    turns = concave != np.roll(concave, 1, axis=1)
    vanishing = np.diff(turns.sum(axis=1)) // 2
    peaks: list[tuple[float, int]] = []
    for rung in np.flatnonzero(vanishing > 0).tolist():
        starts = np.flatnonzero(turns[rung + 1]).tolist()
        changed = (concave[rung + 1] != concave[rung]).tolist() * 2
        # The stretches that vanish are those of which least is left on the rung above.
        stretches = sorted(
            (-sum(changed[start:stop]) / (stop - start), stop - start, (start + stop) // 2 % _SAMPLES)
            for start, stop in zip(starts, [*starts[1:], starts[0] + _SAMPLES], strict=True)
        )
        height = min(highest, float(heights[rung]) * _RUNG**0.5)
        peaks += [(height, middle) for _, _, middle in stretches[: vanishing[rung]]]
        if len(peaks) >= _MOST_PEAKS:
            break
    return peaks[:_MOST_PEAKS] or [(highest, 0)]
