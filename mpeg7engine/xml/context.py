"""What reading one video needs: its clock, its picture's size, and a tally of what is skipped."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml import names
from mpeg7engine.xml.elements import Element, below, child, children, integers, name_of, needed
from mpeg7engine.xml.times import base_of, read_time, storable

POINTS = ("MediaTimePoint", "MediaRelTimePoint", "MediaRelIncrTimePoint")
DURATIONS = ("MediaDuration", "MediaIncrDuration")
_NO_SEGMENTS = ("Video", "Audio", "AudioVisual", "MediaTime", *POINTS)
MOST_REASONS = 30  # different reasons kept for a file; the rest are counted together

Span = tuple[Fraction, Fraction]


class Skipped(Counter[str]):
    """What was left out of a file, and why: how often each."""

    def note(self, reason: str, count: int = 1) -> None:
        if count:
            self[reason[:200] if reason in self or len(self) < MOST_REASONS else "other things"] += count

    @contextmanager
    def if_wrong(self, what: str) -> Iterator[None]:
        try:
            yield
        except DocumentError as error:
            self.note(f"{what} ({error})")


def settings_of(element: Element) -> dict[str, str] | None:
    """None unless we wrote this element's header."""
    for instrument in below(element, "Header", "Instrument"):
        if [(name.text or "").strip() for name in below(instrument, "Tool", "Name")] == [names.TOOL]:
            return {each.get("name", ""): each.get("value", "") for each in children(instrument, "Setting")}
    return None


def fraction(text: str) -> Fraction:
    """One of our own settings, written as N or N/D."""
    numerator, denominator = integers(
        text.replace("/", " ") + " 1" * ("/" not in text), "a setting", 2**63, 2, bottom=-(2**63)
    )
    if denominator <= 0:
        raise DocumentError("a setting divides by zero")
    return storable(Fraction(numerator, denominator))


@lru_cache(maxsize=4096)  # the vertices and trajectories of a shot repeat their key times
def _plain_time(text: str) -> Fraction:
    return read_time(text)


@lru_cache(maxsize=4096)
def _plain_key(text: str) -> float:
    return float(storable(read_time(text)))


@dataclass
class Context:
    skipped: Skipped
    own: str = ""  # the video's ID if we wrote it; then nothing is derived, shifted or tidied
    size: tuple[int, int] | None = None  # in pixels
    origin: Fraction = Fraction(0)  # the MediaTimePoint at which the video starts
    systems: dict[str, Element] = field(default_factory=dict)  # coordinate systems by ID
    _settled: bool = False

    def point(self, element: Element) -> Fraction:
        """Seconds since the video's start."""
        if name_of(element) != "MediaTimePoint":
            return storable(self._base(element) + self.length(element))
        written = self.length(element)
        if not self._settled and written < self.origin:
            self.origin = Fraction(0)  # the segments do not count on the video's clock
        self._settled = True
        return storable(written - self.origin)

    def keys(self, element: Element) -> list[float]:
        """The times of a KeyTimePoint."""
        if self.own:
            return [_plain_key((each.text or "")[:99]) for each in children(element)]
        return [float(self.point(each)) for each in children(element, *POINTS)]

    def length(self, element: Element) -> Fraction:
        text = (element.text or "").strip()[:99]
        if "Incr" in name_of(element):
            (count,) = integers(text, name_of(element), 2**63, 1, bottom=-(2**63))
            if not (unit := _inherited(element, "mediaTimeUnit")[1]):
                raise DocumentError(f"{name_of(element)} has no mediaTimeUnit")
            return count * _plain_time(unit[:99])
        if "F" in text:
            return _plain_time(text)
        before = element.getprevious()
        unit = _inherited(element, "mediaTimeUnit")[1]
        return read_time(text, base_of(unit) or (None if before is None else base_of(before.text or "")))

    def interval(self, time: Element) -> tuple[Fraction, Fraction | None]:
        """Of a MediaTime. Its end is None when it has no duration."""
        start = self.point(needed(time, *POINTS))
        if start < 0 and not self.own:
            raise DocumentError("it starts before its video")
        if (duration := child(time, *DURATIONS)) is None:
            return start, None
        if (length := self.length(duration)) < 0:
            raise DocumentError("its duration is negative")
        return start, storable(start + length)

    def _base(self, element: Element) -> Fraction:
        """What a relative time counts from: the start of an enclosing segment if it names one, else zero."""
        holder, path = _inherited(element, "mediaTimeBase")
        if "MediaLocator" in path or "MediaInformation" in path or not path.startswith(".."):
            return Fraction(0)
        for _ in range(path.count("..")):
            parent = holder.getparent()
            holder = holder if parent is None else parent
        time = child(holder, "MediaTime")
        start = None if time is None else child(time, *POINTS)
        if start is None or start is element or name_of(holder) in _NO_SEGMENTS:
            return Fraction(0)
        return self.point(start)


def _inherited(element: Element, name: str) -> tuple[Element, str]:
    for each in (element, *element.iterancestors()):
        if value := each.get(name):
            return each, value.strip()
    return element, ""
