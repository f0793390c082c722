from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from mpeg7engine.extract import pieces
from mpeg7engine.extract.decode.source import open_source
from mpeg7engine.extract.pieces import Piece, footage_of, split
from tests.decode.videos import CODECS, extracted, pan, scenery, write

SMALL = (64, 48)


def fingerprint(shots):
    def of(frame):
        vectors = None if frame.vectors is None else frame.vectors.tobytes()
        return frame.index, frame.time, hash(frame.picture.tobytes()), vectors

    return [
        (tuple(shot.times), shot.end, shot.continues, [*map(of, shot.frames)], [*map(of, shot.snapshots)])
        for shot in shots
    ]


def divided(path, preset, edges):
    source = open_source(path)
    found = (Piece(source, since, until) for since, until in pairwise([0, *edges, float("inf")]))
    return [shot for piece in found for shot in footage_of(piece, preset)]


def take(seed, seconds, quiet=()):
    """A picture a second of something that jumps about, but rests for four at each `quiet` second."""
    pictures = [scenery(seed, *SMALL)] * seconds
    for second in range(seconds):
        left = 0 if any(0 <= second - each < 4 for each in quiet) else 8 + 13 * second % 40
        pictures[second] = pictures[second].copy()
        pictures[second][20:30, left : left + 10] = 255
    return pictures


@pytest.mark.parametrize(
    ("name", "codec", "options", "preset"),
    [
        ("a.mp4", "libx264", {"g": "30"}, "default"),
        ("a.mp4", "libx264", {"g": "30", "b_strategy": "0"}, "fast"),
        ("open.mkv", "libx264", {"g": "30", "x264-params": "open-gop=1"}, "fast"),
        ("refresh.ts", "libx264", {"g": "50", "intra-refresh": "1"}, "fast"),
        ("a.mpg", "mpeg2video", {"bf": "2"}, "fast"),
        ("a.avi", "mpeg4", {"bf": "2"}, "fast"),
        ("open.avi", "libx264", {"g": "30", "x264-params": "open-gop=1"}, "fast"),
        ("a.hevc", "libx265", CODECS["hevc with B"][2] | {"g": "30"}, "fast"),
    ],
)
def test_any_number_of_jobs_gives_the_same_footage(tmp_path, monkeypatch, name, codec, options, preset):
    monkeypatch.setattr(pieces, "_SHORTEST_PIECE", 3)
    counts = [70, 9, 130, 45, 61, 85]
    pictures = [each for seed, count in enumerate(counts) for each in pan(seed, count, size=SMALL)]
    path = write(tmp_path / name, pictures, codec, options=options)
    alone, _ = extracted(path, preset)
    assert [len(shot.times) for shot in alone] == counts
    assert len(split(open_source(path), 4)) > 2
    assert fingerprint(extracted(path, preset, jobs=4)[0]) == fingerprint(alone)


@pytest.fixture(scope="module")
def long_takes(tmp_path_factory):
    pictures = take(1, 20) + take(2, 190, quiet=[35, 104, 158]) + take(3, 110) + take(4, 125, quiet=[43, 95])
    return write(tmp_path_factory.mktemp("long") / "takes.mp4", pictures, rate=1, options={"g": "10"})


def test_a_take_over_two_minutes_is_split_at_quiet_moments(long_takes):
    shots, _ = extracted(long_takes, "fast")
    assert [shot.start for shot in shots if not shot.continues] == [0, 20, 210, 320]
    splits = [float(shot.start) for shot in shots if shot.continues]
    assert splits == pytest.approx([57, 126, 180, 365, 417], abs=1)
    assert [time for shot in shots for time in shot.times] == list(range(445))
    assert all(shot.end == following.start for shot, following in pairwise(shots))
    assert all(1 <= len(shot.snapshots) <= 16 for shot in shots)


@pytest.mark.parametrize(
    "edges", [[20, 45, 210], [44.5, 57, 106, 164], [150, 220, 285], [330, 346, 404, 440]]
)
def test_workers_that_start_inside_a_take_split_it_alike(long_takes, edges):
    assert fingerprint(divided(long_takes, "fast", edges)) == fingerprint(extracted(long_takes, "fast")[0])


def test_progress_adds_up_to_the_length(long_takes):
    source, reported = open_source(long_takes), []
    found = split(source, 3)
    for piece in found:
        list(footage_of(piece, "fast", progress=reported.append))
    assert sum(piece.seconds for piece in found) == pytest.approx(445)
    assert min(reported) >= 0
    assert sum(reported) == pytest.approx(445)


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_another_tools_shots_are_used_in_place_of_ours(tmp_path, preset):
    path = write(tmp_path / "given.mp4", pan(1, 30) + pan(2, 40), options={"b_strategy": "0"})
    given = [
        (Fraction(0), Fraction("0.359")),
        (Fraction("0.359"), Fraction(2)),
        (Fraction("2.28"), Fraction(9)),
    ]
    shots, _ = extracted(path, preset, spans=given)
    assert [(shot.start * 25, shot.end * 25) for shot in shots] == [(0, 9), (9, 50), (57, 70)]
    assert all(np.diff([frame.index for frame in shot.frames]).min() > 0 for shot in shots)
