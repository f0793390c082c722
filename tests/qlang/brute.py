"""A slow, plain evaluator: every assignment of objects to terms is tried, with None for unknown."""

import math
import random
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from mpeg7engine.model import Track
from mpeg7engine.qlang.relations import MARGIN, NEAR, SPATIAL, TEMPORAL, TOLERANCE
from tests.made import BLUE, RED, TAN, add, shot, thing


def every(values):
    values = list(values)
    return False if False in values else None if None in values else True


def some(values):
    return no(every(map(no, values)))


def no(value):
    return None if value is None else not value


@dataclass(frozen=True, eq=False)
class Seen:
    id: str
    shot: int
    start: float
    end: float
    color: str | None
    kind: str
    track: Track | None

    def box(self, time):
        return [
            float(np.interp(time, self.track.times, side)) for side in zip(*self.track.boxes, strict=True)
        ]


def colored(name):
    return lambda seen: None if seen.color is None else seen.color == name


TERMS = {
    "any": lambda seen: True,
    "moving": lambda seen: seen.kind == "moving",
    "red": colored("red"),
    "blue": colored("blue"),
    "[not red]": lambda seen: no(colored("red")(seen)),
    "(blue or background)": lambda seen: some([colored("blue")(seen), seen.kind == "background"]),
    "[not (red, moving)]": lambda seen: no(every([colored("red")(seen), seen.kind == "moving"])),
}
WHERE = {
    "": lambda each: True,
    "where activity: low": lambda each: each.activity and each.activity.intensity < 3,
    "where not moving > 2": lambda each: (
        sum(o.kind == "moving" for o in each.objects) <= 2 if each.segmented else None
    ),
}
RELATIONS = [*TEMPORAL, *(f"{when}{name}" for when in ("", "always ", "ever ") for name in SPATIAL)]


def fill(library, seed, videos=4, shots=4, most=4):
    """Random shots of 4 s. Gives each video's shots, with their objects as the evaluator sees them."""
    chance, films = random.Random(seed), []
    for number in range(videos):
        made, colors = [], []
        for start in range(0, 4 * shots, 4):
            colors.append(
                chance.choices(["red", "blue", "tan", None], [4, 3, 1, 1], k=chance.randint(0, most))
            )
            things = [_thing(chance, start, color) for color in colors[-1]]
            segmented = bool(things) or chance.random() < 0.5
            intensity = chance.choice([None, 1, 2, 2, 4])
            made.append(shot(*things, start=start, end=start + 4, intensity=intensity, segmented=segmented))
        films.append(
            [
                (
                    each,
                    [
                        Seen(o.id, n, float(o.start), float(o.end), c, o.kind, o.track)
                        for o, c in zip(each.objects, colors[n], strict=True)
                    ],
                )
                for n, each in enumerate(add(library, *made, name=f"{number}.mp4"))
            ]
        )
    return films


def _thing(chance, offset, color):
    start, end = (offset + each for each in sorted(chance.sample([0, 0.04, 1, 1.96, 2, 3, 4], 2)))
    size = chance.choice([(0.1, 0.1), (0.13, 0.07), (0.5, 0.5)])
    at, to = ((chance.uniform(0.25, 0.75), chance.uniform(0.25, 0.75)) for _ in range(2))
    unplaced = {"track": None, "local": None} if chance.random() < 0.07 else {}
    rgb = {"red": RED, "blue": BLUE, "tan": TAN, None: None}[color]
    kind = chance.choice(["moving", "moving", "background"])
    return thing(
        rgb, round(start, 2), round(end, 2), at, to, size, kind, area=round(chance.random(), 4), **unplaced
    )


def allen(a, b):
    tolerance = min(TOLERANCE, (a.end - a.start) / 4, (b.end - b.start) / 4) + 1e-6
    if a.end < b.start or b.end < a.start:
        return "before" if a.end < b.start else "after"
    if abs(a.end - b.start) <= tolerance or abs(b.end - a.start) <= tolerance:
        return "meets" if a.start < b.start else "met by"
    if abs(a.start - b.start) <= tolerance:
        return "equals" if abs(a.end - b.end) <= tolerance else "starts" if a.end < b.end else "started by"
    if abs(a.end - b.end) <= tolerance:
        return "finishes" if a.start > b.start else "finished by"
    if a.start < b.start:
        return "overlaps" if a.end < b.end else "contains"
    return "during" if a.end < b.end else "overlapped by"


def placed(name, a, b):
    x, y = (a[0] + a[2] - b[0] - b[2]) / 2, (a[1] + a[3] - b[1] - b[3]) / 2
    room = [a[0] - b[0], a[1] - b[1], b[2] - a[2], b[3] - a[3]]
    return {
        "left of": x < -MARGIN,
        "right of": x > MARGIN,
        "above": y < -MARGIN,
        "below": y > MARGIN,
        "near": math.hypot(x, y) < NEAR,
        "inside": min(room) > -MARGIN and sum(room) > MARGIN,
    }[name]


@cache
def related(relation, a, b):
    when, _, name = relation.partition(" ")
    first, last = max(a.start, b.start), min(a.end, b.end)
    if relation == "while" or (when in ("always", "ever") and first >= last):
        return first < last
    if when == "appears":
        lead = b.start - a.start if name == "before" else a.start - b.start
        return lead > min(TOLERANCE, (a.end - a.start) / 4, (b.end - b.start) / 4) + 1e-6
    if relation in ("before", "after") and a.shot != b.shot:
        return (a.shot < b.shot) == (relation == "before")
    if relation in TEMPORAL:
        return allen(a, b) == relation
    if not (a.track and b.track):
        return None
    if relation in SPATIAL:
        return placed(relation, a.box((a.start + a.end) / 2), b.box((b.start + b.end) / 2))
    moments = (placed(name, a.box(t), b.box(t)) for t in np.linspace(first, last, 150))
    return all(moments) if when == "always" else any(moments)


@dataclass(frozen=True)
class Asked:
    terms: list[str]
    links: list[tuple[int, int, list[str], bool, int | None]]  # two terms, relations, across, within
    absent: list[str]
    where: str

    def __str__(self):
        clauses = [f"{term} as t{n}" for n, term in enumerate(self.terms)]
        for a, b, relations, across, within in self.links:
            bounds = " across shots" * across + ("" if within is None else f" within {within}s")
            clauses.append(", ".join([f"t{a} {relations[0]} t{b}", *relations[1:]]) + bounds)
        return " ".join([" and ".join(clauses), *(f"without {each}" for each in self.absent), self.where])

    def truth(self, film, number, chosen):
        """Whether these objects make a hit for this shot."""
        each, seen = film[number]
        groups = [{n} for n in range(len(chosen))]
        for a, b, _, across, _ in self.links:
            if not across and chosen[a].shot != chosen[b].shot:
                return False
            groups = [groups[a] | groups[b] if group & {a, b} else group for group in groups]
        if any(min(chosen[n].shot for n in group) != number for group in groups):
            return False
        values = [
            WHERE[self.where](each),
            *(TERMS[term](o) for term, o in zip(self.terms, chosen, strict=True)),
        ]
        values += [no(TERMS[term](o)) for term in self.absent for o in seen if o not in chosen]
        values += [None] * (bool(self.absent) and not each.segmented)
        for a, b, relations, _, within in self.links if False not in values else ():
            values += [related(relation, chosen[a], chosen[b]) for relation in relations]
            gap = max(chosen[a].start, chosen[b].start) - min(chosen[a].end, chosen[b].end)
            if any(relation.startswith("appears") for relation in relations):
                gap = abs(chosen[a].start - chosen[b].start)
            values.append(within is None or gap <= within + 1e-6)
        return every(values)

    def answer(self, films):
        """Each matching shot's valid assignments, and how many shots cannot be judged."""
        hits, unjudged = {}, 0
        for film in films:
            for number, (each, seen) in enumerate(film):
                if any(link[3] for link in self.links):
                    seen = [o for _, later in film[number:] for o in later]
                truths = {c: self.truth(film, number, c) for c in permutations(seen, len(self.terms))}
                if valid := [tuple(o.id for o in chosen) for chosen, truth in truths.items() if truth]:
                    hits[each.id] = valid
                elif None in truths.values() or (not each.segmented and WHERE[self.where](each) is not False):
                    unjudged += 1
        return hits, unjudged
