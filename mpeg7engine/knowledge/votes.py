"""Keywords and judgements as values, and how the votes of many users become one training set."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Literal, get_args

from mpeg7engine.model import VideoObject

Mark = Literal["positive", "negative", "neutral"]
MARKS: tuple[Mark, ...] = get_args(Mark)
FACETS = ("color", "shape", "texture")
Verdict = Literal["relevant", "irrelevant", "withdrawn"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Standing = Literal["confirmed", "rejected", "contested"]

# Share of an object's votes that call it relevant. Between the two, users disagree too much to learn from.
CONFIRMED_FROM = 0.8
REJECTED_UP_TO = 0.2

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Keyword:
    name: str
    definition: str
    starter: bool = False  # as a new library has it: nobody has defined it


@dataclass(frozen=True, slots=True)
class Facets:
    """What a judgement says about each side of an object."""

    color: Mark
    shape: Mark
    texture: Mark

    @classmethod
    def of(cls, verdict: Verdict) -> "Facets":
        """What a verdict means when the user says no more."""
        mark = MARKS[VERDICTS.index(verdict)]
        return cls(mark, mark, mark)


@dataclass(frozen=True, slots=True, order=True)
class Voter:
    name: str
    machine: str

    def __str__(self) -> str:
        return f"{self.name}@{self.machine}"


@dataclass(frozen=True, slots=True)
class Vote:
    """One user's judgement of one object. A withdrawn one is kept, so that no import brings it back."""

    keyword: str  # the name in its folded form
    object: str
    voter: Voter
    verdict: Verdict
    facets: Facets
    time: int  # microseconds since 1970 in UTC

    def precedence(self) -> tuple[int, int, str, str, str]:
        """The greater of two votes stands. Ties fall alike in every library, and toward withdrawal."""
        facets = self.facets
        return self.time, VERDICTS.index(self.verdict), facets.color, facets.shape, facets.texture


@dataclass(frozen=True, slots=True)
class Embedding:
    model: str
    vector: bytes  # little-endian float32


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A judged object's descriptors and place. It outlives its video."""

    object: VideoObject
    video: str  # the video's ID
    embedding: Embedding | None = None


@dataclass(frozen=True, slots=True)
class Example:
    object: VideoObject
    facets: Facets
    embedding: Embedding | None = None


@dataclass(frozen=True, slots=True)
class Training:
    """What one user's search for a keyword learns from. Examples are in the order first judged."""

    positives: tuple[Example, ...] = ()
    negatives: tuple[Example, ...] = ()
    contested: frozenset[str] = frozenset()  # IDs that are judged, and left out

    @property
    def confirmed(self) -> frozenset[str]:
        return frozenset(each.object.id for each in self.positives)

    @property
    def rejected(self) -> frozenset[str]:
        return frozenset(each.object.id for each in self.negatives)

    def __bool__(self) -> bool:
        return bool(self.positives or self.negatives)


@dataclass(frozen=True)
class Tally:
    """The votes that stand on one object for one keyword, oldest first."""

    votes: Mapping[Voter, Vote]

    def count(self, verdict: Verdict) -> int:
        return sum(vote.verdict == verdict for vote in self.votes.values())

    def heard_by(self, asker: Voter) -> tuple[Standing, Facets]:
        """The asker's own vote overrules all others in the asker's results."""
        if own := self.votes.get(asker):
            return "confirmed" if own.verdict == "relevant" else "rejected", own.facets
        return self.standing, self.facets

    @cached_property
    def since(self) -> tuple[int, str]:
        first = next(iter(self.votes.values()))
        return first.time, first.object

    @cached_property
    def standing(self) -> Standing:
        share = self.count("relevant") / len(self.votes)
        if share >= CONFIRMED_FROM:
            return "confirmed"
        return "rejected" if share <= REJECTED_UP_TO else "contested"

    @cached_property
    def facets(self) -> Facets:
        """Each facet's commonest mark among the majority."""
        verdict = "relevant" if self.standing == "confirmed" else "irrelevant"
        agreeing = [vote.facets for vote in self.votes.values() if vote.verdict == verdict]
        if len(set(agreeing)) == 1:
            return agreeing[0]
        return Facets(*(_commonest([getattr(each, facet) for each in agreeing]) for facet in FACETS))


def _commonest(marks: Sequence[Mark]) -> Mark:
    first, *others = Counter(marks).most_common(2)
    return "neutral" if others and others[0][1] == first[1] else first[0]


def now() -> int:
    return time.time_ns() // 1000


def moment(microseconds: int) -> str:
    """A vote's time in ISO 8601."""
    return (EPOCH + timedelta(microseconds=microseconds)).isoformat(timespec="microseconds")


def tallies(votes: Iterable[Vote]) -> dict[str, Tally]:
    """One keyword's standing votes by object, with the latest of each voter."""
    latest: dict[str, dict[Voter, Vote]] = defaultdict(dict)
    for vote in sorted(votes, key=Vote.precedence):
        latest[vote.object][vote.voter] = vote
    return {object_id: Tally(each) for object_id, each in latest.items()}


def training(counted: Mapping[str, Tally], snapshots: Mapping[str, Snapshot], asker: Voter) -> Training:
    examples: dict[Standing, list[Example]] = defaultdict(list)
    for object_id in sorted(counted, key=lambda each: counted[each].since):
        standing, facets = counted[object_id].heard_by(asker)
        snapshot = snapshots[object_id]
        examples[standing].append(Example(snapshot.object, facets, snapshot.embedding))
    contested = frozenset(each.object.id for each in examples["contested"])
    return Training(tuple(examples["confirmed"]), tuple(examples["rejected"]), contested)
