"""Shot boundaries: F1 on labelled edits and on edits composed here, beside PySceneDetect."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from itertools import accumulate
from pathlib import Path

from benchmarks.edits import Transition, clip, edit, encode
from benchmarks.figures import WORK, Figure, command, peer, shared
from mpeg7engine.extract.pieces import read_footage

TOLERANCE = 2  # frames either side of a labelled span
PRESETS = ("default", "fast")
KINDS = ("cut", "dissolve", "fade")

Labelled = dict[Path, list[Transition]]


def run() -> Iterator[Figure]:
    given = published()
    composed = _composed("davis", sorted(shared("data", "moving-camera").glob("*.mp4")), KINDS)
    groups = sorted(shared("data", "clips").glob("*/*_01.avi"), key=lambda path: path.stem[-5:])
    composed |= _composed("ucf", groups, KINDS)
    wipes = _composed("wipes", groups[::2], ("wipe",))
    for name, labelled, goal in (
        ("data/shots", given, 0.88),
        ("composed cuts, dissolves, fades and flashes", composed, None),
        ("composed wipes", wipes, None),
    ):
        beside = f"PySceneDetect adaptive {f1(labelled, _theirs):.2f}"
        for preset in PRESETS:
            score = f1(labelled, partial(ours, preset=preset))
            yield Figure(f"Shot F1, {name}, {preset}", score, at_least=goal, beside=beside)
    takes = [
        path for name in ("moving-camera", "fixed-camera") for path in shared("data", name).glob("*.mp4")
    ]
    for preset in PRESETS:
        false = sum(len(ours(path, preset)) for path in takes)
        yield Figure(f"False boundaries in {len(takes)} unedited clips, {preset}", false, at_most=0)


def f1(labelled: Labelled, detect: Callable[[Path], list[int]]) -> float:
    """Pooled over the videos. A boundary hits near a labelled span, and each span is hit once."""
    hits = total = 0
    for path, truth in labelled.items():
        found, left = detect(path), list(truth)
        for frame in found:
            near = [each for each in left if each.first - TOLERANCE <= frame <= each.last + TOLERANCE]
            if near:
                left.remove(near[0])
        hits += len(truth) - len(left)
        total += len(truth) + len(found)
    return 2 * hits / total


def ours(path: Path, preset: str) -> list[int]:
    return list(accumulate(len(footage.times) for footage in read_footage(path, preset)))[:-1]


def _theirs(path: Path) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        listing = ("list-scenes", "--skip-cuts", "-f", "scenes.csv")
        command(peer("scenedetect"), "-q", "-i", path, "-o", folder, "detect-adaptive", *listing)
        with Path(folder, "scenes.csv").open() as file:
            return [int(row["Start Frame"]) - 1 for row in csv.DictReader(file)][1:]


def published() -> Labelled:
    """`bikes.mp4` is left out: its labels are a model's."""
    folder = shared("data", "shots")
    labelled: Labelled = {folder / "news.mp4": [], folder / "ngc.mp4": []}
    with (folder / "transitions.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            transition = Transition(row["kind"], int(row["first_frame"]), int(row["last_frame"]))
            labelled.get(folder / row["video"], []).append(transition)
    return labelled


def _composed(name: str, sources: list[Path], kinds: tuple[str, ...]) -> Labelled:
    path = WORK / "shots" / f"{name}.mp4"
    labels = path.with_suffix(".json")
    if not labels.exists():
        truth: list[Transition] = []
        encode(path, edit((clip(each, (320, 180), 90) for each in sources), kinds, 7, truth))
        labels.write_text(json.dumps([astuple(each) for each in truth]))
    return {path: [Transition(*each) for each in json.loads(labels.read_text())]}
