"""A media file, examined and ready to be decoded."""

import stat
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from av.video.frame import PictureType

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode import tags
from mpeg7engine.extract.decode.container import JPEG_STREAM_SUFFIXES, UnknownFormatError, main_stream, opened
from mpeg7engine.extract.decode.frames import Decoding, decoded
from mpeg7engine.extract.decode.timeline import Timeline, exact, read_timeline
from mpeg7engine.extract.decode.view import View, view_of
from mpeg7engine.ids import video_id
from mpeg7engine.model import Video

_VIDEO_SUFFIXES = (
    "264 265 3g2 3gp apng asf av1 avi dav dif divx dv f4v flv gif gxf h263 h264 h265 hevc ivf lxf m1v m2p "
    "m2t m2ts m2v m4v mj2 mjpeg mjpg mkv mod mov mp4 mpe mpeg mpg mpv mts mxf nut obu ogm ogv ps qt rm rmvb "
    "tod ts vob vro webm wmv wtv y4m"
)
_STILL_SUFFIXES = "avif bmp heic heif jfif jp2 jpe jpeg jpg pgm png ppm tif tiff webp"
_AUDIO_SUFFIXES = "m4a mp3 ogg"  # these can hold pictures, so they are looked at and, if not, refused by name
_SUFFIXES = frozenset(f"{_VIDEO_SUFFIXES} {_STILL_SUFFIXES} {_AUDIO_SUFFIXES}".split())
_JPEG = b"\xff\xd8\xff"
_HEIF_BRANDS = ("heic", "heix", "mif1")  # FFmpeg would show one tile of such a picture as the whole


@dataclass(frozen=True, eq=False)
class Reel:
    """What decoding needs to know of a moving picture."""

    path: Path
    timeline: Timeline
    view: View
    codec: str
    skippable: bool  # each packet is one frame whose number is known, so a frame can be left out
    first: int  # the number of the first frame that decodes
    recorded: str | None
    timecode: str | None


@dataclass(frozen=True, eq=False)
class Source:
    video: Video
    reel: Reel | None  # None for a still


def is_media_name(path: Path) -> bool:
    """Whether a file found in a folder is worth trying. Hidden files, such as macOS's `._` twins, are not."""
    return path.suffix[1:].lower() in _SUFFIXES and not path.name.startswith(".")


def open_source(path: Path | str) -> Source:
    """Raises MediaError, with the cause, for a file that has no picture to index."""
    path = Path(path).absolute()
    reel = open_reel(path)
    if reel is None:
        from mpeg7engine.extract.decode.still import still_facts

        width, height, taken = still_facts(path)
        still = Video(video_id(path), str(path), width, height, Fraction(0), recorded=taken, still=True)
        return Source(still, None)
    video = Video(video_id(path), str(path), reel.view.width, reel.view.height, reel.timeline.end)
    video = replace(video, frame_rate=reel.timeline.rate, recorded=reel.recorded, timecode=reel.timecode)
    return Source(video, reel)


def open_reel(path: Path) -> Reel | None:
    """None when the file is no moving picture, but may be a still."""
    if _signature(path) == _JPEG and path.suffix.lower() not in JPEG_STREAM_SUFFIXES:
        return None
    try:
        with opened(path) as container:
            brand = container.metadata.get("major_brand", "").strip()
            if brand == "avif":
                return None
            if brand in _HEIF_BRANDS:
                raise MediaError("HEIC pictures cannot be read: save it as JPEG")
            stream = main_stream(container)
            timeline = read_timeline(container, stream)
            if container.format.name in ("gif", "apng", "mjpeg") and len(timeline.shown) == 1:
                return None
            codec, pixel_shape = stream.codec_context.name, stream.sample_aspect_ratio
            found = tags.tags_of(container)
    except UnknownFormatError:
        return None
    first_key = timeline.numbers[at] if (at := timeline.keys.argmax()) else 0
    with closing(decoded(path, timeline, 0, Decoding())) as frames:
        for number, frame in frames:
            if number < first_key and frame.pict_type != PictureType.I:
                continue  # some decoders predict it from grey
            return Reel(
                path=path,
                timeline=timeline,
                view=view_of(frame, exact(pixel_shape)),
                codec=codec,
                skippable=not timeline.counted and (codec == "mpeg2video" or not frame.interlaced_frame),
                first=number,
                recorded=tags.recorded(found),
                timecode=tags.timecode(found, frame),
            )
    raise MediaError("no frame of its video can be decoded")


def _signature(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise MediaError("not a regular file")
        with path.open("rb") as file:
            signature = file.read(len(_JPEG))
    except (OSError, ValueError) as error:
        raise MediaError(f"cannot be read: {getattr(error, 'strerror', error)}") from error
    if not signature:
        raise MediaError("the file is empty")
    return signature
