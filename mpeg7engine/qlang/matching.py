"""Which objects a description holds for, and how well."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, reduce

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.errors import MissingExtraError
from mpeg7engine.ontology import fuzzy
from mpeg7engine.ontology.fuzzy import HOLDS
from mpeg7engine.ontology.ranges import Ranges
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.syntax import AllOf, AnyOf, Anything, Description, Leaf, Like, Name, Not, Phrase, Word
from mpeg7engine.qlang.truth import Truth, truth_of
from mpeg7engine.rank.taught import Taught, with_prior
from mpeg7engine.semantic.files import NotEmbeddedError
from mpeg7engine.table import Rows, Table

Grades = NDArray[np.float32]

UNTAUGHT = 0.99  # scales an untaught alternative's membership, so that a confirmed object stays ahead of it
NEAR_MISS = 0.15  # the least membership that marks can make up for: about 5 logits short of a match
RESCUED = 0.53  # the score that does: a little above acceptance, as positives alone draw a wide boundary
ORDER_MARKS = 4  # marks at which they have as much say in a keyword's order as its free text has
RESCUE_MARKS = 15  # the same for near misses: a false match does more harm than a false order


@dataclass(frozen=True)
class Meanings:
    """Where the leaves of a description get their meaning. Keywords are asked for by folded name."""

    ranges: Ranges
    definition: Callable[[str], Description]
    taught: Callable[[str], Taught | None]
    like: Callable[[str], Taught]
    phrase: Callable[[str], Grades]
    accepted_only: bool = False


class Matcher:
    """Judges descriptions for one query, asking for each keyword, example and phrase once."""

    def __init__(self, table: Table, meanings: Meanings) -> None:
        self.table = table
        self.ranges = meanings.ranges
        self.accepted_only = meanings.accepted_only
        self.texts: dict[str, None] = {}  # the free texts that have been compared with objects
        self.wordless: dict[str, None] = {}  # the keywords whose free text has been left out
        self._written = cache(meanings.definition)
        self._marks = cache(meanings.taught)
        self._texts_of: dict[str, frozenset[str]] = {}
        self._like = cache(meanings.like)
        self._phrase = cache(meanings.phrase)
        self._keywords: dict[tuple[str, bool], Truth] = {}
        self._learned: dict[str, bool] = {}

    def texts_of(self, key: str) -> frozenset[str]:
        """The free texts in a keyword's definition, and in those that it names."""
        if key not in self._texts_of:
            self._texts_of[key] = self._texts_in(self._written(key))
        return self._texts_of[key]

    def reads_text(self, key: str) -> bool:
        """Whether free text is part of what this keyword means here."""
        return bool(self.texts_of(key)) and self.definition(key) is self._written(key)

    def definition(self, key: str) -> Description:
        """Where free text cannot be searched for, a keyword's judgements stand in for it."""
        if key not in self.wordless and self.texts_of(key) and self._marks(key):
            try:
                for text in self.texts_of(key):
                    self._phrase(text)
            except (MissingExtraError, NotEmbeddedError):
                self.wordless[key] = None
        return self._without_text(self._written(key)) if key in self.wordless else self._written(key)

    def taught(self, key: str) -> Taught | None:
        taught = self._marks(key)
        return self._after_text(key, taught, ORDER_MARKS) if taught and self.reads_text(key) else taught

    def _after_text(self, key: str, taught: Taught, even: int) -> Taught:
        """Marks start from the order that free text gave, and outweigh it once there are over `even`."""
        weight = even / (even + len(taught.confirmed) + len(taught.rejected))
        return with_prior(taught, partial(self.score, self.definition(key)), weight)

    def _texts_in(self, description: Description) -> frozenset[str]:
        match description:
            case Phrase(text):
                return frozenset([text])
            case Name(name):
                return self.texts_of(fold(name))
            case Not(part):
                return self._texts_in(part)
            case AllOf(parts) | AnyOf(parts):
                return frozenset().union(*map(self._texts_in, parts))
        return frozenset()

    def _without_text(self, description: Description) -> Description:
        """Every condition that holds free text is dropped, so it matches no less than before."""
        if not self._texts_in(description):
            return description
        if isinstance(description, AllOf):
            return AllOf(tuple(map(self._without_text, description.parts)))
        taught = isinstance(description, Name) and self._marks(fold(description.name))
        return description if taught else Anything()

    def truth(self, description: Description, negated: bool = False) -> Truth:
        """For every row of the table, dead ones too."""
        return truth_of(description, self._leaf_truth, negated)

    def _leaf_truth(self, leaf: Leaf, negated: bool) -> Truth:
        objects = self.table.objects
        if isinstance(leaf, Word):
            holds = fuzzy.holds(self.ranges, objects, None, leaf.descriptor, leaf.word, leaf.hedge)
            return Truth(holds, holds | fuzzy.unknown(objects, None, leaf.descriptor))
        if isinstance(leaf, Phrase):
            grades, self.texts[leaf.text] = self._phrase(leaf.text), None
            return Truth(grades >= HOLDS, ~(grades < HOLDS))
        if isinstance(leaf, Name):
            key = (fold(leaf.name), negated)
            if key not in self._keywords:
                defined, taught = self.truth(self.definition(key[0]), negated), self.taught(key[0])
                if self.reads_text(key[0]) and (marks := self._marks(key[0])):
                    defined |= self._near_misses(key[0], defined, marks)
                self._keywords[key] = self._marked(defined, taught, self.accepted_only) if taught else defined
            return self._keywords[key]
        everything = Truth.of(np.ones(len(objects["id"]), bool))
        if isinstance(leaf, Like):  # an example only orders, but "not like" must have something to leave
            return self._marked(everything, self._like(leaf.object_id), negated or self.accepted_only)
        return everything

    def _near_misses(self, key: str, defined: Truth, marks: Taught) -> Truth:
        """What only just fails a keyword's free text, and is accepted by what its marks have taught."""
        definition = self.definition(key)
        others = self.truth(self._without_text(definition)).certain
        rows = np.flatnonzero(others & ~defined.possible & self.table.live_objects)
        rows = rows[self.membership(definition, rows) >= NEAR_MISS]
        rescued = np.zeros(len(others), bool)
        rescued[rows] = self._after_text(key, marks, RESCUE_MARKS).scores(rows) > RESCUED
        return Truth.of(rescued)

    def _marked(self, defined: Truth, taught: Taught, accepted_only: bool) -> Truth:
        certain, possible = defined.certain.copy(), defined.possible.copy()
        rejected = taught.rejected
        if accepted_only:
            rows = np.flatnonzero(possible & self.table.live_objects)
            rejected = np.append(rejected, rows[~taught.accepts(rows)])
        certain[rejected] = possible[rejected] = False
        certain[taught.confirmed] = possible[taught.confirmed] = True
        return Truth(certain, possible)

    def membership(
        self, description: Description, rows: Rows, known: dict[str, Grades] | None = None
    ) -> Grades:
        """0..1, and at least `HOLDS` wherever the description certainly holds."""
        known = {} if known is None else known  # keywords met so far, for these rows
        match description:
            case Word(descriptor, word, hedge):
                return _neutral(
                    fuzzy.membership(self.ranges, self.table.objects, rows, descriptor, word, hedge)
                )
            case Phrase(text):
                return _neutral(self._phrase(text)[rows])
            case Not(part):
                grades = self.membership(part, rows, known)
                return np.maximum(1 - grades * np.float32((1 - HOLDS) / HOLDS), 0)
            case AllOf(parts):
                return reduce(np.minimum, (self.membership(part, rows, known) for part in parts))
            case AnyOf(parts):
                best, total = np.zeros((2, len(rows)), np.float32)
                for part in dict.fromkeys(parts):
                    grades = self.membership(part, rows, known)
                    best, total = np.maximum(best, grades), total + grades
                if not _neighbours(parts):
                    return np.asarray(best)
                return np.asarray(np.maximum(best, np.minimum(total, 1) * (best >= HOLDS)))
            case Name(name):
                if (key := fold(name)) not in known:
                    known[key] = self.membership(self.definition(key), rows, known)
                    if taught := self.taught(key):
                        if self.reads_text(key):
                            holding = self.truth(description).certain[rows]
                            known[key] = np.maximum(known[key], holding * np.float32(HOLDS))
                        known[key] = np.where(np.isin(rows, taught.rejected), 0, known[key])
                        known[key][np.isin(rows, taught.confirmed)] = 1
                return known[key]
            case Like(example):
                return self._like(example).scores(rows)
        return np.ones(len(rows), np.float32)

    def is_learned(self, description: Description) -> bool:
        """Whether examples order what it matches."""
        if isinstance(description, AllOf | AnyOf):
            return any(map(self.is_learned, description.parts))
        if isinstance(description, Name):
            if (key := fold(description.name)) not in self._learned:
                self._learned[key] = self.taught(key) is not None or self.is_learned(self.definition(key))
            return self._learned[key]
        return isinstance(description, Like)

    def score(self, description: Description, rows: Rows, known: dict[str, Grades] | None = None) -> Grades:
        """What orders matching rows: the rankers where there are any, else the membership."""
        known = {} if known is None else known
        if not self.is_learned(description) or isinstance(description, Like):
            return self.membership(description, rows)
        if isinstance(description, Name):
            if (key := fold(description.name)) not in known:
                taught = self.taught(key)
                known[key] = taught.scores(rows) if taught else self.score(self.definition(key), rows, known)
            return known[key]
        assert isinstance(description, AllOf | AnyOf)
        if isinstance(description, AllOf):
            scores = [self.score(part, rows, known) for part in description.parts if self.is_learned(part)]
            return np.asarray(reduce(np.add, scores) / len(scores))
        best = np.zeros(len(rows), np.float32)
        for part in description.parts:
            weight = self.truth(part).certain[rows] * np.float32(1 if self.is_learned(part) else UNTAUGHT)
            best = np.maximum(best, self.score(part, rows, known) * weight)
        return best


def _neighbours(parts: tuple[Description, ...]) -> bool:
    """Words of one descriptor add up: an object halfway between two is wholly `small or medium`."""
    named = {part.descriptor if isinstance(part, Word) and not part.hedge else None for part in parts}
    return len(named) == 1 and None not in named


def _neutral(grades: Grades) -> Grades:
    """Unknown becomes the membership that lies between holding and not holding."""
    grades[np.isnan(grades)] = HOLDS
    return grades
