"""How a hit is named beside its picture."""

import os
import re
from pathlib import PureWindowsPath
from unicodedata import normalize

from mpeg7engine.records import Hit

STEM_LENGTH = 48  # characters of up to four bytes; a file name has 255 bytes


def readable(path: str) -> str:
    """A path as text that can be written out, even when its bytes are not UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def file_name(path: str) -> str:
    """The last part of a path or address from any system."""
    return normalize("NFC", readable(PureWindowsPath(path).name))


def clock(seconds: float) -> str:
    """As a player shows it: 0:07.5, 1:02:07.5"""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def span(hit: Hit) -> str:
    return f"{clock(hit.start)} to {clock(hit.end)}" if hit.end > hit.start else "still"


def clip_name(rank: int, total: int, hit: Hit) -> str:
    """Sorts by rank, and is a valid name on any system: `01-race-s0123456789abcdef.mp4`"""
    stem = re.sub(r"[\W_]+", "_", PureWindowsPath(file_name(hit.video)).stem)[:STEM_LENGTH]
    return f"{rank:0{len(str(total))}}-{stem.strip('_')}-{hit.shot}.mp4"
