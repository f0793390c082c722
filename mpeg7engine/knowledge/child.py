"""Runs one function in a process of its own.

Oxigraph has no time limit, and text that is nested deeply enough overflows its stack, so it never reads a
user's query or file in the caller's process. The child is a fresh interpreter: it imports no user script.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from mpeg7engine.errors import Mpeg7Error

T = TypeVar("T")

MAX_MEMORY = 3 << 30  # bytes: sorts some ten million rows, and leaves a laptop usable
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer);"
    "from mpeg7engine.knowledge.child import serve; serve()"
)


class StoppedError(Mpeg7Error):
    """The child ended without an answer. The message completes a sentence that names the work."""


class TimeLimitError(StoppedError):
    """The child was ended because its time was up."""


def in_child(function: Callable[..., T], *arguments: object) -> T:
    """The result of a module-level function, or the `Mpeg7Error` that it raised."""
    pipe, command = subprocess.PIPE, [sys.executable, "-P", "-c", _START]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread's buffer would count as memory
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment) as child,
    ):
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(pickle.dumps(sys.path) + pickle.dumps((function, arguments)))
                child.stdin.flush()
            reply = child.stdout.read()
            status = child.wait()
        finally:
            child.kill()
        if status != 0:
            log.seek(0)
            raise _cause(log.read().decode(errors="replace"))
    outcome: T | Mpeg7Error = pickle.loads(reply)
    if isinstance(outcome, Mpeg7Error):
        raise outcome
    return outcome


def _cause(log: str) -> StoppedError:
    if "Timeout (" in log:
        return TimeLimitError("ran past its time limit")
    if "memory allocation" in log or "MemoryError" in log or "bad_alloc" in log:
        return StoppedError(f"needs more than {MAX_MEMORY >> 30} GB of memory")
    if "Traceback" in log:
        return StoppedError(f"failed ({log.strip().splitlines()[-1]})")
    return StoppedError("is nested too deeply, or its process was killed")


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """In the child: end it if this block takes longer, or needs more than `MAX_MEMORY`."""
    with ExitStack() as undo:
        faulthandler.dump_traceback_later(seconds, exit=True)  # a thread in C: it needs no interpreter lock
        undo.callback(faulthandler.cancel_dump_traceback_later)
        if sys.platform != "win32":
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            before = resource.getrlimit(resource.RLIMIT_DATA)
            if before[0] == resource.RLIM_INFINITY or before[0] > MAX_MEMORY:
                with suppress(ValueError, OSError):  # macOS refuses this limit
                    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, before[1]))
                    undo.callback(resource.setrlimit, resource.RLIMIT_DATA, before)
        yield


def serve() -> None:
    """The child's whole life."""
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    outcome: Any
    try:
        outcome = function(*arguments)
    except Mpeg7Error as error:
        outcome = error
    pickle.dump(outcome, replies)
    replies.flush()
    os._exit(0)


def _end_with_parent() -> None:
    os.read(0, 1)  # the parent holds the pipe open, and says no more
    os._exit(1)
