"""Large libraries, made by varying the objects found in real footage. They are kept between runs."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock

from benchmarks.figures import WORK, shared
from mpeg7engine import Library, ids
from mpeg7engine.model import SPACE_DIGITS, TIME_DIGITS, Shot, Track, Trajectory, Video, VideoObject
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store.database import FILE_NAME

LARGEST = int(os.environ.get("MPEG7_BENCHMARK_OBJECTS", 1_000_000))
SIZES = (*(size for size in (10_000, 100_000) if size < LARGEST), LARGEST)
SHOTS_A_VIDEO = 100  # about ten minutes


def real_library() -> Path:
    """The footage of the reference material, indexed."""
    with Library(WORK / "real") as library:
        library.index([shared("data", name) for name in ("moving-camera", "fixed-camera", "shots", "clips")])
        return library.path


def archive(objects: int) -> Path:
    """A library of at least this many objects, stored as indexing stores them but without pictures."""
    WORK.mkdir(parents=True, exist_ok=True)
    with FileLock(WORK / f"archive-{objects}.lock"), Library(WORK / f"archive-{objects}") as library:
        held = library.counts()
        missing, number = objects - held["objects"], held["videos"]
        real = _real_shots() if missing > 0 else []
        while missing > 0:
            missing -= library._admit(*varied_video(real, number))[1]
            number += 1
        library.counts()
        return library.path


@contextmanager
def scratch_archive(objects: int) -> Iterator[Path]:
    """A copy that a benchmark may change, with its columns and without its documents."""
    source = archive(objects)
    with TemporaryDirectory(dir=WORK) as folder:
        with Library(source) as library:
            library._db.copy_to(Path(folder, FILE_NAME))
        shutil.copytree(source / "cache" / "columns", Path(folder, "cache", "columns"))
        yield Path(folder)


def _real_shots() -> list[Shot]:
    with FileLock(WORK / "real.lock"), Library(real_library()) as library:
        return [library.description(shot.id) for shot in library.shots()]


def varied_video(real: list[Shot], number: int) -> tuple[Video, list[DescribedShot]]:
    random = np.random.default_rng(number)
    video, clock, shots = ids.content_id("v", "archive", number), Fraction(0), []
    for choice in random.integers(len(real), size=SHOTS_A_VIDEO):
        shot = real[choice]
        delay = clock - shot.start
        name = ids.shot_id(video, clock, shot.end + delay)
        objects = ids.with_ids(name, (_varied(each, delay, random) for each in shot.objects))
        camera = _moved(shot.camera, delay, (0, 0))
        varied = replace(shot, id=name, start=clock, end=shot.end + delay, objects=objects, camera=camera)
        shots.append(DescribedShot(varied))
        clock = Fraction(int(varied.end) + 1)
    recorded = f"{2000 + number % 27}-{1 + number % 12:02}-{1 + number % 28:02}"
    path = f"/archive/{recorded[:4]}/reel-{number:05}.mp4"
    return Video(video, path, 1280, 720, clock, Fraction(25), recorded), shots


def _varied(real: VideoObject, delay: Fraction, random: np.random.Generator) -> VideoObject:
    """Elsewhere in the picture, in another light, and with noise on its histogram, shape and texture."""

    def noisy(values: tuple[int, ...], spread: int, low: int, high: int) -> tuple[int, ...]:
        return tuple((random.integers(-spread, spread + 1, len(values)) + values).clip(low, high).tolist())

    shift = random.normal(0, 0.04, 2)
    changes: dict[str, object] = {"start": real.start + delay, "end": real.end + delay}
    changes |= {name: _moved(getattr(real, name), delay, shift) for name in ("local", "integrated")}
    if track := real.track:
        boxes = (np.array(track.boxes) + np.tile(shift, 2)).clip(0, 1).round(SPACE_DIGITS) + 0.0
        changes["track"] = Track(_later(track.times, delay), tuple(map(tuple, boxes.tolist())))
    if (color := real.dominant_color) and not color.monochrome:
        light = int(random.integers(-2, 3))
        values = (replace(v, index=tuple(min(31, max(0, c + light)) for c in v.index)) for v in color.values)
        changes["dominant_color"] = replace(color, values=tuple(values))
    if histogram := real.scalable_color:
        coarse, fine = histogram.coefficients[:16], histogram.coefficients[16:]
        changes["scalable_color"] = replace(histogram, coefficients=noisy(coarse, 6, -255, 255) + fine)
    if shape := real.region_shape:
        changes["region_shape"] = replace(shape, magnitudes=noisy(shape.magnitudes, 1, 0, 15))
    if texture := real.homogeneous_texture:
        changes["homogeneous_texture"] = replace(texture, energy=noisy(texture.energy, 8, 0, 255))
    return replace(real, **changes)


def _moved(path: Trajectory | None, delay: Fraction, shift: object) -> Trajectory | None:
    if path is None:
        return None
    points = (np.array(path.points) + shift).round(SPACE_DIGITS) + 0.0
    return Trajectory(_later(path.times, delay), tuple(map(tuple, points.tolist())))


def _later(times: tuple[float, ...], delay: Fraction) -> tuple[float, ...]:
    step = round(float(delay), TIME_DIGITS)
    return tuple(max(0.0, round(time + step, TIME_DIGITS)) for time in times)
