"""Compares found label images with a rendered scene's own."""

from dataclasses import dataclass

import numpy as np

SHOWN = 0.1  # share of its full area from which an actor counts as in the picture


@dataclass(frozen=True)
class Score:
    tracks: list[int]  # for each actor, the movers that lie mostly on it
    cover: list[float]  # intersection over union with the best of them, over all frames
    slips: list[int]  # frames by which that one's first and last appearances are off
    false: int  # movers that lie on no actor


def score(found, truth):
    """Both are (frames, height, width)."""
    both = np.bincount((found.astype(np.int32) * 256 + truth).ravel(), minlength=256 * 256).reshape(256, 256)
    movers = np.flatnonzero(both[1:].sum(axis=1)) + 1
    on = {m: both[m, 1:].argmax() + 1 if both[m, 1:].max() >= 0.3 * both[m].sum() else 0 for m in movers}
    tracks, cover, slips = [], [], []
    for actor in range(1, truth.max() + 1):
        own = [mover for mover in movers if on[mover] == actor]
        tracks.append(len(own))
        if not own:
            cover.append(0.0)
            continue
        best = max(own, key=lambda mover: both[mover, actor])
        cover.append(float(both[best, actor] / (both[best].sum() + both[:, actor].sum() - both[best, actor])))
        areas = (truth == actor).sum(axis=(1, 2))
        true, seen = (
            np.flatnonzero(areas >= SHOWN * areas.max()),
            np.flatnonzero((found == best).any(axis=(1, 2))),
        )
        slips += [int(abs(seen[end] - true[end])) for end in (0, -1)]
    return Score(tracks, cover, slips, sum(not actor for actor in on.values()))
