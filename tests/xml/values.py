"""Strategies for every value of the model."""

import os
from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from mpeg7engine import ids, model


def maybe(values):
    return st.none() | values


def numbers(count, top, bottom=0):
    """One draw for the whole list, which keeps examples cheap."""
    return st.binary(min_size=count, max_size=count).map(
        lambda drawn: tuple(bottom + byte % (top - bottom + 1) for byte in drawn)
    )


def few(values, most, least=0):
    return st.lists(values, min_size=least, max_size=most).map(tuple)


texts = st.text(
    st.characters(exclude_categories=("Cs", "Cc", "Cn")) | st.sampled_from("<&>\"'\r\n\t "), max_size=12
)
seconds = st.builds(Fraction, st.integers(0, 10**7), st.sampled_from([1, 25, 1000, 30000, 90000, 10**9]))
places = st.integers(-20000, 30000).map(lambda count: round(count / 10**4, 4))
paths = st.one_of(
    st.binary(max_size=12).map(lambda name: "/" + os.fsdecode(name.replace(b"\0", b""))),
    st.text(" :%/\\#?é20aC", max_size=12),
    st.sampled_from(["http://host:80/a%20b?c=1#d", "http://a:b/c d", "file:/a", "C:\\a b", "/C:/a", "//a/b"]),
)


def key_times(least):
    counts = st.lists(st.integers(0, 9000) | st.integers(-50, 10**9), min_size=least, max_size=4, unique=True)
    return counts.map(lambda drawn: tuple(round(count / 1000, 3) for count in sorted(drawn)))


@st.composite
def trajectories(draw):
    times = draw(key_times(2))
    return model.Trajectory(times, tuple((draw(places), draw(places)) for _ in times))


@st.composite
def tracks(draw):
    times = draw(key_times(1))
    corners = [[sorted((draw(places), draw(places))) for _ in "xy"] for _ in times]
    return model.Track(times, tuple((x[0], y[0], x[1], y[1]) for x, y in corners))


@st.composite
def dominant_colors(draw):
    monochrome = draw(st.booleans())
    bins = (draw(st.sampled_from([32, 256])),) * 3 if monochrome else draw(numbers(3, 256, 32))
    indexes = numbers(1, 31).map(lambda grey: grey * 3) if monochrome else numbers(3, 31)
    shares = st.builds(model.ColorShare, st.integers(0, 31), indexes, maybe(numbers(3, 1)))
    return model.DominantColor(draw(few(shares, 8, 1)), draw(st.integers(0, 31)), bins, monochrome)


@st.composite
def color_layouts(draw):
    luma, chroma = (draw(st.sampled_from([2, 5, 9, 14, 20, 27, 63])) for _ in range(2))
    return model.ColorLayout(*(draw(numbers(1, 63)) + draw(numbers(n, 31)) for n in (luma, chroma, chroma)))


APPEARANCE = {
    "dominant_color": dominant_colors(),
    "scalable_color": st.builds(
        model.ScalableColor,
        st.sampled_from([16, 32, 64, 128, 256]).flatmap(lambda count: numbers(count, 120, -120)),
        st.sampled_from([0, 1, 2, 3, 4, 6, 8]),
        st.sampled_from([None, "Average", "Median", "Intersection"]),
    ),
    "color_layout": color_layouts(),
    "contour_shape": st.builds(
        model.ContourShape,
        st.integers(0, 63),
        st.integers(0, 63),
        maybe(numbers(2, 63)),
        st.integers(0, 127),
        few(st.tuples(st.integers(0, 63), st.integers(0, 7)), 3),
    ),
    "region_shape": st.builds(model.RegionShape, numbers(35, 15)),
    "homogeneous_texture": st.builds(
        model.HomogeneousTexture,
        st.integers(0, 255),
        st.integers(0, 255),
        numbers(30, 255),
        maybe(numbers(30, 255)),
    ),
    "texture_browsing": st.builds(
        model.TextureBrowsing,
        st.sampled_from(["irregular", "slightlyRegular", "regular", "highlyRegular"]),
        few(
            st.tuples(
                st.sampled_from(["noDirectionality", "0Degree", "150Degree"]),
                st.sampled_from(["fine", "medium", "coarse", "veryCoarse"]),
            ),
            2,
            1,
        ),
    ),
    "edge_histogram": st.builds(model.EdgeHistogram, numbers(80, 7)),
}
activities = st.builds(
    model.MotionActivity,
    st.integers(1, 5),
    maybe(st.integers(0, 7)),
    maybe(numbers(3, 31)),
    maybe(numbers(5, 63)),
)
annotations = st.builds(model.Annotation, texts, maybe(seconds), maybe(seconds))
spans = st.tuples(seconds, seconds).map(sorted)
videos = st.builds(
    model.Video,
    id=st.just("v0123456789abcdef"),
    path=paths,
    width=maybe(st.integers(1, 8000)),
    height=maybe(st.integers(1, 8000)),
    duration=maybe(seconds),
    frame_rate=st.sampled_from([None, Fraction(25), Fraction(30000, 1001)]),
    recorded=st.sampled_from([None, "2026-03-01", "2026-03-01T10:11:12.5Z", "2026-03-01T10:11:12-05:00"]),
    timecode=st.sampled_from([None, "10:00:00:00", "00:59:58;29"]),
    still=st.booleans(),
    extractor=st.sampled_from([None, "default/1"]),
    indexed=st.sampled_from([None, "2027-01-02T03:04:05Z"]),
)


@st.composite
def objects(draw):
    return model.VideoObject(
        "",
        draw(st.sampled_from(model.KINDS)),
        *draw(spans),
        track=draw(maybe(tracks())),
        area=draw(maybe(st.floats(0, 1))),
        local=draw(maybe(trajectories())),
        integrated=draw(maybe(trajectories())),
        **{name: draw(maybe(values)) for name, values in APPEARANCE.items()},
    )


@st.composite
def described(draw):
    """A video and one of its shots, with true IDs."""
    video, (start, end) = draw(videos), draw(spans)
    shot = model.Shot(
        ids.shot_id(video.id, start, end),
        start,
        end,
        activity=draw(maybe(activities)),
        camera=draw(maybe(trajectories())),
        continues=draw(st.booleans()),
        segmented=draw(st.booleans()),
        annotations=draw(few(annotations, 3)),
    )
    return video, replace(shot, objects=ids.with_ids(shot.id, draw(few(objects(), 2))))
