"""`mpeg7 ontology`: the words and their ranges, and fitting them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mpeg7engine.cli.console import JsonOption, LibraryOption, open_library, print_json, print_table, say

if TYPE_CHECKING:
    from mpeg7engine.ontology.overview import DescriptorRecord, WordRecord


def ontology(
    action: Annotated[
        Literal["fit"] | None,
        typer.Argument(metavar="[fit]", help="First fit the fuzzy words to this library's objects."),
    ] = None,
    curves: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the membership curves into this file.")
    ] = None,
    rdf: Annotated[
        Path | None, typer.Option(metavar="FILE.ttl", help="Write the ontology as Turtle (OWL and SKOS).")
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Show the words that describe objects, their ranges, and how many objects each holds for."""
    for option, file, suffix in (("--curves", curves, ".svg"), ("--rdf", rdf, ".ttl")):
        if file and file.suffix.lower() != suffix:
            raise typer.BadParameter(f"the file's name must end in {suffix}", param_hint=option)
    with open_library(library) as opened:
        if action:
            kept = opened.fit_ontology()
            say("Fitted the ranges to this library's objects.")
            if kept:
                say(f"Too few objects differ in {', '.join(kept)}: those ranges are unchanged.")
        for file, text in ((curves, opened.ontology_svg), (rdf, opened.ontology_turtle)):
            if file:
                file.expanduser().write_text(text(), "utf-8")
                say(f"Wrote {file}.")
        descriptors = opened.ontology()
    if as_json:
        print_json(descriptors)
    else:
        print_table(("descriptor", "word", "range", "count", "notes"), _rows(descriptors))


def _rows(descriptors: list["DescriptorRecord"]) -> Iterator[tuple[str, ...]]:
    for each in descriptors:
        notes = [each.unit, "counts are of shots" if each.descriptor == "activity" else ""]
        if each.clusters:
            origin = "shipped, fitted" if each.shipped else "fitted"
            notes[1] = f"{each.clusters} clusters, {origin} on {each.fitted_on:,} objects"
        for word, note in zip(each.words, notes + [""] * len(each.words), strict=False):
            yield each.descriptor, word.word, _range(word), f"{word.count:,}", note
        if each.unknown:
            yield each.descriptor, "(unknown)", "", f"{each.unknown:,}", ""


def _range(word: "WordRecord") -> str:
    if word.low is None:
        return "" if word.high is None else f"up to {word.high:.3g}"
    if word.high is None:
        return f"from {word.low:.3g}"
    return f"{word.low:.3g}" if word.low == word.high else f"{word.low:.3g} to {word.high:.3g}"
