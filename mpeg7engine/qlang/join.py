"""The best assignment of distinct objects to a plan's terms, for all shots at once.

The links are laid out as trees. Going from the leaves up, each candidate learns the most that it and its
subtree can be worth, which ignores only distinctness and links that close a cycle. Following the best
partners down then settles nearly every shot. The rest are searched by branch and bound under those worths.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.cores import at_once, threads_for
from mpeg7engine.qlang.couples import best_couples
from mpeg7engine.qlang.layout import Order, Side, search_orders
from mpeg7engine.qlang.partners import Candidates, Pairing, Worths
from mpeg7engine.qlang.plan import MAX_TERMS, Plan
from mpeg7engine.qlang.relations import Flags
from mpeg7engine.qlang.runs import CHUNK, best_of_runs, chunks, run_starts, spread, top_of_runs
from mpeg7engine.table import Rows, Table

BEAM = 64  # partial assignments a shot in the second pass: all that there are, unless the shot is crowded
CROWD = 16  # candidates in a shot from which it pays to sort them and keep the best
WIDE = 1 << 20  # partial assignments made at a time in the last pass; the more, the more duplicates meet
NOISE = 1e-10  # sums of worths that differ by less are equal
# An object that `without` forbids must be one of the hit's own. It is worth more than all terms together,
# and a shot must reach that much for each, so the search for the best also does the check.
NEEDED = MAX_TERMS + 4.0
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # spreads row numbers over 64 bits, so that sums tell sets apart


@dataclass(frozen=True, slots=True)
class Found:
    shots: Rows  # rising
    worths: Worths  # the mean over the terms
    objects: Rows  # a row for each shot, a column for each term


@dataclass
class _Node:
    term: int
    sides: list[Side]  # to terms that come earlier in the search; the first leads to its parent
    own: Candidates
    worths: Worths  # the most that each candidate and its subtree can be worth
    promised: Worths = field(init=False)  # the best of them, for each of the parent's candidates or each shot
    partners: Rows = field(init=False)  # and which one that is


@dataclass(frozen=True, slots=True)
class _Partial:
    shots: Rows  # rising
    bounds: Worths  # no completion is worth more
    chosen: dict[int, Rows]  # by term: indices into its candidates

    def only(self, kept: Rows | slice) -> "_Partial":
        return _Partial(
            self.shots[kept], self.bounds[kept], {t: each[kept] for t, each in self.chosen.items()}
        )


def assignments(
    pairing: Pairing,
    plan: Plan,
    terms: Sequence[tuple[Rows, Worths]],
    shots: Flags,
    forbidden: Rows,
    slack: float = 0,
) -> list[Found]:
    """Terms give their rows and what each is worth, 0..1. Across shots, a shot may be found several times.

    In a crowded shot the result may fall short of the best by `slack` a term.
    """
    shares = _shares(pairing.table, terms)

    def search(order: Order) -> Found:
        def best(share: Sequence[tuple[Rows, Worths]]) -> Found:
            return _Search(pairing, order, share, shots, forbidden, plan.across).best(slack * len(terms))

        parts = ((each.shots, each.worths, each.objects) for each in at_once(best, shares))
        return Found(*map(np.concatenate, zip(*parts, strict=True)))

    return [search(order) for order in search_orders(plan)]


def _shares(table: Table, terms: Sequence[tuple[Rows, Worths]]) -> list[list[tuple[Rows, Worths]]]:
    """The candidates, divided among threads by whole videos: no hit has objects of two."""
    most = max((rows for rows, _ in terms), key=len)
    threads = threads_for(sum(len(rows) for rows, _ in terms))
    videos = table.shots["video"]
    middles = table.objects["shot"][most[np.arange(1, threads) * len(most) // threads]]
    edges = [0, *table.shots["first"][videos.searchsorted(videos[middles])], len(table.objects["id"])]
    return [
        [(rows[part], worths[part]) for rows, worths in terms for part in [slice(*rows.searchsorted(span))]]
        for span in pairwise(edges)
    ]


class _Search:
    def __init__(
        self,
        pairing: Pairing,
        order: Order,
        terms: Sequence[tuple[Rows, Worths]],
        shots: Flags,
        forbidden: Rows,
        across: bool,
    ) -> None:
        self.pairing, self.across = pairing, across
        self.nodes = {t: _Node(t, sides, pairing.candidates(terms[t][0]), terms[t][1]) for t, sides in order}
        self.order = list(self.nodes.values())
        objects = pairing.table.objects
        self.forbidden = np.zeros(len(objects["id"]) if len(forbidden) else 0, bool)
        self.forbidden[forbidden] = True
        self.floors = NEEDED * np.bincount(objects["shot"].take(forbidden), minlength=len(shots))
        self.reached = self.floors - 1  # the best sum so far, for each shot
        self.objects = np.full((len(terms), len(shots)), -1)
        self.cut = np.zeros(len(shots), bool)  # shots in which the beam left something out
        self.slack = NOISE
        self._keep_complete(shots)
        for node in reversed(self.order):
            self._weigh(node)

    def _keep_complete(self, shots: Flags) -> None:
        """Only shots that have a candidate for every term that must lie in them."""
        homed: set[int] = set()
        for node in self.order:
            if not node.sides or any(side.other in homed and not side.link.across for side in node.sides):
                homed.add(node.term)
                present = np.zeros(len(shots), bool)
                present[node.own.shots] = True
                shots = shots & present
        for node in self.order:
            self._narrow(
                node, shots.take(node.own.shots) if node.term in homed else np.ones(len(node.worths), bool)
            )
            if len(self.forbidden):
                node.worths += NEEDED * self.forbidden.take(node.own.rows)

    def _narrow(self, node: _Node, kept: Flags | Rows) -> None:
        kept = kept.nonzero()[0] if kept.dtype == bool else kept.astype(np.intp, copy=False)
        for child in self.order:
            if child.sides and child.sides[0].other == node.term and hasattr(child, "partners"):
                child.partners, child.promised = child.partners.take(kept), child.promised.take(kept)
        node.own, node.worths = node.own.only(kept), node.worths.take(kept)

    def _weigh(self, node: _Node) -> None:
        """Its children have added their worths already; now add its own to its parent's."""
        if node.sides:
            parent = self.nodes[node.sides[0].other]
            side = node.sides[0].turned(node.term)
            if len(self.order) == 2 and len(node.sides) == 1 and not self.across:
                worths = (parent.worths, node.worths)
                node.partners = best_couples(self.pairing, side, (parent.own, node.own), worths)
            else:
                node.partners = self.pairing.best(side, parent.own, node.own, node.worths)
            node.promised = np.append(node.worths, -np.inf).take(node.partners)
            parent.worths += node.promised
            self._narrow(parent, node.partners >= 0)
            return
        if len(self.order) > 2 and not any(s.other == node.term for each in self.order for s in each.sides):
            # The other terms can take only so many objects away from one that has no links.
            self._narrow(node, top_of_runs(node.own.shots, node.worths, len(self.order), CROWD))
        tops = best_of_runs(node.own.shots, node.worths)
        node.partners, node.promised = np.full(len(self.cut), -1), np.full(len(self.cut), -np.inf)
        node.partners[node.own.shots.take(tops)] = tops
        node.promised[node.own.shots.take(tops)] = node.worths.take(tops)

    def best(self, slack: float) -> Found:
        bounds = np.sum([node.promised for node in self.order if not node.sides], axis=0)
        shots = (bounds > self.reached).nonzero()[0]
        everywhere = _Partial(shots, bounds.take(shots), {})
        self._descend(everywhere, 1)
        self.cut[:] = False
        self._descend(self._promising(everywhere), BEAM)
        self.slack += slack
        crowded = self._promising(everywhere.only(self.cut.take(shots).nonzero()[0]))
        if len(crowded.shots):
            self._drop_unsupported(crowded.shots)
            for position in range(len(crowded.shots)):  # alone, so that no shot's result depends on another
                self._descend(crowded.only(slice(position, position + 1)), None)
        shots = (self.objects[0] >= 0).nonzero()[0]
        worths = (self.reached - self.floors).take(shots) / len(self.order)
        return Found(shots, worths, self.objects.take(shots, axis=1).T)

    def _promising(self, partial: _Partial) -> _Partial:
        return partial.only((partial.bounds > self.reached.take(partial.shots) + self.slack).nonzero()[0])

    def _descend(self, partial: _Partial, width: int | None) -> None:
        """Assign the next term, keeping at most `width` partial assignments a shot."""
        if not len(partial.shots):
            return
        if len(partial.chosen) == len(self.order):
            partial = partial.only(best_of_runs(partial.shots, partial.bounds))
            self.reached[partial.shots] = partial.bounds
            for term, chosen in partial.chosen.items():
                self.objects[term, partial.shots] = self.nodes[term].own.rows.take(chosen)
            return
        node = self.order[len(partial.chosen)]
        low, high = self._window(node, partial, width == 1)
        if width is None:
            pieces = list(chunks(high - low, WIDE))
        else:  # a beam needs each shot in one piece
            starts = np.append(run_starts(partial.shots), len(low))
            sizes = np.diff(np.append(0, (high - low).cumsum()).take(starts))
            pieces = [slice(starts[each.start], starts[each.stop]) for each in chunks(sizes, CHUNK)]
        for piece in pieces:
            longer = self._extended(node, partial.only(piece), low[piece], high[piece], width == 1)
            if width != 1 and 1 < len(longer.chosen) < len(self.order):
                longer = self._without_duplicates(longer)
            if width and len(longer.chosen) < len(self.order):
                kept = top_of_runs(longer.shots, longer.bounds, width)
                self.cut[np.delete(longer.shots, kept)] = True
                longer = longer.only(kept)
            self._descend(longer, width)

    def _window(self, node: _Node, partial: _Partial, greedy: bool) -> tuple[Rows, Rows]:
        if not node.sides and not (greedy and not partial.chosen):
            return node.own.firsts.take(partial.shots), node.own.firsts.take(partial.shots + 1)
        keys = partial.chosen[node.sides[0].other] if node.sides else partial.shots
        if greedy:
            return node.partners.take(keys), node.partners.take(keys) + 1
        parent = self.nodes[node.sides[0].other].own
        low, high = self.pairing.window(
            node.sides[0].turned(node.term), parent.rows.take(keys), parent.shots.take(keys), node.own
        )
        return low, np.maximum(low, high)

    def _extended(self, node: _Node, partial: _Partial, low: Rows, high: Rows, greedy: bool) -> _Partial:
        self.pairing.spend(int((high - low).sum()))
        keys = partial.chosen[node.sides[0].other] if node.sides else partial.shots
        owners, own = spread(low, high)
        shots = partial.shots.take(owners)
        bounds = (partial.bounds - node.promised.take(keys)).take(owners) + node.worths.take(own)
        if self.across:
            bounds[node.own.shots.take(own) < shots] = -np.inf
            if len(self.forbidden):  # `without` speaks of the hit's shot alone
                bounds -= NEEDED * (self.forbidden[node.own.rows[own]] & (node.own.shots[own] != shots))
        kept = (bounds > self.reached.take(shots) + self.slack).nonzero()[0]
        earlier = {term: self.nodes[term].own.rows.take(chosen) for term, chosen in partial.chosen.items()}
        for rows in earlier.values():
            kept = kept.compress(rows.take(owners.take(kept)) != node.own.rows.take(own.take(kept)))
        for side in node.sides[1:] if greedy else node.sides:
            if self.across and not side.link.across:
                home = self.nodes[side.other].own.shots[partial.chosen[side.other][owners[kept]]]
                kept = kept[home == node.own.shots[own[kept]]]
            others = earlier[side.other].take(owners.take(kept))
            kept = kept.take(self.pairing.holding(side, node.own.rows.take(own.take(kept)), others))
        chosen = {term: each.take(owners.take(kept)) for term, each in partial.chosen.items()}
        return _Partial(shots.take(kept), bounds.take(kept), chosen | {node.term: own.take(kept)})

    def _without_duplicates(self, partial: _Partial) -> _Partial:
        """Of those that use the same objects, and agree on the ones that later links need, keep the best."""
        needed = {side.other for node in self.order[len(partial.chosen) :] for side in node.sides}
        if len(partial.chosen.keys() - needed) < 2:
            return partial
        key = _scattered(~partial.shots)
        for term, chosen in partial.chosen.items():
            role = term + 1 if term in needed else 0
            key += _scattered(self.nodes[term].own.rows.take(chosen) * (MAX_TERMS + 1) + role)
        order = key.argsort(kind="stable")
        groups = np.cumsum(np.append(False, np.diff(key[order]) != 0))[: len(order)]
        return partial.only(np.sort(order[best_of_runs(groups, partial.bounds[order])]))

    def _drop_unsupported(self, shots: Rows) -> None:
        """Around a cycle, rule out candidates that lack a partner, until none does."""
        if self.across or all(len(node.sides) < 2 for node in self.order):
            return
        alive = {term: np.isin(node.own.shots, shots).nonzero()[0] for term, node in self.nodes.items()}
        arcs = [(node.term, side) for node in self.order for side in node.sides]
        arcs += [(side.other, side.turned(term)) for term, side in arcs]
        before = -1
        while before != (before := sum(map(len, alive.values()))):
            for term, side in arcs:
                own, others = (self.nodes[each].own.only(alive[each]) for each in (term, side.other))
                supported = self.pairing.best(side, own, others, np.zeros(len(others.rows))) >= 0
                self.nodes[term].worths[alive[term][~supported]] = -np.inf
                alive[term] = alive[term][supported]


def _scattered(numbers: Rows) -> NDArray[np.uint64]:
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * _SCATTER
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * _SCATTER
    return np.asarray(mixed ^ (mixed >> np.uint64(29)))
