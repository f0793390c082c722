import json

import pytest

from mpeg7engine import Library, ids
from mpeg7engine.pictures import DescribedShot, ShotPictures
from tests import made
from tests.xml.documents import (
    RED,
    captions,
    listed,
    parts,
    regions,
    save,
    segment,
    shot_list,
    text,
    time,
    video,
)

SHOTS = ((0, 5, "harbour"), (5, 10))
CUES = ((0, 2, "hello"), (4, 6, "flood"))
TOGETHER = [(0, 5, ("harbour", "hello", "flood")), (5, 10, ("flood",))]


@pytest.mark.parametrize("order", ["both", "shots first", "captions first"])
def test_captions_join_their_shots_whichever_came_first(library, tmp_path, order):
    shots = save(tmp_path / "in" / "list.xml", shot_list(*SHOTS))
    cues = save(tmp_path / "in" / "clip.en.xml", captions(*CUES))
    batches = {"both": [tmp_path / "in"], "shots first": [shots, cues], "captions first": [cues, shots]}[
        order
    ]
    for batch in batches:
        library.import_documents(batch)
    assert listed(library) == TOGETHER
    assert [each.path for each in library.videos()] == ["clip.mp4"]
    for batch in (shots, cues, tmp_path / "in"):
        assert {each.status for each in library.import_documents(batch)} == {"unchanged"}


def test_captions_alone_can_be_searched_and_survive_an_export(library, tmp_path):
    library.import_documents(save(tmp_path / "talk.xml", captions((1, 3, "a"), (2, 4, "b"))))
    assert listed(library) == [(1, 2, ("a",)), (2, 4, ("a", "b"))]
    library.export(tmp_path / "out")
    with Library(tmp_path / "other") as other:
        other.import_documents(tmp_path / "out")
        assert list(other.shots()) == list(library.shots())


def test_text_about_the_whole_video_is_in_every_shot(library, tmp_path):
    library.import_documents(
        save(tmp_path / "a.xml", video(text("news"), parts(segment(0, 1), segment(1, 2))))
    )
    assert listed(library) == [(0, 1, ("news",)), (1, 2, ("news",))]


def test_the_finer_of_two_decompositions_gives_the_shots(library, tmp_path):
    content = video(parts(segment(0, 4, "story")), parts(segment(0, 1), segment(1, 4)))
    library.import_documents(save(tmp_path / "a.xml", content))
    assert listed(library) == [(0, 1, ("story",)), (1, 4, ("story",))]


def test_regions_outside_segments_go_to_their_shot(library, tmp_path):
    region = regions(
        f"<MovingRegion><SpatioTemporalLocator>{time(6, 7)}</SpatioTemporalLocator>{RED}</MovingRegion>"
    )
    file = save(tmp_path / "a.xml", video(parts(segment(0, 5), segment(5, 9)), region))
    library.import_documents(file)
    assert library.import_documents(file)[0].status == "unchanged"
    assert [hit.start for hit in library.query("moving red")] == [5]


@pytest.mark.parametrize("together", [True, False])
def test_one_relative_address_in_two_folders_is_two_videos(library, tmp_path, together):
    files = [save(tmp_path / "in" / str(cut) / "a.xml", shot_list((0, cut), (cut, 9))) for cut in (3, 4)]
    for batch in [tmp_path / "in"] if together else files:
        library.import_documents(batch)
    copy = save(tmp_path / "elsewhere" / "b.xml", files[0].read_text().encode("utf-16"))
    assert library.import_documents(copy)[0].status == "unchanged"
    assert len(list(library.videos())) == 2


def test_an_indexed_video_keeps_its_shots_and_pictures_and_gains_text(library, tmp_path):
    film, shots = made.video(
        made.shot(made.thing(), end=4), made.shot(start=4), name="clip.mp4", extractor="default/1"
    )
    library._admit(film, [DescribedShot(each, ShotPictures(0.0, b"jpeg", b"", ())) for each in shots])
    objects = list(library.objects())
    file = save(
        tmp_path / "a.xml", shot_list((0, 3, "early"), (3, 10, "late"), uri="file:///D:/tapes/CLIP.MP4")
    )
    [report] = library.import_documents(file)
    assert listed(library) == [(0, 4, ("early", "late")), (4, 10, ("late",))]
    assert list(library.objects()) == objects
    assert library.keyframe(shots[0].id).keyframe == b"jpeg"
    assert "`index --shots` uses them" in " ".join(report.skipped)
    assert library.import_documents(file)[0].status == "unchanged"


def test_a_shots_text_does_not_cross_a_cut_that_is_a_frame_off(library, tmp_path):
    made.add(
        library,
        made.shot(end=4),
        made.shot(start=4, end=7),
        made.shot(start=7),
        name="clip.mp4",
        extractor="default/1",
    )
    library.import_documents(save(tmp_path / "a.xml", shot_list((0, 3.96, "early"), (3.96, 10, "late"))))
    assert [text for _, _, text in listed(library)] == [("early",), ("late",), ("late",)]


def test_a_namesake_of_another_length_is_another_video(library, tmp_path):
    made.add(library, made.shot(), name="clip.mp4", extractor="default/1")
    library.import_documents(save(tmp_path / "a.xml", video(time(0, 600), parts(segment(0, 600, "other")))))
    assert len(list(library.videos())) == 2


def test_an_export_takes_over_a_catalogue_of_its_video(library, tmp_path):
    made.add(library, made.shot(made.thing()), name="clip.mp4", extractor="default/1")
    library.export(tmp_path / "out")
    with Library(tmp_path / "other") as other:
        other.import_documents(save(tmp_path / "a.xml", shot_list(*SHOTS)))
        other.import_documents(tmp_path / "out")
        assert listed(other) == [(0, 10, ("harbour",))]
        assert list(other.objects()) == list(library.objects())


def test_media_is_found_by_content_and_linked_only_when_asked(library, tmp_path):
    moved = save(tmp_path / "disk" / "renamed.mp4", "the film")
    save(tmp_path / "disk" / "film.mp4", "another film")
    listed_film = save(tmp_path / "disk" / "deep" / "clip.mov", "a third")
    made.add(library, made.shot(made.thing()), id=ids.video_id(moved), extractor="default/1")
    library.export(tmp_path / "out")
    save(tmp_path / "out" / "list.xml", shot_list(*SHOTS, uri="file:///old/clip.mp4"))
    with Library(tmp_path / "other") as other:
        other.import_documents(tmp_path / "out")
        assert [(each.path, each.linked) for each in other.videos()] == [
            ("/media/film.mp4", False),
            ("/old/clip.mp4", False),
        ]
        shots = {each.id for each in other.shots()}
        other.import_documents(tmp_path / "out", media=tmp_path / "disk")
        assert {each.path for each in other.videos() if each.linked} == {str(moved), str(listed_film)}
        assert {each.id for each in other.shots()} == shots
        again = other.import_documents(tmp_path / "out", media=tmp_path / "disk")
        assert {each.status for each in again} == {"unchanged"}


def test_the_command_reports_on_each_file_and_imports_the_good_ones(mpeg7, library, tmp_path):
    save(tmp_path / "in" / "good.xml", shot_list(*SHOTS).replace("</Video>", "<Mosaic/></Video>"))
    save(tmp_path / "in" / "empty.xml", "<Mpeg7/>")
    save(tmp_path / "in" / "cut.xml", shot_list(*SHOTS, uri="other.mp4")[:-9])
    ran = mpeg7("import", tmp_path / "in", tmp_path / "absent.xml", "--json")
    assert ran.status == 1
    assert [each["status"] for each in json.loads(ran.out)] == ["failed", "failed", "imported", "failed"]
    for said in (
        "read 1 video, 2 shots, 1 annotation",
        "skipped 1: Mosaic",
        "nothing usable",
        "no such file",
    ):
        assert said in ran.err
    assert len(listed(library)) == 2
    assert mpeg7("export", tmp_path / "out", "--per", "video", "--namespace", "2004").status == 0
    assert mpeg7("validate", tmp_path / "out").status == 0
    assert mpeg7("export", library.path / "mpeg7").status == 2
