"""Routes that give hits as a file to take away."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from mpeg7engine import Library
from mpeg7engine.library.bundling import Form
from mpeg7engine.rank.taught import Method
from mpeg7engine.records import Hit
from mpeg7engine.web.answers import Opened, User
from mpeg7engine.web.parameters import Limit, sends
from mpeg7engine.web.queues import in_turn

router = APIRouter(prefix="/api", tags=["downloads"])

CHUNK = 1 << 20  # bytes sent at a time
_SENDS = sends("text/csv", "application/zip")


@router.get("/search/saved/download", **_SENDS)
async def download_saved(request: Request, library: Opened, user: User, name: str, form: Form) -> Response:
    """A search's saved objects as CSV, or as a ZIP of MPEG-7 documents or of clips."""
    return await _download(request, library, "saved", form, lambda: library.saved_hits(name, user))


@router.get("/query/download", **_SENDS)
async def download_hits(
    request: Request,
    library: Opened,
    user: User,
    q: str,
    form: Form,
    limit: Limit = None,
    method: Method = "svm",
) -> Response:
    """A query's hits in the same forms."""
    return await _download(request, library, "hits", form, lambda: library.query(q, limit, method, user=user))


async def _download(
    request: Request, library: Library, stem: str, form: Form, hits: Callable[[], Sequence[Hit]]
) -> Response:
    name = f"{stem}.csv" if form == "csv" else f"{stem}-{form}.zip"
    folder = tempfile.TemporaryDirectory(prefix="mpeg7-")  # goes with its last reference, whatever happens
    file = Path(folder.name, name)

    def chunks() -> Iterator[bytes]:
        with folder, file.open("rb") as opened:
            while chunk := opened.read(CHUNK):
                yield chunk

    try:
        missing = await in_turn(request, "download", lambda: library.bundle(hits(), form, file))
    except BaseException:
        folder.cleanup()
        raise
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(file.stat().st_size),
        "X-Missing-Media": str(len(missing)),
    }
    return StreamingResponse(chunks(), 200, headers, "text/csv" if form == "csv" else "application/zip")
