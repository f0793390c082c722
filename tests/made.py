"""Descriptions made by hand, for tests that need a library but no video."""

from dataclasses import replace
from fractions import Fraction

from mpeg7engine import ids
from mpeg7engine.model import (
    ColorShare,
    ContourShape,
    DominantColor,
    MotionActivity,
    Shot,
    Track,
    Trajectory,
    Video,
    VideoObject,
)
from mpeg7engine.pictures import DescribedShot

RED, BLUE, GREEN, TAN, SKY = (200, 24, 24), (24, 56, 200), (56, 150, 48), (208, 160, 64), (120, 180, 240)


def thing(color=RED, start=0, end=2, at=(0.5, 0.5), to=None, size=(0.2, 0.1), kind="moving", **fields):
    """An object of one colour (None: unknown) that goes from `at` to `to` under a still camera."""
    start, end = Fraction(str(start)), Fraction(str(end))
    times = (round(float(start), 3), round(float(end), 3))
    points = tuple((round(float(x), 4), round(float(y), 4)) for x, y in (at, to or at))
    width, height = size
    boxes = tuple(
        tuple(
            round(min(1.0, max(0.0, v)), 4)
            for v in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        )
        for x, y in points
    )
    path = Trajectory(times, points)
    made = VideoObject(
        id="",
        kind=kind,
        start=start,
        end=end,
        track=Track(times, boxes),
        area=round(float(width * height), 4),
        local=path,
        integrated=path,
        dominant_color=color and DominantColor((ColorShare(31, tuple(c // 8 for c in color)),)),
        contour_shape=ContourShape(4, min(63, int(64 * (max(size) / min(size) - 1) / 9))),
    )
    return replace(made, **fields)


def shot(*objects, start=0, end=10, intensity=2, **fields):
    activity = intensity and MotionActivity(intensity)
    return Shot("", Fraction(str(start)), Fraction(str(end)), objects, activity, **fields)


def video(*shots, name="film.mp4", **fields):
    """A video and its shots, all with their IDs."""
    made = Video(ids.content_id("v", name), f"/media/{name}", 640, 360, shots[-1].end, Fraction(25))
    made = replace(made, **fields)
    named = [replace(each, id=ids.shot_id(made.id, each.start, each.end)) for each in shots]
    return made, [replace(each, objects=ids.with_ids(each.id, each.objects)) for each in named]


def add(library, *shots, **fields):
    """Put a video of these shots into a library. Gives the shots with their IDs."""
    made, named = video(*shots, **fields)
    library._admit(made, map(DescribedShot, named))
    return named
