"""The membership curves of the fuzzy words, as one SVG picture that needs nothing else."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mpeg7engine.ontology.fuzzy import HOLDS, curve_of
from mpeg7engine.ontology.ranges import Fit, Ranges
from mpeg7engine.ontology.words import DESCRIPTORS

ACROSS = 2  # panels in a row
PANEL = (460, 190)  # pixels, like the rest
PLOT = (44, 48, 390, 104)  # left, top, width and height within a panel
INKS = ("#0072b2", "#007a5a", "#c44e00")  # low, middle and high word; apart for colour-blind readers too
SKEWED = 4  # the top of the range over its middle, from which the axis is logarithmic
STEPS = 10  # points from knot to knot, since straight pieces bend on a logarithmic axis


def curves_svg(ranges: Ranges) -> str:
    width, height = ACROSS * PANEL[0], -(-len(ranges.fits) // ACROSS) * PANEL[1]
    panels = (
        f'<g transform="translate({place % ACROSS * PANEL[0]} {place // ACROSS * PANEL[1]})">\n'
        + "\n".join(_panel(ranges, fit))
        + "\n</g>\n"
        for place, fit in enumerate(ranges.fits)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="sans-serif" font-size="12" fill="#333">\n'
        "<title>Membership of each word by measured value</title>\n"
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n{"".join(panels)}</svg>\n'
    )


def _panel(ranges: Ranges, fit: Fit) -> Iterator[str]:
    descriptor, knots = DESCRIPTORS[fit.descriptor], fit.knots
    left, top, width, height = PLOT
    floor = knots[2] / 4 if knots[-1] > SKEWED * knots[3] else None

    def along(value: float) -> float:
        return value if floor is None else float(np.log(value + floor))

    def x(value: float) -> str:
        return f"{left + width * (along(value) - along(knots[0])) / (along(knots[-1]) - along(knots[0])):.1f}"

    def y(membership: float) -> str:
        return f"{top + height * (1 - membership):.1f}"

    scale = "" if floor is None else ", logarithmic"
    yield (
        f'<text x="{left}" y="20"><tspan font-weight="bold" font-size="14">{descriptor.name}</tspan>'
        f'<tspan dx="8">{descriptor.unit}{scale}; {len(fit.centres)} clusters</tspan></text>'
    )
    for level, label in ((0, "0"), (HOLDS, "holds"), (1, "1")):
        dashes = ' stroke-dasharray="4 3"' if level == HOLDS else ""
        yield f'<path d="M{left} {y(level)}h{width}" stroke="#aaa"{dashes}/>'
        yield f'<text x="{left - 5}" y="{y(level)}" dy="4" text-anchor="end">{label}</text>'

    values = np.unique([np.linspace(low, high, STEPS) for low, high in pairwise(knots)])
    for word, ink, at, anchor in zip(
        descriptor.words, INKS, knots[::3], ("start", "middle", "end"), strict=True
    ):
        curve = curve_of(ranges, descriptor.name, word)
        grades = np.interp(values, curve.values, curve.memberships)
        points = " ".join(f"{x(value)},{y(grade)}" for value, grade in zip(values, grades, strict=True))
        yield f'<polyline points="{points}" fill="none" stroke="{ink}" stroke-width="2"/>'
        clear = np.clip(float(x(at)), left + 85, left + width - 85) if anchor == "middle" else x(at)
        yield f'<text x="{clear}" y="{top - 7}" text-anchor="{anchor}" fill="{ink}">{word}</text>'

    labelled = -np.inf
    for knot in knots:
        yield f'<path d="M{x(knot)} {y(0)}v4" stroke="#777"/>'
        if float(x(knot)) - labelled > 44:
            labelled = float(x(knot))
            label = np.format_float_positional(
                knot, precision=2 if knot < 1 else 3, fractional=False, trim="-"
            )
            yield f'<text x="{labelled}" y="{top + height + 18}" text-anchor="middle">{label}</text>'
