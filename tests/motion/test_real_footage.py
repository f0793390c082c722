"""Masks of real clips against their ground truth, through the decoder."""

import numpy as np
import pytest

from benchmarks.masks import f_measure, region_similarity
from mpeg7engine.extract.motion.masks import pack_masks, unpack_masks
from mpeg7engine.extract.motion.search import find_motion
from mpeg7engine.extract.pieces import read_footage


@pytest.mark.parametrize(
    ("clip", "preset", "measure", "least", "objects"),
    [
        ("moving-camera/rollerblade", "default", region_similarity, 0.75, 1),
        ("moving-camera/soccerball", "fast", region_similarity, 0.6, 1),
        ("fixed-camera/corridor", "default", f_measure, 0.9, 2),
    ],
)
def test_masks_match_the_truth(shared, clip, preset, measure, least, objects):
    (footage,) = read_footage(shared / f"data/{clip}.mp4", preset)
    truth = np.load(shared / f"data/{clip}.npz")["masks"]
    motion = find_motion(footage, preset)
    found = np.stack(list(unpack_masks(pack_masks(footage, motion), truth.shape[2], truth.shape[1])))
    assert measure(found > 0, truth) >= least
    assert len(motion.movers) == objects
