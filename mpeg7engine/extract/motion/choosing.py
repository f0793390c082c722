"""Which tracks are objects, and which are noise, leaves, water or captions."""

import numpy as np

from mpeg7engine.extract.motion.grid import Image
from mpeg7engine.extract.motion.tracks import Track

MOST_MOVERS = 255  # a label is a byte


def features(track: Track, views: Image, size: tuple[int, int]) -> dict[str, float]:
    side = float(np.sqrt(size[0] * size[1]))
    areas = np.array([s.area for s in track], float)
    own = float(np.sqrt(np.quantile(areas, 0.75)))
    times = np.array([s.time for s in track])
    world = np.array([(views[s.at] @ (*s.centre, 1))[:2] for s in track])
    velocity = np.array([s.velocity for s in track])
    steps = velocity * np.diff(times, prepend=times[0])[:, None]
    return {
        "n": len({s.at for s in track}),
        "dur": times[-1] - times[0],
        "size": own / side,
        "travel": float(np.hypot(*np.ptp(world, axis=0))) / side,
        "flow": float(np.hypot(*np.ptp(steps.cumsum(axis=0), axis=0))) / side,
        "signal": float(np.average([s.signal for s in track], weights=areas)),
        "mass": float(areas.sum()) / side**2,
    }


def choose(tracks: list[Track], views: Image, size: tuple[int, int], seconds: float) -> list[Track]:
    kept = []
    for track in tracks:
        f = features(track, views, size)
        if f["dur"] >= min(0.4, seconds / 2) and f["size"] > 0.03 and f["signal"] > 1:
            kept.append(track)
    kept = sorted(kept, key=lambda track: -sum(s.size for s in track))[:MOST_MOVERS]
    return sorted(kept, key=lambda track: (track[0].at, track[0].left, track[0].top))
