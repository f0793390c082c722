"""Which objects to offer for judging: varied ones until one is relevant, then informative ones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.points import UNIT, Points, probes, squared_distances, whole_weights
from mpeg7engine.rank.svm import GAMMA
from mpeg7engine.rank.taught import BOUNDARY, Scores
from mpeg7engine.table import Columns, Rows

PAGE = 15  # objects: what one screen shows, and one glance judges
MOST_ON_PAGE = 200
VARIED_POOL = 600  # candidates, at random, for which a first page stands
LIKELY_SHARE = 1 / 3  # of a later page: the best-ranked objects, which bring positives. The rest are doubtful
LIKELY_EACH = 3  # candidates for each such place: a little choice keeps near copies off the page
DOUBTFUL_EACH = 8  # candidates for each other place; with more, a small library has too few near the boundary
MOST_JUDGED = 500  # judged objects that a page keeps away from


def varied(objects: Columns, rows: Rows, judged: Points, size: int) -> Rows:
    """Typical objects of each sort that the candidates hold, unlike each other and what has been judged."""
    chance = objects["id"][rows].astype("S8").view(">u8")  # IDs are hashes, and the same in every library
    pool = _lowest(objects, rows, chance, VARIED_POOL)
    return _covering(objects, pool, judged, size)


def informative(objects: Columns, rows: Rows, scores: Scores, judged: Points, size: int) -> Rows:
    """Some of the best, then some from both sides of the boundary, each unlike the others."""
    best = _lowest(objects, rows, -scores, LIKELY_EACH * max(1, round(size * LIKELY_SHARE)))
    likely = _covering(objects, best, judged, round(size * LIKELY_SHARE))
    left, places = ~np.isin(rows, likely), size - len(likely)
    inside, outside = left & (scores > BOUNDARY), left & (scores <= BOUNDARY)
    doubtful = np.concatenate(
        [
            _lowest(objects, rows[inside], scores[inside], DOUBTFUL_EACH * places // 2),
            _lowest(objects, rows[outside], -scores[outside], DOUBTFUL_EACH * places // 2),
        ]
    )
    return np.concatenate([likely, _covering(objects, doubtful, judged, places, likely)])


def _lowest(objects: Columns, rows: Rows, keys: NDArray[Any], count: int) -> Rows:
    """The rows with the lowest keys, in order. Ties fall by ID."""
    if len(rows) > count > 0:
        near = keys <= np.partition(keys, count - 1)[count - 1]
        rows, keys = rows[near], keys[near]
    return rows[np.lexsort((objects["id"][rows], keys))[:count]]


def _covering(objects: Columns, pool: Rows, judged: Points, size: int, shown: Rows | None = None) -> Rows:
    """One by one, the object that most raises how well the pool resembles something judged or chosen."""
    points = points_of(objects)
    weights = whole_weights(np.array([each.weight for each in BLOCKS.values()], np.float64))

    def likeness(some: Points) -> NDArray[np.float32]:
        squares = squared_distances(probes(some, weights), points[pool])
        alike: NDArray[np.float32] = np.exp(squares * np.float32(-GAMMA / UNIT / weights.sum()))
        return alike

    covered = likeness(judged[:MOST_JUDGED]).max(axis=0, initial=0)
    if shown is not None:
        covered = np.maximum(covered, likeness(points[shown]).max(axis=0, initial=0))
    alike = likeness(points[pool])
    chosen: list[int] = []
    for _ in range(min(size, len(pool))):
        gains = (alike - covered).clip(0).sum(axis=1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, alike[chosen[-1]])
    return pool[chosen]
