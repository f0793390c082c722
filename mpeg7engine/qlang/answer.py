"""Run plans on a table: prune by descriptions, check relations, score, and count what could not be judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from mpeg7engine.qlang.join import Found, assignments
from mpeg7engine.qlang.matching import Grades, Matcher
from mpeg7engine.qlang.partners import Pairing, Worths
from mpeg7engine.qlang.plan import Plan
from mpeg7engine.qlang.relations import SPATIAL, Flags
from mpeg7engine.qlang.runs import best_of_runs, run_starts
from mpeg7engine.qlang.syntax import Description
from mpeg7engine.qlang.truth import Truth
from mpeg7engine.table import Rows, Table

PROMINENCE = 0.001  # of a score: enough to order equal memberships, too little to overturn unequal ones
GLIMPSE, SPECK = 1.0, 0.01  # seconds, and share of the picture, below which an object is easily missed
FAINTEST = 0.25  # share of its membership that such an object keeps: a speck is purely red by chance
SCORE_DIGITS = 9  # one rank in ten million still shows; rounding noise does not


@dataclass(frozen=True, slots=True)
class Answer:
    """The hits as columns, in the order of their shots' rows."""

    shots: Rows
    scores: Worths
    objects: Rows  # a column for each term; -1 fills the rows of an alternative that has fewer
    plans: Rows  # which alternative matched
    unjudged: int = 0


class Evaluation:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.table = matcher.table
        self.truth = cache(matcher.truth)

    def answer(self, plans: Sequence[Plan], where: Truth) -> Answer:
        terms = self._weighed(plans, where.certain)
        learned = any(map(self.matcher.is_learned, terms))
        pairing = Pairing(self.table)
        found: list[Found] = []
        which: list[int] = []
        for number, plan in enumerate(plans):
            shots, forbidden = self._open(plan, where.certain, False)
            if plan.terms:
                worths = [terms[each] for each in plan.terms]
                found += assignments(pairing, plan, worths, shots, forbidden, 0 if learned else PROMINENCE)
            else:  # a shot alone is a perfect hit, unless it competes with hits that have objects
                rows = shots.nonzero()[0]
                found.append(
                    Found(rows, np.full(len(rows), 0.0 if terms else 1.0), np.empty((len(rows), 0), np.intp))
                )
            which += [number] * (len(found) - len(which))
        rows, scores, objects, numbers = _merged(found, which)
        others = where.possible.copy()
        others[rows] = False
        doubtful = [self._doubtful(plan, Truth(where.certain & others, others)) for plan in plans]
        return Answer(rows, scores, objects, numbers, int(np.count_nonzero(reduce(np.logical_or, doubtful))))

    def matching(self, plan: Plan, shots: Flags, possibly: bool = False) -> Flags:
        """Which of these shots match, without scores."""
        shots, forbidden = self._open(plan, shots, possibly)
        if not plan.terms:
            return shots
        inside = self.objects_in(shots, plan.across)
        truths = map(self.truth, plan.terms)
        rows = [((each.possible if possibly else each.certain) & inside).nonzero()[0] for each in truths]
        terms = [(each, np.zeros(len(each))) for each in rows]
        matched = np.zeros(len(shots), bool)
        for found in assignments(Pairing(self.table, possibly), plan, terms, shots, forbidden):
            matched[found.shots] = True
        return matched

    def shots_with(self, objects: Flags) -> Flags:
        shots = np.zeros(len(self.table.live_shots), bool)
        shots[self.table.objects["shot"].take(objects.nonzero()[0])] = True
        return shots

    def objects_in(self, shots: Flags, across: bool) -> Flags:
        shots = self.whole_videos(shots) if across else shots
        return (
            np.ones(len(self.table.objects["id"]), bool)
            if shots.all()
            else shots.repeat(self.table.shots["count"])
        )

    def whole_videos(self, shots: Flags) -> Flags:
        videos = np.zeros(len(self.table.live_videos), bool)
        videos[self.table.shots["video"][shots]] = True
        return videos.take(self.table.shots["video"])

    def _open(self, plan: Plan, shots: Flags, possibly: bool) -> tuple[Flags, Rows]:
        """The shots that `without` leaves open, and the objects in them that a hit must use as its own."""
        if not plan.absent:
            return shots, np.empty(0, np.intp)
        absent = reduce(Truth.__or__, (self.truth(each, True) for each in plan.absent))
        forbidden = stray = absent.certain if possibly else absent.possible
        for term in map(self.truth, plan.terms):
            stray = stray & ~(term.possible if possibly else term.certain)
        shots = shots & ~self.shots_with(stray) & (possibly or self.table.shots["segmented"])
        return shots, (forbidden & self.objects_in(shots, False)).nonzero()[0]

    def _doubtful(self, plan: Plan, where: Truth) -> Flags:
        """The shots that might match if all were known. Only those with something unknown need a search."""
        truths = [*map(self.truth, plan.terms), *(self.truth(each, True) for each in plan.absent)]
        if not truths:
            return where.possible
        unknown = reduce(np.logical_or, (each.possible != each.certain for each in truths))
        if any(relation.name in SPATIAL for pair in plan.pairs for relation in pair.link.relations):
            unknown |= np.isnan(self.table.objects["left"])  # whatever has a box has a centre and a track
        shots = self.shots_with(unknown)
        shots = ((self.whole_videos(shots) if plan.across else shots) | ~where.certain) & where.possible
        unsegmented = where.possible & ~self.table.shots["segmented"]
        return (self.matching(plan, shots, True) if shots.any() else shots) | unsegmented

    def _weighed(self, plans: Sequence[Plan], shots: Flags) -> dict[Description, tuple[Rows, Worths]]:
        """Each term's objects and their worth: a membership, a ranker's score, or else a rank."""
        inside = self.objects_in(shots, any(plan.across for plan in plans))
        rows = {
            term: (self.truth(term).certain & inside).nonzero()[0] for plan in plans for term in plan.terms
        }
        scores = {term: self.matcher.score(term, each) for term, each in rows.items()}
        if not any(map(self.matcher.is_learned, rows)):
            return {term: (each, _as_seen(self.table, each, scores[term])) for term, each in rows.items()}
        if all(len(plan.terms) < 2 for plan in plans):
            return {term: (each, scores[term].astype(np.float64)) for term, each in rows.items()}
        most = max(1, *map(len, rows.values()))
        return {term: (each, 1 - _ranks(scores[term]) / most) for term, each in rows.items()}


def ranked_answer(table: Table, rows: Rows, scores: Grades) -> Answer:
    """One hit a shot, for objects that are already scored."""
    order = np.argsort(rows, kind="stable")
    rows, worths = np.asarray(rows, np.intp)[order], np.asarray(scores, np.float64)[order]
    shots = table.objects["shot"].take(rows).astype(np.intp)
    tops = best_of_runs(shots, worths)
    return Answer(
        shots[tops], worths[tops].round(SCORE_DIGITS), rows[tops, None], np.zeros(len(tops), np.intp)
    )


def _as_seen(table: Table, rows: Rows, memberships: Grades) -> Worths:
    """Less for a speck or a flash; and among equals, a little less for the smaller and briefer."""
    objects = table.objects
    seen = (objects["end"].take(rows) - objects["start"].take(rows)).astype(np.float32)
    seen[seen == 0] = GLIMPSE  # a still lasts no time, and can be looked at
    size = objects["size"].take(rows)
    # An unknown size is no speck.
    plain = np.fmin(size / np.float32(SPECK), 1) * np.minimum(seen / GLIMPSE, 1)
    prominence = np.sqrt(np.fmin(np.fmax(size, 0), 1)) * seen / (seen + GLIMPSE)
    obscurity = np.subtract(1, prominence, dtype=np.float64) * PROMINENCE
    return np.asarray(memberships * (1 - (1 - FAINTEST) * (1 - plain)) - obscurity)


def _ranks(scores: Grades) -> Rows:
    """How many scores are higher. Sorting scores' bits with their positions is faster than `argsort`."""
    keys = (~np.abs(scores, dtype=np.float32).view(np.uint32)).astype(np.uint64) << np.uint64(32)
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    starts = run_starts(keys >> np.uint64(32))
    ranks = np.empty(len(keys), np.intp)
    ranks[(keys & np.uint64(0xFFFFFFFF)).view(np.int64)] = starts.repeat(np.diff(starts, append=len(keys)))
    return ranks


def _merged(found: Sequence[Found], plans: Sequence[int]) -> tuple[Rows, Worths, Rows, Rows]:
    """The best for each shot; among equals, the alternative that was written first."""
    width = max(each.objects.shape[1] for each in found)
    shots = np.concatenate([each.shots for each in found])
    scores = np.concatenate([each.worths for each in found]).round(SCORE_DIGITS)
    numbers = np.repeat(plans, [len(each.shots) for each in found])
    if len(found) == 1:
        return shots, scores, found[0].objects, numbers
    padded = [np.pad(f.objects, ((0, 0), (0, width - f.objects.shape[1])), constant_values=-1) for f in found]
    order = shots.argsort(kind="stable")
    tops = order[best_of_runs(shots[order], scores[order])]
    return shots[tops], scores[tops], np.concatenate(padded)[tops], numbers[tops]
