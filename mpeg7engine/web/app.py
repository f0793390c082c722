"""The routes behind the gate, with the page and the answers to what goes wrong."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from mpeg7engine import Library, errors
from mpeg7engine.knowledge.child import StoppedError
from mpeg7engine.web import catalogue, downloads, keywords, queries, searches, sparql
from mpeg7engine.web.answers import Problem, answer, problem
from mpeg7engine.web.gate import Gate, Keys, cookie_name
from mpeg7engine.web.queues import queues

STATIC = Path(__file__).with_name("static")
STATUSES = {
    errors.UsageError: 400,
    errors.NotFoundError: 404,
    errors.MediaError: 422,
    errors.MissingExtraError: 501,
    errors.LibraryError: 503,
    StoppedError: 503,
    errors.Mpeg7Error: 422,
}


class _Static(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "private, no-cache"  # kept, and checked, so upgrades show
        return response


def application(library: Library, keys: Keys) -> FastAPI:
    app = FastAPI(
        title="mpeg7engine",
        version=version("mpeg7engine"),
        description="Search un-annotated video by the objects in it. Times are seconds.",
        docs_url=None,  # FastAPI's pages load their scripts from elsewhere
        redoc_url=None,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the description; the gate checks
        responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.library, app.state.queues = library, queues()
    for module in (queries, catalogue, keywords, searches, downloads, sparql):
        app.include_router(module.router)
    app.mount("/static", _Static(directory=STATIC))
    app.add_middleware(Gate, keys)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.post("/api/sign-out", status_code=204, tags=["library"])
    async def sign_out(request: Request, response: Response) -> None:
        """Make the browser forget its token."""
        response.delete_cookie(cookie_name(request))
        response.headers["Clear-Site-Data"] = '"cache"'

    @app.get("/api", include_in_schema=False)
    @app.get("/api/openapi.json", include_in_schema=False)
    def description() -> Response:
        return answer(app.openapi())

    for kind in (errors.Mpeg7Error, HTTPException, RequestValidationError, OSError):
        app.add_exception_handler(kind, _explained)
    return app


async def _explained(_: Request, error: Exception) -> Response:
    if isinstance(error, errors.QueryError):
        return problem(400, error.reason, error.position, error.length)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return problem(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
    if isinstance(error, HTTPException):
        response = problem(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, OSError):
        return problem(503, f"The server cannot use its disk: {(error.strerror or str(error)).lower()}.")
    return problem(next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error))
