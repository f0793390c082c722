"""`Library`: the one object that joins the parts. Each of its bases does one job, and delegates."""

from mpeg7engine.library.graph import Graph
from mpeg7engine.library.indexing import Indexing
from mpeg7engine.library.upkeep import Upkeep


class Library(
    Indexing,
    Upkeep,
    Graph,
):
    """Indexed videos, and what their users have taught. Safe to share among threads and programs."""
