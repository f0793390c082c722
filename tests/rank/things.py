"""Fully described objects of a few sorts, each a little unlike its fellows."""

from dataclasses import replace

import numpy as np
from PIL import Image

from mpeg7engine.extract.decode.still import read_still
from mpeg7engine.extract.describe import describe_still
from mpeg7engine.extract.descriptors.scalable_color import scalable_color
from mpeg7engine.model import (
    ColorLayout,
    ColorShare,
    DominantColor,
    EdgeHistogram,
    HomogeneousTexture,
    RegionShape,
)
from tests import made

WHITE = (236, 236, 236)
SORTS = {
    "red round": (made.RED, "round", "smooth"),
    "white square": (WHITE, "square", "smooth"),
    "red square": (made.RED, "square", "smooth"),
    "white round": (WHITE, "round", "smooth"),
    "green rough": (made.GREEN, "long", "rough"),
}
_FORMS = {"round": (0, (0.1, 0.1)), "square": (1, (0.14, 0.07)), "long": (2, (0.2, 0.05))}


def thing(sort, seed, **fields):
    color, form, surface = SORTS[sort]
    random = np.random.default_rng([seed, *sort.encode()])

    def near(values, spread, top):
        return tuple((values + random.integers(-spread, spread + 1, len(values))).clip(0, top).tolist())

    color, (pattern, size) = near(np.array(color), 3, 255), _FORMS[form]
    shades = [near((np.array(color) * light).astype(int) // 8, 1, 31) for light in (1, 0.9, 0.8, 0.7)]
    energy = np.full(30, 170 if surface == "rough" else 90)
    described = made.thing(
        color,
        size=size,
        dominant_color=DominantColor(tuple(ColorShare(7, shade) for shade in shades)),
        scalable_color=scalable_color((color + random.normal(0, 12, (64, 3))).clip(0, 255).astype(np.uint8)),
        color_layout=ColorLayout(near(np.full(6, 16), 1, 31), (30, 16, 16), (30, 16, 16)),
        region_shape=RegionShape(near(np.where(np.arange(35) % 3 == pattern, 13, 3), 1, 15)),
        edge_histogram=EdgeHistogram(near(np.where(np.arange(80) % 5 == pattern, 5, 1), 1, 7)),
        homogeneous_texture=HomogeneousTexture(120, 40, near(energy, 8, 255), near(energy, 8, 255)),
    )
    return replace(described, **fields)


def fill(library, each=6, name="film.mp4", seed=0):
    """A shot for every object. Gives the objects' IDs by sort."""
    sorts = [sort for _ in range(each) for sort in SORTS]
    shots = [made.shot(thing(sort, seed + n), start=10 * n, end=10 * n + 10) for n, sort in enumerate(sorts)]
    ids = [shot.objects[0].id for shot in made.add(library, *shots, name=name)]
    return {sort: ids[place :: len(SORTS)] for place, sort in enumerate(SORTS)}


def found(hits):
    return [hit.objects[0].id for hit in hits]


def drawn(
    path,
    color,
):
    """A cut-out strip of rough surface; with no colour, nothing."""
    pixels = np.zeros((96, 96, 4), np.uint8)
    if color:
        pixels[36:60, :, :3] = (color + np.random.default_rng(0).normal(0, 10, (24, 96, 1))).clip(0, 255)
        pixels[36:60, :, 3] = 255
    Image.fromarray(pixels).save(path)
    return path


def fill_with_pictures(library, folder):
    """Two greens and a red, described as stills are. Gives the IDs of the greens."""
    colors = (48, 140, 40), (64, 158, 56), made.RED
    pictures = [read_still(drawn(folder / f"{n}.png", color)) for n, color in enumerate(colors)]
    objects = [describe_still("", each).shot.objects[0] for each in pictures]
    shots = [made.shot(each, start=n, end=n + 1) for n, each in enumerate(objects)]
    return {shot.objects[0].id for shot in made.add(library, *shots, name="leaves.mp4")[:2]}
