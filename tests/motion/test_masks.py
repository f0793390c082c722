"""Masks are stored for the analysed frames and come back for all."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.extract.footage import Footage, Frame
from mpeg7engine.extract.motion.found import Motion, Mover
from mpeg7engine.extract.motion.masks import pack_masks, unpack_masks


def packed(lefts, mover, times=None):
    """A 20-pixel square at each analysed frame's left edge; None where it is not seen."""
    times = times or [Fraction(index, 25) for index in range(max(lefts) + 1)]
    labels = np.zeros((len(lefts), 60, 120), np.uint8)
    for image, left in zip(labels, lefts.values(), strict=True):
        if left is not None:
            image[20:40, left : left + 20] = mover.number
    frames = [Frame(index, float(times[index]), None) for index in lefts]
    return pack_masks(Footage(times, times[-1] + 1, frames, []), Motion((mover,), labels, None, None))


def centres(data):
    return [np.nonzero(mask)[1].mean() if mask.any() else None for mask in unpack_masks(data, 120, 60)]


@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 6))  # at an edge it would go on beyond it
def test_a_shape_slides_between_analysed_frames(start, end, frames):
    found = centres(packed({0: start, frames: end}, Mover(7, 0, frames)))
    assert found == pytest.approx(np.linspace(start, end, frames + 1) + 9.5, abs=1)


def test_it_slides_by_time_at_a_variable_frame_rate():
    times = [Fraction(0), Fraction(9, 100), Fraction(1, 10)]
    assert centres(packed({0: 10, 2: 50}, Mover(1, 0, 2), times))[1] == pytest.approx(55.5, abs=0.5)


def test_it_runs_on_to_its_first_and_last_frame():
    found = centres(packed({0: None, 4: 40, 8: 60, 12: None}, Mover(1, 2, 9)))
    assert found == pytest.approx([None] * 2 + [39.5 + 5 * step for step in range(8)] + [None] * 3, abs=0.5)


def test_a_hidden_object_is_not_drawn():
    found = centres(packed({0: 10, 3: None, 6: 70}, Mover(1, 0, 6)))
    assert [centre is not None for centre in found] == [True, True, False, False, False, True, True]


def test_masks_come_at_the_size_asked_for_with_the_movers_number():
    (mask,) = unpack_masks(packed({0: 10}, Mover(255, 0, 0)), 600, 300)
    assert mask.shape == (300, 600)
    assert set(np.unique(mask)) == {0, 255}
    assert np.count_nonzero(mask[100:200, 50:150]) / np.count_nonzero(mask) > 0.98
    assert np.count_nonzero(mask) == pytest.approx(100 * 100, rel=0.05)
