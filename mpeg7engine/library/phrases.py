"""Free text as a query term. A text is read by the model once, and compared with each object once."""

import hashlib
import unicodedata
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import UsageError
from mpeg7engine.library.folder import Folder
from mpeg7engine.library.vectors import Vectors, current_vectors
from mpeg7engine.ontology.fuzzy import HOLDS
from mpeg7engine.packing import pack
from mpeg7engine.qlang.runs import best_of_runs
from mpeg7engine.rank.remembered import Recent, Remembered
from mpeg7engine.rank.taught import Arrays, in_blocks
from mpeg7engine.semantic.files import ModelError, NotEmbeddedError, model_folder, require_extra
from mpeg7engine.semantic.rivals import family_of
from mpeg7engine.semantic.space import Floats, Space, grades, margins
from mpeg7engine.store import embeddings
from mpeg7engine.table import Rows, Table

if TYPE_CHECKING:
    from mpeg7engine.semantic.model import Model

LONGEST_TEXT = 1000  # characters: several times what a model reads
TEXT_ANCHORS = 20  # a text is compared with an object in the time that this many anchors are


class Phrases(Folder):
    def load_text_model(self) -> bool:
        """Spare the first new text the seconds that loading takes. False when nothing is embedded."""
        if (space := embeddings.space(self._db)) is None:
            return False
        require_extra("Free text")
        model_of(space).texts(["a"])
        return True

    def _vectors(self, table: Table) -> Vectors | None:
        """None while nothing has been embedded."""
        state = table, self._db.mark(embeddings.VECTORS)
        with self._explained():
            return self._held_vectors.get(
                None, partial(current_vectors, self._db, table, self._cache / "vectors"), state
            )

    def _text_membership(self, table: Table, text: str) -> Floats:
        """For every row: at least `HOLDS` where the text matches, and NaN where there is no embedding."""
        vectors, plain = self._vectors(table), _plain(text)
        if vectors is None:
            require_extra(f'The free text "{text}"')
            raise NotEmbeddedError(
                f'The free text "{text}" needs embeddings, and this library has none yet. Run\n  mpeg7 embed'
            )
        if (family := family_of(plain)) is not None:
            graded = grades(vectors.entries["families"][:, family])
        else:
            graded = self._grades(vectors, plain)
        graded = np.append(graded, np.float32(np.nan))
        return _with_keyframes(table, graded.take(vectors.places), graded.take(vectors.keyframes))

    def _grades(self, vectors: Vectors, text: str) -> Floats:
        """For each entry."""

        def score(read: Arrays, rows: Rows) -> Floats:
            return in_blocks(
                lambda part: grades(margins(vectors.entries, read["text"], part)), rows, TEXT_ANCHORS
            )

        file = self._cache / "grades" / f"{_digest(vectors.generation, text)}.npz"
        return self._graded.get(file, partial(Remembered, file)).scores(
            np.arange(len(vectors.entries["row"])),
            lambda: {"text": self._text_vector(vectors.space, text)},
            score,
        )

    def _read_texts(self, space: Space, texts: Iterable[str]) -> None:
        for text in map(_plain, texts):
            if family_of(text) is None:
                self._text_vector(space, text)

    def _text_vector(self, space: Space, text: str) -> Floats:
        file = self._cache / "texts" / _digest(space.identity, text)
        with suppress(OSError, ValueError):
            known = np.frombuffer(file.read_bytes(), "<f4").reshape(space.dimensions)
            if abs(known @ known - 1) < 1e-3:  # else a power cut has left zeros
                return known
        require_extra(f'The free text "{text}"')
        vector: Floats = model_of(space).texts([text])[0]
        with suppress(OSError):  # a full disk costs only speed
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f"{uuid.uuid4().hex}.draft")
            draft.write_bytes(vector.astype("<f4").tobytes())
            draft.replace(file)
        return vector

    def _unembedded_notes(self, table: Table) -> list[str]:
        vectors = self._vectors(table)
        if vectors is None or not (count := len(vectors.lacking)):
            return []
        objects = (
            f"{count:,} of {np.count_nonzero(table.live_objects):,} objects {'are' if count > 1 else 'is'}"
        )
        return [f"{objects} not embedded yet, and free text finds only those that are: run `mpeg7 embed`."]

    @cached_property
    def _held_vectors(self) -> Recent[None, Vectors | None]:
        return Recent()

    @cached_property
    def _graded(self) -> Recent[Path, Remembered]:
        return Recent()


def model_of(space: Space) -> "Model":
    from mpeg7engine.semantic.model import load

    model = load(model_folder(space.source, space.revision))
    if model.identity != space.identity:
        raise ModelError(
            f"{space.source} is no longer the model that embedded this library. `mpeg7 embed --model DIR` "
            "names the folder of that model; `mpeg7 embed --replace` embeds everything again with this one."
        )
    return model


def _with_keyframes(table: Table, objects: Floats, keyframes: Floats) -> Floats:
    """What a whole keyframe shows goes to the one object of its shot that is most like it.

    That finds a scene, and a thing at rest that lies in pieces among the background regions.
    """
    rows = table.objects_in(np.flatnonzero(keyframes >= HOLDS))
    shots = table.objects["shot"][rows].astype(np.intp)
    best = best_of_runs(shots, np.nan_to_num(objects[rows].astype(np.float64), nan=2))  # unknown stays so
    objects[rows[best]] = np.maximum(objects[rows[best]], keyframes[shots[best]])
    return objects


def _plain(text: str) -> str:
    """Without letter case, a pasted text's invisible marks, or an article, which only blurs the meaning."""
    if len(text) > LONGEST_TEXT:
        raise UsageError(f"Free text can have at most {LONGEST_TEXT:,} characters.")
    shown = "".join(each for each in " ".join(text.split()) if each.isprintable())
    words = unicodedata.normalize("NFKC", shown).lower().split()
    plain = " ".join(words[len(words) > 1 and words[0] in ("a", "an", "the") :]).strip(" .,!?")
    if not any(map(str.isalnum, plain)):
        raise UsageError('Free text needs words between its quotes, as in "a red car".')
    return plain


def _digest(*parts: str) -> str:
    return hashlib.sha256(pack(parts)).hexdigest()[:32]
