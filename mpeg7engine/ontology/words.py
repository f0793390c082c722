"""The descriptors and their words. These never change; a fit changes only where a word holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from mpeg7engine.model import KINDS

Hedge = Literal["very", "slightly"]
HEDGES: tuple[Hedge, ...] = get_args(Hedge)

COLORS = ("black", "white", "gray", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
SPELLINGS = {"grey": "gray", "colour": "color", "centre": "middle", "center": "middle"} | {
    f"{way}wards": f"{way}ward" for way in ("left", "right", "up", "down")
}


@dataclass(frozen=True, slots=True)
class Descriptor:
    name: str
    words: tuple[str, ...]  # from low values to high, where they have an order
    source: str  # the MPEG-7 descriptor or description tool behind it
    unit: str = ""
    group: str | None = None  # the descriptor above it in the hierarchy
    fuzzy: bool = False  # its ranges are fitted, and its words take a hedge


_SPEEDS = ("slow", "medium", "fast")
_PATH = "MotionTrajectory"

# Of objects, by name. A word that several share belongs, when bare, to the first.
DESCRIPTORS = {
    each.name: each
    for each in (
        Descriptor("kind", KINDS, "MovingRegion"),
        Descriptor("color", COLORS, "DominantColor", "share of the object"),
        Descriptor("size", ("small", "medium", "large"), "MovingRegion", "share of the picture", None, True),
        Descriptor("shape", ("round", "medium", "oblong"), "ContourShape", "length over width", None, True),
        Descriptor("texture", ("smooth", "medium", "textured"), "HomogeneousTexture", "energy", None, True),
        Descriptor("x position", ("left", "middle", "right"), _PATH, "picture widths", "position", True),
        Descriptor("y position", ("top", "middle", "bottom"), _PATH, "picture heights", "position", True),
        Descriptor("speed", _SPEEDS, _PATH, "pictures a second", "motion", True),
        Descriptor("x speed", _SPEEDS, _PATH, "picture widths a second", "motion", True),
        Descriptor("y speed", _SPEEDS, _PATH, "picture heights a second", "motion", True),
        Descriptor("x direction", ("leftward", "rightward"), _PATH, "share of the displacement", "motion"),
        Descriptor("y direction", ("upward", "downward"), _PATH, "share of the displacement", "motion"),
    )
}
FUZZY = tuple(name for name, each in DESCRIPTORS.items() if each.fuzzy)

# Of shots.
ACTIVITY = Descriptor("activity", ("low", "medium", "high"), "MotionActivity", "intensity")
INTENSITIES = {"low": (1, 2), "medium": (3,), "high": (4, 5)}

# Words that must name their descriptor, with the descriptors that could be meant.
AMBIGUOUS = {
    word: tuple(name for name, each in DESCRIPTORS.items() if word in each.words)
    for word in ("medium", "middle")
}
# Words that may stand alone, with the descriptor that they then mean.
BARE = {
    word: name for name, each in reversed(DESCRIPTORS.items()) for word in each.words if word not in AMBIGUOUS
}

# A definition only has to rule out what is plainly something else; feedback does the rest.
STARTERS = {
    "RedCar": "red, shape: medium or oblong, not background",
    "BlueCar": "blue, shape: medium or oblong, not background",
    "Cheetah": "color: yellow or orange or brown, shape: medium or oblong, not background",
    "Face": "color: pink or orange or brown, shape: round or medium, not very large",
    "Sky": "color: blue or white, top, background",
    "Grass": "green, y position: middle or bottom, background",
    "Sea": "blue, y position: middle or bottom, background",
}


def activity_of(intensity: int | None) -> str | None:
    """The word for a MotionActivity intensity; None when that is unknown (None or 0)."""
    return next((word for word, levels in INTENSITIES.items() if intensity in levels), None)


def typed(descriptor: str, word: str) -> str:
    """A word as a user types it: alone where that is enough."""
    return word if BARE.get(word) == descriptor else f"{descriptor}: {word}"


def telling(words: Iterable[str]) -> tuple[str, ...]:
    """Those of an object's words that stand alone, for places with little room."""
    return tuple(word for word in words if word in BARE)
