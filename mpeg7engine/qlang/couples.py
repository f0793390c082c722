"""The commonest query, two linked terms in one shot: each shot's best pair, without testing most pairs.

A shot's worthiest candidate on each side is tried against all of the other side. That usually finds a pair
that few others could beat, and only those few are tested.
"""

import numpy as np

from mpeg7engine.qlang.layout import Side
from mpeg7engine.qlang.partners import Candidates, Pairing, Worths
from mpeg7engine.qlang.relations import TOLERANCE
from mpeg7engine.qlang.runs import CHUNK, best_of_runs, chunks, spread
from mpeg7engine.table import Rows

ROUNDS = 2  # of trying the worthiest; after them, passing over the candidates costs more than the pairs left
ROUNDS_OVER_TIME = 6  # a pair costs far more when it is judged moment by moment
_OVERLAP = {"before": 0.0, "after": 0.0, "meets": 2 * TOLERANCE, "met by": 2 * TOLERANCE}  # seconds: too much


def best_couples(
    pairing: Pairing, side: Side, candidates: tuple[Candidates, Candidates], worths: tuple[Worths, Worths]
) -> Rows:
    """For each candidate of the first side, its partner in the best pair of its shot, or -1."""
    if not all(map(len, worths)):
        return np.full(len(worths[0]), -1)
    shot_count = candidates[0].shot_count
    reached, winners = np.full(shot_count, -np.inf), np.full((2, shot_count), -1)

    def attempt(own: Rows, other: Rows, shots: Rows) -> None:
        pairing.spend(len(own))
        sums = worths[0].take(own) + worths[1].take(other)
        kept = (sums > reached.take(shots)).nonzero()[0]
        rows = candidates[0].rows.take(own.take(kept)), candidates[1].rows.take(other.take(kept))
        kept = kept.take(pairing.holding(side, *rows))
        kept = kept.take(best_of_runs(shots.take(kept), sums.take(kept)))
        shots = shots.take(kept)
        reached[shots], winners[0, shots], winners[1, shots] = (
            sums.take(kept),
            own.take(kept),
            other.take(kept),
        )

    alive = _in_time(pairing, side, candidates)
    rounds = ROUNDS_OVER_TIME if any(each.moments for each in side.link.relations) else ROUNDS
    for turn in (0, 1) * rounds:  # whose worthiest is tried
        shots = candidates[turn].shots.take(alive[turn])
        tops = best_of_runs(shots, worths[turn].take(alive[turn]))
        top = np.full(shot_count, -1)
        top[shots.take(tops)] = alive[turn].take(tops)
        alive[turn] = np.delete(alive[turn], tops)
        # Whoever cannot beat the best so far with that partner cannot with any.
        needed = np.where(top < 0, np.inf, reached - worths[turn].take(top))
        others = alive[1 - turn]
        shots = candidates[1 - turn].shots.take(others)
        kept = (worths[1 - turn].take(others) > needed.take(shots)).nonzero()[0]
        alive[1 - turn] = others = others.take(kept)
        shots = shots.take(kept)
        for chunk in (slice(first, first + CHUNK) for first in range(0, len(others), CHUNK)):
            pair = top.take(shots[chunk]), others[chunk]
            attempt(pair[turn], pair[1 - turn], shots[chunk])
    shots, firsts = candidates[0].shots.take(alive[0]), candidates[1].only(alive[1]).firsts
    low, high = firsts.take(shots), firsts[1:].take(shots)
    for chunk in chunks(high - low):
        own, other = spread(low[chunk], high[chunk])
        attempt(alive[0][chunk].take(own), alive[1].take(other), shots[chunk].take(own))
    partners, found = np.full(len(worths[0]), -1), (winners[0] >= 0).nonzero()[0]
    partners[winners[0].take(found)] = winners[1].take(found)
    return partners


def _in_time(pairing: Pairing, side: Side, candidates: tuple[Candidates, Candidates]) -> list[Rows]:
    """Drop what outlasts every start of the side that must follow it, as a shot's main objects mostly do."""
    names = [each.name for each in side.link.relations if each.name in _OVERLAP]
    if not names:
        return [np.arange(len(each.rows)) for each in candidates]
    step = 1 if (names[0] in ("before", "meets")) == side.first else -1
    early, late = candidates[::step]
    ends, starts = (
        pairing.table.objects["end"].take(early.rows) - _OVERLAP[names[0]],
        pairing.table.objects["start"].take(late.rows),
    )
    first_end, last_start = np.full(early.shot_count, np.inf), np.full(early.shot_count, -np.inf)
    np.minimum.at(first_end, early.shots, ends)
    np.maximum.at(last_start, late.shots, starts)
    possible = [ends < last_start.take(early.shots), starts > first_end.take(late.shots)]
    return [each.nonzero()[0] for each in possible[::step]]
