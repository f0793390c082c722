"""Hits as HTML for a notebook. The pictures are inside it, so a saved notebook keeps them."""

import base64
import io
from collections.abc import Sequence
from html import escape

from mpeg7engine.ontology.words import telling
from mpeg7engine.records import Hit
from mpeg7engine.results.captions import file_name, readable, span
from mpeg7engine.results.tiles import PicturesOf, ink, tile

SHOWN = 20  # hits, as in the command's table; each adds about 20 kB to the notebook


def hits_html(hits: Sequence[Hit], pictures_of: PicturesOf) -> str:
    if not hits:
        return "<p>No hits.</p>"
    count = f"{len(hits):,} hit{'' if len(hits) == 1 else 's'}"
    figures = (_figure(rank, hit, pictures_of) for rank, hit in enumerate(hits[:SHOWN], 1))
    return (
        f"<p>{f'The first {SHOWN} of {count}' if len(hits) > SHOWN else count}</p>"
        f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(figures)}</div>'
    )


def _figure(rank: int, hit: Hit, pictures_of: PicturesOf) -> str:
    jpeg = io.BytesIO()
    tile(hit, pictures_of).save(jpeg, "JPEG", quality=80)
    name = escape(file_name(hit.video))
    objects = "".join(
        f'<div style="border-left:6px solid {ink(term)};padding-left:4px"><code>{each.id}</code> '
        f"{', '.join(telling(each.words))}</div>"
        for term, each in enumerate(hit.objects)
    )
    picture = base64.b64encode(jpeg.getvalue()).decode()
    return (
        # The classes keep Jupyter from reading dollar signs in a file's name as mathematics.
        '<figure class="tex2jax_ignore mathjax_ignore" style="margin:0;width:288px;font-size:12px">'
        f'<img width="288" alt="{name}" src="data:image/jpeg;base64,{picture}">'
        '<figcaption style="overflow-wrap:anywhere">'
        f'<b title="{escape(readable(hit.video))}">{rank}. {name}</b>'
        f"<div><code>{hit.shot}</code> {span(hit)}, score {hit.score:.2f}</div>{objects}"
        "</figcaption></figure>"
    )
