"""Hits as CSV: a row for each, with a group of columns for each term's object."""

import csv
import io
import re
from collections.abc import Sequence

from mpeg7engine.records import Hit
from mpeg7engine.results.captions import readable

_OF_HIT = ("shot", "video", "start", "end", "score")
_OF_OBJECT = ("", "_kind", "_start", "_end", "_words")
# Before a sign that starts a formula, or its full-width form, wherever a cell might start.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\n]))(?=[ "]*[-=+@\uff1d\uff0b\uff0d\uff20])')


def hits_csv(hits: Sequence[Hit]) -> str:
    """Rows end in a line feed, for a stream or file in text mode."""
    terms = max((len(hit.objects) for hit in hits), default=0)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_OF_HIT, *(f"object{term + 1}{part}" for term in range(terms) for part in _OF_OBJECT)])
    for hit in hits:
        row = [hit.shot, inert(readable(hit.video)), *map(_number, (hit.start, hit.end, hit.score))]
        for each in hit.objects:
            row += [each.id, each.kind, _number(each.start), _number(each.end), ", ".join(each.words)]
        writer.writerow(row + [""] * len(_OF_OBJECT) * (terms - len(hit.objects)))
    return text.getvalue()


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula: an apostrophe marks it as text.

    Many spreadsheets also start a cell after a semicolon, a tab or a line break, so each part is marked.
    """
    return _FORMULA.sub("'", text.replace("\r", "\\r"))


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
