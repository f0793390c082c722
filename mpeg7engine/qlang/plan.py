"""A syntax tree as plans: each is one way to match, with `or` multiplied out and aliases resolved."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from mpeg7engine.errors import QueryError, UsageError
from mpeg7engine.qlang import syntax
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.syntax import AllOf, Both, Chain, Description, Either, Link, Name, Pattern, Term

MAX_TERMS = 12  # objects in one hit; finding distinct ones can take 2 to this power steps a shot
LABEL = 80  # characters of a term that an explanation repeats on each line
MAX_PLANS = 64  # ways to match that `or` may multiply out to


@dataclass(frozen=True, slots=True)
class Pair:
    first: int  # indices into a plan's terms
    second: int
    link: Link


@dataclass(frozen=True, slots=True)
class Plan:
    terms: tuple[Description, ...] = ()  # a distinct object for each, in the query's order
    pairs: tuple[Pair, ...] = ()
    absent: tuple[Description, ...] = ()  # no other object of the shot matches one of these
    aliases: dict[str, int] = field(default_factory=dict, compare=False)  # folded

    @property
    def across(self) -> bool:
        return any(pair.link.across for pair in self.pairs)

    def label(self, index: int) -> str:
        alias = next((name for name, term in self.aliases.items() if term == index), None)
        text = alias or str(Term(self.terms[index]))
        return text if len(text) <= LABEL else text[: LABEL - 3] + "..."


def plans_of(pattern: Pattern | None, text: str, keywords: Collection[str]) -> list[Plan]:
    """`text` is what the pattern was parsed from, for errors."""
    plans = [Plan()] if pattern is None else list(dict.fromkeys(_extended(Plan(), pattern, text)))
    known = set(map(fold, keywords))
    for name in (
        n for plan in plans for each in (*plan.terms, *plan.absent) for n in syntax.keywords_in(each)
    ):
        if fold(name.name) not in known:
            reason = f"The alias '{name}' must be given earlier, and in every alternative that leads here."
            raise QueryError(reason, text, *name.place)
    return plans


def with_example(plans: list[Plan]) -> list[Plan]:
    """The image orders each plan's first term, unless the query says `like image` itself."""
    example = syntax.Like(syntax.IMAGE)
    if any(example in syntax.leaves(each) for plan in plans for each in (*plan.terms, *plan.absent)):
        return plans
    return [replace(plan, terms=(syntax.all_of(*plan.terms[:1], example), *plan.terms[1:])) for plan in plans]


def _extended(plan: Plan, pattern: Pattern, text: str) -> list[Plan]:
    if isinstance(pattern, Chain):
        plan, last = _with_term(plan, pattern.terms[0], text)
        for link, term in zip(pattern.links, pattern.terms[1:], strict=True):
            plan, index = _with_term(plan, term, text)
            if index == last:
                raise UsageError(
                    f"'{plan.label(index)}' is one object, so it cannot be on both sides of a relation."
                )
            plan, last = replace(plan, pairs=(*plan.pairs, Pair(last, index, link))), index
        return [plan]
    if isinstance(pattern, Either):
        return _few([each for part in pattern.parts for each in _extended(plan, part, text)])
    if isinstance(pattern, Both):
        plans = [plan]
        for part in pattern.parts:
            plans = _few([each for earlier in plans for each in _extended(earlier, part, text)])
        return plans
    _refuse_aliases(plan, pattern.term.description, text)
    return [replace(plan, absent=(*plan.absent, pattern.term.description))]


def _few(plans: list[Plan]) -> list[Plan]:
    if len(plans) > MAX_PLANS:
        raise UsageError(f"A query can have at most {MAX_PLANS} alternatives when 'or' is multiplied out.")
    return plans


def _with_term(plan: Plan, term: Term, text: str) -> tuple[Plan, int]:
    """A term that uses an alias says more about that object; any other is a new object."""
    parts = list(term.description.parts if isinstance(term.description, AllOf) else [term.description])
    used = next((part for part in parts if isinstance(part, Name) and fold(part.name) in plan.aliases), None)
    terms = list(plan.terms)
    if used:
        parts.remove(used)
        index = plan.aliases[fold(used.name)]
        terms[index] = syntax.all_of(terms[index], *parts)
    else:
        index = len(terms)
        terms.append(term.description)
    for part in parts:
        _refuse_aliases(plan, part, text)
    if len(terms) > MAX_TERMS:
        raise UsageError(f"A query can ask for at most {MAX_TERMS} objects at once.")
    if term.alias and fold(term.alias.name) in plan.aliases:
        raise QueryError(f"The alias '{term.alias}' is taken.", text, *term.alias.place)
    aliases = plan.aliases | ({fold(term.alias.name): index} if term.alias else {})
    return replace(plan, terms=tuple(terms), aliases=aliases), index


def _refuse_aliases(plan: Plan, description: Description, text: str) -> None:
    for name in syntax.keywords_in(description):
        if fold(name.name) in plan.aliases:
            reason = (
                f"The alias '{name}' is one object of the hit. It can stand alone or with words, "
                "but not under 'not' or 'without', among alternatives, or beside another alias."
            )
            raise QueryError(reason, text, *name.place)
