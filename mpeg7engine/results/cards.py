"""Shots as cards to look at and judge: a keyframe with its objects outlined, a page at a time."""

import io
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from mpeg7engine.knowledge.votes import Standing
from mpeg7engine.model import Kind, Track
from mpeg7engine.ontology.words import telling
from mpeg7engine.pictures import ObjectPictures, Outline
from mpeg7engine.records import ObjectRecord

Size = tuple[int, int]  # width and height in pixels

FINE = 3  # a cut-out's edge is drawn this much larger and then reduced, which smooths it


@dataclass(frozen=True, slots=True)
class CardObject:
    id: str
    kind: Kind
    start: float
    end: float
    words: tuple[str, ...]  # those that stand alone
    outline: Outline  # on the card's keyframe; empty when it is not in that frame
    thumbnail: Size | None  # None when it was only imported
    cutout: Outline  # within the thumbnail


@dataclass(frozen=True, slots=True)
class Card:
    shot: str
    video: str  # the media's full path
    start: float
    end: float
    score: float | None
    keyframe: Size | None  # None when there is no picture to show
    objects: tuple[CardObject, ...]  # those that were found, in the query's order; then the most prominent
    found: int  # how many of them were found
    more: int  # objects of the shot that the card leaves out
    judged: bool = False  # the object that a mark is about counts as relevant already
    own: bool = False  # by this user's own mark


@dataclass(frozen=True, slots=True)
class TermRecord:
    label: str
    description: str
    keyword: str | None  # the one that marks on this term's objects teach


@dataclass(frozen=True, slots=True)
class CardPage:
    cards: tuple[Card, ...]
    total: int  # on all pages
    offset: int = 0
    hidden: int = 0  # left out as judged or skipped
    terms: tuple[TermRecord, ...] = ()
    term: int = 0  # the one that marks are about
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Matches:
    """What a description holds for."""

    objects: int
    shots: int
    cards: tuple[Card, ...]  # the best
    picked: Mapping[str, tuple[str, ...]]  # by descriptor, the words of which one must hold
    rest: tuple[str, ...]  # the description's other conditions
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class VotedObject:
    id: str
    standing: Standing
    relevant: tuple[str, ...]  # users' names
    irrelevant: tuple[str, ...]
    own: bool | None  # whether this user called it relevant; None without their vote
    object: ObjectRecord | None  # None when the library does not have its video


@dataclass(frozen=True, slots=True)
class VotePage:
    objects: tuple[VotedObject, ...]  # the latest first
    total: int  # on all pages
    offset: int
    users: Mapping[str, int]  # how many judgements each has made


def card_object(record: ObjectRecord, pictures: ObjectPictures | None, outline: Outline) -> CardObject:
    size, cutout = (size_of(pictures.thumbnail), pictures.cutout) if pictures else (None, ())
    words = tuple(word for word in telling(record.words) if word != record.kind)
    return CardObject(record.id, record.kind, record.start, record.end, words, outline, size, cutout)


def size_of(jpeg: bytes) -> Size:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        return image.size


def box_outline(track: Track, time: float) -> Outline:
    """For an object of which only the track is known."""
    left, top, right, bottom = (
        float(np.interp(time, track.times, side)) for side in zip(*track.boxes, strict=True)
    )
    return (((left, top), (right, top), (right, bottom), (left, bottom)),)


def cut_out(pictures: ObjectPictures) -> bytes:
    """A PNG of the object alone: what lies outside its outline is transparent."""
    with Image.open(io.BytesIO(pictures.thumbnail), formats=["JPEG"]) as stored:
        image = stored.convert("RGBA")
    size = FINE * image.width, FINE * image.height
    inside = Image.new("1", size)
    for polygon in pictures.cutout:
        part = Image.new("1", size)
        ImageDraw.Draw(part).polygon([(x * size[0], y * size[1]) for x, y in polygon], 1)
        inside = ImageChops.logical_xor(inside, part)
    alpha = inside.convert("L").reduce(FINE)
    if box := alpha.getbbox():
        image.putalpha(alpha)
        image = image.crop(box)
    written = io.BytesIO()
    image.save(written, "PNG", compress_level=1)
    return written.getvalue()
