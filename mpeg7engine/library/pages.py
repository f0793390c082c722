"""Pages of objects for a user to judge."""

import numpy as np

from mpeg7engine.errors import UsageError
from mpeg7engine.library.searching import Searching
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.syntax import Name
from mpeg7engine.rank import pages
from mpeg7engine.rank.features import points_of
from mpeg7engine.records import ObjectRecord


class Pages(Searching):
    def page(
        self, keyword: str, size: int = pages.PAGE, user: str | None = None, method: str = "svm"
    ) -> list[ObjectRecord]:
        """Objects to judge next, out of those that the keyword's definition matches and no mark settles.

        They are varied until one is known to be relevant, and from then on those that teach the most.
        Free text in the definition gives an order from the start.
        """
        if not 1 <= size <= pages.MOST_ON_PAGE:
            raise UsageError(f"A page holds 1 to {pages.MOST_ON_PAGE} objects.")
        table, name = self._table(), self._keyword(keyword)[1].name
        rows, _ = self._matching_in(table, name, user)
        lesson = self._keyword_lesson(table, name, user)
        judged = points_of(lesson.examples.columns) if lesson else points_of(table.objects)[:0]
        matcher = self._matcher(table, self._keyword_meanings()[1], user, method)
        unjudged = ~np.isin(rows, lesson.rows if lesson else ())
        if (lesson and lesson.examples.relevant.any()) or matcher.reads_text(fold(name)):
            scores = matcher.score(Name(name), rows)[unjudged]
            chosen = pages.informative(table.objects, rows[unjudged], scores, judged, size)
        else:
            chosen = pages.varied(table.objects, rows[unjudged], judged, size)
        return self._object_records(table, chosen)
