"""The demo's script: five shots, of which one answers `QUERY` and four nearly do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import av
import numpy as np

from mpeg7engine.demo.drawing import Picture, Scenery, car, cheetah, landscape, paste

QUERY = "RedCar before Cheetah, left of"
WIDTH, HEIGHT, RATE = 640, 360, 25
SHOT_SECONDS = 5

red_car = partial(car, (205, 28, 30))
blue_car = partial(car, (30, 70, 205))


@dataclass(frozen=True)
class Actor:
    draw: Callable[[float], Picture]
    y: float  # share of the height
    times: tuple[float, float]  # seconds into the shot at which it is at `places`; it goes on beyond both
    places: tuple[float, float]  # shares of the width


@dataclass(frozen=True)
class Scene:
    caption: str
    scenery: Scenery
    pan: int  # pixels a frame
    actors: tuple[Actor, ...]


def leaving(draw: Callable[[float], Picture], side: str, y: float = 0.8) -> Actor:
    """In view from the start, and gone after 1.3 seconds."""
    return Actor(draw, y, (0, 1.3), (0.45, -0.14) if side == "left" else (0.55, 1.14))


def arriving(draw: Callable[[float], Picture], side: str, y: float = 0.7) -> Actor:
    """In view for the last 1.3 seconds."""
    return Actor(draw, y, (3.7, 5), (-0.14, 0.45) if side == "left" else (1.14, 0.55))


SCENES = (
    Scene(
        "a cheetah on the right, then a red car on the left",
        Scenery((110, 165, 235), (96, 112, 132), (84, 138, 58), 0.48, 1),
        1,
        (leaving(cheetah, "right"), arriving(red_car, "left")),
    ),
    Scene(
        "a blue car on the left, then a cheetah on the right",
        Scenery((186, 204, 226), (58, 92, 62), (128, 128, 124), 0.36, 2),
        2,
        (leaving(blue_car, "left"), arriving(cheetah, "right")),
    ),
    Scene(
        "a red car on the left, then a cheetah on the right",
        Scenery((84, 146, 228), (128, 118, 112), (66, 124, 52), 0.54, 3),
        1,
        (leaving(red_car, "left"), arriving(cheetah, "right")),
    ),
    Scene(
        "a red car on the right, then a cheetah on the left",
        Scenery((164, 198, 240), (40, 96, 150), (104, 156, 72), 0.33, 4),
        -2,
        (leaving(red_car, "right"), arriving(cheetah, "left")),
    ),
    Scene(
        "a red car and a cheetah together, the car behind",
        Scenery((124, 172, 226), (52, 84, 56), (100, 102, 106), 0.5, 5),
        7,
        (Actor(red_car, 0.85, (0, 5), (0.14, 0.4)), Actor(cheetah, 0.62, (0, 5), (0.55, 0.84))),
    ),
)


def frames(scene: Scene) -> Iterator[Picture]:
    count = SHOT_SECONDS * RATE
    backdrop = landscape(scene.scenery, WIDTH + abs(scene.pan) * count, HEIGHT)
    for number in range(count):
        left = scene.pan * (number if scene.pan > 0 else number - count)
        picture = backdrop[:, left : left + WIDTH].copy()
        time = number / RATE
        for actor in scene.actors:
            pace = np.diff(actor.places)[0] / np.diff(actor.times)[0]
            x = actor.places[0] + pace * (time - actor.times[0])
            paste(picture, actor.draw(time)[:, :: 1 if pace > 0 else -1], x * WIDTH, actor.y * HEIGHT)
        yield picture


def write_film(path: Path) -> None:
    """As an ordinary H.264 file, which appears only once it is whole."""
    draft = path.with_name(f".{path.name}")
    with draft.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=RATE, options={"preset": "veryfast", "crf": "20"})
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        for scene in SCENES:
            for picture in frames(scene):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    draft.replace(path)
