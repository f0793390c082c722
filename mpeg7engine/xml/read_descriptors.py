"""Visual descriptors in the standard's spelling or a known writer's. A wrong one raises DocumentError."""

import re
from collections.abc import Callable
from typing import Any

from mpeg7engine import model
from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.elements import Element, attribute, child, children, integers, name_of, needed

COEFFICIENT_COUNTS = (16, 32, 64, 128, 256)
LAYOUT_COUNTS = (2, 5, 9, 14, 20, 27, 63)
DEFAULT_BINS = 32
MOST_COLORS = 8
MOST_PEAKS = 62


def _list(element: Element, name: str, top: int, *counts: int) -> tuple[Any, ...]:
    return integers(needed(element, name).text, name, top, *counts)


def _optional(element: Element, name: str, top: int, count: int) -> Any:
    found = child(element, name)
    return None if found is None else integers(found.text, name, top, count)


def _one(element: Element, name: str, top: int) -> int:
    return int(_list(element, name, top, 1)[0])


def _attribute(element: Element, name: str, top: int) -> int:
    return integers(element.get(name), name, top, 1)[0]


def _choice(text: str | None, name: str, *choices: str) -> Any:
    """Spaces and letter case do not matter: "very coarse" is `veryCoarse`."""
    plain = re.sub(r"[\s_-]", "", text or "").lower()
    if found := next((each for each in choices if each.lower() == plain), None):
        return found
    raise DocumentError(f"{name} is not one of {', '.join(choices)}")


def motion_activity(element: Element) -> model.MotionActivity:
    spread = child(element, "SpatialDistributionParams")
    runs = None
    if spread is not None:
        runs = (
            _attribute(spread, "numOfShortRuns", 63),
            _attribute(spread, "numOfMediumRuns", 31),
            _attribute(spread, "numOfLongRuns", 31),
        )
    direction = _optional(element, "DominantDirection", 7, 1)
    return model.MotionActivity(
        integers(needed(element, "Intensity").text, "Intensity", 5, 1, bottom=1)[0],
        direction and direction[0],
        runs,
        _optional(element, "TemporalParams", 63, 5),
    )


def color_bins(element: Element) -> tuple[int, ...] | None:
    """For each place in a colour's Index, the bins that the descriptor declares."""
    if (declared := child(element, "ColorQuantization")) is None:
        return None
    bins = tuple(integers(e.text, "NumOfBins", 4095, 1, bottom=1)[0] for e in children(declared, "NumOfBins"))
    if len(bins) not in (1, 3):
        raise DocumentError(f"ColorQuantization has {len(bins)} components, not 1 or 3")
    return bins * 3 if len(bins) == 1 else bins


def _dominant_color(element: Element) -> model.DominantColor:
    declared = child(element, "ColorSpace")
    space = "RGB" if declared is None else declared.get("type", "RGB")
    monochrome = _choice(space, "ColorSpace", "RGB", "Monochrome") == "Monochrome"
    order = [(each.text or "").strip() for each in element.iterfind("{*}ColorQuantization/{*}Component")]
    if not monochrome and order not in ([], ["R", "G", "B"]):
        raise DocumentError("its components are not R, G, B")
    colors = []
    for value in children(element, "Value", "Values"):
        written = child(value, "Index", "ColorValueIndex")
        if written is None or not (written.text or "").strip():
            continue  # an empty cluster
        index: Any = integers(written.text, "Index", 4095, *((1, 3) if monochrome else (3,)))
        index = index[:1] * 3 if monochrome else index
        colors.append(
            model.ColorShare(_one(value, "Percentage", 31), index, _optional(value, "ColorVariance", 1, 3))
        )
    if not 0 < len(colors) <= MOST_COLORS:
        raise DocumentError(f"it has {len(colors)} colours, not 1 to {MOST_COLORS}")
    # libmpeg7 writes 8-bit indexes without saying so.
    eight_bits = max(max(color.index) for color in colors) >= DEFAULT_BINS
    bins: Any = color_bins(element) or (256 if eight_bits else DEFAULT_BINS,) * 3
    bins = bins[:1] * 3 if monochrome else bins
    if any(index >= count for color in colors for index, count in zip(color.index, bins, strict=True)):
        raise DocumentError("a colour's Index is past its bins")
    coherency = _optional(element, "SpatialCoherency", 31, 1) or (0,)
    return model.DominantColor(tuple(colors), coherency[0], bins, monochrome)


def _scalable_color(element: Element, aggregation: Any = None) -> model.ScalableColor:
    text = needed(element, "Coeff", "Coefficients").text
    values = integers(text, "Coeff", 32767, *COEFFICIENT_COUNTS, bottom=-32768)
    count = attribute(element, "numOfCoeff", "NumberOfCoefficients")
    if (
        count
        and count.lstrip("0") != str(len(values))
        and count != str(COEFFICIENT_COUNTS.index(len(values)))
    ):
        raise DocumentError(f"Coeff has {len(values)} values, but numOfCoeff is {count[:9]}")
    planes = attribute(element, "numOfBitplanesDiscarded", "NumberOfBitplanesDiscarded") or "0"
    return model.ScalableColor(
        values, int(_choice(planes, "numOfBitplanesDiscarded", *"0123468")), aggregation
    )


def _group_color(element: Element) -> model.ScalableColor:
    aggregation = _choice(
        attribute(element, "aggregation"), "aggregation", "Average", "Median", "Intersection"
    )
    return _scalable_color(needed(element, "ScalableColor"), aggregation)


def _color_layout(element: Element) -> model.ColorLayout:
    texts = {name_of(each).rstrip("0123456789"): each.text for each in children(element)}
    y, cb, cr = (
        _list(element, f"{name}DCCoeff", 63, 1)
        + integers(texts.get(f"{name}ACCoeff"), f"{name}ACCoeff", 31, *LAYOUT_COUNTS)
        for name in ("Y", "Cb", "Cr")
    )
    if len(cb) != len(cr):
        raise DocumentError("CbACCoeff and CrACCoeff differ in length")
    return model.ColorLayout(y, cb, cr)


def _contour_shape(element: Element) -> model.ContourShape:
    peaks = tuple((_attribute(e, "peakX", 63), _attribute(e, "peakY", 7)) for e in children(element, "Peak"))
    if len(peaks) > MOST_PEAKS:
        raise DocumentError(f"it has more than {MOST_PEAKS} peaks")
    circularity, eccentricity = _list(element, "GlobalCurvature", 63, 2)
    prototype = _optional(element, "PrototypeCurvature", 63, 2)
    return model.ContourShape(circularity, eccentricity, prototype, _one(element, "HighestPeakY", 127), peaks)


def _homogeneous_texture(element: Element) -> model.HomogeneousTexture:
    return model.HomogeneousTexture(
        _one(element, "Average", 255),
        _one(element, "StandardDeviation", 255),
        _list(element, "Energy", 255, 30),
        _optional(element, "EnergyDeviation", 255, 30),
    )


def _texture_browsing(element: Element) -> model.TextureBrowsing:
    ways = ("noDirectionality", *(f"{angle}Degree" for angle in range(0, 180, 30)))
    directions = [_choice(each.text, "Direction", *ways) for each in children(element, "Direction")]
    scales = [
        _choice(e.text, "Scale", "fine", "medium", "coarse", "veryCoarse") for e in children(element, "Scale")
    ]
    if len(directions) != len(scales) or len(scales) not in (1, 2):
        raise DocumentError("it needs one or two pairs of Direction and Scale")
    grades = ("irregular", "slightlyRegular", "regular", "highlyRegular")
    regularity = _choice(needed(element, "Regularity").text, "Regularity", *grades)
    return model.TextureBrowsing(regularity, tuple(zip(directions, scales, strict=True)))


# By type: the field of `VideoObject` that it fills, and its reader.
APPEARANCE: dict[str, tuple[str, Callable[[Element], object]]] = {
    "DominantColor": ("dominant_color", _dominant_color),
    "ScalableColor": ("scalable_color", _scalable_color),
    "GoFGoPColor": ("scalable_color", _group_color),
    "ColorLayout": ("color_layout", _color_layout),
    "ContourShape": ("contour_shape", _contour_shape),
    "RegionShape": ("region_shape", lambda e: model.RegionShape(_list(e, "MagnitudeOfART", 15, 35))),
    "HomogeneousTexture": ("homogeneous_texture", _homogeneous_texture),
    "TextureBrowsing": ("texture_browsing", _texture_browsing),
    "EdgeHistogram": ("edge_histogram", lambda e: model.EdgeHistogram(_list(e, "BinCounts", 7, 80))),
}
