"""How well the masks of moving objects match public ground truth, beside OpenCV's MOG2."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.figures import Figure, shared
from mpeg7engine import Library
from mpeg7engine.model import Preset

Masks = NDArray[np.uint8]
OBJECT, UNSCORED = 255, 128


def run() -> Iterator[Figure]:
    moving, fixed = (sorted(shared("data", f"{kind}-camera").glob("*.mp4")) for kind in ("moving", "fixed"))
    for name, clips, measure, goals in (
        ("J, moving camera", moving, region_similarity, {"default": 0.66, "fast": 0.46}),
        ("F, fixed camera", fixed, f_measure, {"default": 0.75, "fast": None}),
    ):
        peer = _mean(measure, clips, map(mog2, clips))
        for preset, goal in goals.items():
            ours = _mean(measure, clips, indexed_masks(clips, preset))
            yield Figure(f"Masks: {name}, {preset} preset", ours, at_least=goal, beside=f"MOG2 {peer:.3f}")


def indexed_masks(clips: list[Path], preset: Preset) -> Iterator[Masks]:
    """Each clip's label images, as `mpeg7 masks` writes them."""
    from PIL import Image

    with tempfile.TemporaryDirectory() as work, Library(Path(work, "library")) as library:
        library.index(clips, preset=preset)
        for number, clip in enumerate(clips):
            folder = Path(work, str(number))
            library.masks(clip, folder)
            yield np.stack([np.asarray(Image.open(path)) for path in sorted(folder.glob("*.png"))])


def mog2(clip: Path) -> Masks:
    """With its defaults, shadows left out, and a 5-pixel median."""
    import av

    model = cv2.createBackgroundSubtractorMOG2()
    with av.open(clip) as container:
        found = [
            model.apply(frame.to_ndarray(format="bgr24")) == OBJECT for frame in container.decode(video=0)
        ]
    return np.stack([cv2.medianBlur(mask.view(np.uint8), 5) for mask in found])


def region_similarity(found: NDArray[np.bool_], truth: Masks) -> float:
    """Intersection over union a frame, the first and the last left out."""
    both = (found & (truth == OBJECT)).sum(axis=(1, 2))
    either = ((found | (truth == OBJECT)) & (truth != UNSCORED)).sum(axis=(1, 2))
    return float(np.where(either > 0, both / np.maximum(either, 1), 1)[1:-1].mean())


def f_measure(found: NDArray[np.bool_], truth: Masks) -> float:
    true = truth == OBJECT
    return float(2 * (found & true).sum() / ((found & (truth != UNSCORED)).sum() + true.sum()))


def _mean(
    measure: Callable[[NDArray[np.bool_], Masks], float], clips: list[Path], masks: Iterator[Masks]
) -> float:
    scores = [
        measure(found > 0, np.load(clip.with_suffix(".npz"))["masks"])
        for clip, found in zip(clips, masks, strict=True)
    ]
    return float(np.mean(scores))
