"""A contact sheet: hits in a grid, best first, each with its objects outlined and their IDs beneath."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from mpeg7engine.errors import UsageError
from mpeg7engine.ontology.words import telling
from mpeg7engine.records import Hit
from mpeg7engine.results.captions import file_name, span
from mpeg7engine.results.tiles import BACKDROP, TILE, PicturesOf, ink, tile

ACROSS = 4  # tiles in a row
PAGE = 60  # hits on a page; viewers shrink a longer one past reading
MOST_PAGES = 200  # more than anyone looks through, and half a gigabyte
GAP, LINE, TYPE_SIZE = 12, 17, 13  # pixels
WEIGHT = 400  # regular type
LONGEST_LINE = 120  # characters; more than fit under a tile
SUFFIXES = (".png", ".jpg", ".jpeg")


def write_sheet(hits: Sequence[Hit], pictures_of: PicturesOf, path: Path) -> list[Path]:
    """Gives the pages: `path`, then NAME-2.png and so on."""
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"A contact sheet is a picture: its name must end in .png or .jpg, unlike {path}.")
    if len(hits) > PAGE * MOST_PAGES:
        raise UsageError(
            f"A contact sheet holds at most {PAGE * MOST_PAGES:,} hits, not {len(hits):,}. Give a limit."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    pages: list[Path] = []
    for first in range(0, max(1, len(hits)), PAGE):
        pages.append(path.with_stem(f"{path.stem}-{len(pages) + 1}") if pages else path)
        page(hits[first : first + PAGE], pictures_of, first + 1).save(pages[-1], quality=90, compress_level=3)
    return pages


def page(hits: Sequence[Hit], pictures_of: PicturesOf, first_rank: int = 1) -> Image.Image:
    terms = max((len(hit.objects) for hit in hits), default=0)
    width, height = TILE[0] + GAP, TILE[1] + 4 + LINE * (2 + terms) + GAP
    across = max(1, min(ACROSS, len(hits)))
    down = max(1, -(-len(hits) // across))
    sheet = np.full((down * height + GAP, across * width + GAP, 3), ImageColor.getrgb(BACKDROP), np.uint8)
    if not hits:
        _write_lines(sheet[GAP:, GAP:], [("No hits.", "white")])
    for place, hit in enumerate(hits):
        left, top = GAP + place % across * width, GAP + place // across * height
        sheet[top : top + TILE[1], left : left + TILE[0]] = np.asarray(tile(hit, pictures_of))
        lines = [
            (f"{first_rank + place}. {file_name(hit.video)}", "white"),
            (f"{hit.shot}, {span(hit)}, score {hit.score:.2f}", "#b8bcc4"),
            *((f"{o.id}: {', '.join(telling(o.words))}", ink(term)) for term, o in enumerate(hit.objects)),
        ]
        _write_lines(sheet[top + TILE[1] : top + height, left : left + width], lines)
    return Image.fromarray(sheet)


def _write_lines(area: NDArray[np.uint8], lines: list[tuple[str, str]]) -> None:
    """In OpenCV's font, which has accents and Cyrillic; Pillow's own has only ASCII."""
    font = cv2.FontFace("sans")
    for number, (line, color) in enumerate(lines, 1):
        text = "".join(c if c.isprintable() else " " for c in line[:LONGEST_LINE])
        while cv2.getTextSize((0, 0), text, (0, 0), font, TYPE_SIZE, WEIGHT)[2] > TILE[0]:
            text = text.removesuffix("...")[:-2] + "..."
        cv2.putText(area, text, (0, number * LINE), ImageColor.getrgb(color), font, TYPE_SIZE, WEIGHT)
