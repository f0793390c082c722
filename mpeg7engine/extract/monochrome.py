"""Telling footage without colour, where an object's colour is unknown, from grey things in colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array, resized

# Chroma is in 8-bit levels of Cb and Cr.
_SIZE = (64, 36)  # each cell averages enough pixels to lose a sensor's colour noise
_STRIP = 4  # rows at the top and bottom, where camera traps print a coloured logo
_USUAL_RESIDUE = 1.6  # root mean square of the chroma that a tint does not explain
_COLORED = 9.0  # a cell that far from the tint has a colour of its own
_COLORED_CELLS = 0.001  # share of such cells that makes a picture a coloured one
_NEUTRAL = 3.0  # a weaker tint is no tint
_STRONGEST_TINT = 26.0  # sepia and infrared casts stay below; a stronger one is a coloured scene
_TONAL = 12.0  # grey levels of deviation: in a flatter picture, a tint and a colour look the same
_ROUNDING = 2  # levels by which the channels of a grey picture differ once compressed
_SHADES = 8  # of 32: a photograph uses at least so many, a drawing fewer


def lacks_color(pictures: Sequence[Array], movers: Sequence[Array] = ()) -> bool:
    """Whether chroma is absent, or follows from brightness alone, as in sepia or tinted infrared.

    `movers` holds (n, 3) pixels of each moving object, which may be too small to count in the pictures.
    """
    cells = np.concatenate([resized(each, *_SIZE)[_STRIP:-_STRIP] for each in pictures]).reshape(-1, 3)
    terms, chroma = _split(cells)
    tint = np.linalg.solve(terms.T @ terms + 1e-4 * np.eye(3), terms.T @ chroma)
    residue = ((chroma - terms @ tint) ** 2).sum(axis=1)
    if residue.mean() > _USUAL_RESIDUE**2 or (residue > _COLORED**2).mean() > _COLORED_CELLS:
        return False
    cast = float(np.hypot(*chroma.T).mean())
    if cast > _STRONGEST_TINT or (cast > _NEUTRAL and 128 * terms[:, 1].std() < _TONAL):
        return False
    if cast <= _NEUTRAL:
        tint[:] = 0  # the fit says nothing about a brightness that only a mover has
    return all(np.hypot(*(own - by @ tint).mean(axis=0)) < _COLORED for by, own in map(_split, movers))


def still_lacks_color(picture: Array, mask: Array) -> bool:
    """A drawing in black, white or grey has those colours; a photograph in greys has none.

    A cut-out shows too little to tell a tint from the thing's own colour, so it must be exactly grey. A colour
    photograph of a white cup never is.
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
    """The first three powers of brightness (-1..1), and chroma."""
    ycc = cv2.cvtColor(pixels.reshape(1, -1, 3), cv2.COLOR_RGB2YCrCb)[0] - 128.0
    luma = ycc[:, 0] / 128
    return np.stack([np.ones_like(luma), luma, luma * luma], axis=1), ycc[:, 1:]
