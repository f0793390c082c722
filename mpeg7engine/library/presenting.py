"""Hits as things to look at: contact sheets, clips, and pictures in a notebook."""

from collections.abc import Sequence
from pathlib import Path

from mpeg7engine.errors import MediaError, Mpeg7Error, NotFoundError
from mpeg7engine.library.browsing import Browsing
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.playing import Playing
from mpeg7engine.records import Hit


class Presenting(Browsing, Playing):
    def contact_sheet(self, hits: Sequence[Hit], path: PathLike) -> list[Path]:
        """Draw the hits with their objects outlined. Gives the pages: `path`, then NAME-2.png and so on."""
        from mpeg7engine.results.sheet import write_sheet

        return write_sheet(hits, self.keyframe, full_path(path))

    def cut_clips(self, hits: Sequence[Hit], folder: PathLike) -> list[Path]:
        """Write each hit's span as an MP4, and give the files in order.

        When some media cannot be read, the other clips are cut, and then one error names each cause.
        """
        target = full_path(folder)
        target.mkdir(parents=True, exist_ok=True)
        clips, problems = self._cut(hits, target)
        if problems:
            raise Mpeg7Error("\n".join([*problems, f"Cut {len(clips)} of {len(hits)} clips into {target}."]))
        return clips

    def _cut(self, hits: Sequence[Hit], folder: Path) -> tuple[list[Path], list[str]]:
        """The clips, and each cause for one that is missing."""
        from mpeg7engine.results.captions import clip_name
        from mpeg7engine.results.clips import cut_clip

        clips, problems = [], []
        for rank, hit in enumerate(hits, 1):
            clip = folder / clip_name(rank, len(hits), hit)
            try:
                cut_clip(self._media(hit.shot), hit.start, hit.end, clip)
                clips.append(clip)
            except NotFoundError as error:
                problems.append(str(error))
            except MediaError as error:
                problems.append(f"{hit.video}: {error}.")
        return clips, list(dict.fromkeys(problems))

    def _hits_html(self, hits: Sequence[Hit]) -> str:
        from mpeg7engine.results.notebook import hits_html

        return hits_html(hits, self.keyframe)
