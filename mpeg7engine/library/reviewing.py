"""Pages of cards to judge, and what users have said so far."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge import voters
from mpeg7engine.knowledge.votes import Standing, Tally, Verdict
from mpeg7engine.library.browsing import checked_size, window
from mpeg7engine.library.pages import Pages
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.plan import Plan, plans_of
from mpeg7engine.qlang.syntax import AllOf, AnyOf, Anything, Description, Name, Word
from mpeg7engine.rank.pages import MOST_ON_PAGE, PAGE
from mpeg7engine.results.hits import Hits
from mpeg7engine.table import Rows

if TYPE_CHECKING:
    from mpeg7engine.results.cards import CardPage, Matches, TermRecord, VotePage


class Reviewing(Pages):
    def query_cards(
        self,
        text: str,
        offset: int = 0,
        size: int = PAGE,
        *,
        term: int | None = None,
        fresh: bool = False,
        skipped: Collection[str] = (),
        method: str = "svm",
        user: str | None = None,
    ) -> "CardPage":
        """One page of a query's hits, to be marked for one `term`: by default the first with a keyword.

        `fresh` leaves out the hits whose object for that term is judged, or among the IDs `skipped`.
        """
        from mpeg7engine.qlang.parse import parse_query

        hits, names = self.query(text, method=method, user=user), self._keyword_meanings()[0]
        plans = plans_of(parse_query(text, names).pattern, text, names)
        terms = _terms(plans[0], names) if len(plans) == 1 else ()
        if term is None or not 0 <= term < len(terms):
            term = next((place for place, each in enumerate(terms) if each.keyword), 0)
        keyword = terms[term].keyword if terms else None
        taught = self._taught(hits._outcome.table, keyword, user, method) if keyword else None
        counted, asker = self._tallies(fold(keyword)) if keyword else {}, voters.voter(user)
        judged = taught.confirmed if taught else np.empty(0, np.intp)
        page = self._card_page(
            hits, offset, size, term, judged, lambda each: each in counted and asker in counted[each].votes,
            skipped if fresh else None,
        )  # fmt: skip
        return replace(page, terms=terms, notes=(*_why_none(hits), *page.notes))

    def cards_to_judge(
        self, keyword: str, size: int = PAGE, skipped: Collection[str] = (), user: str | None = None
    ) -> "CardPage":
        """`page` as cards, without the objects that were `skipped`."""
        from mpeg7engine.results.cards import CardPage, TermRecord

        name, left_out = self._keyword(keyword)[1].name, set(skipped)
        offered = self.page(name, min(MOST_ON_PAGE, checked_size(size) + len(left_out)), user)
        records = [each for each in offered if each.id not in left_out][:size]
        table = self._table()
        rows = self._rows(table, "shots", [each.shot for each in records]).tolist()
        cards = tuple(
            self._card(table, row, [each]) for row, each in zip(rows, records, strict=True) if row >= 0
        )
        hidden = sum(each.id in left_out for each in offered)
        return CardPage(cards, len(cards), hidden=hidden, terms=(TermRecord(name, name, name),))

    def matches(self, description: str, size: int = PAGE, user: str | None = None) -> "Matches":
        """How much a description holds for, as `define` takes it, with its best matches."""
        from mpeg7engine.qlang.parse import parse_description
        from mpeg7engine.results.cards import Matches

        table, parsed = self._table(), parse_description(description, self._keyword_meanings()[0])
        rows, grades = self._matching_in(table, parsed, user)
        hits = self._ranked_hits(table, rows, grades, checked_size(size))
        return Matches(len(rows), hits.total, self.cards(hits), *_picked(parsed), hits.notes)

    def votes(
        self,
        keyword: str,
        standing: Standing | None = None,
        offset: int = 0,
        size: int = PAGE,
        user: str | None = None,
    ) -> "VotePage":
        """A keyword's judged objects, all or those of one standing, with who said what."""
        from mpeg7engine.results.cards import VotedObject, VotePage

        counted, asker = self._tallies(self._keyword(keyword)[0]), voters.voter(user)
        chosen = [each for each, tally in counted.items() if standing in (None, tally.standing)]
        chosen.sort(key=lambda each: next(reversed([*counted[each].votes.values()])).time, reverse=True)
        table, part = self._table(), window(offset, size, len(chosen))
        shown = chosen[part]
        rows = self._object_rows(table, shown)
        held = {each.id: each for each in self._object_records(table, rows[rows >= 0])}
        objects = []
        for each in shown:
            tally = counted[each]
            own = tally.votes[asker].verdict == "relevant" if asker in tally.votes else None
            said = _names(tally, "relevant"), _names(tally, "irrelevant")
            objects.append(VotedObject(each, tally.standing, *said, own, held.get(each)))
        users = Counter(voter.name for tally in counted.values() for voter in tally.votes)
        return VotePage(tuple(objects), len(chosen), part.start, dict(users.most_common()))

    def _card_page(
        self,
        hits: Hits,
        offset: int,
        size: int,
        term: int,
        judged: Rows,
        own: Callable[[str], bool],
        skipped: Collection[str] | None,
    ) -> "CardPage":
        """`judged` are the objects that count as relevant, and `own` tells those that the user marked.

        Unless `skipped` is None, those objects and the judged ones are left out.
        """
        from mpeg7engine.results.cards import CardPage

        kept, outcome = hits, hits._outcome
        table, answer = outcome.table, outcome.answer
        if skipped is not None and term < answer.objects.shape[1]:
            rows = np.append(judged, self._object_rows(table, list(skipped)))
            keep = np.flatnonzero(~np.isin(answer.objects[:, term], rows[rows >= 0]))
            columns = {name: getattr(answer, name)[keep] for name in ("shots", "scores", "objects", "plans")}
            kept = Hits(replace(outcome, answer=replace(answer, **columns)))
        part, ids = window(offset, size, kept.total), set(table.objects["id"][judged].tolist())
        cards = [
            replace(card, judged=True, own=own(card.objects[term].id))
            if term < card.found and card.objects[term].id.encode() in ids
            else card
            for card in self.cards(kept[part])
        ]
        return CardPage(tuple(cards), kept.total, part.start, hits.total - kept.total, (), term, hits.notes)


def _terms(plan: Plan, keywords: list[str]) -> tuple["TermRecord", ...]:
    """A term teaches a keyword that must hold for its object: not one under `not` or `or`."""
    from mpeg7engine.results.cards import TermRecord

    names, terms = {fold(each): each for each in keywords}, []
    for place, term in enumerate(plan.terms):
        keyword = next((names.get(fold(each.name)) for each in _parts(term) if isinstance(each, Name)), None)
        terms.append(TermRecord(plan.label(place), str(term), keyword))
    return tuple(terms)


def _parts(description: Description) -> tuple[Description, ...]:
    return description.parts if isinstance(description, AllOf) else (description,)


def _picked(description: Description) -> tuple[dict[str, tuple[str, ...]], tuple[str, ...]]:
    """The conditions that an editor can show as picked words, and the text of the others."""
    picked: dict[str, tuple[str, ...]] = {}
    rest = []
    for part in _parts(description):
        choices = part.parts if isinstance(part, AnyOf) else (part,)
        words = [each for each in choices if isinstance(each, Word) and not each.hedge]
        descriptors = {each.descriptor for each in words}
        if len(words) == len(choices) and len(descriptors) == 1 and descriptors.isdisjoint(picked):
            picked[words[0].descriptor] = tuple(each.word for each in words)
        elif not isinstance(part, Anything):
            rest.append(f"({part})" if isinstance(part, AllOf) else str(part))
    return picked, tuple(rest)


def _why_none(hits: Hits) -> list[str]:
    try:
        culprits = hits.explanation.emptied_by if not hits.total and hits.explanation else ()
    except UsageError:  # a part of the query can be past a limit that the whole is within
        return []
    return [f"The last shots were removed by: {each}" for each in culprits]


def _names(tally: Tally, verdict: Verdict) -> tuple[str, ...]:
    return tuple(voter.name for voter, vote in tally.votes.items() if vote.verdict == verdict)
