"""Routes that answer queries."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from mpeg7engine.rank.taught import Method
from mpeg7engine.records import Hit
from mpeg7engine.web.answers import Opened, User, listing

router = APIRouter(prefix="/api", tags=["queries"])


@router.get("/query", response_model=list[Hit])
def query(
    library: Opened,
    user: User,
    q: str,
    limit: Annotated[int | None, Query(ge=0)] = None,
    method: Method = "svm",
    accepted_only: bool = False,
) -> Response:
    """The shots that match, best first, as `mpeg7 query --json` prints them."""
    hits = library.query(q, limit, method, user=user, accepted_only=accepted_only)
    return listing(hits, hits.total)
