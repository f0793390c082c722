import json
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from mpeg7engine import Library, LibraryError, NotFoundError
from mpeg7engine.store import columns
from tests.made import BLUE, add, shot, thing


@pytest.fixture
def filled(library):
    add(library, shot(thing(), end=5), shot(thing(BLUE, 5, 8), start=5), name="a.mp4")
    add(library, shot(thing()), name="b.mp4")
    return library


def documents(library):
    return {file.relative_to(library.path): file.read_bytes() for file in library.path.glob("mpeg7/*/*.xml")}


def test_each_shot_has_a_document(filled):
    assert {file.stem for file in documents(filled)} == {each.id for each in filled.shots()}
    assert filled.check() == []


def test_remove_takes_documents_and_objects_away(filled, mpeg7):
    gone = filled.objects("/media/a.mp4")[0]
    assert mpeg7("remove", "/media/a.mp4").status == 0
    assert [each.path for each in filled.videos()] == ["/media/b.mp4"] and len(documents(filled)) == 1
    with pytest.raises(NotFoundError):
        filled.show(gone.id)
    assert mpeg7("remove", "/media/a.mp4").status == 1
    assert filled.check() == []


def test_check_finds_and_rebuilds_documents(filled, mpeg7):
    before = documents(filled)
    edited, deleted, _ = (filled.path / each for each in sorted(before))
    edited.write_bytes(edited.read_bytes()[:-50])
    deleted.unlink()
    (filled.path / "mpeg7" / "v0123456789abcdef").mkdir()
    found = mpeg7("check", "--json")
    assert found.status == 1 and len(json.loads(found.out)) == 3
    assert mpeg7("check", "--repair").status == 0
    assert documents(filled) == before and filled.check() == []


def test_check_finds_a_cache_that_lies(filled):
    before = filled.objects()
    folder = filled.path / "cache" / "columns"
    manifest, _ = columns.load(folder)
    with manifest.file(folder).open("r+b") as file:
        file.seek(manifest.extents["objects.end"].offset)
        file.write(b"\x01" * 8)
    assert [each.part for each in filled.check()] == ["cache"]
    assert [each.repaired for each in filled.check(repair=True)] == [True]
    assert filled.objects() == before


def test_check_finds_a_damaged_description_and_keeps_its_document(filled):
    before = documents(filled)
    with closing(sqlite3.connect(filled.path / "library.sqlite")) as raw, raw:
        raw.execute("UPDATE objects SET description = x'00' WHERE number = 1")
    assert [(each.part, each.fault) for each in filled.check(repair=True)] == [("database", True)]
    assert documents(filled) == before


def test_a_backup_of_a_library_in_use_is_sound(filled, tmp_path):
    filled.feedback("RedCar", relevant=[filled.objects()[0].id])
    stop = threading.Event()

    def churn():
        while not stop.is_set():
            add(filled, shot(thing()), name="coming and going")
            filled.remove("/media/coming and going")

    writer = threading.Thread(target=churn)
    writer.start()
    try:
        copies = [filled.backup(tmp_path / f"copy{number}") for number in range(5)]
    finally:
        stop.set()
        writer.join()
    shutil.rmtree(filled.path)
    for copy in map(Library, copies):
        assert copy.check() == [] and len(copy.judgements()) == 1 and len(copy.videos()) >= 2


def test_a_backup_overwrites_nothing(filled, tmp_path):
    (tmp_path / "used").mkdir()
    (tmp_path / "used" / "notes.txt").write_text("mine")
    for target in (tmp_path / "used", tmp_path / "used" / "notes.txt", filled.path / "inner"):
        with pytest.raises(LibraryError):
            filled.backup(target)
    assert (tmp_path / "used" / "notes.txt").read_text() == "mine"
