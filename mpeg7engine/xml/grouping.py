"""Which of other tools' accounts describe one video, and what that video is called in a library."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace

from mpeg7engine import ids
from mpeg7engine.model import Video
from mpeg7engine.packing import pack
from mpeg7engine.xml.addresses import is_absolute
from mpeg7engine.xml.pairing import is_document, may_be_same, parts_of, resolved, stem_of
from mpeg7engine.xml.shelf import Account, Shelf


def identity(account: Account, shelf: Shelf) -> str:
    """A full address names one video. Relative ones are shared by many, so there the content counts too."""
    address = account.video.path
    digest = hashlib.sha256(_bytes(address or stem_of(account.document)))
    if not is_absolute(address):
        digest.update(pack((account.annotations, account.objects)))
        for each in account.shots:
            digest.update(shelf.packed(each))
    return ids.content_id("v", digest.digest())


def grouped(accounts: Iterable[Account]) -> list[list[Account]]:
    """By address; an account without one joins the one group of its stem. Those with shots come first."""
    groups: dict[object, list[Account]] = {}
    by_stem: dict[str, list[list[Account]]] = defaultdict(list)
    for account in sorted(accounts, key=lambda each: (not each.video.path, not each.shots)):
        stem, folder = stem_of(account.video.path or account.document), posixpath.dirname(account.document)
        key: object = resolved(account) or ((folder, stem, account.video.still) if account.alone else account)
        if not account.video.path and account.alone and key not in groups:
            named = [each for each in by_stem[stem] if may_be_same(account.video, each[0].video)]
            beside = [each for each in named if posixpath.dirname(each[0].document) == folder]
            if len(found := beside or named) == 1:
                found[0].append(account)
                continue
        if key not in groups:
            groups[key] = []
            if account.video.path:
                by_stem[stem].append(groups[key])
        groups[key].append(account)
    return list(groups.values())


def may_continue(held: Video, account: Account) -> bool:
    """Whether names allow that an account is about a video that was imported earlier."""
    address = account.video.path
    if not may_be_same(account.video, held) or not (address or account.alone):
        return False
    if is_document(held.path):
        return bool(address) or posixpath.dirname(held.path) == posixpath.dirname(account.document)
    shorter, longer = sorted((parts_of(address), parts_of(held.path)), key=len)
    return longer[len(longer) - len(shorter) :] == shorter


def combined(held: Video | None, accounts: Sequence[Account]) -> Video:
    """What is known stays; what is unknown is taken from the first account that gives it."""
    video = held or accounts[0].video
    for account in accounts:
        given = account.video
        unknown = (each.name for each in fields(video) if getattr(video, each.name) is None)
        video = replace(video, **{name: getattr(given, name) for name in unknown})
        if given.path and (not video.path or (is_document(video.path) and not is_document(given.path))):
            video = replace(video, path=given.path)
    return video if video.path or accounts[0].own else replace(video, path=accounts[0].document)


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
