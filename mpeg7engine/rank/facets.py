"""Colour, shape and texture as mixtures see them: each has means of examples, and a distance from a mean.

Distances are in units of the facet's usual spread, and NaN for an object that lacks the descriptor.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.rank import palettes
from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.mixtures import Floats, Measure
from mpeg7engine.rank.points import UNIT, Points, probes, squared_distances
from mpeg7engine.table import Columns

Distances = NDArray[np.float32]


class Facet(ABC):
    columns: tuple[str, ...]  # that it reads
    spread: float  # how far objects of one kind usually lie from their mean, in the facet's own distance

    @abstractmethod
    def known(self, objects: Columns) -> NDArray[np.bool_]: ...

    @abstractmethod
    def means(self, examples: Columns, weights: Floats) -> NDArray[Any]:
        """One for each row of `weights`, which covers the first examples."""

    @abstractmethod
    def _distances(self, means: NDArray[Any], objects: Columns) -> Distances: ...

    def distances(self, means: NDArray[Any], objects: Columns) -> Distances:
        """(means, objects)"""
        return np.where(self.known(objects), self._distances(means, objects) / self.spread, np.nan)

    @abstractmethod
    def measure(self, examples: Columns) -> Measure:
        """`distances` from the `means` of examples that are all known, in a form that is quick for EM."""


class Color(Facet):
    """The quadratic distance of dominant colours. A mean is its examples' palettes poured together.

    It is kept as its similarity to every cell, and last to itself, so an object costs eight look-ups.
    """

    columns = ("palette", "palette_weights", "palette_similarity")
    spread = 0.36

    def known(self, objects: Columns) -> NDArray[np.bool_]:
        return np.greater(objects["palette_weights"][:, 0], 0)

    def means(self, examples: Columns, weights: Floats) -> NDArray[Any]:
        cells, amounts = self._pooled(examples)
        mixed = weights @ amounts[: weights.shape[1]]
        means = np.zeros((len(weights), palettes.LEVELS**3 + 1))
        for place in np.flatnonzero(mixed.any(axis=0)):
            near, alike = palettes.neighbours(int(cells[place]))
            means[:, near] += mixed[:, place, None] * alike
        means[:, -1] = (means[:, cells] * mixed).sum(axis=1)
        return means.astype(np.float32)

    def _distances(self, means: NDArray[Any], objects: Columns) -> Distances:
        cells, parts = objects["palette"].astype(np.intp), palettes.shares(objects["palette_weights"])
        across = np.stack([(mean.take(cells) * parts).sum(axis=1) for mean in means])
        distances: Distances = np.sqrt((means[:, -1:] + objects["palette_similarity"] - 2 * across).clip(0))
        return distances

    def measure(self, examples: Columns) -> Measure:
        """From the examples' similarities to each other."""
        cells, amounts = self._pooled(examples)
        alike = amounts @ palettes.similarity(cells[:, None], cells) @ amounts.T

        def distances(weights: Floats) -> Floats:
            across = weights @ alike[: weights.shape[1]]
            own = (across[:, : weights.shape[1]] * weights).sum(axis=1, keepdims=True)
            squares: Floats = own + alike.diagonal() - 2 * across
            found: Floats = np.sqrt(squares.clip(0)) / self.spread
            return found

        return distances

    @staticmethod
    def _pooled(examples: Columns) -> tuple[NDArray[Any], Floats]:
        """The cells that occur, and each example's share of each."""
        cells, places = np.unique(examples["palette"], return_inverse=True)
        amounts = np.zeros((len(places), len(cells)))
        np.add.at(
            amounts, (np.arange(len(places))[:, None], places), palettes.shares(examples["palette_weights"])
        )
        return cells, amounts


class Shape(Facet):
    """The Euclidean distance in the SVM's blocks of shape, which begin with the contour's compactness."""

    columns = ("features", "feature_norms")
    spread = 0.32
    _blocks = tuple(index for index, block in enumerate(BLOCKS.values()) if block.facet == "shape")
    _weights = np.array([block.weight for block in BLOCKS.values() if block.facet == "shape"], np.int64)

    def known(self, objects: Columns) -> NDArray[np.bool_]:
        known: NDArray[np.bool_] = np.any(self._points(objects).known, axis=1)
        return known

    def means(self, examples: Columns, weights: Floats) -> NDArray[Any]:
        points = self._points(examples)[: weights.shape[1]]
        return probes(points.means(weights), self._weights)

    def _distances(self, means: NDArray[Any], objects: Columns) -> Distances:
        return np.sqrt(squared_distances(means, self._points(objects)) / (UNIT * int(self._weights.sum())))

    def measure(self, examples: Columns) -> Measure:
        """From the examples' distances to each other."""
        points = self._points(examples)
        apart = np.square(self._distances(probes(points, self._weights), examples) / self.spread, dtype=float)

        def distances(weights: Floats) -> Floats:
            across = weights @ apart[: weights.shape[1]]
            within = (across[:, : weights.shape[1]] * weights).sum(axis=1, keepdims=True)
            found: Floats = np.sqrt((across - within / 2).clip(0))
            return found

        return distances

    def _points(self, objects: Columns) -> Points:
        return points_of(objects).blocks(self._blocks[0], self._blocks[-1] + 1)


class Texture(Facet):
    """The city-block distance of Gabor means and deviations, each in units of its spread over footage."""

    columns = ("gabor",)
    spread = 0.6
    # Each channel's standard deviation over the objects of varied footage, in quantisation steps. A library's
    # own would change with every video that enters, and regroup its users' threads.
    _deviations = np.array([
        42, 35, 34, 36, 35, 34, 42, 39, 34, 42, 35, 41, 37, 41, 40, 42, 43, 45, 43, 49, 47, 42, 49, 51,
        44, 35, 34, 39, 33, 34, 45, 42, 34, 46, 36, 45, 39, 41, 48, 43, 51, 53, 46, 55, 53, 48, 51, 60,
    ], np.float32)  # fmt: skip

    def known(self, objects: Columns) -> NDArray[np.bool_]:
        return np.greater(objects["gabor"][:, 0], 0)

    def means(self, examples: Columns, weights: Floats) -> NDArray[Any]:
        channels = examples["gabor"][: weights.shape[1]]
        means: NDArray[np.float32] = np.rint(weights @ channels).astype(np.float32)
        return means

    def _distances(self, means: NDArray[Any], objects: Columns) -> Distances:
        channels = objects["gabor"].astype(np.float32)
        scales = 1 / (self._deviations * len(self._deviations))
        return np.stack([np.einsum("oc,c->o", np.abs(channels - mean), scales) for mean in means])

    def measure(self, examples: Columns) -> Measure:
        channels = examples["gabor"] / (self._deviations * len(self._deviations) * self.spread)

        def distances(weights: Floats) -> Floats:
            means = weights.astype(np.float32) @ channels[: weights.shape[1]]
            found: Floats = np.abs(means[:, None] - channels).sum(axis=2).astype(np.float64)
            return found

        return distances


FACETS: dict[str, Facet] = {"color": Color(), "shape": Shape(), "texture": Texture()}
