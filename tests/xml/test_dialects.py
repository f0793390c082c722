from fractions import Fraction

import pytest

from mpeg7engine.errors import DocumentError
from mpeg7engine.model import Annotation
from mpeg7engine.xml import parse
from tests.xml.documents import (
    HEAD,
    RED,
    parts,
    read_file,
    regions,
    save,
    segment,
    shot_list,
    text,
    time,
    video,
)

SIZE = (
    "<MediaInformation><MediaProfile><MediaFormat><VisualCoding>"
    '<Frame width="200" height="100" rate="29.970"/>'
    "</VisualCoding></MediaFormat></MediaProfile></MediaInformation>"
)
PLAIN = shot_list((0, 2, "Jörg"), (2, 4.5))
NAMESPACE = 'xmlns="urn:mpeg:mpeg7:schema:2001"'


@pytest.fixture
def read(tmp_path):
    return lambda content: read_file(save(tmp_path / "a.xml", content))


def spans(shots):
    return [(float(each.start), float(each.end)) for each in shots]


def keys(times, xs, ys, name="Params"):
    axes = "".join(f"<InterpolationFunctions>{each}</InterpolationFunctions>" for each in (xs, ys))
    return f"<{name}>{times}{axes}</{name}>"


def values(*numbers):
    return "".join(f"<KeyValue>{each}</KeyValue>" for each in numbers)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace(":2001", ":2004"),
        PLAIN.replace(NAMESPACE, ""),
        PLAIN.replace("urn:mpeg:mpeg7:schema:2001", "http://www.mpeg7.org/2001/MPEG-7_Schema"),
        PLAIN.replace("<", "<m:").replace("<m:/", "</m:").replace("xmlns=", "xmlns:m="),
        PLAIN.replace("VideoSegment", "VideoSegmentType"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("Jörg", "\n  J<!-- sic --><![CDATA[ö]]>r&#103; "),
        PLAIN.replace("ö", "o\u0308"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-8-sig"),
        b'<?xml version="1.0" encoding="ISO-8859-1"?>' + PLAIN.encode("latin-1"),
        '<!DOCTYPE Mpeg7 SYSTEM "absent.dtd">' + PLAIN,
    ],
    ids=range(12),
)
def test_spellings_of_one_document_give_the_same(read, content):
    assert read(content)[1] == read(PLAIN)[1]
    assert read(content)[1][0].annotations == (Annotation("Jörg"),)


def test_trecvid_subshots_and_keyframes_stay_inside_their_shot(read):
    keyframe = segment(1, None, attributes='id="shot1_1_RKF"')
    inside = parts(keyframe, segment(0, 2, "first half", attributes='id="shot1_1_1"'), segment(2, 4))
    _, shots = read(video(parts(segment(0, 4, inside=inside, attributes='id="shot1_1"'), segment(4, 6))))
    assert spans(shots) == [(0, 4), (4, 6)]
    assert shots[0].annotations == (Annotation("first half", 0, 2),)


def test_the_parts_of_a_scene_are_the_shots(read):
    reading, shots = read(
        video(parts(segment(0, 4, "storm", parts(segment(0, 1), segment(1, 4)), attributes='id="shots"')))
    )
    assert spans(shots) == [(0, 1), (1, 4)]
    assert reading.accounts[0].annotations == [Annotation("storm", 0, 4)]


def test_bare_segments_belong_to_the_media_that_each_names(read):
    named = (
        segment(0, 1, inside=f"<MediaLocator><MediaUri>{name}</MediaUri></MediaLocator>") for name in "ab"
    )
    reading, _ = read(f"<Test>{''.join(named)}</Test>")
    assert [(each.video.path, len(each.shots)) for each in reading.accounts] == [("a", 1), ("b", 1)]


def test_a_list_of_cuts_and_a_timecode_start(read):
    _, shots = read(video(time(36000, 36009), parts(segment(36000, None), segment(36004, None))))
    assert spans(shots) == [(0, 4), (4, 9)]


def test_a_relative_time_counts_from_the_segment_that_it_names(read):
    def relative(base, seconds, inside=""):
        point = f'<MediaRelTimePoint mediaTimeBase="{base}">PT{seconds}S</MediaRelTimePoint>'
        return f"<MediaTime>{point}<MediaDuration>PT1S</MediaDuration>{inside}</MediaTime>"

    times = relative("../../../../MediaTime", 2), relative("../../../../../../MediaLocator[1]", 15)
    inner = parts(*(f"<VideoSegment>{each}</VideoSegment>" for each in times))
    assert spans(read(video(parts(segment(10, 20, inside=inner))))[1]) == [(12, 13), (15, 16)]
    circular = relative("..", 1, relative("../../..", 1))
    assert spans(read(video(parts(f"<VideoSegment>{circular}</VideoSegment>")))[1]) == [(1, 2)]


def test_frame_counts_inherit_their_unit(read):
    counted = "<MediaRelIncrTimePoint>30</MediaRelIncrTimePoint><MediaIncrDuration>60</MediaIncrDuration>"
    content = video(parts(f"<VideoSegment><MediaTime>{counted}</MediaTime></VideoSegment>"))
    [shot] = read(content.replace("<Video>", '<Video mediaTimeUnit="PT1001N30000F">'))[1]
    assert (shot.start, shot.end) == (Fraction(1001, 1000), Fraction(3003, 1000))
    reading, shots = read(content)
    assert not shots
    assert "has no mediaTimeUnit" in " ".join(reading.skipped)


def test_a_wrong_part_is_skipped_with_its_cause_and_the_rest_is_read(read):
    backwards = segment(5, 6).replace("PT1000N", "-PT1000N")
    wrong = RED.replace(">31<", ">99<") + '<VisualDescriptor xsi:type="FaceRecognitionType"/>'
    reading, shots = read(video(parts(segment(0, 2, inside=wrong), backwards)))
    assert spans(shots) == [(0, 2)]
    assert not shots[0].objects and not shots[0].segmented
    assert set(reading.skipped) == {
        "DominantColor (Percentage has a value outside 0..31)",
        "FaceRecognition (not read)",
        "VideoSegment (its duration is negative)",
    }


@pytest.mark.parametrize(
    ("locator", "box"),
    [
        ("<Box>20.0 10.0 60.0 50.0</Box>", (0.1, 0.1, 0.3, 0.5)),
        ('<Polygon><Coords dim="3 2">20 40 0 10 0 40</Coords></Polygon>', (0.1, 0.1, 0.3, 0.5)),
        ('<Polygon><Coords dim="2 3">20 10 60 10 60 50</Coords></Polygon>', (0.1, 0.1, 0.3, 0.5)),
        ('<Box dim="2 2">20 40 10 40</Box>', (0.1, 0.1, 0.3, 0.5)),
        ('<Box dim="2 2">20 10 60 30</Box>', None),  # corners and steps both fit
    ],
)
def test_the_layouts_of_a_still_region(read, locator, box):
    region = f"<StillRegion><SpatialLocator>{locator}</SpatialLocator>{RED}</StillRegion>"
    reading, [shot] = read(
        video(SIZE, f"<SpatialDecomposition>{region}</SpatialDecomposition>", name="Image")
    )
    [found] = shot.objects
    assert (found.track and found.track.boxes[0]) == box
    assert bool(reading.skipped) == (box is None)


def test_a_moving_region_in_the_reference_softwares_style(read):
    points = "".join(f"<MediaTimePoint>T00:00:0{second}</MediaTimePoint>" for second in (0, 2))
    times = f"<KeyTimePoint>{points}</KeyTimePoint>"
    corners = "".join(
        keys(times, values(x, x + 100), values(y, y), "Vertex") for x, y in ((0, 0), (20, 0), (20, 50))
    )
    falling = '<KeyValue>0</KeyValue><KeyValue type="secondOrder" param="0.5">1</KeyValue>'
    path = keys("<WholeInterval><MediaDuration>PT2S</MediaDuration></WholeInterval>", values(0, 1), falling)
    region = (
        f"<MovingRegion>{text('a ball')}<SpatioTemporalLocator>"
        f'<FigureTrajectory type="rectangle">{time(11, 13)}'
        f"{corners}</FigureTrajectory></SpatioTemporalLocator>"
        '<MotionTrajectory><TrajCoordDef units="pictureWidthAndHeight"/>'
        f"{path}</MotionTrajectory></MovingRegion>"
    )
    content = video(SIZE, parts(segment(10, 20, inside=regions(region))))
    reading, [shot] = read(content)
    [ball] = shot.objects
    assert reading.accounts[0].video.frame_rate == Fraction(30000, 1001)
    assert (ball.kind, ball.start, ball.end, shot.segmented) == ("moving", 11, 13, True)
    assert (ball.track.times, ball.track.boxes[1]) == ((11, 13), (0.5, 0, 0.6, 0.5))
    assert dict(zip(ball.local.times, ball.local.points, strict=True))[12] == (0.5, 0.25)
    assert (ball.integrated, ball.area, ball.dominant_color) == (None, None, None)
    assert shot.annotations == (Annotation("a ball", 11, 13),)

    reading, [shot] = read(content.replace(SIZE, ""))
    assert shot.objects[0].track is None
    assert "a region's place (the picture's size is not given)" in reading.skipped


def test_entities_are_never_expanded(read, tmp_path):
    secret = save(tmp_path / "secret.txt", "hidden")
    for entity in (f'SYSTEM "{secret.as_uri()}"', '"hidden"'):
        with pytest.raises(DocumentError, match="declares entities"):
            read(f"<!DOCTYPE Mpeg7 [<!ENTITY e {entity}>]>" + shot_list((0, 1, "&e;")))
    definitions = save(tmp_path / "outer.dtd", '<!ENTITY e "hidden">')
    _, [shot] = read(f'<!DOCTYPE Mpeg7 SYSTEM "{definitions.as_uri()}">' + shot_list((0, 1, "&e;")))
    assert "hidden" not in str(shot.annotations)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("shot,start,end\n", "not well-formed"),
        (PLAIN[:-30], "line 5: not well-formed"),
        (PLAIN.encode("latin-1"), "encoding"),
        (HEAD + "<a>" * 300, "more than 256 deep"),
        (HEAD + "x" * 11_000_000 + "</Mpeg7>", "larger than 10 MB"),
    ],
    ids=range(6),
)
def test_what_is_not_xml_says_why(read, content, cause):
    with pytest.raises(DocumentError, match=cause):
        read(content)


def test_memory_holds_a_few_shots_and_no_more(read, monkeypatch):
    monkeypatch.setattr(parse, "MOST_NODES", 3000)
    monkeypatch.setattr(parse, "LOOK_EVERY", 1)
    assert len(read(shot_list(*((n, n + 1) for n in range(2000))))[1]) == 2000
    with pytest.raises(DocumentError, match="more than 3,000 elements"):
        read(video("<a/>" * 20000))
