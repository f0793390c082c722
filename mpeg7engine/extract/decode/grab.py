"""Pictures from given times of a file, upright, in their display shape, in sRGB."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import numpy as np

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode.frames import Decoding, decoded
from mpeg7engine.extract.decode.picture import Picture, pictures
from mpeg7engine.extract.decode.source import Reel, open_reel
from mpeg7engine.extract.decode.still import read_still
from mpeg7engine.model import TIME_DIGITS

_ROUNDING = Fraction(6, 10 ** (TIME_DIGITS + 1))  # seconds; a stored time may lie this far before its frame


def pictures_at(path: Path | str, times: Iterable[Fraction | float], max_side: int) -> Iterator[Picture]:
    """The picture on screen at each time, in the order asked. Rising times are the fastest."""
    reel = _reel(Path(path))
    if reel is None:
        still = _flat_still(Path(path), max_side)
        yield from (still for _ in times)
        return
    timeline, size = reel.timeline, reel.view.within(max_side)
    entries = timeline.numbers[timeline.entries()]
    numbers = [max(timeline.number_at(Fraction(time) + _ROUNDING), reel.first) for time in times]
    spare = np.ones(len(timeline.ticks), bool)
    spare[numbers] = False
    how = Decoding(spare=spare if reel.skippable else None)
    with ExitStack() as stack:
        shown = coming = None
        for wanted in numbers:
            entry = int(entries[max(int(np.searchsorted(entries, wanted, "right")) - 1, 0)])
            if shown is None or not entry <= shown[0] <= wanted:
                stack.close()
                frames = stack.enter_context(closing(decoded(reel.path, timeline, entry, how)))
                shown, coming = next(frames, None), next(frames, None)
                if shown is None:
                    raise MediaError(f"nothing can be decoded at {float(timeline.time(wanted)):.2f} s")
            while coming is not None and coming[0] <= wanted:
                shown, coming = coming, next(frames, None)
            yield pictures(shown[1], reel.view, [size])[0]


def pictures_between(
    path: Path | str, start: Fraction | float, end: Fraction | float, max_side: int
) -> Iterator[tuple[Fraction, Picture]]:
    """Every frame that is on screen from `start` until `end`, with its time; at least one."""
    reel = _reel(Path(path))
    if reel is None:
        yield Fraction(0), _flat_still(Path(path), max_side)
        return
    timeline, size = reel.timeline, reel.view.within(max_side)
    first = timeline.number_at(Fraction(start) + _ROUNDING)
    last = timeline.number_at(Fraction(end) - _ROUNDING)
    with closing(decoded(reel.path, timeline, first, Decoding())) as frames:
        for count, (number, frame) in enumerate(frames):
            if count and number > last:
                return
            yield timeline.time(number), pictures(frame, reel.view, [size])[0]


def _flat_still(path: Path, max_side: int) -> Picture:
    """Transparent parts are white."""
    rgba = read_still(path, max_side).astype(np.uint16)
    return (255 - (255 - rgba[..., :3]) * rgba[..., 3:] // 255).astype(np.uint8)


def _reel(path: Path) -> Reel | None:
    try:
        status = path.stat()
    except OSError as error:
        raise MediaError(f"cannot be read: {error.strerror}") from error
    return _remembered_reel(path.absolute(), status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=8)
def _remembered_reel(path: Path, size: int, changed: int) -> Reel | None:
    """Reading a timeline takes a pass over the file, and a page of previews asks for the same few files."""
    return open_reel(path)
