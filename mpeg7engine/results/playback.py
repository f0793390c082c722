"""What a player needs for a hit: its tracks, and the file itself or previews of it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mpeg7engine.errors import MediaError
from mpeg7engine.model import Track
from mpeg7engine.records import ObjectRecord, ShotRecord, VideoRecord

PIECE = 4.0  # seconds of a preview, about: the first is ready in a second, and the next is made as it plays
PREVIEW_SIDE = 854  # pixels on the longer side: fills the player, and encodes faster than it plays
MOST_PREVIEWS = 2 << 30  # bytes kept in the cache: about three hours
LATE = 0.02  # seconds; browsers disagree on where zero is in a file that starts later than this

# By FFmpeg's name for a container: its media type, and the video and audio codecs that browsers play in it.
_PLAYED = {
    "mov": ("video/mp4", ("h264", "vp9", "av1"), ("aac", "mp3", "opus", "flac")),
    "matroska": ("video/webm", ("vp8", "vp9", "av1"), ("vorbis", "opus")),
}


@dataclass(frozen=True, slots=True)
class Piece:
    """One preview. Its own clock starts at zero."""

    shot: str
    number: int
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class TrackedObject:
    object: ObjectRecord
    track: Track | None


@dataclass(frozen=True, slots=True)
class Playback:
    video: VideoRecord
    shots: tuple[ShotRecord, ...]
    position: int  # how many shots of the video come before the first
    objects: tuple[TrackedObject, ...]
    source: str | None  # the media type of the video's own file, when browsers play that
    pieces: tuple[Piece, ...]  # empty for a still, and without media
    problem: str | None  # why the media cannot be shown


def pieces_of(shot: str, start: float, end: float) -> list[Piece]:
    count = math.ceil((end - start) / PIECE)
    times = [start + (end - start) * number / count for number in range(count)] + [end]
    return [Piece(shot, number, times[number], times[number + 1]) for number in range(count)]


def browser_type(media: Path) -> str | None:
    """None unless browsers play the file with its sound, and with the times that the library has."""
    from mpeg7engine.extract.decode.container import opened

    with suppress(MediaError), opened(media) as container:
        kind, pictures, sounds = _PLAYED.get(container.format.name.partition(",")[0], (None, (), ()))
        videos, audios = container.streams.video, container.streams.audio
        if len(videos) != 1 or any(each.codec_context is None for each in (*videos, *audios)):
            return None
        video = videos[0]
        if (
            video.codec_context.codec.canonical_name in pictures
            and video.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
            and all(each.codec_context.codec.canonical_name in sounds for each in audios)
            and abs((video.start_time or 0) * float(video.time_base or 0)) <= LATE
        ):
            return kind
    return None


def make_room(folder: Path) -> None:
    """Delete the oldest previews past the cache's limit."""
    with suppress(FileNotFoundError):  # another request is at it too
        files = [(each.stat(), each) for each in folder.glob("*.mp4")]
        room = MOST_PREVIEWS
        for status, file in sorted(files, key=lambda each: -each[0].st_mtime):
            room -= status.st_size
            if room < 0:
                file.unlink()
