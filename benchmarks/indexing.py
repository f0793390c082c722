"""The wall time of a whole `mpeg7 index`, start-up included, beside PySceneDetect finding cuts alone."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks.edits import RATE, clip, encode
from benchmarks.figures import MPEG7, WORK, Figure, command, peer, seconds, shared
from mpeg7engine.extract.decode.source import open_source

SHOTS = 22
SHOT_SECONDS = 6
ROUNDS = 3  # each times the peer and then us, so that a busy moment costs both
MOST_TIMES_THE_PEER = {"fast": 1, "default": 3}


def run() -> Iterator[Figure]:
    path = film()
    cuts_alone = partial(command, peer("scenedetect"), "-q", "-i", path, "detect-adaptive")
    rounds = [
        [seconds(cuts_alone), *(seconds(partial(index, path, preset)) for preset in MOST_TIMES_THE_PEER)]
        for _ in range(ROUNDS)
    ]
    theirs, *ours = (statistics.median(each) for each in zip(*rounds, strict=True))
    for (preset, goal), taken in zip(MOST_TIMES_THE_PEER.items(), ours, strict=True):
        name = f"Index {SHOTS * SHOT_SECONDS} s of 720p H.264, {preset}: time over PySceneDetect's"
        yield Figure(name, taken / theirs, "x", at_most=goal, beside=f"{taken:.1f} s against {theirs:.1f} s")
    one_job = seconds(partial(index, path, "default", "--jobs", "1"))
    yield Figure("The same file, default: speed on all cores over one job", one_job / ours[1], "x")
    for name in ("moving-camera", "shots"):
        folder = shared("data", name)
        length = float(sum(open_source(each).video.duration for each in folder.glob("*.mp4")))
        for preset in MOST_TIMES_THE_PEER:
            taken = seconds(partial(index, folder, preset))
            yield Figure(f"Index data/{name}, {preset}: speed over playing", length / taken, "x", at_least=1)


def index(path: Path, preset: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command(MPEG7, "index", path, "--preset", preset, "--library", Path(folder, "library"), *options)


def film() -> Path:
    """Real footage from moving cameras, enlarged to 720p and encoded with x264's defaults."""
    path = WORK / "indexing" / "720p.mp4"
    if not path.exists():
        sources = sorted(shared("data", "moving-camera").glob("*.mp4"))[:SHOTS]
        encode(path, chain.from_iterable(clip(each, (1280, 720), SHOT_SECONDS * RATE) for each in sources))
    return path
