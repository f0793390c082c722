"""Answering queries: the language, with this library's words, keywords and judgements."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import Mpeg7Error, NotFoundError, UsageError
from mpeg7engine.library.embedding import Embedding
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.presenting import Presenting
from mpeg7engine.library.ranking import Ranking
from mpeg7engine.qlang.answer import Answer, Evaluation, ranked_answer
from mpeg7engine.qlang.conditions import shots_where
from mpeg7engine.qlang.explain import explain as explained
from mpeg7engine.qlang.explain import reasons
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.matching import Grades, Matcher, Meanings
from mpeg7engine.qlang.plan import Plan, plans_of, with_example
from mpeg7engine.qlang.syntax import IMAGE, Description, Query
from mpeg7engine.rank.taught import METHODS, Taught
from mpeg7engine.results.hits import Hits, Outcome
from mpeg7engine.store import embeddings
from mpeg7engine.table import Rows, Table

if TYPE_CHECKING:
    from mpeg7engine.qlang.complete import Completion


class Searching(Ranking, Embedding, Presenting):
    def query(
        self,
        text: str = "",
        limit: int | None = None,
        method: str = "svm",
        like: PathLike | bytes | None = None,
        user: str | None = None,
        accepted_only: bool = False,
        explain: bool = False,
    ) -> Hits:
        """The shots that match, best first.

        `like` is an image, as a path or bytes, that orders the first term; `text` may then be empty.
        `user`'s own marks always count. `accepted_only` keeps only what a taught keyword's ranker accepts.
        `explain` works out `Hits.explanation` now rather than at the first look.
        """
        from mpeg7engine.qlang.parse import parse_query

        if method not in METHODS:
            raise UsageError(f"The method is {' or '.join(METHODS)}, not {method!r}.")
        if limit is not None and limit < 0:
            raise UsageError("The limit cannot be negative.")
        table, (names, definition) = self._table(), self._keyword_meanings()
        query = Query(None) if like is not None and not (text or "").strip() else parse_query(text, names)
        plans = plans_of(query.pattern, text, names)
        image = like if like is None or isinstance(like, bytes) else full_path(like)
        plans = plans if image is None else with_example(plans)
        matcher = self._matcher(table, definition, user, method, image, accepted_only)
        evaluation = Evaluation(matcher)
        answer = evaluation.answer(plans, shots_where(table, query.where))
        outcome = replace(
            self._outcome(table, answer),
            explain=partial(explained, evaluation, str(query), plans, query.where),
            reasons=partial(_reasons, matcher, plans, answer),
            notes=self._text_notes(matcher, names),
        )
        hits = Hits(outcome)[:limit]
        if explain:
            _ = hits.explanation
        return hits

    def complete(self, text: str, cursor: int | None = None, description: bool = False) -> list["Completion"]:
        """What may be typed at the cursor of a query, or of a `description` as `define` takes it."""
        from mpeg7engine.qlang.complete import complete

        return complete(
            text, len(text) if cursor is None else cursor, self._keyword_meanings()[0], description
        )

    def _matcher(
        self,
        table: Table,
        definition: Callable[[str], Description],
        user: str | None,
        method: str,
        image: Path | bytes | None = None,
        accepted_only: bool = False,
    ) -> Matcher:
        meanings = Meanings(
            self._ranges(),
            definition,
            taught=lambda keyword: self._taught(table, keyword, user, method),
            like=partial(self._example, table, image, method),
            phrase=partial(self._text_membership, table),
            accepted_only=accepted_only,
        )
        return Matcher(table, meanings)

    def _read_keyword_texts(self) -> None:
        """So that a child process finds their vectors in the cache, and need not load the model."""
        if space := embeddings.space(self._db):
            names, definition = self._keyword_meanings()
            matcher = self._matcher(self._table(), definition, None, "svm")
            for name in names:
                with suppress(Mpeg7Error):  # whoever asks for that keyword is told
                    self._read_texts(space, matcher.texts_of(fold(name)))

    def _text_notes(self, matcher: Matcher, names: list[str]) -> tuple[str, ...]:
        wordless = [
            f"The free text in {name} was left out, since it needs the extra `semantic` and `mpeg7 embed`. "
            "Judgements order the objects instead."
            for name in names
            if fold(name) in matcher.wordless
        ]
        return (*wordless, *(self._unembedded_notes(matcher.table) if matcher.texts else ()))

    def _matching(self, description: str | Description, user: str | None = None) -> tuple[Rows, Grades]:
        """The rows of `self._table()` that a description holds for. Only free text needs training."""
        return self._matching_in(self._table(), description, user)

    def _matching_in(
        self, table: Table, description: str | Description, user: str | None
    ) -> tuple[Rows, Grades]:
        from mpeg7engine.qlang.parse import parse_description

        def ranked(keyword: str, rows: Rows) -> Grades:
            taught = self._taught(table, keyword, user, "svm")
            return taught.ranker(rows) if taught else np.zeros(len(rows), np.float32)

        def marked(keyword: str) -> Taught | None:
            if not any(heard := self._marks(keyword, user)):
                return None
            marks = [self._object_rows(table, list(ids)) for ids in heard]
            confirmed, rejected = (rows[rows >= 0] for rows in marks)
            return Taught(confirmed, rejected, partial(ranked, keyword))

        names, definition = self._keyword_meanings()
        parsed = parse_description(description, names) if isinstance(description, str) else description
        like, phrase = partial(self._example, table, None, "svm"), partial(self._text_membership, table)
        matcher = Matcher(table, Meanings(self._ranges(), definition, marked, like, phrase))
        rows = np.flatnonzero(matcher.truth(parsed).certain & table.live_objects)
        return rows, matcher.membership(parsed, rows)

    def _ranked_hits(self, table: Table, rows: Rows, scores: Grades, limit: int | None = None) -> Hits:
        """One hit for each shot of these scored objects, with the best of them."""
        return Hits(self._outcome(table, ranked_answer(table, rows, scores)))[:limit]

    def _outcome(self, table: Table, answer: Answer) -> Outcome:
        return Outcome(table, answer, partial(self._object_records, table), self._hits_html)

    def _keyword_meanings(self) -> tuple[list[str], Callable[[str], Description]]:
        """The keywords' names, and a function from a folded name to its description."""
        from mpeg7engine.qlang.keywords import read_definition

        definitions = self._definitions()

        def definition(key: str) -> Description:
            if key not in definitions:
                raise NotFoundError(f"There is no keyword {key!r}. `mpeg7 define` makes one.")
            return read_definition(definitions[key].definition)

        return [each.name for each in definitions.values()], definition

    def _example(self, table: Table, image: Path | bytes | None, method: str, example: str) -> Taught:
        if example != IMAGE:
            return self._like(table, example, method)
        if image is None:
            raise UsageError("'like image' needs an image: give one with --like IMAGE.")
        return self._like(table, image, method)


def _reasons(matcher: Matcher, plans: list[Plan], answer: Answer, row: int) -> list[str]:
    plan = plans[answer.plans[row]]
    return reasons(matcher, plan, answer.objects[row, : len(plan.terms)])
