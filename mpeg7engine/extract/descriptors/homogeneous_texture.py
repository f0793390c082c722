"""HomogeneousTexture: the energy of a grey patch in 5 x 6 Gabor channels, and its deviation."""

from functools import cache

import cv2
import numpy as np

from mpeg7engine.extract.descriptors.pixels import Array
from mpeg7engine.model import HomogeneousTexture

WINDOW = 128  # pixels: the standard reads a square of this side
_PADDED = 3 * WINDOW
_ANGLES, _RADII = 180, 64
_DEVIATION_RANGE = (1.309462, 109.476530)  # grey levels that map to 0 and 255

# One line a channel, lowest frequency first: the log energies that map to 0 and 255, then the same
# for the log deviations.
_CHANNEL_RANGES = """
     6.549734  18.392888   9.052970  21.099482
     8.886816  18.014313  11.754891  20.749788
     8.885367  18.002143  11.781252  20.786944
     6.155831  18.083845   8.649997  20.847705
     8.810013  18.046575  11.674788  20.772294
     8.888925  17.962099  11.738701  20.747129
     6.999376  19.368960   9.275178  22.658359
     7.859269  18.628248  10.386329  21.334119
     7.592031  18.682786  10.066189  21.283285
     6.754764  19.785603   8.914539  22.621111
     7.807377  18.714615  10.292868  21.773690
     7.635503  18.879544  10.152977  21.702166
     8.299334  20.816939  10.368594  24.317046
     8.067422  19.093605  10.196313  21.618960
     7.955684  20.837982  10.211122  24.396872
     7.939576  20.488190  10.112823  23.797967
     8.518458  20.763511  10.648101  24.329333
     8.672599  19.262577  10.801070  21.688523
     9.933642  22.298871  11.737487  25.638742
     9.732479  20.316787  11.560674  24.102725
     9.725933  20.659550  11.551509  22.687910
     9.802238  21.463502  11.608201  25.216958
    10.076958  20.159304  11.897524  22.334769
    10.428015  20.280403  12.246614  22.234942
    11.704927  21.516125  13.303207  24.692990
    11.690975  19.954733  13.314553  22.978804
    11.896972  20.381041  13.450340  23.891302
    11.996963  22.129800  13.605001  25.244315
    11.977944  20.184864  13.547492  24.281915
    11.944282  19.999331  13.435994  22.699811
"""


def homogeneous_texture(patch: Array) -> HomogeneousTexture:
    """Of a grey patch, repeated or cut from its top left corner to fill the window."""
    patch = patch[:WINDOW, :WINDOW]
    window = cv2.copyMakeBorder(
        patch, 0, WINDOW - patch.shape[0], 0, WINDOW - patch.shape[1], cv2.BORDER_WRAP
    )
    power = _polar_power(window)
    radial, angular, ranges = _channels()
    mean = (radial @ power @ angular).ravel() / (_ANGLES * _RADII)
    square = (radial**2 @ power**2 @ angular**2).ravel() / (_ANGLES * _RADII)
    spread = np.sqrt(np.maximum(square - mean**2, 0))
    average, deviation = cv2.meanStdDev(window)
    return HomogeneousTexture(
        average=int(average.item()),
        deviation=_levels(deviation.ravel(), *_DEVIATION_RANGE)[0],
        energy=_levels(np.log1p(mean), ranges[0], ranges[1]),
        energy_deviation=_levels(np.log1p(spread), ranges[2], ranges[3]),
    )


def _levels(values: Array, low: Array | float, high: Array | float) -> tuple[int, ...]:
    return tuple(np.clip(255 * (values - low) / (high - low), 0, 255).astype(int).tolist())


def _polar_power(window: Array) -> Array:
    """(radius, angle) samples of the padded window's power spectrum."""
    padded = np.zeros((_PADDED, _PADDED), np.float32)
    padded[:WINDOW, :WINDOW] = window
    packed = cv2.dft(padded, nonzeroRows=WINDOW)
    real, imaginary, signs, weights = _samples()
    flat = packed.ravel()
    corners = np.empty(real.shape, np.complex64)
    corners.real = flat.take(real)
    corners.imag = flat.take(imaginary) * signs
    corners *= weights
    sampled = corners.sum(axis=0)
    power: Array = (sampled.real**2 + sampled.imag**2).astype(np.float64)
    return power


@cache
def _samples() -> tuple[Array, Array, Array, Array]:
    """For the four corners of each polar sample: where its parts lie in OpenCV's packed spectrum, the
    imaginary part's sign, and a weight that interpolates, centres the window and applies the radius."""
    radius, angle = np.arange(1, _RADII)[:, None], np.radians(np.arange(_ANGLES))
    down, across = 3 * radius * np.cos(angle), 3 * radius * np.sin(angle)
    y = np.floor(down).astype(np.intp) + np.array([0, 0, 1, 1])[:, None, None]
    x = np.floor(across).astype(np.intp) + np.array([0, 1, 0, 1])[:, None, None]
    turn = np.exp(2j * np.pi * np.arange(_PADDED) * (WINDOW // 2) / _PADDED)
    weights = (1 - abs(y - down)) * (1 - abs(x - across)) * radius / 4 * turn[(x + y) % _PADDED]
    # Column 0 holds frequency x = 0 down its length, for y > 0 only: y < 0 is the conjugate.
    real = np.where(x > 0, y % _PADDED * _PADDED + 2 * x - 1, (2 * abs(y) - 1) * _PADDED)
    imaginary = real + np.where(x > 0, 1, _PADDED)
    signs = np.where((x == 0) & (y < 0), -1, 1)
    return real, imaginary, signs.astype(np.float32), weights.astype(np.complex64)


@cache
def _channels() -> tuple[Array, Array, Array]:
    """A channel's weight is a radial Gaussian times an angular one."""
    centres = np.array([1.5, 4.5, 10.5, 22.5, 46.5])[:, None]
    half_widths = 2.0 ** np.arange(5)[:, None]
    radial = 2 ** (-2 * ((np.arange(1, _RADII) - centres) / half_widths) ** 2)
    apart = (np.arange(_ANGLES)[:, None] - (30 * np.arange(6) - 0.5) + 90) % 180 - 90
    angular = 2 ** (-2 * (apart / 15) ** 2)
    for weights in (radial, angular):
        weights[weights < 1e-30] = 0  # squared, these would be subnormal numbers, which are slow
    return radial, angular, np.array(_CHANNEL_RANGES.split(), np.float64).reshape(-1, 4).T
