"""A query as data. `str()` prints a tree as text that parses back to an equal tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from mpeg7engine.qlang.values import print_seconds, quote

Place = tuple[int, int]  # position and length in the text that was parsed, for the caret of an error


@dataclass(frozen=True, slots=True)
class Word:
    descriptor: str
    word: str
    hedge: str | None = None
    bare: bool = field(default=False, compare=False)  # the word alone says which descriptor is meant

    def __str__(self) -> str:
        graded = f"{self.hedge} {self.word}" if self.hedge else self.word
        return graded if self.bare else f"{self.descriptor}: {graded}"


@dataclass(frozen=True, slots=True)
class Name:
    """A keyword, or an alias that stands earlier in the query."""

    name: str
    place: Place = field(default=(0, 0), compare=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Anything:
    def __str__(self) -> str:
        return "any"


@dataclass(frozen=True, slots=True)
class Like:
    object_id: str  # or `IMAGE`
    place: Place = field(default=(0, 0), compare=False)

    def __str__(self) -> str:
        return f"like {self.object_id}"


IMAGE = "image"  # in `like image`: the picture that was given beside the query


@dataclass(frozen=True, slots=True)
class Phrase:
    """Free text, compared with what objects look like."""

    text: str

    def __str__(self) -> str:
        return quote(self.text)


@dataclass(frozen=True, slots=True)
class Condition:
    """A condition on a shot. The value is kept as it was typed; `values.py` reads it."""

    field: str
    compare: str
    value: str

    def __str__(self) -> str:
        value = quote(self.value) if self.field in ("video", "text") else self.value
        return f"{self.field}: {value}" if self.compare == "=" else f"{self.field} {self.compare} {value}"


@dataclass(frozen=True, slots=True)
class Not:
    part: "Description"

    def __str__(self) -> str:
        return f"not {_grouped(self.part, AllOf, AnyOf)}"


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Description", ...]

    def __str__(self) -> str:
        return ", ".join(_grouped(part, AllOf) for part in self.parts)


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Description", ...]

    def __str__(self) -> str:
        """A descriptor's name also covers the words after `or`, so neighbours must not borrow it."""
        words = [part.part if isinstance(part, Not) else part for part in self.parts]
        if all(word.bare for word in words if isinstance(word, Word)):
            return " or ".join(_grouped(part, AllOf, AnyOf) for part in self.parts)
        texts, named = [], None
        for part, word in zip(self.parts, words, strict=True):
            if isinstance(word, Word):
                label = "" if word.descriptor == named else f"{word.descriptor}: "
                texts.append(f"{label}{'' if word is part else 'not '}{replace(word, bare=True)}")
            else:
                texts.append(_grouped(part, AllOf, AnyOf))
            named = word.descriptor if isinstance(word, Word) else None
        return " or ".join(texts)


Leaf: TypeAlias = Word | Name | Anything | Like | Phrase | Condition
Description: TypeAlias = Leaf | Not | AllOf | AnyOf  # of an object, or with `Condition` leaves of a shot


@dataclass(frozen=True, slots=True)
class Term:
    description: Description
    alias: Name | None = None

    def __str__(self) -> str:
        text = str(self.description)
        if isinstance(self.description, Not | AllOf | AnyOf) or (
            isinstance(self.description, Word) and not self.description.bare
        ):
            text = f"[{text}]"
        return f"{text} as {self.alias}" if self.alias else text


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    moments: str | None = None  # "always" or "ever"

    def __str__(self) -> str:
        return f"{self.moments} {self.name}" if self.moments else self.name


@dataclass(frozen=True, slots=True)
class Link:
    """What must hold between two objects."""

    relations: tuple[Relation, ...]
    across: bool = False
    within: float | None = None  # seconds

    def between(self, first: object, second: object) -> str:
        return "".join(
            [
                f"{first} {self.relations[0]} {second}",
                *(f", {relation}" for relation in self.relations[1:]),
                " across shots" if self.across else "",
                "" if self.within is None else f" within {print_seconds(self.within)}",
            ]
        )


@dataclass(frozen=True, slots=True)
class Chain:
    """One term, or terms of which each is related to the next."""

    terms: tuple[Term, ...]
    links: tuple[Link, ...] = ()

    def __str__(self) -> str:
        text = str(self.terms[0])
        for link, term in zip(self.links, self.terms[1:], strict=True):
            text = link.between(text, term)
        return text


@dataclass(frozen=True, slots=True)
class Without:
    term: Term

    def __str__(self) -> str:
        return f"without {self.term}"


@dataclass(frozen=True, slots=True)
class Both:
    """Joined by `with` or `and`, which differ only in how tightly they bind."""

    parts: tuple["Pattern", ...]

    def __str__(self) -> str:
        text = _grouped(self.parts[0], Both, Either)
        for part in self.parts[1:]:
            text += (" " if isinstance(part, Without) else " and ") + _grouped(part, Both, Either)
        return text


@dataclass(frozen=True, slots=True)
class Either:
    parts: tuple["Pattern", ...]

    def __str__(self) -> str:
        return " or ".join(_grouped(part, Either) for part in self.parts)


Pattern: TypeAlias = Chain | Without | Both | Either


@dataclass(frozen=True, slots=True)
class Query:
    pattern: Pattern | None
    where: Description | None = None

    def __str__(self) -> str:
        return f"{self.pattern or ''}{f' where {self.where}' if self.where else ''}".strip()


def _grouped(node: object, *kinds: type) -> str:
    return f"({node})" if isinstance(node, kinds) else str(node)


def all_of(*parts: Description) -> Description:
    flat = [each for part in parts for each in (part.parts if isinstance(part, AllOf) else [part])]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def any_of(*parts: Description) -> Description:
    flat = [each for part in parts for each in (part.parts if isinstance(part, AnyOf) else [part])]
    return flat[0] if len(flat) == 1 else AnyOf(tuple(flat))


def leaves(description: Description) -> Iterator[Leaf]:
    if isinstance(description, Not):
        yield from leaves(description.part)
    elif isinstance(description, AllOf | AnyOf):
        for part in description.parts:
            yield from leaves(part)
    else:
        yield description


def keywords_in(description: Description) -> list[Name]:
    return [leaf for leaf in leaves(description) if isinstance(leaf, Name)]


def with_leaves(description: Description, change: Callable[[Leaf], Description]) -> Description:
    if isinstance(description, Not):
        return Not(with_leaves(description.part, change))
    if isinstance(description, AllOf | AnyOf):
        return type(description)(tuple(with_leaves(part, change) for part in description.parts))
    return change(description)
