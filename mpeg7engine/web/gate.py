"""What every request passes first: it has a token, comes from no other site, and is not too large."""

import hmac
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mpeg7engine import Library
from mpeg7engine.knowledge import voters
from mpeg7engine.library.access import digest_of, new_token
from mpeg7engine.web.answers import problem

MAX_BODY = 4 << 20  # bytes: the longest SPARQL query, encoded as a form
MAX_PICTURE = 64 << 20  # bytes: a 100-megapixel JPEG, or a 20-megapixel TIFF
PICTURE_PATHS = ("/api/query", "/api/search/pictures")  # where the body is a picture
COOKIE_SECONDS = 30 * 86_400  # a month between sign-ins; revoking a token ends its cookies at once

SIGN_IN = Path(__file__).with_name("static") / "sign-in.html"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Keys:
    """The library's tokens, and the owner's, which lasts as long as this object."""

    def __init__(self, library: Library, owner: str | None = None) -> None:
        self.owners = new_token()
        self._library, self._owner = library, voters.voter(owner).name
        self._unused: set[bytes] = set()

    def for_once(self) -> str:
        token = new_token()
        self._unused.add(digest_of(token))
        return token

    def exchanged(self, token: str) -> str:
        """The owner's token for one that is good once; any other as it is."""
        if digest_of(token) not in self._unused:
            return token.strip()
        self._unused.discard(digest_of(token))
        return self.owners

    def user_of(self, token: str) -> str | None:
        if hmac.compare_digest(digest_of(token), digest_of(self.owners)):
            return self._owner
        return self._library.token_user(token)


def cookie_name(request: Request) -> str:
    """Browsers keep cookies by host alone, and two libraries may be served from one."""
    return f"mpeg7-{request.scope['server'][1]}"


class Gate:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, extra = Request(scope), Response()
        limit = MAX_PICTURE if scope["path"] in PICTURE_PATHS else MAX_BODY

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                for cookie in extra.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        refusal = self._refusal(request, extra, limit)
        await (refusal or self._app)(scope, _limited(receive, limit), sending)

    def _refusal(self, request: Request, extra: Response, limit: int) -> Response | None:
        """Notes the user in the request, and gives `extra` the cookie for a token that came in a link."""
        front = request.method == "GET" and request.scope["path"] == "/"
        if not front and _from_another_site(request):
            return problem(403, "Requests from other sites are refused.")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        linked = self._keys.exchanged(request.query_params.get("token", ""))
        # A token that is sent on purpose stands alone, so that nothing is credited to a cookie's user.
        meant = bearer if scheme.lower() == "bearer" else linked
        user = self._keys.user_of(meant or request.cookies.get(cookie_name(request), ""))
        if user is None:
            return _unknown(request, front)
        request.scope["user"] = user
        if meant == linked != "":
            secure = request.scope["scheme"] == "https"
            extra.set_cookie(cookie_name(request), linked, COOKIE_SECONDS, secure=secure, httponly=True)
        if int(request.headers.get("content-length", 0)) > limit:
            return problem(413, _too_large(limit))
        return None


def _from_another_site(request: Request) -> bool:
    """Another port of the same host is another site. Programs send neither header."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")  # browsers send only this one to a plain HTTP server elsewhere
    try:
        return origin is not None and urlsplit(origin).netloc != request.headers.get("host")
    except ValueError:
        return True


def _unknown(request: Request, front: bool) -> Response:
    if front and "text/html" in request.headers.get("accept", ""):
        page = SIGN_IN.read_text("utf-8")
        response: Response = HTMLResponse(
            page.replace(" hidden>", ">") if "token" in request.query_params else page, 401
        )
    else:
        response = problem(
            401,
            "A valid token is needed. Open the link that `mpeg7 serve` printed, "
            "or send `Authorization: Bearer TOKEN`.",
        )
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _limited(receive: Receive, limit: int) -> Receive:
    """For a body that does not say its length."""
    size = 0

    async def receiving() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return receiving


def _too_large(limit: int) -> str:
    return f"This is larger than the limit of {limit >> 20} MB."
