"""The recording date and the source timecode, where a file has them."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime

import av
from av.container import InputContainer

# Best first: a phone's own tag keeps the local time, and survives edits that reset `creation_time`.
_DATE_TAGS = (
    "com.apple.quicktime.creationdate",
    "date_recorded",
    "date",
    "creation_time",
    "modification_date",  # MXF's only date
)
_UNSET_CLOCKS = (date(1904, 1, 1), date(1970, 1, 1))  # what a zero in the header reads as
_TIMECODE = re.compile(r"([0-9]{2}:[0-5][0-9]:[0-5][0-9])([:;.])([0-9]{2,3})")

Tags = Sequence[Mapping[str, str]]


def tags_of(container: InputContainer) -> Tags:
    """The file's tags, then each stream's, under lower-case names."""
    every = [container.metadata, *(stream.metadata for stream in container.streams)]
    return [{name.lower(): value for name, value in each.items()} for each in every]


def recorded(tags: Tags) -> str | None:
    for text in (each[name].strip() for name in _DATE_TAGS for each in tags if name in each):
        try:
            moment = datetime.fromisoformat(text).replace(microsecond=0)
        except ValueError:
            continue
        if moment.date() not in _UNSET_CLOCKS and moment.year > 1:
            return moment.date().isoformat() if len(text) <= len("2000-01-01") else moment.isoformat()
    return None


def timecode(tags: Tags, first: av.VideoFrame) -> str | None:
    """The container's, else the first frame's own, where MPEG encoders put zero when they have none."""
    own = first.metadata.get("timecode", "")
    for text in [*(each.get("timecode", "") for each in tags), own if own.strip("0:;.") else ""]:
        if found := _TIMECODE.fullmatch(text.strip()):
            return found[1] + (":" if found[2] == ":" else ";") + found[3]
    return None
