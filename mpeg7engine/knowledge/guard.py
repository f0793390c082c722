"""Refuses SPARQL that would change the library or reach outside it.

A second parser could read a query differently from the one that runs it, so Oxigraph's own decides. It is
shown a copy in which a word is misspelt everywhere, in a way that the query does not already contain. That
renames variables, prefixes and text consistently, and breaks only a real keyword: the copy parses exactly
when the query is sound and has no such clause. The copy runs on an empty store, and can call no service.
"""

import re
import string
from collections.abc import Mapping

from pyoxigraph import Store

from mpeg7engine.errors import QueryError, UsageError

_ESCAPE = re.compile(r"\\u00([0-7][0-9a-fA-F])|\\U000000([0-7][0-9a-fA-F])")
_SERVICE = re.compile(r"service(\s+silent)?", re.IGNORECASE)
_UPDATE = re.compile(
    r"(?:\s|#[^\r\n]*+|(?:prefix[^:<]*+:|base)\s*+<[^>]*+>)*+"
    r"(insert|delete|load|clear|create|drop|copy|move|add|with)\b",
    re.IGNORECASE,
)


def check_query(query: str, prefixes: Mapping[str, str]) -> None:
    """Raise unless this is a sound query that reads only the store it is run on."""
    # SPARQL lets a parser expand escapes before it looks for keywords.
    expanded = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), query)
    if len(_SERVICE.findall(expanded)) != len(_SERVICE.findall(query)):
        raise UsageError("SERVICE is refused, also when it is spelled with escapes.")
    local = _misspelt(query, "service")
    if _parses(_misspelt(local, "from"), prefixes):
        return
    try:
        _parse(local, prefixes)
    except SyntaxError as error:
        # What follows only chooses the message.
        if local != query and _parses(_SERVICE.sub("GRAPH", query), prefixes):
            raise UsageError("SERVICE is refused: a query stays inside the library.") from None
        if update := _UPDATE.match(query):
            raise UsageError(f"{update[1].upper()} is refused: SPARQL only reads the library.") from None
        raise _unreadable(query, str(error)) from None
    raise UsageError("FROM is refused: the default graph holds everything, and there is no other.")


def _misspelt(query: str, word: str) -> str:
    """The query with another letter in the word's second place, in the same case."""
    lowered = query.lower()
    for letter in string.ascii_lowercase[::-1]:
        if letter != word[1] and word[0] + letter + word[2:] not in lowered:
            break
    else:
        raise UsageError(f"The query holds every misspelling of {word.upper()}, so it cannot be checked.")
    return re.sub(
        rf"(?<={word[0]}){word[1]}(?={word[2:]})",
        lambda found: letter if found[0].islower() else letter.upper(),
        query,
        flags=re.IGNORECASE | re.ASCII,
    )


def _parse(query: str, prefixes: Mapping[str, str]) -> None:
    try:
        Store().query(query, prefixes=dict(prefixes))
    except RuntimeError:  # it parsed; the real run reports what cannot be evaluated
        return


def _parses(query: str, prefixes: Mapping[str, str]) -> bool:
    try:
        _parse(query, prefixes)
    except SyntaxError:
        return False
    return True


def _unreadable(query: str, message: str) -> UsageError:
    place = re.match(r"error at (\d+):(\d+): (.*)", message, re.DOTALL)
    if not place:
        return UsageError(f"This is not SPARQL 1.1: {message[:200]}")
    line, column = int(place[1]), int(place[2])
    text = query.split("\n")[line - 1]
    # The parser lists what its furthest attempt lacked, which mostly misleads. Its own remarks do not.
    remarks = re.findall(r"[A-Z][a-z]+(?: [A-Za-z*]{1,20}){2,}|IRI parsing failed", place[3])
    reason = remarks[0] if remarks else "This is not SPARQL 1.1"
    return QueryError(f"{reason}: look at or just before line {line}, column {column}.", text, column - 1)
