"""Each analysed frame on the working grid, with how it moves to the frame before and the frame after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from mpeg7engine.extract.footage import Frame
from mpeg7engine.extract.motion.camera import better_still, camera_flow, fit_cameras
from mpeg7engine.extract.motion.flow import codec_velocity, dense_flow, mend_flow
from mpeg7engine.extract.motion.grid import Image, difference, length, middle, shrink, size_of, warp

_UNCHANGED = 3  # grey levels; pictures that differ nowhere by more need no search for flow
_GRAIN = 2.0  # grey levels that two views of the same thing differ by
_FEWEST_VECTORS = 0.3  # share of blocks; a frame with fewer is mostly coded afresh, and gets flow instead
_STILL_NOISE = 0.1  # cells; the most that flow errs where the picture shows that nothing moved
_MENDINGS = (4, 2)  # fast things sought in a frame, after dense flow and after codec vectors

_Step = tuple[float, Image, Image, Image, float]  # seconds, the other picture, flow, camera model, its noise


@dataclass(frozen=True, eq=False)
class Move:
    """From one frame to a neighbour."""

    seconds: float  # negative to the frame before
    flow: Image  # in cells
    camera: Image  # its bilinear model
    noise: float  # cells by which the background's flow usually misses the model
    gain: float  # brings the neighbour to this frame's exposure
    stray: Image  # cells by which the flow departs from the model, as far as the pictures bear that out
    change: Image  # grey levels of difference that the model leaves unexplained


@dataclass(frozen=True, eq=False)
class Glimpse:
    time: float
    picture: Image
    back: Move | None
    ahead: Move | None

    @property
    def moves(self) -> list[Move]:
        """Those that tell something: a repeated picture says nothing of motion while the other one does."""
        moves = [move for move in (self.back, self.ahead) if move]
        return [move for move in moves if move.noise] or moves


def glimpse(frames: Sequence[Frame], wanted: range, scene: Image, by_codec: bool) -> list[Glimpse]:
    """`scene` is false where the grid shows an overlay, such as a logo."""
    near = range(max(wanted.start - 1, 0), min(wanted.stop + 1, len(frames)))
    pictures = {at: shrink(frames[at].picture, 2) for at in near}
    greys = {at: cv2.cvtColor(pictures[at], cv2.COLOR_RGB2GRAY) for at in near}
    pairs = [(at, other) for at in wanted for other in (at - 1, at + 1) if other in near]
    size = size_of(scene)

    coded = {at: frames[at].vectors for at in near if by_codec}
    velocities = {
        at: codec_velocity(vectors, size)
        for at, vectors in coded.items()
        if vectors is not None and np.isnan(vectors).mean() < 1 - _FEWEST_VECTORS
    }
    pans = {
        at: np.array([middle(v[::3, ::3, axis]) for axis in (0, 1)], np.float32)
        for at, v in velocities.items()
    }

    def flow_to(at: int, other: int) -> Image:
        if cv2.norm(greys[at], greys[other], cv2.NORM_INF) <= _UNCHANGED:
            return np.zeros((*scene.shape, 2), np.float32)
        if at not in velocities or max(at, other) not in velocities:
            return dense_flow(greys[at], greys[other])
        # Vectors tell of the way here. On the way on, objects keep their pace, but a camera may jerk.
        jerk = pans[max(at, other)] - pans[at]
        return (velocities[at] + jerk) * np.float32(frames[other].time - frames[at].time)

    flows = [flow_to(at, other) for at, other in pairs]
    models, noises = fit_cameras(flows, [greys[at] for at, _ in pairs], scene)
    fits = {}
    for (at, other), flow, model, noise in zip(pairs, flows, models, noises.tolist(), strict=True):
        if better_still(model, greys[at], greys[other], scene):
            model, noise = np.zeros_like(model), min(noise, _STILL_NOISE)
        fits[at, other] = (flow, model, noise)
    found = []
    for at in wanted:
        others = [other for other in (at - 1, at + 1) if other in near]
        steps = [
            (frames[other].time - frames[at].time, pictures[other], *fits.pop((at, other)))
            for other in others
        ]
        moves = dict(zip(others, _moves(pictures[at], steps, scene, _MENDINGS[by_codec]), strict=True))
        found.append(Glimpse(frames[at].time, pictures[at], moves.get(at - 1), moves.get(at + 1)))
    return found


def _moves(picture: Image, steps: Sequence[_Step], scene: Image, mendings: int) -> Iterator[Move]:
    here = picture.astype(np.float32)
    compared = []
    for _, other, _, model, _ in steps:
        there, expected = other.astype(np.float32), camera_flow(model, size_of(scene))
        aligned = warp(there, expected)
        gain = middle((here[::5, ::5, 1] + 1) / (aligned[::5, ::5, 1] + 1))
        change = cv2.blur(difference(here, aligned * gain), (3, 3)) * scene
        compared.append((there * gain, expected, gain, change))
    changed = np.minimum(compared[0][-1], compared[-1][-1])
    for (seconds, _, flow, model, noise), (there, expected, gain, change) in zip(
        steps, compared, strict=True
    ):
        noise = max(noise, 1e-3) if flow.any() else 0.0
        left = cv2.blur(difference(here, warp(there, flow)), (3, 3))
        mend_flow(flow, here, there, left, changed, mendings)
        borne_out = 1.5 * change / (change + left + _GRAIN)
        yield Move(seconds, flow, model, noise, gain, length(flow - expected) * borne_out**2, change)


def along_flow(images: Sequence[Image], glimpses: Sequence[Glimpse], seconds: float) -> list[Image]:
    """Each image averaged with those before and after it, following the flow; weights fade over `seconds`."""
    sums = [-image for image in images]
    weights = [-1.0] * len(images)
    for order, side in ((range(len(images)), "back"), (range(len(images) - 1, -1, -1), "ahead")):
        carried, weight = images[order[0]], 0.0
        for at in order:
            if weight:
                move: Move = getattr(glimpses[at], side)
                fade = float(np.exp(-abs(move.seconds) / seconds))
                carried, weight = cv2.scaleAdd(warp(carried, move.flow), fade, images[at]), weight * fade
            weight += 1
            sums[at] += carried
            weights[at] += weight
    for total, weight in zip(sums, weights, strict=True):
        total /= weight
    return sums
