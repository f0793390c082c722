"""Giving each object an embedding, so that free text can find it."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import MediaError, NotFoundError, UsageError
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.judging import Judging
from mpeg7engine.library.phrases import Phrases, model_of
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.semantic.files import DEFAULT_MODEL, ModelError, model_folder, require_extra
from mpeg7engine.semantic.rivals import RIVALS, shipped
from mpeg7engine.semantic.space import Floats, Space, axes_of, compact
from mpeg7engine.store import catalogue, embeddings

if TYPE_CHECKING:
    from mpeg7engine.semantic.model import Model
    from mpeg7engine.semantic.sheets import Layout, Sheet

STORE_EVERY = 3.0  # seconds: the most work that an interruption loses, beyond the shot in hand
FRAME_SIDE = 1920  # pixels: the smallest crop of such a frame nearly fills the model's picture


@dataclass(frozen=True, slots=True)
class Embedded:
    """What a run of `embed` did. The counts are of objects."""

    model: str
    runs_on: str | None  # the device and number type; None when there was nothing to do
    embedded: int = 0
    already: int = 0
    from_thumbnails: int = 0  # moving objects among `embedded` whose media could not be read
    unseen: int = 0  # imported objects that no picture shows, which stay without an embedding


class Embedding(Phrases, Judging):
    def embed(
        self,
        model: PathLike | None = None,
        *,
        replace: bool = False,
        progress: Callable[[float, float], None] = lambda done, total: None,
    ) -> Embedded:
        """Embed each object that has no embedding yet. What is done stays, also after an interruption.

        `model` is a SigLIP model's folder or name on Hugging Face; by default the one that the library has
        used. A library never mixes two: `replace` embeds everything again. `progress` hears of objects.
        """
        require_extra("Embedding")
        with self._db.writing():  # a read-only library is refused before any work
            held = embeddings.space(self._db)
        space = held if held and model is None and not replace else self._adopt(held, model, replace)
        table = self._table()
        vectors = self._vectors(table)
        assert vectors
        total, counts = len(vectors.lacking), Counter[str]()
        report = partial(Embedded, space.source, already=int(np.count_nonzero(table.live_objects)) - total)
        if not total:
            return report(None)
        from mpeg7engine.semantic.batches import embedded_shots
        from mpeg7engine.semantic.sheets import Layout

        progress(0, total)
        loaded, shots = model_of(space), table.shots["id"][np.unique(table.objects["shot"][vectors.lacking])]
        layout = Layout(loaded.side, loaded.grid)
        sheets = (self._sheets(each.decode(), layout, counts) for each in shots)
        ready: dict[str, Floats] = {}
        stored, seen = time.monotonic(), 0
        try:
            for found in embedded_shots(loaded, sheets):
                ready |= found
                seen += sum(each.startswith("o") for each in found)
                progress(min(total, seen + counts["unseen"]), total)
                if time.monotonic() - stored > STORE_EVERY:
                    counts["embedded"] += self._store_vectors(space, ready)
                    ready, stored = {}, time.monotonic()
        finally:
            counts["embedded"] += self._store_vectors(space, ready)
        self._vectors(self._table())
        return report(loaded.runs_on, **counts)

    def _adopt(self, held: Space | None, model: PathLike | None, replacing: bool) -> Space:
        """The same weights under another name or in another folder are the same model."""
        from mpeg7engine.semantic.model import load

        source = _source(model) if model is not None else held.source if held else DEFAULT_MODEL
        folder = model_folder(source)
        loaded, revision = load(folder), None if Path(source).is_absolute() else folder.name
        if held and held.identity == loaded.identity and not replacing:
            space = replace(held, source=source, revision=revision)
        else:
            space = _new_space(loaded, source, revision)
        with self._db.writing():
            now = embeddings.space(self._db)
            if now and now.identity == space.identity and not replacing:
                embeddings.describe(self._db, replace(now, source=source, revision=revision))
            elif replacing or not embeddings.last(self._db):
                embeddings.start(self._db, space)
            else:
                raise UsageError(
                    f"This library was embedded with {now and now.source}, and {source} is another model. "
                    "`mpeg7 embed --replace` with it embeds everything again."
                )
        return space

    def _sheets(self, shot_id: str, layout: "Layout", counts: Counter[str]) -> list["Sheet"]:
        """Of the objects that still lack a vector: the shot may have left, or another program been here."""
        from mpeg7engine.extract.decode.grab import pictures_at
        from mpeg7engine.semantic.sheets import sheets_of

        with self._db.reading():
            shot, kept = catalogue.shot(self._db, shot_id), catalogue.shot_pictures(self._db, shot_id)
            objects = shot.objects if shot else ()
            done = embeddings.vectors(self._db, [each.id for each in objects])
        if not shot or not (wanted := {each.id: each for each in objects if each.id not in done}):
            return []

        def frames(times: Sequence[float]) -> Iterator[np.ndarray]:
            return pictures_at(self._media(shot_id), times, FRAME_SIDE)

        described = DescribedShot(shot, kept)
        try:
            sheets = list(sheets_of(described, layout, frames))
        except (NotFoundError, MediaError):
            sheets = list(sheets_of(described, layout, None))
            counts["from_thumbnails"] += sum(each.kind == "moving" for each in wanted.values()) if kept else 0
        counts["unseen"] += len(wanted.keys() - {owner for each in sheets for owner in each.owners})
        return [each for each in sheets if each.around or wanted.keys() & each.owners]

    def _store_vectors(self, space: Space, vectors: dict[str, Floats]) -> int:
        if not vectors:
            return 0
        packed = {object_id: each.astype("<f2").tobytes() for object_id, each in vectors.items()}
        with self._db.writing():
            if embeddings.identity(self._db) != space.identity:
                raise ModelError(
                    "Another program has given the library another model. Run `mpeg7 embed` again."
                )
            stored = embeddings.put(self._db, packed)
            self._embed_snapshots(embeddings.for_judgements(self._db, list(packed)))
        return stored


def _source(model: PathLike) -> str:
    """What is written like a path is one, so that a mistyped folder is not looked for on the network."""
    name = os.fspath(model)
    if not name.strip():
        raise UsageError("Give the model's folder, or its name on Hugging Face.")
    like_name = isinstance(model, str) and name.count("/") == 1 and name[0].isalnum() and name[-1] != "/"
    return name if like_name and not full_path(name).exists() else str(full_path(name))


def _new_space(model: "Model", source: str, revision: str | None) -> Space:
    rivals = shipped(model.identity) or compact(model.texts(RIVALS)).tobytes()
    dimensions = len(rivals) // len(RIVALS)
    return Space(
        model.identity, source, revision, model.scale, dimensions, RIVALS, rivals, axes_of(rivals, dimensions)
    )
