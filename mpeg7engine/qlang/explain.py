"""Why a query found what it did: what survives each step, and why one hit matched."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mpeg7engine.qlang import links
from mpeg7engine.qlang.answer import Evaluation
from mpeg7engine.qlang.conditions import shots_where
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.matching import Matcher
from mpeg7engine.qlang.plan import Pair, Plan
from mpeg7engine.qlang.relations import SPATIAL, Flags
from mpeg7engine.qlang.syntax import AllOf, Anything, Description, Like, Link, Name, Term
from mpeg7engine.table import Rows


@dataclass(frozen=True, slots=True)
class Step:
    condition: str
    objects: int | None  # how many still match the term; None for a step that is about shots
    shots: int  # how many are left after this step and all before it
    alternative: int = 0  # from 1 where `or` gives several ways to match; each starts again after `where`


@dataclass(frozen=True, slots=True)
class Explanation:
    query: str  # as it was understood
    steps: tuple[Step, ...]
    emptied_by: tuple[
        str, ...
    ]  # with no hits: the condition that removed the last shots, for each alternative


def explain(
    evaluation: Evaluation, query: str, plans: Sequence[Plan], where: Description | None
) -> Explanation:
    table = evaluation.table
    shots = table.live_shots
    steps = [Step("the library", _count(table.live_objects), _count(shots))]
    for condition in _parts(where) if where else ():
        shots = shots & shots_where(table, condition).certain
        steps.append(Step(f"where {condition}", None, _count(shots)))
    ways = [
        [replace(step, alternative=number * (len(plans) > 1)) for step in _steps(evaluation, plan, shots)]
        for number, plan in enumerate(plans, 1)
    ]
    emptying = [next((step.condition for step in (*steps, *way) if not step.shots), None) for way in ways]
    culprits = dict.fromkeys(each for each in emptying if each and all(emptying) and steps[0].shots)
    return Explanation(query, (*steps, *(step for way in ways for step in way)), tuple(culprits))


def _steps(evaluation: Evaluation, plan: Plan, shots: Flags) -> Iterator[Step]:
    """Each step adds one condition. Across shots a term's object may lie outside the hit's shot."""
    left = shots
    for index, term in enumerate(plan.terms):
        matching, name = evaluation.objects_in(left, plan.across), plan.label(index)
        for condition in dict.fromkeys(_conditions(evaluation.matcher, term)):
            matching = matching & evaluation.matcher.truth(condition).certain
            holding = evaluation.shots_with(matching)
            left = left & (evaluation.whole_videos(holding) if plan.across else holding)
            label = name if name in (str(condition), f"[{condition}]") else f"{name}: {condition}"
            yield Step(label, _count(matching), _count(left))
    if len(plan.terms) > 1 and not plan.across:
        distinct = evaluation.matching(Plan(plan.terms), left)
        if _count(distinct) < _count(left):
            yield Step("a different object for each term", None, _count(distinct))
        left = distinct
    # A link that says nothing yet still says which objects may lie in other shots.
    pairs = [replace(pair, link=Link((), pair.link.across)) for pair in plan.pairs]
    for number, pair in enumerate(plan.pairs):
        growing = [
            replace(pair.link, relations=pair.link.relations[: n + 1], within=None)
            for n in range(len(pair.link.relations))
        ]
        for link in dict.fromkeys([*growing, pair.link]):
            pairs[number] = replace(pair, link=link)
            left = evaluation.matching(Plan(plan.terms, tuple(pairs)), left)
            yield Step(link.between(plan.label(pair.first), plan.label(pair.second)), None, _count(left))
    for number, absent in enumerate(plan.absent, 1):
        left = evaluation.matching(replace(plan, absent=plan.absent[:number]), left)
        yield Step(f"without {Term(absent)}", None, _count(left))


def _conditions(matcher: Matcher, term: Description) -> Iterator[Description]:
    """A keyword is taken apart unless it has marks, which apply to it whole."""
    for part in _parts(term):
        untaught = isinstance(part, Name) and not matcher.taught(fold(part.name))
        yield from _parts(matcher.definition(fold(str(part)))) if untaught else [part]


def reasons(matcher: Matcher, plan: Plan, objects: Rows) -> list[str]:
    """Why one hit matched: a line for each term, link and `without`."""
    ids = [each.decode() for each in matcher.table.objects["id"][objects]]
    lines = [
        f"{plan.label(index)} is {ids[index]}: {_graded(matcher, term, objects[index : index + 1])}"
        for index, term in enumerate(plan.terms)
    ]
    for pair in plan.pairs:
        asked = pair.link.between(plan.label(pair.first), plan.label(pair.second))
        lines.append(f"{asked}: {_facts(matcher, pair, objects)}")
    return lines + [f"no other object is {Term(absent)}" for absent in plan.absent]


def _graded(matcher: Matcher, description: Description, row: Rows) -> str:
    said = []
    for part in _parts(description):
        taught = matcher.taught(fold(part.name)) if isinstance(part, Name) else None
        if taught and row[0] in taught.confirmed:
            said.append(f"confirmed as {part}")
        elif isinstance(part, Name):
            inner = _parts(matcher.definition(fold(part.name)))
            said += [f"{each} {matcher.membership(each, row)[0]:.2f}" for each in inner if each != Anything()]
            said += [f"scored {taught.scores(row)[0]:.2f} by the judgements of {part}"] if taught else []
        elif isinstance(part, Like):
            said.append(f"scored {matcher.score(part, row)[0]:.2f} by the example")
        else:
            said.append(f"{part} {matcher.membership(part, row)[0]:.2f}")
    return ", ".join(said) or "any"


def _facts(matcher: Matcher, pair: Pair, objects: Rows) -> str:
    rows = objects[[pair.first, pair.second]]
    both = links.Taken(matcher.table.objects, rows)
    facts = []
    if any(each.name not in SPATIAL or each.moments for each in pair.link.relations):
        spans = zip(both["start"], both["end"], strict=True)
        facts.append("seen " + " and ".join(f"{start:.2f}-{end:.2f} s" for start, end in spans))
    if pair.link.within is not None:
        facts.append(f"{max(0, links.gap(matcher.table, pair.link, rows[:1], rows[1:])[0]):.2f} s apart")
    if any(each.name in SPATIAL for each in pair.link.relations):
        places = zip(both["x"], both["y"], strict=True)
        facts.append("on average at " + " and ".join(f"({x:.2f}, {y:.2f})" for x, y in places))
    return "; ".join(facts)


def _parts(description: Description) -> tuple[Description, ...]:
    return description.parts if isinstance(description, AllOf) else (description,)


def _count(flags: Flags) -> int:
    return int(np.count_nonzero(flags))
