"""Routes for keywords, judgements and the ontology."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.records import Feedback, KeywordRecord
from mpeg7engine.knowledge.votes import Mark, Standing
from mpeg7engine.library.keywords import JudgedKeywordError
from mpeg7engine.ontology.overview import DescriptorRecord
from mpeg7engine.rank.pages import PAGE
from mpeg7engine.results.cards import CardPage, VotePage
from mpeg7engine.web.answers import Opened, User, answer
from mpeg7engine.web.parameters import Offset, Size, Skipped, sends

router = APIRouter(prefix="/api", tags=["keywords"])

MOST_AT_ONCE = 2000  # IDs in one list; storing them keeps other users' marks waiting for a second
Ids = Annotated[list[Annotated[str, Field(max_length=100)]], Field(max_length=MOST_AT_ONCE)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt field must not pass for one that was left out


class Definition(Body):
    description: str


class Marks(Body):
    relevant: Ids = []
    irrelevant: Ids = []
    color: Mark | None = None
    shape: Mark | None = None
    texture: Mark | None = None


class Judgements(Marks):
    withdraw: Ids = []


@router.get("/keywords", response_model=list[KeywordRecord])
def keywords(library: Opened) -> Response:
    """Every keyword with its definition, and how many objects are confirmed, rejected and contested."""
    return answer(library.keywords())


@router.put("/keywords/{keyword:path}", status_code=204)
def define(library: Opened, keyword: str, body: Definition) -> None:
    """Make a keyword, or describe one anew. Its judgements stay."""
    library.define(keyword, body.description)


@router.delete("/keywords/{keyword}", status_code=204)
def delete_keyword(library: Opened, keyword: str) -> None:
    """Delete a keyword that nobody has judged. Only the command line deletes judgements."""
    try:
        library.delete_keyword(keyword)
    except JudgedKeywordError as error:
        raise UsageError(f"{error.loss} Only `mpeg7 keyword delete` does that.") from error


@router.get("/keywords/{keyword}/page", response_model=CardPage)
def cards_to_judge(
    library: Opened, user: User, keyword: str, skipped: Skipped, size: Size = PAGE
) -> Response:
    """The objects whose marks would teach the keyword most."""
    return answer(library.cards_to_judge(keyword, size, skipped, user))


@router.post("/keywords/{keyword}/feedback", response_model=Feedback)
def feedback(library: Opened, user: User, keyword: str, body: Judgements) -> Response:
    """Judge objects as the token's user, or withdraw. All is on disk when this answers, or nothing."""
    return answer(library.feedback(keyword, user=user, **body.model_dump()))


@router.get("/keywords/{keyword}/votes", response_model=VotePage)
def votes(
    library: Opened,
    user: User,
    keyword: str,
    standing: Standing | None = None,
    offset: Offset = 0,
    size: Size = PAGE,
) -> Response:
    """One page of the judged objects, the latest first, with who said what."""
    return answer(library.votes(keyword, standing, offset, size, user))


@router.get("/ontology", response_model=list[DescriptorRecord])
def ontology(library: Opened) -> Response:
    """Every descriptor with its words, their ranges, and how many objects each holds for."""
    return answer(library.ontology())


@router.get("/ontology.svg", **sends("image/svg+xml"))
def curves(library: Opened) -> Response:
    """The membership curves of the fuzzy words."""
    return Response(library.ontology_svg(), media_type="image/svg+xml")
