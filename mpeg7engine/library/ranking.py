"""Judgements and examples put objects in order."""

from pathlib import Path

from mpeg7engine.library.folder import Folder
from mpeg7engine.rank.taught import Taught
from mpeg7engine.table import Table


class Ranking(Folder):
    def _taught(self, table: Table, keyword: str, user: str | None, method: str) -> Taught | None:
        return None

    def _like(self, table: Table, example: str | Path | bytes, method: str) -> Taught:
        raise NotImplementedError
