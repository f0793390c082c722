"""A library as MPEG-7 documents, with what its users have taught beside them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Literal

from mpeg7engine.errors import DocumentError, NotFoundError, UsageError
from mpeg7engine.library.documents import KNOWLEDGE_FILE, ONTOLOGY_FILE
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.sharing import Sharing
from mpeg7engine.model import Shot, Video
from mpeg7engine.store import catalogue
from mpeg7engine.xml.names import NAMESPACES, TOOL, Year
from mpeg7engine.xml.shelf import is_stand_in

Per = Literal["shot", "video"]
LONGEST_STEM = 50  # characters of the media's name in a document's; four bytes each still fit a file name
HEAD = 4096  # bytes within which every file that we write names our tool
_WHOLE_NAME = re.compile(r"\w*-[vs][0-9a-f]{16}\.xml")
_OUR_MARK = re.compile(rf'<Video id="(v\w+)">\s*<Header[^\n]*<Name>{TOOL}<|<urn:{TOOL}:'.encode())


@dataclass(frozen=True)
class Export:
    folder: str
    documents: int
    videos: int
    shots: int
    turtle: tuple[str, ...]  # the names of the files beside the documents
    removed: int  # outdated documents of this library's earlier export


@dataclass(frozen=True)
class _Planned:
    name: str
    video: Video
    position: int
    shots: Sequence[str]


class Exporting(Sharing):
    def export(
        self,
        folder: PathLike,
        *,
        per: Per | None = None,
        namespace: Year = 2001,
        shots_only: bool = False,
        shots: Iterable[str] | None = None,
    ) -> Export:
        """Write a document for each shot, or for each video; for `shots_only` the latter is the default.

        A whole library also gets its ranges, definitions and judgements as Turtle. `shots` chooses by ID.
        Only this library's earlier export is ever replaced, and a whole export removes what is outdated.
        """
        target = full_path(folder)
        if target.is_relative_to(self.path):
            raise UsageError(f"{target} is inside the library; export to a folder of its own.")
        turtle = () if shots_only or shots is not None else (ONTOLOGY_FILE, KNOWLEDGE_FILE)
        self._table()
        try:
            with self._db.reading():
                plan = self._plan(per, namespace, shots_only, shots)
                names = {each.name for each in plan}
                target.mkdir(parents=True, exist_ok=True)
                present = {each.name for each in target.iterdir()}
                for name in sorted(present & {*names, *turtle}):
                    if not _head(target / name):
                        raise DocumentError(f"{target / name} is not from an export. Nothing was written.")
                outdated = self._outdated(target, present - names) if turtle else []
                for name, content in self._written(plan, namespace, shots_only):
                    _write(target / name, content)
                if turtle:
                    _write(target / ONTOLOGY_FILE, [self.ontology_turtle().encode()])
                    self.export_knowledge(target / KNOWLEDGE_FILE)
                for file in outdated:
                    file.unlink()
        except OSError as error:
            cause = "it is a file" if target.is_file() else (error.strerror or str(error)).lower()
            raise DocumentError(f"Cannot export to {target}: {cause}.") from error
        videos, written = len({each.video.id for each in plan}), sum(len(each.shots) for each in plan)
        return Export(str(target), len(plan), videos, written, turtle, len(outdated))

    def documents(
        self,
        *,
        per: Per | None = None,
        namespace: Year = 2001,
        shots_only: bool = False,
        shots: Iterable[str] | None = None,
    ) -> Iterator[tuple[str, Iterator[bytes]]]:
        """The documents of `export` without files: each one's name, and its bytes piece by piece."""
        return self._written(self._plan(per, namespace, shots_only, shots), namespace, shots_only)

    def _outdated(self, folder: Path, names: Iterable[str]) -> list[Path]:
        """Documents that would bring removed shots back. Another library's export must stay as it is."""
        found = {
            name: _OUR_MARK.search(_head(folder / name)) for name in names if _WHOLE_NAME.fullmatch(name)
        }
        videos = {name: mark[1].decode() for name, mark in found.items() if mark and mark[1]}
        ever_here = self._db.changed_since((0, 0), catalogue.VIDEO) if videos else ()
        if set(videos.values()).difference(ever_here):
            raise DocumentError(f"{folder} holds an export of another library. Nothing was written.")
        return [folder / name for name in videos]

    def _plan(
        self, per: Per | None, namespace: Year, shots_only: bool, shots: Iterable[str] | None
    ) -> list[_Planned]:
        if per not in (None, "shot", "video"):
            raise UsageError(f"A document is per shot or per video, not per {per}.")
        if namespace not in NAMESPACES:
            raise UsageError(f"There is no namespace {namespace}: use 2001 or 2004.")
        table = self._table()
        rows = table.live_shots.nonzero()[0]
        if shots is not None:
            wanted = [shots] if isinstance(shots, str) else list(shots)
            rows = self._rows(table, "shots", wanted)
            if (rows < 0).any():
                raise NotFoundError(f"There is no shot {wanted[rows.argmin()]} in the library.")
        by_video: dict[str, list[str]] = defaultdict(list)
        for row in sorted(set(rows.tolist())):
            by_video[table.videos["id"][table.shots["video"][row]].decode()].append(
                table.shots["id"][row].decode()
            )
        plan = []
        for position, (video_id, shot_ids) in enumerate(by_video.items(), 1):
            if stored := catalogue.video(self._db, video_id):
                stem = re.sub(r"\W+", "_", PureWindowsPath(stored.video.path).stem)[:LONGEST_STEM]
                whole = per == "video" or (shots_only and per is None)
                form = ".shots" if shots_only else ".part" if whole and shots is not None else ""
                for name, held in [(video_id, shot_ids)] if whole else [(each, [each]) for each in shot_ids]:
                    plan.append(_Planned(f"{stem}-{name}{form}.xml", stored.video, position, held))
        return plan

    def _written(
        self, plan: list[_Planned], namespace: Year, shots_only: bool
    ) -> Iterator[tuple[str, Iterator[bytes]]]:
        from mpeg7engine.xml.relations import relations_in
        from mpeg7engine.xml.write import Exported, document

        confirmed = {} if shots_only else self._confirmed()
        for each in plan:
            shots = filter(None, (catalogue.shot(self._db, name) for name in each.shots))
            if shots_only:
                video, exported = replace(each.video, extractor=None), map(Exported, map(_bare, shots))
                yield each.name, document(video, exported, namespace, each.position)
            else:
                whole = (Exported(shot, relations_in(shot), confirmed) for shot in shots)
                yield each.name, document(each.video, whole, namespace, each.position)

    def _confirmed(self) -> Mapping[str, Sequence[str]]:
        """For each object's ID, the keywords that users confirmed for it."""
        confirmed = defaultdict(list)
        for name, count in self._counts_of(None):
            for object_id, tally in count.tallies.items():
                if tally.standing == "confirmed":
                    confirmed[object_id].append(name)
        return confirmed


def _bare(shot: Shot) -> Shot:
    """Times and text: Opencast's reader fails on regions."""
    return Shot(
        shot.id,
        shot.start,
        shot.end,
        continues=is_stand_in(shot),
        segmented=False,
        annotations=shot.annotations,
    )


def _head(file: Path) -> bytes:
    """The start of a file that an export wrote; empty for any other."""
    if not file.is_file() or file.is_symlink():
        return b""
    with file.open("rb") as opened:
        head = opened.read(HEAD)
    return head if _OUR_MARK.search(head) else b""


def _write(file: Path, content: Iterable[bytes]) -> None:
    """Whole or not at all."""
    partial = file.with_name(f".{file.name}.part")
    try:
        with partial.open("wb") as opened:
            opened.writelines(content)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
