"""How large and how often each preset looks at a shot."""

import math

from mpeg7engine.model import Preset

# Pixels in an analysed picture. Two minutes of them must fit a worker's memory beside the decoder.
_PIXELS: dict[Preset, int] = {"default": 288 * 162, "fast": 160 * 90}
# Analysed pictures a second. Masks are carried along the track between them.
_RATE: dict[Preset, float] = {"default": 12.0, "fast": 6.0}
_SHORTEST_SIDE = 32  # pixels; dense flow needs a few patches each way


def analysis_size(width: int, height: int, preset: Preset) -> tuple[int, int]:
    """The same area whatever the source's resolution, in its shape, with even sides."""
    pixels = _PIXELS[preset]
    scale = math.sqrt(pixels / (width * height))

    def side(length: int) -> int:
        return 2 * round(min(max(length * scale, _SHORTEST_SIDE), pixels / _SHORTEST_SIDE) / 2)

    return side(width), side(height)


def analysis_rate(preset: Preset) -> float:
    return _RATE[preset]
