from fractions import Fraction

import pytest

from mpeg7engine.model import Video
from mpeg7engine.xml.pairing import Media, media_file
from mpeg7engine.xml.shelf import Account, Shelved
from tests.xml.documents import save

FILES = [
    "/m/tape1/00001.MTS",
    "/m/tape2/00001.MTS",
    "/m/Café noir.mp4",
    "/m/talk.mp4",
    "/m/talk.jpg",
    "/m/a.1.mp4",
]
SHOT = Shelved(Fraction(0), Fraction(1), False, False, False, 0, 0, 0, 0)


def pairs(*described, files=FILES):
    accounts = [Account(document, Video("", address), shots=[SHOT]) for document, address in described]
    paired, unpaired = Media(map(media_file, files)).pair(accounts)
    return [paired[each].path if each in paired else unpaired[each] for each in accounts]


@pytest.mark.parametrize(
    ("document", "address", "expected"),
    [
        ("/c/x.xml", "D:\\Archive\\TAPE2\\00001.mts", "/m/tape2/00001.MTS"),
        ("/c/tape1/x.xml", "00001.MTS", "/m/tape1/00001.MTS"),
        ("/c/talk.xml", "http://example.org/Cafe%CC%81%20noir.mp4?x=1", "/m/Café noir.mp4"),
        ("/c/x.xml", "/old/talk.mpg", "/m/talk.mp4"),
        ("/c/talk.mp7.xml", "tracks/presentation.mp4", "/m/talk.mp4"),
        ("/c/talk.mp4.xml", "", "/m/talk.mp4"),
        ("/c/tape2/00001.xml", "", "/m/tape2/00001.MTS"),
        ("/c/a.1.xml", "", "/m/a.1.mp4"),
        ("/c/a.2.xml", "", "no video has its name"),
        ("/c/00001.xml", "", "it could describe /m/tape1/00001.MTS or /m/tape2/00001.MTS"),
    ],
)
def test_by_address_then_by_stem(document, address, expected):
    assert pairs((document, address)) == [expected]


def test_a_namesake_is_not_the_file_that_is_still_at_the_address(tmp_path):
    named, other, copy = (
        str(save(tmp_path / f / "a.mp4", data)) for f, data in (("1", "x"), ("2", "yy"), ("3", "x"))
    )
    assert pairs(("/c/x.xml", named), files=[other]) == ["no video has its name"]
    assert pairs(("/c/x.xml", named), files=[copy]) == [copy]


def test_a_file_goes_to_the_description_that_fits_it_best():
    described = ("/c/a.xml", "/old/tape1/00001.MTS"), ("/c/b.xml", "/old/tape2/00001.MTS")
    assert pairs(*described, files=FILES[1:]) == [
        f"another description fits {FILES[1]} as well or better",
        FILES[1],
    ]
    assert all("another description" in each for each in pairs(*described, files=["/m/00001.MTS"]))
