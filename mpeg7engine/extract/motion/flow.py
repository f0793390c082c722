"""How each cell moves from one analysed picture to another: dense optical flow, or the codec's vectors."""

import cv2
import numpy as np

from mpeg7engine.extract.motion.grid import Image

_PATCH, _STRIDE = 5, 3  # cells; small patches keep limbs apart from what lies behind them
_DESCENTS, _REFINEMENTS = 8, 2  # iterations; more cost time and gain nothing
_SMOOTHNESS = 3.0  # a seventh of OpenCV's weight, so that motion stops at an object's outline


def dense_flow(grey: Image, other: Image) -> Image:
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(0)
    search.setPatchSize(_PATCH)
    search.setPatchStride(_STRIDE)
    search.setGradientDescentIterations(_DESCENTS)
    search.setVariationalRefinementIterations(_REFINEMENTS)
    search.setVariationalRefinementAlpha(_SMOOTHNESS)
    flow: Image = search.calc(grey, other, None)  # type: ignore[call-overload]
    return flow


def codec_flow(vectors: Image, seconds: float, size: tuple[int, int]) -> Image:
    """The vectors followed for a time. A block without one takes its neighbours' motion."""
    known = ~np.isnan(vectors[..., :1])
    filled = np.where(known, vectors, np.float32(0))
    if not known.all():
        sums = cv2.GaussianBlur(np.dstack([filled, known.astype(np.float32)]), (0, 0), 1.5)
        usual = filled.sum(axis=(0, 1)) / np.float32(known.sum())
        filled = np.where(known, filled, (sums[..., :2] + 1e-3 * usual) / (sums[..., 2:] + 1e-3))
    return cv2.resize(filled * (np.array(size, np.float32) * np.float32(seconds)), size)
