"""The inside of a segment or an image: its text, its descriptors and its regions."""

import unicodedata
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mpeg7engine.errors import DocumentError
from mpeg7engine.model import KINDS, Annotation, Kind, MotionActivity, VideoObject
from mpeg7engine.xml import names
from mpeg7engine.xml.context import DURATIONS, POINTS, Context, Span, fraction, settings_of
from mpeg7engine.xml.elements import Element, below, child, children, name_of, reals, text_of, type_of
from mpeg7engine.xml.read_descriptors import APPEARANCE, motion_activity
from mpeg7engine.xml.read_places import moving_place, still_place, trajectory

SEGMENTS = ("VideoSegment", "AudioVisualSegment", "AudioSegment", "Shot")
MOVING = ("MovingRegion", "AudioVisualRegion")
STILL = ("StillRegion", "Image")
WRITING = ("VideoText", "ImageText")
LONGEST_TEXT = 1_000_000  # characters in one annotation: a day's transcript

_KINDS: dict[str, Kind] = {kind: kind for kind in KINDS}
_TEXT_HOLDERS = ("TextAnnotation", "Semantic", "CreationInformation", "Text")
_READ_ELSEWHERE = frozenset(
    (
        *POINTS, *DURATIONS, *_TEXT_HOLDERS, "MediaTime", "TemporalMask", "Header",
        "MediaLocator", "MediaInformation", "StructuralUnit", "SpatioTemporalLocator", "SpatioTemporalMask",
        "SpatialLocator", "SpatialMask", "DescriptionMetadata", "DescriptionProfile",
        "Spatial2DCoordinateSystem",
    )
)  # fmt: skip


@dataclass
class Contents:
    objects: list[VideoObject] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    activity: MotionActivity | None = None
    segmented: bool = False  # somebody looked for moving objects


def interval_of(context: Context, segment: Element) -> tuple[Fraction, Fraction | None] | None:
    times = [*children(segment, "MediaTime"), *below(segment, "TemporalMask", "SubInterval")]
    if not (found := [context.interval(each) for each in times]):
        return None
    return min(start for start, _ in found), max((end for _, end in found if end is not None), default=None)


def note_systems(context: Context, element: Element) -> None:
    for header in children(element, "Header", "Spatial2DCoordinateSystem"):
        if name := header.get("id"):
            context.systems[name.strip()] = header


def read_contents(
    context: Context, element: Element, span: Span | None, whole_image: bool = False
) -> Contents:
    """Its own text is untimed, and its own descriptors describe the picture. Its parts keep their spans."""
    found = Contents()
    fields = _walk(context, element, span, found, None)
    found.activity = fields.pop("activity", None)
    if span and (fields or (whole_image and found.annotations)):
        found.objects.insert(0, VideoObject("", "picture", *span, **fields))
    elif fields:
        context.skipped.note("descriptors of something that has no time")
    if not context.own:
        untimed = (Annotation(n.text) if (n.start, n.end) == span else n for n in found.annotations)
        found.annotations = list(dict.fromkeys(untimed))
    return found


def _walk(
    context: Context, element: Element, span: Span | None, found: Contents, timed: Span | None
) -> dict[str, Any]:
    """Add an element's text and regions to `found`, and give its own descriptors."""
    fields: dict[str, Any] = {}
    note_systems(context, element)
    for each in children(element):
        name, kind = name_of(each), type_of(each)
        if name in _TEXT_HOLDERS:
            with context.skipped.if_wrong("text"):
                found.annotations += _annotations(context, each, timed)
        elif name.endswith("Decomposition"):
            note_systems(context, each)
            for part in children(each):
                with context.skipped.if_wrong(name_of(part)):
                    _part(context, part, span, found, timed)
        elif kind in APPEARANCE or kind in ("MotionActivity", "MotionTrajectory"):
            with context.skipped.if_wrong(kind):
                key, value = descriptor(context, each, span)
                if fields.setdefault(key, value) is not value:
                    raise DocumentError("a second one for the same region")
        elif name == "Relation":
            context.skipped.note(
                "Relation (queries work relations out from times and places)", not context.own
            )
        elif name not in _READ_ELSEWHERE:
            context.skipped.note(f"{kind} (not read)")
    return fields


def descriptor(context: Context, element: Element, span: Span | None) -> tuple[str, Any]:
    kind = type_of(element)
    if kind == "MotionTrajectory":
        return trajectory(context, element, span)
    if kind == "MotionActivity":
        return "activity", motion_activity(element)
    key, read = APPEARANCE[kind]
    return key, read(element)


def _part(context: Context, part: Element, outer: Span | None, found: Contents, timed: Span | None) -> None:
    kinds = {name_of(part), type_of(part)}
    if not len(part) and kinds & {*SEGMENTS, "Segment"}:
        return  # read as a shot already
    note_systems(context, part)
    if kinds & set(WRITING):
        span = _written_span(context, part) or timed
        _walk(context, part, span or outer, found, span)
    elif kinds & set(MOVING):
        _moving_region(context, part, outer, found)
    elif kinds & {*STILL, *SEGMENTS}:
        _picture(context, part, outer, found, timed, still=bool(kinds & set(STILL)))
    elif name_of(part) != "Header":
        context.skipped.note(f"{type_of(part)} (not read)")


def _written_span(context: Context, text: Element) -> Span | None:
    times = [context.interval(each) for each in text.iter("{*}MediaTime")]
    return (min(start for start, _ in times), max(end or start for start, end in times)) if times else None


def _moving_region(context: Context, region: Element, outer: Span | None, found: Contents) -> None:
    place = moving_place(context, region, outer)
    position = len(found.objects)
    fields = _walk(context, region, place.span or outer, found, place.span)
    context.skipped.note("MotionActivity (of a region)", fields.pop("activity", None) is not None)
    path = fields.get("local") or fields.get("integrated") or place.track
    span = place.span or (path and tuple(Fraction(str(path.times[end])) for end in (0, -1))) or outer
    if span is None:
        raise DocumentError("nothing says when it is seen")
    unit = child(region, "StructuralUnit")
    named = "" if unit is None else unit.get("href", "").removeprefix(names.KIND)
    kind = _KINDS.get(named, "moving")
    area = place.area
    if written := (settings_of(region) or {}).get("area"):
        area = min(max(reals([written], "area")[0], 0.0), 1.0)
    found.objects.insert(position, VideoObject("", kind, span[0], span[1], place.track, area, **fields))
    found.segmented = True


def _picture(
    context: Context, part: Element, outer: Span | None, found: Contents, timed: Span | None, still: bool
) -> None:
    """A still region, a keyframe or a part of a shot. It is an object if something describes it."""
    point = child(part, *POINTS)
    interval = interval_of(context, part) if point is None else (context.point(point), None)
    span = outer if interval is None else (interval[0], interval[1] or interval[0])
    position, texts = len(found.objects), len(found.annotations)
    fields = _walk(context, part, span, found, span if interval else timed)
    context.skipped.note("MotionActivity (of a part of a shot)", fields.pop("activity", None) is not None)
    place = still_place(context, part, span[0]) if still and span else None
    if span and (fields or (place and place.track)):
        fields |= {"track": place.track, "area": place.area} if place else {}
        found.objects.insert(position, VideoObject("", "picture", *span, **fields))
    elif (position, texts) == (len(found.objects), len(found.annotations)):
        context.skipped.note("a keyframe or part of a shot with nothing that describes it")


def _annotations(context: Context, holder: Element, timed: Span | None) -> list[Annotation]:
    kind, name = holder.get("type", ""), name_of(holder)
    if kind == names.CONFIRMED:
        return []  # the judgements beside the documents say who confirmed what
    span: Any = timed or ()
    if kind.startswith(names.TIMED):
        start, _, end = kind.removeprefix(names.TIMED).partition(":")
        span = [fraction(each) if each else None for each in (start, end)]
    if name == "CreationInformation":
        written = [*below(holder, "Creation", "Title"), *below(holder, "Creation", "Abstract")]
        written = (
            [] if context.own else [leaf for each in written for leaf in each.iter("{*}*") if not len(leaf)]
        )
    elif name == "Semantic":
        written = [each for label in holder.iter("{*}Label", "{*}Definition") for each in children(label)]
    elif name == "Text" or child(holder) is None:
        written = [holder]
    else:
        written = list(holder.iter("{*}FreeTextAnnotation", "{*}Keyword", "{*}Name", "{*}Phrase"))
    texts = [text_of(each) for each in written]
    if any(len(text) > LONGEST_TEXT for text in texts):
        raise DocumentError(f"it has more than {LONGEST_TEXT:,} characters")
    if not context.own:
        texts = [unicodedata.normalize("NFC", " ".join(text.split())) for text in texts if text.strip()]
    return [Annotation(text, *span) for text in texts]
