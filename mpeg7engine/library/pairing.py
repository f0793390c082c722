"""A catalogue and its video become one video when the video is indexed."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from mpeg7engine.errors import DocumentError
from mpeg7engine.library.documents import find_documents, is_turtle, read_accounts, shelf_in
from mpeg7engine.library.folder import PathLike
from mpeg7engine.library.gathering import IndexingError, MediaFile, Outcome, gather
from mpeg7engine.library.indexing import GIVEN_SHOTS, Indexing, Pairing
from mpeg7engine.model import Preset, Video
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store import catalogue

if TYPE_CHECKING:
    from mpeg7engine.library.batch import Job
    from mpeg7engine.xml.shelf import Account, Shelf


@dataclass
class _Batch:
    """What is known of the files of one call, by their paths."""

    shelf: "Shelf"
    given: dict[str, list["Account"]] = field(default_factory=dict)  # by `index_with_shots`
    imported: dict[str, Video] = field(default_factory=dict)  # earlier
    recorded: dict[str, str] = field(default_factory=dict)  # as their descriptions say
    notes: dict[str, list[str]] = field(default_factory=dict)

    def noted(self, outcome: Outcome) -> Outcome:
        notes = self.notes.get(outcome.path, ()) if outcome.video else ()
        return replace(outcome, notes=tuple(dict.fromkeys((*outcome.notes, *notes))))


_BATCH: ContextVar[_Batch] = ContextVar("batch")


class PairedIndexing(Indexing):
    def index(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        preset: Preset = "default",
        jobs: int | None = None,
        reindex: bool = False,
        scheduler: str | None = None,
        report: Callable[[Outcome], None] = lambda outcome: None,
        progress: Callable[[float, float], None] = lambda done, total: None,
    ) -> list[Outcome]:
        paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        options = {"preset": preset, "jobs": jobs, "reindex": reindex, "scheduler": scheduler}
        with self._batch(paths) as batch:
            outcomes = self._index_batch(batch, paths, report, progress=progress, **options)
        return _concluded(outcomes)

    index.__doc__ = Indexing.index.__doc__

    def index_with_shots(
        self,
        paths: PathLike | Iterable[PathLike],
        shots: PathLike | Iterable[PathLike],
        *,
        report: Callable[[Outcome], None] = lambda outcome: None,
        **options: Any,
    ) -> list[Outcome]:
        """`index`, with the shots and text of other tools' MPEG-7 files in place of our shots.

        A document that pairs with no file is "unpaired". A file that has none gets our shots, and a note.
        """
        paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        with self._batch(paths) as batch:
            outcomes = self._pair_documents(batch, paths, shots)
            for outcome in outcomes:
                report(outcome)

            def is_due(outcome: Outcome) -> bool:
                return outcome.path in batch.given and outcome.status in ("unchanged", "moved", "copy")

            first = self._index_batch(batch, paths, lambda e: None if is_due(e) else report(e), **options)
            outcomes += [each for each in first if not is_due(each)]
            again = []
            for outcome in filter(is_due, first):
                if self._take_text(batch, outcome):
                    outcomes.append(batch.noted(outcome))
                    report(outcomes[-1])
                else:
                    again.append(outcome.path)
            outcomes += self._index_batch(batch, again, report, **options | {"reindex": True})
        return _concluded(outcomes)

    def _index_batch(
        self, batch: _Batch, paths: Sequence[PathLike], report: Callable[[Outcome], None], **options: Any
    ) -> list[Outcome]:
        try:
            outcomes = super().index(paths, report=lambda each: report(batch.noted(each)), **options)
        except IndexingError as error:
            outcomes = error.outcomes
        return [batch.noted(each) for each in outcomes]

    @contextmanager
    def _batch(self, paths: Sequence[PathLike]) -> Iterator[_Batch]:
        """Pairs are settled before any file is opened, so that the first of a name cannot take another's."""
        with shelf_in(self.path) as shelf:
            batch = _Batch(shelf)
            if imported := [each for each in catalogue.videos(self._db) if not each.video.extractor]:
                from mpeg7engine.xml.pairing import Media, stored_account

                free = {stored_account(each.video): each.video for each in imported if not each.linked}
                paired = Media(self._files(paths)).pair(free)[0]
                batch.imported = {file.path: free[account] for account, file in paired.items()}
                batch.imported |= {each.video.path: each.video for each in imported if each.linked}
            token = _BATCH.set(batch)
            try:
                yield batch
            finally:
                _BATCH.reset(token)

    def _files(self, paths: Sequence[PathLike]) -> list[Video]:
        from mpeg7engine.xml.pairing import media_file

        return [
            media_file(str(each.path)) for each in gather(paths, self.path) if isinstance(each, MediaFile)
        ]

    def _pair_documents(
        self, batch: _Batch, paths: Sequence[PathLike], shots: PathLike | Iterable[PathLike]
    ) -> list[Outcome]:
        """Fill in `batch.given`, and give the outcomes of the documents that are of no use."""
        from mpeg7engine.xml.pairing import Media

        reports = [each for each in find_documents(shots, self.path).values() if not is_turtle(each)]
        with self._explained():
            accounts = [account for each in reports for account in read_accounts(each, batch.shelf)]
        outcomes = [Outcome(each.path, "failed", notes=tuple(each.notes)) for each in reports if each.notes]
        if not accounts:
            causes = [f"{each.path}: {'; '.join(each.notes)}" for each in outcomes[:10]]
            raise DocumentError(
                "\n".join([*causes, "There are no shots or text to use. Nothing was indexed."])
            )
        files = self._files(paths)
        paired, unpaired = Media(files).pair(accounts)
        for account, file in paired.items():
            batch.given.setdefault(file.path, []).append(account)
        for file in files:
            if file.path not in batch.given and file.path not in batch.imported:
                batch.notes[file.path] = ["unpaired: no document describes it, so it has our shots"]
        for account, why in unpaired.items():
            about = f"it describes {account.video.path}; " if account.video.path else ""
            outcomes.append(Outcome(account.document, "unpaired", notes=(about + why,)))
        return outcomes

    def _pairing(self, video: Video) -> Pairing:
        from mpeg7engine.library.homes import with_shots
        from mpeg7engine.xml.merge import Merged
        from mpeg7engine.xml.pairing import fits

        batch, stored = _BATCH.get(), catalogue.video(self._db, video.id)
        shelf, given = batch.shelf, batch.given.get(video.path, [])
        notes = batch.notes.setdefault(video.path, [])
        notes += [f"paired with {each.document}" for each in given[:3]]
        notes += [f"{each.document} gives another length for it" for each in given if not fits(each, video)][
            :1
        ]
        cutting, others, replacing = [each for each in given if each.shots], list(given), []
        earlier = batch.imported.get(video.path)
        if earlier and earlier.id != video.id and catalogue.video(self._db, earlier.id):
            account = with_shots(self._db, shelf, earlier)
            if earlier.path == video.path or fits(account, video):
                cutting, replacing = cutting or [account], [earlier.id]
                others.append(account)
                notes.append(f"joined with the imported description of {earlier.path}")
        if stored:
            others.append(account := with_shots(self._db, shelf, stored.video))
            if not cutting and (stored.video.extractor or GIVEN_SHOTS).endswith(GIVEN_SHOTS):
                cutting = [account]
        if not others:
            return Pairing()
        for account in others:
            if account.video.recorded:
                batch.recorded.setdefault(video.path, account.video.recorded)

        def with_text(shots: Iterable[DescribedShot]) -> Iterator[DescribedShot]:
            """`shots` is gone through twice."""
            merged = Merged(shelf, video, [shelf.put(each.shot) for each in shots], others, lambda _: False)
            if outside := sum(merged.unplaced.values()):
                notes.append(f"text outside every shot was left out ({outside:,})")
            return (replace(each, shot=shot) for each, shot in zip(shots, merged, strict=True))

        spans = None if video.still else Merged(shelf, video, [], cutting).spans()
        return Pairing(
            [span for span in spans or () if not video.duration or span[0] < video.duration] or None,
            with_text,
            replacing,
        )

    def _store(self, job: "Job", video: Video, pairing: Pairing) -> Outcome:
        recorded = video.recorded or _BATCH.get().recorded.get(video.path)
        return super()._store(job, replace(video, recorded=recorded), pairing)

    def _take_text(self, batch: _Batch, outcome: Outcome) -> bool:
        """Give a video that is indexed already its documents' text. False if it needs their shots too."""
        from mpeg7engine.library.homes import Home, merge
        from mpeg7engine.xml.merge import Merged, same_cuts

        stored, given = catalogue.video(self._db, outcome.video or ""), batch.given[outcome.path]
        if not stored:
            return False
        spans = [] if stored.video.still else Merged(batch.shelf, stored.video, [], given).spans()
        if outcome.status != "copy" and not same_cuts(
            stored.video, catalogue.shots(self._db, stored.video.id), spans
        ):
            return False
        video, merged, same = merge(self._db, batch.shelf, Home(stored.video.id, given))
        if not same:
            shots = (DescribedShot(each, catalogue.shot_pictures(self._db, each.id)) for each in merged)
            self._admit(video, shots, stamp=stored.stamp)
            batch.notes.setdefault(outcome.path, []).append(
                f"its text now includes that of {given[0].document}"
            )
        return True


def _concluded(outcomes: list[Outcome]) -> list[Outcome]:
    if any(each.status == "failed" for each in outcomes):
        raise IndexingError(outcomes)
    return sorted(outcomes, key=lambda each: each.path)
