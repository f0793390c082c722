"""With real child processes."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock, Timeout

from mpeg7engine import DocumentError, Mpeg7Error, QueryError
from tests.knowledge.scene import cars

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l FILTER(?c != ?l) }"
COUNT = "SELECT (COUNT(*) AS ?n) { ?o a m7:Object }"


def test_a_runaway_query_is_ended_and_the_graph_stays_usable(library):
    cars(library)
    with pytest.raises(Mpeg7Error, match=r"time limit of 0\.3 s"):
        library.sparql(RUNAWAY, timeout=0.3)
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(library.sparql, [COUNT] * 2)) == [[{"n": 4}]] * 2


def test_errors_come_back_whole(library):
    with pytest.raises(QueryError, match="line 1"):
        library.sparql("SELECT")


def test_nesting_that_overflows_the_parser_is_an_error(library, tmp_path):
    with pytest.raises(Mpeg7Error, match="nested too deeply"):
        library.sparql("ASK " + "{" * 100_000 + "}" * 100_000)
    depth = 200_000
    (file := tmp_path / "deep.ttl").write_text(
        "<a:> <a:> " + "<<( <a:> <a:> " * depth + "1" + " )>>" * depth + " ."
    )
    with pytest.raises(DocumentError, match="nested too deeply"):
        library.import_knowledge(file)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_the_child_ends_with_its_parent_and_never_runs_the_script(library, tmp_path, ending):
    (script := tmp_path / "script.py").write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from mpeg7engine import Library\n"
        "print('started', flush=True)\n"
        f"Library({str(library.path)!r}).sparql({RUNAWAY!r}, timeout=120)\n"
    )
    with subprocess.Popen(
        [sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as parent:
        while parent.poll() is None and not (library.path / "cache" / "graph" / "progress").exists():
            time.sleep(0.05)
        time.sleep(0.3)
        lock = FileLock(library.path / "cache" / "graph.lock")
        with pytest.raises(Timeout):
            lock.acquire(timeout=0)
        parent.send_signal(getattr(signal, ending))
        assert parent.stdout.read() == b"started\n"
    with lock.acquire(timeout=60):
        assert lock.is_locked
