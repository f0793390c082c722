"""A media path as a MediaUri, and back."""

import os
import re
from urllib.parse import quote, unquote_to_bytes

_LETTER = r"(?:[\w.~!$&'()*+,;=:@-]|%[0-9A-Fa-f]{2})"
_TAIL = rf"(?:{_LETTER}|/)*"
_WELL_FORMED = re.compile(
    rf"(?!file:)[a-z][a-z0-9+.-]+:(?://[\w.-]+(?::\d{{1,5}})?(?:/{_TAIL})?|{_LETTER}{_TAIL})"
    rf"(?:\?{_TAIL})?(?:#{_TAIL})?",
    re.ASCII | re.IGNORECASE,
)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.ASCII | re.IGNORECASE)
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")


def uri_of(path: str) -> str:
    """Every byte of the path survives, whatever its encoding."""
    if _WELL_FORMED.fullmatch(path):
        return path
    if _DRIVE.match(path):
        return "file:///" + path[:2] + quote(os.fsencode(path[2:]))
    return "file://" * path.startswith("/") + quote(os.fsencode(path))


def path_of(uri: str) -> str:
    """A file's path, or the address itself when it names no file."""
    uri = uri.strip()
    if uri[:5].lower() == "file:":
        uri = re.sub(r"^//(localhost)?(?=/)", "", uri[5:], count=1)
        if drive := re.match(r"/+(?=[A-Za-z]:(?:[/\\]|%5C))", uri):
            uri = uri[drive.end() :]
    elif _SCHEME.match(uri):
        return uri
    return os.fsdecode(unquote_to_bytes(uri)).replace("\0", "%00")


def is_absolute(path: str) -> bool:
    """Whether the address names the same media wherever its document lies."""
    return path.startswith(("/", "\\\\")) or bool(_DRIVE.match(path) or _SCHEME.match(path))
