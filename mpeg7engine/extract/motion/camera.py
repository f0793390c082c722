"""The camera's share of the motion: a bilinear model, fitted by rejecting what disagrees, again and again."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from mpeg7engine.extract.motion.grid import Image, length, places, side_of, size_of, warp

_SAMPLES = 27  # along the grid's side
_CLOSEST = 3  # cells between them; nearer ones repeat each other
_CENTRE_WEIGHT = 0.15  # against 1 more at the edges, since what a camera follows is seldom there
_TEXTURE = 4.0  # grey levels of detail at which a cell's flow is half believed
_HALVINGS, _WIDENINGS = 4, 1  # rounds that keep the better half, then all that lies near the model
_NEAR = 2.5  # median errors
_MATCH, _CLEARLY = 4.0, 0.6  # grey levels, and share of the other's error, below which a cell takes a side
_MAJORITY = 2  # times the model's cells that must side with a still camera
_EXACT = 0.02  # cells; flow is never better than this
_TREMOR = 0.04  # cells a step below which the camera stands still, so that errors do not add up to a drift


@lru_cache(maxsize=4)
def terms(size: tuple[int, int]) -> Image:
    """1, x, y and xy for each cell, where x and y run from -1 to 1."""
    x, y = np.moveaxis((places(size) + 0.5) / np.array(size, np.float32) * 2 - 1, 2, 0)
    return np.dstack([np.ones_like(x), x, y, x * y])


def camera_flow(model: Image, size: tuple[int, int]) -> Image:
    flow: Image = terms(size).reshape(-1, 4) @ model
    return flow.reshape(size[1], size[0], 2)


def fit_cameras(flows: Sequence[Image], greys: Sequence[Image], scene: Image) -> tuple[Image, Image]:
    """Each flow's model (4 terms by x and y) and median error in cells. `scene` is false on overlays."""
    size = size_of(scene)
    step = max(round(side_of(scene) / _SAMPLES), _CLOSEST)
    some = np.s_[step // 2 :: step, step // 2 :: step]
    basis = terms(size)[some].reshape(-1, 4)
    products = (basis[:, :, None] * basis[:, None, :]).reshape(-1, 16)
    moves = np.stack([flow[some].reshape(-1, 2) for flow in flows])
    detail = np.stack([cv2.blur(np.abs(cv2.Laplacian(g, cv2.CV_32F)), (5, 5))[some].ravel() for g in greys])
    lands = np.abs(basis[:, 1:3] + moves * np.array([2 / size[0], 2 / size[1]], np.float32))
    weights = (_CENTRE_WEIGHT + np.abs(basis[:, 1:3]).max(axis=1) ** 2) * detail / (detail + _TEXTURE)
    weights = weights * ((lands[..., 0] < 1) & (lands[..., 1] < 1) & scene[some].ravel()) + np.float32(1e-6)

    kept, rows = weights, np.arange(len(flows))
    for turn in range(_HALVINGS + _WIDENINGS + 1):
        normal = (kept @ products).reshape(-1, 4, 4) + 1e-4 * np.eye(4)
        models = np.linalg.solve(normal, (basis.T * kept[:, None]) @ moves).astype(np.float32)
        errors = length(moves - basis @ models)
        order = errors.argsort(axis=1)
        total = weights[rows[:, None], order].cumsum(axis=1)
        noise = errors[rows, order[rows, (total >= total[:, -1:] / 2).argmax(axis=1)]]
        kept = weights * (errors <= np.maximum(noise * (1 if turn < _HALVINGS else _NEAR), _EXACT)[:, None])
    return models, noise


def better_still(model: Image, grey: Image, other: Image, scene: Image) -> bool:
    """Whether more of the picture matches with no camera motion than with the model.

    Flow spreads from traffic over a plain road, and can carry the fit with it.
    """
    if np.abs(model).max() < _TREMOR:
        return False
    aligned = warp(other, camera_flow(model, size_of(grey)))
    still, moved = (
        cv2.blur(cv2.absdiff(grey, view).astype(np.float32), (5, 5))[::2, ::2] for view in (other, aligned)
    )
    votes = [
        (mine < _MATCH) & (mine < _CLEARLY * rival) & scene[::2, ::2]
        for mine, rival in ((still, moved), (moved, still))
    ]
    return bool(np.count_nonzero(votes[0]) > _MAJORITY * np.count_nonzero(votes[1]))


def camera_step(model: Image, size: tuple[int, int]) -> Image:
    """The model's pan, zoom and roll, as a 3 by 3 matrix on the pixels of a picture twice the grid's size.

    Its shear is left out: it comes from depth, and would fold a long path up.
    """
    if np.abs(model).max() < _TREMOR:
        return np.eye(3)
    sides = np.array(size, float)
    slopes = model[1:3].T * 2 / sides
    zoom, roll = (slopes[0, 0] + slopes[1, 1]) / 2, (slopes[1, 0] - slopes[0, 1]) / 2
    if (
        max(abs(zoom), abs(roll)) > 0.5
    ):  # no camera does this in one step: the pictures have nothing in common
        return np.eye(3)
    linear = np.array([[1 + zoom, -roll], [roll, 1 + zoom]])
    step = np.eye(3)
    step[:2, :2] = linear
    step[:2, 2] = (np.eye(2) - linear) @ (sides - 0.5) + 2 * model[0]
    return step
