"""What a release stored opens whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from mpeg7engine import Library
from mpeg7engine.store.database import FORMAT_VERSION
from tests.formats.freeze import MACHINE, described, held


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def frozen(request, tmp_path, monkeypatch):
    monkeypatch.setenv("MPEG7_MACHINE", MACHINE)
    shutil.unpack_archive(Path(__file__).with_name(f"{request.param}.zip"), tmp_path / "frozen")
    return tmp_path / "frozen", json.loads((tmp_path / "frozen" / "held.json").read_text())


def assert_kept(then, now):
    """A later release may add fields, and may not lose or change any."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_kept(value, now[key])
    elif isinstance(then, list):
        for pair in zip(then, now, strict=True):
            assert_kept(*pair)
    else:
        assert then == now


def test_a_library_opens_whole_and_goes_on_working(frozen, tmp_path):
    folder, then = frozen
    with Library(folder / "library", create=False) as library:
        assert_kept(then["held"], held(library))
        assert library.token_user(then["token"]) == "editor"
        assert [each for each in library.check() if each.fault] == []
        assert "Face" not in [each.name for each in library.keywords()]
        assert len(library.query('where text: "café"')) == 1
        assert library.masks("/media/box.mp4", tmp_path / "masks") == 60
        best, contested = library.query("Box", user="editor")[:2]
        assert best.score == contested.score == 1
        assert len(library.search_results("boxes", user="editor")) >= 2
        library.feedback("Box", irrelevant=best.objects, user="editor")
        assert best.shot not in [hit.shot for hit in library.query("Box", user="editor")]


def test_its_exports_are_read(frozen, library, tmp_path):
    folder, then = frozen
    library.import_documents(folder / "export")
    now = described(library)
    assert_kept({key: then["held"][key] for key in now}, now)
    with Library(tmp_path / "other") as other:
        other.import_knowledge(folder / "taught.jsonld")
        assert len(other.judgements("Box")) == len(then["held"]["judgements"])
