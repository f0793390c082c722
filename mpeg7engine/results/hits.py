"""A query's hits, best first: a sequence that orders and builds only as much as is looked at."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.records import Hit, ObjectRecord
from mpeg7engine.table import Rows, Table

if TYPE_CHECKING:
    from mpeg7engine.qlang.answer import Answer
    from mpeg7engine.qlang.explain import Explanation

FIRST_BATCH = 64  # hits ordered and built at the first look: a few pages
LARGEST_BATCH = 8192  # hits built at a time, which bounds the memory of a long listing
SHOWN = 3  # hits in a `repr`


@dataclass(frozen=True)
class Outcome:
    """What all slices of one query's hits share."""

    table: Table
    answer: "Answer"
    records: Callable[[Rows], list[ObjectRecord]]
    html: Callable[[Sequence[Hit]], str]
    explain: Callable[[], "Explanation"] | None = None
    reasons: Callable[[int], list[str]] | None = None  # for a row of the answer
    notes: tuple[str, ...] = ()

    @cached_property
    def explanation(self) -> "Explanation | None":
        return self.explain() if self.explain else None

    def best(self, count: int) -> Rows:
        """The answer's best rows in order: at least `count` of them, if it has as many."""
        return self._first if count <= FIRST_BATCH else self._many if count <= LARGEST_BATCH else self._all

    @cached_property
    def _first(self) -> Rows:
        return self._top(FIRST_BATCH)

    @cached_property
    def _many(self) -> Rows:
        return self._top(LARGEST_BATCH)

    def _top(self, count: int) -> Rows:
        scores = self.answer.scores
        if len(scores) <= count:
            return self._all
        least = np.partition(scores, -count)[-count]
        tied = (scores == least).nonzero()[0]
        if len(tied) > count:
            keys = self._id_keys(tied)[:, 0]
            tied = tied[keys <= np.partition(keys, count)[count]]
        return self._ordered(np.append((scores > least).nonzero()[0], tied))

    @cached_property
    def _all(self) -> Rows:
        return self._ordered(np.arange(len(self.answer.scores)))

    def _ordered(self, rows: Rows) -> Rows:
        keys = self._id_keys(rows)
        return rows[np.lexsort((keys[:, 1], keys[:, 0], -self.answer.scores[rows]))]

    def _id_keys(self, rows: Rows) -> NDArray[np.uint64]:
        """The 16 digits of each shot's ID as two numbers, which sort alike and much faster."""
        ids = self.table.shots["id"].take(self.answer.shots[rows])
        digits = np.ascontiguousarray(ids.view(np.uint8).reshape(-1, ids.itemsize)[:, 1:])
        return digits.view(">u8").astype(np.uint64)

    def built(self, rows: Rows) -> list[Hit]:
        table, shots, objects = self.table, self.answer.shots[rows], self.answer.objects[rows]
        used = objects >= 0
        ends = table.shots["end"][shots]
        np.maximum.at(ends, used.nonzero()[0], table.shots["end"][table.objects["shot"][objects[used]]])
        videos = table.shots["video"][shots].tolist()
        paths = {video: table.path(video) for video in set(videos)}
        records = iter(self.records(objects[used]))
        return list(
            map(
                Hit,
                map(bytes.decode, table.shots["id"][shots].tolist()),
                map(paths.__getitem__, videos),
                table.shots["start"][shots].tolist(),
                ends.tolist(),
                self.answer.scores[rows].tolist(),
                [tuple(islice(records, count)) for count in used.sum(axis=1).tolist()],
            )
        )


class Hits(Sequence[Hit]):
    """Use it as a list of `Hit`. Equal scores are in the order of the shots' IDs."""

    def __init__(self, outcome: Outcome, places: range | None = None) -> None:
        self._outcome = outcome
        self._places = range(self.total) if places is None else places

    @property
    def total(self) -> int:
        """How many shots match, whatever the limit or slice."""
        return len(self._outcome.answer.shots)

    @property
    def unjudged(self) -> int:
        """How many more shots might match, were it not for something unknown."""
        return self._outcome.answer.unjudged

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the person who asked."""
        if not self.unjudged:
            return self._outcome.notes
        shots = f"{self.unjudged:,} shot{'s' * (self.unjudged != 1)}"
        unknown = f"{shots} could not be judged: something that the query asks about is unknown there."
        return (*self._outcome.notes, unknown)

    @property
    def explanation(self) -> "Explanation | None":
        """What survives each step of the query. It is worked out at the first look."""
        return self._outcome.explanation

    def why(self, index: int) -> list[str]:
        """Why the hit at this index matched: a line for each term and relation."""
        reasons, place = self._outcome.reasons, self._place(index)
        return reasons(int(self._outcome.best(place + 1)[place])) if reasons else []

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> "Hits": ...
    def __getitem__(self, index: int | slice) -> "Hit | Hits":
        if isinstance(index, slice):
            return Hits(self._outcome, self._places[index])
        place = self._place(index)
        return self._built(range(place, place + 1))[0]

    def __iter__(self) -> Iterator[Hit]:
        first, size = 0, FIRST_BATCH
        while first < len(self):
            yield from self._built(self._places[first : first + size])
            first, size = first + size, min(4 * size, LARGEST_BATCH)

    def __reversed__(self) -> Iterator[Hit]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hits | list | tuple):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __add__(self, other: Sequence[Hit]) -> list[Hit]:
        return [*self, *other]

    def __radd__(self, other: Sequence[Hit]) -> list[Hit]:
        return [*other, *self]

    def __reduce__(self) -> tuple[type, tuple[list[Hit]]]:
        """Pickled or copied, it is a plain list that no longer needs the library."""
        return list, (list(self),)

    def __repr__(self) -> str:
        more = [f"... {len(self) - SHOWN:,} more"] if len(self) > SHOWN else []
        return f"Hits([{', '.join([*map(repr, self[:SHOWN]), *more])}])"

    def _repr_html_(self) -> str:
        return self._outcome.html(self)

    def _place(self, index: int) -> int:
        try:
            return self._places[index]
        except IndexError:
            raise IndexError(f"no hit at index {index}: there are {len(self)}") from None

    def _built(self, places: range) -> list[Hit]:
        best = self._outcome.best(max(places[0], places[-1]) + 1)
        return self._outcome.built(best[np.arange(places.start, places.stop, places.step)])
