"""MPEG-7 documents, ours or other tools', into a library."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mpeg7engine.errors import DocumentError, Mpeg7Error, UsageError
from mpeg7engine.library.documents import (
    ONTOLOGY_FILE,
    Imported,
    ImportingError,
    find_documents,
    is_turtle,
    read_accounts,
    shelf_in,
)
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.gathering import MediaFile, gather
from mpeg7engine.library.intake import Intake
from mpeg7engine.library.sharing import Sharing
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store import catalogue

if TYPE_CHECKING:
    from mpeg7engine.library.homes import Home
    from mpeg7engine.xml.shelf import Shelf

LARGEST_ONTOLOGY = 16 << 20  # bytes; ours has tens of thousands


class Importing(Intake, Sharing):
    def import_documents(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        media: PathLike | None = None,
        progress: Callable[[float, float], None] = lambda done, total: None,
    ) -> list[Imported]:
        """Import MPEG-7 files and folders of them, with an export's Turtle. Gives a report on each file.

        Paths that documents give are never opened; `media` is a folder in which to find and link the files.
        If some give nothing, the rest are imported, and then `ImportingError` is raised.
        """
        from mpeg7engine.library.homes import homes_of

        if media is not None and not full_path(media).exists():
            raise UsageError(f"There is no folder {full_path(media)} to find media in.")
        files = [
            each.path
            for each in gather([] if media is None else media, self.path)
            if isinstance(each, MediaFile)
        ]
        reports = find_documents(paths, self.path)
        turtle = [each for each in reports.values() if is_turtle(each) and each.status != "failed"]
        documents = [each for each in reports.values() if not is_turtle(each)]
        self._sweep()
        for report in turtle:
            if Path(report.path).name == ONTOLOGY_FILE:
                self._import_ranges(report)
        with self._explained(), shelf_in(self.path) as shelf:
            accounts = []
            for number, report in enumerate(documents):
                progress(number, 2 * len(documents))
                accounts += read_accounts(report, shelf)
            done = 0
            for home in homes_of(self._db, shelf, accounts, files):
                self._settle(home, shelf, reports, media)
                done += len(home.accounts)
                progress(len(accounts) + done, 2 * len(accounts))
        for report in turtle:
            if Path(report.path).name != ONTOLOGY_FILE:
                self._import_judgements(report)
        self._table()
        if any(each.status == "failed" for each in reports.values()):
            raise ImportingError(list(reports.values()))
        return list(reports.values())

    def _settle(
        self, home: "Home", shelf: "Shelf", reports: Mapping[str, Imported], media: PathLike | None
    ) -> None:
        """Store one video, unless the library has it just so."""
        from mpeg7engine.library.homes import merge

        told = [reports[each] for each in dict.fromkeys(account.document for account in home.accounts)]
        stored = catalogue.video(self._db, home.id)
        stamp = stored.stamp if stored else None
        try:
            video, merged, same = merge(self._db, shelf, home)
            if home.media:
                video, stamp = replace(video, path=home.media), catalogue.stamp_of(home.media)
            same = (
                same and not home.absorbed and bool(stored and (stored.video, stored.stamp) == (video, stamp))
            )
            if not same and len(merged):
                shots = (DescribedShot(each, catalogue.shot_pictures(self._db, each.id)) for each in merged)
                self._admit(video, shots, stamp=stamp, replacing=[each.id for each in home.absorbed])
        except DocumentError as error:
            for report in told:
                report.fail(error)
            return
        for account in home.accounts:
            report = reports[account.document]
            instead = "`index --shots` uses them" if video.extractor and not account.own else "its own stay"
            report.skip(
                f"shots that differ from the video's (text is kept; {instead})", merged.displaced[account]
            )
            report.skip("objects of a shot that has its own", merged.outranked[account])
            report.skip("text or regions outside every shot", merged.unplaced[account])
        for report in told:
            report.videos.append(video.id)
            if not same:
                report.changed()
            if home.media:
                report.notes.append(f"linked to {home.media}")
            elif media is not None and not (stamp and stamp == catalogue.stamp_of(video.path)):
                report.notes.append(f"the media of {video.path} is not in {full_path(media)}")
            elif stored and not home.accounts[0].own and not same:
                report.notes.append(f"added to {video.path}")

    def _import_ranges(self, report: Imported) -> None:
        before = self._ranges()
        try:
            with Path(report.path).open("rb") as file:
                turtle = file.read(LARGEST_ONTOLOGY + 1)
            if len(turtle) > LARGEST_ONTOLOGY:
                raise DocumentError(f"it is larger than {LARGEST_ONTOLOGY >> 20} MiB")
            report.notes += filter(None, [self._adopt_ranges(turtle)])
        except (DocumentError, OSError) as error:
            report.fail(error.strerror if isinstance(error, OSError) else error)
            return
        report.read["ontology"] = 1
        if self._ranges() != before:
            report.changed()

    def _import_judgements(self, report: Imported) -> None:
        before = self._db.mark()
        try:
            done = self.import_knowledge(report.path)
        except Mpeg7Error as error:
            report.fail(error)
            return
        counts = {"new keyword": len(done.added), "new judgement": done.judgements + done.withdrawn}
        report.read = {name: count for name, count in counts.items() if count}
        report.notes += map(str, done.clashes)
        if self._db.mark() != before:
            report.changed()
