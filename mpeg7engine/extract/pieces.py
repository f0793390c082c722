"""Divides a file among workers, and turns each piece into described shots."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, inf
from pathlib import Path

import numpy as np

from mpeg7engine.extract.decode.source import Reel, Source, open_source
from mpeg7engine.extract.footage import Footage, Loss
from mpeg7engine.extract.shots.limits import CONTEXT, SPLIT_EVERY, SPLIT_REACH
from mpeg7engine.model import Preset
from mpeg7engine.pictures import DescribedShot

__all__ = ["EXTRACTOR_VERSION", "Loss", "Piece", "extract_piece", "read_footage", "split"]

EXTRACTOR_VERSION = 1  # raise it when the same file would be described differently

Spans = Sequence[tuple[Fraction, Fraction]]

_SHORTEST_PIECE = 15.0  # seconds; neighbours both decode several seconds where they meet
_LONGEST_PIECE = 600.0  # seconds; more pieces than workers even out stretches that cost more than others
_OVERRUN = 2.0  # seconds; a piece goes on to finish its last shot, and the next is spared that work
_ROOM_TO_ALIGN = 240.0  # seconds; a piece this long stays even enough when its ends move by half a minute


@dataclass(frozen=True, eq=False)
class Piece:
    """It yields the shots that begin from `since` until `until`, each to its end."""

    source: Source
    since: float = 0.0
    until: float = inf

    @property
    def seconds(self) -> float:
        return min(self.until, float(self.source.video.duration or 0)) - self.since


def split(source: Source, jobs: int) -> list[Piece]:
    """Pieces in order. Their shots, joined, are the same for any `jobs`."""
    if source.reel is None or jobs <= 1:
        return [Piece(source)]
    duration = float(source.reel.timeline.end)
    count = min(jobs * ceil(duration / (jobs * _LONGEST_PIECE)), int(duration / _SHORTEST_PIECE))
    count = min(count, len(source.reel.timeline.entries()))
    edges = _edges(source.reel, count) if count > 1 else []
    return [Piece(source, since, until) for since, until in pairwise([0.0, *edges, inf])]


def extract_piece(
    piece: Piece,
    preset: Preset,
    spans: Spans | None = None,
    progress: Callable[[float], None] = lambda seconds: None,
) -> Iterator[DescribedShot | Loss]:
    """`spans` are another tool's shots, to be used in place of ours. `progress` gets decoded seconds."""
    from mpeg7engine.extract.describe import describe_shot, describe_still
    from mpeg7engine.extract.motion.search import find_motion

    video = piece.source.video
    if piece.source.reel is None:
        from mpeg7engine.extract.decode.still import read_still

        yield describe_still(video.id, read_still(video.path))
        return
    for each in footage_of(piece, preset, spans, progress):
        yield (
            each
            if isinstance(each, Loss)
            else describe_shot(video.id, each, find_motion(each, preset), preset)
        )
        del each  # or its pictures would stay while the next shot's gather


def read_footage(path: Path | str, preset: Preset, spans: Spans | None = None) -> Iterator[Footage]:
    """A whole video's shots, exactly as the search for objects gets them."""
    found = footage_of(Piece(open_source(path)), preset, spans)
    return (each for each in found if isinstance(each, Footage))


def footage_of(
    piece: Piece,
    preset: Preset,
    spans: Spans | None = None,
    progress: Callable[[float], None] = lambda seconds: None,
) -> Iterator[Footage | Loss]:
    from mpeg7engine.extract.shots.reading import shots_between

    reel = piece.source.reel
    if reel is None:
        return
    timeline = reel.timeline
    if piece.since == 0 and reel.first > timeline.shown.start:
        start = float(timeline.time(reel.first))
        yield Loss(f"the frames before {start:.2f} s cannot be decoded: the key frame they need is missing")
    yield from shots_between(reel, piece.since, piece.until, preset, spans, progress)
    if piece.until == inf and timeline.stated_end is not None:
        end, stated = float(timeline.end), float(timeline.stated_end)
        yield Loss(f"the file is cut short: it ends at {end:.2f} s of {stated:.2f} s")


def _edges(reel: Reel, count: int) -> list[float]:
    """Times that divide the work evenly, each just far enough after a key frame to decide on a cut."""
    timeline = reel.timeline
    seconds, duration = timeline.seconds(), float(timeline.end)
    places = seconds[timeline.numbers[timeline.entries()[1:]]] + CONTEXT + 0.001
    places = places[(places > seconds[reel.first] + CONTEXT) & (places < duration - CONTEXT)]
    if not len(places):
        return []
    work = np.cumsum(timeline.sizes / timeline.sizes.mean() + 1)  # half goes by bytes, half by frames
    even = seconds[np.searchsorted(work, work[-1] * np.arange(1, count) / count)] - _OVERRUN
    if duration / count >= _ROOM_TO_ALIGN:
        # Just before a place where a long take is split, neighbours decode the least in common.
        aligned = np.round((even + SPLIT_REACH) / SPLIT_EVERY) * SPLIT_EVERY - SPLIT_REACH
        return sorted({float(each) for each in places[np.maximum(np.searchsorted(places, aligned) - 1, 0)]})
    return sorted({float(places[np.abs(places - each).argmin()]) for each in even})
