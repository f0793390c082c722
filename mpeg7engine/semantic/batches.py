"""Run shots' sheets through the model in full batches, and gather one vector for each object."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.semantic.sheets import Sheet
from mpeg7engine.semantic.space import Floats

if TYPE_CHECKING:
    from mpeg7engine.semantic.model import Model


def embedded_shots(model: "Model", shots: Iterable[Sequence[Sheet]]) -> Iterator[dict[str, Floats]]:
    """Objects' vectors, each as soon as its last sheet is done: the mean direction of what those show."""
    waiting: deque[Sheet] = deque()
    views: dict[str, list[Floats]] = {}

    def run() -> dict[str, Floats]:
        batch = [waiting.popleft() for _ in range(min(model.batch, len(waiting)))]
        pictures, parts = np.stack([each.picture for each in batch]), np.stack([each.parts for each in batch])
        for sheet, vectors in zip(batch, model.regions(pictures, parts), strict=True):
            for owner, vector in zip(sheet.owners, vectors, strict=True):
                views.setdefault(owner, []).append(vector)
        unfinished = {owner for each in waiting for owner in each.owners}
        sums = {owner: np.sum(views.pop(owner), axis=0) for owner in list(views) if owner not in unfinished}
        return {owner: each / np.linalg.norm(each) for owner, each in sums.items()}

    for sheets in shots:
        waiting += sheets
        while len(waiting) >= model.batch:
            yield run()
    if waiting:
        yield run()
