"""How long embedding takes beside the footage's length, and how long a text takes to answer."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.archives import SIZES, scratch_archive
from benchmarks.figures import MPEG7, WORK, CannotRunError, Figure, command, seconds, shared
from benchmarks.semantic import LABELS
from benchmarks.web import Client, served
from mpeg7engine import Library, MissingExtraError
from mpeg7engine.semantic.files import require_extra
from mpeg7engine.store import embeddings

TEXTS = [f'"{each}"' for each in LABELS["absent"][:9]]
NEW_TEXT = 150  # milliseconds: the goal
NOISE = 0.01  # on each number of a real vector, for a large library's


def run() -> Iterator[Figure]:
    try:
        require_extra("This")
    except MissingExtraError as error:
        raise CannotRunError("it needs the extra `semantic`") from error
    footage = {
        "15 clips with a moving camera": sorted(shared("data", "moving-camera").glob("*.mp4"))[::2],
        "an edited news report": [shared("data", "shots", "news.mp4")],
        "a film of quick cuts": [shared("data", "shots", "ngc.mp4")],
    }
    WORK.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=WORK) as folder, Library(folder) as library:
        for name, files in footage.items():
            library.index(files)
            plays = sum(library.show(each).record.duration for each in files)
            took = seconds(partial(command, MPEG7, "embed", "--library", folder))
            beside = f"{took:.1f} s, with loading the model, for {plays:.1f} s"
            yield Figure(f"`mpeg7 embed`, {name}", took / plays, "of playing time", at_most=1, beside=beside)
        yield from _answers(Path(folder), library.counts()["objects"])
        space = embeddings.space(library._db)
        real = embeddings.vectors(library._db, [each.id for each in library.objects()]).values()
    for size in SIZES[1:]:
        with scratch_archive(size) as archive:
            with Library(archive) as library:
                _fill(library, space, np.frombuffer(b"".join(real), "<f2").reshape(len(real), -1))
                took = seconds(partial(library._vectors, library._table()))
                yield Figure(f"{size:,} objects: making the cache of vectors again", took, "s")
            yield from _answers(archive, size)


def _answers(folder: Path, objects: int) -> Iterator[Figure]:
    with served(folder) as (port, token):
        ask = partial(Client(port, token).fetch, "GET /api/query", limit=20)
        ask(q='"a horse"')  # waits for the model
        for name, limit in ("a new text", NEW_TEXT), ("a repeated text", None):
            took = statistics.median(seconds(partial(ask, q=text)) for text in TEXTS)
            yield Figure(f"{objects:,} objects: {name}, in the server", 1000 * took, "ms", at_most=limit)
    query = partial(command, MPEG7, "query", "--library", folder)
    beside = f"`moving`: {seconds(partial(query, 'moving'), 3):.2f} s"
    yield Figure(
        f"{objects:,} objects: a repeated text, `mpeg7 query`",
        seconds(partial(query, '"a horse"'), 3),
        "s",
        beside=beside,
    )


def _fill(library: Library, space: object, real: np.ndarray) -> None:
    """The archives have no pictures, so their objects get real vectors with noise."""
    random = np.random.default_rng(0)
    varied = real[random.integers(len(real), size=1 << 14)] + random.normal(
        0, NOISE, (1 << 14, real.shape[1])
    )
    packed = [each.tobytes() for each in varied.astype("<f2")]
    ids = [*library._table().shots["id"].tolist(), *library._table().objects["id"].tolist()]
    with library._db.writing():
        embeddings.start(library._db, space)
        embeddings.put(library._db, {each.decode(): packed[n % len(packed)] for n, each in enumerate(ids)})
