"""Textured landscapes, cars and cheetahs, as RGB and RGBA arrays."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Color = tuple[int, int, int]
Picture = NDArray[np.uint8]

SHARPNESS = 3  # sprites are drawn this many times too large and then shrunk, for smooth edges


@dataclass(frozen=True)
class Scenery:
    sky: Color
    hills: Color
    ground: Color
    horizon: float  # share of the height
    seed: int


def landscape(scenery: Scenery, width: int, height: int) -> Picture:
    random = np.random.default_rng(scenery.seed)

    def noise(across: int, down: int) -> NDArray[np.float32]:
        """Smooth, with bumps of about this many pixels."""
        coarse = random.standard_normal((height // down + 2, width // across + 2), np.float32)
        smooth = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
        return np.asarray(smooth, np.float32)[..., None]

    y = np.linspace(0, 1, height, dtype=np.float32)[:, None, None]
    clouds = np.clip(0.25 * noise(90, 30) + 0.1 * noise(24, 10) + 0.05 * noise(8, 5) + 0.3 * y, 0, 0.8)
    sky = np.array(scenery.sky, np.float32) * (1 - clouds) + 250 * clouds + 2 * noise(4, 4)
    hills = np.array(scenery.hills, np.float32) * (1 + 0.1 * noise(14, 9) + 0.1 * noise(4, 4))
    ground = np.array(scenery.ground, np.float32) * (
        1 + 0.07 * noise(50, 14) + 0.09 * noise(9, 6) + 0.08 * noise(3, 5)
    )
    ridge = scenery.horizon - 0.1 + 0.035 * noise(110, height)[:1] + 0.006 * noise(10, height)[:1]
    whole = np.where(y > scenery.horizon, ground, np.where(y > ridge, hills, sky))
    picture: Picture = np.clip(whole, 0, 255).astype(np.uint8)
    for x in random.integers(0, width, width // 90).tolist():  # trees
        foot, size = round(scenery.horizon * height) + 4, int(random.integers(14, 26))
        cv2.line(picture, (x, foot), (x, foot - size), (70, 52, 36), 3, cv2.LINE_AA)
        cv2.ellipse(picture, (x, foot - size), (size, size // 3), 0, 0, 360, (38, 78, 40), -1, cv2.LINE_AA)
    return picture


class _Canvas:
    """A transparent sprite, drawn on in the pixels of its final size."""

    def __init__(self, width: int, height: int) -> None:
        self._pixels = np.zeros((height * SHARPNESS, width * SHARPNESS, 4), np.uint8)

    def polygon(self, color: Color, *points: tuple[float, float]) -> None:
        cv2.fillPoly(self._pixels, [(np.array(points) * SHARPNESS).astype(np.int32)], (*color, 255))

    def stroke(self, color: Color, width: float, *points: tuple[float, float]) -> None:
        line = (np.array(points) * SHARPNESS).astype(np.int32)
        cv2.polylines(self._pixels, [line], False, (*color, 255), round(width * SHARPNESS))

    def oval(self, color: Color, x: float, y: float, across: float, down: float) -> None:
        centre, axes = ((round(a * SHARPNESS), round(b * SHARPNESS)) for a, b in ((x, y), (across, down)))
        cv2.ellipse(self._pixels, centre, axes, 0, 0, 360, (*color, 255), -1)

    def covers(self, x: float, y: float) -> bool:
        return bool(self._pixels[round(y * SHARPNESS), round(x * SHARPNESS), 3])

    def sprite(self) -> Picture:
        """With its colours multiplied by its alpha."""
        shrink = 1 / SHARPNESS
        return np.asarray(cv2.resize(self._pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))


def car(paint: Color, time: float) -> Picture:
    """Facing right."""
    shade = (paint[0] * 3 // 4, paint[1] * 3 // 4, paint[2] * 3 // 4)
    canvas = _Canvas(150, 56)
    canvas.polygon(paint, (2, 44), (3, 22), (30, 18), (48, 2), (92, 2), (112, 18), (144, 24), (148, 44))
    canvas.polygon((185, 215, 230), (40, 18), (52, 6), (68, 6), (68, 18))
    canvas.polygon((185, 215, 230), (72, 18), (72, 6), (90, 6), (104, 18))
    canvas.stroke(shade, 3, (6, 29), (142, 31))
    for x in (38, 70, 106):
        canvas.stroke(shade, 1.5, (x, 20), (x, 42))
    canvas.oval((255, 240, 170), 143, 28, 4, 3)
    for x in (32, 118):
        canvas.oval((28, 28, 30), x, 44, 11, 11)
        canvas.oval((170, 170, 175), x, 44, 5, 5)
        canvas.oval((60, 60, 60), x + 3 * math.cos(12 * time), 44 + 3 * math.sin(12 * time), 1.2, 1.2)
    return canvas.sprite()


def cheetah(time: float) -> Picture:
    """Facing right, at a gallop."""
    coat, spot = (222, 168, 72), (48, 32, 20)
    canvas = _Canvas(170, 72)
    for hip, phase in ((56, 0), (62, 0.7), (116, math.pi), (122, math.pi + 0.7)):
        swing = math.sin(11 * time + phase)
        canvas.stroke(coat, 8, (hip, 32), (hip + 9 * swing, 50), (hip + 19 * swing - 3, 66))
    canvas.stroke(coat, 6, (48, 24), (26, 26), (6, 14 + 4 * math.sin(11 * time)))
    canvas.oval(coat, 88, 28, 48, 17)
    canvas.stroke(coat, 18, (124, 25), (146, 17))
    canvas.oval(coat, 152, 16, 14, 11)
    canvas.oval(coat, 145, 6, 4, 5)
    for x, y in np.random.default_rng(1).uniform((42, 10), (142, 42), (70, 2)).tolist():
        if canvas.covers(x, y - 2) and canvas.covers(x, y + 2):
            canvas.oval(spot, x, y, 1.8, 1.8)
    canvas.oval(spot, 157, 13, 1.6, 1.6)
    return canvas.sprite()


def paste(picture: Picture, sprite: Picture, x: float, y: float) -> None:
    """Centre the sprite on a pixel position; it may lie partly or wholly outside."""
    height, width = sprite.shape[:2]
    left, top = round(x - width / 2), round(y - height / 2)
    behind = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    shown = sprite[max(-top, 0) :, max(-left, 0) :][: behind.shape[0], : behind.shape[1]]
    behind[:] = behind * (1 - shown[..., 3:] / 255) + shown[..., :3]
