"""For a link between two terms: which candidates may pair up, and the best partner of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.errors import UsageError
from mpeg7engine.qlang.layout import Side
from mpeg7engine.qlang.links import linked
from mpeg7engine.qlang.relations import INSTANT, TEMPORAL
from mpeg7engine.qlang.runs import best_of_runs, chunks, spread
from mpeg7engine.qlang.syntax import Link
from mpeg7engine.table import Rows, Table

Worths = NDArray[np.float64]

MAX_TRIES = 40_000_000  # combinations of objects that any query may try: a few seconds
TRIES_AN_OBJECT = 1_000  # and this many more for each object in the library
NARROW = 120  # seconds: across shots, a wider window is searched best first rather than in full


@dataclass(frozen=True)
class Candidates:
    rows: Rows  # rising
    shots: Rows
    shot_count: int

    @cached_property
    def firsts(self) -> Rows:
        """Those in shot `s` are at `firsts[s] : firsts[s + 1]`."""
        firsts = np.zeros(self.shot_count + 1, np.intp)
        np.bincount(self.shots, minlength=self.shot_count).cumsum(out=firsts[1:])
        return firsts

    def only(self, kept: Rows) -> "Candidates":
        return Candidates(self.rows.take(kept), self.shots.take(kept), self.shot_count)


class Pairing:
    """Tests pairs in one table, and refuses a query that tries too many."""

    def __init__(self, table: Table, possibly: bool = False) -> None:
        self.table = table
        self.possibly = possibly  # a relation whose truth is unknown counts as holding
        self.limit = self.left = MAX_TRIES + TRIES_AN_OBJECT * len(table.objects["id"])

    def spend(self, tries: int) -> None:
        self.left -= tries
        if self.left < 0:
            raise UsageError(
                f"This query would try more than {self.limit:,} combinations of objects. "
                "Describe its terms more narrowly, use fewer, or bound 'across shots' with 'within'."
            )

    def candidates(self, rows: Rows) -> Candidates:
        return Candidates(
            rows, self.table.objects["shot"].take(rows).astype(np.intp), len(self.table.shots["id"])
        )

    def holding(self, side: Side, own: Rows, other: Rows) -> Rows:
        """The positions at which two distinct objects are linked."""
        a, b = (own, other) if side.first else (other, own)
        kept = linked(self.table, side.link, a, b, self.possibly)
        return kept.compress(own.take(kept) != other.take(kept))

    def window(self, side: Side, rows: Rows, shots: Rows, others: Candidates) -> tuple[Rows, Rows]:
        """For objects and their shots, the range of other candidates that lie near enough to be tested."""
        if not side.link.across:
            return others.firsts.take(shots), others.firsts[1:].take(shots)
        low, high = self._shots_near(side.link, rows, shots)
        return others.firsts.take(shots if side.later else low), others.firsts.take(
            shots + 1 if side.earlier else high
        )

    def best(self, side: Side, own: Candidates, others: Candidates, worths: Worths) -> Rows:
        """For each own candidate the index of its worthiest partner, the first among equals; -1 for none."""
        if side.link.across and _reach(side.link) > NARROW:
            return self._best_first(side, own, others, worths)
        low, high = self.window(side, own.rows, own.shots, others)
        return self._best_in(side, own.rows, low, high, others.rows, worths)

    def _best_in(self, side: Side, rows: Rows, low: Rows, high: Rows, others: Rows, worths: Worths) -> Rows:
        best = np.full(len(rows), -1)
        counts = high - low
        self.spend(int(counts.sum()))
        for chunk in chunks(counts):
            own, other = spread(low[chunk], high[chunk])
            kept = self.holding(side, rows[chunk].take(own), others.take(other))
            own, other = own.take(kept), other.take(kept)
            tops = best_of_runs(own, worths.take(other))
            best[chunk][own.take(tops)] = other.take(tops)
        return best

    def _best_first(self, side: Side, own: Candidates, others: Candidates, worths: Worths) -> Rows:
        """Try a video's candidates from the worthiest down: most objects find a partner early."""
        videos = self.table.shots["video"]
        order = np.lexsort((-worths, videos[others.shots]))
        low, end = (others.firsts[edge[videos[own.shots]]] for edge in self._video_shots)
        rows, worths = others.rows[order], worths[order]
        best, waiting, step = np.full(len(own.rows), -1), np.arange(len(own.rows)), 2
        while len(waiting):
            high = np.minimum(low + step, end)
            found = self._best_in(side, own.rows[waiting], low, high, rows, worths)
            best[waiting[found >= 0]] = order[found[found >= 0]]
            going = (found < 0) & (high < end)
            waiting, low, end, step = waiting[going], high[going], end[going], step * 2
        return best

    @cached_property
    def _video_shots(self) -> tuple[Rows, Rows]:
        edges = np.append(
            0, np.bincount(self.table.shots["video"], minlength=len(self.table.live_videos)).cumsum()
        )
        return edges[:-1], edges[1:]

    def _shots_near(self, link: Link, rows: Rows, shots: Rows) -> tuple[Rows, Rows]:
        """The rows of the first shot that may hold a partner, and of the one after the last."""
        videos = self.table.shots["video"].take(shots)
        low, high = (edge.take(videos) for edge in self._video_shots)
        if (reach := _reach(link)) < np.inf:
            starts, ends, stride = self._timeline
            reach += 2 * INSTANT
            offsets, objects = videos * stride, self.table.objects
            low = np.maximum(low, ends.searchsorted(offsets + objects["start"].take(rows) - reach))
            high = np.minimum(high, starts.searchsorted(offsets + objects["end"].take(rows) + reach, "right"))
        return np.minimum(low, shots), np.maximum(high, shots + 1)

    @cached_property
    def _timeline(self) -> tuple[Worths, Worths, float]:
        """All videos laid end to end, with starts and ends made to rise even where imported shots overlap."""
        shots = self.table.shots
        stride = float(shots["end"].max(initial=0) - shots["start"].min(initial=0)) + 1
        offsets = shots["video"] * stride
        starts = np.minimum.accumulate((offsets + shots["start"])[::-1])[::-1].copy()
        return starts, np.maximum.accumulate(offsets + shots["end"]), stride


def _reach(link: Link) -> float:
    """The most seconds that can lie between two linked objects."""
    apart = ("before", "after", "appears before", "appears after")
    if any(each.moments or (each.name in TEMPORAL and each.name not in apart) for each in link.relations):
        return 0
    return np.inf if link.within is None else link.within
