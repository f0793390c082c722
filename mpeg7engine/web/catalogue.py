"""Routes that show what the library holds, and play it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse

from mpeg7engine.rank.pages import PAGE
from mpeg7engine.records import VideoRecord
from mpeg7engine.results.cards import CardPage
from mpeg7engine.results.playback import Playback
from mpeg7engine.web.answers import KEPT, Opened, User, answer, listing
from mpeg7engine.web.parameters import Named, Offset, Size, sends
from mpeg7engine.web.queues import in_turn

router = APIRouter(prefix="/api", tags=["library"])


@dataclass(frozen=True, slots=True)
class Status:
    user: str
    library: str  # its folder
    revision: int  # changes whenever a video enters or leaves
    videos: int
    shots: int
    objects: int


@router.get("/status", response_model=Status)
def status(library: Opened, user: User) -> Response:
    """Whose token this is, and how much the library holds."""
    return answer(Status(user, str(library.path), library.revision(), **library.counts()))


@router.get("/videos", response_model=list[VideoRecord])
def videos(library: Opened, named: Named = "", offset: Offset = 0, size: Size = PAGE) -> Response:
    """One page of videos, in order of path."""
    return listing(*library.find_videos(named, offset, size))


@router.get("/shots", response_model=CardPage)
def browse(library: Opened, named: Named = "", offset: Offset = 0, size: Size = PAGE) -> Response:
    """One page of shots with their outlines, in order of path and time."""
    return answer(library.browse(named, offset, size))


@router.get("/shots/{shot}", response_model=Playback)
def playback(
    library: Opened,
    shot: str,
    until: Annotated[float | None, Query(description="Add the shots that start before this time.")] = None,
) -> Response:
    """A shot with its objects' tracks, and how to play it."""
    return answer(library.playback(shot, until))


@router.get("/shots/{shot}/keyframe", **sends("image/jpeg"))
def keyframe(library: Opened, shot: str) -> Response:
    """A shot's keyframe."""
    return Response(library.shot_picture(shot), headers=KEPT, media_type="image/jpeg")


@router.get("/shots/{shot}/preview", **sends("video/mp4"))
async def preview(request: Request, library: Opened, shot: str, piece: int = 0) -> Response:
    """A few seconds of a shot as H.264, whatever the media's codec."""
    file = await in_turn(request, "preview", lambda: library.preview(shot, piece))
    return FileResponse(file, headers=KEPT, media_type="video/mp4")


@router.get("/videos/{video}/media", **sends("video/mp4", "video/webm"))
def media(library: Opened, video: str) -> Response:
    """A video's own file, if browsers play it. Ranges are honoured."""
    file, kind = library.playable_file(video)
    return FileResponse(file, headers=KEPT, media_type=kind)


@router.get("/objects/{object_id}/picture", **sends("image/jpeg", "image/png"))
def object_picture(library: Opened, object_id: str, cut: bool = False) -> Response:
    """An object in its surroundings as a JPEG or, `cut` out of them, as a PNG."""
    picture = library.object_picture(object_id, cut=cut)
    return Response(picture, headers=KEPT, media_type="image/png" if cut else "image/jpeg")
