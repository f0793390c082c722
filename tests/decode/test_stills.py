import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode import still
from mpeg7engine.extract.decode.grab import pictures_at
from mpeg7engine.extract.decode.source import open_source
from mpeg7engine.extract.decode.still import read_still
from tests.decode.videos import RED, marked, red_corner

CORNERS = ["top left", "top right", "bottom right", "bottom left"] * 2  # by EXIF orientation


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / f"photo{suffix}"
    Image.fromarray(marked()[0]).save(path, exif=exif)
    video, picture = open_source(path).video, read_still(path)
    assert (video.still, video.duration) == (True, 0)
    assert (video.width, video.height) == ((96, 128) if orientation > 4 else (128, 96))
    assert picture.shape == (video.height, video.width, 4)
    assert red_corner(picture[..., :3]) == CORNERS[orientation - 1]


def test_the_time_of_a_photograph_is_kept(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2021:03:04 05:06:07"
    Image.fromarray(marked()[0]).save(tmp_path / "trap.JPG", exif=exif)
    assert open_source(tmp_path / "trap.JPG").video.recorded == "2021-03-04T05:06:07"


@pytest.mark.parametrize(
    ("mode", "suffix"), [("P", ".png"), ("P", ".gif"), ("CMYK", ".jpg"), ("RGB", ".bmp")]
)
def test_other_color_modes(tmp_path, mode, suffix):
    path = tmp_path / f"picture{suffix}"
    Image.fromarray(marked()[0]).convert(mode, palette=Image.Palette.ADAPTIVE).save(path)
    assert open_source(path).video.still
    assert read_still(path.read_bytes())[10, 10] == pytest.approx([*RED, 255], abs=4)


def test_sixteen_bit_grey_is_scaled_not_clipped(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "scan.png")
    assert read_still(tmp_path / "scan.png")[0, 0].tolist() == [100, 100, 100, 255]


def test_a_color_profile_is_applied_and_a_broken_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"####").replace(b"bXYZ", b"rXYZ").replace(b"####", b"bXYZ")
    for profile, color in ((swapped, RED[::-1]), (b"nonsense", RED)):
        Image.fromarray(marked()[0]).save(tmp_path / "tagged.png", icc_profile=profile)
        assert read_still(tmp_path / "tagged.png")[10, 10, :3] == pytest.approx(color, abs=2)


def test_transparency_is_kept_and_shown_as_white(tmp_path):
    rgba = np.zeros((20, 20, 4), np.uint8)
    rgba[:10] = (*RED, 255)
    Image.fromarray(rgba).save(tmp_path / "cutout.png")
    assert (read_still(tmp_path / "cutout.png") == rgba).all()
    (shown,) = pictures_at(tmp_path / "cutout.png", [0], 64)
    assert (shown[0, 0].tolist(), shown[-1, 0].tolist()) == (list(RED), [255] * 3)


def test_a_large_picture_is_reduced_and_one_over_the_limit_refused(tmp_path, monkeypatch):
    Image.new("RGB", (4096, 64)).save(tmp_path / "panorama.jpg")
    assert open_source(tmp_path / "panorama.jpg").video.width == 4096
    assert read_still(tmp_path / "panorama.jpg").shape == (32, 2048, 4)
    monkeypatch.setattr(still, "MAX_PIXELS", 1000)
    with pytest.raises(MediaError, match="over the limit"):
        open_source(tmp_path / "panorama.jpg")


def test_a_truncated_picture_is_refused(tmp_path):
    Image.effect_noise((200, 200), 50).save(tmp_path / "half.png")
    with pytest.raises(MediaError, match="truncated"):
        read_still((tmp_path / "half.png").read_bytes()[:5000])
