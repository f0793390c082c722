import select
import socket
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from mpeg7engine.knowledge import child


@pytest.fixture
def in_process(monkeypatch):
    """Does the child's work in this process, which is many times quicker. test_child.py uses real ones."""
    monkeypatch.setattr(child, "in_child", lambda function, *arguments: function(*arguments))
    monkeypatch.setattr(child, "limited", lambda seconds: nullcontext())


@pytest.fixture
def listener():
    """A server of our own on loopback, to show that nothing calls it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield SimpleNamespace(
            address=f"http://127.0.0.1:{server.getsockname()[1]}/",
            called=lambda: bool(select.select([server], [], [], 0)[0]),
        )
