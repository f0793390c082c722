"""From a shot's pictures and motion, or from a still, to its description."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np

from mpeg7engine import ids
from mpeg7engine.extract import appearance, thumbnails
from mpeg7engine.extract.background import background_regions
from mpeg7engine.extract.descriptors.dominant_color import dominant_color
from mpeg7engine.extract.descriptors.motion_activity import motion_activity
from mpeg7engine.extract.descriptors.pixels import Array, pixel_pairs, region_pixels, shrunk
from mpeg7engine.extract.descriptors.scalable_color import group_color, scalable_color
from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.monochrome import greyed, lacks_color, still_lacks_color
from mpeg7engine.extract.motion.found import Motion
from mpeg7engine.extract.motion.masks import pack_masks
from mpeg7engine.extract.regions import Region, measure, moving_regions
from mpeg7engine.extract.trajectories import CameraPath, box_track, rounded, trajectory
from mpeg7engine.extract.views import Snapshots, spread, well_seen
from mpeg7engine.model import SPACE_DIGITS, Preset, Shot, Track, VideoObject
from mpeg7engine.pictures import DescribedShot, ObjectPictures, Outline, ShotPictures

STILL_SIDE = 640  # pixels: a larger still is shrunk to this, which no descriptor can tell
STILL_PIXELS = 2**15  # clustered for a still's dominant colours; more would not change a share
_BACKDROP = 224  # the grey level shown behind a cut-out, on which both white and black things stand out
_VIEWS = 3  # times kept at which an object is well seen
_COLOR_TEST_FRAMES = 3  # in which the shot is tested for having colour
# In how many frames an object's colours are read, and how many pixels in those together.
_COLOR_SAMPLE: dict[Preset, tuple[int, int]] = {"default": (6, 1536), "fast": (4, 768)}


def describe_shot(video_id: str, footage: Footage, motion: Motion, preset: Preset) -> DescribedShot:
    """Moving objects come first, in the order of `motion.movers`, then background objects by size."""
    camera = CameraPath(motion.camera)
    times = np.array([frame.time for frame in footage.frames])
    movers = list(moving_regions(footage, motion))
    snapshots = Snapshots(footage, movers)
    regions = movers + background_regions(footage, motion.labels, camera, snapshots.background_slots())
    colors = [_colors(region, footage, preset) for region in regions]
    monochrome = lacks_color(
        [frame.picture for frame in spread(footage.frames, _COLOR_TEST_FRAMES)],
        [np.concatenate(frames, axis=1)[0] for frames in colors[: len(movers)]],
    )
    objects, pictures = [], []
    for region, frames in zip(regions, colors, strict=True):
        described = _with_colors(_placed(region, times, camera), frames, monochrome)
        described, shown = _with_view(described, region, footage, snapshots, monochrome)
        objects.append(described)
        pictures.append(shown)
    height, width = motion.labels.shape[1:]
    shot_id = ids.shot_id(video_id, footage.start, footage.end)
    shot = Shot(
        shot_id,
        footage.start,
        footage.end,
        ids.with_ids(shot_id, objects),
        activity=motion_activity(motion.field, width / height),
        camera=trajectory(times, camera.shifts, footage.start, footage.end),
        continues=footage.continues,
    )
    keyframe = thumbnails.keyframe(snapshots.picture(snapshots.key))
    named = tuple(replace(shown, object=each.id) for shown, each in zip(pictures, shot.objects, strict=True))
    return DescribedShot(
        shot, ShotPictures(float(times[snapshots.key]), keyframe, pack_masks(footage, motion), named)
    )


def describe_still(video_id: str, rgba: Array) -> DescribedShot:
    """One object: what the alpha channel cuts out, or else the whole picture. None if nothing shows."""
    zero = Fraction(0)
    shot_id = ids.shot_id(video_id, zero, zero)
    picture, shown, mask = _cut_out(rgba)
    if not mask.any():
        return DescribedShot(
            Shot(shot_id, zero, zero), ShotPictures(0.0, thumbnails.keyframe(shown), b"", ())
        )
    monochrome = still_lacks_color(picture, mask)
    if monochrome:
        picture = greyed(picture)
    area, _, _, *box = rounded(measure(mask[None] > 0)[0])
    described = VideoObject(
        "",
        "picture",
        zero,
        zero,
        Track((0.0,), (tuple(box),)),
        max(area, 10.0**-SPACE_DIGITS),
        dominant_color=dominant_color(pixel_pairs(picture, mask, STILL_PIXELS), monochrome),
        scalable_color=scalable_color(region_pixels(picture, mask)),
    )
    if not mask.all():  # a whole picture has the shape of its frame, which says nothing about what it shows
        described = appearance.with_shape(described, mask)
    described = appearance.with_layout(described, picture, mask, monochrome)
    small = appearance.at_texture_scale(picture)
    objects = ids.with_ids(
        shot_id, [appearance.with_texture(described, small, appearance.fitted(mask, small))]
    )
    thumbnail, cutout = thumbnails.thumbnail(shown, mask)
    pictures = ObjectPictures(objects[0].id, None, 0.0, thumbnail, cutout, thumbnails.outline(mask), (0.0,))
    return DescribedShot(
        Shot(shot_id, zero, zero, objects), ShotPictures(0.0, thumbnails.keyframe(shown), b"", (pictures,))
    )


def _cut_out(rgba: Array) -> tuple[Array, Array, Array]:
    """The still's colours, the same as a viewer shows them, and its mask. What alpha hides is in neither."""
    scale = STILL_SIDE / max(rgba.shape[:2])
    if rgba[..., 3].min() == 255:
        picture = cv2.cvtColor(shrunk(rgba, scale), cv2.COLOR_RGBA2RGB)
        return picture, picture, np.full(picture.shape[:2], 255, np.uint8)
    weighted = shrunk(cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA), scale)
    alpha = cv2.extractChannel(weighted, 3)
    behind = cv2.cvtColor(cv2.convertScaleAbs(255 - alpha, alpha=_BACKDROP / 255), cv2.COLOR_GRAY2RGB)
    return (
        cv2.cvtColor(cv2.cvtColor(weighted, cv2.COLOR_mRGBA2RGBA), cv2.COLOR_RGBA2RGB),
        cv2.add(cv2.cvtColor(weighted, cv2.COLOR_RGBA2RGB), behind),
        cv2.threshold(alpha, int(alpha.max()) // 2, 255, cv2.THRESH_BINARY)[1],
    )


def _placed(region: Region, times: Array, camera: CameraPath) -> VideoObject:
    times, span = times[region.slots], (region.start, region.end)
    if region.number is None:
        # A pan shows other parts of the sky, and so moves its centre; the sky itself stands still.
        scene = np.tile((region.centres + camera.shifts[region.slots]).mean(axis=0), (len(times), 1))
    else:
        scene = camera.integrated(region.slots, region.centres)
    return VideoObject(
        "",
        "background" if region.number is None else "moving",
        *span,
        track=box_track(times, region.boxes, *span),
        area=max(rounded(region.areas.mean(keepdims=True))[0], 10.0**-SPACE_DIGITS),
        local=trajectory(times, region.centres, *span, inside=True),
        integrated=trajectory(times, scene, *span),
    )


def _colors(region: Region, footage: Footage, preset: Preset) -> list[Array]:
    """`pixel_pairs` from a few frames in which the region is well seen."""
    count, pixels = _COLOR_SAMPLE[preset]
    pictures = {slot: footage.frames[slot].picture for slot in well_seen(region, count)}
    views = [(picture, appearance.fitted(region.mask(slot), picture)) for slot, picture in pictures.items()]
    limit = pixels // len(views)
    if region.number is None:
        return [pixel_pairs(picture, mask, limit) for picture, mask in views]
    frames = [
        pixel_pairs(picture, appearance.interior(mask, appearance.COLOR_RIM), limit)
        for picture, mask in views
    ]
    # The default preset's masks are tight enough that this would cost more true colours than false ones.
    return appearance.without_leaks(frames, views) if preset == "fast" else frames


def _with_colors(described: VideoObject, frames: Sequence[Array], monochrome: bool) -> VideoObject:
    if monochrome:
        frames = [greyed(pairs) for pairs in frames]
    return replace(
        described,
        dominant_color=dominant_color(np.concatenate(frames, axis=1), monochrome),
        scalable_color=group_color([pairs[0] for pairs in frames]),
    )


def _with_view(
    described: VideoObject, region: Region, footage: Footage, snapshots: Snapshots, monochrome: bool
) -> tuple[VideoObject, ObjectPictures]:
    """Shape, texture and thumbnail, all from the frame in which the region is best seen."""
    slot = snapshots.best_view(region)
    small = snapshots.at_texture_scale(slot)
    mask = appearance.fitted(region.mask(slot), small)
    described = appearance.with_layout(appearance.with_shape(described, mask), small, mask, monochrome)
    if snapshots.shows_texture(slot):
        described = appearance.with_texture(
            described, small, appearance.interior(mask, appearance.TEXTURE_RIM)
        )
    thumbnail, cutout = thumbnails.thumbnail(snapshots.picture(slot), mask)
    outline: Outline = ()
    if snapshots.key in region.slots:
        outline = thumbnails.outline(appearance.fitted(region.mask(snapshots.key), small))
    others = sorted(well_seen(region, _VIEWS), key=lambda other: abs(other - slot))[1:]
    views = tuple(footage.frames[each].time for each in sorted({slot, *others}))
    return described, ObjectPictures(
        "", region.number, footage.frames[slot].time, thumbnail, cutout, outline, views
    )
