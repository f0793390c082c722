"""Videos enter and leave whole: database and documents change together, or not at all."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from mpeg7engine.library.judging import Judging
from mpeg7engine.model import Video
from mpeg7engine.pictures import DescribedShot
from mpeg7engine.store import catalogue
from mpeg7engine.store.catalogue import Stamp


class Intake(Judging):
    def _admit(
        self,
        video: Video,
        shots: Iterable[DescribedShot],
        *,
        stamp: Stamp | None = None,
        replacing: Sequence[str] = (),
    ) -> tuple[int, int]:
        """Store a video in place of any with its ID or an ID in `replacing`. Counts its shots and objects.

        `stamp` links the media: give it only for a file that the owner has pointed at.
        """
        from mpeg7engine.library import staging

        video = replace(video, indexed=video.indexed or datetime.now(UTC).isoformat(timespec="seconds"))
        self._sweep()
        with self._explained(), closing(staging.Spool(self.path)) as spool, ExitStack() as held:
            for described in shots:
                spool.add(described)
            changed = dict.fromkeys([video.id, *replacing])
            stages = [held.enter_context(staging.stage(self.path, each)) for each in changed]
            stages[0].write(video, (described.shot for described in spool))
            with self._db.writing():
                for each in changed:
                    catalogue.delete(self._db, each)
                catalogue.insert(self._db, video, spool, stamp)
                self._follow_reindex(video.id, replacing)
                for staged in stages:
                    self._db.note_change(catalogue.VIDEO, staged.video)
                    staged.swap()
        return spool.count, spool.objects

    def _link(self, video: Video, path: Path, stamp: Stamp) -> None:
        """Point a stored video at the file that holds it."""
        if video.path == str(path):
            with self._db.writing():
                catalogue.restamp(self._db, video.id, stamp)
        else:
            self._admit(
                replace(video, path=str(path)), catalogue.described_shots(self._db, video.id), stamp=stamp
            )

    def _expel(self, video_id: str) -> None:
        from mpeg7engine.library import staging

        self._sweep()
        with self._explained(), staging.stage(self.path, video_id) as staged, self._db.writing():
            catalogue.delete(self._db, video_id)
            self._db.note_change(catalogue.VIDEO, video_id)
            staged.swap()

    def _rewrite_documents(self, video_id: str) -> None:
        """Make a video's documents what the database says; none, when it is not there."""
        from mpeg7engine.library import staging

        with self._explained(), self._db.writing(), staging.stage(self.path, video_id) as staged:
            if stored := catalogue.video(self._db, video_id):
                staged.write(stored.video, catalogue.shots(self._db, video_id))
            staged.swap()

    def _sweep(self) -> list[str]:
        """Undo what a writer that was killed left half done. Gives the videos whose documents it mended."""
        from mpeg7engine.library import staging

        mended = []
        with self._explained(), self._db.writing():
            for staged in staging.abandoned(self.path):
                if staged.swapped:
                    self._rewrite_documents(staged.video)
                    mended.append(staged.video)
                staged.discard()
        return mended
