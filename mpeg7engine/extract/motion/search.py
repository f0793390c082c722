"""Finds the moving objects of one shot."""

import cv2
import numpy as np

from mpeg7engine.extract.footage import Footage
from mpeg7engine.extract.motion.found import Motion, Mover
from mpeg7engine.model import Preset


def find_motion(footage: Footage, preset: Preset) -> Motion:
    frames = footage.frames
    height, width = frames[0].picture.shape[:2]
    labels = np.zeros((len(frames), height, width), np.uint8)
    camera = np.tile(np.eye(3), (len(frames), 1, 1))
    field = np.full((len(frames), 9, 16, 2), np.nan, np.float32)
    dis = cv2.DISOpticalFlow.create(0)
    dis.setFinestScale(1)
    grey = [cv2.cvtColor(frame.picture, cv2.COLOR_RGB2GRAY) for frame in frames]
    seen: dict[int, list[int]] = {}
    for now in range(1, len(frames)):
        flow = dis.calc(grey[now], grey[now - 1], None)  # type: ignore[call-overload]
        shift = np.median(flow[::4, ::4], axis=(0, 1))
        camera[now, :2, 2] = camera[now - 1, :2, 2] + shift / (width, height)
        gap = frames[now].time - frames[now - 1].time
        field[now] = -cv2.resize(flow, (16, 9)) / (width, height) / gap
        moving = np.linalg.norm(flow - shift, axis=2) > 1.5
        count, parts, stats, _ = cv2.connectedComponentsWithStats(moving.view(np.uint8))
        for part in range(1, count):
            if stats[part, 4] > 0.005 * width * height:
                votes = np.bincount(labels[now - 1][parts == part], minlength=2)[1:]
                number = int(votes.argmax()) + 1 if votes.any() else len(seen) + 1
                if number < 256:
                    labels[now][parts == part] = number
                    seen.setdefault(number, []).append(frames[now].index)
    return Motion(tuple(Mover(n, at[0], at[-1]) for n, at in seen.items()), labels, camera, field)
