"""MPEG-7 time points and durations, as exact seconds."""

import re
from datetime import date, datetime
from fractions import Fraction

from mpeg7engine.errors import DocumentError

DAY = 86400
MILLISECONDS = 1000
LONGEST = 400 * DAY  # seconds; with FINEST, every time fits the 64-bit pairs that libraries store
FINEST = 10**11  # fractions in a second: a nanosecond time base, and a frame rate on top

_COUNT = r"\d{1,38}"
_POINT = re.compile(
    r"(?:(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?=T|$))?"
    r"(?:(?:T|(?=\d+:))(?P<H>\d{1,6})(?::(?P<M>\d{1,2})(?::(?P<S>\d{1,2}(?:\.\d{1,9})?)"
    rf"(?:[:,](?P<N>{_COUNT}))?)?)?)?(?:F(?P<F>{_COUNT}))?(?:Z|[+-]\d\d:\d\d)?",
    re.ASCII,
)
_DURATION = re.compile(
    rf"(?P<sign>-)?P(?=.*\d)(?:(?P<D>{_COUNT})D)?(?:T(?:(?P<H>{_COUNT})H)?(?:(?P<M>{_COUNT})M)?"
    rf"(?:(?P<S>{_COUNT}(?:\.\d{{1,9}})?)S)?(?:(?P<N>{_COUNT})N)?)?"
    rf"(?:(?P<F>{_COUNT})(?(N)F?|F))?",  # Advene leaves out the last letter
    re.ASCII,
)
_TIME_OF_DAY = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d)?)?", re.ASCII)
_ZONE = re.compile(r"[+-]\d\d:\d\d$", re.ASCII)


def _parts(seconds: Fraction) -> tuple[int, int, int, int, int]:
    base = MILLISECONDS if MILLISECONDS % seconds.denominator == 0 else seconds.denominator
    whole, count = divmod(abs(seconds.numerator) * (base // seconds.denominator), base)
    return whole // 3600, whole // 60 % 60, whole % 60, count, base


def point_text(seconds: Fraction) -> str:
    """A time within the first day. The fraction is always there, since Opencast needs it."""
    return "T{:02}:{:02}:{:02}:{}F{}".format(*_parts(seconds))


def duration_text(seconds: Fraction) -> str:
    """Every part is there, since Advene needs them."""
    return "-" * (seconds < 0) + "PT{}H{}M{}S{}N{}F".format(*_parts(seconds))


def date_text(recorded: str) -> str | None:
    """An ISO 8601 date and time as an MPEG-7 TimePoint, to the second."""
    if not (match := _TIME_OF_DAY.match(recorded)):
        return None
    zone = _ZONE.search(recorded.replace("Z", "+00:00")) if match[1] else None
    return match[0] + (zone[0] if zone else "")


def read_date(text: str) -> str | None:
    """An MPEG-7 TimePoint in ISO 8601; None unless it names a real day."""
    written = date_text(text.strip())
    try:
        return written if written and datetime.fromisoformat(written).year > 1 else None
    except ValueError:
        return None


def read_time(text: str, base: int | None = None) -> Fraction:
    """A point or a duration: writers put either syntax in either element.

    A dated point counts from 1970. `base` is the fractions in a second, where the text does not say.
    """
    text = text.strip()
    if text == "0":
        return Fraction(0)
    match = _DURATION.fullmatch(text) or _POINT.fullmatch(text)
    parts = match.groupdict() if match else {}
    if not (parts.get("H") or parts.get("year") or "sign" in parts):
        raise DocumentError(f"{text[:40]!r} is not an MPEG-7 time")
    whole = (int(parts.get("D") or 0) + _days(parts)) * DAY
    whole += int(parts["H"] or 0) * 3600 + int(parts["M"] or 0) * 60
    seconds = parts["S"] or "0"
    count, base = int(parts["N"] or 0), int(parts["F"] or base or 0)
    if count and not base:
        raise DocumentError(
            f"the time {text!r} counts fractions of a second without saying how many make one"
        )
    base = base or 1
    if "." in seconds:
        value = whole + Fraction(seconds) + Fraction(count, base)
    else:
        value = Fraction((whole + int(seconds)) * base + count, base)
    return -value if parts.get("sign") else value


def storable(seconds: Fraction) -> Fraction:
    """The same time, if it is one that a video can have and a library can store."""
    if abs(seconds) > LONGEST:
        raise DocumentError(f"a time is more than {LONGEST // DAY} days from the start of its video")
    exact = max(abs(seconds.numerator), seconds.denominator) < 10**18
    return seconds if exact else seconds.limit_denominator(FINEST)


def base_of(text: str) -> int | None:
    """The fractions in a second that a time is written in."""
    match = re.search(rf"F({_COUNT})|({_COUNT})F(?!\d)", text[:80], re.ASCII)
    return int(match[1] or match[2]) if match else None


def _days(parts: dict[str, str]) -> int:
    if not parts.get("year"):
        return 0
    try:
        return (date(int(parts["year"]), int(parts["month"]), int(parts["day"])) - date(1970, 1, 1)).days
    except ValueError:
        return 0  # 1970-00-00 and 0000-00-00 stand for "no date"
