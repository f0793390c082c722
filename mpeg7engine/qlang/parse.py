"""Text to syntax tree, or a `QueryError` that says what was expected and where."""

import unicodedata
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from mpeg7engine.errors import QueryError, UsageError
from mpeg7engine.qlang.build import Builder, MisbuiltError
from mpeg7engine.qlang.lexicon import MARKS, RESERVED, SPELLED, fold, in_name, listed, usual
from mpeg7engine.qlang.syntax import Description, Query
from mpeg7engine.qlang.tokens import Reader

__all__ = ["check_name", "fold", "parse_description", "parse_query"]

MAX_NAME = 100  # characters in a keyword

# What an error calls each terminal, in the order in which it lists them.
_CALLED = {
    "NAME": "a keyword",
    "WORD": "a word such as 'red' or 'fast'",
    "TEMPORAL": "a relation",
    "SPATIAL": listed(map(repr, SPELLED["SPATIAL"])),
    "ID": "an object's ID",
    "SECONDS": "a length of time such as 2s",
    "FIELD": "a condition such as 'duration > 3s'",
    "COMPARE": "':' or a comparison such as '>'",
    "VALUE": "a value",
    **{
        name: f"'{SPELLED[name][0]}'"
        for name in ("WITHIN", "ACROSS", "WITH", "WITHOUT", "AND", "OR", "WHERE")
    },
    **{name: f"'{mark}'" for mark, name in MARKS.items() if mark not in "(["},
    "$END": "the end",
}


def parse_query(text: str, keywords: Collection[str] | None = None) -> Query:
    """With `keywords`, a name that is neither among them nor an alias is an error too."""
    query: Query = _parse("query", text, keywords)
    if query == Query(None):
        raise QueryError("The query is empty. Expected a keyword, a word such as 'red', or 'where'.", text, 0)
    return query


def parse_description(text: str, keywords: Collection[str] | None = None) -> Description:
    """What stands inside brackets."""
    description: Description = _parse("description", text, keywords)
    return description


def check_name(name: str) -> str:
    """The name as a keyword keeps it, if a query could use it."""
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= MAX_NAME:
        raise UsageError(f"A keyword has 1 to {MAX_NAME} characters.")
    if not all(map(in_name, name)) or not any(map(str.isalnum, name)):
        raise UsageError(f"{name!r} cannot be a keyword: use letters, digits and underscores, as in RedCar.")
    if usual(name) in RESERVED:
        raise UsageError(f"{name!r} is a word of the query language, so it cannot be a keyword.")
    return name


def accepted_after(reader: Reader) -> set[str]:
    """The terminals that may follow the reader's tokens."""
    return set(_fed(reader).accepts())


def _fed(reader: Reader) -> Any:
    parser = _grammar().parse_interactive(start=reader.start)
    for token in reader:
        _feed(parser, token, reader)
    return parser


def _parse(start: str, text: str, keywords: Collection[str] | None) -> Any:
    if not isinstance(text, str):
        raise UsageError(f"A {start} is text, not {type(text).__name__}.")
    reader = Reader(text, keywords, start)
    end = len(text.rstrip())
    return _feed(_fed(reader), Token("$END", "", start_pos=end, end_pos=end), reader)


def _feed(parser: Any, token: Token, reader: Reader) -> Any:
    before = parser.copy(deepcopy_values=False)  # a refused token may first cause reductions
    start, end = token.start_pos or 0, token.end_pos or 0
    try:
        return parser.feed_token(token)
    except UnexpectedToken:
        raise QueryError(
            _unexpected(token, before.accepts(), reader), reader.text, start, end - start
        ) from None
    except MisbuiltError as error:
        raise QueryError(str(error), reader.text, max(0, len(reader.text[:start].rstrip()) - 1)) from None


def _unexpected(token: Token, accepted: set[str], reader: Reader) -> str:
    if accepted == {"NAME"}:
        return "Expected an alias after 'as'."
    hint = ""
    if token.type == "COMMA" and "AS" in accepted:
        hint = " Commas between words need brackets, as in [red, fast]."
    elif token.type == "WORD" and "WORD" not in accepted and "SPATIAL" in accepted:
        meant = f"{token.split(':')[1]} of"
        hint = f" Did you mean '{meant}'?" if meant in SPELLED["SPATIAL"] else ""
    if "$END" in accepted or accepted & {"RPAR", "RSQB"}:  # the term is whole: more words are no news
        accepted = accepted - {"NAME", "WORD"}
    if "TEMPORAL" in accepted:
        accepted = accepted - {"SPATIAL"}
    expected = [called for name, called in _CALLED.items() if name in accepted]
    found = (
        "the query ends"
        if token.type == "$END"
        else f"found {reader.text[token.start_pos : token.end_pos]!r}"
    )
    return f"Expected {listed(expected)}, but {found}.{hint}"


class _NoLexer(Lexer):
    """`Reader` makes the tokens, so Lark need not compile patterns."""

    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, *_state: Any) -> Any:
        return iter(())


@cache
def _grammar() -> Lark:
    grammar = files("mpeg7engine.grammar").joinpath("query.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_NoLexer, start=["query", "description"], transformer=Builder())
