"""A catalogue and its video end up as one video."""

import av
import numpy as np
import pytest

from mpeg7engine.errors import DocumentError
from tests.xml.documents import captions, listed, save, shot_list

QUICK = {"preset": "fast", "jobs": 1}
THEIRS = [(0, 0.6, ("harbour", "flood")), (0.6, 2, ("quay", "flood"))]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two seconds of one picture: by our lights, one shot."""
    path = tmp_path_factory.mktemp("media") / "clip.mp4"
    picture = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", 10, width=128, height=96)
        for _ in range(20):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return path


@pytest.fixture
def catalogue(tmp_path):
    save(
        tmp_path / "in" / "list.xml",
        shot_list((0, 0.57, "harbour"), (0.57, 2.4, "quay"), uri="file:/old/clip.mpg"),
    )
    return save(tmp_path / "in" / "clip.xml", captions((0.5, 1, "flood"))).parent


def test_the_catalogue_first(library, clip, catalogue):
    date = "<CreationCoordinates><Date><TimePoint>1999-03-04</TimePoint></Date></CreationCoordinates>"
    date = f"<CreationInformation><Creation>{date}</Creation></CreationInformation></Video>"
    save(catalogue / "list.xml", (catalogue / "list.xml").read_text().replace("</Video>", date))
    library.import_documents(catalogue)
    [outcome] = library.index(clip, **QUICK)
    assert "joined with the imported description of /old/clip.mpg" in outcome.notes
    assert [each.path for each in library.videos()] == [str(clip)]
    assert listed(library) == THEIRS
    assert library.keyframe(next(iter(library.shots())).id).keyframe
    assert {each.status for each in library.import_documents(catalogue)} == {"unchanged"}
    library.index(clip, reindex=True, **QUICK)
    assert listed(library) == THEIRS
    assert [each.recorded for each in library.videos()] == ["1999-03-04"]


def test_captions_then_the_video_then_its_shot_list(library, clip, catalogue):
    library.import_documents(catalogue / "clip.xml")
    library.index(clip, **QUICK)
    assert listed(library) == [(0, 2, ("flood",))]
    save(catalogue / "stray.xml", shot_list((0, 1), uri="absent.mp4"))
    for status in ("indexed", "unchanged"):
        outcomes = library.index_with_shots(clip.parent, catalogue, **QUICK)
        assert {each.path.rpartition("/")[2]: each.status for each in outcomes} == {
            "clip.mp4": status,
            "stray.xml": "unpaired",
        }
        assert [(start, end, set(text)) for start, end, text in listed(library)] == [
            (s, e, set(t)) for s, e, t in THEIRS
        ]


def test_without_a_usable_document_nothing_is_indexed(library, clip, tmp_path):
    with pytest.raises(DocumentError, match="no such file"):
        library.index_with_shots(clip, tmp_path / "absent.xml")
    assert not list(library.videos())
