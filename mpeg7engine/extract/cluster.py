"""The same tasks on Dask distributed. Workers read the media; the results come back to the caller."""

import logging
import queue
import threading
from typing import Any

from mpeg7engine.errors import MissingExtraError, Mpeg7Error
from mpeg7engine.extract.tasks import Decoded, Ended, Event, Task
from mpeg7engine.extract.workers import Worker

CONNECTING = 15  # seconds to reach the scheduler
JOINING = 60  # seconds for its first worker to appear

_own = threading.local()


class ClusterCrew:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingExtraError(
                '--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"'
            ) from error
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we report its failures ourselves
        try:
            self._client = Client(address, timeout=CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise Mpeg7Error(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=JOINING)
        except TimeoutError as error:
            self.close()
            raise Mpeg7Error(f"The scheduler has no workers. Start one: dask worker {address}") from error
        self.size: int = sum(self._client.nthreads().values())
        self._running: dict[Any, int] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._events: list[tuple[int, Event]] = []

    def submit(self, key: int, task: Task) -> None:
        future = self._client.submit(run_apart, task, pure=False)
        self._running[future] = key
        future.add_done_callback(self._finished.put)

    def next_event(self) -> tuple[int, Event]:
        if not self._events:
            future = self._finished.get()
            key = self._running.pop(future)
            try:
                events: list[Event] = future.result()
            except Exception as error:  # whatever the cluster raises costs only this file
                events = [Ended(f"the cluster could not do it ({type(error).__name__}: {error})")]
            self._events = [(key, event) for event in reversed(events)]
        return self._events.pop()

    def close(self) -> None:
        self._client.close()


def run_apart(task: Task) -> list[Event]:
    """On a Dask worker. Each thread has a process of its own, so that a crash there spares the worker."""
    if not hasattr(_own, "worker") or not _own.worker.alive:
        _own.worker = Worker()
    events: list[Event] = []
    seconds = 0.0
    for event in _own.worker.run(task):
        if isinstance(event, Decoded):
            seconds += event.seconds
        else:
            events.append(event)
    return [Decoded(seconds), *events]
