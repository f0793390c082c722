"""Tiny videos for tests of indexing, each different by its seed."""

import av
import cv2
import numpy as np


def film(path, seed=0, shots=1, seconds=1.2):
    """In each shot a red box crosses another textured scene."""
    random = np.random.default_rng(seed)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=25, options={"preset": "ultrafast", "g": "25"})
        stream.codec_context.width, stream.codec_context.height = 192, 108
        box = np.clip(random.normal((200, 30, 30), 14, (24, 44, 3)), 0, 255)
        for number in range(shots):
            tint = ((60, 130, 60), (110, 150, 220))[number % 2]
            coarse = np.clip(tint + random.normal(0, 25, (18, 32, 1)), 0, 255).astype(np.uint8)
            scene = cv2.resize(coarse, (192, 108), interpolation=cv2.INTER_CUBIC)
            for x in np.linspace(10, 130, round(25 * seconds)).astype(int):
                picture = scene.copy()
                picture[50:74, x : x + 44] = box
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path
