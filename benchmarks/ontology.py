"""Colour names against a public survey, and the cost of words in a large library."""

from collections.abc import Iterator

import numpy as np

from benchmarks.figures import CannotRunError, Figure, seconds
from mpeg7engine.ontology.colors import name_colors
from mpeg7engine.ontology.fitting import fit_ranges
from mpeg7engine.ontology.fuzzy import holds, membership
from mpeg7engine.ontology.measures import COLUMNS
from mpeg7engine.ontology.ranges import shipped_ranges
from mpeg7engine.ontology.words import COLORS

OBJECTS = 1_000_000


def survey_agreement() -> tuple[float, int]:
    """On the xkcd survey's names that end in one basic colour and name no other, such as `brick red`."""
    try:
        from matplotlib.colors import XKCD_COLORS, to_rgb
    except ImportError as error:
        raise CannotRunError("the survey's colours come with matplotlib") from error
    names, values = [], []
    for name, value in XKCD_COLORS.items():
        *before, last = name.removeprefix("xkcd:").replace("grey", "gray").split()
        if last in COLORS and not any(color[:4] in word for word in before for color in COLORS):
            names.append(COLORS.index(last))
            values.append(to_rgb(value))
    return float((name_colors(np.array(values)).argmax(axis=1) == names).mean()), len(names)


def run() -> Iterator[Figure]:
    agreement, names = survey_agreement()
    yield Figure(f"Colour names that agree with the xkcd survey, of {names}", agreement)

    random, ranges = np.random.default_rng(0), shipped_ranges()
    columns = {name: random.lognormal(-2, 1, OBJECTS).astype(np.float32) for name in COLUMNS}
    asked = (ranges, columns, None, "speed", "medium")
    yield Figure("Prune 1,000,000 objects by a word", 1000 * seconds(lambda: holds(*asked), 9), "ms")
    yield Figure("Grade 1,000,000 objects by a word", 1000 * seconds(lambda: membership(*asked), 9), "ms")
    yield Figure(
        "Fit the ranges to 1,000,000 objects",
        seconds(lambda: fit_ranges(columns, np.arange(OBJECTS), ranges)),
        "s",
    )
