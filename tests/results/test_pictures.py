import io
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from PIL import Image, ImageColor

from mpeg7engine.errors import UsageError
from mpeg7engine.pictures import DescribedShot, ObjectPictures, ShotPictures
from mpeg7engine.records import Hit
from mpeg7engine.results import sheet
from mpeg7engine.results.captions import clip_name, clock
from mpeg7engine.results.tiles import INKS, INSET, TILE, tile
from tests import made

SQUARE = (((0.25, 0.25), (0.5, 0.25), (0.5, 0.75), (0.25, 0.75)),)


def jpeg(color, size):
    data = io.BytesIO()
    Image.new("RGB", size, color).save(data, "JPEG")
    return data.getvalue()


def where(picture, color):
    """The columns and rows of the pixels near a colour."""
    return np.nonzero(np.abs(np.asarray(picture, int) - ImageColor.getrgb(color)).sum(axis=2).T < 60)


@pytest.fixture
def hit(library):
    """Of two objects, the second of which is not in the keyframe."""
    video, (shot,) = made.video(made.shot(made.thing(), made.thing(made.TAN)), name='<b>&"é.mp4')
    objects = tuple(
        ObjectPictures(each.id, 1, 0, jpeg("green", (60, 60)), SQUARE, outline)
        for each, outline in zip(shot.objects, (SQUARE, ()), strict=True)
    )
    library._admit(video, [DescribedShot(shot, ShotPictures(0, jpeg("gray", (320, 180)), b"", objects))])
    return Hit(shot.id, video.path, 0, 10, 0.9, tuple(library.objects()))


def test_an_object_is_outlined_where_it_is(library, hit):
    x, y = where(tile(replace(hit, objects=hit.objects[:1]), library.keyframe), INKS[0])
    box = x.min() / TILE[0], y.min() / TILE[1], x.max() / TILE[0], y.max() / TILE[1]
    assert box == pytest.approx((0.25, 0.25, 0.5, 0.75), abs=0.01)


def test_an_object_that_is_not_in_the_keyframe_shows_as_its_thumbnail(library, hit):
    picture = tile(hit, library.keyframe)
    for color in ("green", INKS[1]):
        assert where(picture, color)[0].min() >= TILE[0] - INSET


def test_an_imported_shot_has_a_tile_without_a_picture(hit):
    assert not where(tile(hit, lambda shot: None), INKS[0])[0].size


def test_a_long_sheet_is_paged(library, hit, tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "PAGE", 5)
    pages = library.contact_sheet([hit] * 6, tmp_path / "new" / "cars.png")
    assert [page.name for page in pages] == ["cars.png", "cars-2.png"]
    first, second = (len(where(Image.open(page), "green")[0]) for page in pages)
    assert first == 5 * second > 0


def test_no_hits_make_an_empty_sheet(library, tmp_path):
    (page,) = library.contact_sheet([], tmp_path / "none.jpg")
    assert Image.open(page).format == "JPEG"


def test_a_sheet_never_replaces_a_film(library, hit, tmp_path):
    film = tmp_path / "race.mp4"
    film.write_bytes(b"film")
    with pytest.raises(UsageError, match=r"must end in \.png"):
        library.contact_sheet([hit], film)
    assert film.read_bytes() == b"film"


def test_a_notebook_shows_the_first_hits_and_names_stay_text(library, hit):
    page = html.fromstring(library._hits_html([hit] * 21))
    assert "The first 20 of 21 hits" in page.text_content()
    assert page.xpath("//img/@alt") == ['<b>&"é.mp4'] * 20
    assert page.xpath("//b/text()")[0] == '1. <b>&"é.mp4'
    assert page.xpath("//img/@src")[0].startswith("data:image/jpeg;base64,/9j/")


def test_captions():
    assert [clock(each) for each in (7.5, 59.97, 3727.54)] == ["0:07.5", "1:00.0", "1:02:07.5"]
    assert clip_name(3, 12, Hit("s1", "C:\\films\\Été: a/b?.mov", 0, 1, 1, ())) == "03-b-s1.mp4"
