"""Each analysed frame on the working grid, with how it moves to the frame before and the frame after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from mpeg7engine.extract.footage import Frame
from mpeg7engine.extract.motion.camera import better_still, camera_flow, fit_cameras
from mpeg7engine.extract.motion.flow import DenseFlow, codec_velocity, mend_flow
from mpeg7engine.extract.motion.grid import Image, difference, length, middle, shrink, size_of, warp

_GRAIN = 2.0  # grey levels that two views of the same thing differ by
_LOST = 20.0  # grey levels of difference along the flow at which it is half trusted
_FEWEST_VECTORS = 0.7  # share of blocks; a frame with fewer is largely coded afresh, and gets flow instead
_STILL_NOISE = 0.1  # cells; the most that flow errs where the picture shows that the camera did not move
_REPEAT = 4  # grey levels; a picture that differs nowhere by more is a repeat of its neighbour


@dataclass(frozen=True, eq=False)
class Move:
    """From one frame to a neighbour."""

    seconds: float  # negative to the frame before
    flow: Image  # in cells
    trust: Image  # 0 to 255: how well the pictures agree along the flow
    camera: Image  # the flow's bilinear model
    noise: float  # cells by which the background's flow usually misses the model
    gain: float  # brings the neighbour to this frame's exposure


@dataclass(frozen=True, eq=False)
class Glimpse:
    """What an object covers or uncovers stands out one way in time; only the object does so both ways."""

    time: float
    picture: Image
    back: Move | None
    ahead: Move | None
    moves: tuple[Move, ...]  # those two, less one to a repeated picture, which says nothing of motion
    speed: Image  # cells a second against the camera, as far as the pictures bear that out; the lesser way's
    change: Image  # grey levels of difference that the camera leaves unexplained; the lesser way's

    @property
    def noise(self) -> float:
        """In cells a second."""
        return sum(move.noise / abs(move.seconds) for move in self.moves) / len(self.moves)


class _Step(NamedTuple):
    seconds: float
    picture: Image  # the neighbour's
    flow: Image
    camera: Image
    noise: float


def glimpse(frames: Sequence[Frame], wanted: range, scene: Image, by_codec: bool) -> list[Glimpse]:
    """`scene` is false where the grid shows an overlay, such as a logo."""
    near = range(max(wanted.start - 1, 0), min(wanted.stop + 1, len(frames)))
    pictures = {at: shrink(frames[at].picture, 2) for at in near}
    greys = {at: cv2.cvtColor(pictures[at], cv2.COLOR_RGB2GRAY) for at in near}
    velocities = {
        at: codec_velocity(vectors, size_of(scene))
        for at in near
        if by_codec and (vectors := frames[at].vectors) is not None
        if np.isnan(vectors).mean() <= 1 - _FEWEST_VECTORS
    }
    pans = {at: np.float32([middle(v[::3, ::3, axis]) for axis in (0, 1)]) for at, v in velocities.items()}  # type: ignore[arg-type]

    dense = DenseFlow()

    def flow_to(at: int, other: int, seconds: float) -> Image:
        if at not in velocities or max(at, other) not in velocities:
            return dense.between(greys[at], greys[other])
        # Vectors tell of the way here. On the way on, objects keep their pace, but a camera may jerk.
        flow: Image = (velocities[at] + (pans[max(at, other)] - pans[at])) * np.float32(seconds)
        return flow

    pairs = [(at, other) for at in wanted for other in (at - 1, at + 1) if other in near]
    gaps = [(other - at) * max(abs(frames[other].time - frames[at].time), 1e-3) for at, other in pairs]
    flows = [flow_to(*pair, seconds) for pair, seconds in zip(pairs, gaps, strict=True)]
    models, noises = fit_cameras(flows, [greys[at] for at, _ in pairs], scene)
    steps: dict[int, list[_Step]] = {at: [] for at in wanted}
    for (at, other), seconds, flow, model, noise in zip(
        pairs, gaps, flows, models, noises.tolist(), strict=True
    ):
        if better_still(model, greys[at], greys[other], scene):
            model, noise = np.zeros_like(model), min(noise, _STILL_NOISE)
        steps[at].append(_Step(seconds, pictures[other], flow, model, noise))
    return [_compare(frames[at].time, pictures[at], steps[at], scene) for at in wanted]


def _compare(time: float, picture: Image, steps: Sequence[_Step], scene: Image) -> Glimpse:
    here = picture.astype(np.float32)
    aligned = list(_align(here, steps, scene))
    telling = [
        way for way, step in enumerate(steps) if cv2.norm(picture, step.picture, cv2.NORM_INF) > _REPEAT
    ] or list(range(len(steps)))
    changed = np.minimum(aligned[telling[0]][-1], aligned[telling[-1]][-1])
    moves, speeds = [], []
    for step, (there, expected, gain, change) in zip(steps, aligned, strict=True):
        left = cv2.blur(difference(here, warp(there, step.flow)), (3, 3))
        mend_flow(step.flow, here, there, left, changed)
        borne_out = 1.5 * change / (change + left + _GRAIN)
        speeds.append(length(step.flow - expected) * borne_out**2 / abs(step.seconds))
        trust = cv2.convertScaleAbs(255 * _LOST**2 / (_LOST**2 + left**2))
        moves.append(Move(step.seconds, step.flow, trust, step.camera, step.noise, gain))
    back, ahead = (
        move if move.seconds * sign > 0 else None for move, sign in ((moves[0], -1), (moves[-1], 1))
    )
    speed = np.minimum(speeds[telling[0]], speeds[telling[-1]])
    return Glimpse(time, picture, back, ahead, tuple(moves[way] for way in telling), speed, changed)


def _align(here: Image, steps: Sequence[_Step], scene: Image) -> Iterator[tuple[Image, Image, float, Image]]:
    """Each neighbour at this frame's exposure, the camera's flow, the gain, and the change that is left."""
    for step in steps:
        there, expected = step.picture.astype(np.float32), camera_flow(step.camera, size_of(scene))
        moved = warp(there, expected)
        gain = middle((here[::5, ::5, 1] + 1) / (moved[::5, ::5, 1] + 1))
        yield there * gain, expected, gain, cv2.blur(difference(here, moved * gain), (3, 3)) * scene


def both_ways(glimpses: Sequence[Glimpse]) -> Iterator[list[tuple[int, Move | None]]]:
    """The frames forwards, then backwards, each with its move to the one met just before it."""
    last = len(glimpses) - 1
    yield [(at, glimpses[at].back if at else None) for at in range(last + 1)]
    yield [(at, glimpses[at].ahead if at < last else None) for at in range(last, -1, -1)]


def along_flow(images: Sequence[Image], glimpses: Sequence[Glimpse], seconds: float) -> list[Image]:
    """Each image averaged with those before and after it, following the flow as far as that is trusted.

    Weights fade over `seconds`.
    """
    sums, weights = [-image for image in images], [np.full_like(image, -1) for image in images]
    for way in both_ways(glimpses):
        for at, move in way:
            if move is None:
                total, weight = images[at], np.ones_like(images[at])
            else:
                fade = move.trust * np.float32(np.exp(-abs(move.seconds) / seconds) / 255)
                total, weight = warp(total, move.flow) * fade + images[at], warp(weight, move.flow) * fade + 1
            sums[at] += total
            weights[at] += weight
    for total, weight in zip(sums, weights, strict=True):
        total /= weight
    return sums
