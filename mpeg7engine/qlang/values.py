"""Lengths of time, dates and quoted text, read and printed. A bad value raises `ValueError`."""

import re
from datetime import UTC, datetime, timedelta

UNITS = {
    name: seconds
    for names, seconds in (
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86400),
    )
    for name in names.split()
}
QUOTES = {'"': '"', "'": "'", "\u201c": '\u201d\u201c"', "\u201d": '\u201d"', "\u201e": '\u201c\u201d"'}
QUOTES |= {"\u2018": "\u2019'", "\u2019": "\u2019'", "\u00ab": "\u00bb"}  # each opener with its closers

_SECONDS = re.compile(r"(\d{1,12}(?:\.\d{0,12})?|\.\d{1,12})\s*([a-z]*)")
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:\.\d{1,12})?)")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[t ](\d\d?)(:\d\d)(:\d\d(?:\.\d+)?)?(.*))?)?)?")


def read_seconds(text: str) -> float:
    """`2s`, `1.5 min`, `1:30`, or a bare number of seconds; rounded to a microsecond."""
    if clock := _CLOCK.fullmatch(text):
        return round(int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3]), 6)
    found = _SECONDS.fullmatch(text.lower())
    if not found or (found[2] or "s") not in UNITS:
        raise ValueError("Expected a length of time, such as 2s, 500ms, 1.5min, 2h or 1:30.")
    seconds = round(float(found[1]) * UNITS[found[2] or "s"], 6)
    if seconds >= 1e9:
        raise ValueError("A length of time must be under 30 years.")
    return seconds


def print_seconds(seconds: float) -> str:
    return f"{seconds:.6f}".rstrip("0").rstrip(".") + "s"


def read_period(text: str) -> tuple[float, float]:
    """The start and end, in POSIX seconds, of the year, month, day, minute or second that is named."""
    wrong = ValueError("Expected a date with the year first, such as 2026-03-01 or 2026-03-01T14:30.")
    found = _DATE.fullmatch(text.lower())
    if not found:
        raise wrong
    year, month, day, hour, minute, second, zone = found.groups()
    try:
        start = datetime.fromisoformat(
            f"{year}-{month or '1':0>2}-{day or '1':0>2}T{hour or '':0>2}{minute or ':00'}{second or ''}"
            + (zone or "").upper()
        )
        start = start.replace(tzinfo=start.tzinfo or UTC)
        if day:
            end = start + timedelta(seconds=1 if second else 60 if minute else 86400)
        else:
            months = start.month if month else 12
            end = start.replace(year=start.year + months // 12, month=months % 12 + 1)
        return start.timestamp(), end.timestamp()
    except (ValueError, OverflowError):
        raise wrong from None


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
