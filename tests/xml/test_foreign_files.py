"""Real documents of other tools."""

import pytest

from mpeg7engine.library.documents import ImportingError
from tests.xml.documents import read_file

USELESS = {
    "signature.xml", "clip.mp4.xml", "clip.mpg.xml", "coffee.png.xml", "common_mpeg-7.xml", "MediaTime.xml",
    "MotionActivity.xml", "MotionTrajectory.xml", "ParametricMotion.xml", "Spatial2D.xml",
}  # fmt: skip


def test_every_file_gives_what_it_holds_or_says_that_it_holds_nothing(library, shared):
    for status in ("imported", "unchanged"):
        with pytest.raises(ImportingError) as raised:
            library.import_documents(shared / "mpeg7" / "foreign")
        for report in raised.value.reports:
            useless = report.path.rpartition("/")[2] in USELESS
            assert report.status == ("failed" if useless else status), report
            assert ("nothing usable" in " ".join(report.notes)) == useless
    assert [hit.start for hit in library.query('where text: "nebula"')] == [14.21]
    assert [hit.end for hit in library.query('where text: "Jörg"')] == [4055]
    [turtle] = library.query('where text: "turtle berta"')
    assert turtle.video.endswith("Eigene Dateien/JavaProjects/Caliph/example-data/Berta/P1000181.JPG")
    assert not any(each.linked for each in library.videos())


def test_the_standards_example(library, shared):
    library.import_documents(shared / "mpeg7" / "example.xml")
    assert len(library.query("red overlaps gray, left of")) == 1
    assert not library.query("gray overlaps red")


def test_libmpeg7s_spellings(shared):
    def described(name):
        return read_file(shared / "mpeg7" / "foreign" / "libmpeg7" / f"astronaut_{name}.xml")[1][0].objects[0]

    assert described("DominantColor").dominant_color.bins == (256, 256, 256)
    assert len(described("ScalableColor").scalable_color.coefficients) == 256
    assert described("TextureBrowsing").texture_browsing.components[0] == ("90Degree", "medium")
