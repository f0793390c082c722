"""Each user's searches by example, with their threads and saved objects."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.knowledge import marking, voters
from mpeg7engine.knowledge.marking import Objects
from mpeg7engine.knowledge.votes import Example, Mark, Verdict
from mpeg7engine.library.bundling import Bundling
from mpeg7engine.library.folder import full_path
from mpeg7engine.library.reviewing import Reviewing
from mpeg7engine.library.tabulate import object_columns
from mpeg7engine.ontology.fuzzy import words_of
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.rank import searches
from mpeg7engine.rank.pages import PAGE
from mpeg7engine.rank.records import ExampleRecord, SavedRecord, SearchRecord, ThreadRecord
from mpeg7engine.rank.searches import Search
from mpeg7engine.records import Hit, ObjectRecord
from mpeg7engine.results.hits import Hits
from mpeg7engine.store import searches as stored

if TYPE_CHECKING:
    from mpeg7engine.results.cards import CardPage

# An object or its ID; a picture as a `Path` or as bytes. Text is never taken for a path.
Given = str | ObjectRecord | os.PathLike[str] | bytes
LONGEST_NAME = 200  # characters


class Threads(Reviewing, Bundling):
    def start_search(
        self,
        name: str,
        examples: Given | Iterable[Given] = (),
        among: str = "any",
        *,
        keyword: str | None = None,
        user: str | None = None,
    ) -> SearchRecord:
        """Start a search from positive examples, `among` the objects that a description matches.

        With `keyword`, the judgements that count for you in that keyword are examples too.
        """
        self._matching(among, user)
        given, thumbnails = self._examples({"relevant": examples}, {})
        if keyword is not None:
            training = self._training(self._keyword(keyword)[1].name, user)
            given = [*training.positives, *training.negatives, *given]
        search = searches.with_examples(Search(_tidy(name), among.strip()), given)
        with self._db.writing():
            if stored.search(self._db, *_key(name, user)):
                raise UsageError(f"You already have a search called {search.name}.")
            stored.put(self._db, *_key(name, user), search, thumbnails)
        return self._search_record(search)

    def searches(self, user: str | None = None) -> list[SearchRecord]:
        return [self._search_record(each) for each in stored.searches(self._db, voters.voter(user).name)]

    def search_names(self, user: str | None = None) -> list[str]:
        return [each.name for each in stored.searches(self._db, voters.voter(user).name)]

    def search(self, name: str, user: str | None = None) -> SearchRecord:
        return self._search_record(self._search(name, user))

    def delete_search(self, name: str, user: str | None = None) -> None:
        with self._db.writing():
            self._search(name, user)
            stored.delete(self._db, *_key(name, user))

    def rename_search(self, name: str, new_name: str, user: str | None = None) -> SearchRecord:
        old, new = _key(name, user), _key(new_name, user)
        with self._db.writing():
            search = replace(self._search(name, user), name=_tidy(new_name))
            if new != old and stored.search(self._db, *new):
                raise UsageError(f"You already have a search called {search.name}.")
            kept = {each.id: stored.thumbnail(self._db, *old, each.id) for each in search.members}
            stored.delete(self._db, *old)
            stored.put(self._db, *new, search, {each: picture for each, picture in kept.items() if picture})
        return self._search_record(search)

    def search_among(self, name: str, among: str, user: str | None = None) -> SearchRecord:
        """From now on, look among the objects that this description matches."""
        self._matching(among, user)
        return self._change_search(name, user, lambda search: replace(search, description=among.strip()))

    def add_examples(
        self,
        name: str,
        relevant: Given | Iterable[Given] = (),
        irrelevant: Given | Iterable[Given] = (),
        user: str | None = None,
        *,
        color: Mark | None = None,
        shape: Mark | None = None,
        texture: Mark | None = None,
    ) -> SearchRecord:
        """Add objects or pictures, or mark them anew. Each positive joins a thread or starts one.

        `color`, `shape` and `texture` say what holds for that side of them, where it differs from the
        verdict. A negative that is given within a thread counts only there.
        """
        marks = {"color": color, "shape": shape, "texture": texture}
        examples, thumbnails = self._examples({"relevant": relevant, "irrelevant": irrelevant}, marks)
        return self._change_search(
            name, user, lambda search: searches.with_examples(search, examples), thumbnails
        )

    def mark_example(
        self, name: str, example: str, color: Mark, shape: Mark, texture: Mark, user: str | None = None
    ) -> SearchRecord:
        """Change the marks of an example, also of a picture that was brought. It keeps its place."""
        facets = marking.facets_of("relevant", {"color": color, "shape": shape, "texture": texture})

        def marked(search: Search) -> Search:
            held = {each.id: each.example for each in search.members}
            if example not in held:
                raise NotFoundError(f"The search {search.name} has no example {example}.")
            changed = searches.with_examples(search, [replace(held[example], facets=facets)])
            places = {each: place for place, each in enumerate(held)}
            return replace(changed, members=tuple(sorted(changed.members, key=lambda each: places[each.id])))

        return self._change_search(name, user, marked)

    def remove_examples(self, name: str, examples: Objects, user: str | None = None) -> SearchRecord:
        ids = set(marking.object_ids(examples))
        return self._change_search(name, user, lambda search: searches.without_examples(search, ids))

    def follow_thread(self, name: str, thread: int, user: str | None = None) -> SearchRecord:
        """Search by one thread's examples alone, and put the other threads on hold."""
        return self._change_search(name, user, lambda search: searches.following(search, thread))

    def return_to_checkpoint(self, name: str, user: str | None = None) -> SearchRecord:
        """Search by all threads again. The one that is left keeps all that it was taught."""
        return self._change_search(name, user, lambda search: searches.following(search, None))

    def search_results(
        self, name: str, limit: int | None = None, method: str = "gmm", user: str | None = None
    ) -> Hits:
        """Shots by their best object, for the thread being followed or else for all examples."""
        if limit is not None and limit < 0:
            raise UsageError("The limit cannot be negative.")
        table, search = self._table(), self._search(name, user)
        rows, scores = self._matching_in(table, search.description, user)
        positives, negatives = search.in_force()
        if positives or negatives:
            taught = self._learnt(table, self._lesson(table, positives, negatives), method)
            rows = rows[~np.isin(rows, taught.rejected)]
            scores = taught.scores(rows)
        return self._ranked_hits(table, rows, scores, limit)

    def search_cards(
        self,
        name: str,
        offset: int = 0,
        size: int = PAGE,
        *,
        fresh: bool = False,
        skipped: Collection[str] = (),
        method: str = "gmm",
        user: str | None = None,
    ) -> "CardPage":
        """One page of `search_results`. `fresh` leaves out the examples themselves, and the IDs `skipped`."""
        hits = self.search_results(name, None, method, user)
        positives = [each.id for each in self._search(name, user).members if each.positive]
        rows = self._object_rows(hits._outcome.table, positives)
        return self._card_page(
            hits, offset, size, 0, rows[rows >= 0], lambda _: True, skipped if fresh else None
        )

    def saved_hits(self, name: str, user: str | None = None) -> list[Hit]:
        """A hit for each saved object that the library still has, in the order of saving."""
        table = self._table()
        rows = self._object_rows(table, self._search(name, user).saved)
        rows = rows[rows >= 0]
        starts, ends = (table.shots[side][table.objects["shot"][rows]].tolist() for side in ("start", "end"))
        return [
            Hit(each.shot, each.video, start, end, 1.0, (each,))
            for each, start, end in zip(self._object_records(table, rows), starts, ends, strict=True)
        ]

    def save_objects(self, name: str, objects: Objects, user: str | None = None) -> SearchRecord:
        """Keep finds with the search. Saving an object does not make it an example."""
        ids = [self._example_object(each)[0].id for each in marking.object_ids(objects)]
        return self._change_search(name, user, lambda search: searches.with_saved(search, ids))

    def unsave_objects(self, name: str, objects: Objects, user: str | None = None) -> SearchRecord:
        ids = set(marking.object_ids(objects))
        return self._change_search(name, user, lambda search: searches.without_saved(search, ids))

    def example_thumbnail(self, name: str, example: str, user: str | None = None) -> bytes | None:
        """A JPEG of an example, whether it is a picture that was brought or an object of the library."""
        pictures = self.object_pictures(example)
        return pictures.thumbnail if pictures else stored.thumbnail(self._db, *_key(name, user), example)

    def _examples(
        self, asked: Mapping[Verdict, Given | Iterable[Given]], marks: Mapping[str, Mark | None]
    ) -> tuple[list[Example], dict[str, bytes]]:
        """With the thumbnails of those that are pictures."""
        found = [(self._example_object(each), verdict) for verdict in asked for each in _each(asked[verdict])]
        marking.verdicts((described.id, verdict) for (described, _), verdict in found)
        examples = [
            Example(described, marking.facets_of(verdict, marks)) for (described, _), verdict in found
        ]
        thumbnails = {described.id: thumbnail for (described, thumbnail), _ in found if thumbnail}
        return examples, thumbnails

    def _search(self, name: str, user: str | None) -> Search:
        if search := stored.search(self._db, *_key(name, user)):
            return search
        raise NotFoundError(
            f"{voters.voter(user).name} has no search called {_tidy(name)}. `mpeg7 search start` makes one."
        )

    def _change_search(
        self,
        name: str,
        user: str | None,
        change: Callable[[Search], Search],
        thumbnails: Mapping[str, bytes] | None = None,
    ) -> SearchRecord:
        with self._db.writing():
            search = change(self._search(name, user))
            stored.put(self._db, *_key(name, user), search, thumbnails or {})
        return self._search_record(search)

    def _search_record(self, search: Search) -> SearchRecord:
        table, members = self._table(), search.members
        rows = self._object_rows(table, [*(each.id for each in members), *search.saved])
        held = {each.id: each for each in self._object_records(table, rows[rows >= 0])}
        words = {each.id: each.words for each in held.values()}
        if absent := [each.example.object for each in members if each.id not in held]:
            found = words_of(self._ranges(), object_columns(absent), np.arange(len(absent)))
            words |= {each.id: own for each, own in zip(absent, found, strict=True)}
        examples = tuple(
            ExampleRecord(each.id, *each.marks, each.positive, each.thread, words[each.id], held.get(each.id))
            for each in members
        )
        threads = tuple(_thread_record(number, examples) for number in search.threads)
        saved = tuple(SavedRecord(each, held.get(each)) for each in search.saved)
        return SearchRecord(search.name, search.description, search.following, threads, examples, saved)


def _thread_record(number: int, examples: Iterable[ExampleRecord]) -> ThreadRecord:
    own = [each for each in examples if each.positive and each.thread == number]
    counts = Counter(word for each in own for word in each.words)
    words = tuple(word for word, count in counts.items() if 2 * count > len(own))
    return ThreadRecord(number, tuple(each.id for each in own), words)


def _each(given: Given | Iterable[Given]) -> list[str | Path | bytes]:
    found: list[str | Path | bytes] = []
    for each in given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]:
        if isinstance(each, bytes | os.PathLike):
            found.append(each if isinstance(each, bytes) else full_path(each))
        else:
            found += marking.object_ids(each)
    return found


def _tidy(name: str) -> str:
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= LONGEST_NAME or not tidy.isprintable():
        raise UsageError(f"A search's name is 1 to {LONGEST_NAME} printable characters, not {name[:40]!r}.")
    return tidy


def _key(name: str, user: str | None) -> tuple[str, str]:
    """A search belongs to a name, on whichever machine: it stays with its library when that moves."""
    return voters.voter(user).name, fold(_tidy(name))
