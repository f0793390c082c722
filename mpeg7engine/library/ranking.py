"""Judgements and examples put objects in order. Nothing is trained or scored twice."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from pathlib import Path

import numpy as np

from mpeg7engine import ids
from mpeg7engine.errors import MediaError, UsageError
from mpeg7engine.knowledge import marking, voters
from mpeg7engine.knowledge.votes import Example, Facets, Voter
from mpeg7engine.library.judging import Judging
from mpeg7engine.library.phrases import Phrases
from mpeg7engine.library.vectors import Vectors, points_in
from mpeg7engine.model import VideoObject
from mpeg7engine.packing import pack
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.rank import features, gmm, svm
from mpeg7engine.rank.examples import Examples, examples_of, in_order
from mpeg7engine.rank.points import Points
from mpeg7engine.rank.remembered import Recent, Remembered
from mpeg7engine.rank.taught import METHODS, Scores, Taught
from mpeg7engine.store import catalogue, embeddings
from mpeg7engine.table import Rows, Table

Ranker = Callable[[Rows], Scores]

EMBEDDING_WEIGHT = 0.5  # beside 1 for all descriptors; with more, colour no longer tells apples from tomatoes


@dataclass(frozen=True)
class EmbeddedExamples:
    """The examples that have an embedding by the library's model."""

    vectors: Vectors
    examples: Examples
    points: Points


@dataclass(frozen=True)
class Lesson:
    """Examples, and their rows in one table: -1 for those that it lacks."""

    examples: Examples
    rows: Rows
    embedded: EmbeddedExamples | None = None


class Ranking(Phrases, Judging):
    def _taught(self, table: Table, keyword: str, user: str | None, method: str) -> Taught | None:
        """None while no judgement counts for this user."""
        lesson = self._keyword_lesson(table, keyword, user)
        return self._learnt(table, lesson, method) if lesson else None

    def _like(self, table: Table, example: str | Path | bytes, method: str) -> Taught:
        """By one example: an object's ID, a picture's path, or a picture."""
        positive = Example(self._example_object(example)[0], Facets.of("relevant"))
        return self._learnt(table, self._lesson(table, [positive], []), method)

    def _keyword_lesson(self, table: Table, keyword: str, user: str | None) -> Lesson | None:
        def read() -> Lesson | None:
            training = self._training(keyword, user)
            return self._lesson(table, training.positives, training.negatives) if training else None

        state = (
            table.generation,
            table.revision,
            self._judgement_revision(keyword),
            self._db.mark(embeddings.VECTORS),
        )
        return self._lessons.get((fold(keyword), voters.voter(user)), read, state)

    def _lesson(self, table: Table, positives: Sequence[Example], negatives: Sequence[Example]) -> Lesson:
        rows = self._object_rows(table, [each.object.id for each in in_order(positives, negatives)])
        examples, vectors = examples_of(positives, negatives, (table.objects, rows)), self._vectors(table)
        if vectors is None:
            return Lesson(examples, rows)
        return Lesson(examples, rows, _embedded(vectors, in_order(positives, negatives), examples, rows))

    def _learnt(self, table: Table, lesson: Lesson, method: str) -> Taught:
        """The SVM reads embeddings too. An object without one is scored as in a library without any."""
        if method not in METHODS:
            raise UsageError(f"The method is {' or '.join(METHODS)}, not {method!r}.")
        examples, held = lesson.examples, lesson.rows >= 0
        ranker = self._ranker(table, examples, method)
        if method == "svm" and (embedded := lesson.embedded):
            key = embedded.vectors.generation + hashlib.sha256(embedded.points.values.tobytes()).hexdigest()
            extra = svm.Extra(key, EMBEDDING_WEIGHT, embedded.points, embedded.vectors.points)
            ranker = partial(
                _either, embedded.vectors, self._ranker(table, embedded.examples, method, extra), ranker
            )
        return Taught(lesson.rows[held & examples.relevant], lesson.rows[held & ~examples.relevant], ranker)

    def _ranker(
        self, table: Table, examples: Examples, method: str, extra: svm.Extra | None = None
    ) -> Ranker:
        if method == "gmm":
            train, score = partial(gmm.train, examples), partial(gmm.score, table.objects)
        else:
            train, score = partial(svm.train, examples, extra), partial(svm.score, table.objects, extra=extra)
        content = (
            features.VERSION,
            table.generation,
            method,
            examples.digest,
            extra and (extra.key, extra.weight),
        )
        file = self._cache / "scores" / f"{hashlib.sha256(pack(content)).hexdigest()[:32]}.npz"
        return partial(self._rankers.get(file, partial(Remembered, file)).scores, train=train, score=score)

    def _example_object(self, example: str | Path | bytes) -> tuple[VideoObject, bytes | None]:
        """Its description, and a picture's thumbnail. Text is always an ID, so that it never opens a file."""
        if not isinstance(example, str):
            return _pictured(example)
        (object_id,) = marking.object_ids(example) or [example]
        if described := catalogue.video_object(self._db, object_id):
            return described, None
        raise self._unknown("object", object_id)

    @cached_property
    def _lessons(self) -> Recent[tuple[str, Voter], Lesson | None]:
        return Recent()

    @cached_property
    def _rankers(self) -> Recent[Path, Remembered]:
        return Recent()


def _embedded(
    vectors: Vectors, judged: Sequence[Example], examples: Examples, rows: Rows
) -> EmbeddedExamples | None:
    """None unless at least half of each sign have one: the few would teach less than all do without."""
    space, held = vectors.space, rows >= 0
    held[held] = vectors.places[rows[held]] >= 0
    kept = [None if own else space.vector_in(each.embedding) for each, own in zip(judged, held, strict=True)]
    brought = np.array([each is not None for each in kept], bool)
    known = held | brought
    if any(2 * known[sign].sum() < sign.sum() for sign in (examples.relevant, ~examples.relevant)):
        return None
    own = vectors.points(rows[held])
    other = points_in(
        space.columns(np.array([v for v in kept if v is not None]).reshape(-1, space.dimensions))
    )
    order = np.argsort(np.concatenate([np.flatnonzero(held), np.flatnonzero(brought)]))
    points = Points(np.vstack([own.values, other.values]), np.vstack([own.norms, other.norms]), own.widths)
    some = Examples(
        tuple(compress(examples.ids, known)),
        {name: column[known] for name, column in examples.columns.items()},
        examples.relevant[known],
        examples.marks[known],
    )
    return EmbeddedExamples(vectors, some, points[order])


def _either(vectors: Vectors, embedded: Ranker, plain: Ranker, rows: Rows) -> Scores:
    known = vectors.places.take(rows) >= 0
    if known.all():
        return embedded(rows)
    scores = np.empty(len(rows), np.float32)
    scores[known], scores[~known] = embedded(rows[known]), plain(rows[~known])
    return scores


def _pictured(picture: Path | bytes) -> tuple[VideoObject, bytes | None]:
    """Under the ID that indexing the same picture gives it."""
    from mpeg7engine.extract.decode.still import read_still
    from mpeg7engine.extract.describe import describe_still

    name = "The picture" if isinstance(picture, bytes) else picture
    try:
        pixels = read_still(picture)
    except MediaError as error:
        raise MediaError(f"{name} cannot be an example: {error}.") from error
    if isinstance(picture, bytes):
        described = describe_still("v" + hashlib.sha256(picture).hexdigest()[: ids.DIGITS], pixels)
    else:
        described = describe_still(ids.video_id(picture), pixels)
    if not described.shot.objects:
        raise MediaError(f"{name} cannot be an example: it is wholly transparent.")
    return described.shot.objects[0], described.pictures.objects[0].thumbnail if described.pictures else None
