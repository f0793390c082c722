"""How long a round of feedback takes, from the first paper's 6,584 objects to a million."""

import statistics
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.svm import SVC

from benchmarks.archives import LARGEST, scratch_archive
from benchmarks.figures import MPEG7, Figure, command, seconds
from mpeg7engine import Library
from mpeg7engine.rank import svm
from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.examples import Examples
from mpeg7engine.rank.features import points_of
from mpeg7engine.rank.points import UNIT
from mpeg7engine.table import Columns
from tests.rank.plain import plain_scores

PAGE, PAGES = 15, 3
USERS, PAUSE = 20, 2.0  # seconds that a user spends, on average, between one answer and the next mark
CHUNK = 20_000  # objects given to the float64 rankers at a time


class Teacher:
    """Teaches a keyword with no pruning. What is relevant is what is mostly of one colour."""

    def __init__(self, library: Library, keyword: str, color: str = "green", seed: int = 0) -> None:
        self.library, self.keyword, self.random = library, keyword, np.random.default_rng(seed)
        self.objects = library._table().objects
        self.relevant = self.objects[f"color_{color}"] > 0.5
        self.sides = np.flatnonzero(self.relevant), np.flatnonzero(~self.relevant)
        library.define(keyword, "any")

    def judge(self, marks: int, user: str | None = None) -> None:
        """A third of them relevant, and one at least."""
        sizes = max(1, marks // 3), marks - max(1, marks // 3)
        rows = [self.random.choice(side, size) for side, size in zip(self.sides, sizes, strict=True)]
        self.library.feedback(
            self.keyword, *(self.objects["id"][each].astype(str).tolist() for each in rows), user
        )

    def ask(self, method: str = "svm", user: str | None = None) -> None:
        list(self.library.query(self.keyword, 20, method, user=user))

    def round(self, marks: int = 1, method: str = "svm") -> float:
        """Seconds to train and rank after new marks."""
        self.judge(marks)
        return seconds(lambda: self.ask(method))


def run() -> Iterator[Figure]:
    with scratch_archive(6_584) as folder, Library(folder) as library:
        for method in "svm", "gmm":
            teachers = [Teacher(library, f"{method}{seed}", seed=seed) for seed in range(5)]
            times = [each.round(PAGE, method) for each in teachers for _ in range(PAGES)]
            yield Figure(
                f"One {method} round, 6,584 objects", 1000 * statistics.median(times), "ms", at_most=30
            )
    with scratch_archive(LARGEST // 10) as folder, Library(folder) as library:
        yield from _many_judgements(library)
        yield from _many_users(library)
    with scratch_archive(LARGEST) as folder, Library(folder) as library:
        yield from _large(library)


def _many_judgements(library: Library) -> Iterator[Figure]:
    teacher = Teacher(library, "Much")
    teacher.round(3000)
    took = statistics.median(teacher.round() for _ in range(5))
    yield Figure(f"One round with 3,000 judgements, {LARGEST // 10:,} objects", 1000 * took, "ms")


def _many_users(library: Library) -> Iterator[Figure]:
    """Each teaches a keyword of their own, so no user's round serves another."""

    def work(teacher: Teacher) -> list[float]:
        times = []
        for _ in range(2 * PAGES):
            time.sleep(teacher.random.uniform(0, 2 * PAUSE))
            times.append(teacher.round(PAGE // 2))
        return times

    teachers = [Teacher(library, f"Own{seed}", seed=seed) for seed in range(USERS)]
    with ThreadPoolExecutor(USERS) as pool:
        times = 1000 * np.concatenate(list(pool.map(work, teachers)))
    name = (
        f"A round among {USERS} users who judge every {PAUSE:g} s, {LARGEST // 10:,} objects, 95th percentile"
    )
    yield Figure(
        name, np.percentile(times, 95), "ms", at_most=200, beside=f"median {np.median(times):.0f} ms"
    )


def _large(library: Library) -> Iterator[Figure]:
    size, teacher, other = (
        f"{LARGEST:,} objects",
        Teacher(library, "Grass"),
        Teacher(library, "Water", "blue"),
    )
    other.round(PAGE * PAGES)
    teacher.round(PAGE * PAGES - 3)
    ours = statistics.median(teacher.round() for _ in range(3))
    yield Figure(f"One round with {PAGE * PAGES} marks and no pruning, {size}", 1000 * ours, "ms")

    table = library._table()
    lesson, rows = library._keyword_lesson(table, "Grass", None), np.arange(len(table.live_objects))
    theirs, vectors = _decision_seconds(lesson.examples, table.objects)
    beside = f"{theirs:.1f} s with {vectors} support vectors"
    yield Figure(
        "That round's speed over scikit-learn's `decision_function`",
        theirs / ours,
        "times",
        20,
        beside=beside,
    )

    chunks = np.array_split(rows, -(-len(rows) // CHUNK))
    plain = np.concatenate([plain_scores(lesson.examples, table.objects, each) for each in chunks])
    fast = library._taught(table, "Grass", None, "svm").ranker(rows)
    same = np.intersect1d(*(np.argsort(-each, kind="stable")[:100] for each in (plain, fast)))
    yield Figure("Of its top 100, those in a plain float64 ranker's top 100", len(same), at_least=100)

    text = "Grass before Water, left of"
    list(library.query(text, 20))
    took = seconds(lambda: list(library.query(text, 20)), 5)
    yield Figure(f"Two taught keywords with relations, {size}", 1000 * took, "ms", at_most=150)
    took = seconds(lambda: command(MPEG7, "query", text, "--library", library.path), 3)
    yield Figure("The same as a whole `mpeg7 query` process", took, "s", at_most=2)
    yield Figure(f"A page to judge, {size}", 1000 * seconds(lambda: library.page("Grass"), 3), "ms")
    yield Figure(f"One gmm round with no pruning, {size}", 1000 * teacher.round(method="gmm"), "ms")

    tracemalloc.start()
    teacher.round()
    yield Figure(f"Memory that a round takes, {size}", tracemalloc.get_traced_memory()[1] / 1e6, "MB")
    tracemalloc.stop()


def _decision_seconds(examples: Examples, objects: Columns) -> tuple[float, int]:
    """The same vectors, weights, kernel and cost. Only `decision_function` itself is timed."""
    weights = np.array([each.weight for each in BLOCKS.values()])
    scales = np.sqrt(np.repeat(weights / weights.sum() / UNIT, points_of(objects).widths))
    machine = SVC(C=svm.COST, gamma=svm.GAMMA).fit(examples.columns["features"] * scales, examples.relevant)
    took = 0.0
    for first in range(0, len(objects["features"]), CHUNK):
        took += seconds(
            partial(machine.decision_function, objects["features"][first : first + CHUNK] * scales)
        )
    return took, len(machine.support_)
