"""What a document says about a video as a whole: where it is, its size, its length and its date."""

from dataclasses import replace
from datetime import datetime
from fractions import Fraction

from mpeg7engine import ids
from mpeg7engine.errors import DocumentError
from mpeg7engine.model import Video
from mpeg7engine.xml.addresses import path_of
from mpeg7engine.xml.context import DURATIONS, Context, Skipped, fraction, settings_of
from mpeg7engine.xml.elements import Element, below, child, integers, reals, text_of
from mpeg7engine.xml.times import read_date, storable

LARGEST_SIDE = 1 << 20  # pixels
LONGEST_ADDRESS = 8192  # characters: twice the longest path; what is longer is inline data
_NTSC = 1001


def context_of(element: Element, skipped: Skipped) -> Context:
    context = Context(skipped, own=_own_id(element) or "")
    quiet = Skipped()  # `video_of` reports what is wrong here
    with quiet.if_wrong(""):
        context.size = _size(element)
    with quiet.if_wrong(""):
        for point in below(element, "MediaTime", "MediaTimePoint")[:1]:
            context.origin = context.length(point)
    return context


def video_of(context: Context, element: Element, still: bool) -> Video:
    video = Video(context.own, address_of(element), still=still)
    with context.skipped.if_wrong("the video's duration"):
        for time in below(element, "MediaTime")[:1]:
            if (duration := child(time, *DURATIONS)) is not None:
                length = storable(context.length(duration))
                video = replace(video, duration=length if length > 0 or context.own else None)
    with context.skipped.if_wrong("the video's size, rate or date"):
        if context.own:
            return _with_settings(video, settings_of(element) or {})
        return _with_format(video, element)
    return video


def _own_id(element: Element) -> str | None:
    name = element.get("id", "")
    return (
        name if name[:1] == "v" and ids.PATTERN.fullmatch(name) and settings_of(element) is not None else None
    )


def _profiles(element: Element) -> list[Element]:
    """The master first: the others are thumbnails and proxies."""
    found = below(element, "MediaInformation", "MediaProfile")
    return sorted(found, key=lambda each: each.get("master") not in ("true", "1"))


def address_of(element: Element) -> str:
    found = below(element, "MediaLocator", "MediaUri")
    for profile in _profiles(element):
        found += below(profile, "MediaInstance", "MediaLocator", "MediaUri")
    paths = (path_of(text_of(each)) for each in found)
    return next((each for each in paths if 0 < len(each) <= LONGEST_ADDRESS), "")


def _frame(element: Element) -> Element | None:
    frames = (below(each, "MediaFormat", "VisualCoding", "Frame") for each in _profiles(element)[:1])
    return next((frame for found in frames for frame in found), None)


def _side(text: str | None) -> int | None:
    return None if text is None else integers(text, "a side", LARGEST_SIDE, 1, bottom=1)[0]


def _size(element: Element) -> tuple[int, int] | None:
    if (frame := _frame(element)) is None:
        return None
    width, height = _side(frame.get("width")), _side(frame.get("height"))
    return (width, height) if width and height else None


def _with_format(video: Video, element: Element) -> Video:
    dates = below(element, "CreationInformation", "Creation", "CreationCoordinates", "Date", "TimePoint")
    video = replace(video, recorded=read_date(dates[0].text or "") if dates else None)
    if (frame := _frame(element)) is None:
        return video
    width, height = _size(element) or (None, None)
    rate, shape = reals([frame.get("rate", "0"), frame.get("aspectRatio", "0")], "Frame")
    if width and height and 0.1 < shape < 10 and abs(shape * height / width - 1) > 0.01:
        width = max(1, min(LARGEST_SIDE, round(shape * height)))  # its pixels are not square
    return replace(video, width=width, height=height, frame_rate=_rate(rate))


def _rate(rate: float) -> Fraction | None:
    """29.97 is how 30000/1001 is written."""
    if not 0.001 <= rate <= 10**6:
        return None
    ntsc = Fraction(round(rate) * 1000, _NTSC)
    return ntsc if rate % 1 and abs(ntsc - rate) < 0.005 else Fraction(str(round(rate, 3)))


def _with_settings(video: Video, settings: dict[str, str]) -> Video:
    rate = fraction(settings["frameRate"]) if "frameRate" in settings else None
    return replace(
        video,
        width=_side(settings.get("width")),
        height=_side(settings.get("height")),
        frame_rate=rate if rate and rate > 0 else None,
        recorded=_moment(settings.get("recorded")),
        timecode=settings.get("timecode"),
        still=settings.get("still") == "true",
        extractor=settings.get("extractor"),
        indexed=_moment(settings.get("indexed")),
    )


def _moment(text: str | None) -> str | None:
    try:
        return text if text and datetime.fromisoformat(text) else None
    except ValueError:
        raise DocumentError("a date is not ISO 8601") from None
