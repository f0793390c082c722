"""Small videos with known content, written as cameras and editors write them."""

from fractions import Fraction

import av
import cv2
import numpy as np

from mpeg7engine.extract.decode.source import open_source
from mpeg7engine.extract.footage import Footage, Loss
from mpeg7engine.extract.pieces import footage_of, split

RED = (220, 30, 30)
CODECS = {
    "mpeg2": ("mpeg2video", ".mpg", {"qmin": "2", "qmax": "3"}),
    "mpeg2 with B": ("mpeg2video", ".ts", {"qmin": "2", "qmax": "3", "bf": "2"}),
    "mpeg4": ("mpeg4", ".avi", {"qmin": "2", "qmax": "3"}),
    "mpeg4 with B": ("mpeg4", ".avi", {"qmin": "2", "qmax": "3", "bf": "2"}),
    "h264": ("libx264", ".mkv", {"bf": "0"}),
    "h264 with B": ("libx264", ".mp4", {"b_strategy": "0"}),
    "hevc": (
        "libx265",
        ".mp4",
        {"preset": "ultrafast", "x265-params": "log-level=none:pools=none:bframes=0"},
    ),
    "hevc with B": ("libx265", ".mkv", {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"}),
    "vp9": ("libvpx-vp9", ".webm", {"deadline": "realtime", "cpu-used": "8", "crf": "25"}),
    "av1": ("libsvtav1", ".mp4", {"preset": "12", "svtav1-params": "lp=1"}),
}


def scenery(seed, width=640, height=96):
    """Coloured patches at several scales, like a landscape to a shot detector and a codec."""
    random = np.random.default_rng(seed)
    picture = np.full((height, width, 3), random.uniform(90, 160, 3))
    for side, strength in ((40, 30), (12, 25), (4, 12)):
        noise = random.normal(0, strength, (height // side + 2, width // side + 2, 1))
        noise = noise + random.normal(0, strength / 3, (*noise.shape[:2], 3))
        picture += cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return picture.clip(0, 255).astype(np.uint8)


def pan(seed, count, speed=1, size=(128, 96)):
    """The scenery moves left by `speed` pixels a frame."""
    wide = scenery(seed, size[0] + count * speed, size[1])
    return [np.ascontiguousarray(wide[:, at * speed : at * speed + size[0]]) for at in range(count)]


def marked(size=(128, 96), count=3):
    """Grey, with the top left quarter red."""
    picture = np.full((size[1], size[0], 3), 128, np.uint8)
    picture[: size[1] // 2, : size[0] // 2] = RED
    return [picture] * count


def red_corner(picture):
    height, width = picture.shape[:2]
    corners = {
        f"{side} {across}": picture[height * row // 4, width * column // 4].astype(int)
        for side, row in (("top", 1), ("bottom", 3))
        for across, column in (("left", 1), ("right", 3))
    }
    (name,) = (name for name, (red, green, _) in corners.items() if red - green > 100)
    return name


def write(path, pictures, codec="libx264", *, rate=25, times=None, options=None, prepare=None, **container):
    """`pictures` are RGB arrays or frames; `times` are in frames; `prepare(stream)` sets anything else."""
    with av.open(str(path.with_name("partial" + path.suffix)), "w", **container) as output:
        stream = output.add_stream(codec, Fraction(rate), options=options or {})
        stream.codec_context.thread_count = 1
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture) if isinstance(picture, np.ndarray) else picture
            if not number:
                stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
                if prepare:
                    prepare(stream)
            frame.pts, frame.time_base = times[number] if times else number, 1 / Fraction(rate)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path.with_name("partial" + path.suffix).replace(path)


def write_as(name, folder, pictures):
    codec, suffix, options = CODECS[name]
    return write(folder / f"video{suffix}", pictures, codec, options=options)


def remux(source, path, change):
    """`change(number, packet)` may alter a packet, and drops it by giving False."""
    with av.open(str(source)) as original, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(original.streams.video[0])
        for number, packet in enumerate(each for each in original.demux(video=0) if each.size):
            if change(number, packet) is not False:
                packet.stream = stream
                output.mux(packet)
    return path


def extracted(path, preset="default", jobs=1, spans=None):
    """The shots and the messages of loss."""
    found = [each for piece in split(open_source(path), jobs) for each in footage_of(piece, preset, spans)]
    shots = [each for each in found if isinstance(each, Footage)]
    return shots, [each.message for each in found if isinstance(each, Loss)]


def lengths(path, preset="default", **more):
    return [len(shot.times) for shot in extracted(path, preset, **more)[0]]
