"""Writing, exporting and importing MPEG-7: speed beside a bare XML parse, and memory at 10,000 shots."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from benchmarks.figures import MPEG7, WORK, Figure, command, seconds, shared
from mpeg7engine import Library, ids
from mpeg7engine.model import Shot, Video
from mpeg7engine.store import catalogue
from mpeg7engine.xml.profile import check
from mpeg7engine.xml.write import Exported, document, shot_document

CLIPS = 6  # of real footage, whose shots are repeated to make long documents
MANY = 10_000  # shots
FEW = 1_000

# A process's peak memory includes its parent's at the time of the fork, so a small one starts the command.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024 if sys.platform == "linux" else 1024**2))
"""


def real_shots(folder: Path) -> list[tuple[Video, Shot]]:
    with Library(folder / "real") as library:
        library.index(sorted(shared("data", "moving-camera").glob("*.mp4"))[:CLIPS], preset="fast")
        stored = list(catalogue.videos(library._db))
        return [(each.video, shot) for each in stored for shot in catalogue.shots(library._db, each.video.id)]


def long_document(path: Path, real: list[tuple[Video, Shot]], count: int) -> Path:
    """One video of so many shots. Objects keep their own times, which costs the same."""
    video = replace(real[0][0], duration=None)

    def shots() -> Iterator[Exported]:
        for number in range(count):
            shot = real[number % len(real)][1]
            start, end = shot.start + 8 * number, shot.end + 8 * number
            name = ids.shot_id(video.id, start, end)
            yield Exported(
                replace(shot, id=name, start=start, end=end, objects=ids.with_ids(name, shot.objects))
            )

    with path.open("wb") as file:
        file.writelines(document(video, shots()))
    return path


def bare_parse(path: Path) -> None:
    for _, element in etree.iterparse(path, tag="{*}VideoSegment"):
        element.clear()


def run() -> Iterator[Figure]:
    folder = WORK / "interchange"
    shutil.rmtree(folder, ignore_errors=True)
    real = real_shots(folder)
    objects = sum(len(shot.objects) for _, shot in real) / len(real)
    each = seconds(lambda: [check(shot_document(*pair)) for pair in real], 20) / len(real)
    yield Figure("Writing and validating a shot", 1000 * each, "ms", beside=f"{objects:.1f} objects a shot")
    yield Figure(
        "A shot's document", sum(len(shot_document(*pair)) for pair in real) / len(real) / 1000, "kB"
    )

    peaks, times = {}, {}
    for count in (FEW, MANY):
        file = long_document(folder / f"{count}.xml", real, count)

        def run_import(count: int = count, file: Path = file) -> None:
            peaks[count] = float(
                command(sys.executable, "-c", _PEAK, MPEG7, "import", file, "--library", folder / str(count))
            )

        times[count] = seconds(run_import)
    parsing = f"lxml only parses it in {seconds(lambda: bare_parse(file)):.1f} s"
    yield Figure(
        f"Importing {MANY:,} shots ({file.stat().st_size / 1e6:.0f} MB)", times[MANY], "s", beside=parsing
    )
    yield Figure("Its peak memory", peaks[MANY], "MB", beside=f"{peaks[FEW]:.0f} MB for {FEW:,} shots")
    exporting = seconds(lambda: command(MPEG7, "export", folder / "out", "--library", folder / str(FEW)))
    yield Figure(f"Exporting {FEW:,} shots with their relations", exporting, "s")
    yield Figure("Validating that export", seconds(lambda: command(MPEG7, "validate", folder / "out")), "s")
    shutil.rmtree(folder)
