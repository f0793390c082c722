"""Routes for a user's searches by example. A search's name may hold a slash, so it is a parameter."""

from fastapi import APIRouter, Request, Response

from mpeg7engine.errors import NotFoundError
from mpeg7engine.knowledge.votes import Mark
from mpeg7engine.rank.pages import PAGE
from mpeg7engine.rank.records import SearchRecord
from mpeg7engine.rank.taught import Method
from mpeg7engine.results.cards import CardPage
from mpeg7engine.web.answers import KEPT, Opened, User, answer
from mpeg7engine.web.keywords import Body, Ids, Marks
from mpeg7engine.web.parameters import PICTURE_BODY, Fresh, Offset, Size, Skipped, sends
from mpeg7engine.web.queues import in_turn

router = APIRouter(prefix="/api", tags=["searches"])


class Start(Body):
    name: str
    among: str = "any"
    keyword: str | None = None


class Name(Body):
    name: str


class Among(Body):
    among: str


class Following(Body):
    thread: int | None


class Facets(Body):
    color: Mark
    shape: Mark
    texture: Mark


class Objects(Body):
    objects: Ids


@router.get("/searches", response_model=list[str])
def searches(library: Opened, user: User) -> Response:
    """The names of your searches."""
    return answer(library.search_names(user))


@router.post("/searches", response_model=SearchRecord, status_code=201)
def start_search(library: Opened, user: User, body: Start) -> Response:
    """Start a search among what a description matches. With `keyword`, its judgements are the examples."""
    return answer(library.start_search(body.name, (), body.among, keyword=body.keyword, user=user), 201)


@router.get("/search", response_model=SearchRecord)
def search(library: Opened, user: User, name: str) -> Response:
    """A search with its examples, threads and saved objects."""
    return answer(library.search(name, user))


@router.delete("/search", status_code=204)
def delete_search(library: Opened, user: User, name: str) -> None:
    """Delete a search with all that it holds."""
    library.delete_search(name, user)


@router.put("/search/name", response_model=SearchRecord)
def rename_search(library: Opened, user: User, name: str, body: Name) -> Response:
    """Give a search another name."""
    return answer(library.rename_search(name, body.name, user))


@router.put("/search/among", response_model=SearchRecord)
def search_among(library: Opened, user: User, name: str, body: Among) -> Response:
    """Look among the objects that another description matches."""
    return answer(library.search_among(name, body.among, user))


@router.put("/search/thread", response_model=SearchRecord)
def follow_thread(library: Opened, user: User, name: str, body: Following) -> Response:
    """Follow one thread or, with null, return to the checkpoint, where all count."""
    if body.thread is None:
        return answer(library.return_to_checkpoint(name, user))
    return answer(library.follow_thread(name, body.thread, user))


@router.get("/search/cards", response_model=CardPage)
def search_cards(
    library: Opened,
    user: User,
    name: str,
    skipped: Skipped,
    offset: Offset = 0,
    size: Size = PAGE,
    fresh: Fresh = False,
    method: Method = "gmm",
) -> Response:
    """One page of results, for the thread being followed or else for all examples."""
    return answer(
        library.search_cards(name, offset, size, fresh=fresh, skipped=skipped, method=method, user=user)
    )


@router.post("/search/examples", response_model=SearchRecord)
def add_examples(library: Opened, user: User, name: str, body: Marks) -> Response:
    """Add objects as examples. Each positive joins a thread or starts one."""
    return answer(library.add_examples(name, user=user, **body.model_dump()))


@router.post("/search/pictures", response_model=SearchRecord, openapi_extra=PICTURE_BODY)
async def add_picture(request: Request, library: Opened, user: User, name: str) -> Response:
    """Add the picture in the body as a positive example."""
    picture = await request.body()
    return answer(await in_turn(request, "picture", lambda: library.add_examples(name, picture, user=user)))


@router.post("/search/examples/remove", response_model=SearchRecord)
def remove_examples(library: Opened, user: User, name: str, body: Objects) -> Response:
    """Take examples out."""
    return answer(library.remove_examples(name, body.objects, user))


@router.put("/search/examples/{example}", response_model=SearchRecord)
def mark_example(library: Opened, user: User, name: str, example: str, body: Facets) -> Response:
    """Say what an example's colour, shape and texture each count as."""
    return answer(library.mark_example(name, example, body.color, body.shape, body.texture, user))


@router.get("/search/examples/{example}/picture", **sends("image/jpeg"))
def example_picture(library: Opened, user: User, name: str, example: str) -> Response:
    """An example's thumbnail, also that of a picture that was brought."""
    if picture := library.example_thumbnail(name, example, user):
        return Response(picture, headers=KEPT, media_type="image/jpeg")
    raise NotFoundError(f"The library has no picture of {example}.")


@router.post("/search/saved", response_model=SearchRecord)
def save_objects(library: Opened, user: User, name: str, body: Objects) -> Response:
    """Keep finds with the search."""
    return answer(library.save_objects(name, body.objects, user))


@router.post("/search/saved/remove", response_model=SearchRecord)
def unsave_objects(library: Opened, user: User, name: str, body: Objects) -> Response:
    """Stop keeping them."""
    return answer(library.unsave_objects(name, body.objects, user))
