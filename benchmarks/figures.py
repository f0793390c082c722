"""What every benchmark needs: its data, a place to work, a clock, and the form of its results."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

WORK = Path(os.environ.get("MPEG7_BENCHMARK_WORK", Path(__file__).parent / ".work"))
MPEG7 = Path(sys.executable).with_name("mpeg7")
# A program of its own, since a child's peak starts at its parent's. It covers the workers too.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class CannotRunError(Exception):
    """Something that a benchmark needs is missing; it is skipped with this reason."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    beside: str = ""  # the peer's or baseline's figure from the same run

    def __str__(self) -> str:
        goal = ""
        if self.at_least is not None:
            goal = f"at least {self.at_least:g}" + ("" if self.value >= self.at_least else ", missed")
        if self.at_most is not None:
            goal = f"at most {self.at_most:g}" + ("" if self.value <= self.at_most else ", missed")
        value = _rounded(self.value)
        return f"| {self.name} | {f'{value} {self.unit}'.strip()} | {goal} | {self.beside} |"


def by_size(name: str, values: dict[int, float], unit: str) -> Figure:
    """The figure for the largest library, beside those for the smaller ones."""
    *smaller, (size, value) = values.items()
    beside = "; ".join(f"{_rounded(each)} at {objects:,}" for objects, each in smaller)
    return Figure(f"{name}, {size:,} objects", value, unit, beside=beside)


def _rounded(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 999.5 else f"{value:,.0f}"


def shared(*parts: str) -> Path:
    folder = Path(os.environ.get("MPEG7_SHARED", Path(__file__).parents[2] / "shared"), *parts)
    if not folder.exists():
        raise CannotRunError(f"{folder} is missing: set MPEG7_SHARED")
    return folder


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*words: object) -> str:
    """Run a program to its end, and give what it printed."""
    return subprocess.run([str(w) for w in words], check=True, capture_output=True, text=True).stdout


def peak_memory(*words: object) -> float:
    """Run a program, and give the megabytes that its largest process held."""
    peak = int(command(sys.executable, "-c", _WATCHER, *words))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def peer(program: str) -> Path:
    """A peer's program. Peers have their own environment, since PySceneDetect's OpenCV collides with ours."""
    programs = WORK / "peers" / Path(sys.executable).parent.name
    if not (programs / "scenedetect").exists():
        command(sys.executable, "-m", "venv", programs.parent)
        command(programs / "python", "-m", "pip", "install", "scenedetect>=0.7")
    return programs / program
