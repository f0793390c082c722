import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)  # fmt: skip
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material and real footage, which is not part of the repository."""
    folder = Path(os.environ.get("MPEG7_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "mpeg7").is_dir():
        pytest.skip("needs the reference material: set MPEG7_SHARED")
    return folder


@pytest.fixture
def library(tmp_path):
    from mpeg7engine import Library

    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def mpeg7(library, capsys, monkeypatch):
    """Runs the command on the `library` fixture, in this process. Gives its status, out and err."""
    from mpeg7engine.cli import main

    monkeypatch.setenv("MPEG7_LIBRARY", str(library.path))

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code or 0, out=out, err=err)

    return run
