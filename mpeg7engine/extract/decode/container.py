"""Opening one local file, and nothing else, with FFmpeg."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from mpeg7engine.errors import MediaError

MAX_PIXELS = 8192 * 8192  # in a video frame; twice what 8K has
JPEG_STREAM_SUFFIXES = (".mjpeg", ".mjpg")  # only the name tells JPEGs in a row from one with extras

# Formats that hold their own pictures. Playlists, concat lists and image sequences name other files.
_VIDEO_FORMATS = (
    "apng,asf,av1,avi,dhav,dirac,dnxhd,dv,flv,gif,gxf,h261,h263,h264,hevc,ivf,live_flv,lxf,m4v,matroska,"
    "mjpeg,mov,mpeg,mpegts,mpegvideo,mpjpeg,mxf,nsv,nut,obu,ogg,rm,swf,vc1,vvc,wtv,yuv4mpegpipe"
)
_AUDIO_FORMATS = "aac,ac3,aiff,caf,flac,mp3,wav"  # opened only to say why they are refused
_OPTIONS = {"format_whitelist": f"{_VIDEO_FORMATS},{_AUDIO_FORMATS}", "protocol_whitelist": "none"}
_READ_BYTES = 1 << 18  # each read is a call into Python


class UnknownFormatError(MediaError):
    """FFmpeg found no video format in the file. It may still be a picture."""


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """FFmpeg gets the file's bytes, never its name, and may use no protocol to fetch more."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except OSError as error:
        raise MediaError(f"cannot be read: {error.strerror}") from error
    with os.fdopen(descriptor, "rb", buffering=0) as file:
        try:
            container = av.open(
                file,
                "r",
                format="mjpeg" if path.suffix.lower() in JPEG_STREAM_SUFFIXES else None,
                container_options=_OPTIONS,
                options={"max_pixels": str(MAX_PIXELS)},
                buffer_size=_READ_BYTES,
            )
        except (av.FFmpegError, OSError) as error:
            raise UnknownFormatError(
                "not a video or picture in a known format, or too damaged to open"
            ) from error
        with container:
            yield container


def main_stream(container: InputContainer) -> VideoStream:
    """The video that a player would show."""
    aside = Disposition.attached_pic | Disposition.timed_thumbnails
    videos = [each for each in container.streams.video if not each.disposition & aside]
    if not videos:
        if container.streams.video:
            raise MediaError("has no video, only cover art")
        raise MediaError("has no video, only audio" if container.streams.audio else "has no video")
    readable = [each for each in videos if each.codec_context is not None]
    if not readable:
        raise MediaError("its video is in a codec that cannot be decoded")
    stream = max(readable, key=lambda each: (bool(each.disposition & Disposition.default), each.frames))
    width, height = stream.codec_context.width, stream.codec_context.height
    if width * height > MAX_PIXELS:
        raise MediaError(f"its frames of {width} x {height} are over the limit of {MAX_PIXELS:,} pixels")
    return stream


def packets(container: InputContainer, *streams: av.stream.Stream) -> Iterator["av.Packet[Any]"]:
    """Those that hold data, up to the end of the file or to damage that stops the reading."""
    try:
        for packet in container.demux(*streams):
            if packet.size:
                yield packet
    except (av.FFmpegError, OSError):
        return
