"""Routes that answer queries."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from mpeg7engine.qlang.complete import Completion
from mpeg7engine.rank.pages import PAGE
from mpeg7engine.rank.taught import Method
from mpeg7engine.records import Hit
from mpeg7engine.results.cards import CardPage, Matches
from mpeg7engine.web.answers import Opened, User, answer, listing
from mpeg7engine.web.parameters import PICTURE_BODY, Fresh, Limit, Offset, Size, Skipped
from mpeg7engine.web.queues import in_turn

router = APIRouter(prefix="/api", tags=["queries"])


@router.get("/query", response_model=list[Hit])
def query(
    library: Opened,
    user: User,
    q: str,
    limit: Limit = None,
    method: Method = "svm",
    accepted_only: bool = False,
) -> Response:
    """The shots that match, best first, as `mpeg7 query --json` prints them."""
    hits = library.query(q, limit, method, user=user, accepted_only=accepted_only)
    return listing(hits, hits.total)


@router.post("/query", response_model=list[Hit], openapi_extra=PICTURE_BODY)
async def query_by_picture(
    request: Request, library: Opened, user: User, q: str = "", limit: Limit = None, method: Method = "svm"
) -> Response:
    """The same, with the first term ordered by the picture in the body. `q` may be left out."""
    picture = await request.body()

    def ask() -> Response:
        hits = library.query(q, limit, method, picture, user)
        return listing(hits, hits.total)

    return await in_turn(request, "picture", ask)


@router.get("/query/cards", response_model=CardPage)
def query_cards(
    library: Opened,
    user: User,
    q: str,
    skipped: Skipped,
    offset: Offset = 0,
    size: Size = PAGE,
    term: Annotated[int | None, Query(description="Which term's objects are judged, from 0.")] = None,
    fresh: Fresh = False,
    method: Method = "svm",
) -> Response:
    """One page of hits with their outlines, the query's terms, and notes on what could not be judged."""
    return answer(
        library.query_cards(
            q, offset, size, term=term, fresh=fresh, skipped=skipped, method=method, user=user
        )
    )


@router.get("/complete", response_model=list[Completion])
def complete(library: Opened, q: str = "", cursor: int | None = None, description: bool = False) -> Response:
    """What may be typed at the cursor of a query, or of a description."""
    return answer(library.complete(q, cursor, description))


@router.get("/matches", response_model=Matches)
def matches(library: Opened, user: User, description: str, size: Size = 0) -> Response:
    """How many objects and shots a description holds for, with the best `size` of them."""
    return answer(library.matches(description, size, user))
