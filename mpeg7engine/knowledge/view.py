"""The graph that SPARQL reads: an Oxigraph store in the cache, and a note of how far it has caught up.

Oxigraph allows one process, so hold the lock. Every change is a transaction that can be made again, and
the note is written last: a process that is killed leaves work to repeat, never a wrong graph.
"""

import io
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import MsgspecError
from pyoxigraph import NamedNode, Quad, RdfFormat, Store

from mpeg7engine.knowledge.terms import HEADER, PREFIXES, iri, keyword_iri, text
from mpeg7engine.knowledge.votes import Keyword
from mpeg7engine.packing import pack, unpack

SUBJECTS = 2000  # deleted in one transaction

_MATCHES = NamedNode(iri("m7:matches"))


@dataclass(frozen=True)
class Progress:
    basis: str  # a digest of what every object's triples depend on
    mark: tuple[int, int]  # the changes up to here are in the graph
    reach: tuple[int, int]  # and none after this one
    asker: str = ""  # whose own marks count in m7:matches; empty while a change is under way
    keywords: dict[str, Keyword] = field(default_factory=dict)  # those whose triples are whole
    matches: dict[str, str] = field(default_factory=dict)  # for each, a digest of the objects that match


class _Stream(io.RawIOBase):
    """Pieces of text as a file, so that the loader never needs them all at once."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self._rest = io.BytesIO(HEADER.encode())

    def read(self, size: int = -1) -> bytes:
        while not (data := self._rest.read(size)):
            if (piece := next(self._pieces, None)) is None:
                return b""
            self._rest = io.BytesIO(piece.encode())
        return data


class View:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._note = folder / "progress"
        self._store: Store | None = None
        self.progress: Progress | None = None
        with suppress(OSError, RuntimeError, MsgspecError):  # missing or damaged: it is built again
            progress = unpack(self._note.read_bytes(), Progress)
            self._store, self.progress = Store.read_only(str(folder)), progress

    @property
    def store(self) -> Store:
        assert self._store is not None
        return self._store

    def close(self) -> None:
        self._store = None

    def discard(self) -> None:
        self._store = self.progress = None
        self._note.unlink(missing_ok=True)

    def build(self, pieces: Iterable[str]) -> None:
        """Start again from this Turtle."""
        self.discard()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._store = Store(self._folder)
        stream: Any = _Stream(pieces)
        self._store.bulk_load(stream, RdfFormat.TURTLE, lenient=True)
        self._store.optimize()  # a tenth of the load, and it makes joins three times as fast

    def open_for_changes(self) -> None:
        self._store = None
        self._store = Store(self._folder)
        for log in self._folder.glob("LOG.old.*"):  # every opening leaves one, and nothing reads them
            log.unlink()

    def note(self, progress: Progress) -> None:
        self.store.flush()
        draft = self._note.with_suffix(".part")
        draft.write_bytes(pack(progress))
        draft.replace(self._note)
        self.progress = progress

    def add(self, turtle: str) -> None:
        self.store.load(HEADER + turtle, RdfFormat.TURTLE, lenient=True)

    def objects_in(self, video_id: str) -> list[str]:
        return self._found(f"?shot ma:isFragmentOf video:{video_id} . ?found m7:shot ?shot")

    def drop_video(self, video_id: str) -> None:
        """From the objects upward, so that what is left can still be found."""
        shots = self._found(f"?found ma:isFragmentOf video:{video_id}")
        self._drop([*self.objects_in(video_id), *shots, iri(f"video:{video_id}")])

    def keywords(self) -> set[str]:
        return set(self._found("?found a m7:Keyword"))

    def drop_keyword(self, keyword: str) -> None:
        """By its IRI, with its judgements."""
        self._update(f"DELETE WHERE {{ ?object m7:matches <{keyword}> }}")
        self._drop([*self._found(f"?found oa:hasBody <{keyword}>"), keyword])

    def drop_definition(self, name: str) -> None:
        for said in ("skos:definition", "m7:starter"):
            self._update(f"DELETE WHERE {{ <{keyword_iri(name)}> {said} ?value }}")

    def drop_judgements(self, name: str, objects: Sequence[str]) -> None:
        keyword = f"<{keyword_iri(name)}>"
        for listed in _listed([iri(f"object:{each}") for each in objects]):
            about = f"VALUES ?object {{ {listed} }}"
            self._drop(self._found(f"{about} ?found oa:hasTarget ?object ; oa:hasBody {keyword}"))
            standings = f"{keyword} m7:confirmed ?object ; m7:rejected ?object ; m7:contested ?object"
            self._update(f"DELETE {{ {standings} }} WHERE {{ {about} }}")

    def drop_idle_voters(self) -> None:
        self._drop(self._found("?found a prov:Agent FILTER NOT EXISTS { ?any prov:wasAttributedTo ?found }"))

    def set_matches(self, name: str, objects: Collection[str], fault: str | None) -> None:
        """Writes only the difference. `fault` says why the keyword could not be evaluated."""
        keyword, prefix = NamedNode(keyword_iri(name)), iri("object:")
        self._update(f"DELETE WHERE {{ {keyword} m7:fault ?fault }}")
        if fault:
            self.add(f"{keyword} m7:fault {text(fault)} .")
        held = {each.removeprefix(prefix) for each in self._found(f"?found m7:matches {keyword}")}
        for listed in _listed([prefix + each for each in held.difference(objects)]):
            self._update(
                f"DELETE {{ ?object m7:matches {keyword} }} WHERE {{ VALUES ?object {{ {listed} }} }}"
            )
        self.store.extend(Quad(NamedNode(prefix + each), _MATCHES, keyword) for each in set(objects) - held)

    def _found(self, pattern: str) -> list[str]:
        solutions: Any = self.store.query(f"SELECT ?found {{ {pattern} }}", prefixes=PREFIXES)
        return [each[0].value for each in solutions]

    def _drop(self, subjects: Sequence[str]) -> None:
        for listed in _listed(subjects):
            self._update(f"DELETE {{ ?s ?p ?o }} WHERE {{ VALUES ?s {{ {listed} }} ?s ?p ?o }}")

    def _update(self, update: str) -> None:
        self.store.update(update, prefixes=PREFIXES)


def _listed(iris: Sequence[str]) -> Iterator[str]:
    for first in range(0, len(iris), SUBJECTS):
        yield " ".join(f"<{each}>" for each in iris[first : first + SUBJECTS])
