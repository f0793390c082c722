"""What a fit decides: for each fuzzy descriptor, the values at which its words give way to each other."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from mpeg7engine.ontology.words import FUZZY

SHIPPED_FILE = Path(__file__).with_name("shipped_ranges.json")
CLUSTERS = range(2, 8)  # fewer tell nothing apart, and people do not tell more apart
KNOTS = 7
LARGEST = 1e9  # far above any measure, and far enough below float32's limit for curves to be computed
NARROWEST = 1e-9  # between knots, for the same reason


@dataclass(frozen=True, slots=True)
class Fit:
    """Values are in the descriptor's unit."""

    descriptor: str
    objects: int  # how many it was fitted on
    entropy: float  # normalised partition entropy: the least among `CLUSTERS`
    centres: tuple[float, ...]  # of the fuzzy clusters, rising
    # Rising: the low word's extreme and typical value, its border with the middle word, that word's
    # typical value, and the same for the high word in reverse.
    knots: tuple[float, ...]

    def __post_init__(self) -> None:
        if not all(0 <= value <= LARGEST for value in (*self.centres, *self.knots, self.entropy)):
            raise ValueError(f"the values of {self.descriptor} must lie between 0 and {LARGEST:g}")
        if len(self.centres) not in CLUSTERS:
            raise ValueError(f"{self.descriptor} must have {CLUSTERS[0]} to {CLUSTERS[-1]} clusters")
        if len(self.knots) != KNOTS or any(b - a < NARROWEST for a, b in pairwise(self.knots)):
            raise ValueError(f"{self.descriptor} must have {KNOTS} rising knots")
        if not 0 <= self.objects <= LARGEST:
            raise ValueError(f"{self.descriptor} cannot have been fitted on {self.objects} objects")


@dataclass(frozen=True, slots=True)
class Ranges:
    fits: tuple[Fit, ...]  # in the order of `words.FUZZY`

    def __post_init__(self) -> None:
        if tuple(fit.descriptor for fit in self.fits) != FUZZY:
            raise ValueError(f"there must be one fit for each of {', '.join(FUZZY)}")

    def __getitem__(self, descriptor: str) -> Fit:
        return self.fits[FUZZY.index(descriptor)]

    def differences(self, other: "Ranges") -> tuple[str, ...]:
        """The descriptors whose words hold elsewhere under the other ranges."""
        return tuple(name for name in FUZZY if self[name].knots != other[name].knots)


@cache
def shipped_ranges() -> Ranges:
    """Fitted on real footage by `python -m benchmarks.shipped_ranges`."""
    return msgspec.json.decode(SHIPPED_FILE.read_bytes(), type=Ranges)
