"""Which media file an account describes: by its MediaUri, then by file stem. A doubt pairs nothing."""

import mimetypes
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from mpeg7engine.model import Video
from mpeg7engine.xml.addresses import is_absolute
from mpeg7engine.xml.shelf import Account

DOCUMENT_SUFFIXES = (".xml", ".mp7", ".mpeg7", ".mpg7")
LENGTH_SLACK = 2.0  # seconds, or `LENGTH_SHARE` if more: catalogues round, and count the sound's length
LENGTH_SHARE = 0.02
MOST_NAMED = 3  # files that a doubtful description might describe, in the message about it
DEEPEST = 12  # folders compared, from the file upward

_DOCUMENT_END = re.compile(f"({'|'.join(map(re.escape, DOCUMENT_SUFFIXES))})+$", re.IGNORECASE)
Key = tuple[str, ...]
Strength = tuple[int, int]  # how it was paired, then how many parts of the path agree; higher is surer


@dataclass(frozen=True)
class Match:
    candidates: Sequence[Video] = ()  # more than one when it cannot be told which
    strength: Strength = (0, 0)


def is_document(path: str) -> bool:
    """An imported video that names no media has its document's path."""
    return path.lower().endswith(DOCUMENT_SUFFIXES)


def resolved(account: Account) -> str:
    """A relative address counts from its document's folder."""
    address = account.video.path
    if address and account.document and not is_absolute(address):
        return posixpath.normpath(posixpath.join(posixpath.dirname(account.document), address))
    return address


def stored_account(video: Video) -> Account:
    """An imported video, to be paired like a document."""
    if is_document(video.path):
        return Account(video.path, replace(video, path=""), stored=True)
    return Account("", video, stored=True)


def media_file(path: str) -> Video:
    """What a file's name tells of it."""
    return Video(
        "",
        path,
        still=(mimetypes.guess_type(f"x{posixpath.splitext(path)[1]}")[0] or "").startswith("image/"),
    )


def parts_of(path: str) -> Key:
    """Without regard to letter case, the form of accents, or the system that wrote it."""
    if re.match(r"[a-z][a-z0-9+.-]+://", path, re.IGNORECASE):
        try:
            path = unquote(urlsplit(path).path)
        except ValueError:
            path = ""
    plain = unicodedata.normalize("NFC", path).casefold()
    return tuple(part for part in re.split(r"[/\\]", plain) if part not in ("", ".", ".."))[-DEEPEST:]


def stem_of(path: str) -> str:
    """Of the media: `talk.mp4`, `talk.xml`, `talk.mp4.xml` and `talk.captions.xml` all give `talk`."""
    name = _DOCUMENT_END.sub("", "".join(parts_of(path)[-1:]))
    return re.sub(r"(?<=.)\.[0-9]?[a-z][a-z0-9]*$", "", name)


def may_be_same(described: Video, media: Video) -> bool:
    if described.still != media.still and not media.path.lower().endswith(".gif"):
        return False
    if described.duration and media.duration:
        return abs(described.duration - media.duration) <= max(LENGTH_SLACK, LENGTH_SHARE * media.duration)
    return True


def fits(account: Account, media: Video) -> bool:
    """Its length agrees, and no shot starts well past the end."""
    last = max((each.start for each in account.shots), default=0)
    return may_be_same(account.video, media) and (not media.duration or last <= media.duration + LENGTH_SLACK)


class Media:
    """Files, found by any ending of their paths."""

    def __init__(self, videos: Iterable[Video]) -> None:
        self._exact: dict[str, list[Video]] = defaultdict(list)
        self._names: dict[Key, list[Video]] = defaultdict(list)
        self._stems: dict[Key, list[Video]] = defaultdict(list)
        for video in videos:
            self._exact[video.path].append(video)
            parts = parts_of(video.path)
            for index, key in ((self._names, parts), (self._stems, _without_suffix(parts))):
                for ending in _endings(key):
                    index[ending].append(video)

    def match(self, account: Account) -> Match:
        address, document = resolved(account), account.document
        if address in self._exact:
            return Match(self._exact[address][-1:], (5, 0))
        tries = [(4, self._names, parts_of(address)), (3, self._stems, _without_suffix(parts_of(address)))]
        if account.alone and document:
            named = parts_of(_DOCUMENT_END.sub("", document))
            tries += [(2, self._names, named), (2, self._stems, named)]
            tries += [(1, self._stems, (*named[:-1], stem_of(document)))]
        for how, index, key in tries:
            for ending in _endings(key):
                if found := list(islice((e for e in index.get(ending, ()) if fits(account, e)), MOST_NAMED)):
                    if index is self._names and _is_another_file(address, found[0].path):
                        return Match()
                    return Match(found, (how, len(ending)))
        return Match()

    def pair(self, accounts: Iterable[Account]) -> tuple[dict[Account, Video], dict[Account, str]]:
        """The accounts that have a file, and for the others why not."""
        claims: dict[Video, list[tuple[Strength, Account]]] = defaultdict(list)
        paired, unpaired = {}, {}
        for account in accounts:
            found = self.match(account)
            if len(found.candidates) == 1:
                claims[found.candidates[0]].append((found.strength, account))
            elif found.candidates:
                unpaired[account] = f"it could describe {' or '.join(e.path for e in found.candidates)}"
            else:
                unpaired[account] = "no video has its name"
        for video, claimants in claims.items():
            surest = _surest(claimants)
            for _, account in claimants:
                if _names_media(account) in (None, surest):
                    paired[account] = video
                else:
                    unpaired[account] = f"another description fits {video.path} as well or better"
        return paired, unpaired


def _is_another_file(address: str, namesake: str) -> bool:
    """The file that an address names is still there, and is no copy of this one. Neither is opened."""
    if not re.match("/[^/]", address) or parts_of(address)[-1:] != parts_of(namesake)[-1:]:
        return False
    try:
        return Path(address).stat().st_size != Path(namesake).stat().st_size
    except (OSError, ValueError):
        return False


def _names_media(account: Account) -> Key | None:
    """What tells it from an account of another file of the same name. Text alone may join any."""
    if account.stored:
        return (account.video.id,)
    if not account.shots and not is_absolute(account.video.path):
        return None
    return _without_suffix(parts_of(resolved(account))) or parts_of(posixpath.dirname(account.document))


def _surest(claimants: list[tuple[Strength, Account]]) -> Key | None:
    naming = [
        (strength, name) for strength, account in claimants if (name := _names_media(account)) is not None
    ]
    best = max((strength for strength, _ in naming), default=None)
    names = {name for strength, name in naming if strength == best}
    return names.pop() if len(names) == 1 else None


def _without_suffix(parts: Key) -> Key:
    return (*parts[:-1], posixpath.splitext(parts[-1])[0]) if parts else ()


def _endings(key: Key) -> Iterator[Key]:
    """The longest first."""
    return (key[first:] for first in range(len(key)))
