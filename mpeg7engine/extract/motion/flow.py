"""How each cell moves from one analysed picture to another: dense optical flow, or the codec's vectors."""

import cv2
import numpy as np

from mpeg7engine.extract.motion.grid import Image, difference, middle, places, shrink, side_of, size_of

_UNCHANGED = 3  # grey levels
_ROOM = 16  # cells around a change that the search needs
_FAST_PAN = 0.08  # picture sides a step
_AGREEMENT = 0.2  # share of the picture's detail that must shift alike for that
_PATCH, _STRIDE = 5, 4  # cells; small patches keep limbs apart from what lies behind them
_DESCENTS, _REFINEMENTS = 8, 1  # iterations; more cost time and gain nothing
_SMOOTHNESS = 3.0  # a seventh of OpenCV's weight, so that motion stops at an object's outline
# In picture sides: half the patch that is sought, how far, and how far around it the answer is tried.
_SOUGHT, _JUMP, _REACH = 0.035, 0.25, 0.16
_JUMPS = 3  # sought in one step, at most
_LOST = 12.0  # grey levels that the flow leaves unexplained, above the noise, where it has lost something
_BETTER, _MARGIN = 0.7, 2.0  # the share of the error, and the grey levels less, that a jump must bring it to


class DenseFlow:
    """Dense inverse search. One object serves many pictures, since setting it up is a third of its work."""

    def __init__(self) -> None:
        self._search = search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        search.setFinestScale(0)
        search.setPatchSize(_PATCH)
        search.setPatchStride(_STRIDE)
        search.setGradientDescentIterations(_DESCENTS)
        search.setVariationalRefinementIterations(_REFINEMENTS)
        search.setVariationalRefinementAlpha(_SMOOTHNESS)

    def between(self, grey: Image, other: Image) -> Image:
        """Sought only around what changed, which before a fixed camera is often little or nothing."""
        flow = np.zeros((*grey.shape, 2), np.float32)
        changed = cv2.absdiff(cv2.blur(grey, (2, 2)), cv2.blur(other, (2, 2))) > _UNCHANGED
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
        if width:
            box = np.s_[
                max(top - _ROOM, 0) : top + height + _ROOM, max(left - _ROOM, 0) : left + width + _ROOM
            ]
            pan = _fast_pan(grey, other)
            if pan.any():
                other = cv2.remap(
                    other,
                    places(size_of(grey)) + pan,
                    None,
                    cv2.INTER_NEAREST,
                    borderMode=cv2.BORDER_REPLICATE,
                )
            flow[box] = self._search.calc(grey[box].copy(), other[box].copy(), None)  # type: ignore[call-overload]
            flow[box] += pan
        return flow


def _fast_pan(grey: Image, other: Image) -> Image:
    """The whole picture's shift in cells, if it is too far for the search to find reliably; else zero."""
    small, next_small = (shrink(picture, 2).astype(np.float32) for picture in (grey, other))
    (x, y), agreement = cv2.phaseCorrelate(small, next_small)
    fast = agreement >= _AGREEMENT and 2 * np.hypot(x, y) >= _FAST_PAN * side_of(grey)
    return np.rint([2 * x, 2 * y] if fast else [0, 0]).astype(np.float32)


def codec_velocity(vectors: Image, size: tuple[int, int]) -> Image:
    """In cells a second. A block without one takes its neighbours' motion."""
    known = ~np.isnan(vectors[..., :1])
    filled = np.where(known, vectors, np.float32(0))
    if not known.all():
        sums = cv2.GaussianBlur(np.dstack([filled, known.astype(np.float32)]), (0, 0), 1.5)
        usual = filled.sum(axis=(0, 1)) / np.float32(known.sum())
        filled = np.where(known, filled, (sums[..., :2] + 1e-3 * usual) / (sums[..., 2:] + 1e-3))
    return cv2.resize(filled * np.array(size, np.float32), size)


def mend_flow(flow: Image, here: Image, there: Image, left: Image, changed: Image) -> None:
    """Finds what jumped too far for the flow, and corrects `flow` and its error `left` in place.

    `changed` is high where the picture differs from both its neighbours, as it does on a fast object.
    """
    side = side_of(here)
    patch, jump, reach = (max(round(share * side), 2) for share in (_SOUGHT, _JUMP, _REACH))
    lost = cv2.blur(np.minimum(left, changed), (patch | 1,) * 2)
    least = _LOST + 2 * middle(left[::4, ::4])
    for _ in range(_JUMPS):
        _, worst, _, (x, y) = cv2.minMaxLoc(lost)
        if worst < least:
            return
        sought, searched, mended = (_around(x, y, radius) for radius in (patch, jump + patch, reach))
        _, _, found, _ = cv2.minMaxLoc(cv2.matchTemplate(there[searched], here[sought], cv2.TM_SQDIFF))
        step = np.array([found[1 - i] + searched[i].start - sought[i].start for i in (1, 0)], np.float32)
        moved = cv2.remap(there, places(size_of(here))[mended] + step, None, cv2.INTER_NEAREST)
        error = cv2.blur(difference(here[mended], moved), (3, 3))
        better = cv2.blur(error + _MARGIN - _BETTER * left[mended], (3, 3)) < 0
        flow[mended][better], left[mended][better] = step, error[better]
        lost[sought] = lost[mended][better] = 0


def _around(x: int, y: int, radius: int) -> tuple[slice, slice]:
    return slice(max(y - radius, 0), y + radius + 1), slice(max(x - radius, 0), x + radius + 1)
