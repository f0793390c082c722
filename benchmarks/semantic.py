"""How well free text finds objects, and how well its threshold prunes. The first run embeds for ten minutes.

The threshold was set on the moving-camera clips, on the items numbered 1 and 2 of each ETH-80 class, and on
one list of absent things. The other items, the UCF-11 clips and the second list had no part in it. How
much of a keyframe goes into its objects was chosen on both sets of clips.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.figures import WORK, CannotRunError, Figure, shared
from benchmarks.judges import precisions
from mpeg7engine import Hits, Library, MissingExtraError
from mpeg7engine.library.phrases import model_of
from mpeg7engine.store import embeddings
from mpeg7engine.store.database import FILE_NAME

LABELS = json.loads(Path(__file__).with_name("semantic_labels.json").read_text("utf-8"))
PAGE = 15

Truths = Mapping[str, set[str]]  # for each text, the paths of the videos that show it

_keywords = (f"Text{number}" for number in count())


def run() -> Iterator[Figure]:
    with embedded("objects") as library:
        yield from _objects(library)
    with embedded("moving-camera") as library:
        yield from _moving_camera(library)
    with embedded("clips") as library:
        yield from _clips(library)


@contextmanager
def embedded(name: str) -> Iterator[Library]:
    """A set is indexed and embedded once; each use gets a copy that nobody has taught."""
    with Library(WORK / f"semantic-{name}") as source, TemporaryDirectory(dir=WORK) as folder:
        source.index([shared("data", name)])
        try:
            source.embed()
        except MissingExtraError as error:
            raise CannotRunError("it needs the extra `semantic`") from error
        source._db.copy_to(Path(folder, FILE_NAME))
        with Library(folder) as library:
            yield library


def _objects(library: Library) -> Iterator[Figure]:
    truths = _by_folder(library, {name.name: [name.name] for name in shared("data", "objects").iterdir()})
    hits = {text: _videos(library.query(f'"{text}"')) for text in truths}
    yield _ranking("ETH-80, from the class name", library, truths, hits, 0.95)
    for name, offered in ("the 15 best hits", False), ("what `page` offers", True):
        taught = {text: _after_a_page(library, text, truths[text], offered) for text in truths}
        yield _ranking(f"ETH-80, after one page of {name}", library, truths, taught, 0.98)
        yield from _pruning(f"ETH-80, after one page of {name}", truths, taught)
    every = {each.path for each in library.videos()}
    tuned = {each for each in every if re.match(r"[a-z]+[12]-", Path(each).name)}
    for name, among in ("items that set the threshold", tuned), ("other items", every - tuned):
        some = {text: [each for each in found if each in among] for text, found in hits.items()}
        yield from _pruning(f"ETH-80, {name}", {text: each & among for text, each in truths.items()}, some)
    yield from _silence("ETH-80", library)


def _after_a_page(library: Library, text: str, truth: set[str], offered: bool) -> list[str]:
    library.define(keyword := next(_keywords), f'"{text}"')
    page = library.page(keyword) if offered else [hit.objects[0] for hit in library.query(keyword, PAGE)]
    library.feedback(
        keyword, *([each.id for each in page if (each.video in truth) == sign] for sign in (True, False))
    )
    return _videos(library.query(keyword))


def _moving_camera(library: Library) -> Iterator[Figure]:
    paths = {Path(each.path).stem: each.path for each in library.videos()}
    truths = {text: {paths[each] for each in clips} for text, clips in LABELS["moving-camera"].items()}
    hits = {text: _videos(library.query(f'"{text}"')) for text in truths}
    name = f"DAVIS, {len(truths)} kinds of thing"
    yield _ranking(name, library, truths, hits, 0.90, _keyframe_search(library, truths))
    moving = {text: _videos(library.query(f'moving "{text}"')) for text in truths}
    yield Figure(f"{name}: mAP of the hits among moving objects alone", _mean_precision(truths, moving))
    yield from _pruning("DAVIS, which set the threshold", truths, hits)
    yield from _silence("DAVIS", library)


def _clips(library: Library) -> Iterator[Figure]:
    classes = {name.name.replace("_", " "): [name.name] for name in shared("data", "clips").iterdir()}
    for name, folders in ("class names", classes), ("things in them", LABELS["things in clips"]):
        truths = _by_folder(library, folders)
        hits = {text: _videos(library.query(f'"{text}"')) for text in truths}
        yield _ranking(f"UCF-11, {name}", library, truths, hits, None, _keyframe_search(library, truths))
        yield from _pruning(f"UCF-11, {name}", truths, hits)
    yield from _silence("UCF-11", library)


def _ranking(
    name: str,
    library: Library,
    truths: Truths,
    hits: Mapping[str, list[str]],
    goal: float | None,
    keyframes: float | None = None,
) -> Figure:
    """What the threshold pruned counts as never found. Without pruning, it follows in the text's order."""
    table = library._table()
    videos = [table.path(each) for each in table.shots["video"][table.objects["shot"]]]
    whole = {}
    for text, found in hits.items():
        order = np.argsort(-library._text_membership(table, text), kind="stable")
        whole[text] = list(dict.fromkeys([*found, *(videos[row] for row in order)]))
    beside = f"without pruning {_mean_precision(truths, whole):.3f}"
    if keyframes is not None:
        beside += f"; whole keyframes, without pruning, {keyframes:.3f}"
    return Figure(f"{name}: mAP of the hits", _mean_precision(truths, hits), at_least=goal, beside=beside)


def _pruning(name: str, truths: Truths, hits: Mapping[str, list[str]]) -> Iterator[Figure]:
    right = sum(len(truths[text].intersection(found)) for text, found in hits.items())
    yield Figure(f"{name}: precision of the hits", right / sum(map(len, hits.values())))
    yield Figure(f"{name}: recall", right / sum(map(len, truths.values())))


def _silence(name: str, library: Library) -> Iterator[Figure]:
    def silent(texts: Sequence[str]) -> tuple[float, list[int]]:
        totals = [library.query(f'"{text}"').total for text in texts]
        return totals.count(0) / len(totals), totals

    (share, totals), (tuned, _) = (
        silent(LABELS["absent"]),
        silent(LABELS["absent, used to set the threshold"]),
    )
    beside = f"{sum(totals)} false hits in all; {tuned:.2f} of the texts that set the threshold"
    yield Figure(f"{name}: no hits for an absent thing", share, f"of {len(totals)} texts", beside=beside)


def _keyframe_search(library: Library, truths: Truths) -> float:
    """The same model on each shot's whole keyframe, by cosine; a video ranks by its best shot."""
    model, shots = model_of(embeddings.space(library._db)), library.shots()
    stored = embeddings.vectors(library._db, [each.id for each in shots])
    shots = [each for each in shots if each.id in stored]
    cosines = (
        model.texts(list(truths)) @ np.array([np.frombuffer(stored[each.id], "<f2") for each in shots]).T
    )
    orders = ([shots[each].video for each in np.argsort(-row)] for row in cosines)
    return _mean_precision(
        truths, {text: list(dict.fromkeys(each)) for text, each in zip(truths, orders, strict=True)}
    )


def _by_folder(library: Library, folders: Mapping[str, Sequence[str]]) -> Truths:
    paths = [each.path for each in library.videos()]
    return {
        text: {each for each in paths if Path(each).parent.name in folders[text]} for text in sorted(folders)
    }


def _videos(hits: Hits) -> list[str]:
    return list(dict.fromkeys(hit.video for hit in hits))


def _mean_precision(truths: Truths, orders: Mapping[str, list[str]]) -> float:
    found = [
        precisions(np.array([each in truth for each in orders[text]], bool)).sum() / len(truth)
        for text, truth in truths.items()
    ]
    return float(np.mean(found))
