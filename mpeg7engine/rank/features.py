"""Objects as the columns that rankers read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.model import VideoObject


def feature_columns(objects: Sequence[VideoObject]) -> dict[str, NDArray[Any]]:
    features = np.zeros((len(objects), 16), np.int8)
    for row, each in enumerate(objects):
        if each.scalable_color:
            features[row] = np.clip(each.scalable_color.coefficients[:16], -127, 127)
    return {"features": features}
