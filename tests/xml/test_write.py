from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given

from mpeg7engine import model
from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.profile import check
from mpeg7engine.xml.write import Exported, document, shot_document
from tests.xml.iso import assert_iso_valid
from tests.xml.values import described

VIDEO = model.Video("v0123456789abcdef", "/films/a.mp4")
SHOT = model.Shot("s0123456789abcdef", Fraction(0), Fraction(1))


@given(described())
def test_what_we_write_is_iso_valid_in_both_namespaces(shared, drawn):
    video, shot = drawn
    for namespace in (2001, 2004):
        written = b"".join(document(video, [Exported(shot)], namespace))
        check(written)
        assert_iso_valid(shared, written, namespace)


@pytest.mark.parametrize(
    "wrong",
    [
        {"activity": model.MotionActivity(6)},
        {"camera": model.Trajectory((0.0, 1.0), ((0.0, 0.0), (float("nan"), 0.0)))},
    ],
)
def test_a_value_out_of_range_fails_the_profile(wrong):
    with pytest.raises(DocumentError, match="outside our MPEG-7 profile"):
        check(shot_document(VIDEO, replace(SHOT, **wrong)))


def test_characters_that_xml_cannot_hold_are_replaced():
    written = shot_document(replace(VIDEO, timecode="a\0\udc80"), SHOT)
    check(written)
    assert "a\ufffd\ufffd" in written.decode()
