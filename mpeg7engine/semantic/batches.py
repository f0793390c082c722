"""Run shots' sheets through the model in full batches, and gather one vector for each object."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.semantic.sheets import Sheet
from mpeg7engine.semantic.space import Floats

if TYPE_CHECKING:
    from mpeg7engine.semantic.model import Model

# Of the whole keyframe in an object's vector, beside 1 for the object itself. It steadies a small or blurred
# object; from 0.5 on, the background begins to match what moves in front of it.
SURROUNDINGS = 0.4


def embedded_shots(model: "Model", shots: Iterable[Sequence[Sheet]]) -> Iterator[dict[str, Floats]]:
    """Vectors by the IDs of objects and shots, each as soon as its last sheet is done."""
    waiting: deque[Sheet] = deque()
    views: dict[str, list[Floats]] = {}
    surroundings: dict[str, Floats] = {}

    def run() -> dict[str, Floats]:
        batch = [waiting.popleft() for _ in range(min(model.batch, len(waiting)))]
        pictures, parts = np.stack([each.picture for each in batch]), np.stack([each.parts for each in batch])
        for sheet, vectors in zip(batch, model.regions(pictures, parts), strict=True):
            for owner, vector in zip(sheet.owners, vectors, strict=True):
                views.setdefault(owner, []).append(vector)
            surroundings.update(dict.fromkeys(sheet.around, SURROUNDINGS * vectors[0]))
        unfinished = {owner for each in waiting for owner in each.owners}
        sums = {owner: np.sum(views.pop(owner), axis=0) for owner in list(views) if owner not in unfinished}
        return {owner: _unit(_unit(each) + surroundings.pop(owner, 0)) for owner, each in sums.items()}

    for sheets in shots:
        waiting += sheets
        while len(waiting) >= model.batch:
            yield run()
    if waiting:
        yield run()


def _unit(vector: Floats) -> Floats:
    unit: Floats = vector / np.linalg.norm(vector)
    return unit
