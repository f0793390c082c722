"""Makes one track of one object: joins its fragments, and its pieces either side of a gap."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from mpeg7engine.extract.motion.grid import Image
from mpeg7engine.extract.motion.tracks import (
    Sighting,
    Track,
    carried,
    gap,
    likeness,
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
_GROWTH = 2.2  # ratio of sizes either side of a gap
_VEERING = 0.35  # share of the way travelled unseen that is added to the allowed miss of one size
_RESTING = 0.7  # in its own sizes: how far from where it stopped it may start again


def join_fragments(tracks: list[Track], touches: Iterable[tuple[int, int]]) -> list[Track]:
    joined, home = dict(enumerate(tracks)), list(range(len(tracks)))
    for pair in sorted(touches):
        one, other = sorted(_root(home, number) for number in pair)
        if one != other and together(_largest_parts(joined[one]), _largest_parts(joined[other])):
            joined[one] = sorted(joined[one] + joined.pop(other), key=lambda s: (s.at, s.area))
            home[other] = one
    return list(joined.values())


def join_neighbours(tracks: list[Track]) -> list[Track]:
    """Parts of one object that never shared a patch, such as a coat and the legs below it."""
    seen = defaultdict(list)
    for number, track in enumerate(tracks):
        for sighting in _largest_parts(track):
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
        if times >= _MOSTLY * min(len(_largest_parts(tracks[n])) for n in pair)
    ]
    return join_fragments(tracks, pairs)


def join_gaps(tracks: list[Track], views: Image) -> list[Track]:
    """Each track's end goes to the start that it best predicts, likeliest pairs first."""
    tracks = sorted(tracks, key=lambda track: track[0].at)
    starts = [track[0].time for track in tracks]
    heads = [well_seen(track) for track in tracks]
    places = np.array([(views[head[0].at] @ (*head[0].centre, 1))[:2] for head in heads])
    pairs = []
    for one, track in enumerate(tracks):
        tail = well_seen(track[::-1])
        low = max(bisect.bisect_left(starts, track[-1].time - _BOTH), one + 1)
        soon, high = (bisect.bisect_right(starts, track[-1].time + wait) for wait in (_HIDDEN, _STOPPED))
        velocity = velocity_of(tail, views)
        distances = np.hypot(*(places[low:high] - (views[tail[0].at] @ (*tail[0].centre, 1))[:2]).T)
        reach = np.where(np.arange(low, high) < soon, 2 * _HIDDEN * np.hypot(*velocity), 0) + 3 * tail[0].size
        for other in np.flatnonzero(distances <= reach) + low:
            if tracks[other][-1].at > track[-1].at:
                miss = _miss(tail, velocity if other < soon else None, heads[other], views)
                if miss <= 1 and (alike := likeness(tail, heads[other])) >= _ALIKE:
                    pairs.append(
                        (miss + 3 * (1 - alike) + (starts[other] - track[-1].time) / _HIDDEN, one, int(other))
                    )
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


def _miss(tail: list[Sighting], velocity: Image | None, head: list[Sighting], views: Image) -> float:
    """How far the later piece lies from where the earlier one stopped or was heading; 1 is the most allowed."""
    last, first = tail[0], head[0]
    size = max(last.size, first.size)
    if size > _GROWTH * min(last.size, first.size):
        return np.inf
    way = carried(first.centre, views, first.at, last.at) - last.centre
    misses = [np.hypot(*way) / (_RESTING * size)]
    if velocity is not None:
        for steady in (velocity, (velocity + velocity_of(head, views)) / 2):
            expected = steady * (first.time - last.time)
            misses.append(np.hypot(*(way - expected)) / (size + _VEERING * np.hypot(*expected)))
    return float(min(misses[0], max(misses[1:], default=np.inf)))


def _largest_parts(track: Track) -> Track:
    return list({sighting.at: sighting for sighting in track}.values())


def _root(home: list[int], number: int) -> int:
    while home[number] != number:
        number = home[number]
    return number
