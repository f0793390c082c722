"""The app on a socket, under uvicorn."""

import errno
import gc
import ipaddress
import socket
import ssl
import threading
from contextlib import suppress
from pathlib import Path

import uvicorn

from mpeg7engine import Library
from mpeg7engine.errors import Mpeg7Error, UsageError
from mpeg7engine.web.app import application
from mpeg7engine.web.gate import Keys

GRACE = 3  # seconds that running requests get after Ctrl+C; a paused video would hold its own for ever
KEEP_ALIVE = 75  # seconds; longer than proxies and clients keep an idle connection, so they close it first


class Server:
    """It listens from the moment it is made, so its link may be used before `run` has begun."""

    def __init__(
        self,
        library: Library,
        host: str = "127.0.0.1",
        port: int = 0,
        owner: str | None = None,
        certificate: Path | None = None,
        key: Path | None = None,
    ) -> None:
        if key and not certificate:
            raise UsageError("--key needs --certificate.")
        self._library, self.keys = library, Keys(library, owner)
        config = uvicorn.Config(
            application(library, self.keys),
            log_level="warning",
            access_log=False,  # a link holds its token
            server_header=False,
            ws="none",
            timeout_keep_alive=KEEP_ALIVE,
            timeout_graceful_shutdown=GRACE,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        try:
            config.load()
        except ssl.SSLError as error:
            raise Mpeg7Error(f"{certificate} is not a PEM certificate with a matching key.") from error
        self._server, self._socket = uvicorn.Server(config), _listening(host, port)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.private = address.is_loopback
        name = socket.gethostname() if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.address = f"{'https' if certificate else 'http'}://{name}:{port}"

    @property
    def link(self) -> str:
        return f"{self.address}/?token={self.keys.owners}"

    @property
    def link_for_once(self) -> str:
        """For a browser's command line, which the machine's other users can read."""
        return f"{self.address}/?token={self.keys.for_once()}"

    def run(self) -> None:
        with suppress(KeyboardInterrupt), self._socket:
            _warm_up(self._library)
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _warm_up(library: Library) -> None:
    """Load now what the first query would wait for."""
    library.query_cards("any")
    threading.Thread(target=_load_text_model, args=[library], daemon=True).start()
    gc.freeze()  # else each full collection stops all requests while it walks the modules


def _load_text_model(library: Library) -> None:
    with suppress(Mpeg7Error):  # the first query with free text gives the message
        library.load_text_model()


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host.strip() or "127.0.0.1", port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Mpeg7Error(f"Port {port} is taken. Give another with --port N, or --port 0.") from error
        raise Mpeg7Error(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Connections inherit this. Without it, an answer's body waits 40 ms for its headers to be acknowledged.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
