"""What follows `where`, judged for every shot at once."""

import fnmatch
import operator
import re
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.ontology.words import INTENSITIES
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.qlang.relations import INSTANT, Flags
from mpeg7engine.qlang.syntax import Condition, Description, Leaf
from mpeg7engine.qlang.truth import Truth, truth_of
from mpeg7engine.qlang.values import read_period, read_seconds
from mpeg7engine.table import Table


def shots_where(table: Table, where: Description | None) -> Truth:
    live = Truth.of(table.live_shots)
    return live if where is None else live & truth_of(where, lambda leaf, _negated: _judged(table, leaf))


def _judged(table: Table, condition: Leaf) -> Truth:
    assert isinstance(condition, Condition)
    field, compare, value, shots = condition.field, condition.compare, condition.value, table.shots
    if compare == "!=":
        return ~_judged(table, Condition(field, "=", value))
    if field == "video":
        return Truth.of(_videos_named(table, value).take(shots["video"]))
    if field == "text":
        return Truth.of(_shots_saying(table, value))
    if field == "activity":
        levels, intensity = INTENSITIES[value], shots["intensity"]
        return Truth.of(_compared(intensity, compare, levels[0], levels[-1] + 1), intensity == 0)
    if field == "moving":
        return Truth.of(_compared(shots["moving"], compare, int(value), int(value) + 1), ~shots["segmented"])
    if field == "duration":
        seconds = read_seconds(value)
        return Truth.of(
            _compared(shots["end"] - shots["start"], compare, seconds - INSTANT, seconds + INSTANT)
        )
    moments = table.videos[field]
    if compare == "within":
        holds = moments >= time.time() - read_seconds(value)
    else:
        holds = _compared(moments, compare, *read_period(value))
    return Truth.of(holds.take(shots["video"]), np.isnan(moments).take(shots["video"]))


def _compared(values: NDArray[Any], compare: str, low: float, high: float) -> Flags:
    """What was typed stands for a range, as a date does for a whole day: from `low` up to but not `high`."""
    if compare == "=":
        return (values >= low) & (values < high)
    test = operator.lt if "<" in compare else operator.ge
    return np.asarray(test(values, low if compare in ("<", ">=") else high))


def _videos_named(table: Table, pattern: str) -> Flags:
    """By ID, or by a pattern for the full path or for its last parts. Only * and ? are special."""
    pattern = fold(pattern).replace("\\", "/").replace("[", "[[]").removeprefix("./")
    if not pattern.startswith("*"):
        pattern = f"*/{pattern.removeprefix('/')}" if not pattern.startswith("/") else pattern
    matches = re.compile(fnmatch.translate(pattern)).match
    joined, ends = table.paths.values.tobytes(), table.paths.ends.tolist()
    paths = (
        joined[start:end].decode(errors="surrogateescape")
        for start, end in zip([0, *ends], ends, strict=False)
    )
    named = np.fromiter(
        (bool(matches("/" + fold(path).replace("\\", "/").removeprefix("/"))) for path in paths), bool
    )
    return np.asarray(named | (table.videos["id"] == pattern.removeprefix("*/").encode(errors="replace")))


def _shots_saying(table: Table, words: str) -> Flags:
    """Annotations that hold this text anywhere, whatever the letter case and the spacing."""
    lines = fold(table.texts.values.tobytes().decode()).replace("\u2019", "'")
    wanted = r"\s+".join(map(re.escape, fold(words).replace("\u2019", "'").split()))
    # Folding changes lengths but keeps line feeds, so they map the shots' ends into the folded text.
    feeds = np.flatnonzero(table.texts.values == ord("\n"))
    folded_feeds = np.flatnonzero(np.frombuffer(lines.encode("utf-32-le"), np.uint32) == ord("\n"))
    ends = np.append(0, folded_feeds + 1)[feeds.searchsorted(table.texts.ends)]
    found = np.array([each.span(1) for each in re.finditer(f"(?=({wanted}))", lines)], int).reshape(-1, 2)
    shots = ends.searchsorted(found[:, 0], "right")
    saying = np.zeros(len(ends), bool)
    saying[shots[found[:, 1] <= ends[shots]]] = True
    return saying
