"""`Library`: the one object that joins the parts. Each of its bases does one job, and delegates."""

from mpeg7engine.library.access import Access
from mpeg7engine.library.graph import Graph
from mpeg7engine.library.interchange import Interchange
from mpeg7engine.library.threads import Threads
from mpeg7engine.library.upkeep import Upkeep


class Library(
    Interchange,
    Upkeep,
    Graph,
    Threads,
    Access,
):
    """Indexed videos, and what their users have taught. Safe to share among threads and programs."""
