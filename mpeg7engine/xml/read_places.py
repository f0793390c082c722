"""Where and when a region is: locators, trajectories and the camera's motion, in picture coordinates."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mpeg7engine.errors import DocumentError
from mpeg7engine.model import SPACE_DIGITS, TIME_DIGITS, Box, Point, Track, Trajectory
from mpeg7engine.xml.context import DURATIONS, Context, Span
from mpeg7engine.xml.elements import Element, attribute, below, child, children, name_of, needed, reals
from mpeg7engine.xml.times import MILLISECONDS, storable

CURVE_STEPS = 4  # straight pieces that stand for one accelerated interval: within 2% of its bend
MOST_KEYS = 65535  # the standard's limit
MOST_CORNERS = 5_000_000  # vertices times keys in one outline
FARTHEST = 1e6  # pictures from the origin; a camera that pans for hours stays well inside
KEY_SLACK = 0.05  # seconds by which a key may lie outside its span: writers round to frames

Keys = tuple[list[float], list[float], list[float]]  # times, x, y


@dataclass(frozen=True)
class Place:
    span: Span | None = None
    track: Track | None = None
    area: float | None = None


def trajectory(context: Context, element: Element, span: Span | None) -> tuple[str, Trajectory]:
    """A MotionTrajectory, and the field of `VideoObject` that it fills."""
    frame = child(element, "CoordRef", "TrajCoordRef", "CoordDef", "TrajCoordDef")
    times, xs, ys = _keys(context, needed(element, "Params"), span, _scale(context, frame))
    times, points = _rising(times, list(zip(xs, ys, strict=True)))
    if len(times) < 2:
        raise DocumentError("it has fewer than two moments")
    return "integrated" if _is_integrated(frame) else "local", Trajectory(tuple(times), tuple(points))


def camera(context: Context, system: Element, start: Fraction) -> Trajectory:
    """Our own IntegratedCoordinateSystem."""
    steps = [round(storable(context.length(each)) * MILLISECONDS) for each in children(system, "TimeIncr")]
    counts = list(accumulate(steps, initial=round(start * MILLISECONDS)))[1:]
    values = _scaled(reals([each.text or "" for each in children(system, "MotionParams")], "MotionParams"), 1)
    if len(values) != 2 * len(steps) or not 2 <= len(steps) <= MOST_KEYS or min(steps[1:]) <= 0:
        raise DocumentError("it needs two or more rising times, each with two MotionParams")
    points = tuple(zip(values[::2], values[1::2], strict=True))
    return Trajectory(tuple(count / MILLISECONDS for count in counts), points)


def moving_place(context: Context, region: Element, outer: Span | None) -> Place:
    locators = [*children(region, "SpatioTemporalLocator"), *below(region, "SpatioTemporalMask", "SubRegion")]
    spans, parts = [], []
    for locator in (*locators, region):
        for part in children(locator, "FigureTrajectory", "ParameterTrajectory", "MediaTime"):
            span = None
            if (time := part if name_of(part) == "MediaTime" else child(part, "MediaTime")) is not None:
                start, end = context.interval(time)
                spans.append(span := (start, start if end is None else end))
            if part is not time:
                with context.skipped.if_wrong("a region's place"):
                    parts.append(_part(context, part, child(locator, "CoordRef"), span or outer))
    whole = (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
    return replace(_joined(parts), span=whole)


def still_place(context: Context, region: Element, time: Fraction) -> Place:
    locators = [*children(region, "SpatialLocator"), *below(region, "SpatialMask", "SubRegion")]
    with context.skipped.if_wrong("a region's place"):
        return _standing(context, locators, [float(time)], None)
    return Place()


def _part(context: Context, part: Element, frame: Element | None, span: Span | None) -> Place:
    if _is_integrated(frame):
        raise DocumentError("it is not in the picture's coordinates")
    if name_of(part) == "ParameterTrajectory":
        if child(part, "Params") is not None or span is None:
            raise DocumentError("motion models are not read")
        return _standing(context, [needed(part, "InitialRegion")], [float(time) for time in span], frame)
    scale = _scale(context, frame)
    vertices = [_keys(context, each, span, scale) for each in children(part, "Vertex")]
    if len(vertices) < 3:
        raise DocumentError("it has fewer than three vertices")
    times = vertices[0][0]
    if any(each[0] != times for each in vertices):
        times = sorted({time for each in vertices for time in each[0]})
        if len(times) * len(vertices) > MOST_CORNERS:
            raise DocumentError(f"its vertices have more than {MOST_CORNERS:,} keys")
        vertices = [
            (times, *(np.interp(times, at, each).round(SPACE_DIGITS).tolist() for each in (x, y)))  # type: ignore[misc]
            for at, x, y in vertices
        ]
    xs, ys = (list(zip(*[each[axis] for each in vertices], strict=True)) for axis in (1, 2))
    boxes = [(min(x), min(y), max(x), max(y)) for x, y in zip(xs, ys, strict=True)]
    outlined = part.get("type") == "polygon" and not context.own
    return Place(track=_track(times, boxes), area=_share(_area(xs, ys)) if outlined else None)


def _standing(context: Context, locators: list[Element], times: list[float], frame: Element | None) -> Place:
    """Boxes and polygons that do not move."""
    outlines = []
    for locator in locators:
        shapes = [*children(locator, "Box"), *below(locator, "Polygon", "Coords")]
        if any(each.get("unlocatedRegion") in ("true", "1") for each in children(locator)):
            raise DocumentError("it is given by what lies outside it")
        own_frame = child(locator, "CoordRef")
        outlines += [
            _corners(each, _scale(context, frame if own_frame is None else own_frame)) for each in shapes
        ]
    if not outlines:
        return Place()
    xs, ys = ([value for outline in outlines for value in outline[axis]] for axis in (0, 1))
    times = [round(time, TIME_DIGITS) for time in times]
    area = _share(sum(_area([x], [y]) for x, y in outlines))
    return Place(track=_track(times, [(min(xs), min(ys), max(xs), max(ys))] * len(times)), area=area)


def _corners(shape: Element, scale: Point) -> tuple[list[float], list[float]]:
    """The reference software writes all x, then all y, as steps; other writers give absolute pairs."""
    values = reals((shape.text or "").split(), name_of(shape))
    half, dim = len(values) // 2, (attribute(shape, "dim") or "").split()
    is_box = name_of(shape) == "Box"
    if len(values) % 2 or (half != 2 if is_box else half < 3):
        raise DocumentError(f"{name_of(shape)} has {len(values)} values")
    steps, pairs = (
        (list(accumulate(values[:half])), list(accumulate(values[half:]))),
        (values[::2], values[1::2]),
    )
    readings = [steps] * (dim[1:] == ["2"]) + [pairs] * (dim[:1] in ([], ["2"]))
    readings = [(_scaled(x, scale[0]), _scaled(y, scale[1])) for x, y in readings]
    if len(readings) == 2 and readings[0] != readings[1]:
        readings = [(x, y) for x, y in readings if 0 <= x[0] < x[1] <= 1 and 0 <= y[0] < y[1] <= 1]
        if len(readings) != 1:
            raise DocumentError('a Box with dim="2 2" could hold corners or steps')
    if not readings:
        raise DocumentError(f"the dim of {name_of(shape)} has no 2")
    x, y = readings[0]
    return ([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]]) if is_box else (x, y)


def _joined(parts: list[Place]) -> Place:
    """Parts that follow each other make one track; parts seen together share a box."""
    tracks = [part.track for part in parts if part.track]
    if len(tracks) < 2:
        return next((part for part in parts if part.track), Place())
    times = np.unique(np.concatenate([track.times for track in tracks]))
    if len(times) * len(tracks) > MOST_CORNERS:
        raise DocumentError(f"its parts have more than {MOST_CORNERS:,} keys")
    boxes = np.array(
        [
            [np.interp(times, t.times, side, np.nan, np.nan) for side in zip(*t.boxes, strict=True)]
            for t in tracks
        ]
    )
    sides = np.vstack([np.nanmin(boxes[:, :2], 0), np.nanmax(boxes[:, 2:], 0)]).round(SPACE_DIGITS)
    areas = np.array([part.area for part in parts if part.track], float) @ np.isfinite(boxes[:, 0])
    area = _share(float(areas.mean())) if np.isfinite(areas).all() else None
    return Place(track=_track(times.tolist(), list(map(tuple, sides.T.tolist()))), area=area)


def _keys(context: Context, element: Element, span: Span | None, scale: Point) -> Keys:
    """A TemporalInterpolation of x and y, as straight lines."""
    axes = [
        list(children(e, "KeyValue", "RestrictedKeyValue"))
        for e in children(element, "InterpolationFunctions")
    ]
    if len(axes) < 2 or len(axes[0]) != len(axes[1]) or len(axes[0]) < 2:
        raise DocumentError("it needs as many keys for x as for y, and two at least")
    times = _key_times(context, element, span, len(axes[0]))
    xs, ys = (reals([key.text or "" for key in axis], "KeyValue") for axis in axes[:2])
    if not context.own and any(key.get("type") == "secondOrder" for axis in axes[:2] for key in axis):
        xs, ys = _curved(times, xs, axes[0]), _curved(times, ys, axes[1])
        times = _curved(times, times, [])
    return [round(time, TIME_DIGITS) for time in times], _scaled(xs, scale[0]), _scaled(ys, scale[1])


def _key_times(context: Context, element: Element, span: Span | None, count: int) -> list[float]:
    if (whole := child(element, "WholeInterval")) is not None:
        if span is None:
            raise DocumentError("nothing says when it starts")
        length = float(storable(context.length(needed(whole, *DURATIONS))))
        times = [float(span[0]) + length * number / (count - 1) for number in range(count)]
    else:
        times = context.keys(needed(element, "KeyTimePoint"))
    if len(times) != count or times != sorted(times):
        raise DocumentError("it needs one time for each key, in order")
    if span and not context.own:
        start, end = map(float, span)
        if times[0] < start - KEY_SLACK and times[-1] <= end - start + KEY_SLACK:
            return [start + time for time in times]  # the reference software counts from the region's start
    return times


def _curved(times: list[float], values: list[float], keys: list[Element]) -> list[float]:
    bends = reals([k.get("param", "0") if k.get("type") == "secondOrder" else "0" for k in keys[1:]], "param")
    curve = values[:1]
    for (t0, t1), (a, b), bend in zip(
        pairwise(times), pairwise(values), bends or [0.0] * len(times), strict=False
    ):
        shares = [step / CURVE_STEPS for step in range(1, CURVE_STEPS + 1)]
        curve += [a + (b - a) * u - bend * (t1 - t0) ** 2 * u * (1 - u) / 2 for u in shares]
    return curve


def _is_integrated(frame: Element | None) -> bool:
    return frame is not None and frame.get("spatialRef", "").strip() in ("true", "1")


def _scale(context: Context, frame: Element | None) -> Point:
    """The picture's width and height in the units of a CoordRef or CoordDef; without either, in pixels."""
    unit, size = "pixel" if frame is None else frame.get("units", "pixel"), context.size
    if frame is not None and (name := frame.get("ref")):
        if (system := context.systems.get(name.strip())) is None:
            raise DocumentError("it refers to a coordinate system that is not there")
        unit = (system.findtext("{*}Unit") or "pixel").strip()
        if system.get("xSrcSize") and system.get("ySrcSize"):
            size = tuple(reals([system.get("xSrcSize", ""), system.get("ySrcSize", "")], "xSrcSize"))  # type: ignore[assignment]
        mapping = [(each.text or "").split() for each in below(system, "LocalCoordinateSystem", "*")]
        if mapping[::2] != mapping[1::2]:
            raise DocumentError("its coordinate system is not the picture's")
    if unit == "pictureWidthAndHeight":
        return 1, 1
    if unit not in ("pixel", "pictureWidth", "pictureHeight"):
        raise DocumentError("its unit is not tied to the picture")
    if not size or min(size) < 1:
        raise DocumentError("the picture's size is not given")
    per_unit = {"pixel": 1, "pictureWidth": size[0], "pictureHeight": size[1]}[unit]
    return size[0] / per_unit, size[1] / per_unit


def _scaled(values: list[float], extent: float) -> list[float]:
    if extent != 1:
        values = [round(value / extent, SPACE_DIGITS) for value in values]
    if not sum(map(abs, values)) <= FARTHEST * len(values) or max(map(abs, values), default=0) > FARTHEST:
        raise DocumentError("a coordinate is far outside the picture")
    return values


def _rising(times: list[float], values: list[Any]) -> tuple[list[float], list[Any]]:
    """The last value for each time."""
    by_time = dict(zip(times, values, strict=True))
    if len(by_time) > MOST_KEYS:
        raise DocumentError(f"it has more than {MOST_KEYS:,} keys")
    return list(by_time), list(by_time.values())


def _track(times: list[float], boxes: list[Box]) -> Track:
    times, boxes = _rising(times, boxes)
    return Track(tuple(times), tuple(boxes))


def _area(xs: Any, ys: Any) -> float:
    """The mean area of polygons, one a row."""
    x, y = np.array(xs), np.array(ys)
    return float(np.abs((x * np.roll(y, 1, 1) - y * np.roll(x, 1, 1)).sum(1)).mean() / 2)


def _share(area: float) -> float:
    return round(min(area, 1.0), 2 * SPACE_DIGITS)
