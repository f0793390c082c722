"""Whether a link holds, for many pairs of object rows at once."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.qlang import relations
from mpeg7engine.qlang.moments import lead_over_time
from mpeg7engine.qlang.relations import INSTANT, SPATIAL, Flags
from mpeg7engine.qlang.syntax import Link, Relation
from mpeg7engine.table import Columns, Rows, Table


class Taken(Mapping[Any, NDArray[Any]]):
    """Some rows of the columns; a column is read only when asked for. It serves as a place and as a span."""

    def __init__(self, columns: Columns, rows: Rows) -> None:
        self.columns = columns
        self.rows = rows

    def __getitem__(self, name: str | int) -> NDArray[Any]:
        return self.columns[name if isinstance(name, str) else ("start", "end")[name]].take(self.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)


def linked(table: Table, link: Link, a: Rows, b: Rows, possibly: bool = False) -> Rows:
    """The positions at which the link holds from `a` to `b`; with `possibly`, also those that are unknown.

    The caller pairs objects of one shot or, across shots, of one video.
    """
    kept = None
    for relation in sorted(link.relations, key=lambda each: (bool(each.moments), each.name in SPATIAL)):
        holding = _holds(table, relation, link.across, a, b, possibly).nonzero()[0]
        a, b, kept = a.take(holding), b.take(holding), holding if kept is None else kept.take(holding)
    kept = np.arange(len(a)) if kept is None else kept
    if link.within is None:
        return kept
    return kept[gap(table, link, a, b) <= link.within + INSTANT]


def gap(table: Table, link: Link, a: Rows, b: Rows) -> NDArray[np.float64]:
    """What `within` bounds: the time between the spans, or between first appearances for `appears`."""
    starts, ends = table.objects["start"], table.objects["end"]
    if any(relation.name.startswith("appears") for relation in link.relations):
        return np.asarray(np.abs(starts.take(a) - starts.take(b)))
    return relations.gap((starts.take(a), ends.take(a)), (starts.take(b), ends.take(b)))


def _holds(table: Table, relation: Relation, across: bool, a: Rows, b: Rows, possibly: bool) -> Flags:
    first, second = Taken(table.objects, a), Taken(table.objects, b)
    if relation.name in SPATIAL:
        if relation.moments:
            lead = lead_over_time(table, relation, a, b)
        else:
            lead = relations.spatial_lead(relation.name, first, second)
        return ~(lead <= 0) if possibly else lead > 0
    holds = relations.temporal(relation.name, first, second)
    if across and relation.name in ("before", "after"):  # a cut parts two objects even when no frame does
        earlier, later = (first, second) if relation.name == "before" else (second, first)
        holds |= (earlier["shot"] < later["shot"]) & (earlier["end"] <= later["start"] + INSTANT)
    return holds
