"""Defining, renaming and deleting keywords."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.knowledge.records import KeywordRecord
from mpeg7engine.knowledge.terms import check_text
from mpeg7engine.knowledge.votes import Keyword, Tally, now, tallies
from mpeg7engine.library.catalogue import Catalogue
from mpeg7engine.ontology.words import STARTERS
from mpeg7engine.qlang.lexicon import fold, nearest
from mpeg7engine.store import judgements, keywords


class JudgedKeywordError(UsageError):
    """Deleting this keyword would delete judgements, and the caller has not agreed to that."""

    def __init__(self, loss: str) -> None:
        super().__init__(loss)
        self.loss = loss

    def __str__(self) -> str:
        return f"{self.loss} To agree, pass with_judgements=True."


@cache
def _starters() -> dict[str, Keyword]:
    return {fold(name): Keyword(name, definition, starter=True) for name, definition in STARTERS.items()}


class Keywords(Catalogue):
    def define(self, keyword: str, description: str) -> None:
        """Make a keyword, or give one a new description. Its judgements stay."""
        from mpeg7engine.qlang.keywords import check_definition
        from mpeg7engine.qlang.parse import check_name

        name = check_name(keyword)
        with self._db.writing():
            definitions = self._definitions()
            name = definitions[fold(name)].name if fold(name) in definitions else name
            check_definition(name, description, {key: each.definition for key, each in definitions.items()})
            check_text(description, "description")
            keywords.put(self._db, fold(name), name, " ".join(description.split()))

    def keywords(self) -> list[KeywordRecord]:
        """Every keyword, in alphabetical order."""
        with self._db.reading():
            return [self._keyword_record(key, each) for key, each in sorted(self._definitions().items())]

    def rename_keyword(self, keyword: str, name: str) -> None:
        """Its judgements follow it, and so do the definitions that use it."""
        from mpeg7engine.qlang.keywords import renamed
        from mpeg7engine.qlang.parse import check_name

        name = check_name(name)
        with self._db.writing():
            key, old = self._keyword(keyword)
            definitions = self._definitions()
            if fold(name) != key and fold(name) in definitions:
                raise UsageError(f"There is already a keyword {definitions[fold(name)].name}.")
            keywords.put(self._db, key, old.name, None)
            keywords.put(self._db, fold(name), name, old.definition)
            keywords.note_renaming(self._db, keywords.Renaming(key, name, now()), old.name)
            for other, each in self._users_of(key).items():
                keywords.put(self._db, other, each.name, renamed(each.definition, old.name, name))
            if fold(name) != key:
                for vote in list(judgements.as_cast(self._db, key)):
                    judgements.put(self._db, replace(vote, keyword=fold(name)))
                judgements.forget(self._db, key, withdrawn_too=True)

    def delete_keyword(self, keyword: str, *, with_judgements: bool = False) -> None:
        """A keyword that has judgements is deleted only `with_judgements`: nothing can recompute them."""
        with self._db.writing():
            key, old = self._keyword(keyword)
            if users := self._users_of(key):
                names = ", ".join(each.name for each in users.values())
                raise UsageError(f"{old.name} is part of the definition of {names}. Redefine that first.")
            if not with_judgements and (count := self._keyword_record(key, old).judgements):
                raise JudgedKeywordError(
                    f"Deleting {old.name} also deletes its {count:,} judgement{'s' * (count != 1)}."
                )
            keywords.put(self._db, key, old.name, None)
            judgements.forget(self._db, key, withdrawn_too=False)

    def _definitions(self) -> dict[str, Keyword]:
        """By folded name."""
        return keywords.current(self._db, _starters())

    def _keyword(self, name: str) -> tuple[str, Keyword]:
        """A keyword as a user typed it, with its folded name."""
        definitions, key = self._definitions(), fold(name.strip())
        if key not in definitions:
            hint = nearest(name, (each.name for each in definitions.values()))
            raise NotFoundError(f"There is no keyword {name[:80]!r}.{hint or ' `mpeg7 define` makes one.'}")
        return key, definitions[key]

    def _users_of(self, key: str) -> dict[str, Keyword]:
        from mpeg7engine.qlang.keywords import named_in

        return {
            other: each for other, each in self._definitions().items() if key in named_in(each.definition)
        }

    def _tallies(self, key: str) -> Mapping[str, Tally]:
        return tallies(judgements.standing(self._db, key))

    def _keyword_record(self, key: str, keyword: Keyword) -> KeywordRecord:
        counted = self._tallies(key).values()
        objects = Counter(tally.standing for tally in counted)
        return KeywordRecord(
            keyword.name,
            keyword.definition,
            keyword.starter,
            judgements=sum(len(tally.votes) for tally in counted),
            confirmed=objects["confirmed"],
            rejected=objects["rejected"],
            contested=objects["contested"],
        )
