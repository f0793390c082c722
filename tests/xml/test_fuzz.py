import io
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.errors import DocumentError
from mpeg7engine.xml.grouping import combined
from mpeg7engine.xml.merge import Merged
from mpeg7engine.xml.profile import check
from mpeg7engine.xml.read import read
from mpeg7engine.xml.shelf import Shelf
from mpeg7engine.xml.write import shot_document
from tests.xml.documents import save
from tests.xml.mutation import mutated, seeds

SEEDS = seeds()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "a.xml"


def read_and_write(file, document):
    """A clear error, or shots that meet our profile and that merge with their source unchanged."""
    shelf = Shelf(io.BytesIO())
    try:
        reading = read(save(file, document), shelf)
    except DocumentError:
        return
    for account in reading.accounts:
        video = replace(combined(None, [account]), id="v0123456789abcdef")
        shots = list(Merged(shelf, video, [], [account]))
        for shot in shots:
            check(shot_document(video, shot))
        assert len({each.id for each in shots}) == len(shots)
        assert list(Merged(shelf, video, [shelf.put(each) for each in shots], [account])) == shots


@settings(max_examples=300)
@given(st.sampled_from(range(len(SEEDS))), st.integers(0, 2**32))
def test_a_mutated_document_is_read_or_refused(file, which, seed):
    read_and_write(file, mutated(SEEDS[which], random.Random(seed)))
