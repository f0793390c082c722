"""When each frame is shown, and where decoding can start, read from the packets without decoding them.

Frames are numbered in the order shown. A frame's number and time never depend on where decoding began,
which is what lets several workers share one file.
"""

from array import array
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.video.stream import VideoStream
from numpy.typing import NDArray

from mpeg7engine.errors import MediaError
from mpeg7engine.extract.decode.container import packets

Integers = NDArray[np.int64]

_UNKNOWN = -(2**62)  # stands for a missing timestamp or byte position
_LONGEST_GAP = 10  # seconds; in a broadcast format a longer one is a clock that jumped, as FFmpeg has it
_LONGEST_REORDERING = 32  # frames; no codec stores a frame further than this from where it is shown
_USUAL_RATE = Fraction(25)  # frames a second, for a stream that gives neither times nor a rate
_HIGHEST_RATE = 500  # frames a second; a stated rate above this is only the container's clock
_PLACEHOLDER_BYTES = 19  # DivX packs two frames in a packet, and fills the next with no more than this
_RATE_TOLERANCE = 0.07  # timestamps in whole milliseconds misstate 120 frames a second by less
_MISSING_END = Fraction(1, 4)  # seconds; headers overstate a whole file's length by less than this


@dataclass(frozen=True, eq=False)
class Timeline:
    ticks: Integers  # when each frame is shown
    tick: Fraction  # seconds
    end: Fraction  # where the last frame ends
    rate: Fraction  # nominal frames a second
    shown: range  # frames outside it are cut off by an edit list
    # One entry a packet, in the file's order:
    numbers: Integers  # its frame
    sizes: Integers
    positions: Integers  # in bytes; negative when unknown
    stamps: Integers  # its own timestamp, to seek by
    keys: NDArray[np.bool_]
    counted: bool  # the packets do not tell their order, so frames are numbered as they leave the decoder
    stated_end: Fraction | None  # what the header promises, when the file stops short of it

    def time(self, number: int) -> Fraction:
        """When a frame starts; for the one after the last, the end."""
        return int(self.ticks[number]) * self.tick if number < self.shown.stop else self.end

    def seconds(self) -> NDArray[np.float64]:
        return self.ticks.astype(np.float64) * float(self.tick)

    def number_at(self, time: Fraction | float) -> int:
        """The frame on screen at a time."""
        number = int(np.searchsorted(self.ticks, int(Fraction(time) / self.tick), "right")) - 1
        return min(max(number, self.shown.start), self.shown.stop - 1)

    def entries(self) -> Integers:
        """The packets at which decoding can start."""
        return np.union1d([0], np.flatnonzero(self.keys))


def read_timeline(container: InputContainer, stream: VideoStream) -> Timeline:
    table, others_end = _scan(container, stream)
    if not len(table) or table[:, 6].all():
        raise MediaError("its video has no frames")
    pts, dts, durations, sizes, positions, keys, hidden = table.T
    base = exact(stream.time_base) or 1 / _USUAL_RATE
    finer = ceil(base * 1000)  # so that frames with one timestamp can be set a millisecond apart
    tick = base / finer
    stamps = np.where(dts != _UNKNOWN, dts, pts)
    counted = _lacks_order(container, stream, pts, sizes)
    given = stamps if counted else np.where(pts != _UNKNOWN, pts, dts)
    known = given != _UNKNOWN
    broadcast = _has(container, Flags.ts_discont)

    if 2 * len(np.unique(given[known])) > len(given) or _rises(given[known]):
        ticks = np.interp(np.arange(len(given)), np.flatnonzero(known), given[known]).round().astype(np.int64)
        ticks = np.where(known, given, ticks) * finer
        step = _usual_step(ticks, stream, tick)
        jumps = _broadcast_jumps(ticks, dts, step, tick) if broadcast else _restarts(ticks, step)
        ticks = _spliced(ticks, jumps, step)
        ticks -= _zero(container, int(ticks[hidden == 0].min()), tick, broadcast)
    else:
        step = round(1 / _stated_rate(stream) / tick)
        ticks = np.arange(len(given)) * step

    order = np.argsort(ticks, kind="stable")
    numbers = np.argsort(order)
    apart = np.arange(len(order)) * min(ceil(Fraction(1, 1000) / tick), step)
    ticks = np.maximum.accumulate(ticks[order] - apart) + apart
    visible = numbers[hidden == 0]
    shown = range(int(visible.min()), int(visible.max()) + 1)
    last = int(durations[order[shown.stop - 1]]) * finer
    end = (int(ticks[shown.stop - 1]) + (last if last > step / 4 + 1 else step)) * tick
    return Timeline(
        ticks=ticks,
        tick=tick,
        end=end,
        rate=_checked_rate(stream, 1 / (step * tick)),
        shown=shown,
        numbers=numbers,
        sizes=sizes.copy(),
        positions=positions.copy(),
        stamps=stamps,
        keys=keys.astype(bool),
        counted=counted,
        stated_end=None if broadcast else _stated_end(container, stream, len(table), end, others_end),
    )


def _stated_rate(stream: VideoStream) -> Fraction:
    for rate in (stream.guessed_rate, stream.average_rate):
        if rate and rate <= _HIGHEST_RATE:
            return exact(rate)
    return _USUAL_RATE


def _checked_rate(stream: VideoStream, measured: Fraction) -> Fraction:
    """The stated rate, unless the frames contradict it: it may count fields, or ticks."""
    stated = [exact(each) for each in (stream.guessed_rate, stream.average_rate) if each]
    agreeing = (each for each in stated if abs(each / measured - 1) < _RATE_TOLERANCE)
    return next(agreeing, Fraction(round(measured)) if measured > 5 else measured.limit_denominator(1001))


def _scan(container: InputContainer, stream: VideoStream) -> tuple[Integers, Fraction]:
    """A row for each packet of the stream, and the time at which the file's other streams end."""
    rows = array("q")
    last = {}
    index = stream.index
    for packet in packets(container):
        pts, dts, position = packet.pts, packet.dts, packet.pos
        if packet.stream_index == index:
            rows.extend(
                (
                    _UNKNOWN if pts is None else pts,
                    _UNKNOWN if dts is None else dts,
                    packet.duration or 0,
                    packet.size,
                    _UNKNOWN if position is None else position,
                    packet.is_keyframe,
                    packet.is_discard,
                )
            )
        elif pts is not None:
            last[packet.stream_index] = pts + (packet.duration or 0)
    ends = [stamp * exact(container.streams[each].time_base) for each, stamp in last.items()]
    return np.array(rows, np.int64).reshape(-1, 7), max(ends, default=Fraction(0))


def _rises(stamps: Integers) -> bool:
    """Whether most timestamps differ from the one before, as in a recording that was joined to itself."""
    return len(stamps) > 1 and 2 * int(np.count_nonzero(np.diff(stamps))) >= len(stamps)


def _usual_step(ticks: Integers, stream: VideoStream, tick: Fraction) -> int:
    steps = np.diff(np.unique(ticks))
    return int(np.sort(steps)[len(steps) // 2]) if len(steps) else round(1 / _stated_rate(stream) / tick)


def _spliced(ticks: Integers, jumps: NDArray[np.bool_], step: int) -> Integers:
    """Where the clock jumps, the frames after the jump follow on from those before."""
    parts = np.split(ticks, np.flatnonzero(jumps) + 1)
    for at in range(1, len(parts)):
        parts[at] = parts[at] - parts[at].min() + parts[at - 1].max() + step
    return np.concatenate(parts)


def _broadcast_jumps(ticks: Integers, dts: Integers, step: int, tick: Fraction) -> NDArray[np.bool_]:
    """For each packet but the last, whether the clock jumps after it."""
    far = np.abs(np.diff(ticks)) > max(int(_LONGEST_GAP / tick), _LONGEST_REORDERING * step)
    return np.asarray(far | ((np.diff(dts) < 0) & (dts[1:] != _UNKNOWN) & (np.diff(ticks) < 0)))


def _restarts(ticks: Integers, step: int) -> NDArray[np.bool_]:
    """The same where a long gap is a held frame: the clock goes far back, and does not soon return."""
    padded = np.pad(ticks[1:], (0, _LONGEST_REORDERING), constant_values=-_UNKNOWN)
    ahead = np.lib.stride_tricks.sliding_window_view(padded, _LONGEST_REORDERING).max(axis=1)
    return np.asarray((np.diff(ticks) < -_LONGEST_REORDERING * step) & (ahead[:-1] <= ticks[:-1]))


def _zero(container: InputContainer, first: int, tick: Fraction, broadcast: bool) -> int:
    """The tick at which a player shows zero: where sound or picture begins, whichever is first."""
    sounds = [
        round(each.start_time * each.time_base / tick)
        for each in container.streams.audio
        if each.start_time is not None and each.time_base
    ]
    zero = min([first, *(max(each, 0) for each in sounds)])
    return first if broadcast and (first - zero) * tick > _LONGEST_GAP else zero


def _lacks_order(container: InputContainer, stream: VideoStream, pts: Integers, sizes: Integers) -> bool:
    """AVI and bare streams store no presentation times, and FFmpeg can work them out only for some codecs."""
    known = pts[pts != _UNKNOWN]
    bare = _has(container, Flags.no_timestamps) or container.format.name in ("avi", "asf")
    if not stream.codec_context.has_b_frames or not (bare or 2 * len(known) < len(pts)):
        return False
    packed = stream.codec_context.name == "mpeg4" and (sizes <= _PLACEHOLDER_BYTES).any()
    return bool(packed or (np.diff(known) >= 0).all())


def exact(ratio: av.AVRational | Fraction | None) -> Fraction:
    """Zero where the file states none."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)


def _has(container: InputContainer, flag: Flags) -> bool:
    return bool(container.format.flags & flag.value)


def _stated_end(
    container: InputContainer, stream: VideoStream, count: int, end: Fraction, others_end: Fraction
) -> Fraction | None:
    if container.format.name == "avi":
        stated = stream.frames * exact(stream.time_base)
    elif stream.frames:
        stated = (stream.duration or 0) * exact(stream.time_base)
        return stated if count < len(stream.index_entries) and stated > end else None
    else:
        stated = Fraction(container.duration or 0, av.time_base)
    late = Fraction(max(container.start_time or 0, 0), av.time_base)
    return stated if stated - max(end + late, others_end) > _MISSING_END else None
