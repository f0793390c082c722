"""`always` and `ever`: spatial relations moment by moment, exact for boxes that move in straight lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.qlang import relations
from mpeg7engine.qlang.relations import Place, Span
from mpeg7engine.qlang.runs import chunks, run_starts, spread
from mpeg7engine.qlang.syntax import Relation
from mpeg7engine.table import Rows, Table

Floats = NDArray[np.float64]

CLOSE = 1e-5  # of the picture: a lead this small may be rounding, and is worked out in full


def lead_over_time(table: Table, relation: Relation, a: Rows, b: Rows) -> Floats:
    """Positive where the relation holds, NaN where a track is unknown. It needs a shared moment."""
    starts, ends = table.objects["start"], table.objects["end"]
    spans = (starts.take(a), ends.take(a)), (starts.take(b), ends.take(b))
    lead = np.where(relations.temporal("while", *spans), _plain_lead(table, relation, a, b, *spans), -1.0)
    pairs = np.isnan(lead).nonzero()[0]
    keys = np.array([table.tracks.ends[rows] - table.tracks.starts(rows) for rows in (a[pairs], b[pairs])])
    tracked = keys.all(axis=0)
    for chunk in chunks(keys.sum(axis=0)[tracked]):
        some = pairs[tracked][chunk]
        lead[some] = _lead(table, relation, a[some], b[some])
    return lead


def _plain_lead(table: Table, relation: Relation, a: Rows, b: Rows, first: Span, second: Span) -> Floats:
    """1 or -1 where the stretches that the two centres sweep settle it, as they mostly do; else NaN."""
    if relation.name == "inside":
        return np.full(len(a), np.nan)

    def sweep(axis: str, rows: Rows) -> tuple[Floats, Floats]:
        return table.objects[f"least_{axis}"].take(rows), table.objects[f"most_{axis}"].take(rows)

    if relation.name == "near":
        farthest = nearest = np.zeros(len(a))
        for axis in "xy":
            (a_least, a_most), (b_least, b_most) = sweep(axis, a), sweep(axis, b)
            farthest = farthest + np.maximum(a_most - b_least, b_most - a_least) ** 2
            nearest = nearest + np.maximum(np.maximum(a_least - b_most, b_least - a_most), 0) ** 2
        low, high = relations.NEAR**2 - farthest, relations.NEAR**2 - nearest
    else:
        if relation.name in ("right of", "below"):
            a, b, first, second = b, a, second, first
        axis = "y" if relation.name in ("above", "below") else "x"
        (a_least, a_most), (b_least, b_most) = sweep(axis, a), sweep(axis, b)
        # One that is seen only while the other is reaches both ends of its sweep in their shared time.
        a_whole = (first[0] >= second[0]) & (first[1] <= second[1])
        b_whole = (second[0] >= first[0]) & (second[1] <= first[1])
        if relation.moments == "always":
            low = b_least - a_most
            high = np.minimum(
                b_most - np.where(a_whole, a_most, a_least), np.where(b_whole, b_least, b_most) - a_least
            )
        else:
            low = np.maximum(
                b_least - np.where(a_whole, a_least, a_most), np.where(b_whole, b_most, b_least) - a_most
            )
            high = b_most - a_least
        low, high = low - relations.MARGIN, high - relations.MARGIN
    return np.where(low > CLOSE, 1.0, np.where(high < -CLOSE, -1.0, np.nan))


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
