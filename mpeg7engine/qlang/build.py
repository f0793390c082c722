"""Build the syntax tree while the parser reduces: one method for each rule of the grammar."""

from typing import Any

from lark import Token, Transformer, v_args

from mpeg7engine.ontology.words import BARE
from mpeg7engine.qlang import syntax
from mpeg7engine.qlang.syntax import Both, Chain, Description, Either, Link, Pattern, Relation, Term, Without
from mpeg7engine.qlang.values import read_seconds


class MisbuiltError(Exception):
    """Text that the grammar admits and that has no meaning. The parser adds the place."""


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def query(self, pattern: Pattern | None, where: Description | None) -> syntax.Query:
        return syntax.Query(pattern, where)

    def either(self, *parts: Pattern) -> Pattern:
        """Alternatives that are single objects make one term, which can then stand in a relation."""
        terms = [part.terms[0] for part in parts if isinstance(part, Chain) and not part.links]
        if len(terms) == len(parts) and not any(term.alias for term in terms):
            return Chain((Term(syntax.any_of(*(term.description for term in terms))),))
        return Either(
            tuple(x for part in parts for x in (part.parts if isinstance(part, Either) else [part]))
        )

    def both(self, *parts: Pattern) -> Pattern:
        return Both(tuple(x for part in parts for x in (part.parts if isinstance(part, Both) else [part])))

    company = both

    def absent(self, pattern: Pattern) -> Without:
        term = _single(pattern, "'without' takes one object.")
        if term.alias:
            raise MisbuiltError("'without' adds no object, so there is none to give an alias.")
        return Without(term)

    def chain(self, first: Pattern, *rest: tuple[Link, Pattern]) -> Chain:
        reason = "A relation needs one object on each side. To relate an object twice, name it with 'as'."
        terms = tuple(_single(each, reason) for each in (first, *(pattern for _, pattern in rest)))
        return Chain(terms, tuple(link for link, _ in rest))

    def link(self, first: Relation, other: Pattern, *tail: Relation | float | Token) -> tuple[Link, Pattern]:
        bounds = [each for each in tail if isinstance(each, float)]
        relations = (first, *(each for each in tail if isinstance(each, Relation)))
        return Link(
            relations, any(isinstance(each, Token) for each in tail), min(bounds, default=None)
        ), other

    def relation(self, *tokens: Token | None) -> Relation:
        return Relation(str(tokens[-1]), str(tokens[0]) if len(tokens) > 1 and tokens[0] else None)

    def within(self, seconds: Token) -> float:
        return read_seconds(seconds)

    def term(self, *children: Any) -> Pattern:
        *parts, alias = children
        if len(parts) == 1 and isinstance(parts[0], Pattern) and alias is None:
            return parts[0]
        return Chain((Term(syntax.all_of(*map(_described, parts)), alias and self.keyword(alias)),))

    def description(self, *parts: Description) -> Description:
        return syntax.all_of(*parts)

    traits = conditions = checks = description

    def options(self, *parts: Description) -> Description:
        return syntax.any_of(*parts)

    choices = options

    def negated(self, part: Description | Pattern) -> Description:
        described = _described(part)
        return described.part if isinstance(described, syntax.Not) else syntax.Not(described)

    negated_check = negated

    def word(self, hedge: Token | None, token: Token) -> syntax.Word:
        descriptor, word = token.split(":")
        return syntax.Word(descriptor, word, hedge and hedge.value, BARE.get(word) == descriptor)

    def keyword(self, name: Token) -> syntax.Name:
        return syntax.Name(str(name), (name.start_pos or 0, len(name)))

    def anything(self, _token: Token) -> syntax.Anything:
        return syntax.Anything()

    def like(self, example: Token) -> syntax.Like:
        return syntax.Like(str(example), (example.start_pos or 0, len(example)))

    def phrase(self, text: Token) -> syntax.Phrase:
        return syntax.Phrase(" ".join(text.split()))

    def condition(self, field: Token, compare: Token, value: Token) -> syntax.Condition:
        return syntax.Condition(str(field), str(compare), str(value))


def _single(pattern: Pattern, reason: str) -> Term:
    if not isinstance(pattern, Chain) or pattern.links:
        raise MisbuiltError(reason)
    return pattern.terms[0]


def _described(part: Description | Pattern) -> Description:
    if not isinstance(part, Pattern):
        return part
    term = _single(part, "Words, 'not' and 'as' apply to one object, and these parentheses hold several.")
    if term.alias:
        raise MisbuiltError("Write the alias last, outside the parentheses.")
    return term.description
