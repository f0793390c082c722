"""`Library`: the one object that joins the parts. Each of its bases does one job, and delegates."""

from mpeg7engine.library.intake import Intake


class Library(
    Intake,
):
    """A folder of indexed videos, and what its users have taught. Safe to share among threads and programs."""
