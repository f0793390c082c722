"""What may be typed next, as the parser itself says."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mpeg7engine.errors import QueryError
from mpeg7engine.ontology.words import ACTIVITY, BARE, DESCRIPTORS
from mpeg7engine.qlang.lexicon import FIELDS, SPELLED, fold, in_name
from mpeg7engine.qlang.parse import accepted_after
from mpeg7engine.qlang.tokens import MAX_LENGTH, Reader, compares_of


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    kind: str  # keyword, alias, word, descriptor, relation, condition or syntax
    start: int  # it replaces the query from here to the cursor


def complete(
    text: str, cursor: int, keywords: Collection[str], description: bool = False
) -> list[Completion]:
    """Nothing when the text before the cursor is already wrong."""
    text = text[: min(max(0, cursor), MAX_LENGTH + 1)]
    start = _word_start(text, len(text))
    found: dict[str, Completion] = {}
    for first in dict.fromkeys([_word_start(text, len(text[:start].rstrip())), start]):  # "left o", then "o"
        if text[first : first + 1].isspace():
            continue
        typed = " ".join(fold(text[first:] + "|").split())[:-1]
        reader = Reader(text[:first], keywords, "description" if description else "query")
        try:
            accepted = accepted_after(reader)
        except QueryError:
            continue
        for choice, kind in _choices(accepted, reader, keywords):
            if fold(choice).startswith(typed):
                found.setdefault(choice, Completion(choice, kind, first))
    return list(found.values())


def _word_start(text: str, end: int) -> int:
    while end and in_name(text[end - 1]):
        end -= 1
    return end


def _choices(accepted: set[str], reader: Reader, keywords: Collection[str]) -> Iterator[tuple[str, str]]:
    """After a whole term, what joins terms comes first."""
    named = DESCRIPTORS[reader.descriptor] if reader.labelled and reader.descriptor else None
    words = (
        named.words
        if named
        else [w for w in sorted(BARE) if reader.last != "HEDGE" or DESCRIPTORS[BARE[w]].fuzzy]
    )
    names = (
        []
        if reader.last == "AS"
        else [(a, "alias") for a in reader.aliases] + [(k, "keyword") for k in sorted(keywords)]
    )
    offers = {
        **{
            name: [(each, "relation") for each in SPELLED[name]]
            for name in ("TEMPORAL", "SPATIAL", "MOMENTS")
        },
        **{name: [(SPELLED[name][0], "syntax")] for name in ("WITHIN", "ACROSS", "WITH", "AND", "OR", "AS")},
        "NAME": names,
        "WORD": [(word, "word") for word in words],
        "HEDGE": [(each, "syntax") for each in SPELLED["HEDGE"] if not named or named.fuzzy],
        "_DESCRIPTOR": [(f"{name}:", "descriptor") for name in DESCRIPTORS],
        "FIELD": [(name, "condition") for name in FIELDS],
        "COMPARE": [(each, "syntax") for each in compares_of(reader.field)],
        "VALUE": [(word, "word") for word in ACTIVITY.words if reader.field == "activity"],
        **{name: [(SPELLED[name][0], "syntax")] for name in ("WITHOUT", "WHERE", "NOT", "ANY", "LIKE")},
    }
    for terminal, choices in offers.items():
        if terminal in accepted:
            yield from choices
