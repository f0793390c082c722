"""Labelled libraries, the measures of a ranking, and the first paper's own ranker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from benchmarks.figures import WORK, shared
from mpeg7engine import Library
from mpeg7engine.extract.descriptors.haar import histograms
from mpeg7engine.records import ObjectRecord
from mpeg7engine.store.database import FILE_NAME

RECALLS = np.linspace(0.05, 1, 20)


@dataclass(frozen=True)
class Labelled:
    """A library of one reference set, in which a file's folder is its class."""

    library: Library
    objects: list[ObjectRecord]
    videos: NDArray[np.str_]  # these three: one for each object
    classes: NDArray[np.str_]
    groups: NDArray[np.str_]  # views of one thing, or clips of one piece of footage

    def ids(self, places: Sequence[int]) -> list[str]:
        return [self.objects[each].id for each in places]

    def places(self, ids: Sequence[str]) -> NDArray[np.intp]:
        place = {each.id: number for number, each in enumerate(self.objects)}
        return np.array([place[each] for each in ids], np.intp)


@contextmanager
def labelled(name: str) -> Iterator[Labelled]:
    """The set is indexed once; each use gets a copy that nobody has taught."""
    with Library(WORK / f"labelled-{name}") as source, TemporaryDirectory(dir=WORK) as folder:
        source.index([shared("data", name)])
        source._db.copy_to(Path(folder, FILE_NAME))
        with Library(folder) as library:
            objects = library.objects()
            files = [Path(each.video) for each in objects]
            groups = [
                each.stem.partition("-")[0] if name == "objects" else each.stem.rpartition("_")[0]
                for each in files
            ]
            classes = [each.parent.name for each in files]
            yield Labelled(
                library, objects, *map(np.array, ([each.video for each in objects], classes, groups))
            )


def precisions(relevant: NDArray[np.bool_]) -> NDArray[np.float64]:
    """At each relevant place of a whole ranking. Their mean is the average precision."""
    places = np.flatnonzero(relevant)
    return np.arange(1, len(places) + 1) / (places + 1)


def curve(relevant: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The precision at which each of RECALLS is reached."""
    reached = precisions(relevant)
    return reached[np.ceil(RECALLS * len(reached) - 1e-9).astype(int) - 1]


class PaperRanker:
    """An RBF SVM with the constrained similarity measure, on 256 histogram bins and eccentricity.

    The paper gives no parameters. The kernel's width is scikit-learn's default; its default cost does worse.
    """

    def __init__(self, held: Labelled) -> None:
        described = [held.library.description(each.id) for each in held.objects]
        bins = histograms([each.scalable_color.coefficients for each in described])
        self.vectors = np.column_stack([bins, [each.contour_shape.eccentricity for each in described]])
        self.machine = SVC(C=10)

    def order(self, judged: NDArray[np.intp], relevant: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Marks are honoured as in our own ranking: confirmed first, rejected last."""
        decision = self.machine.fit(self.vectors[judged], relevant).decision_function(self.vectors)
        nearest = cdist(self.vectors, self.vectors[judged[relevant]]).min(axis=1)
        scores = np.where(decision > 0, 1 / (1 + nearest), decision)
        scores[judged] = np.where(relevant, np.inf, -np.inf)
        return np.argsort(-scores, kind="stable")
