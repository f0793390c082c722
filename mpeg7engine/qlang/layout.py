"""A plan's links laid out as trees, which gives the order in which its terms are searched."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, product

from mpeg7engine.errors import UsageError
from mpeg7engine.qlang.plan import MAX_PLANS, Plan
from mpeg7engine.qlang.syntax import Link

FORWARD = ("before", "meets", "appears before")  # these put the second object in no earlier shot
BACKWARD = ("after", "met by", "appears after")


@dataclass(frozen=True, slots=True)
class Side:
    """A link, as one of its two terms sees it."""

    link: Link
    first: bool  # this term stands before the relation
    other: int  # the other term's index

    @property
    def later(self) -> bool:
        """The other object lies in no earlier shot."""
        return any(each.name in (FORWARD if self.first else BACKWARD) for each in self.link.relations)

    @property
    def earlier(self) -> bool:
        return self.turned(self.other).later

    def turned(self, term: int) -> "Side":
        """As the other term sees the link to `term`."""
        return Side(self.link, not self.first, term)


Order = list[tuple[int, list[Side]]]  # terms with their sides to earlier ones, the parent's first


def search_orders(plan: Plan) -> list[Order]:
    """A tree's root lies in the hit's shot. Across shots, each root that may come earliest is tried."""
    sides: list[list[Side]] = [[] for _ in plan.terms]
    for pair in sorted(plan.pairs, key=lambda pair: pair.link.across):
        sides[pair.first].append(Side(pair.link, True, pair.second))
        sides[pair.second].append(Side(pair.link, False, pair.first))

    def reached(root: int, follow: Callable[[Side], bool] = lambda side: True) -> list[int]:
        terms = [root]
        for term in terms:
            terms += dict.fromkeys(s.other for s in sides[term] if follow(s) and s.other not in terms)
        return terms

    def roots(group: list[int]) -> list[int]:
        """One for each set of terms that share a shot, unless one set is sure to come first."""
        heads = [t for t in sorted(group) if t == min(reached(t, lambda side: not side.link.across))]
        sure = [t for t in heads if len(reached(t, lambda s: s.later or not s.link.across)) == len(group)]
        return sure[:1] or heads

    groups = [reached(term) for term in range(len(sides)) if term == min(reached(term))]
    choices = list(islice(product(*map(roots, sorted(groups, key=len, reverse=True))), MAX_PLANS + 1))
    if len(choices) > MAX_PLANS:
        raise UsageError("This query says 'across shots' too often without saying which object comes first.")
    orders = [[term for root in choice for term in reached(root)] for choice in choices]
    return [
        [(t, [s for s in sides[t] if s.other in order[:i]]) for i, t in enumerate(order)] for order in orders
    ]
