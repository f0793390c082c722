"""Makes one track of one object: joins its fragments, and its pieces either side of a gap."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mpeg7engine.extract.motion.grid import Image
from mpeg7engine.extract.motion.tracks import (
    Sighting,
    Track,
    gap,
    largest_parts,
    together,
    velocity_of,
    well_seen,
)

_HIDDEN = 2.5  # seconds that a moving object may be out of sight
_STOPPED = 20.0  # seconds that one may rest, unseen by motion, in one place
_BOTH = 0.6  # seconds for which an object may show on both sides of what hides it
_BESIDE = 0.08  # in the larger one's sizes: the gap between the boxes of two parts...
_MOSTLY = 0.6  # ...for this share of the shorter one's life
_ALIKE = 0.6  # likeness of colours, from 0 to 1
_LOOKS = 3.0  # misses that wholly unlike colours would weigh
_CHOICES = 4  # later pieces kept in mind for each end
_GROWTH = 2.2  # ratio of sizes either side of a gap
_VEERING = 0.35  # share of the way travelled unseen that is added to the allowed miss of one size
_RESTING = 0.7  # in its own sizes: how far from where it stopped it may start again


def join_fragments(tracks: list[Track], touches: Iterable[tuple[int, int]]) -> list[Track]:
    joined, home = dict(enumerate(tracks)), list(range(len(tracks)))
    for pair in sorted(touches):
        one, other = sorted(_root(home, number) for number in pair)
        if one != other and together(largest_parts(joined[one]), largest_parts(joined[other])):
            joined[one] = sorted(joined[one] + joined.pop(other), key=lambda s: (s.at, s.area))
            home[other] = one
    return list(joined.values())


def join_neighbours(tracks: list[Track]) -> list[Track]:
    """Parts of one object that never shared a patch, such as a coat and the legs below it."""
    seen = defaultdict(list)
    for number, track in enumerate(tracks):
        for sighting in largest_parts(track):
            seen[sighting.at].append((number, sighting))
    beside = Counter(
        (one, other)
        for sightings in seen.values()
        for (one, a), (other, b) in combinations(sightings, 2)
        if gap(a, b) <= _BESIDE * max(a.size, b.size)
    )
    pairs = [
        pair
        for pair, times in beside.items()
        if times >= _MOSTLY * min(len(largest_parts(tracks[n])) for n in pair)
    ]
    return join_fragments(tracks, pairs)


def join_gaps(tracks: list[Track], views: Image) -> list[Track]:
    """Each track's end goes to the start that it best predicts, likeliest pairs first."""
    tracks = sorted(tracks, key=lambda track: track[0].at)
    starts, ends = (np.array([track[end].time for track in tracks]) for end in (0, -1))
    heads, tails = (_Ends.of([well_seen(track[::way]) for track in tracks], views) for way in (1, -1))
    pairs = []
    for one, end in enumerate(ends):
        others = np.arange(
            max(starts.searchsorted(end - _BOTH), one + 1), starts.searchsorted(end + _STOPPED)
        )
        waits = starts[others] - end
        misses = _misses(tails, one, heads, others, waits <= _HIDDEN)
        fitting = (misses <= 1) & (ends[others] > end)
        others, misses, waits = others[fitting], misses[fitting], waits[fitting]
        alike = heads.looks[others] @ tails.looks[one]
        costs = np.where(alike >= _ALIKE, misses + _LOOKS * (1 - alike) + waits / _HIDDEN, np.inf)
        pairs += [(costs[k], one, int(others[k])) for k in np.argsort(costs)[:_CHOICES] if costs[k] < np.inf]
    following: dict[int, int] = {}
    taken = set()
    for _, one, other in sorted(pairs):
        if one not in following and other not in taken:
            following[one] = other
            taken.add(other)
    joined = []
    for number in (number for number in range(len(tracks)) if number not in taken):
        whole = list(tracks[number])
        while number in following:
            number = following[number]
            whole += tracks[number]
        joined.append(sorted(whole, key=lambda s: (s.at, s.area)))
    return joined


@dataclass(frozen=True, eq=False)
class _Ends:
    """One end of every track. Places are complex numbers, in the first frame's pixels."""

    times: Image
    places: Image
    velocities: Image
    sizes: Image
    looks: Image  # roots of colour histograms, whose product is their likeness (Bhattacharyya)

    @classmethod
    def of(cls, ends: list[list[Sighting]], views: Image) -> "_Ends":
        view = views[[end[0].at for end in ends]]
        turns = view[:, 0, 0] + 1j * view[:, 1, 0]
        return cls(
            np.array([end[0].time for end in ends]),
            turns * [complex(*end[0].centre) for end in ends] + view[:, 0, 2] + 1j * view[:, 1, 2],
            turns * [complex(*velocity_of(end, views)) for end in ends],
            np.abs(turns) * [end[0].size for end in ends],
            np.sqrt([np.mean([sighting.colours for sighting in end], axis=0) for end in ends]),
        )


def _misses(tails: _Ends, one: int, heads: _Ends, others: Image, soon: Image) -> Image:
    """How far later pieces lie from where an earlier one stopped or was heading; 1 is the most allowed."""
    size = np.maximum(tails.sizes[one], heads.sizes[others])
    way, seconds = heads.places[others] - tails.places[one], heads.times[others] - tails.times[one]
    velocity = tails.velocities[one]
    expected = np.array([velocity * seconds, (velocity + heads.velocities[others]) / 2 * seconds])
    onward = (np.abs(way - expected) / (size + _VEERING * np.abs(expected))).max(axis=0)
    misses = np.minimum(np.abs(way) / (_RESTING * size), np.where(soon, onward, np.inf))
    return np.where(size <= _GROWTH * np.minimum(tails.sizes[one], heads.sizes[others]), misses, np.inf)


def _root(home: list[int], number: int) -> int:
    while home[number] != number:
        number = home[number]
    return number
