"""A model that sees and reads nothing but colours, and media for it."""

import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from tests.library.films import film

COLORS = {"scarlet": (210, 30, 30), "leaf": (60, 130, 60), "navy": (20, 30, 140), "gold": (230, 200, 30)}
STILLS = {"navy-1": (20, 30, 140), "navy-2": (25, 40, 130), "scarlet": (215, 25, 35), "mud": (100, 80, 110)}
DIMENSIONS = 48
REACH = 45  # levels from a named colour at which it is half seen


class ColorModel:
    identity, scale, side, grid, batch, runs_on = "colors-1", 30.0, 56, 14, 2, "CPU, float32"

    def __init__(self):
        self.read, self.sheets, self.fails_after = [], 0, None

    def texts(self, texts):
        self.read += texts
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            if text in COLORS:
                vector[list(COLORS).index(text)] = 1
            else:
                vector[8:] = np.random.default_rng(zlib.crc32(text.encode())).normal(size=DIMENSIONS - 8)
                vector[:4] = vector[8:12] / 100
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def regions(self, pictures, parts):
        if self.fails_after is not None and self.sheets >= self.fails_after:
            raise KeyboardInterrupt
        self.sheets += len(pictures)
        patches = pictures.reshape(-1, 14, 4, 14, 4, 3).mean(axis=(2, 4))
        return [
            np.array([_seen(each[own == part]) for part in range(own.max() + 1)])
            for each, own in zip(patches, parts, strict=True)
        ]


def _seen(colors):
    distances = np.linalg.norm(colors[:, None] - np.array(list(COLORS.values())), axis=2)
    vector = np.zeros(DIMENSIONS, np.float32)
    vector[:4], vector[4] = (0.5 ** ((distances / REACH) ** 2)).mean(axis=0), 0.5
    return vector / np.linalg.norm(vector)


def write_media(folder):
    film(folder / "film.mp4", seconds=2.2)
    for name, color in STILLS.items():
        Image.new("RGB", (64, 48), color).save(folder / f"{name}.png")


def names(hits):
    return [Path(hit.video).stem for hit in hits]


def object_in(library, name, kind="picture"):
    return next(each.id for each in library.objects() if Path(each.video).stem == name and each.kind == kind)
