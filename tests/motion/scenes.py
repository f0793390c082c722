"""Rendered scenes with known truth. Places are in picture heights from the middle of the first view."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import cv2
import numpy as np

from mpeg7engine.extract.footage import Footage, Frame
from mpeg7engine.extract.motion.plan import analysis_rate, analysis_size

RED, BLUE, TAN, GREY = (200, 40, 35), (40, 70, 190), (205, 165, 90), (185, 185, 185)
DETAIL = 360  # texture pixels to a picture height


@dataclass(frozen=True)
class Actor:
    keys: tuple[tuple[float, float, float], ...]  # time, x, y; straight between them, at rest beyond
    colour: tuple[int, int, int] = RED
    radii: tuple[float, float] = (0.14, 0.08)

    def place(self, time):
        times, *places = zip(*self.keys, strict=True)
        return np.array([np.interp(time, times, along) for along in places])


@dataclass(frozen=True)
class Scene:
    actors: tuple[Actor, ...] = ()
    camera: Callable[[float], tuple[float, float, float]] = lambda time: (0, 0, 1)  # x, y, zoom
    seconds: float = 4
    post: float = 0  # width of a post at x = 0 that stands in front of the actors
    leaves: bool = False  # the top left of the scene sways
    infrared: bool = False
    noise: float = 2  # grey levels
    exposure: Callable[[float], float] = lambda time: 1
    bars: bool = False
    logo: bool = False
    caption: bool = False  # a new line each second
    seed: int = 0

    def render(self, time, width, height):
        """The picture, and each actor's number where it shows."""
        world, truth = self._world(time, width, height), self.labels(time, width, height)
        picture = _painted(_texture(self.seed, (105, 125, 90), 30), world)
        if self.leaves:
            bush = (world[..., 0] < -0.2) & (world[..., 1] < -0.1)
            sway = np.sin(6.5 * time + 9 * world[..., ::-1]) + 0.5 * np.sin(15 * time + 23 * world)
            picture[bush] = _painted(_texture(self.seed + 1, (50, 100, 40), 45), world + 0.008 * sway)[bush]
        for number, actor in enumerate(self.actors, 1):
            coat = _texture(self.seed + 1 + number, actor.colour, 22)
            picture[truth == number] = _painted(coat, world - actor.place(time))[truth == number]
        if self.post:
            post = np.abs(world[..., 0]) < self.post / 2
            picture[post] = _painted(_texture(self.seed + 1, (90, 70, 55), 20), world)[post]
        return self._filmed(picture, time), truth

    def labels(self, time, width, height):
        world = self._world(time, width, height)
        x, y = world[:1, :, 0], world[:, :1, 1]
        truth = np.zeros((height, width), np.uint8)
        for number, actor in enumerate(self.actors, 1):
            (left, top), (across, down) = actor.place(time), actor.radii
            truth[np.abs((x - left) / across) ** 3 + np.abs((y - top) / down) ** 3 <= 1] = number
        return truth * (np.abs(x) >= self.post / 2)

    def _world(self, time, width, height):
        x, y, zoom = self.camera(time)
        across, down = ((np.arange(side) - (side - 1) / 2) / (height * zoom) for side in (width, height))
        return np.dstack(np.meshgrid(np.float32(across + x), np.float32(down + y)))

    def _filmed(self, picture, time):
        height, width = picture.shape[:2]
        if self.infrared:
            picture = picture.mean(axis=2, keepdims=True)
        grain = np.random.default_rng([self.seed, round(time * 1000)]).standard_normal(
            (height, width, 1), np.float32
        )
        picture = np.clip(picture * self.exposure(time) + self.noise * grain, 0, 255).astype(np.uint8)
        picture = np.broadcast_to(picture, (height, width, 3)).copy()
        if self.bars:
            picture[: height // 8] = picture[-(height // 8) :] = 0
        for shown, text, (x, y) in (
            (self.logo, "TV9", (0.8, 0.24)),
            (self.caption, ("Good evening", "and now this", "more at ten")[int(time) % 3], (0.3, 0.92)),
        ):
            if shown:
                place, bold = (int(x * width), int(y * height)), max(height // 90, 1)
                cv2.putText(picture, text, place, 0, height / 300, (250, 250, 250), bold, cv2.LINE_AA)
        return picture

    def footage(self, preset="default", rate=24, size=(16, 9)):
        """As decoding would hand it over, without codec vectors."""
        width, height = analysis_size(*size, preset)
        times = [Fraction(index, rate) for index in range(round(self.seconds * rate))]
        step = max(round(rate / analysis_rate(preset)), 1)
        frames = [
            Frame(index, float(times[index]), self.render(float(times[index]), width, height)[0])
            for index in range(0, len(times), step)
        ]
        return Footage(times, Fraction(len(times), rate), frames, frames[:1])


@lru_cache(maxsize=16)
def _texture(seed, colour, contrast):
    """A tile with detail at every scale and some hard edges."""
    random = np.random.default_rng(seed)
    waves = np.hypot(*np.meshgrid(np.fft.rfftfreq(512), np.fft.fftfreq(512)))
    layers = np.fft.irfft2(
        np.fft.rfft2(random.normal(size=(3, 512, 512))) * np.exp(-60 * waves**2) / (waves + 0.01)
    )
    light, patches, hue = (layer[..., None] / layer.std() for layer in layers)
    return (colour + contrast * (0.7 * light + 0.5 * np.tanh(4 * patches) + 0.25 * hue * (1, 0, -1))).astype(
        np.float32
    )


def _painted(texture, places):
    pixels = (places * DETAIL).astype(np.float32)
    return cv2.remap(texture, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def pan(time):
    return 0.2 * time - 0.4, 0, 1


def shake(time):
    return 0.012 * np.sin(9 * time) + 0.005 * np.sin(23 * time), 0.01 * np.sin(7 * time + 1), 1


def _jumps(time):
    return 1.35 if 1.5 <= time < 2.7 else 0.85


CAR = Actor(((0.5, -1.6, 0.15), (3.5, 1.6, 0.15)))
_STOPS = Actor(((0, -0.7, 0.1), (1.3, 0, 0.1), (2.7, 0, 0.1), (4, 0.7, 0.1)))
_CROSS = (Actor(((0, -0.7, 0.1), (4, 0.7, 0.1))), Actor(((0, 0.7, 0.14), (4, -0.7, 0.14)), BLUE))
_ANIMAL = Actor(((0, 0.2, 0.2), (2.6, 0.2, 0.2), (4, -0.5, 0.25)), GREY)
_TRAP = Scene(infrared=True, noise=7, leaves=True, exposure=_jumps)

WITH_OBJECTS = {
    "passes": Scene((CAR,)),
    "passes under a pan": Scene((CAR,), pan),
    "passes under bars and a logo": Scene((CAR,), pan, bars=True, logo=True),
    "passes a shaky camera": Scene((CAR,), shake),
    "is followed": Scene((Actor(((0, 0, 0.05), (4, 2, 0.05))),), lambda time: (0.5 * time, 0, 1)),
    "goes behind a post": Scene((CAR,), post=0.45),
    "goes behind a post under a pan": Scene((CAR,), pan, post=0.45),
    "is cut by a pole": Scene(_CROSS[:1], pan, post=0.08),
    "stops": Scene((_STOPS,)),
    "stops under a pan": Scene((_STOPS,), pan),
    "comes to rest under a pan": Scene((Actor(((0, -0.7, 0.1), (2, 0.3, 0.1))),), pan),
    "two cross": Scene(_CROSS),
    "two cross under a pan": Scene(_CROSS, pan),
    "two alike cross": Scene((_CROSS[0], replace(_CROSS[1], colour=RED))),
    "a slow and a fast one": Scene((CAR, Actor(((0, 0.2, -0.2), (4, -0.2, -0.2)), TAN, (0.06, 0.1))), pan),
    "one after another": Scene(
        (Actor(((0, -1.6, 0.2), (2, 1.6, 0.2))), Actor(((2, -1.6, 0.1), (4, 1.6, 0.1)), TAN)), pan
    ),
    "is small": Scene((Actor(((0, -0.6, -0.2), (4, 0.6, 0)), BLUE, (0.03, 0.025)),), pan),
    "is large": Scene((Actor(((0, -0.4, 0), (4, 0.4, 0)), TAN, (0.45, 0.3)),)),
    "an animal rests, then leaves": replace(_TRAP, actors=(_ANIMAL,)),
    "an animal strolls": replace(_TRAP, actors=(Actor(((0, 0.2, 0.2), (4, -0.1, 0.2)), GREY),)),
}
WITHOUT_OBJECTS = {
    "nothing": Scene(),
    "a pan": Scene(camera=pan),
    "a fast pan": Scene(camera=lambda time: (1.2 * time, 0.1 * time, 1)),
    "a zoom": Scene(camera=lambda time: (0, 0, 1 + 0.2 * time)),
    "a shaky hand": Scene(camera=shake),
    "bars and a logo": Scene(camera=pan, bars=True, logo=True),
    "captions": Scene(caption=True),
    "captions under a pan": Scene(camera=pan, caption=True),
    "noise": Scene(noise=14),
    "noise under a pan": Scene(camera=pan, noise=14),
    "exposure jumps": Scene(exposure=_jumps),
    "exposure jumps under a pan": Scene(camera=pan, exposure=_jumps),
    "wind in leaves": Scene(leaves=True),
    "wind in leaves under a pan": Scene(camera=pan, leaves=True),
    "an empty camera trap": _TRAP,
}
