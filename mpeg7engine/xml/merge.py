"""One video's shots from several accounts of it. Doing it again with the same accounts changes nothing."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate

from mpeg7engine import ids
from mpeg7engine.errors import DocumentError
from mpeg7engine.model import Annotation, Shot, Video, VideoObject
from mpeg7engine.xml.shelf import Account, Shelf, Shelved, is_timed

SAME_CUT = 0.1  # seconds: two tools put one cut a frame or two apart
MOST_PLACED = 10_000_000  # annotations in one video's shots; each counts once for every shot that it overlaps

Span = tuple[Fraction, Fraction]


@dataclass(slots=True)
class _Kept:
    start: float
    end: float
    shelved: Shelved
    account: Account | None  # None when the video has it already
    twins: list[tuple[Shelved, Account | None]] = field(
        default_factory=list
    )  # the same shot in other accounts
    annotations: list[Annotation] = field(default_factory=list)
    objects: list[VideoObject] = field(default_factory=list)


class Merged:
    """Shots with objects win over those without; then the held ones; then the earlier account.

    A shot that loses gives its text to the shots that it overlaps. An account that is not `trusted`
    gives only text.
    """

    def __init__(
        self,
        shelf: Shelf,
        video: Video,
        held: Sequence[Shelved],
        accounts: Sequence[Account],
        trusted: Callable[[Account], bool] = lambda account: True,
    ) -> None:
        self._shelf, self._video, self._trusted = shelf, video, trusted
        self._kept: list[_Kept] = []
        self._starts: list[float] = []
        self._loose: dict[Annotation, Account | None] = {}
        self._losers: list[tuple[Shelved, Account | None]] = []
        self._slack, self._limit = _slack(video), float(video.duration or math.inf)
        self.displaced: dict[Account | None, int] = defaultdict(int)  # shots that gave way to others
        self.outranked: dict[Account | None, int] = defaultdict(int)  # objects that gave way to others
        self.unplaced: dict[Account | None, int] = defaultdict(int)  # texts and regions outside every shot

        offered: list[tuple[Shelved, Account | None]] = [(each, None) for each in held]
        offered += [(each, account) for account in accounts for each in account.shots]
        for shelved, source in sorted(
            offered, key=lambda pair: not (pair[0].segmented and self._trusts(pair[1]))
        ):
            self._offer(shelved, source)
        cuts = (
            sorted({time for each in self._kept for time in (each.shelved.start, each.shelved.end)})
            if self._losers
            else []
        )
        for shelved, source in self._losers:
            span = self._on_cuts(shelved, cuts)
            notes = shelf.get(shelved).annotations
            self._loosen((each if is_timed(each) else Annotation(each.text, *span) for each in notes), source)
        grown = bool(held) and any(each.account for each in self._kept)
        for each in self._kept:
            for shelved, source in ((each.shelved, each.account), *each.twins):
                if shelved.timed and (grown or (source and not source.own)):
                    self._loosen(filter(is_timed, shelf.get(shelved).annotations), source)
        for account in accounts:
            self._loosen(account.annotations, account)
        if not self._kept:
            self._stand_in()
        self._ends = list(accumulate((each.end for each in self._kept), max))
        self._place_text()
        for account in filter(trusted, accounts):
            self._place_objects(account)

    def __len__(self) -> int:
        return len(self._kept)

    def __iter__(self) -> Iterator[Shot]:
        return map(self._built, self._kept)

    def spans(self) -> list[Span]:
        """Where its real shots lie, with no overlap."""
        real = [each.shelved for each in self._kept if not each.shelved.stand_in]
        limits = [each.start for each in real[1:]] + [each.end for each in real[-1:]]
        trimmed = ((each.start, min(each.end, limit)) for each, limit in zip(real, limits, strict=True))
        return [(start, end) for start, end in trimmed if start < end]

    def _trusts(self, account: Account | None) -> bool:
        return account is None or self._trusted(account)

    def _offer(self, shelved: Shelved, account: Account | None) -> None:
        start, end = float(shelved.start), float(shelved.end)
        at = bisect_right(self._starts, start)
        rivals = [each for each in self._kept[max(0, at - 2) : at + 2] if _conflict(each, start, end)]
        gaps = ((abs(e.start - start), abs(min(e.end, self._limit) - min(end, self._limit))) for e in rivals)
        twin = next((e for e, gap in zip(rivals, gaps, strict=True) if max(gap) <= self._slack), None)
        if twin and not shelved.stand_in:
            twin.twins.append((shelved, account))
            if shelved.objects != twin.shelved.objects and (twin.shelved.count or not self._trusts(account)):
                self.outranked[account] += shelved.count
        elif rivals or shelved.stand_in or not self._trusts(account):
            self._losers.append((shelved, account))
            self.displaced[account] += not shelved.stand_in
        else:
            self._kept.insert(at, _Kept(start, end, shelved, account))
            self._starts.insert(at, start)

    def _on_cuts(self, shelved: Shelved, cuts: list[Fraction]) -> Span:
        """Its span, with each end moved to a cut that is the same one, so that its text stays on its side."""

        def moved(time: Fraction) -> Fraction:
            at = bisect_left(cuts, time)
            nearest = min(cuts[max(0, at - 1) : at + 1], key=lambda cut: abs(cut - time), default=time)
            return nearest if abs(nearest - time) <= self._slack else time

        start, end = moved(shelved.start), moved(shelved.end)
        return (start, end) if start < end else (shelved.start, shelved.end)

    def _loosen(self, notes: Iterable[Annotation], account: Account | None) -> None:
        for note in notes:
            self._loose.setdefault(note, account)

    def _stand_in(self) -> None:
        """A shot for each moment at which text starts. They give way when real shots come."""
        ends: dict[Fraction, Fraction] = {}
        for note in [note for note in self._loose if note.end is not None] or self._loose:
            start = note.start or Fraction(0)
            ends[start] = max(ends.get(start, start), note.end or self._video.duration or start)
        starts = sorted(ends)
        for start, limit in zip(starts, [*starts[1:], None], strict=False):
            shot = Shot("", start, min(ends[start], limit or ends[start]), continues=True, segmented=False)
            self._kept.append(_Kept(float(start), float(shot.end), self._shelf.put(shot), None))
            self._starts.append(float(start))

    def _overlapping(self, start: float, end: float) -> list[_Kept]:
        near = self._kept[bisect_left(self._ends, start) : bisect_right(self._starts, end)]
        return [
            each
            for each in near
            if (start < each.end and each.start < end)
            or start == each.start
            or start < each.start == each.end
        ]

    def _place_text(self) -> None:
        placed = 0
        for note in sorted(self._loose, key=lambda note: float(note.start or 0)):
            holders = self._overlapping(
                float(note.start or 0), math.inf if note.end is None else float(note.end)
            )
            self.unplaced[self._loose[note]] += not holders
            if (placed := placed + len(holders)) > MOST_PLACED:
                raise DocumentError(f"its texts and shots overlap more than {MOST_PLACED:,} times")
            for each in holders:
                each.annotations.append(note)

    def _place_objects(self, account: Account) -> None:
        for region in account.objects:
            start, end = float(region.start), float(region.end)
            if holders := self._overlapping(start, end):
                max(holders, key=lambda each: min(each.end, end) - max(each.start, start)).objects.append(
                    region
                )
            self.unplaced[account] += not holders

    def _built(self, kept: _Kept) -> Shot:
        first = shot = self._shelf.get(kept.shelved)
        notes: list[Annotation] = []
        for shelved, account in kept.twins:
            twin = self._shelf.get(shelved)
            notes += twin.annotations
            if self._trusts(account):
                shot = replace(
                    shot, activity=shot.activity or twin.activity, objects=shot.objects or twin.objects
                )
        if kept.objects:
            known = {replace(each, id="") for each in shot.objects}
            added = tuple(each for each in dict.fromkeys(kept.objects) if each not in known)
            searched = shot.segmented or any(each.kind == "moving" for each in added)
            shot = replace(shot, objects=shot.objects + added, segmented=searched)
        if notes or kept.annotations:
            shot = replace(shot, annotations=_with_new(shot.annotations, [*notes, *kept.annotations]))
        name = ids.shot_id(self._video.id, shot.start, shot.end)
        if (kept.account and shot.id != name) or not shot.id or shot.objects is not first.objects:
            shot = replace(shot, id=name, objects=ids.with_ids(name, shot.objects))
        return shot


def same_cuts(video: Video, shots: Iterable[Shot], spans: Sequence[Span]) -> bool:
    """Whether extracting within these spans would give the takes that a video has. True without spans."""
    takes: list[Span] = []
    for shot in shots:
        takes.append((takes.pop()[0] if shot.continues and takes else shot.start, shot.end))
    slack, limit = _slack(video), video.duration or math.inf
    ours, theirs = (
        [(float(min(a, limit)), float(min(b, limit))) for a, b in each] for each in (takes, spans)
    )

    def found(wanted: list[tuple[float, float]], among: list[tuple[float, float]]) -> bool:
        cuts = sorted(time for span in among for time in span)
        times = (time for start, end in wanted if end - start > slack for time in (start, end))  # has a frame
        return all(bisect_left(cuts, time - slack) < bisect_right(cuts, time + slack) for time in times)

    return not spans or (found(ours, theirs) and found(theirs, ours))


def _slack(video: Video) -> float:
    return max(SAME_CUT, float(1 / video.frame_rate) if video.frame_rate else 0)


def _conflict(kept: _Kept, start: float, end: float) -> bool:
    """Shots may share a dissolve, but not half of the shorter one."""
    shared = min(kept.end, end) - max(kept.start, start)
    if shorter := min(kept.end - kept.start, end - start):
        return shared > shorter / 2
    return kept.start == start or kept.start < start < kept.end or start < kept.start < end


def _with_new(held: tuple[Annotation, ...], offered: list[Annotation]) -> tuple[Annotation, ...]:
    """Timed text adds nothing to a shot that has the same words as its own."""
    known = {*held}
    untimed = {note.text for note in (*held, *offered) if not is_timed(note)}
    new = (n for n in dict.fromkeys(offered) if n not in known and not (is_timed(n) and n.text in untimed))
    return (*held, *new)
