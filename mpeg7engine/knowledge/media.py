"""Videos, shots and objects as Turtle, made from the table's columns."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.knowledge.terms import shortened, statement, text
from mpeg7engine.model import Video
from mpeg7engine.ontology.fuzzy import words_of
from mpeg7engine.ontology.namespaces import relation_iri, typed_word_iri, word_iri
from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.ontology.words import activity_of
from mpeg7engine.qlang import relations
from mpeg7engine.table import Rows, Table
from mpeg7engine.xml.addresses import uri_of

PAIRS = 20_000  # objects and pairs of objects written at a time: a few megabytes of text

_PLACE = ("x", "y", "left", "top", "right", "bottom")


def of_video(video: Video) -> str:
    return statement(
        f"video:{video.id}",
        ("a", "m7:Video, ma:MediaResource"),
        ("m7:id", text(video.id)),
        ("m7:path", text(video.path)),
        ("ma:locator", f"{text(uri_of(video.path))}^^xsd:anyURI" if video.path else None),
        ("ma:frameWidth", str(video.width) if video.width else None),
        ("ma:frameHeight", str(video.height) if video.height else None),
        ("ma:frameRate", _decimal(float(video.frame_rate)) if video.frame_rate else None),
        ("ma:duration", None if video.duration is None else _decimal(float(video.duration))),
        ("ma:creationDate", _date(video.recorded)),
        ("m7:indexed", _date(video.indexed)),
    )


def of_shots(table: Table, ranges: Ranges, shots: Rows) -> Iterator[str]:
    """In pieces. A piece that mentions an object comes after the one that ties it to its shot and video."""
    for batch in _batches(shots, 1 + table.shots["count"][shots].astype(np.int64) ** 2):
        rows = table.objects_in(batch)
        yield "".join([*_shots(table, batch), *_objects(table, ranges, rows)])
        for subjects in _batches(rows, table.shots["count"][table.objects["shot"][rows]]):
            yield "".join(_relations(table, subjects))


def _batches(rows: Rows, weights: NDArray[Any]) -> list[Rows]:
    ends = np.flatnonzero(np.diff(weights.cumsum() // PAIRS)) + 1
    return np.split(rows, ends) if len(rows) else []


def _decimal(value: float) -> str:
    written = f"{value:.6f}".rstrip("0")
    return written + "0" if written.endswith(".") else written


def _date(moment: str | None) -> str | None:
    """Always with a time and a zone, so that any two compare."""
    if moment is None:
        return None
    parsed = datetime.fromisoformat(moment)
    return f'"{parsed.replace(tzinfo=parsed.tzinfo or UTC).isoformat()}"^^xsd:dateTime'


def _ids(columns: Any, rows: Rows) -> list[str]:
    return [each.decode() for each in columns["id"][rows].tolist()]


def _shots(table: Table, rows: Rows) -> Iterator[str]:
    names = ("video", "start", "end", "intensity", "moving", "segmented", "continues")
    columns = (table.shots[name][rows].tolist() for name in names)
    for row, shot_id, *values in zip(rows.tolist(), _ids(table.shots, rows), *columns, strict=True):
        video, start, end, intensity, moving, segmented, continues = values
        activity, address = activity_of(intensity), uri_of(table.path(video)).partition("#")[0]
        fragment = f"#t={_decimal(max(0, start))},{_decimal(end)}" if end > max(0, start) else ""
        yield statement(
            f"shot:{shot_id}",
            ("a", "m7:Shot, ma:MediaFragment"),
            ("m7:id", f'"{shot_id}"'),
            ("ma:isFragmentOf", f"video:{table.videos['id'][video].decode()}"),
            ("ma:locator", f"{text(address + fragment)}^^xsd:anyURI" if address else None),
            ("m7:start", _decimal(start)),
            ("m7:end", _decimal(end)),
            ("m7:word", activity and shortened(word_iri("activity", activity))),
            ("m7:moving", str(moving) if segmented else None),
            ("m7:continues", "true" if continues else None),
            *(("m7:text", text(line)) for line in table.texts[row].tobytes().decode().split("\n") if line),
        )


@lru_cache(maxsize=65536)
def _words(words: tuple[str, ...]) -> str:
    return "".join(f"; m7:word {shortened(typed_word_iri(word))}" for word in words)


def _objects(table: Table, ranges: Ranges, rows: Rows) -> Iterator[str]:
    objects = table.objects
    numbers = (objects[name][rows].tolist() for name in ("start", "end", "x", "y"))
    shots, words = _ids(table.shots, objects["shot"][rows]), words_of(ranges, objects, rows)
    for object_id, shot, held, start, end, x, y in zip(
        _ids(objects, rows), shots, words, *numbers, strict=True
    ):
        place = f"; m7:x {x:.4f}; m7:y {y:.4f}" if x == x else ""  # NaN is unknown
        yield (
            f'object:{object_id} a m7:Object; m7:id "{object_id}"; m7:shot shot:{shot}; '
            f"m7:start {_decimal(start)}; m7:end {_decimal(end)}{place}{_words(held)} .\n"
        )


def _relations(table: Table, subjects: Rows) -> Iterator[str]:
    """From each subject to every other object of its shot, by the functions that queries use."""
    objects, shots = table.objects, table.objects["shot"][subjects]
    first, second = subjects.repeat(table.shots["count"][shots]), table.objects_in(shots)
    first, second = first[first != second], second[first != second]
    spans = [(objects["start"][rows], objects["end"][rows]) for rows in (first, second)]
    places = [{name: objects[name][rows] for name in _PLACE} for rows in (first, second)]
    holding = {name: relations.temporal(name, *spans) for name in relations.TEMPORAL}
    holding |= {name: relations.spatial(name, *places) for name in relations.SPATIAL}
    for name, holds in holding.items():
        between = f" {shortened(relation_iri(name))} object:".encode()
        lines = b"object:" + objects["id"][first[holds]] + between + objects["id"][second[holds]] + b" .\n"
        yield lines.tobytes().decode()
