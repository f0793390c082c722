"""Three-valued logic on columns: each row is true, false or unknown."""

from collections.abc import Callable
from dataclasses import dataclass

from mpeg7engine.qlang.relations import Flags
from mpeg7engine.qlang.syntax import AllOf, AnyOf, Description, Leaf, Not


@dataclass(frozen=True, slots=True)
class Truth:
    certain: Flags
    possible: Flags  # certain or unknown

    @staticmethod
    def of(holds: Flags, unknown: Flags | None = None) -> "Truth":
        return Truth(holds, holds) if unknown is None else Truth(holds & ~unknown, holds | unknown)

    def __and__(self, other: "Truth") -> "Truth":
        return Truth(self.certain & other.certain, self.possible & other.possible)

    def __or__(self, other: "Truth") -> "Truth":
        return Truth(self.certain | other.certain, self.possible | other.possible)

    def __invert__(self) -> "Truth":
        return Truth(~self.possible, ~self.certain)


def truth_of(description: Description, judge: Callable[[Leaf, bool], Truth], negated: bool = False) -> Truth:
    """`judge` takes a leaf, and whether it stands under a negation."""
    if isinstance(description, Not):
        return ~truth_of(description.part, judge, not negated)
    if not isinstance(description, AllOf | AnyOf):
        return judge(description, negated)
    whole = truth_of(description.parts[0], judge, negated)
    for part in description.parts[1:]:
        each = truth_of(part, judge, negated)
        whole = whole & each if isinstance(description, AllOf) else whole | each
    return whole
