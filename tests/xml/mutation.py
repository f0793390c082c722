"""Documents with a few things wrong in them, for fuzzing."""

import copy
import re

from lxml import etree

from mpeg7engine.model import Annotation, Trajectory
from mpeg7engine.xml.write import Exported, document
from tests import made
from tests.xml.documents import RED, captions, parts, regions, segment, text, time, video

ODD = [
    "", " ", "0", "-1", "1", "2 2", "2 3", "32", "1e308", "1e-320", "nan", "-inf", "0.5", "9" * 19,
    "9" * 5000, "1/0", "²", "true", "PT0S", "-PT5S", "P399D", "PT1N" + "9" * 30 + "F", "T99:00:00",
    "9999-12-31T00:00:00", "0001-01-01", "..", "../../MediaTime", "file:", "http://[", "%00%ff", "/",
    "#", "secondOrder", "pixel", "pictureHeight", "urn:x-mpeg7engine:timed:5:1",
    "urn:x-mpeg7engine:timed:-3:", "urn:x-mpeg7engine:timed::2",
]  # fmt: skip
NAMES = [
    "Video", "Image", "Audio", "VideoSegment", "AudioSegment", "MovingRegion", "StillRegion",
    "VideoText", "Box", "MediaRelTimePoint", "MediaRelIncrTimePoint", "MediaIncrDuration",
    "DescriptionUnit", "ParameterTrajectory", "TemporalDecomposition", "WholeInterval", "Shot",
]  # fmt: skip


def seeds():
    moving = made.thing(to=(0.7, 0.2))
    camera = Trajectory((0.0, 2.0), ((0.0, 0.0), (0.1, 0.0)))
    notes = (Annotation("a"), Annotation("b", moving.start, moving.end))
    film, shots = made.video(made.shot(moving, camera=camera, annotations=notes), made.shot(start=10, end=12))
    size = '<VisualCoding><Frame width="99" height="50" rate="25"/></VisualCoding>'
    size = (
        f"<MediaInformation><MediaProfile><MediaFormat>{size}</MediaFormat></MediaProfile></MediaInformation>"
    )
    place = '<Box>1 2 30 40</Box><Polygon><Coords dim="3 2">9 9 0 9 0 9</Coords></Polygon>'
    held = f"<ParameterTrajectory>{time(1, 2)}<InitialRegion>{place}</InitialRegion></ParameterTrajectory>"
    inside = regions(
        f"<StillRegion>{text('sign')}<SpatialLocator>{place}</SpatialLocator>{RED}</StillRegion>",
        f"<MovingRegion><SpatioTemporalLocator>{held}{held}</SpatioTemporalLocator>{RED}</MovingRegion>",
    )
    scenes = parts(
        segment(0, 6, "scene", parts(segment(0, 3, "one", inside), segment(3, 6))), segment(6, None)
    )
    foreign = video(size, text("all"), time(0, 9), scenes, parts(segment(2, 5, "other")), inside)
    cues = captions((1, 3, "a"), (2, 4, "b"))
    return [b"".join(document(film, map(Exported, shots))), foreign.encode(), cues.encode()]


def mutated(document, chance):
    root = etree.fromstring(document, etree.XMLParser(remove_comments=True))
    for _ in range(chance.randint(1, 4)):
        every = list(root.iter("{*}*"))
        one, other = chance.choice(every), chance.choice(every)
        match chance.randrange(8):
            case 0 if one is not root:
                one.getparent().remove(one)
            case 1:
                other.insert(chance.randint(0, len(other)), copy.deepcopy(one))
            case 2 if one is not root:
                one.addnext(copy.deepcopy(one))
            case 3:
                one.tag = chance.choice([*NAMES, other.tag])
            case 4 if one.attrib:
                one.set(chance.choice(one.keys()), chance.choice(ODD))
            case 5:
                one.set(
                    chance.choice(["mediaTimeBase", "mediaTimeUnit", "type", "id", "dim"]), chance.choice(ODD)
                )
            case 6:
                one.text = re.sub(r"\d+", lambda _: chance.choice(ODD), one.text or "0", count=1)
            case _:
                one.text = chance.choice([*ODD, other.text])
    written = bytearray(etree.tostring(root))
    if chance.random() < 0.05:
        written[chance.randrange(len(written))] = chance.randrange(256)
    return bytes(written)
