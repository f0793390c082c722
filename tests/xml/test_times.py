from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.times import DAY, duration_text, point_text, read_date, read_time, storable
from tests.xml.values import seconds


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T00:00:16:4484F30000", 484 * Fraction(1001, 30000)),
        ("T01:07:35,0F25", 4055),
        ("1970-00-00T00:00:02:350F1000", Fraction(47, 20)),
        ("1970-01-02T00:00:01", DAY + 1),
        (" T10:11:13\n", 36673),
        ("00:00:01.5", Fraction(3, 2)),
        ("0", 0),
        ("PT0N1000F", 0),
        ("PT02S61N1000F", Fraction(2061, 1000)),
        ("PT00H00M02S500N1000", Fraction(5, 2)),
        ("PT01H30M", 5400),
        ("PT5S0N", 5),
        ("P3DT4H6M10S5N10F", 3 * DAY + 14770 + Fraction(1, 2)),
        ("-PT1N10F", Fraction(-1, 10)),
    ],
)
def test_times_as_writers_spell_them(text, expected):
    assert read_time(text) == expected


@pytest.mark.parametrize("text", ["", "P", "PT", "T", "F25", "soon", "12", "PT5", "PT5N", "PT1N0F", "T٠١"])  # noqa: RUF001
def test_what_is_no_time_is_refused(text):
    with pytest.raises(DocumentError):
        read_time(text)


@given(seconds)
def test_written_times_read_back(value):
    assert read_time(duration_text(value)) == value
    assert read_time(duration_text(-value)) == -value
    assert read_time(point_text(value % DAY)) == value % DAY


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"PTDHMSNF:-,.+Z 019", "00", "1970-", "9" * 18]), max_size=14).map("".join))
def test_any_text_is_a_storable_time_or_a_clear_error(text):
    with suppress(DocumentError):
        assert all(abs(part) < 2**63 for part in storable(read_time(text)).as_integer_ratio())


def test_dates():
    assert read_date("2003-01-04T16:34:35:12F25+01:00") == "2003-01-04T16:34:35+01:00"
    assert read_date("1970-00-00T00:00") is None
    assert read_date("2003") is None
