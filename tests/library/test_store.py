import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine import Library, LibraryError, ids
from mpeg7engine.store import columns
from tests.made import BLUE, add, shot, thing


def test_what_is_stored_comes_back_equal(library):
    (stored,) = add(library, shot(thing(), thing(BLUE, start="1/3")))
    with Library(library.path) as again:
        assert again.description(stored.id) == stored
        assert again.description(stored.objects[1].id) == stored.objects[1]


def test_a_newer_format_is_refused(library):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as raw:
        raw.execute("PRAGMA user_version = 99")
    with pytest.raises(LibraryError, match=r"format 99.*Upgrade"):
        Library(library.path)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "library.sqlite").write_text("not a database, " * 100)
    with pytest.raises(LibraryError, match="not a database"):
        Library(tmp_path)
    with pytest.raises(LibraryError, match="it is a file"):
        Library(tmp_path / "library.sqlite")


def test_a_mistyped_library_is_not_an_empty_result(mpeg7, tmp_path):
    result = mpeg7("list", "videos", "--library", tmp_path / "typo")
    assert result.status == 1 and "no library" in result.err
    assert not (tmp_path / "typo").exists()


def test_the_library_may_be_named_before_the_command(mpeg7, tmp_path):
    with Library(tmp_path / "other") as other:
        add(other, shot(thing()), name="elsewhere.mp4")
    assert "elsewhere.mp4" in mpeg7("--library", tmp_path / "other", "list", "videos").out


def test_many_may_make_one_library_at_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: Library(tmp_path / "new").videos(), range(6))) == [[]] * 6


def test_an_open_library_sees_what_another_adds_and_removes(library):
    assert library.objects() == []
    with Library(library.path) as other:
        for name in "abc":
            add(other, shot(thing()), name=name)
        assert [each.video for each in library.objects()] == ["/media/a", "/media/b", "/media/c"]
        other.remove("/media/b")
    assert [each.video for each in library.objects()] == ["/media/a", "/media/c"]


@pytest.mark.parametrize("harm", ["delete", "truncate", "manifest"])
def test_a_lost_cache_is_made_again(library, harm):
    add(library, shot(thing(), thing(BLUE)))
    before = library.objects()
    library.close()
    folder = library.path / "cache" / "columns"
    if harm == "delete":
        shutil.rmtree(library.path / "cache")
    elif harm == "truncate":
        os.truncate(next(folder.glob("*.columns")), 100)
    else:
        (folder / "manifest.json").write_text("{")
    assert Library(library.path).objects() == before


def test_a_cache_from_another_history_is_not_believed(library, tmp_path):
    add(library, shot(thing()), name="red")
    library.objects()
    with Library(tmp_path / "other") as other:
        add(other, shot(thing(BLUE)), name="blue")
        shutil.copytree(library.path / "cache", other.path / "cache")
        assert [each.video for each in other.objects()] == ["/media/blue"]


def test_a_path_need_not_be_utf8(library):
    add(library, shot(thing()), name="latin", path=os.fsdecode(b"/media/caf\xe9.mp4"))
    assert os.fsencode(library.videos()[0].path) == b"/media/caf\xe9.mp4"
    assert library.shots()[0].video == library.videos()[0].path


def test_an_id_covers_the_description():
    red, blue = (ids.with_ids("s1", [thing(color)])[0].id for color in ((200, 0, 0), BLUE))
    assert red != blue and ids.PATTERN.fullmatch(red)
    assert len({each.id for each in ids.with_ids("s1", [thing(), thing()])}) == 2


@given(st.lists(st.integers(0, 40), min_size=1, max_size=6))
def test_earlier_readers_keep_their_rows_while_columns_grow(tmp_path_factory, sizes):
    folder, manifest, snapshots = tmp_path_factory.mktemp("columns"), columns.Manifest("test"), []
    whole = np.arange(3 * sum(sizes), dtype=np.int16).reshape(-1, 3)
    for part in np.split(whole, np.cumsum(sizes)[:-1]):
        columns.append(folder, manifest, {"wide": part, "narrow": part[:, 0] / 2})
        columns.publish(folder, manifest)
        snapshots.append(columns.load(folder)[1])
    for arrays, length in zip(snapshots, np.cumsum(sizes), strict=True):
        assert np.array_equal(arrays["wide"], whole[:length])
        assert np.array_equal(arrays["narrow"], whole[:length, 0] / 2)
