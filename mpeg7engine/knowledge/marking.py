"""What a feedback call asks for, checked before anything is stored."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mpeg7engine import ids
from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.votes import MARKS, Facets, Mark, Verdict
from mpeg7engine.records import ObjectRecord

Objects = str | ObjectRecord | Iterable[str | ObjectRecord] | None


def object_ids(objects: Objects) -> list[str]:
    """IDs from records, or from text that lists them with commas, semicolons or spaces."""
    listed = objects if isinstance(objects, Iterable) and not isinstance(objects, str) else [objects]
    found: list[str] = []
    for each in listed if objects is not None else ():
        if not isinstance(each, str | ObjectRecord):
            raise UsageError(
                f"Judge objects or their IDs, as in hit.objects[0], not a {type(each).__name__}."
            )
        found += re.findall(r"[^\s,;]+", each.lower()) if isinstance(each, str) else [each.id]
    for each in found:
        if not ids.PATTERN.fullmatch(each):
            raise UsageError(f"{each[:40]!r} is not an object's ID, which is o and {ids.DIGITS} digits.")
        if each[0] != "o":
            raise UsageError(
                f"{each} is a shot or a video. Judge its objects: `mpeg7 show {each}` lists them."
            )
    return found


def verdicts(named: Iterable[tuple[str, Verdict]]) -> dict[str, Verdict]:
    """By object. Saying two things of one object is refused."""
    found: dict[str, Verdict] = {}
    for object_id, verdict in named:
        if found.setdefault(object_id, verdict) != verdict:
            raise UsageError(f"{object_id} cannot be both {found[object_id]} and {verdict}.")
    return found


def facets_of(verdict: Verdict, marks: Mapping[str, Mark | None]) -> Facets:
    """The verdict's own marks, but for those that the user gave."""
    given = {facet: mark for facet, mark in marks.items() if mark is not None}
    for facet, mark in given.items():
        if mark not in MARKS:
            raise UsageError(f"The mark for {facet} is positive, negative or neutral, not {mark!r}.")
    return Facets.of(verdict) if verdict == "withdrawn" else replace(Facets.of(verdict), **given)
