"""Pages of cards: the library's shots in order, and any hits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mpeg7engine.errors import NotFoundError, UsageError
from mpeg7engine.library.catalogue import Catalogue, media_problem
from mpeg7engine.model import KINDS
from mpeg7engine.qlang.lexicon import fold
from mpeg7engine.rank.pages import MOST_ON_PAGE, PAGE
from mpeg7engine.records import Hit, ObjectRecord, VideoRecord
from mpeg7engine.store import catalogue, keyframes
from mpeg7engine.table import Rows, Table

if TYPE_CHECKING:
    from mpeg7engine.results.cards import Card, CardPage

ON_CARD = 6  # objects, unless more were found: their buttons fill one row
USUAL_SHAPE = (480, 270)  # pixels, for linked media whose description gives no size


class Browsing(Catalogue):
    def browse(self, named: str = "", offset: int = 0, size: int = PAGE) -> "CardPage":
        """Shots in order of path and time, of the videos whose path holds `named` or whose ID it is."""
        from mpeg7engine.results.cards import CardPage

        table = self._table()
        rows = table.shots_in(_videos_named(table, named))
        part = window(offset, size, len(rows))
        return CardPage(self._shot_cards(table, rows[part]), len(rows), part.start)

    def find_videos(
        self, named: str = "", offset: int = 0, size: int = PAGE
    ) -> tuple[list[VideoRecord], int]:
        """One page of the videos that `browse` shows, and how many there are."""
        table = self._table()
        rows = _videos_named(table, named)
        ids = table.videos["id"][rows[offset:][: checked_size(size)]].tolist()
        found = (catalogue.video(self._db, each.decode()) for each in ids)
        return [each.record for each in found if each], len(rows)

    def revision(self) -> int:
        """Changes whenever a video enters or leaves."""
        return self._table().revision

    def cards(self, hits: Iterable[Hit]) -> tuple["Card", ...]:
        table, listed = self._table(), list(hits)
        rows = self._rows(table, "shots", [hit.shot for hit in listed]).tolist()
        return tuple(
            replace(self._card(table, row, hit.objects), end=hit.end, score=hit.score)
            for hit, row in zip(listed, rows, strict=True)
            if row >= 0  # else its video has just been removed
        )

    def shot_picture(self, shot: str) -> bytes:
        """A JPEG of the keyframe. For a shot that was imported, the middle frame of its linked media."""
        if pictures := keyframes.keyframe(self._db, shot):
            return pictures.keyframe
        from mpeg7engine.extract.decode.grab import pictures_at
        from mpeg7engine.extract.thumbnails import KEYFRAME_SIDE, keyframe

        if (described := catalogue.shot(self._db, shot)) is None:
            raise self._unknown("shot", shot)
        middle = (described.start + described.end) / 2
        return keyframe(next(pictures_at(self._media(shot), [middle], KEYFRAME_SIDE)))

    def object_picture(self, object_id: str, *, cut: bool = False) -> bytes:
        """A JPEG of an object in its surroundings or, `cut` out of them, a PNG."""
        from mpeg7engine.results.cards import cut_out

        if (pictures := self.object_pictures(object_id)) is None:
            raise NotFoundError(f"The library has no picture of {object_id}.")
        return cut_out(pictures) if cut else pictures.thumbnail

    def _shot_cards(self, table: Table, rows: Rows) -> tuple["Card", ...]:
        return tuple(self._card(table, row, ()) for row in rows.tolist())

    def _card(self, table: Table, row: int, found: Sequence[ObjectRecord]) -> "Card":
        from mpeg7engine.results.cards import Card, card_object, size_of

        shot, start, end, video = (table.shots[name][row].item() for name in ("id", "start", "end", "video"))
        shot, ids = shot.decode(), {each.id.encode() for each in found}
        pictures = keyframes.keyframe(self._db, shot)
        ranked = _by_prominence(
            table, table.objects_in(np.array([row])), pictures.time if pictures else start
        )
        others = ranked[[each not in ids for each in table.objects["id"][ranked].tolist()]]
        room, objects = max(0, ON_CARD - len(found)), []
        for each in (*found, *self._object_records(table, others[:room])):
            own = self.object_pictures(each.id) if pictures else None
            objects.append(card_object(each, own, own.outline if own and each.shot == shot else ()))
        size = size_of(pictures.keyframe) if pictures else None
        card = Card(
            shot, table.path(video), start, end, None, size, tuple(objects), len(found), len(others[room:])
        )
        return card if pictures else self._with_media(card)

    def _with_media(self, card: "Card") -> "Card":
        """An imported shot shows a frame of its media, if that is linked, with boxes for outlines."""
        from mpeg7engine.results.cards import box_outline

        stored = catalogue.video_holding(self._db, card.shot)
        if stored is None or media_problem(stored):
            return card
        video, middle, objects = stored.video, (card.start + card.end) / 2, []
        for each in card.objects:
            described = catalogue.video_object(self._db, each.id)
            track = described.track if described and each.start <= middle <= each.end else None
            objects.append(replace(each, outline=box_outline(track, middle)) if track else each)
        size = (video.width, video.height) if video.width and video.height else USUAL_SHAPE
        return replace(card, keyframe=size, objects=tuple(objects))


def checked_size(size: int) -> int:
    if not 0 <= size <= MOST_ON_PAGE:
        raise UsageError(f"A page holds at most {MOST_ON_PAGE}.")
    return size


def window(offset: int, size: int, total: int) -> slice:
    """A page that lies past the end, as after marks have shortened the list, is the last one."""
    if offset < 0:
        raise UsageError("The offset cannot be negative.")
    if checked_size(size) and offset >= total:
        offset = max(0, total - 1) // size * size
    return slice(offset, offset + size)


def _by_prominence(table: Table, rows: Rows, time: float) -> Rows:
    """Moving objects before the background; of each, those that are there at this time; then the largest."""
    objects = table.objects
    absent = (objects["start"][rows] > time) | (objects["end"][rows] < time)
    background = objects["kind"][rows] == KINDS.index("background")
    return rows[np.lexsort((-np.nan_to_num(objects["size"][rows]), absent, background))]


def _videos_named(table: Table, named: str) -> Rows:
    rows, wanted = table.videos_by_path, fold(named.strip())
    if not wanted:
        return rows
    by_id = table.videos["id"][rows] == wanted.encode(errors="replace")
    return rows[by_id] if by_id.any() else rows[[wanted in fold(table.path(row)) for row in rows.tolist()]]
