"""Worker processes on this machine. A decoder that crashes or hangs takes only its own task with it.

They are plain child programs: `multiprocessing` would run the user's script again in each.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

from mpeg7engine.extract.tasks import Ended, Event, Task

BACKLOG = 64  # events that wait while a video is stored; past it workers wait, so that memory stays flat

_PROGRAM = "from mpeg7engine.extract.tasks import serve; serve()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc keeps small freed blocks aside, between frame buffers, which then cannot be joined and used again.
_FLAT_MEMORY = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0"}


class Crew(Protocol):
    """Runs tasks, some at a time. The events of each come under its key, and the last is `Ended`."""

    size: int

    def submit(self, key: int, task: Task) -> None: ...

    def next_event(self) -> tuple[int, Event]: ...

    def close(self) -> None: ...


class Worker:
    def __init__(self) -> None:
        self._ticks_left: float | None = None  # seconds, counted so that a suspended program loses none
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | _FLAT_MEMORY | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C reaches only the parent, which ends its workers
        )
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, task: Task) -> Iterator[Event]:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(task, self._process.stdin)
            self._process.stdin.flush()
            while True:
                self._ticks_left = task.patience
                event: Event = pickle.load(self._process.stdout)
                self._ticks_left = None
                yield event
                if isinstance(event, Ended):
                    return
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            hung = self._ticks_left is not None and self._ticks_left <= 0
            self.stop()
            yield Ended(
                f"the decoder made no progress for {task.patience:.0f} seconds, and was stopped"
                if hung
                else f"the decoder crashed, or ran out of memory (status {self._process.returncode})"
            )

    def stop(self) -> None:
        self._stopped.set()
        self._process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()

    def _watch(self) -> None:
        while not self._stopped.wait(1):
            if (left := self._ticks_left) is not None:
                self._ticks_left = left - 1 if self._ticks_left is left else self._ticks_left
                if left <= 1:
                    self._process.kill()


class LocalCrew:
    def __init__(self, size: int) -> None:
        self.size = size
        self._tasks: queue.SimpleQueue[tuple[int, Task] | None] = queue.SimpleQueue()
        self._events: queue.Queue[tuple[int, Event]] = queue.Queue(BACKLOG)
        self._workers: list[Worker] = []
        self._hiring = threading.Lock()
        self._closed = False

    def start(self, count: int) -> None:
        """Have this many workers running, since one takes a moment to load the decoder."""
        while len(self._workers) < min(count, self.size):
            self._workers.append(Worker())
            threading.Thread(target=self._work, args=[len(self._workers) - 1], daemon=True).start()

    def submit(self, key: int, task: Task) -> None:
        self._tasks.put((key, task))
        self.start(len(self._workers) + 1)

    def next_event(self) -> tuple[int, Event]:
        return self._events.get()

    def close(self) -> None:
        with self._hiring:
            self._closed = True
        for worker in self._workers:
            self._tasks.put(None)
            worker.stop()
        with suppress(queue.Empty):  # free the threads that wait with an event
            while True:
                self._events.get_nowait()

    def _work(self, place: int) -> None:
        while job := self._tasks.get():
            key, task = job
            with self._hiring:
                if self._closed:
                    return
                try:
                    if not self._workers[place].alive:
                        self._workers[place].stop()
                        self._workers[place] = Worker()
                except OSError as error:
                    self._events.put((key, Ended(f"no worker could be started ({error.strerror})")))
                    continue
            for event in self._workers[place].run(task):
                if not self._closed:
                    self._events.put((key, event))
