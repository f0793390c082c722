"""A search by examples: its threads, the thread being followed, and the objects saved on the way.

A thread is an occupied triplet of a colour, a shape and a texture component. The search stands either at its
checkpoint, where all threads count, or in one thread. What is rejected in a thread is rejected there alone,
since it may be just what another thread is after.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.knowledge.votes import Example, Mark
from mpeg7engine.rank.examples import examples_of
from mpeg7engine.rank.gmm import ABSENT, components

MOST_EXAMPLES = 2000  # in one search; a keyword's judgements have no such limit


@dataclass(frozen=True, slots=True)
class Member:
    example: Example
    thread: int | None  # the one that a positive belongs to, or that a negative was given in

    @property
    def id(self) -> str:
        return self.example.object.id

    @property
    def marks(self) -> tuple[Mark, Mark, Mark]:
        return self.example.facets.color, self.example.facets.shape, self.example.facets.texture

    @property
    def positive(self) -> bool:
        return "positive" in self.marks


@dataclass(frozen=True, slots=True)
class Search:
    name: str
    description: str = "any"  # which objects are searched
    members: tuple[Member, ...] = ()
    saved: tuple[str, ...] = ()  # object IDs
    following: int | None = None  # None at the checkpoint
    started: int = 0  # threads so far; a number is not used twice

    @property
    def threads(self) -> list[int]:
        return sorted({each.thread for each in self.members if each.positive and each.thread})

    def in_force(self) -> tuple[list[Example], list[Example]]:
        """The positives and negatives that count where the search stands."""
        here = self.following
        return (
            [each.example for each in self.members if each.positive and here in (None, each.thread)],
            [each.example for each in self.members if not each.positive and each.thread in (None, here)],
        )


def with_examples(search: Search, examples: Sequence[Example]) -> Search:
    """An example that is there already takes its new marks."""
    if not all(Member(each, None).marks != ("neutral",) * 3 for each in examples):
        raise UsageError("An example that is neutral in color, shape and texture says nothing.")
    added = {each.object.id: Member(each, search.following) for each in examples}
    earlier = {each.id: each.thread for each in search.members if each.positive}
    members = [
        each for each in search.members if each.id not in added or not _replaces(added[each.id], each)
    ] + [replace(each, thread=earlier.get(each.id)) if each.positive else each for each in added.values()]
    if len(members) > MOST_EXAMPLES:
        raise UsageError(
            f"A search holds up to {MOST_EXAMPLES:,} examples. Judge a keyword to teach with more."
        )
    return _regrouped(replace(search, members=tuple(members)))


def _replaces(new: Member, old: Member) -> bool:
    """A rejection within one thread leaves what other threads make of the same object."""
    return new.positive or new.thread is None or old.thread in (None, new.thread)


def without_examples(search: Search, ids: Collection[str]) -> Search:
    if unknown := sorted(set(ids) - {each.id for each in search.members}):
        raise NotFoundError(f"The search {search.name} has no example {unknown[0]}.")
    return _regrouped(replace(search, members=tuple(each for each in search.members if each.id not in ids)))


def with_saved(search: Search, ids: Sequence[str]) -> Search:
    return replace(search, saved=tuple(dict.fromkeys([*search.saved, *ids])))


def without_saved(search: Search, ids: Collection[str]) -> Search:
    if unknown := sorted(set(ids) - set(search.saved)):
        raise NotFoundError(f"The search {search.name} has not saved {unknown[0]}.")
    return replace(search, saved=tuple(each for each in search.saved if each not in ids))


def following(search: Search, thread: int | None) -> Search:
    if thread is not None and thread not in search.threads:
        held = ", ".join(map(str, search.threads)) or "none yet"
        raise NotFoundError(f"The search {search.name} has no thread {thread}. Its threads: {held}.")
    return replace(search, following=thread)


def triplets(positives: Sequence[Example], negatives: Sequence[Example] = ()) -> list[list[str]]:
    """The positives' IDs by occupied triplet. One that is silent on a facet joins any that it fits."""
    examples = examples_of(positives, negatives)
    found, rows = components(examples), np.flatnonzero(examples.relevant)
    sizes = Counter(tuple(each) for each in found[rows].tolist())
    groups: list[tuple[list[int], list[str]]] = []
    for triplet in sorted(sizes, key=lambda each: (each.count(ABSENT), -sizes[each])):
        ids = [examples.ids[row] for row in rows[(found[rows] == triplet).all(axis=1)]]
        for held, members in groups:
            if all(a == b or ABSENT in (a, b) for a, b in zip(held, triplet, strict=True)):
                held[:] = map(max, held, triplet)
                members += ids
                break
        else:
            groups.append((list(triplet), ids))
    return [members for _, members in groups]


def _regrouped(search: Search) -> Search:
    """Group afresh. Each old number goes to the group that holds most of its examples."""
    before = {each.id: each.thread for each in search.members if each.positive}
    age = {each: place for place, each in enumerate(before)}
    groups = triplets(*replace(search, following=None).in_force())
    groups.sort(key=lambda group: min(age[each] for each in group))
    overlaps = Counter((before[each], place) for place, group in enumerate(groups) for each in group)
    numbers: dict[int, int] = {}  # by place in `groups`
    heirs: dict[int | None, int | None] = {None: None}  # by old number
    for (old, place), _ in overlaps.most_common():
        if old is not None and old not in heirs:
            heirs[old] = numbers.setdefault(place, old)
    new = [place for place in range(len(groups)) if place not in numbers]
    numbers |= {place: number for number, place in enumerate(new, search.started + 1)}
    now = {each: numbers[place] for place, group in enumerate(groups) for each in group}
    members = [
        replace(each, thread=now[each.id] if each.positive else heirs[each.thread])
        for each in search.members
        if each.positive
        or each.thread in heirs  # a thread that has lost its last positive takes its negatives along
    ]
    # Where two threads became one, a positive of one outweighs a rejection in the other.
    kept = dict.fromkeys(each for each in members if each.positive or each.thread != now.get(each.id, 0))
    return replace(
        search, members=tuple(kept), following=heirs.get(search.following), started=search.started + len(new)
    )
