import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mpeg7engine import IndexingError, Library
from mpeg7engine.extract import tasks, workers
from tests.library.films import film
from tests.library.killing import WORKS, prepare, trial

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals, /proc and mounts")

MPEG7 = [sys.executable, "-m", "mpeg7engine"]


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    folder = tmp_path_factory.mktemp("material")
    prepare(folder)
    return folder


@pytest.mark.parametrize("work", WORKS)
def test_a_kill_loses_nothing(material, tmp_path, work):
    trial(material, tmp_path / "library", work, seed=1)


def test_a_kill_between_rename_and_commit_is_undone(material, tmp_path):
    folder = shutil.copytree(material / "library", tmp_path / "library")
    program = """
import os, sys
from mpeg7engine import Library
from mpeg7engine.library.staging import Stage
swap = Stage.swap
Stage.swap = lambda self: (swap(self), os.kill(os.getpid(), 9))
library = Library(sys.argv[1])
library.remove(library.videos()[0].id)
"""
    assert subprocess.run([sys.executable, "-c", program, folder]).returncode == -signal.SIGKILL
    assert len(list(folder.glob("mpeg7/*"))) == 2
    assert Library(folder).check() == [] and len(list(folder.glob("mpeg7/*"))) == 3


@pytest.mark.parametrize(("harm", "cause"), [(signal.SIGSEGV, "crashed"), (signal.SIGSTOP, "no progress")])
def test_a_decoder_that_crashes_or_hangs_costs_one_file(material, library, monkeypatch, harm, cause):
    def doomed(task):
        return isinstance(task, tasks.Open) and task.path.name == "1.mp4"

    def run(worker, task, run=workers.Worker.run):
        if doomed(task):
            worker._process.send_signal(harm)
        return run(worker, task)

    monkeypatch.setattr(workers.Worker, "run", run)
    monkeypatch.setattr(tasks.Open, "patience", property(lambda task: 2 if doomed(task) else 120))
    with pytest.raises(IndexingError, match=rf"1\.mp4: the decoder.*{cause}"):
        library.index([material / "films"], jobs=1)
    assert [Path(each.path).name for each in library.videos()] == ["0.mp4", "2.mp4"]


def test_ctrl_c_stops_and_leaves_no_process(material, tmp_path):
    for number in range(200):
        (tmp_path / f"{number}.mp4").write_bytes((material / "films" / "0.mp4").read_bytes() + bytes(number))
    command = [*MPEG7, "index", tmp_path, "--jobs", "2", "--library", tmp_path / "library"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 - background jobs ignore it
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=restore
    ) as program:
        assert program.stderr.readline().startswith("indexed")
        children = [
            pid for f in Path(f"/proc/{program.pid}/task").glob("*/children") for pid in f.read_text().split()
        ]
        os.killpg(program.pid, signal.SIGINT)
        assert "Traceback" not in program.stderr.read()
    assert program.returncode == 130
    assert len(children) == 2 and not any(Path("/proc", pid).exists() for pid in children)
    library = Library(tmp_path / "library")
    assert 1 <= len(library.videos()) < 200 and library.check() == []


def on_small_disk(tmp_path, script):
    """Run a shell script with a 3 MB disk at ./disk, which only it can see."""
    (tmp_path / "disk").mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=3m small disk && eval "$0"']
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], cwd=tmp_path).returncode:
        pytest.skip("cannot mount a small disk here")
    environment = os.environ | {"MPEG7_LIBRARY": "disk/library", "PYTHON": sys.executable}
    script = 'mpeg7() { "$PYTHON" -m mpeg7engine "$@" 2>&1; echo "status $?"; }; ' + script
    return subprocess.check_output([*mounted, script], cwd=tmp_path, env=environment, text=True)


def test_a_full_disk_costs_only_the_file_that_does_not_fit(material, tmp_path):
    shutil.copytree(material / "films", tmp_path / "films")
    film(tmp_path / "long.mp4", seed=9, shots=20)
    said = on_small_disk(
        tmp_path,
        """mpeg7 index films/0.mp4
        head -c $(( $(df -B1 --output=avail disk | tail -1) - 200000 )) /dev/zero > disk/ballast
        mpeg7 index long.mp4; mpeg7 list videos; rm disk/ballast; mpeg7 index long.mp4; mpeg7 check""",
    )
    first, full, listed, again, checked, _ = said.split("status ")
    assert full.startswith("0") and listed.startswith("1") and "Traceback" not in said
    assert "long.mp4" in full and ("no space" in full or "full" in full)
    assert "0.mp4" in listed and "long.mp4" not in listed
    assert "indexed" in first and "20 shots" in again and "sound" in checked


def test_a_read_only_library_answers_and_refuses_changes(material, tmp_path):
    shutil.copytree(
        material / "library", tmp_path / "source", ignore=shutil.ignore_patterns("cache", "mpeg7")
    )
    said = on_small_disk(
        tmp_path,
        """cp -r source disk/library; mount -o remount,bind,ro disk
        mpeg7 query 'moving red'; mpeg7 define Box red; mpeg7 index .""",
    )
    asked, defined, indexed, last = said.split("status ")
    assert "0.mp4" in asked and defined.startswith("0")
    assert "read-only" in defined and indexed.startswith("1")
    assert "read-only" in indexed and last.startswith("1") and "Traceback" not in said


def test_two_indexers_a_server_and_a_script_share_a_library(material, tmp_path):
    import httpx

    folder = shutil.copytree(material / "library", tmp_path / "library")
    for name, seeds in (("a", (10, 11, 12)), ("b", (12, 13, 14))):
        for seed in seeds:
            film(tmp_path / name / f"{seed}.mp4", seed)
    library = Library(folder)
    judged, asked = library.objects()[1].id, 0
    serve = [*MPEG7, "serve", "--port", "0", "--no-browser", "--library", folder]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, token = server.stdout.readline().strip().split("/?token=")
            client = httpx.Client(
                base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False
            )
            indexers = [subprocess.Popen([*MPEG7, "index", tmp_path / n, "--library", folder]) for n in "ab"]
            while any(each.poll() is None for each in indexers):
                asked += 1
                library.feedback("RedCar", irrelevant=[judged], user=f"user{asked}")
                assert len(client.get("/api/query", params={"q": "moving red"}).json()) >= 9
                time.sleep(0.05)
            assert len(client.get("/api/query", params={"q": "moving red"}).json()) == 14
        finally:
            server.terminate()
    assert [each.returncode for each in indexers] == [0, 0]
    assert len(library.videos()) == 8 and len(library.judgements()) == asked + 1 and library.check() == []
