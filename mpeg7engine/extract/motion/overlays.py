"""What is in the picture but not in the scene: black bars, logos and captions."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.footage import Frame
from mpeg7engine.extract.motion.grid import Image, patches_of, shrink, square

_SAMPLES = 12  # frames compared
_BLACK = 20  # grey levels that a bar never passes
_NARROWEST = 32  # pixels; no bars are cut from a picture that is lit over less, since flow needs room
_WAVERING = 0.6  # share by which the response of a fixed edge may vary
_EDGE = 48.0  # Sobel response, 4 for a step of one grey level
_FIXED = 0.2  # share of edges that stay put, above which it is the camera that does
_HEAD, _FOOT = 0.25, 0.3  # shares of the picture, at its top and sides and at its foot, where overlays lie
_SPECK = 8  # cells; fewer fixed edges are chance
_BANNER = 3  # rows


def inside_bars(frames: Sequence[Frame]) -> tuple[slice, slice]:
    """The rows and columns of the picture without its black bars."""
    brightest = np.maximum.reduce([cv2.cvtColor(f.picture, cv2.COLOR_RGB2GRAY) for f in _some(frames)])
    lit = brightest > _BLACK
    return _lit_span(lit.mean(axis=1)), _lit_span(lit.mean(axis=0))


def _lit_span(shares: Image) -> slice:
    """Bars come in pairs, which tells them from a night sky; a line more is cut, as it is half bar."""
    lit = np.flatnonzero(shares > 0)
    bar = min(lit[0], len(shares) - 1 - lit[-1]) + 1 if len(lit) else 0
    if bar < 2 or len(shares) - 2 * bar < _NARROWEST:
        bar = 0
    return slice(int(bar), int(len(shares) - bar))


def scene_cells(frames: Sequence[Frame]) -> Image:
    """False on the grid where edges near the picture's rim stay put while the rest of the view moves."""
    greys = [cv2.cvtColor(shrink(f.picture, 2), cv2.COLOR_RGB2GRAY) for f in _some(frames)]
    slopes = np.array([cv2.spatialGradient(grey) for grey in greys])
    ranked = np.sort(slopes, axis=0)
    odd = len(greys) // 6  # samples in which a see-through logo may be lost against the scene
    low, high = ranked[odd].astype(np.float32), ranked[-1 - odd]
    strength = np.abs(low + high) / 2
    fixed_ways = (strength > _EDGE) & (high - low < _WAVERING * strength)
    fixed = fixed_ways.any(axis=0)
    height, width = fixed.shape
    top, bottom = int(height * _HEAD), height - int(height * _FOOT)
    if fixed[top:bottom].mean() >= _FIXED * (np.abs(slopes[..., top:bottom, :]) > _EDGE).any(axis=1).mean():
        return np.ones((height, width), bool)
    marks = cv2.morphologyEx(fixed.view(np.uint8), cv2.MORPH_CLOSE, square(5))
    patches, boxes = patches_of(cv2.dilate(marks, square(3)))
    count = len(boxes)
    inner = patches[top:bottom, int(width * _HEAD) : width - int(width * _HEAD)]
    scene = 4 * np.bincount(inner.ravel(), minlength=count) > np.bincount(patches.ravel())
    for way in fixed_ways:  # lettering has edges both ways; a horizon under a pan has them one way
        scene |= np.bincount(patches[way], minlength=count) < _SPECK
    cells: Image = scene[patches]
    banner = np.flatnonzero(cells[bottom:].mean(axis=1) < 0.5)
    if len(banner) >= _BANNER:  # a news banner hides the picture's foot, with whatever scrolls in it
        cells[bottom + banner[0] :] = False
    return cells


def _some(frames: Sequence[Frame]) -> list[Frame]:
    return [frames[round(at)] for at in np.linspace(0, len(frames) - 1, min(_SAMPLES, len(frames)))]
