"""Tracks on rendered scenes with known truth: one an object, at the right times, and none without one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.figures import WORK, Figure
from benchmarks.masks import Masks, indexed_masks
from tests.motion.scenes import WITH_OBJECTS, WITHOUT_OBJECTS, Scene
from tests.motion.scoring import score

SIZE, RATE = (480, 270), 25
FIRST_SEED = 100  # each scene has textures of its own


def run() -> Iterator[Figure]:
    scenes = {**WITH_OBJECTS, **WITHOUT_OBJECTS}
    clips = [WORK / "tracks" / f"{number}.mp4" for number in range(len(scenes))]
    truths = [
        _film(replace(scene, seed=FIRST_SEED + number), clips[number])
        for number, scene in enumerate(scenes.values())
    ]
    for preset in ("default", "fast"):
        scores = dict(zip(scenes, map(score, indexed_masks(clips, preset), truths), strict=True))
        tracks = [count for found in scores.values() for count in found.tracks]
        slips = [slip for found in scores.values() for slip in found.slips]
        split = [name for name, found in scores.items() if any(count != 1 for count in found.tracks)]
        invented = [name for name, found in scores.items() if found.false]
        name = f"Tracks, {preset} preset:"
        yield Figure(f"{name} tracks a true object, of {len(tracks)}", float(np.mean(tracks)))
        yield Figure(f"{name} objects missed or split", sum(n != 1 for n in tracks), beside="; ".join(split))
        yield Figure(
            f"{name} overlap with the truth", float(np.mean([c for s in scores.values() for c in s.cover]))
        )
        yield Figure(f"{name} mean error of first and last times", float(np.mean(slips)), "frames")
        yield Figure(f"{name} worst error of first and last times", max(slips), "frames")
        false = sum(found.false for found in scores.values())
        yield Figure(f"{name} false objects in {len(scenes)} scenes", false, beside="; ".join(invented))


def _film(scene: Scene, path: Path) -> Masks:
    """Encodes the scene as H.264, and gives its true label images."""
    import av

    path.parent.mkdir(parents=True, exist_ok=True)
    truth = []
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, options={"preset": "veryfast", "threads": "1"})
        stream.codec_context.width, stream.codec_context.height = SIZE
        for index in range(round(scene.seconds * RATE)):
            picture, labels = scene.render(index / RATE, *SIZE)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
            truth.append(labels)
        container.mux(stream.encode())
    return np.stack(truth)
