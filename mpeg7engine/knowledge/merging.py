"""Which of a file's keywords a library takes, and under what names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from mpeg7engine.errors import DocumentError, UsageError
from mpeg7engine.knowledge.records import Clash
from mpeg7engine.knowledge.statements import Knowledge
from mpeg7engine.knowledge.votes import Keyword
from mpeg7engine.qlang.keywords import check_definition, named_in, read_definition, renamed
from mpeg7engine.qlang.lexicon import fold


@dataclass(frozen=True)
class Merge:
    keys: dict[str, str]  # for each folded name of the file, the library's
    added: dict[str, Keyword] = field(default_factory=dict)
    redefined: dict[str, Keyword] = field(default_factory=dict)
    clashes: list[Clash] = field(default_factory=list)


def merge_keywords(
    ours: Mapping[str, Keyword], judged: Collection[str], successors: Mapping[str, str], file: Knowledge
) -> Merge:
    """`judged` are our keywords that have votes; `successors` gives the present name for a former one."""
    theirs, keys = _under_our_names(file.keywords, ours, successors)
    voted = {keys[vote.keyword] for vote in file.votes if vote.verdict != "withdrawn"}
    wanted, in_use = voted | _used(theirs), {*judged, *_used(ours)}
    merge = Merge(keys)
    for key, keyword in sorted(theirs.items()):
        held = ours.get(key)
        if keyword.starter and key not in wanted:  # it says nothing that its library was taught
            continue
        if held is None:
            merge.added[key] = keyword
        elif _meaning(held) == _meaning(keyword):
            continue
        elif held.starter and not keyword.starter and key not in in_use:
            merge.redefined[key] = replace(keyword, name=held.name)
        else:
            merge.clashes.append(Clash(held.name, held.definition, keyword.definition))
    taken = merge.added | merge.redefined
    everything = {**ours, **taken}
    for keyword in taken.values():
        _check(keyword, everything)
    return merge


def _under_our_names(
    theirs: Mapping[str, Keyword], ours: Mapping[str, Keyword], successors: Mapping[str, str]
) -> tuple[dict[str, Keyword], dict[str, str]]:
    names: dict[str, str] = {}
    claimed = set(theirs)
    for key in sorted(theirs.keys() & successors.keys() - ours.keys()):
        if fold(successors[key]) not in claimed:
            names[key] = successors[key]
            claimed.add(fold(successors[key]))
    found = {}
    for key, keyword in theirs.items():
        name, definition = names.get(key, keyword.name), keyword.definition
        for former in sorted(_named(keyword) & names.keys()):
            definition = renamed(definition, former, names[former])
        found[fold(name)] = Keyword(name, definition, keyword.starter)
    return found, {key: fold(names.get(key, key)) for key in theirs}


def _named(keyword: Keyword) -> set[str]:
    try:
        return named_in(keyword.definition)
    except UsageError as error:
        raise _unusable(keyword, error) from None


def _used(keywords: Mapping[str, Keyword]) -> set[str]:
    return {key for each in keywords.values() for key in _named(each)}


def _meaning(keyword: Keyword) -> str:
    return fold(str(read_definition(keyword.definition)))


def _check(keyword: Keyword, keywords: Mapping[str, Keyword]) -> None:
    """Among only the keywords that it depends on, so that a large file does not take quadratic time."""
    needed: dict[str, str] = {}
    waiting = _named(keyword)
    while waiting:
        if (key := waiting.pop()) in keywords and key not in needed:
            needed[key] = keywords[key].definition
            waiting |= _named(keywords[key])
    try:
        check_definition(keyword.name, keyword.definition, needed)
    except UsageError as error:
        raise _unusable(keyword, error) from None


def _unusable(keyword: Keyword, error: UsageError) -> DocumentError:
    return DocumentError(f"Its definition of {keyword.name} cannot be used. {error}")
