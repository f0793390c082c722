import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from mpeg7engine import Library, Mpeg7Error
from tests.library.films import film

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback. Gives the address and the workers."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        started.append(
            subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True)
        )
        return started[-1]

    try:
        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        address = None
        while address is None and scheduler.poll() is None:
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers
    finally:
        for process in started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_a_cluster_gives_the_local_result_also_when_a_worker_is_killed(cluster, library, tmp_path):
    address, workers = cluster
    for seed in range(6):
        film(tmp_path / "films" / f"{seed}.mp4", seed, shots=2)
    library.index([tmp_path / "films"], scheduler=address, report=lambda _: workers[0].kill())
    local = Library(tmp_path / "local")
    local.index([tmp_path / "films"])
    assert workers[0].wait() == -signal.SIGKILL
    assert library.objects() == local.objects() and len(local.shots()) == 12
    assert library.keyframe(local.shots()[0].id) == local.keyframe(local.shots()[0].id)


def test_an_address_that_is_none_is_named(library, tmp_path):
    with pytest.raises(Mpeg7Error, match="Cannot reach a Dask scheduler at nonsense://"):
        library.index([film(tmp_path / "a.mp4")], scheduler="nonsense://")
