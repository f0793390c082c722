"""A library's words: where each holds, fitting that to its objects, and the words of each object."""

from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.library.folder import Folder
from mpeg7engine.model import KINDS
from mpeg7engine.ontology.fuzzy import words_of
from mpeg7engine.ontology.ranges import Ranges, shipped_ranges
from mpeg7engine.records import ObjectRecord
from mpeg7engine.store import catalogue
from mpeg7engine.store.ranges import keep_ranges, own_ranges
from mpeg7engine.table import Rows, Table

if TYPE_CHECKING:
    from mpeg7engine.ontology.overview import DescriptorRecord


class Vocabulary(Folder):
    def ontology(self) -> list["DescriptorRecord"]:
        """Every descriptor with its words, their ranges, and how many objects each holds for."""
        from mpeg7engine.ontology.overview import overview

        return overview(self._ranges(), shipped_ranges(), self._table())

    def fit_ontology(self) -> tuple[str, ...]:
        """Fit the fuzzy words to this library's objects.

        Gives the descriptors that keep their ranges because too few objects have them.
        """
        from mpeg7engine.ontology.fitting import fit_ranges

        table, before = self._table(), self._ranges()
        fitted = fit_ranges(table.objects, np.flatnonzero(table.live_objects), before)
        keep_ranges(self._db, fitted)
        return tuple(old.descriptor for old, new in zip(before.fits, fitted.fits, strict=True) if new is old)

    def ontology_turtle(self) -> str:
        """The ontology with this library's ranges, as OWL and SKOS."""
        from mpeg7engine.ontology.rdf import ontology_turtle

        return ontology_turtle(self._ranges())

    def ontology_svg(self) -> str:
        """A picture of the fuzzy words' membership curves."""
        from mpeg7engine.ontology.chart import curves_svg

        return curves_svg(self._ranges())

    def _ranges(self) -> Ranges:
        return own_ranges(self._db) or shipped_ranges()

    def _adopt_ranges(self, turtle: bytes) -> str | None:
        """Take another library's ranges, unless that would change answers here; then say so."""
        from mpeg7engine.ontology.rdf import read_ranges

        offered = read_ranges(turtle)
        with self._db.writing():
            held = self._ranges()
            if offered == held:
                return None
            if own_ranges(self._db) is None and not catalogue.count(self._db, "objects"):
                keep_ranges(self._db, offered)
                return None
        if not (differing := held.differences(offered)):
            return None
        return (
            f"The imported ontology has other ranges for {', '.join(differing)}. This library keeps its own, "
            "so those words may match other objects here. `mpeg7 ontology fit` fits them to all it now holds."
        )

    def _object_records(self, table: Table, rows: Rows) -> list[ObjectRecord]:
        rows = np.asarray(rows, np.intp)
        objects = table.objects
        shots = objects["shot"][rows]
        videos = table.shots["video"][shots].tolist()
        paths = {video: table.path(video) for video in set(videos)}
        return list(
            map(
                ObjectRecord,
                map(bytes.decode, objects["id"][rows].tolist()),
                map(bytes.decode, table.shots["id"][shots].tolist()),
                map(paths.__getitem__, videos),
                map(KINDS.__getitem__, objects["kind"][rows].tolist()),
                objects["start"][rows].tolist(),
                objects["end"][rows].tolist(),
                words_of(self._ranges(), objects, rows),
            )
        )
