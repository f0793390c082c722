"""`always` and `ever`: spatial relations moment by moment, exact for boxes that move in straight lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.qlang import relations
from mpeg7engine.qlang.relations import Place
from mpeg7engine.qlang.runs import chunks, run_starts, spread
from mpeg7engine.qlang.syntax import Relation
from mpeg7engine.table import Rows, Table

Floats = NDArray[np.float64]


def lead_over_time(table: Table, relation: Relation, a: Rows, b: Rows) -> Floats:
    """Positive where the relation holds, NaN where a track is unknown. It needs a shared moment."""
    starts, ends = table.objects["start"], table.objects["end"]
    keys_a, keys_b = (table.tracks.ends[rows] - table.tracks.starts(rows) for rows in (a, b))
    together = relations.temporal("while", (starts[a], ends[a]), (starts[b], ends[b]))
    lead = np.where(together, np.nan, -1.0)
    pairs = np.flatnonzero(together & (keys_a > 0) & (keys_b > 0))
    for chunk in chunks((keys_a + keys_b)[pairs]):
        lead[pairs[chunk]] = _lead(table, relation, a[pairs[chunk]], b[pairs[chunk]])
    return lead


def _lead(table: Table, relation: Relation, a: Rows, b: Rows) -> Floats:
    """Between the keys of the two tracks both boxes move straight, so only those moments need a look."""
    starts, ends = table.objects["start"], table.objects["end"]
    first, last = np.maximum(starts[a], starts[b]), np.minimum(ends[a], ends[b])
    shared = np.maximum(last - first, 0)
    tracks = [_keys(table, rows, first) for rows in (a, b)]
    # One rising time axis for all pairs lets a single call interpolate them all.
    reach = max(float(np.abs(times).max()) for _, times, _ in tracks) + float(shared.max())
    stride = 2.0 ** np.ceil(np.log2(4 * reach + 1))
    moments = np.concatenate(
        [pair * stride + np.minimum(np.maximum(times, 0), shared.take(pair)) for pair, times, _ in tracks]
    )
    moments.sort(kind="stable")
    moments = moments.take(run_starts(moments))
    owner = (moments / stride + 0.25).astype(np.intp)
    places = [_places(relation.name, *track, stride, moments, owner) for track in tracks]
    lead = relations.spatial_lead(relation.name, *places)
    if relation.moments == "always":
        return np.asarray(np.minimum.reduceat(lead, run_starts(owner)))
    if relation.name in ("near", "inside"):  # these can also hold only between two keys
        share = _best_share(relation.name, *places) * (owner[1:] == owner[:-1])
        between = [{name: v[:-1] + share * np.diff(v) for name, v in place.items()} for place in places]
        lead[:-1] = np.maximum(lead[:-1], relations.spatial_lead(relation.name, *between))
    return np.asarray(np.maximum.reduceat(lead, run_starts(owner)))


def _keys(table: Table, rows: Rows, zero: Floats) -> tuple[Rows, Floats, NDArray[Any]]:
    """Each key's pair, its time since the pair is first seen together, and its box."""
    pair, index = spread(table.tracks.starts(rows), table.tracks.ends[rows])
    keys = table.tracks.values.take(index, axis=0)
    return pair, keys[:, 0] + (table.objects["start"][rows] - zero).take(pair), keys[:, 1:]


def _places(
    name: str, pair: Rows, times: Floats, boxes: NDArray[Any], stride: float, moments: Floats, owner: Rows
) -> Place:
    """As much of one object's place at each moment as the relation looks at."""
    axis, firsts = pair * stride + times, run_starts(pair)
    lasts = np.append(firsts[1:], len(pair)) - 1
    # A box stands still beyond its keys.
    held = np.minimum(np.maximum(moments, axis.take(firsts).take(owner)), axis.take(lasts).take(owner))
    left, top, right, bottom = boxes.T
    if name == "inside":
        keys = {"left": left, "top": top, "right": right, "bottom": bottom}
    else:
        keys = {} if name in ("above", "below") else {"x": (left + right) / 2}
        keys |= {} if name in ("left of", "right of") else {"y": (top + bottom) / 2}
    return {part: np.interp(held, axis, values) for part, values in keys.items()}


def _best_share(name: str, a: Place, b: Place) -> Floats:
    """How far along each step from one moment to the next the relation holds, if it does anywhere there."""
    with np.errstate(all="ignore"):
        if name == "near":
            x, y = a["x"] - b["x"], a["y"] - b["y"]
            share = -(x[:-1] * np.diff(x) + y[:-1] * np.diff(y)) / (np.diff(x) ** 2 + np.diff(y) ** 2)
        else:
            leads = np.array(relations.leads(name, a, b))
            slopes = np.diff(leads)
            zeros = -leads[:, :-1] / slopes
            enters = np.where(slopes > 0, zeros, 0).max(axis=0).clip(0, 1)
            share = (enters + np.where(slopes < 0, zeros, 1).min(axis=0).clip(0, 1)) / 2
    return np.asarray(np.nan_to_num(share).clip(0, 1))
