"""Find for each account the video of the library that it belongs to: its home."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from mpeg7engine import ids
from mpeg7engine.model import Video
from mpeg7engine.store import catalogue
from mpeg7engine.store.catalogue import StoredVideo
from mpeg7engine.store.database import Database
from mpeg7engine.xml.grouping import combined, grouped, identity, may_continue
from mpeg7engine.xml.merge import Merged
from mpeg7engine.xml.pairing import Media, media_file, stem_of, stored_account
from mpeg7engine.xml.shelf import Account, Shelf

MOST_NAMESAKES = 50  # earlier imports of one stem that are compared; past that the name says nothing


@dataclass
class Home:
    id: str
    accounts: list[Account] = field(default_factory=list)
    media: str | None = None  # the file to link it to
    absorbed: list[Video] = field(default_factory=list)  # earlier imports that become this video


def with_shots(db: Database, shelf: Shelf, video: Video) -> Account:
    return replace(stored_account(video), shots=[shelf.put(each) for each in catalogue.shots(db, video.id)])


def merge(db: Database, shelf: Shelf, home: Home) -> tuple[Video, Merged, bool]:
    """The video that a home's accounts make, its shots, and whether the library has them so already."""
    stored = catalogue.video(db, home.id)
    accounts = [*home.accounts, *(with_shots(db, shelf, each) for each in home.absorbed)]
    video = replace(combined(stored.video if stored else None, accounts), id=home.id)
    held = with_shots(db, shelf, video).shots
    indexed = bool(held) and catalogue.shot_pictures(db, shelf.get(held[0]).id) is not None

    def trusted(account: Account) -> bool:
        """Nobody adds to the shots and objects that we extracted, except an export of the same."""
        return not indexed and (not video.extractor or account.video.extractor == video.extractor)

    merged = Merged(shelf, video, held, accounts, trusted)
    same = bool(stored) and all(a == b for a, b in zip_longest(merged, map(shelf.get, held)))
    return video, merged, same


def homes_of(
    db: Database, shelf: Shelf, accounts: Sequence[Account], files: Sequence[Path]
) -> Iterator[Home]:
    """Our own videos first. Each home must be stored before the next is asked for."""
    earlier = list(catalogue.videos(db))
    own: dict[str, Home] = {}
    for account in sorted((each for each in accounts if each.own), key=lambda each: each.position):
        own.setdefault(account.video.id, Home(account.video.id)).accounts.append(account)
    firsts = [home.accounts[0] for home in own.values()]
    known = {each.video.id for each in earlier}

    new = [each.video for each in firsts if each.video.extractor and each.video.id not in known]
    imported = [stored_account(e.video) for e in earlier if not _is_media(e) and e.video.id not in own]
    for account, video in Media(new).pair(imported)[0].items():
        own[video.id].absorbed.append(replace(account.video, path=account.video.path or account.document))

    # A description that was imported, then exported, may meet its video here.
    passed_on = [each for each in firsts if not each.video.extractor and each.video.id not in known]
    for account, video in Media(e.video for e in earlier if _is_media(e)).pair(passed_on)[0].items():
        own[account.video.id].id = video.id

    if files:
        _find_media(db, list(own.values()), files)
    yield from own.values()
    if foreign := [each for each in accounts if not each.own]:
        yield from _foreign_homes(db, shelf, foreign, files)


def _is_media(stored: StoredVideo) -> bool:
    return stored.linked or bool(stored.video.extractor)


def _find_media(db: Database, homes: Sequence[Home], files: Sequence[Path]) -> None:
    """A video that we indexed is known by its content, under any name."""
    wanted = {}
    for home in homes:
        stored = catalogue.video(db, home.id)
        if not stored or not stored.linked or catalogue.stamp_of(stored.video.path) != stored.stamp:
            wanted[home.id] = home
    by_name = {home.accounts[0]: home for home in wanted.values() if not home.accounts[0].video.extractor}
    for account, file in Media(media_file(str(each)) for each in files).pair(by_name)[0].items():
        by_name[account].media = file.path
    unseen = {name: home for name, home in wanted.items() if home.accounts[0].video.extractor}
    stems = {stem_of(home.accounts[0].video.path) for home in unseen.values()}
    for path in sorted(files, key=lambda each: stem_of(each.name) not in stems):
        if not unseen:
            break
        with suppress(OSError, KeyError):  # the report says which media was not found
            unseen.pop(ids.video_id(path)).media = str(path)


def _foreign_homes(
    db: Database, shelf: Shelf, accounts: Sequence[Account], files: Sequence[Path]
) -> Iterator[Home]:
    stored = list(catalogue.videos(db))
    names = {account: identity(account, shelf) for account in accounts}
    media = {each.video.path: each.video for each in stored if _is_media(each)}
    offered = {str(each): media.get(str(each)) or media_file(str(each)) for each in files}
    paired = Media(offered.values()).pair(accounts)[0]
    paired |= Media(media.values()).pair(each for each in accounts if each not in paired)[0]
    imported = {each.video.id: each.video for each in stored if not each.video.extractor}
    namesakes: dict[str, list[Video]] = defaultdict(list)
    for video in imported.values():
        namesakes[stem_of(video.path)].append(video)

    by_file: dict[Video, list[Account]] = defaultdict(list)
    for account in sorted(paired, key=lambda each: not each.shots):
        by_file[paired[account]].append(account)
    for file, group in [
        *by_file.items(),
        *((None, each) for each in grouped(a for a in accounts if a not in paired)),
    ]:
        before = [imported.pop(names[each]) for each in group if names[each] in imported]
        first = group[0]
        if file and file.id:
            home = Home(file.id, group)
        elif before:
            home = Home(before[0].id, group)
        else:
            earlier = _earlier(db, shelf, group, namesakes[stem_of(first.video.path or first.document)])
            home = Home(earlier or names[first], group)
        home.absorbed = [each for each in before if each.id != home.id]
        home.media = file.path if file and not file.id else None
        yield home


def _earlier(db: Database, shelf: Shelf, group: list[Account], namesakes: Iterable[Video]) -> str | None:
    """The earlier import that holds all this already, or the only one that it does not contradict."""
    fitting = []
    possible = [each for each in namesakes if may_continue(each, group[0])]
    for video in possible if len(possible) <= MOST_NAMESAKES else ():
        if catalogue.video(db, video.id):
            _, merged, same = merge(db, shelf, Home(video.id, group))
            if not any(merged.displaced.values()):
                if same:
                    return video.id
                fitting.append(video.id)
    return fitting[0] if len(fitting) == 1 else None
