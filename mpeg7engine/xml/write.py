"""Videos and shots as MPEG-7 documents. They are built as text, which is several times faster than a tree."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from mpeg7engine.model import Annotation, Shot, Video, VideoObject
from mpeg7engine.xml import names
from mpeg7engine.xml.addresses import uri_of
from mpeg7engine.xml.times import date_text
from mpeg7engine.xml.write_descriptors import appearance, motion_activity
from mpeg7engine.xml.write_places import coordinate_system, locator, media_time, trajectory

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
)


@dataclass(frozen=True)
class Exported:
    """A shot, with what an export says about its objects, by their IDs."""

    shot: Shot
    relations: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)  # term, target's ID
    keywords: Mapping[str, Sequence[str]] = field(default_factory=dict)


def shot_document(video: Video, shot: Shot) -> bytes:
    """The document that a library keeps for one shot."""
    return b"".join(document(video, [Exported(shot)]))


def document(
    video: Video, shots: Iterable[Exported], namespace: names.Year = 2001, position: int | None = None
) -> Iterator[bytes]:
    """One video with any of its shots, a shot at a time. `position` is its place in an export."""
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<Mpeg7 xmlns="{names.NAMESPACES[namespace]}" xmlns:xsi="{names.XSI}">\n'
        '<Description xsi:type="ContentEntityType"><MultimediaContent xsi:type="VideoType">\n'
        f'<Video id="{video.id}">\n{_about(video, position)}'
    ).encode()
    opening, closing = '<TemporalDecomposition criteria="temporal" gap="true" overlap="false">\n', ""
    for exported in shots:
        yield (opening + _segment(video, exported)).encode()
        opening, closing = "", "</TemporalDecomposition>"
    yield f"{closing}</Video></MultimediaContent></Description></Mpeg7>\n".encode()


def _text(value: object) -> str:
    return _NOT_XML.sub("\ufffd", str(value)).translate(_ESCAPES)


def _settings(**values: object) -> str:
    """What MPEG-7 has no element for, or no exact one."""
    settings = "".join(
        f'<Setting name="{name}" value="{_text(str(value).lower() if isinstance(value, bool) else value)}"/>'
        for name, value in values.items()
        if value is not None
    )
    return (
        '<Header xsi:type="DescriptionMetadataType">'
        f"<Instrument><Tool><Name>{names.TOOL}</Name></Tool>{settings}</Instrument></Header>\n"
    )


def _about(video: Video, position: int | None) -> str:
    written = _settings(
        width=video.width,
        height=video.height,
        frameRate=video.frame_rate,
        recorded=video.recorded,
        timecode=video.timecode,
        still=video.still or None,
        extractor=video.extractor,
        indexed=video.indexed,
        position=position,
    )
    if video.path:
        written += f"<MediaLocator><MediaUri>{_text(uri_of(video.path))}</MediaUri></MediaLocator>\n"
    if video.recorded and (date := date_text(video.recorded)):
        written += (
            "<CreationInformation><Creation><Title/><CreationCoordinates>"
            f"<Date><TimePoint>{date}</TimePoint></Date></CreationCoordinates></Creation></CreationInformation>\n"
        )
    return written + media_time(Fraction(0), video.duration) + "\n"


def _annotation(note: Annotation) -> str:
    span = ":".join("" if time is None else str(time) for time in (note.start, note.end))
    kind = "" if span == ":" else f' type="{names.TIMED}{span}"'
    text = f"<FreeTextAnnotation>{_text(note.text)}</FreeTextAnnotation>"
    return f"<TextAnnotation{kind}>{text}</TextAnnotation>\n"


def _segment(video: Video, exported: Exported) -> str:
    shot = exported.shot
    parts = [f'<VideoSegment id="{shot.id}">\n']
    if shot.continues or not shot.segmented:
        parts.append(_settings(continues=shot.continues, segmented=shot.segmented))
    if shot.objects or shot.camera:
        parts.append(coordinate_system(video, shot))
    parts += [*map(_annotation, shot.annotations), media_time(shot.start, shot.end), "\n"]
    if shot.activity:
        parts.append(motion_activity(shot.activity))
    if shot.objects:
        parts.append('<SpatioTemporalDecomposition gap="true" overlap="true">\n')
        parts += [_region(exported, each) for each in shot.objects]
        parts.append("</SpatioTemporalDecomposition>\n")
    return "".join(parts) + "</VideoSegment>\n"


def _region(exported: Exported, described: VideoObject) -> str:
    parts = [f'<MovingRegion id="{described.id}">\n']
    if described.area is not None:
        parts.append(_settings(area=described.area))
    parts.append(f'<StructuralUnit href="{names.KIND}{described.kind}"/>\n')
    if keywords := exported.keywords.get(described.id):
        listed = "".join(f"<Keyword>{_text(keyword)}</Keyword>" for keyword in keywords)
        parts.append(f'<TextAnnotation type="{names.CONFIRMED}">')
        parts.append(f"<KeywordAnnotation>{listed}</KeywordAnnotation></TextAnnotation>\n")
    parts += [
        f'<Relation type="{term}" source="#{described.id}" target="#{target}"/>\n'
        for term, target in exported.relations.get(described.id, ())
    ]
    parts += [
        locator(exported.shot, described),
        appearance(described),
        trajectory(exported.shot, described.local, integrated=False),
        trajectory(exported.shot, described.integrated, integrated=True),
    ]
    return "".join(parts) + "</MovingRegion>\n"
