"""Playing hits. Only media that the owner indexed or linked is ever opened."""

from pathlib import Path

import numpy as np

from mpeg7engine.errors import MediaError, NotFoundError
from mpeg7engine.library.catalogue import Catalogue, _shot_records, media_problem
from mpeg7engine.results import playback
from mpeg7engine.results.playback import Playback, TrackedObject
from mpeg7engine.store import catalogue

MOST_SHOTS = 200  # played in one go, for a hit across shots: a quarter of an hour of an edited programme


class Playing(Catalogue):
    def playback(self, shot: str, until: float | None = None) -> Playback:
        """A shot with its tracks; with `until`, also the shots that follow it up to that time.

        An object's ID stands for its shot.
        """
        table = self._table()
        rows = self._object_rows(table, [shot])
        shot = self._object_records(table, rows)[0].shot if rows[0] >= 0 else shot
        (first,), stored = self._rows(table, "shots", [shot]), catalogue.video_holding(self._db, shot)
        if first < 0 or stored is None:
            raise self._unknown("shot", shot)
        rows = table.shots_in(table.shots["video"][[first]])
        position = int(first - rows[0])
        later = rows[position + 1 :][: MOST_SHOTS - 1]
        rows = np.append(first, later[table.shots["start"][later] < (until or 0)])
        shots = _shot_records(table, rows)
        described = filter(None, (catalogue.shot(self._db, each.id) for each in shots))
        tracks = {each.id: each.track for whole in described for each in whole.objects}
        records = self._object_records(table, table.objects_in(rows))
        problem = media_problem(stored)
        pieces = [] if problem else [p for s in shots for p in playback.pieces_of(s.id, s.start, s.end)]
        return Playback(
            stored.record,
            tuple(shots),
            position,
            tuple(TrackedObject(each, tracks.get(each.id)) for each in records),
            playback.browser_type(Path(stored.video.path)) if pieces else None,
            tuple(pieces),
            problem and f"{stored.video.path} {problem}.",
        )

    def playable_file(self, video_id: str) -> tuple[Path, str]:
        """A video's own file and its media type, if browsers play it."""
        media = self._media(video_id)
        if kind := playback.browser_type(media):
            return media, kind
        raise NotFoundError(f"Browsers do not play {media} as it is. Ask for the previews of its shots.")

    def preview(self, shot: str, piece: int = 0) -> Path:
        """An MP4 of one of the `pieces` that `playback` gives. It is made once, and kept in the cache."""
        if (described := catalogue.shot(self._db, shot)) is None:
            raise self._unknown("shot", shot)
        media = self._media(shot)
        pieces = playback.pieces_of(described.id, float(described.start), float(described.end))
        if not 0 <= piece < len(pieces):
            raise NotFoundError(f"The preview of {shot} has no piece {piece}.")
        target = self._cache / "previews" / f"{described.id}-{piece}-of-{len(pieces)}.mp4"
        if not target.exists():
            from mpeg7engine.results.clips import cut_clip

            target.parent.mkdir(parents=True, exist_ok=True)
            playback.make_room(target.parent)
            try:
                cut_clip(media, pieces[piece].start, pieces[piece].end, target, playback.PREVIEW_SIDE)
            except MediaError as error:
                raise MediaError(f"{media}: {error}.") from error
        return target
