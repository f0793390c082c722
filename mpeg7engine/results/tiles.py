"""One hit as one picture: its shot's keyframe, with each term's object outlined in that term's colour."""

import io
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFont

from mpeg7engine.pictures import Outline, ShotPictures
from mpeg7engine.records import Hit

PicturesOf = Callable[[str], ShotPictures | None]  # by shot ID; None for a shot that was imported

TILE = (384, 216)  # pixels, like the rest
INSET = 96  # the side of a thumbnail that stands in for an object not in the keyframe
FINE = 2  # outlines are drawn this much larger and then reduced, which smooths them
INKS = ("#ffe119", "#00e5ff", "#ff6bd6", "#7dff5a", "#ff9a3c", "#ffffff")  # bright on any footage
BACKDROP = "#16181c"


def ink(term: int) -> str:
    return INKS[term % len(INKS)]


def tile(hit: Hit, pictures_of: PicturesOf) -> Image.Image:
    canvas = Image.new("RGB", TILE, "black")
    shots = {shot: pictures_of(shot) for shot in {hit.shot, *(each.shot for each in hit.objects)}}
    if (shown := shots[hit.shot]) is None:
        font = ImageFont.load_default(14)
        ImageDraw.Draw(canvas).text((TILE[0] / 2, TILE[1] / 2), "no picture", "#999", font, anchor="mm")
        return canvas

    pictures = {each.object: each for shot in shots.values() if shot for each in shot.objects}
    outlines, insets = [], []
    for term, record in enumerate(hit.objects):
        if each := pictures.get(record.id):
            if record.shot == hit.shot and each.outline:
                outlines.append((each.outline, ink(term)))
            else:
                insets.append((each, ink(term)))

    # Thumbnails stand in a column beside the keyframe, so that they hide nothing.
    side = min(INSET, TILE[1] // max(1, len(insets)))
    room = (TILE[0] - side - 2 if insets else TILE[0], TILE[1])
    frame = _outlined(shown.keyframe, room, outlines)
    canvas.paste(frame, ((room[0] - frame.width) // 2, (room[1] - frame.height) // 2))
    for place, (each, color) in enumerate(insets):
        inset = _outlined(each.thumbnail, (side, side), [(each.cutout, color)])
        top = (TILE[1] - side * len(insets)) // 2 + side * place
        canvas.paste(inset, (TILE[0] - (side + inset.width) // 2, top + (side - inset.height) // 2))
    return canvas


def _outlined(jpeg: bytes, room: tuple[int, int], outlines: list[tuple[Outline, str]]) -> Image.Image:
    with Image.open(io.BytesIO(jpeg)) as stored:
        scale = FINE * min(room[0] / stored.width, room[1] / stored.height)
        size = max(FINE, int(stored.width * scale)), max(FINE, int(stored.height * scale))
        picture = stored.convert("RGB").resize(size, Image.Resampling.BILINEAR)
    draw = ImageDraw.Draw(picture)
    for outline, color in reversed(outlines):  # the first term's lies on top
        for polygon in filter(None, outline):
            points = [(x * (size[0] - 1), y * (size[1] - 1)) for x, y in (*polygon, polygon[0])]
            draw.line(points, "black", 3 * FINE + 1, joint="curve")
            draw.line(points, color, 2 * FINE - 1, joint="curve")
    return picture.reduce(FINE)
