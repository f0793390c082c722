"""Telling footage without colour, where an object's colour is unknown, from grey things in colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, resized

# Chroma is in 8-bit levels of Cb and Cr.
_SIZE, _BLUR = (64, 36), (4, 4)  # each cell averages enough pixels to lose a sensor's colour noise
_STRIP = 4  # rows at the top and bottom, where camera traps print a coloured logo
_USUAL_RESIDUE = 1.1  # root mean square of the chroma that a tint does not explain; a snowy park has more
_TINT_RESIDUE = 0.04  # of the tint's strength: what compression adds to that
_COLORED = 7.0  # a cell that far from the tint has a colour of its own
_COLORED_CELLS = 0.001  # share of such cells that makes a picture a coloured one
_NEUTRAL = 3.0  # a weaker tint is no tint
_WARM_TINT = 30.0  # sepia and the purple of infrared stay below; a stronger cast is a coloured scene
_COOL_TINT = 12.0  # the same for green and blue, which are more often grass, water or sky
_KNOTS = 9  # of the curve from brightness to tint: it must bend where highlights clip
_TONAL = 12.0  # grey levels of deviation: in a flatter picture, a tint and a colour look the same
_ROUNDING = 2  # levels by which the channels of a grey picture differ once compressed
_SHADES = 8  # of 32: a photograph uses at least so many, a drawing fewer


def lacks_color(pictures: Sequence[Array], movers: Sequence[Array] = ()) -> bool:
    """Whether chroma is absent, or follows from brightness alone, as in sepia or tinted infrared.

    `movers` holds (n, 3) pixels of each moving object, which may be too small to count in the pictures.
    """
    small = [cv2.blur(resized(each, *_SIZE)[_STRIP:-_STRIP], _BLUR) for each in pictures]
    luma, chroma = _split(np.concatenate(small))
    terms = _shades(luma)
    tint = np.linalg.solve(terms.T @ terms + 1e-3 * np.eye(_KNOTS), terms.T @ chroma)
    residue = ((chroma - terms @ tint) ** 2).sum(axis=1)
    cast = float(np.hypot(*chroma.T).mean())
    if residue.mean() ** 0.5 > _USUAL_RESIDUE + _TINT_RESIDUE * cast:
        return False
    if (residue > _COLORED**2).mean() > _COLORED_CELLS:
        return False
    strongest = _WARM_TINT if chroma[:, 0].mean() > 0 else _COOL_TINT
    if cast > strongest or (cast > _NEUTRAL and luma.std() < _TONAL):
        return False
    for pixels in movers:
        luma, chroma = _split(pixels)
        # The tint is less sure at a brightness that only the mover has.
        if np.hypot(*(chroma - _shades(luma) @ tint).mean(axis=0)) > _COLORED + cast / 2:
            return False
    return True


def still_lacks_color(picture: Array, mask: Array) -> bool:
    """A drawing in black, white or grey has those colours; a photograph in greys has none.

    A cut-out shows too little to tell a tint from the thing's own colour, so it must be exactly grey.
    A colour photograph of a white cup never is.
    """
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    shades = cv2.calcHist([grey], [0], mask, [32], [0, 256]).ravel()
    if (shades > 0.005 * shades.sum()).sum() < _SHADES:
        return False
    if mask.all():
        return lacks_color([picture])
    return bool(cv2.norm(picture, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), cv2.NORM_INF, mask) <= _ROUNDING)


def greyed(pixels: Array) -> Array:
    """RGB of any shape, without its tint and colour noise."""
    grey = cv2.cvtColor(pixels.reshape(1, -1, 3), cv2.COLOR_RGB2GRAY)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB).reshape(pixels.shape)


def _split(pixels: Array) -> tuple[Array, Array]:
    """(n,) luma, and (n, 2) Cr and Cb about zero."""
    ycc = cv2.cvtColor(pixels.reshape(1, -1, 3), cv2.COLOR_RGB2YCrCb)[0].astype(np.float32)
    return ycc[:, 0], ycc[:, 1:] - 128


def _shades(luma: Array) -> Array:
    """(n, knots): the weights that interpolate a curve over brightness between its knots."""
    knots = np.arange(_KNOTS, dtype=np.float32)[:, None]
    weights: Array = np.maximum(0, 1 - np.abs(luma * ((_KNOTS - 1) / 255) - knots))
    return weights.T
