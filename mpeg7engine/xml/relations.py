"""The relations between a shot's objects, as queries judge them, in MPEG-7's terms."""

import numpy as np

from mpeg7engine.model import Shot
from mpeg7engine.ontology.measures import measure
from mpeg7engine.qlang import relations
from mpeg7engine.xml.names import RELATION

MOST_RELATED = (
    12  # others for each object, the nearest in order of appearance: a crowd must not cost its square
)

_TEMPORAL = "urn:mpeg:mpeg7:cs:TemporalRelationCS:2001:"
_SPATIAL = "urn:mpeg:mpeg7:cs:SpatialRelationCS:2001:"
_ALLEN = {
    "before": "precedes", "after": "follows", "meets": "meets", "met by": "metBy",
    "overlaps": "overlaps", "overlapped by": "overlappedBy", "starts": "starts", "started by": "startedBy",
    "during": "strictDuring", "contains": "strictContains", "finishes": "finishes",
    "finished by": "finishedBy", "equals": "coOccurs",
}  # fmt: skip
_PLACE = ("x", "y", "left", "top", "right", "bottom")


def relations_in(shot: Shot) -> dict[str, list[tuple[str, str]]]:
    """For each object's ID, the terms that hold from it and their targets' IDs."""
    if len(shot.objects) < 2:
        return {}
    objects = sorted(shot.objects, key=lambda each: each.start)
    count, width = len(objects), min(len(objects), MOST_RELATED + 1)
    first = np.clip(np.arange(count) - width // 2, 0, count - width)
    sources, targets = np.arange(count).repeat(width), (first[:, None] + np.arange(width)).ravel()
    sources, targets = sources[sources != targets], targets[sources != targets]

    starts, ends = np.array([(float(each.start), float(each.end)) for each in objects]).T
    in_time = relations.allen((starts[sources], ends[sources]), (starts[targets], ends[targets]))
    terms = [[_TEMPORAL + _ALLEN[relations.ALLEN[each]]] for each in in_time.tolist()]

    columns = measure(objects)
    a, b = ({name: columns[name][rows] for name in _PLACE} for rows in (sources, targets))
    # Queries compare centres; the standard's directions also need extents that do not overlap.
    standard = {
        "left of": a["right"] <= b["left"],
        "right of": a["left"] >= b["right"],
        "above": a["bottom"] <= b["top"],
        "below": a["top"] >= b["bottom"],
        "inside": np.ones(len(sources), bool),
        "near": np.zeros(len(sources), bool),
    }
    for name in relations.SPATIAL:
        for pair in np.flatnonzero(relations.spatial(name, a, b)).tolist():
            terms[pair].append((_SPATIAL if standard[name][pair] else RELATION) + name.removesuffix(" of"))

    found: dict[str, list[tuple[str, str]]] = {}
    for source, target, held in zip(sources.tolist(), targets.tolist(), terms, strict=True):
        found.setdefault(objects[source].id, []).extend((term, objects[target].id) for term in held)
    return found
