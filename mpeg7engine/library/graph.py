"""SPARQL over everything that a library holds."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge import answers, voters
from mpeg7engine.knowledge.answers import MAX_QUERY, MAX_SECONDS, SECONDS, Serialised, Solutions
from mpeg7engine.knowledge.terms import PREFIXES, check_text
from mpeg7engine.knowledge.votes import Voter
from mpeg7engine.library.searching import Searching
from mpeg7engine.library.sharing import Sharing


class Graph(Searching, Sharing):
    def sparql(self, query: str, *, timeout: float = SECONDS, user: str | None = None) -> Any:
        """Run a SPARQL 1.1 query. Gives a list of dicts by variable or, for ASK, a bool.

        CONSTRUCT and DESCRIBE give rows of subject, predicate and object. The query is ended after `timeout`
        seconds. `user` is the one whose own marks count in `m7:matches`.
        """
        return self._ask(query, None, timeout, user)

    def sparql_serialised(
        self,
        query: str,
        formats: str | Sequence[str] = "json",
        *,
        timeout: float = SECONDS,
        user: str | None = None,
    ) -> Serialised:
        """The results in the first of `formats` that suits the query: names, or media types as in Accept."""
        found: Serialised = self._ask(
            query, [formats] if isinstance(formats, str) else formats, timeout, user
        )
        return found

    def _ask(self, query: str, formats: Sequence[str] | None, timeout: float, user: str | None) -> Any:
        from mpeg7engine.knowledge import child

        if not isinstance(query, str) or not 0 < len(query.strip()) <= MAX_QUERY:
            raise UsageError(f"A SPARQL query is text of 1 to {MAX_QUERY:,} characters.")
        check_text(query, "query")
        if not 0 < timeout <= MAX_SECONDS:
            raise UsageError(f"The time limit is more than 0 and at most {MAX_SECONDS:,} seconds.")
        query, wanted = query.removeprefix("\ufeff"), None if formats is None else list(formats)
        self._read_keyword_texts()  # the child's memory has no room for a model
        try:
            return child.in_child(_answer, self.path, self._cache, query, wanted, timeout, voters.voter(user))
        except child.TimeLimitError:
            raise child.TimeLimitError(f"The query was ended at its time limit of {timeout:g} s.") from None
        except child.StoppedError as error:
            raise child.StoppedError(f"The query {error}.") from None


def _answer(
    path: Path, cache: Path, query: str, formats: list[str] | None, timeout: float, asker: Voter
) -> Solutions | bool | Serialised:
    """In the child. Waiting for the graph and catching up do not count as the query's time."""
    from filelock import FileLock

    from mpeg7engine.knowledge.child import limited
    from mpeg7engine.knowledge.guard import check_query
    from mpeg7engine.knowledge.view import View
    from mpeg7engine.library.viewing import catch_up

    with limited(timeout):
        check_query(query, PREFIXES)
    library = Graph(path, create=False)
    library._cache = cache
    with library, library._explained():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "graph.lock"), closing(View(cache / "graph")) as view:
            while True:
                kept = view.progress is not None
                try:
                    catch_up(library, view, asker)
                    with limited(timeout):
                        return answers.answer(view.store, query, formats)
                except RuntimeError as error:
                    if not (kept and str(error).startswith("Corruption")):
                        raise UsageError(f"The query cannot be run: {error}.") from None
                    view.discard()
