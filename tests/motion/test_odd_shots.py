"""Shots that are very short, blank, oddly shaped or without any sense."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.extract.footage import Footage, Frame
from mpeg7engine.extract.motion.masks import pack_masks, unpack_masks
from mpeg7engine.extract.motion.plan import analysis_size
from mpeg7engine.extract.motion.search import find_motion

SIDES = st.integers(1, 8192)


@given(SIDES, SIDES, st.sampled_from(["default", "fast"]))
def test_every_source_is_analysed_at_a_workable_size(width, height, preset):
    size = analysis_size(width, height, preset)
    assert min(size) >= 32
    assert size[0] * size[1] <= 50_000
    if 0.2 < width / height < 5:
        assert size[0] / size[1] == pytest.approx(width / height, rel=0.03)


@pytest.mark.filterwarnings("error")
@given(
    size=st.tuples(SIDES, SIDES),
    kinds=st.lists(st.sampled_from(["black", "white", "snow", "blocks", "dot"]), min_size=1, max_size=6),
    gap=st.sampled_from([Fraction(1, 1000), Fraction(1, 6), Fraction(20)]),
    coded=st.booleans(),
)
def test_any_pictures_give_a_whole_result(size, kinds, gap, coded):
    width, height = analysis_size(*size, "fast")
    random = np.random.default_rng(0)
    frames = []
    for index, kind in enumerate(kinds):
        picture = np.full((height, width, 3), 255 * (kind == "white"), np.uint8)
        if kind in ("snow", "blocks"):
            grain = 1 if kind == "snow" else 16
            picture[:] = (
                random.integers(0, 256, picture.shape).repeat(grain, 0)[:height].repeat(grain, 1)[:, :width]
            )
        if kind == "dot":
            picture[3 * index : 3 * index + 9, :9] = 200
        vectors = random.normal(size=(2, 3, 2)).astype(np.float32) if coded else None
        frames.append(Frame(index, float(index * gap), picture, vectors))
    footage = Footage([index * gap for index in range(len(kinds))], len(kinds) * gap, frames, frames[:1])

    motion = find_motion(footage, "fast")

    assert motion.labels.shape == (len(kinds), height, width)
    assert set(np.unique(motion.labels)) - {0} == {mover.number for mover in motion.movers}
    assert np.isfinite(motion.camera).all()
    assert len(list(unpack_masks(pack_masks(footage, motion), 40, 30))) == len(kinds)
