"""Masks as palette PNGs, the form that video segmentation benchmarks read."""

import colorsys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from mpeg7engine.extract.motion.masks import unpack_masks

SOFTWARE = "mpeg7engine"
GOLDEN_TURN = 0.618034  # of the hue circle from each number to the next, which keeps neighbours apart

PALETTE = bytes(3) + bytes(
    round(255 * channel) for n in range(255) for channel in colorsys.hsv_to_rgb(n * GOLDEN_TURN % 1, 0.85, 1)
)


def write_masks(shots: Iterable[bytes], width: int, height: int, folder: Path) -> int:
    """Write the packed masks of consecutive shots. Gives the number of frames."""
    signature = PngImagePlugin.PngInfo()
    signature.add_text("Software", SOFTWARE)
    count = 0
    for packed in shots:
        for labels in (
            unpack_masks(packed, width, height) if packed else [np.zeros((height, width), np.uint8)]
        ):
            image = Image.fromarray(labels)
            image.putpalette(PALETTE)
            image.save(folder / f"{count:05}.png", compress_level=1, pnginfo=signature)
            count += 1
    return count


def is_mask(file: Path) -> bool:
    """Whether `write_masks` wrote it."""
    try:
        with Image.open(file, formats=["PNG"]) as image:
            return bool(image.info.get("Software") == SOFTWARE)
    except OSError:
        return False
