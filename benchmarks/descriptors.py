"""Each descriptor beside the reference software's time and values, and the cost of describing a shot.

The reference's times are those recorded with its vectors, not taken on this machine.
"""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, get_args

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure, seconds, shared
from mpeg7engine.extract.describe import STILL_PIXELS, describe_shot
from mpeg7engine.extract.descriptors.color_layout import color_layout
from mpeg7engine.extract.descriptors.contour_shape import contour_shape
from mpeg7engine.extract.descriptors.dominant_color import dominant_color
from mpeg7engine.extract.descriptors.edge_histogram import edge_histogram
from mpeg7engine.extract.descriptors.homogeneous_texture import homogeneous_texture
from mpeg7engine.extract.descriptors.pixels import Array, bounds, largest_square, pixel_pairs, region_pixels
from mpeg7engine.extract.descriptors.scalable_color import scalable_color
from mpeg7engine.extract.descriptors.texture_browsing import texture_browsing
from mpeg7engine.extract.motion.search import find_motion
from mpeg7engine.extract.pieces import read_footage
from mpeg7engine.model import ColorShare, DominantColor, Preset
from mpeg7engine.rank import palettes

REPEATS = 15


def _patch(picture: Array, mask: Array) -> Array:
    return cv2.cvtColor(picture[largest_square(mask)], cv2.COLOR_RGB2GRAY)


# From a decoded picture and its mask to the quantised value, which is what the reference's times cover.
EXTRACTORS: dict[str, Callable[[Any, Array], Any]] = {
    "DominantColor": lambda picture, mask: dominant_color(pixel_pairs(picture, mask, STILL_PIXELS)),
    "ScalableColor": lambda picture, mask: scalable_color(region_pixels(picture, mask)),
    "ColorLayout": color_layout,
    "EdgeHistogram": lambda picture, mask: edge_histogram(picture[(box := bounds(mask))], mask[box]),
    "HomogeneousTexture": lambda picture, mask: homogeneous_texture(_patch(picture, mask)),
    "TextureBrowsing": lambda picture, mask: texture_browsing(_patch(picture, mask)),
    "ContourShape": lambda picture, mask: contour_shape(mask),
}


def cases(folder: Path) -> Iterator[tuple[Any, Array, dict[str, Any]]]:
    """The picture (None for a shape), the mask, and the case as recorded."""
    for case in json.loads((folder / "vectors.json").read_text())["cases"]:
        picture = cv2.imread(str(folder / case["image"]), cv2.IMREAD_COLOR_RGB) if case["image"] else None
        if case["mask"]:
            yield picture, cv2.imread(str(folder / case["mask"]), cv2.IMREAD_GRAYSCALE), case
        else:
            yield picture, np.full(picture.shape[:2], 255, np.uint8), case


def color_distance(ours: DominantColor, recorded: dict[str, Any]) -> float:
    """The distance that ranking uses: 0 for equal descriptors, up to 1.41 for unlike ones."""
    theirs = DominantColor(tuple(ColorShare(v["Percentage"], tuple(v["Index"])) for v in recorded["Value"]))
    cells, weights = palettes.palettes([ours, theirs])
    signed = (palettes.shares(weights) * [[1], [-1]]).ravel()
    return float(max(0, signed @ palettes.similarity(cells.reshape(-1, 1), cells.ravel()) @ signed) ** 0.5)


def run() -> Iterator[Figure]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield from _beside_the_reference()
            for preset in get_args(Preset):
                yield _shots(preset)
    finally:
        cv2.setNumThreads(threads)


def _beside_the_reference() -> Iterator[Figure]:
    times, distances = defaultdict(list), []
    for picture, mask, case in cases(shared("mpeg7", "vectors")):
        for name, extract in EXTRACTORS.items():
            # Only libmpeg7 has TextureBrowsing; its time includes about 2 ms of starting a process.
            recorded = case["mpeg7fex"].get(name) or case.get("libmpeg7", {}).get(name, {})
            if theirs := recorded.get("ms", recorded.get("ms_process")):
                times[name].append((1000 * seconds(partial(extract, picture, mask), REPEATS), theirs))
        if picture is not None:
            ours = EXTRACTORS["DominantColor"](picture, mask)
            distances.append(color_distance(ours, case["mpeg7fex"]["DominantColor"]))
    for name, pairs in times.items():
        ours, theirs = np.array(pairs).T
        beside = (
            f"{ours.mean():.2f} ms against {theirs.mean():.2f}; faster in {sum(ours < theirs)} of {len(ours)}"
        )
        yield Figure(
            f"{name}: speed over the C++ reference", theirs.sum() / ours.sum(), "x", 1, beside=beside
        )
    beside = f"largest {max(distances):.2f}"
    yield Figure("DominantColor: mean distance from the reference", statistics.mean(distances), beside=beside)


def _shots(preset: Preset) -> Figure:
    times, objects = [], []
    for path in sorted(shared("data", "moving-camera").glob("*.mp4")):
        for footage in read_footage(path, preset):
            describe = partial(describe_shot, "v", footage, find_motion(footage, preset), preset)
            objects.append(len(describe().shot.objects))
            times.append(1000 * seconds(describe, 3))
    beside = f"{statistics.mean(objects):.1f} objects a shot"
    return Figure(
        f"Describing a shot with its pictures, {preset}", statistics.mean(times), "ms", beside=beside
    )
