"""Objects as the columns that rankers read. A row is a function of that object's description alone.

features, feature_norms     the SVM's vector: `points.Points` of `blocks.BLOCKS`
palette, palette_weights    dominant colours: see `palettes`
palette_similarity          of the palette to itself
gabor                       means, then deviations, of 4 scales and 6 directions; all 0 when unknown
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import VideoObject
from mpeg7engine.rank import palettes
from mpeg7engine.rank.blocks import BLOCKS, Batch
from mpeg7engine.rank.points import Points, as_block, side_by_side
from mpeg7engine.table import Columns

VERSION = 10  # rises when a column or a ranker changes, so that cached columns and scores are made again
COLUMNS = ("features", "feature_norms", "palette", "palette_weights", "palette_similarity", "gabor")


def feature_columns(objects: Sequence[VideoObject]) -> dict[str, NDArray[Any]]:
    batch = Batch(objects)
    points = side_by_side(*(as_block(each.vectors(batch) / each.apart) for each in BLOCKS.values()))
    return {
        "features": points.values,
        "feature_norms": points.norms,
        "palette": batch.palettes[0],
        "palette_weights": batch.palettes[1],
        "palette_similarity": palettes.self_similarity(*batch.palettes),
        "gabor": np.nan_to_num(batch.gabor[:, :, 1:].clip(1, 255)).reshape(-1, 48).astype(np.uint8),
    }


def points_of(objects: Columns) -> Points:
    widths = tuple(each.width for each in BLOCKS.values())
    return Points(np.asarray(objects["features"]), np.asarray(objects["feature_norms"]), widths)
