"""A contact sheet: hits in a grid, best first, each with its objects outlined and their IDs beneath."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from mpeg7engine.errors import UsageError
from mpeg7engine.ontology.words import telling
from mpeg7engine.records import Hit
from mpeg7engine.results.captions import file_name, span
from mpeg7engine.results.tiles import BACKDROP, TILE, PicturesOf, ink, tile

ACROSS = 4  # tiles in a row
PAGE = 60  # hits on a page; viewers shrink a longer one past reading
MOST_PAGES = 200  # more than anyone looks through, and half a gigabyte
GAP, LINE, TYPE_SIZE = 12, 17, 13  # pixels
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
    sheet = Image.new("RGB", (across * width + GAP, max(1, -(-len(hits) // across)) * height + GAP), BACKDROP)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(TYPE_SIZE)

    def fitted(text: str) -> str:
        text = " ".join(text[:200].split())
        while font.getlength(text) > TILE[0]:
            text = text.removesuffix("...")[:-2] + "..."
        return text

    if not hits:
        draw.text((GAP, GAP), "No hits.", "white", font)
    for place, hit in enumerate(hits):
        left, top = GAP + place % across * width, GAP + place // across * height
        sheet.paste(tile(hit, pictures_of), (left, top))
        lines = [
            (f"{first_rank + place}. {file_name(hit.video)}", "white"),
            (f"{hit.shot}, {span(hit)}, score {hit.score:.2f}", "#b8bcc4"),
            *((f"{o.id}: {', '.join(telling(o.words))}", ink(term)) for term, o in enumerate(hit.objects)),
        ]
        for number, (text, color) in enumerate(lines):
            draw.text((left, top + TILE[1] + 4 + number * LINE), fitted(text), color, font)
    return sheet
