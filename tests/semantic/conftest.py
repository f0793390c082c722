import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from mpeg7engine import Library
from mpeg7engine.semantic import files
from mpeg7engine.store.catalogue import stamp_of
from tests.semantic.stand_in import ColorModel, write_media


@pytest.fixture
def model(monkeypatch):
    """A stand-in that knows only colours, so that these tests are quick and need no extra."""
    stand_in = ColorModel()
    monkeypatch.setitem(sys.modules, "mpeg7engine.semantic.model", SimpleNamespace(load=lambda _: stand_in))
    monkeypatch.setattr(files, "find_spec", lambda name: True)
    for module in ("embedding", "phrases"):
        monkeypatch.setattr(f"mpeg7engine.library.{module}.model_folder", lambda source, _=None: Path(source))
    return stand_in


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr(files, "find_spec", lambda name: None)


@pytest.fixture(scope="session")
def _indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colors")
    write_media(folder / "media")
    with Library(folder / "library") as library:
        library.index(folder / "media", jobs=1)
    return folder


@pytest.fixture
def media(_indexed, tmp_path):
    """Stills of several colours, and a film of a red box on green."""
    return shutil.copytree(_indexed / "media", tmp_path / "media")


@pytest.fixture
def library(_indexed, media, tmp_path):
    """With `media` indexed, and nothing embedded."""
    uncached = shutil.ignore_patterns("cache")
    with Library(shutil.copytree(_indexed / "library", tmp_path / "library", ignore=uncached)) as opened:
        for each in opened.videos():
            path = media / Path(each.path).name
            opened._link(opened.description(each.id), path, stamp_of(path))
        yield opened
