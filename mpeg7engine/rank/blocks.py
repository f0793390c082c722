"""The blocks of the vector that the SVM compares, each made from one descriptor.

A block is scaled so that unrelated objects of real footage lie about 1 apart in it, and is NaN where the
descriptor is unknown. Left and right are folded together: a car is the same car when it drives the other way.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.extract.descriptors import haar
from mpeg7engine.model import ContourShape, Kind, VideoObject
from mpeg7engine.ontology.measures import measure
from mpeg7engine.rank import palettes

Floats = NDArray[np.float64]

POWER = 0.4  # ScalableColor's own: it lets a small patch of colour count beside a large one
LANDMARKS = (3, 11, 19, 27)  # levels of each channel, out of 32
PEAKS = 4  # the deepest bays of a contour; the later ones are mostly the noise of a mask


@dataclass(frozen=True)
class Batch:
    """Objects, and what several blocks read from them."""

    objects: Sequence[VideoObject]

    @cached_property
    def palettes(self) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
        return palettes.palettes([each.dominant_color for each in self.objects])

    @cached_property
    def measures(self) -> dict[str, Floats]:
        return {name: column.astype(np.float64) for name, column in measure(self.objects).items()}

    @cached_property
    def gabor(self) -> Floats:
        """(objects, energy and its deviation, 5 scales, 6 directions). Deviation follows energy closely."""
        textures = (each.homogeneous_texture for each in self.objects)
        channels = (
            each.energy + (each.energy_deviation or each.energy) if each else None for each in textures
        )
        return _stacked(channels, 60).reshape(-1, 2, 5, 6)

    @cached_property
    def edges(self) -> Floats:
        """(objects, 4 rows, outer and inner column, 5 kinds). A mirror swaps the two diagonal kinds."""
        bins = _stacked(
            (each.edge_histogram.bins if each.edge_histogram else None for each in self.objects), 80
        )
        grid = bins.reshape(-1, 4, 4, 5)
        return (grid[:, :, :2] + grid[:, :, :1:-1][..., [0, 1, 3, 2, 4]]) / 2

    def only(self, kinds: tuple[Kind, ...], vectors: Floats) -> Floats:
        return np.where(
            np.array([each.kind in kinds for each in self.objects], bool)[:, None], vectors, np.nan
        )


@dataclass(frozen=True)
class Block:
    facet: str | None  # None for what is neither colour, shape nor texture
    weight: float  # its part in a distance, beside the other blocks
    width: int
    apart: float  # root mean square distance of unrelated objects, in the units of `vectors`
    vectors: Callable[[Batch], Floats]  # roughly centred on zero


def _stacked(rows: Iterable[Sequence[float] | None], width: int) -> Floats:
    """NaN for a row that is missing, or of another length."""
    unknown = (np.nan,) * width
    whole = (row if row is not None and len(row) == width else unknown for row in rows)
    return np.fromiter(chain.from_iterable(whole), np.float64).reshape(-1, width)


def _histogram(batch: Batch) -> Floats:
    """Neighbouring hues share a little; dark and dull colours, whose hue is unsure, have four hues."""
    colors = (each.scalable_color for each in batch.objects)
    signs_only = 4  # discarded bit planes from which too little is left of the coefficients
    rows = [each if each and each.discarded < signs_only else None for each in colors]
    coefficients = _stacked(
        (each.coefficients + (0,) * (haar.BINS - len(each.coefficients)) if each else None for each in rows),
        haar.BINS,
    )
    coefficients *= np.array([2 ** (each.discarded if each else 0) for each in rows])[:, None]
    shares = haar.histograms(coefficients) ** (1 / POWER)
    bins = (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)).reshape(-1, 16, 16)
    bins = (np.roll(bins, 1, axis=2) + 2 * bins + np.roll(bins, -1, axis=2)) / 4
    quarters = np.roll(bins[:, ~_vivid()], 2, axis=2).reshape(-1, 28, 4).sum(axis=2)
    levels: Floats = (np.hstack([bins[:, _vivid()].reshape(-1, 144), quarters]) ** POWER).astype(np.float64)
    return levels


@cache
def _vivid() -> NDArray[np.bool_]:
    vivid: NDArray[np.bool_] = np.all(np.indices((4, 4)).reshape(2, 16) > 0, axis=0)
    return vivid


def _color_moments(batch: Batch) -> Floats:
    """Mean and spread of the dominant colours in LUV."""
    cells, weights = batch.palettes
    shares = np.where(weights[:, :1] > 0, palettes.shares(weights), np.nan).astype(np.float64)
    places = palettes.luv()[:, cells]
    mean = (places * shares).sum(axis=2, keepdims=True)
    spread = np.sqrt((np.square(places - mean) * shares).sum(axis=2))
    moments: Floats = np.hstack([mean[..., 0].T, 2 * spread.T]) - (50, 10, 10, 25, 15, 15)
    return moments


def _palette(batch: Batch) -> Floats:
    """The dominant colours, each shared among the landmarks near it."""
    cells, weights = batch.palettes
    used, places = np.unique(cells, return_inverse=True)
    landmarks = palettes.luv().reshape(3, *[palettes.LEVELS] * 3)[np.ix_(range(3), *[LANDMARKS] * 3)]
    squares = np.square(palettes.luv()[:, used, None] - landmarks.reshape(3, 1, -1)).sum(axis=0)
    near = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * palettes.SIMILAR_WITHIN**2))
    near /= near.sum(axis=1, keepdims=True)
    shared: Floats = np.sqrt((near[places] * palettes.shares(weights)[..., None]).sum(axis=1))
    return np.where(weights[:, :1] > 0, shared, np.nan)


def _color_pattern(batch: Batch) -> Floats:
    """How colour varies across the object. The way in which it does counts for more than how much."""
    layouts = (each.color_layout for each in batch.objects)
    terms = (
        _stacked((each.y[1:6] + each.cb[1:3] + each.cr[1:3] if each else None for each in layouts), 9) - 15.5
    )
    terms[:, [0, 3, 5, 7]] = np.abs(terms[:, [0, 3, 5, 7]]) - 1.5  # these change sign in a mirror
    pattern: Floats = terms / np.sqrt(np.square(terms).sum(axis=1, keepdims=True) + 4)
    return pattern


def _light(batch: Batch) -> Floats:
    """How bright the object's box is, and how strongly that varies across it."""
    terms = _stacked((each.color_layout.y[:6] if each.color_layout else None for each in batch.objects), 6)
    terms -= (31.5, *[15.5] * 5)
    terms[:, [1, 4]] = np.abs(terms[:, [1, 4]]) - 3  # these change sign in a mirror
    return terms


def _coherency(batch: Batch) -> Floats:
    colors = (each.dominant_color for each in batch.objects)
    return _stacked(((each.coherency,) if each and each.coherency else None for each in colors), 1) - 21


def _contour(batch: Batch) -> Floats:
    """Circularity and eccentricity, those of the smoothed contour, and the depths of its bays."""
    rows = _stacked(
        (_contour_row(each.contour_shape) if each.contour_shape else None for each in batch.objects),
        4 + PEAKS,
    )
    # Each bay after the first is in sevenths of the one before.
    depths = np.cumprod(rows[:, 4:] / (1, *[7] * (PEAKS - 1)), axis=1)
    return np.hstack([np.log(rows[:, :4] + 2) - 2, np.sqrt(depths) / 6 - 0.4])


def _contour_row(shape: ContourShape) -> tuple[int, ...]:
    own = shape.circularity, shape.eccentricity
    heights = shape.highest_peak, *(height for _, height in shape.peaks), *[0] * PEAKS
    return own + (shape.prototype or own) + heights[:PEAKS]


def _region(batch: Batch) -> Floats:
    """Square roots of the magnitudes, which the standard quantises on an exponential curve."""
    levels = _stacked(
        (each.region_shape.magnitudes if each.region_shape else None for each in batch.objects), 35
    )
    return np.sqrt(-np.log(1 - (levels + 0.5) / 16)) - 0.8


def _fill(batch: Batch) -> Floats:
    """The share of its box that the object covers: little for a thing with legs."""
    size, left, top, right, bottom = (batch.measures[n] for n in ("size", "left", "top", "right", "bottom"))
    fill: Floats = (size / np.maximum((right - left) * (bottom - top), 1e-8)).clip(0, 1)
    return fill[:, None] - 0.6


def _edge_layout(batch: Batch) -> Floats:
    return batch.edges.reshape(-1, 40) - 1.5


def _edge_kinds(batch: Batch) -> Floats:
    kinds: Floats = batch.edges.reshape(-1, 8, 5).sum(axis=1) / 8 - 1.5
    return kinds


def _energies(batch: Batch) -> Floats:
    """For each scale: across, upright and oblique energy, and the deviation of the oblique."""
    oblique = batch.gabor[..., [1, 2, 4, 5]].sum(axis=3) / 4
    return np.hstack([batch.gabor[:, 0, :, 0], batch.gabor[:, 0, :, 3], oblique[:, 0], oblique[:, 1]]) - 140


def _patchiness(batch: Batch) -> Floats:
    """For each scale, deviation over energy: high for a few strong edges, low for an even grain."""
    stated = [
        bool((texture := each.homogeneous_texture) and texture.energy_deviation) for each in batch.objects
    ]
    return np.where(
        np.array(stated, bool)[:, None], (batch.gabor[:, 1] - batch.gabor[:, 0]).mean(axis=2), np.nan
    )


def _size(kinds: tuple[Kind, ...], batch: Batch) -> Floats:
    """How a photograph is framed says nothing about how large the thing appears in a video."""
    return batch.only(kinds, np.log(batch.measures["size"].clip(1e-4, 1))[:, None] + 3)


def _speed(batch: Batch) -> Floats:
    speeds = np.column_stack([batch.measures["x_speed"], batch.measures["y_speed"]])
    return batch.only(("moving",), np.log(speeds.clip(0) + 0.02) + 2.5)


def _position(batch: Batch) -> Floats:
    return batch.only(("background",), np.column_stack([batch.measures["x"], batch.measures["y"]]) - 0.5)


# The blocks of a facet stand together. The weights serve cut-out stills and video objects alike.
BLOCKS = {
    "histogram": Block("color", 8, 172, 1.3, _histogram),
    "palette": Block("color", 4, len(LANDMARKS) ** 3, 0.8, _palette),
    "color moments": Block("color", 2, 6, 50, _color_moments),
    "color pattern": Block("color", 3, 9, 1.25, _color_pattern),
    "light": Block("color", 3, 6, 22, _light),
    "contour": Block("shape", 3, 4 + PEAKS, 2.2, _contour),
    "region": Block("shape", 15, 35, 3.1, _region),
    "fill": Block("shape", 4, 1, 0.23, _fill),
    "edge layout": Block("shape", 5, 40, 13, _edge_layout),
    "edge kinds": Block("texture", 2, 5, 2.9, _edge_kinds),
    "energies": Block("texture", 4, 20, 200, _energies),
    "patchiness": Block("texture", 7, 5, 17, _patchiness),
    "coherency": Block("texture", 4, 1, 11, _coherency),
    "size": Block(None, 6, 1, 2, partial(_size, ("moving", "background"))),
    "size in a still": Block(None, 7, 1, 2, partial(_size, ("picture",))),
    "speed": Block(None, 11, 2, 1.7, _speed),
    "position": Block(None, 6, 2, 0.42, _position),
}
