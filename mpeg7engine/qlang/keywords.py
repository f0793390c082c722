"""Keywords that name other keywords: what a definition may say, and how it follows a renaming."""

from collections.abc import Mapping
from functools import lru_cache

from mpeg7engine.errors import QueryError, UsageError
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.parse import parse_description
from mpeg7engine.qlang.syntax import IMAGE, Description, Like, keywords_in, leaves

MAX_DEPTH = 8  # keywords defined through one another; with the limit on brackets it bounds recursion


@lru_cache(maxsize=1024)
def read_definition(text: str) -> Description:
    return parse_description(text)


def named_in(text: str) -> set[str]:
    """The folded names of the keywords that a definition uses."""
    return {fold(each.name) for each in keywords_in(read_definition(text))}


def renamed(text: str, old: str, new: str) -> str:
    """The definition as its author wrote it, but for one keyword's name."""
    for each in reversed(keywords_in(read_definition(text))):
        if fold(each.name) == fold(old):
            text = text[: each.place[0]] + new + text[sum(each.place) :]
    return text


def check_definition(name: str, text: str, definitions: Mapping[str, str]) -> None:
    """Refuse what would leave any keyword without a meaning. `definitions` are by folded name."""
    for leaf in leaves(parse_description(text, [*definitions, name])):
        if isinstance(leaf, Like) and leaf.object_id == IMAGE:
            raise QueryError("A definition cannot keep an image.", text, *leaf.place)
    texts = {**definitions, fold(name): text}
    depths: dict[str, int] = {}

    def depth(key: str, through: tuple[str, ...]) -> int:
        if key in through:
            circle = " -> ".join((*through[through.index(key) :], key))
            raise UsageError(f"{name} cannot be defined through itself: {circle}.")
        if key not in depths and len(through) <= MAX_DEPTH:
            used = named_in(texts[key]) & texts.keys()
            depths[key] = 1 + max((depth(each, (*through, key)) for each in sorted(used)), default=0)
        if depths.get(key, MAX_DEPTH + 1) > MAX_DEPTH:
            raise UsageError(f"Keywords can be defined through one another at most {MAX_DEPTH} deep.")
        return depths[key]

    if named_in(text):  # only a definition that uses keywords can close a circle or deepen a chain
        for key in (fold(name), *definitions):
            depth(key, ())
