"""Shots with known motion, built as the arrays that decoding and the search for objects hand over."""

from fractions import Fraction

import cv2
import numpy as np

from mpeg7engine.extract.describe import describe_shot
from mpeg7engine.extract.footage import Footage, Frame
from mpeg7engine.extract.motion.found import Motion, Mover

RED, GREY, SKY, GRASS, WATER = (200, 30, 30), (128, 128, 128), (110, 170, 240), (60, 140, 50), (100, 160, 235)
WIDTH, HEIGHT = 160, 90
RATE, STEP = 24, 4  # frames a second, and every how many frames one is analysed


def bands(*colors, grain=8):
    """A backdrop of equal horizontal bands, at twice the analysed size."""
    rows = np.array(colors)[np.arange(2 * HEIGHT) * len(colors) // (2 * HEIGHT)]
    noise = np.random.default_rng(0).normal(0, grain, (2 * HEIGHT, 2 * WIDTH, 1))
    return np.clip(rows[:, None] + noise, 0, 255).astype(np.uint8)


def box(place, color=RED, size=(0.2, 0.16), during=(0, 99), hidden=(0, 0), margin=0.0):
    """A mover whose centre is `place(time)`. Its mask is `margin` too large all round."""
    return place, color, np.array(size), during, hidden, margin


def shot(*boxes, backdrop=None, seconds=3, start=0, pan=0.0, look=lambda picture, time: picture):
    """`pan` is in picture widths a second; `look` alters each finished picture."""
    backdrop = bands(SKY, GRASS) if backdrop is None else backdrop
    count = max(1, round(seconds * RATE))
    times = [Fraction(start) + Fraction(k, RATE) for k in range(count)]
    frames, snapshots, labels, camera = [], [], [], []
    for index in range(0, count, STEP):
        time = index / RATE
        picture = np.roll(backdrop, -round(pan * time * 2 * WIDTH), axis=1)
        label = np.zeros((HEIGHT, WIDTH), np.uint8)
        for number, (place, color, size, during, hidden, margin) in enumerate(boxes, 1):
            if during[0] <= time < during[1] and not hidden[0] <= time < hidden[1]:
                _fill(picture, place(time), size, color)
                _fill(label, place(time), size + 2 * margin, number)
        picture = np.clip(look(picture, time), 0, 255).astype(np.uint8)
        small = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        frames.append(Frame(index, float(times[index]), small))
        if index % RATE == 0:
            snapshots.append(Frame(index, float(times[index]), picture))
        labels.append(label)
        camera.append([[1, 0, pan * time], [0, 1, 0], [0, 0, 1]])
    movers = tuple(
        Mover(number, round(during[0] * RATE), min(count, round(during[1] * RATE)) - 1)
        for number, (_, _, _, during, _, _) in enumerate(boxes, 1)
    )
    field = np.zeros((len(frames), 9, 16, 2), np.float32) - np.float32([pan, 0])
    footage = Footage(times, times[-1] + Fraction(1, RATE), frames, snapshots)
    return footage, Motion(movers, np.stack(labels), np.array(camera, float), field)


def described(*boxes, preset="fast", **settings):
    return describe_shot("v0123456789abcdef", *shot(*boxes, **settings), preset)


def of_kind(result, kind):
    return [each for each in result.shot.objects if each.kind == kind]


def is_mostly(each, color):
    return np.abs(8 * np.array(each.dominant_color.values[0].index) + 4 - color).max() <= 16


def _fill(image, centre, size, value):
    scale = image.shape[1::-1]
    left, top = np.maximum(0, np.rint((centre - size / 2) * scale)).astype(int)
    right, bottom = np.maximum(0, np.rint((centre + size / 2) * scale)).astype(int)
    image[top:bottom, left:right] = value
