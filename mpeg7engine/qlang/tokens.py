"""Cut query text into the grammar's terminals, refusing a wrong word or value where it stands."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from mpeg7engine import ids
from mpeg7engine.errors import QueryError
from mpeg7engine.ontology.words import ACTIVITY, AMBIGUOUS, BARE, DESCRIPTORS
from mpeg7engine.qlang import lexicon, values
from mpeg7engine.qlang.lexicon import FIELDS, MARKS, RESERVED, TERMINALS, fold, listed, nearest, usual
from mpeg7engine.qlang.syntax import IMAGE

MAX_LENGTH = 10_000  # characters: room for a script that names a hundred videos
MAX_NESTING = 20  # open brackets and parentheses

_SPACE = re.compile(r"[\s\u200b\u200e\u200f\u2060\ufeff]*")
_JOIN = re.compile(r"[\s\u200b-]+")  # between the words of a phrase
_COMPARE = re.compile(r"(?::\s*)?(<=|>=|!=|==|[<>=\u2264\u2265\u2260]|(?:within|before|after)\b)|:", re.I)
_COMPARES = {":": "=", "==": "=", "\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "before": "<", "after": ">"}
_VALUE = re.compile(
    rf"[\d.]+\s+(?:{'|'.join(values.UNITS)})\b|[\d/-]+ \d\d?:[^\s,()\[\]]+|[^\s,()\[\]]+", re.IGNORECASE
)
_AFTER_IDLE_COMMA = ("and", "with", "without", "where", "within", "across")  # "A before B, and ..."
_AND_NOT = (
    "This could mean three things. Write 'A without B' for a shot that lacks B, 'A not B' for one object "
    "that is A and not B, or 'A with [not B]' for a second object."
)


class Reader:
    """Iterate to get tokens. With `keywords`, any other name that is not an alias is refused."""

    def __init__(self, text: str, keywords: Collection[str] | None, start: str) -> None:
        self.text = text
        self.keywords = keywords
        self.start = start  # the grammar's rule: "query" or "description"
        self.known = set(map(fold, keywords or ()))  # and the aliases so far
        self.at = 0
        self.depth = 0
        self.brackets = int(start == "description")
        self.last = ""  # the terminal just given
        self.in_where = False
        self.aliases: list[str] = []
        self.descriptor: str | None = None  # the one named last, while its list of alternatives goes on
        self.labelled = False  # that name still waits for its first word
        self.hedge: Token | None = None
        self.field = self.compare = ""

    def __iter__(self) -> Iterator[Token]:
        if len(self.text) > MAX_LENGTH:
            raise self._error(f"A query can have at most {MAX_LENGTH:,} characters.", MAX_LENGTH)
        while (start := self._skip(self.at)) < len(self.text):
            self.at = start
            for token in self._next():
                if not self.labelled and token.type != "WORD":
                    self.descriptor = None
                self.last = token.type
                yield token

    def _next(self) -> list[Token]:
        character = self.text[self.at]
        if character in MARKS:
            return self._mark(character)
        if self.in_where:
            return self._shot_condition()
        if self.last == "WITHIN":
            return [self._value("SECONDS", "duration")]
        if character in values.QUOTES:
            return [self._quoted("QUOTED")]
        word, end = self._word(self.at)
        if not word:
            hint = " Only a descriptor, such as 'color', takes a colon." if character == ":" else ""
            raise self._error(f"{character!r} has no meaning here.{hint}", self.at)
        if self.last == "LIKE":
            if fold(word) != IMAGE and not (ids.PATTERN.fullmatch(fold(word)) and fold(word)[0] == "o"):
                raise self._error("Expected an object's ID: 'o' and 16 hexadecimal digits.", self.at, end)
            return [self._take("ID", fold(word), end)]
        return self._phrase(word, end)

    def _mark(self, character: str) -> list[Token]:
        self.depth += (character in "([") - (character in ")]")
        self.brackets += (character == "[") - (character == "]")
        if self.depth > MAX_NESTING:
            raise self._error(f"Brackets and parentheses can be nested at most {MAX_NESTING} deep.", self.at)
        token = self._take(MARKS[character], character, self.at + 1)
        idle = character == "," and usual(self._word(self._skip(self.at))[0]) in _AFTER_IDLE_COMMA
        return [] if idle else [token]

    def _phrase(self, word: str, end: int) -> list[Token]:
        phrase = usual(word)
        if join := _JOIN.match(self.text, end):
            second, second_end = self._word(join.end())
            longer = TERMINALS.get(f"{phrase} {usual(second)}")
            if longer:
                phrase, end = f"{phrase} {usual(second)}", second_end
        terminal = TERMINALS.get(phrase)
        if self.last == "AS" and (terminal or phrase in RESERVED):
            raise self._error(f"'{word}' is a word of the language, so it cannot be an alias.", self.at, end)
        if terminal == "WORD" or (self.labelled and terminal not in ("HEDGE", "NOT")):
            return [self._descriptor_word(phrase, end)]
        if terminal == "NOT" and self.last in ("AND", "WITH") and not self.brackets:
            raise self._error(_AND_NOT, self.at, end)
        if terminal is None:
            return [self._name(word, end)]
        if terminal == "_DESCRIPTOR":
            colon = self._skip(end)
            if self.text[colon : colon + 1] not in (":", "="):
                example = f"{phrase}: {DESCRIPTORS[phrase].words[0]}"
                raise self._error(f"Expected a colon after '{phrase}', as in '{example}'.", self.at, end)
            self.descriptor, self.labelled, end = phrase, True, colon + 1
        if terminal == "OR" and self.descriptor and self._more_words(self.descriptor, end):
            terminal, self.labelled = "_ALSO", True
        self.in_where = terminal == "WHERE"
        token = self._take(terminal, phrase, end)
        if terminal == "HEDGE":
            self.hedge = token
        return [token]

    def _more_words(self, descriptor: str, start: int) -> bool:
        word, end = self._word(self._skip(start))
        for optional in ("NOT", "HEDGE"):
            if TERMINALS.get(usual(word)) == optional:
                word, end = self._word(self._skip(end))
        return usual(word) in DESCRIPTORS[descriptor].words

    def _descriptor_word(self, word: str, end: int) -> Token:
        """Its value is `descriptor:word`."""
        named = DESCRIPTORS.get(self.descriptor or "")
        if named and self.labelled and word in named.words:
            descriptor = named.name
        elif named and self.labelled:
            expected = f"Expected {listed(named.words)} after '{named.name}:'.{nearest(word, named.words)}"
            raise self._error(expected, self.at, end)
        elif word in AMBIGUOUS:
            choices = listed(f"'{name}: {word}'" for name in AMBIGUOUS[word])
            raise self._error(f"Which descriptor is meant by '{word}'? Write {choices}.", self.at, end)
        else:
            descriptor, self.descriptor = BARE[word], None
        if self.hedge and self.last == "HEDGE" and not DESCRIPTORS[descriptor].fuzzy:
            reason = f"'{self.hedge}' grades position, speed, size, shape and texture, not {descriptor}."
            raise self._error(reason, self.hedge.start_pos or 0, end)
        self.labelled = False
        return self._take("WORD", f"{descriptor}:{word}", end)

    def _name(self, word: str, end: int) -> Token:
        if usual(word) in RESERVED:
            raise self._error(_stray(usual(word)), self.at, end)
        if self.last == "AS":
            self.aliases.append(word)
            self.known.add(fold(word))
        elif self.keywords is not None and fold(word) not in self.known:
            hint = nearest(word, (*TERMINALS, "across", *self.keywords, *self.aliases))
            hint = hint or " Define it, or put it in double quotes to search by free text."
            raise self._error(f"'{word}' is not a keyword or a word of the language.{hint}", self.at, end)
        return self._take("NAME", word, end)

    def _shot_condition(self) -> list[Token]:
        if self.last == "COMPARE":
            return [self._value("VALUE", "duration" if self.compare == "within" else self.field)]
        if self.last == "FIELD":
            return [self._comparison()]
        word, end = self._word(self.at)
        word = usual(word)
        if word in ("and", "or", "not"):
            return [self._take(word.upper(), word, end)]
        if word in FIELDS:
            following, following_end = self._word(self._skip(end))
            self.field = word
            return [self._take("FIELD", word, following_end if usual(following) == "objects" else end)]
        another = not _COMPARE.match(self.text, self._skip(end))
        if self.last == "OR" and self.compare == "=" and another:  # as in `activity: low or medium`
            return [self._take("FIELD", self.field, self.at), self._take("COMPARE", "=", self.at)]
        if self.last in ("VALUE", "RPAR"):
            hint = " Put a value that has spaces in double quotes." if self.field in ("video", "text") else ""
            raise self._error(f"Expected a comma, 'and', 'or' or the end.{hint}", self.at, end)
        raise self._error(f"Expected {listed(FIELDS)}.{nearest(word, FIELDS)}", self.at, end)

    def _comparison(self) -> Token:
        allowed = compares_of(self.field)
        found = _COMPARE.match(self.text, self.at)
        typed = (found[1] or ":").lower() if found else ""
        self.compare = _COMPARES.get(typed, typed)
        if not found or self.compare not in ("=", *allowed):
            choices = listed(f"'{each}'" for each in allowed)
            raise self._error(f"Expected {choices} after '{self.field}'.", self.at)
        return self._take("COMPARE", self.compare, found.end())

    def _value(self, terminal: str, field: str) -> Token:
        if self.text[self.at] in values.QUOTES:
            token = self._quoted(terminal)
        else:
            found = _VALUE.match(self.text, self.at)
            assert found  # spaces and marks were dealt with before
            token = self._take(terminal, found[0], found.end())
        try:
            return token.update(value=_checked(field, token.value))
        except ValueError as error:
            raise self._error(str(error), token.start_pos or 0, self.at) from None

    def _quoted(self, terminal: str) -> Token:
        """A doubled quotation mark stands for itself, so that backslashes in paths need no escape."""
        closers = values.QUOTES[self.text[self.at]]
        found = re.compile(rf"((?:[^{closers}]|[{closers}]{{2}}|(?<=\w)['\u2019](?=\w))*+)[{closers}]").match(
            self.text, self.at + 1
        )
        if not found:
            raise self._error("This quotation is never closed.", self.at)
        if not found[1].strip():
            raise self._error("Expected some text between the quotation marks.", self.at, found.end())
        return self._take(terminal, re.sub(rf"([{closers}])\1", r"\1", found[1]), found.end())

    def _word(self, start: int) -> tuple[str, int]:
        end = start
        while end < len(self.text) and lexicon.in_name(self.text[end]):
            end += 1
        return self.text[start:end], end

    def _skip(self, start: int) -> int:
        found = _SPACE.match(self.text, start)
        return found.end() if found else start

    def _take(self, terminal: str, value: str, end: int) -> Token:
        start, self.at = self.at, end
        return Token(terminal, value, start_pos=start, end_pos=end)

    def _error(self, reason: str, start: int, end: int = 0) -> QueryError:
        return QueryError(reason, self.text, start, max(1, end - start))


def compares_of(field: str) -> tuple[str, ...]:
    if field in ("video", "text"):
        return (":", "!=")
    return (":", "!=", "<", "<=", ">", ">=", *(["within"] if field in ("recorded", "indexed") else []))


def _checked(field: str, value: str) -> str:
    """A condition's value in the form that is printed back."""
    if field in ("video", "text"):
        return value
    value = value.strip()
    if field == "duration":
        return values.print_seconds(values.read_seconds(value))
    if field == "activity":
        if usual(value) not in ACTIVITY.words:
            raise ValueError(f"Expected {listed(ACTIVITY.words)}.{nearest(value, ACTIVITY.words)}")
        return usual(value)
    if field == "moving":
        if not re.fullmatch(r"\d{1,9}", value):
            raise ValueError("Expected how many moving objects, as a whole number.")
        return str(int(value))
    values.read_period(value)
    return value.upper().replace(" ", "T", 1).replace(" ", "")


def _stray(word: str) -> str:
    """Why a word of the language cannot stand alone here."""
    if word in FIELDS or word in ACTIVITY.words:
        example = f"activity: {word}" if word in ACTIVITY.words else f"{word} ..."
        return f"'{word}' describes a shot. Write it after 'where', as in 'where {example}'."
    return f"Expected {listed(repr(phrase) for phrase in TERMINALS if word in phrase.split())}."
