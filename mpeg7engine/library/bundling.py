"""Hits as one file to take away."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.library.exporting import Exporting
from mpeg7engine.library.folder import PathLike, full_path
from mpeg7engine.library.presenting import Presenting
from mpeg7engine.records import Hit

Form = Literal["csv", "mpeg7", "clips"]
# Hits in one bundle: the rows of a spreadsheet; about a minute of writing XML; some minutes of encoding.
MOST: dict[Form, int] = {"csv": 1_000_000, "mpeg7": 10_000, "clips": 200}
MISSING = "MISSING.txt"


class Bundling(Exporting, Presenting):
    def bundle(self, hits: Sequence[Hit], form: Form, file: PathLike) -> list[str]:
        """Write hits as CSV, or as a ZIP of their shots' MPEG-7 documents or of their clips.

        Gives the causes for clips that could not be cut; the ZIP lists them too.
        """
        if not hits:
            raise UsageError("There is nothing to download.")
        if len(hits) > MOST[form]:
            raise UsageError(f"A download of {form} holds up to {MOST[form]:,} hits, not {len(hits):,}.")
        target = full_path(file)
        if form == "clips":
            return self._zip_clips(hits, target)
        if form == "mpeg7":
            self._zip_documents(hits, target)
        else:
            from mpeg7engine.results.spreadsheet import hits_csv

            target.write_text(hits_csv(list(hits)), "utf-8-sig")  # without the mark, Excel garbles names
        return []

    def _zip_documents(self, hits: Sequence[Hit], target: Path) -> None:
        shots = {shot for hit in hits for shot in (hit.shot, *(each.shot for each in hit.objects))}
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as bundle:
            for name, pieces in self.documents(shots=shots):
                bundle.writestr(name, b"".join(pieces))

    def _zip_clips(self, hits: Sequence[Hit], target: Path) -> list[str]:
        spans = {(hit.shot, hit.end): hit for hit in hits}  # several saved objects may share a shot
        with TemporaryDirectory(dir=target.parent) as folder:
            clips, problems = self._cut([*spans.values()], Path(folder))
            if not clips:
                raise NotFoundError("\n".join(problems))
            with zipfile.ZipFile(target, "w") as bundle:
                for clip in clips:
                    bundle.write(clip, clip.name)
                if problems:
                    bundle.writestr(MISSING, "\n".join([*problems, ""]).encode(errors="backslashreplace"))
        return problems
