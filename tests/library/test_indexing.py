import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from mpeg7engine import IndexingError, Library, Mpeg7Error
from tests.library.films import film


def statuses(outcomes):
    return [(os.path.basename(each.path), each.status) for each in outcomes]  # noqa: PTH119


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with Library(folder / "library") as library:
        library.index([film(folder / "race.mp4", shots=2)])
    return folder


@pytest.fixture
def race(library, tmp_path, original):
    """A file that `library` holds, with a judgement of its first moving object."""
    path = shutil.copy(original / "race.mp4", tmp_path / "race.mp4")
    library.index(path)
    library.feedback("RedCar", relevant=[next(o.id for o in library.objects() if o.kind == "moving")])
    return path


def test_ids_do_not_depend_on_jobs_or_place(library, tmp_path, original):
    library.index([shutil.copy(original / "race.mp4", tmp_path / "élan: 2.MP4")], jobs=1)
    first = Library(original / "library")
    assert [o.id for o in library.objects()] == [o.id for o in first.objects()] != []
    assert [(s.start, s.end) for s in library.shots()] == [(0, 1.2), (1.2, 2.4)]


def test_indexing_again_does_nothing_and_says_what_differs(library, race):
    before = library.objects()
    (same,), (other,) = library.index([race]), library.index([race], preset="fast")
    assert (same.status, same.notes) == ("unchanged", ())
    assert other.status == "unchanged" and "default preset, not fast" in other.notes[0]
    assert library.objects() == before
    assert statuses(library.index([race], preset="fast", reindex=True)) == [("race.mp4", "indexed")]
    assert library.videos()[0].extractor.startswith("fast/")
    assert library.judgements()[0].object in {each.id for each in library.objects()}
    assert library.check() == []


def test_a_copy_is_the_same_video_and_a_move_is_followed(library, race, tmp_path):
    before = [each.id for each in library.objects()]
    copy = shutil.copy(race, tmp_path / "copy.mp4")
    assert statuses(library.index([copy])) == [("copy.mp4", "copy")]
    assert library.show(copy).record.path == str(race)
    race.unlink()
    assert [(each.part, each.fault) for each in library.check()] == [("media", False)]
    assert len(library.query("moving red")) == 2  # offline is not removed
    assert statuses(library.index([copy])) == [("copy.mp4", "moved")]
    assert [(each.id, each.video) for each in library.objects()] == [(each, str(copy)) for each in before]
    assert library.object_pictures(before[0]) and len(library.judgements()) == 1 and library.check() == []


def test_a_replaced_file_loses_its_old_description_but_no_judgement(library, race):
    film(race, seed=5)
    assert sorted(statuses(library.index([race]))) == [("race.mp4", "indexed"), ("race.mp4", "replaced")]
    assert len(library.shots()) == 1 and len(library.judgements()) == 1 and library.check() == []


def test_a_renamed_file_whose_name_is_taken_keeps_its_description(library, race, tmp_path):
    old = library.videos()[0].id
    race.rename(tmp_path / "was.mp4")
    film(race, seed=5)
    assert statuses(library.index([tmp_path])) == [("race.mp4", "indexed"), ("was.mp4", "moved")]
    assert library.videos()[1].id == old


def test_a_bad_file_is_named_and_the_rest_are_indexed(library, mpeg7, tmp_path):
    folder = film(tmp_path / "in" / "deep" / "good.mp4").parents[1]
    (folder / "empty.mp4").touch()
    (folder / "text.avi").write_text("no video in here")
    (folder / "notes.txt").write_text("a stray file")
    (folder / "._good.mp4").write_bytes(b"\0\5\26\7")
    (folder / "loop").symlink_to(folder)
    result = mpeg7("index", folder, tmp_path / "absent.mp4", "--json")
    assert result.status == 1 and "Traceback" not in result.err
    found = {os.path.basename(each["path"]): each["status"] for each in json.loads(result.out)}  # noqa: PTH119
    failed = dict.fromkeys(("empty.mp4", "text.avi", "absent.mp4"), "failed")
    assert found == failed | {"notes.txt": "ignored", "good.mp4": "indexed"}
    assert all(name in result.err for name in found) and len(library.videos()) == 1
    with pytest.raises(IndexingError, match=r"absent\.mp4: no such file"):
        library.index([tmp_path / "absent.mp4"])


def test_a_script_needs_no_main_guard(tmp_path, original):
    script = tmp_path / "script.py"
    script.write_text(
        "from mpeg7engine import Library\nprint('once')\n"
        f"print(Library('archive').index([{str(original / 'race.mp4')!r}])[0].shots)"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True).split() == ["once", "2"]


def test_masks_are_a_palette_png_for_every_frame(original, tmp_path):
    library, folder = Library(original / "library"), tmp_path / "masks"
    assert library.masks(original / "race.mp4", folder) == 60 == library.masks(library.videos()[0].id, folder)
    assert sorted(each.name for each in folder.iterdir()) == [f"{n:05}.png" for n in range(60)]
    with Image.open(folder / "00015.png") as image:
        assert (image.mode, image.size) == ("P", (192, 108))
        mover = next(each for each in library.objects() if each.kind == "moving")
        assert (
            np.array(image)[62, 94] == library.show(mover.id).mask_number and not np.array(image)[:30].any()
        )


def test_masks_do_not_overwrite_other_pictures(original, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "00000.png")
    with pytest.raises(Mpeg7Error, match="would be lost"):
        Library(original / "library").masks(original / "race.mp4", tmp_path)
    assert Image.open(tmp_path / "00000.png").size == (4, 4)


def test_list_and_show_have_the_documented_keys(original, mpeg7):
    keys = {
        "videos": "id path width height duration",
        "shots": "id video start end",
        "objects": "id shot video kind start end words",
    }
    for things, names in keys.items():
        first = json.loads(mpeg7("list", things, "--json", "--library", original / "library").out)[0]
        assert set(names.split()) <= set(first)
        assert first["id"] in mpeg7("list", things, "--library", original / "library").out
        assert first["id"] in mpeg7("show", first["id"].upper(), "--library", original / "library").out
    shown = json.loads(mpeg7("show", first["id"], "--json", "--library", original / "library").out)
    assert shown[0]["words"] == first["words"] and "dominant_color" in shown[0]["descriptors"]


def test_tags_in_an_old_encoding_do_no_harm(library, tmp_path):
    path = film(tmp_path / "old.mp4")
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(
        path.read_bytes().replace(b"Lavf", b"\xe9t\xe9 ").replace(b"VideoHandler", b"Vid\xe9oHandler")
    )
    assert [each.status for each in library.index([path])] == ["indexed"]
