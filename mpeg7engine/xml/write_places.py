"""Spans, tracks, trajectories and the camera's motion as XML text."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from mpeg7engine.model import Shot, Trajectory, Video, VideoObject
from mpeg7engine.xml.times import DAY, MILLISECONDS, duration_text, point_text
from mpeg7engine.xml.write_descriptors import descriptor


def _point(seconds: Fraction, on_the_clock: bool) -> str:
    if on_the_clock:
        return f"<MediaTimePoint>{point_text(seconds)}</MediaTimePoint>"
    return f"<MediaRelTimePoint>{duration_text(seconds)}</MediaRelTimePoint>"


def media_time(start: Fraction, end: Fraction | None) -> str:
    duration = "" if end is None else f"<MediaDuration>{duration_text(end - start)}</MediaDuration>"
    return f"<MediaTime>{_point(start, 0 <= start < DAY)}{duration}</MediaTime>"


@lru_cache(maxsize=4096)  # the objects of a shot share their key times
def _key(time: float, on_the_clock: bool) -> str:
    return _point(Fraction(round(time * MILLISECONDS), MILLISECONDS), on_the_clock)


def _key_times(times: Sequence[float]) -> str:
    on_the_clock = times[0] >= 0 and times[-1] < DAY
    return f"<KeyTimePoint>{''.join([_key(time, on_the_clock) for time in times])}</KeyTimePoint>"


def _key_values(values: Iterable[float]) -> str:
    joined = "</KeyValue><KeyValue>".join(map(str, values))
    return f'<InterpolationFunctions><KeyValue type="startPoint">{joined}</KeyValue></InterpolationFunctions>'


def _reference(shot: Shot, integrated: bool = False) -> str:
    return f'<CoordRef ref="{shot.id}-xy" spatialRef="{"true" if integrated else "false"}"/>'


def coordinate_system(video: Video, shot: Shot) -> str:
    """The header that the shot's tracks and trajectories refer to."""
    size = f' xSrcSize="{video.width}" ySrcSize="{video.height}"' if video.width and video.height else ""
    camera = ""
    if shot.camera:
        before = round(shot.start * MILLISECONDS)
        for time, (x, y) in zip(shot.camera.times, shot.camera.points, strict=True):
            now = round(time * MILLISECONDS)
            camera += f'<TimeIncr mediaTimeUnit="PT1N1000F">{now - before}</TimeIncr>'
            camera += f"<MotionParams>{x}</MotionParams><MotionParams>{y}</MotionParams>"
            before = now
        camera = (
            '<IntegratedCoordinateSystem modelType="translational" xOrigin="0" yOrigin="0">'
            f"{camera}</IntegratedCoordinateSystem>"
        )
    return (
        f'<Header xsi:type="Spatial2DCoordinateSystemType" id="{shot.id}-xy" xRepr="16" yRepr="16"{size}>'
        f"<Unit>pictureWidthAndHeight</Unit>{camera}</Header>\n"
    )


def locator(shot: Shot, described: VideoObject) -> str:
    """The object's span and, as a polygon of four corners, its box."""
    content = media_time(described.start, described.end)
    if track := described.track:
        repeats = 2 if len(track.times) == 1 else 1  # the standard wants two keys at least
        times = _key_times(track.times * repeats)
        left, top, right, bottom = map(_key_values, zip(*track.boxes * repeats, strict=True))
        corners = ((left, top), (right, top), (right, bottom), (left, bottom))
        vertices = "".join(f"\n<Vertex>{times}{x}{y}</Vertex>" for x, y in corners)
        content = f'{_reference(shot)}<FigureTrajectory type="polygon">{content}{vertices}</FigureTrajectory>'
    return f"<SpatioTemporalLocator>{content}</SpatioTemporalLocator>\n"


def trajectory(shot: Shot, path: Trajectory | None, integrated: bool) -> str:
    if path is None:
        return ""
    x, y = map(_key_values, zip(*path.points, strict=True))
    content = f"{_reference(shot, integrated)}<Params>{_key_times(path.times)}{x}{y}</Params>"
    return descriptor("MotionTrajectory", content)
