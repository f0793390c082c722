"""Documents as other tools write them, built from parts."""

import io

from mpeg7engine.xml.read import read
from mpeg7engine.xml.shelf import Shelf

HEAD = '<Mpeg7 xmlns="urn:mpeg:mpeg7:schema:2001" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
RED = (
    '<VisualDescriptor xsi:type="DominantColorType"><SpatialCoherency>0</SpatialCoherency>'
    "<Value><Percentage>31</Percentage><Index>25 3 3</Index></Value></VisualDescriptor>"
)


def time(start, end=None):
    length = "" if end is None else f"<MediaDuration>PT{round((end - start) * 1000)}N1000F</MediaDuration>"
    whole, count = divmod(round(start * 1000), 1000)
    clock = f"T{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}:{count}F1000"
    return f"<MediaTime><MediaTimePoint>{clock}</MediaTimePoint>{length}</MediaTime>"


def text(words):
    return (
        f"<TextAnnotation><FreeTextAnnotation>{words}</FreeTextAnnotation></TextAnnotation>" if words else ""
    )


def segment(start, end, words="", inside="", name="VideoSegment", attributes=""):
    return f"<{name} {attributes}>{text(words)}{time(start, end)}{inside}</{name}>\n"


def parts(*segments):
    return f"<TemporalDecomposition>\n{''.join(segments)}</TemporalDecomposition>"


def regions(*inside):
    return f"<SpatioTemporalDecomposition>{''.join(inside)}</SpatioTemporalDecomposition>"


def video(*inside, uri="clip.mp4", name="Video"):
    locator = f"<MediaLocator><MediaUri>{uri}</MediaUri></MediaLocator>" if uri else ""
    return (
        f'{HEAD}<Description xsi:type="ContentEntityType"><MultimediaContent xsi:type="{name}Type">\n'
        f"<{name}>{locator}{''.join(inside)}</{name}></MultimediaContent></Description></Mpeg7>"
    )


def shot_list(*shots, uri="clip.mp4"):
    """Each shot is (start, end) or (start, end, words)."""
    return video(parts(*(segment(*each) for each in shots)), uri=uri)


def captions(*cues):
    return video(parts(*(segment(*each, name="AudioSegment") for each in cues)), uri=None, name="Audio")


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_file(path):
    """The reading, and the shots of all its accounts."""
    shelf = Shelf(io.BytesIO())
    reading = read(path, shelf)
    return reading, [shelf.get(each) for account in reading.accounts for each in account.shots]


def listed(library):
    return [(each.start, each.end, each.text) for each in library.shots()]
