"""Keeps BLAS on the calling thread. Its own threads spin while they wait for a core, which makes the many
small products of a round a hundred times slower on a busy machine, such as a server with several users."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

_lock, _limits = threading.Lock(), ExitStack()
_users = 0


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator. The setting is the whole process's, so the last thread to leave puts it back."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_libraries().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
