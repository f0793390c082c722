"""The first paper's figure 9: precision and recall at random, after pruning, one round, and nine users.

Users see and judge only some groups of each class, and the ranking is scored on the other groups, so neither
a mark nor related footage counts as a find. A clip is relevant, or not, with all its objects.
It draws docs/images/teaching.png.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.figures import Figure
from benchmarks.judges import RECALLS, Labelled, curve, labelled, precisions
from mpeg7engine.ontology.words import telling

PLOT = Path(__file__).parents[1] / "docs" / "images" / "teaching.png"
SETS = {"objects": "ETH-80 objects", "clips": "UCF-11 clips"}
STEPS = ("random", "pruning alone", "one round", "nine earlier users")
SEEDS = 10  # a class
SEEN = 0.6  # share of a class's groups that users see
PAGE, AGAIN = 15, 5  # marks of one user; how many of them are on objects that others have judged
USERS, SLIPS = 9, 0.1
PASSING = {"left", "right", "leftward", "rightward", "upward", "downward"}  # no class is known by these
RECALL = 0.9  # of the files that a user has seen: what the user's description of a class must keep

Flags = NDArray[np.bool_]


def run() -> Iterator[Figure]:
    curves = {}
    for name, title in SETS.items():
        with labelled(name) as held:
            trials = [
                list(_trial(held, each, seed)) for each in np.unique(held.classes) for seed in range(SEEDS)
            ]
        before = None
        for step, rankings in zip(STEPS, zip(*trials, strict=True), strict=True):
            found = float(np.mean([precisions(each).mean() for each in rankings]))
            curves[title, step] = np.mean([curve(each) for each in rankings], axis=0)
            yield Figure(f"{title}, mAP: {step}", found, at_least=before)
            before = round(found, 3)
    _draw(curves)


def _trial(held: Labelled, wanted: str, seed: int) -> Iterator[Flags]:
    """For each step, whether each unseen file is relevant, in the order of the results."""
    library, keyword = held.library, f"{wanted}_{seed}"
    random = np.random.default_rng([seed, *wanted.encode()])
    relevant, seen = held.classes == wanted, _seen(held, random)
    unseen = random.permutation(np.unique(held.videos[~seen])).tolist()

    def ranking(found: list[str]) -> Flags:
        """What pruning left out follows at random."""
        files = [each for each in dict.fromkeys([*found, *unseen]) if each in set_of_unseen]
        return np.isin(files, held.videos[relevant])

    def judge(places: NDArray[np.intp], user: str, slips: float) -> None:
        marks = relevant[places] ^ (random.random(len(places)) < slips)
        library.feedback(keyword, held.ids(places[marks]), held.ids(places[~marks]), user)

    set_of_unseen = set(unseen)
    yield ranking([])
    library.define(keyword, _description(held, relevant, seen))
    yield ranking([hit.video for hit in library.query(keyword)])

    first = _first_page(_offered(held, keyword, seen, "asker"), relevant, random)
    judge(first, "asker", 0)
    yield ranking([hit.video for hit in library.query(keyword, user="asker")])

    library.feedback(keyword, withdraw=held.ids(first), user="asker")
    judged = first[:0]
    for user in (f"user{number}" for number in range(USERS)):
        offered = _offered(held, keyword, seen, user)
        again = random.permutation(judged)[:AGAIN]
        new = offered[~np.isin(offered, judged)][: PAGE - len(again)] if len(judged) else first
        judge(np.append(again, new), user, SLIPS)
        judged = np.append(judged, new)
    yield ranking([hit.video for hit in library.query(keyword, user="newcomer")])


def _seen(held: Labelled, random: np.random.Generator) -> Flags:
    groups = [
        random.permutation(np.unique(held.groups[held.classes == each])) for each in np.unique(held.classes)
    ]
    return np.isin(held.groups, np.concatenate([each[: round(SEEN * len(each))] for each in groups]))


def _description(held: Labelled, relevant: Flags, seen: Flags) -> str:
    """Of the words that keep most of the relevant files seen, the one that keeps fewest others."""
    kept: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for file in np.unique(held.videos[seen]):
        places = np.flatnonzero(held.videos == file)
        kept[relevant[places[0]]].update(
            {word for each in places for word in telling(held.objects[each].words)}
        )
    enough = RECALL * len(np.unique(held.videos[seen & relevant]))
    fitting = [word for word, files in kept[True].items() if files >= enough and word not in PASSING]
    return min(sorted(fitting), key=kept[False].__getitem__, default="any")


def _offered(held: Labelled, keyword: str, seen: Flags, user: str) -> NDArray[np.intp]:
    """The matching objects that users see, best first. Unlike hits, these are several a shot."""
    table = held.library._table()
    rows, scores = held.library._matching(keyword, user)
    if taught := held.library._taught(table, keyword, user, "svm"):
        scores = taught.scores(rows)
    places = held.places(table.objects["id"][rows[np.argsort(-scores, kind="stable")]].astype(str))
    return places[seen[places]]


def _first_page(offered: NDArray[np.intp], relevant: Flags, random: np.random.Generator) -> NDArray[np.intp]:
    """Matching objects at random; the user looks on until the page has two relevant ones."""
    shuffled = random.permutation(offered)
    found = shuffled[relevant[shuffled]][:2]
    return np.append(found, shuffled[~np.isin(shuffled, found)][: PAGE - len(found)])


def _draw(curves: dict[tuple[str, str], NDArray[np.float64]]) -> None:
    from matplotlib.figure import Figure as Plot
    from PIL import Image

    plot = Plot((9, 3.6), dpi=100, layout="constrained")
    for axes, title in zip(plot.subplots(1, len(SETS)), SETS.values(), strict=True):
        for step, style in reversed(list(zip(STEPS, (":", "-.", "--", "-"), strict=True))):
            axes.plot(RECALLS, curves[title, step], style, label=step)
        axes.set(title=title, xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    axes.legend()
    PLOT.parent.mkdir(exist_ok=True)
    plot.savefig(PLOT)
    Image.open(PLOT).convert("RGB").quantize(32).save(PLOT, optimize=True)
