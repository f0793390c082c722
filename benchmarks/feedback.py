"""How well marks teach: three pages on cut-out objects, beside the first paper's ranker; and threads."""

from collections.abc import Callable, Iterator
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from benchmarks.figures import Figure
from benchmarks.judges import Labelled, PaperRanker, labelled, precisions
from mpeg7engine import Hits

SEEDS = 5  # a class
MORE_SEEDS = 40  # with 5, the choice of seeds moves mAP by 0.01 or 0.02
PAGE = 15
EXAMPLES = 4  # of each class, in a search of two classes
LOOKALIKES = ({"cow", "dog", "horse"}, {"apple", "tomato"})

Places = NDArray[np.intp]
Ranker = Callable[[Places, NDArray[np.bool_]], Places]  # from all marks so far to an order of all objects

_keywords = (f"Taught{number}" for number in count())


def run() -> Iterator[Figure]:
    with labelled("objects") as held:
        paper = PaperRanker(held)
        for seeds in SEEDS, MORE_SEEDS:
            baseline = three_pages(held, lambda: paper.order, seeds)
            ours = three_pages(held, lambda: _taught(held, "svm"), seeds)
            beside = f"the first paper's ranker: {baseline:.3f}"
            yield Figure(f"ETH-80, mAP after three pages, {seeds} seeds a class", ours, beside=beside)
            yield Figure("Its error, 1 - mAP, over that ranker's", (1 - ours) / (1 - baseline), at_most=0.5)
        yield Figure("ETH-80, mAP with `--method gmm`", three_pages(held, lambda: _taught(held, "gmm")))
        yield Figure("ETH-80, mAP when `page` picks the later pages", _offered_pages(held))
        yield from _threads(held)


def three_pages(held: Labelled, new_ranker: Callable[[], Ranker], seeds: int = SEEDS) -> float:
    """A first page at random, then twice the best 15 that are not yet judged."""
    found = []
    for relevant, judged in _first_pages(held, seeds):
        ranker = new_ranker()
        order = ranker(judged, relevant[judged])
        for _ in range(2):
            judged = np.append(judged, order[~np.isin(order, judged)][:PAGE])
            order = ranker(judged, relevant[judged])
        found.append(precisions(relevant[order]).mean())
    return float(np.mean(found))


def _first_pages(held: Labelled, seeds: int = SEEDS) -> Iterator[tuple[NDArray[np.bool_], Places]]:
    """For each class and seed: what is relevant, and 2 relevant objects with 13 others."""
    for number, name in enumerate(np.unique(held.classes)):
        relevant = held.classes == name
        for seed in range(seeds):
            random = np.random.default_rng([number, seed])
            sides = (relevant, 2), (~relevant, PAGE - 2)
            yield (
                relevant,
                np.concatenate([random.choice(np.flatnonzero(s), n, replace=False) for s, n in sides]),
            )


def _taught(held: Labelled, method: str, keyword: str | None = None) -> Ranker:
    keyword = keyword or next(_keywords)
    held.library.define(keyword, "any")

    def order(judged: Places, relevant: NDArray[np.bool_]) -> Places:
        held.library.feedback(keyword, held.ids(judged[relevant]), held.ids(judged[~relevant]))
        return np.append(_places(held, held.library.query(keyword, method=method)), judged[~relevant])

    return order


def _offered_pages(held: Labelled) -> float:
    found = []
    for relevant, judged in _first_pages(held):
        ranker = _taught(held, "svm", keyword := next(_keywords))
        order = ranker(judged, relevant[judged])
        for _ in range(2):
            judged = np.append(judged, held.places([each.id for each in held.library.page(keyword)]))
            order = ranker(judged, relevant[judged])
        found.append(precisions(relevant[order]).mean())
    return float(np.mean(found))


def _threads(held: Labelled) -> Iterator[Figure]:
    """For every pair of classes, a search that starts from a few examples of both."""
    library, random = held.library, np.random.default_rng(0)
    apart, two, alike, mixed, single = [], [], [], [], []
    for pair in list(combinations(np.unique(held.classes).tolist(), 2)) * 2:
        chosen = [
            random.choice(np.flatnonzero(held.classes == each), EXAMPLES, replace=False) for each in pair
        ]
        examples, name = np.concatenate(chosen), next(_keywords)
        threads = library.start_search(name, held.ids(examples)).threads
        holds = [held.classes[held.places(each.examples)] for each in threads]
        apart.append(all(len(set(each)) == 1 for each in holds))
        two.append(apart[-1] and len(threads) == 2)
        alike.append(any(set(pair) <= each for each in LOOKALIKES))
        together = _places(held, library.search_results(name))
        for wanted in pair:
            best = max(range(len(threads)), key=lambda place: (holds[place] == wanted).sum())
            library.follow_thread(name, threads[best].number)
            for found, order in (mixed, together), (single, _places(held, library.search_results(name))):
                found.append(precisions(held.classes[order[~np.isin(order, examples)]] == wanted).mean())
    unlike = ~np.array(alike)
    for name, shares in ("no thread mixes them", apart), ("exactly those two threads", two):
        beside = (
            f"{np.mean(shares, where=unlike):.2f} without the pairs of cow, dog, horse and of apple, tomato"
        )
        yield Figure(f"Examples of two classes: {name}", float(np.mean(shares)), "of searches", beside=beside)
    beside = f"all examples together: {np.mean(mixed):.3f}"
    yield Figure(
        "One class's thread, mAP", float(np.mean(single)), at_least=round(np.mean(mixed), 3), beside=beside
    )


def _places(held: Labelled, hits: Hits) -> Places:
    return held.places([hit.objects[0].id for hit in hits])
