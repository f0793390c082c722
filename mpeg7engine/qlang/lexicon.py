"""The words of the language by terminal of the grammar, and the names that users may give."""

import difflib
import unicodedata
from collections.abc import Iterable

from mpeg7engine.ontology.words import ACTIVITY, AMBIGUOUS, BARE, DESCRIPTORS, HEDGES, SPELLINGS
from mpeg7engine.qlang.relations import SPATIAL, TEMPORAL

FIELDS = ("activity", "duration", "moving", "video", "recorded", "indexed", "text")

SPELLED: dict[str, tuple[str, ...]] = {
    "WORD": (*sorted(BARE), *AMBIGUOUS),
    "HEDGE": HEDGES,
    "_DESCRIPTOR": tuple(DESCRIPTORS),
    "TEMPORAL": TEMPORAL,
    "SPATIAL": SPATIAL,
    "MOMENTS": ("always", "ever"),
    "ACROSS": ("across shots",),
    **{each.upper(): (each,) for each in ("any", "like", "not", "as", "within", "with", "without")},
    **{each.upper(): (each,) for each in ("and", "or", "where")},
}
TERMINALS = {phrase: terminal for terminal, phrases in SPELLED.items() for phrase in phrases}
MARKS = {"(": "LPAR", ")": "RPAR", "[": "LSQB", "]": "RSQB", ",": "COMMA"}

# `x` and `y` are words only before a descriptor's name and a colon, so they can serve as aliases.
RESERVED = frozenset(
    word for phrase in (*TERMINALS, *FIELDS, *ACTIVITY.words, *SPELLINGS) for word in phrase.split()
) - {"x", "y"}

CLOSE = 0.7  # difflib's ratio above which a word is worth suggesting: one slip in four letters


def fold(name: str) -> str:
    """The same for names that differ only in letter case or in how their accents are encoded."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def usual(word: str) -> str:
    """A word of the language in the spelling that the ontology uses."""
    return SPELLINGS.get(fold(word), fold(word))


def in_name(character: str) -> bool:
    """Many scripts need combining marks and joiners to spell a word."""
    return character.isalnum() or character in "_\u200c\u200d" or unicodedata.category(character)[0] == "M"


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the closest choice, or nothing."""
    folded = {fold(choice): choice for choice in choices}
    word = fold(word)
    swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
    found = [each for each in swaps if each in folded] or difflib.get_close_matches(word, folded, 1, CLOSE)
    return f" Did you mean '{folded[found[0]]}'?" if found else ""


def listed(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
