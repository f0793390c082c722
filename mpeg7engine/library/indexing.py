"""Index files: decide what each needs, have it extracted, and store it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, get_args

from mpeg7engine.cores import cores
from mpeg7engine.errors import LibraryError, MediaError, Mpeg7Error, UsageError
from mpeg7engine.library.folder import PathLike
from mpeg7engine.library.gathering import IndexingError, MediaFile, Outcome, gather
from mpeg7engine.library.intake import Intake
from mpeg7engine.model import Preset, Video
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store import catalogue
from mpeg7engine.store.catalogue import StoredVideo, stamp_of

if TYPE_CHECKING:
    from mpeg7engine.extract.workers import Crew
    from mpeg7engine.library.batch import Job

MOST_JOBS = 256
GIVEN_SHOTS = "given"  # ends `Video.extractor` when another tool's shots were used


@dataclass(frozen=True)
class Pairing:
    """What other tools' descriptions add to a file that is about to be extracted."""

    spans: Sequence[tuple[Fraction, Fraction]] | None = None  # their shots, instead of ours
    merge: Callable[[Iterable[DescribedShot]], Iterable[DescribedShot]] = lambda shots: shots
    replacing: Sequence[str] = ()  # the imported videos that become this one


class Indexing(Intake):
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
        """Index videos, stills and the folders that hold them. Gives what became of each file.

        `report` hears of each file as it ends, and `progress` of bytes done and in all.
        If some fail, the rest are indexed, and then `IndexingError` is raised.
        """
        if preset not in get_args(Preset):
            raise UsageError(f"There is no preset {preset!r}: use default or fast.")
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise UsageError(f"The number of jobs must be from 1 to {MOST_JOBS}.")
        self._sweep()
        outcomes: list[Outcome] = []
        files: list[MediaFile] = []
        for each in gather(paths, self.path):
            if isinstance(each, MediaFile) and not reindex:
                each = self._seen_before(each, preset) or each
            if isinstance(each, MediaFile):
                files.append(each)
            else:
                outcomes.append(each)
                report(each)
        if files:
            with closing(_crew(jobs, scheduler)) as crew:
                for outcome in self._work_through(crew, files, preset, reindex, progress):
                    outcomes.append(outcome)
                    report(outcome)
        for outcome in self._drop_replaced(outcomes):
            outcomes.append(outcome)
            report(outcome)
        with suppress(LibraryError):  # the videos are stored; whoever needs the cache next will say why not
            self._table()
        if any(outcome.status == "failed" for outcome in outcomes):
            raise IndexingError(outcomes)
        return sorted(outcomes, key=lambda outcome: outcome.path)

    def _pairing(self, video: Video) -> Pairing:
        """What must be kept of imported descriptions when `video` is extracted."""
        return Pairing()

    def _seen_before(self, file: MediaFile, preset: Preset) -> Outcome | None:
        """Recognise a file by its place, size and time of change, without reading it."""
        from mpeg7engine.extract.tasks import extractor_name

        for stored in catalogue.videos_at(self._db, str(file.path)):
            if stored.stamp == file.stamp and stored.video.extractor:
                notes = _differences(stored.video, extractor_name(preset))
                return Outcome(str(file.path), "unchanged", stored.video.id, notes=notes)
        return None

    def _work_through(
        self,
        crew: "Crew",
        files: Sequence[MediaFile],
        preset: Preset,
        reindex: bool,
        progress: Callable[[float, float], None],
    ) -> Iterator[Outcome]:
        from mpeg7engine.library.batch import run_batch

        claimed: dict[str, str] = {}  # for each video that this batch extracts, its file
        pairings: dict[Job, Pairing] = {}

        def decide(job: "Job") -> None:
            assert job.opened
            video = job.opened.video
            stored = catalogue.video(self._db, video.id)
            if video.id not in claimed and (reindex or not stored or not stored.video.extractor):
                claimed[video.id] = video.path
                pairings[job] = self._pairing(video)
                job.wanted, job.spans = True, pairings[job].spans

        for job in run_batch(crew, files, preset, self.path, decide, progress):
            try:
                yield self._conclude(job, pairings.pop(job, None), claimed)
            except Mpeg7Error as error:
                yield Outcome(str(job.file.path), "failed", notes=(str(error),))

    def _conclude(self, job: "Job", pairing: Pairing | None, claimed: dict[str, str]) -> Outcome:
        if job.failure or not job.opened:
            raise MediaError(job.failure)
        if stamp_of(job.file.path) != job.file.stamp:
            raise MediaError("it changed while it was read; index it again once it is complete")
        video = replace(job.opened.video, path=str(job.file.path))
        stored = catalogue.video(self._db, video.id)
        if pairing:
            return self._store(job, video, pairing)
        if video.id in claimed or not stored:
            first = claimed.get(video.id, "a video that was just removed")
            return Outcome(video.path, "copy", video.id, notes=(f"the same video as {first}",))
        return self._recognise(job.file, stored, _differences(stored.video, video.extractor or ""))

    def _store(self, job: "Job", video: Video, pairing: Pairing) -> Outcome:
        if not job.shots.count:
            raise MediaError("; ".join(job.losses) or "no frame of it could be decoded")
        if pairing.spans is not None:
            video = replace(video, extractor=f"{video.extractor}/{GIVEN_SHOTS}")
        if pairing.spans is None or video.duration is None:
            video = replace(video, duration=job.shots.end)
        stored = self._admit(
            video, pairing.merge(job.shots), stamp=job.file.stamp, replacing=pairing.replacing
        )
        return Outcome(video.path, "indexed", video.id, *stored, notes=tuple(job.losses))

    def _recognise(self, file: MediaFile, stored: StoredVideo, notes: tuple[str, ...]) -> Outcome:
        """A known video in a file that is new to us: the old file touched, a copy, or the old file moved."""
        known, path = stored.video, str(file.path)
        if known.path != path and stored.linked and stamp_of(known.path) == stored.stamp:
            return Outcome(path, "copy", known.id, notes=(f"the same video as {known.path}", *notes))
        if not self._has_pictures(known.id):
            notes += ("it was imported without thumbnails and masks; --reindex makes them",)
        self._link(known, file.path, file.stamp)
        if known.path == path:
            return Outcome(path, "unchanged", known.id, notes=notes)
        return Outcome(path, "moved", known.id, notes=(f"it was {known.path}", *notes))

    def _drop_replaced(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """Last of all, since a video whose file now holds another may have turned up under a new name."""
        dropped = []
        for outcome in outcomes:
            for stored in catalogue.videos_at(self._db, outcome.path) if outcome.video else ():
                if stored.linked and stored.video.id != outcome.video:
                    self._expel(stored.video.id)
                    note = "the file holds other content now, so its old description went; judgements stay"
                    dropped.append(Outcome(outcome.path, "replaced", stored.video.id, notes=(note,)))
        return dropped


def _crew(jobs: int | None, scheduler: str | None) -> "Crew":
    if scheduler:
        from mpeg7engine.extract.cluster import ClusterCrew

        return ClusterCrew(scheduler)
    from mpeg7engine.extract.workers import LocalCrew

    crew = LocalCrew(jobs or cores())
    crew.start(2)  # the second loads while the first opens the file; more start as there is work
    return crew


def _differences(stored: Video, extractor: str) -> tuple[str, ...]:
    old_preset, old_version, *_ = f"{stored.extractor}/".split("/")
    preset, version = extractor.split("/")
    found = [f"the {old_preset} preset, not {preset}"] if old_preset != preset else []
    found += [f"extractor version {old_version}, not {version}"] if old_version != version else []
    return (f"it was indexed with {' and '.join(found)}; --reindex does it again",) if found else ()
