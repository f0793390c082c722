from fractions import Fraction

import av
import numpy as np
import pytest
from av.video.reformatter import ColorRange, Colorspace

from mpeg7engine.extract.decode.grab import pictures_at
from mpeg7engine.extract.decode.source import open_source
from tests.decode.videos import RED, extracted, lengths, marked, pan, red_corner, write

# Degrees anticlockwise, then mirrored or not; where the stored top left shows; where leftward motion goes.
TURNS = [
    (0, False, "top left", (-1, 0)),
    (90, False, "bottom left", (0, 1)),
    (180, False, "bottom right", (1, 0)),
    (-90, False, "top right", (0, -1)),
    (0, True, "top right", (1, 0)),
    (90, True, "bottom right", (0, 1)),
    (180, True, "bottom left", (-1, 0)),
    (-90, True, "top left", (0, -1)),
]


def settings(**values):
    def prepare(stream):
        for name, value in values.items():
            setattr(stream.codec_context, name, value)

    return prepare


def colors(path):
    """The red and the grey of `marked`, as analysis sees them."""
    picture = extracted(path)[0][0].frames[0].picture.astype(int)
    height, width = picture.shape[:2]
    return picture[height // 4, width // 4], picture[3 * height // 4, 3 * width // 4]


@pytest.mark.parametrize(("degrees", "mirrored", "corner", "direction"), TURNS)
def test_phone_video_is_turned_upright(tmp_path, degrees, mirrored, corner, direction):
    pictures = pan(1, 20, speed=2)
    pictures[0] = marked()[0]
    path = write(
        tmp_path / "phone.mp4", pictures, prepare=lambda s: s.set_display_rotation(degrees, mirrored)
    )
    video = open_source(path).video
    assert (video.width, video.height) == ((96, 128) if degrees % 180 else (128, 96))
    shots, _ = extracted(path, "fast")
    for picture in (shots[0].frames[0].picture, shots[0].snapshots[0].picture, *pictures_at(path, [0], 64)):
        assert red_corner(picture) == corner
        assert (picture.shape[0] > picture.shape[1]) == (video.height > video.width)
    fields = [frame.vectors for frame in shots[-1].frames if frame.vectors is not None]
    speed = np.nanmedian(fields[-1], axis=(0, 1))
    assert speed == pytest.approx(np.array(direction) * 50 / 128, abs=0.03)


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    path = write(tmp_path / "wide.mp4", marked(), prepare=settings(sample_aspect_ratio=Fraction(3, 2)))
    video = open_source(path).video
    assert (video.width, video.height) == (192, 96)
    height, width = extracted(path)[0][0].frames[0].picture.shape[:2]
    assert width / height == pytest.approx(2, abs=0.03)


def test_interlaced_frames_show_one_field(tmp_path):
    combed = np.zeros((96, 128, 3), np.uint8)
    combed[::2, :40] = combed[1::2, 80:] = 255
    options = {"flags": "+ildct+ilme", "crf": "5"}
    path = write(tmp_path / "fields.mp4", [combed] * 5, options=options)
    (picture,) = pictures_at(path, [0], 128)
    assert picture.shape == (96, 128, 3)
    assert picture[:, :38].min() > 230
    assert picture[:, 42:].max() < 25
    assert lengths(path) == lengths(path, "fast") == [5]


@pytest.mark.parametrize("form", ["yuv420p", "yuv444p", "yuv420p10le", "yuv422p10le"])
@pytest.mark.parametrize("span", [ColorRange.MPEG, ColorRange.JPEG])
@pytest.mark.parametrize(("matrix", "code"), [(Colorspace.ITU601, 6), (Colorspace.ITU709, 1)])
def test_colors_are_the_same_in_any_depth_range_and_matrix(tmp_path, form, span, matrix, code):
    frame = av.VideoFrame.from_ndarray(marked()[0])
    frame = frame.reformat(format=form, dst_colorspace=matrix, dst_color_range=span)
    prepare = settings(pix_fmt=form, color_range=span, colorspace=code)
    red, grey = colors(write(tmp_path / "color.mkv", [frame], prepare=prepare))
    assert red == pytest.approx(RED, abs=4)
    assert grey == pytest.approx([128] * 3, abs=3)


@pytest.mark.parametrize(
    ("codec", "form"),
    [("png", "rgb24"), ("ffv1", "gbrp10le"), ("rawvideo", "uyvy422"), ("mjpeg", "yuvj420p")],
)
def test_colors_are_the_same_in_other_layouts(tmp_path, codec, form):
    red, grey = colors(write(tmp_path / "color.nut", marked(), codec, prepare=settings(pix_fmt=form)))
    assert red == pytest.approx(RED, abs=5)
    assert grey == pytest.approx([128] * 3, abs=3)


@pytest.mark.parametrize("form", ["gray", "gray10le"])
def test_grey_video_stays_grey(tmp_path, form):
    _, grey = colors(write(tmp_path / "grey.mkv", marked(), "ffv1", prepare=settings(pix_fmt=form)))
    assert grey == pytest.approx([128] * 3, abs=3)


def pq(nits):
    power = (nits / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)


@pytest.mark.parametrize(("transfer", "curve"), [(16, pq), (18, hlg)])
def test_high_dynamic_range_is_brought_back_to_srgb(tmp_path, transfer, curve):
    to_wide = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    light = ((marked()[0] / 255 + 0.055) / 1.055) ** 2.4 @ to_wide.T
    frame = av.VideoFrame.from_ndarray((curve(203 * light) * 65535).astype(np.uint16), "rgb48le")
    frame = frame.reformat(format="yuv420p10le", dst_colorspace=Colorspace.BT2020, dst_color_range=1)
    prepare = settings(pix_fmt="yuv420p10le", colorspace=9, color_primaries=9, color_trc=transfer)
    red, grey = colors(write(tmp_path / "hdr.mkv", [frame], prepare=prepare))
    assert red == pytest.approx(RED, abs=8)
    assert grey == pytest.approx([128] * 3, abs=4)


@pytest.mark.parametrize("size", [(127, 95), (17, 301), (2, 2)])
@pytest.mark.parametrize("preset", ["default", "fast"])
def test_odd_sizes(tmp_path, size, preset):
    path = write(tmp_path / "odd.mkv", marked(size), "ffv1", prepare=settings(pix_fmt="yuv444p"))
    video = open_source(path).video
    assert (video.width, video.height) == size
    assert red_corner(extracted(path, preset)[0][0].frames[0].picture) == "top left"


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_change_of_size_is_no_cut(tmp_path, preset):
    pictures = pan(1, 40, size=(256, 192))
    large = write(tmp_path / "large.h264", pictures[:20])
    small = write(tmp_path / "small.h264", [np.ascontiguousarray(each[::2, ::2]) for each in pictures[20:]])
    (tmp_path / "both.h264").write_bytes(large.read_bytes() + small.read_bytes())
    (shot,), _ = extracted(tmp_path / "both.h264", preset)
    assert len(shot.times) == 40
    assert len({frame.picture.shape for frame in shot.frames}) == 1
    assert len({frame.vectors.shape for frame in shot.frames if frame.vectors is not None}) <= 1
    assert {frame.picture.shape for frame in shot.snapshots} == {(192, 256, 3)}
