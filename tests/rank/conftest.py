import pytest

from tests.rank import things


@pytest.fixture
def sorts(library):
    """Object IDs by sort, in a library that has the keyword Car with no pruning."""
    library.define("Car", "any")
    return things.fill(library)
