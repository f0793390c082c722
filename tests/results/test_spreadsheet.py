import csv
import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.records import Hit, ObjectRecord
from mpeg7engine.results.spreadsheet import hits_csv


def hit(video):
    car = ObjectRecord("o1", "s1", video, "moving", 1.5, 2.0, ("red", "size: medium"))
    return Hit("s1", video, 0.0, 10.0, 0.875, (car, car))


def rows(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_a_hit_is_a_row_with_columns_for_each_term():
    (row,) = csv.DictReader(io.StringIO(hits_csv([hit('/films/"Été", 1.mp4')])))
    assert (row["video"], row["start"], row["end"], row["score"]) == (
        '/films/"Été", 1.mp4',
        "0",
        "10",
        "0.875",
    )
    assert (row["object2"], row["object2_start"], row["object2_words"]) == ("o1", "1.5", "red, size: medium")


def test_no_hits_leave_the_headings():
    assert hits_csv([]) == "shot,video,start,end,score\n"


@pytest.mark.parametrize("delimiter", ",;\t")
@given(st.text('=+-@;,"\t\r\n a'))
def test_no_cell_is_a_formula_whichever_separator_the_reader_assumes(delimiter, name):
    text = hits_csv([hit(name)])
    assert len(rows(text)) == 2
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows(text, delimiter) for cell in row)


def test_a_name_that_is_not_utf8_can_be_written():
    assert rb"caf\xe9.mp4" in hits_csv([hit(os.fsdecode(b"/caf\xe9.mp4"))]).encode()
