"""An MPEG-7 file, ours or another tool's, as an account of each video in it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path, PureWindowsPath

from mpeg7engine import ids
from mpeg7engine.errors import DocumentError
from mpeg7engine.model import Annotation, Shot, Video, VideoObject
from mpeg7engine.xml.context import Context, Skipped, Span, settings_of
from mpeg7engine.xml.elements import Element, below, child, children, name_of, type_of
from mpeg7engine.xml.parse import elements
from mpeg7engine.xml.read_descriptors import APPEARANCE
from mpeg7engine.xml.read_places import camera
from mpeg7engine.xml.read_segments import (
    MOVING,
    SEGMENTS,
    STILL,
    Contents,
    descriptor,
    interval_of,
    note_systems,
    read_contents,
)
from mpeg7engine.xml.read_videos import address_of, context_of, video_of
from mpeg7engine.xml.shelf import Account, Shelf, Shelved

MOST_PARTS = 1_000_000  # shots, images and timed texts in one file; memory holds a little for each
CONTENT = ("Video", "AudioVisual", "Audio", "Image")
_ZERO = Fraction(0)
_WATCHED = [name + end for name in (*CONTENT, *SEGMENTS, "Segment") for end in ("", "Type")] + [
    "DescriptionUnit"
]
_SAYS_SHOT = re.compile(r"(?<![a-z])shot(?![a-z]|[ _-]list)", re.IGNORECASE)
_SAYS_WORDS = re.compile(r"speech|speaker|transcri|caption|subtitle", re.IGNORECASE)


@dataclass
class Reading:
    accounts: list[Account] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # what was read, by its name in the singular
    skipped: Skipped = field(default_factory=Skipped)


@dataclass
class _Open:
    """A video whose end has not been reached."""

    context: Context
    account: Account
    layers: dict[Element | None, list[Shelved]] = field(default_factory=dict)  # by outermost decomposition
    labelled: set[Element | None] = field(default_factory=set)  # the layers that say they hold shots
    groups: set[Element] = field(default_factory=set)  # segments, such as scenes, whose parts were shots
    unended: list[tuple[Element | None, Shot]] = field(default_factory=list)  # given without a duration


def read(path: Path, shelf: Shelf) -> Reading:
    """Raises DocumentError when the file is not XML, or is past a limit."""
    return _Reader(path, shelf).read()


class _Reader:
    def __init__(self, path: Path, shelf: Shelf) -> None:
        self.path, self.shelf = path, shelf
        self.reading = Reading()
        self.open: dict[Element, _Open] = {}
        self.spent: Element | None = None
        self.parts = 0

    def read(self) -> Reading:
        for element in elements(self.path, _WATCHED):
            if _is_segment(element):
                self._segment(element)
            if _is_content(element) and not any(map(_is_content, element.iterancestors())):
                self._content(element)
            elif element.getparent() is None:
                self._rest(element)
            if self.parts > MOST_PARTS:
                raise DocumentError(
                    f"it has more than {MOST_PARTS:,} shots, images and timed texts; split it"
                )
        self._gather()
        return self.reading

    def _opened(self, holder: Element) -> _Open:
        if holder not in self.open:
            context = context_of(holder, self.reading.skipped)
            audio = name_of(holder) == "Audio"
            self.open[holder] = _Open(
                context, Account(str(self.path), Video("", ""), bool(context.own), audio=audio)
            )
        return self.open[holder]

    def _release(self, element: Element) -> None:
        """The parser may still be writing just after this element, so it is removed one turn late."""
        element.clear(keep_tail=True)
        if self.spent is not None and (parent := self.spent.getparent()) is not None:
            parent.remove(self.spent)
        self.spent = element

    def _segment(self, element: Element) -> None:
        above = list(element.iterancestors())
        outer = [each for each in above if _is_segment(each)]
        if any(map(_says_shot, outer)) or any(name_of(each) in (*MOVING, *STILL) for each in above):
            return  # a part of a shot, read with it
        located = [each for each in (element, *outer) if child(each, "MediaLocator") is not None]
        holders = [each for each in above if _is_content(each)] or located or [*above[-1:], element][:1]
        video = self._opened(holders[-1])
        context = video.context
        with context.skipped.if_wrong(name_of(element)):
            interval = interval_of(context, element)
            if outer and element not in video.groups and (interval is None or interval[1] is None):
                return  # a keyframe, or a track of the segment around it
            context.systems.clear()
            for each in reversed(above):
                note_systems(context, each)
            self._place(video, element, above, interval)
        if not _is_audio(element):
            video.groups.update(outer)
        if not video.account.video.path:  # shot lists may name the media in each segment
            video.account.video = Video("", address_of(element))
        video.groups.discard(element)
        self.parts += 1
        self._release(element)

    def _place(
        self,
        video: _Open,
        element: Element,
        above: list[Element],
        interval: tuple[Fraction, Fraction | None] | None,
    ) -> None:
        span = interval and (interval[0], interval[1] or interval[0])
        found = read_contents(video.context, element, span)
        criteria = above[0].get("criteria", "") if above else ""
        if element in video.groups or _is_audio(element) or _SAYS_WORDS.search(criteria):
            self._loose(video, found, span)
        elif span is None or interval is None:
            self._loose(video, replace(found, objects=[]), None)
            raise DocumentError("it has no MediaTime")
        else:
            layer = next((each for each in reversed(above) if name_of(each) == "TemporalDecomposition"), None)
            if found.segmented or _says_shot(element):
                video.labelled.add(layer)
            shot = self._shot(video.context, element, span, found)
            if interval[1] is None:
                video.unended.append((layer, shot))
            else:
                self._shelve(video, layer, shot)

    def _shot(self, context: Context, element: Element, span: Span, found: Contents) -> Shot:
        shot = Shot("", *span, tuple(found.objects), found.activity, annotations=tuple(found.annotations))
        systems = below(element, "Header", "IntegratedCoordinateSystem")
        if not context.own:
            context.skipped.note("camera motion (writers do not agree on its parameters)", len(systems))
            return replace(shot, segmented=found.segmented)
        for system in systems[:1]:
            with context.skipped.if_wrong("camera motion"):
                shot = replace(shot, camera=camera(context, system, shot.start))
        settings = settings_of(element) or {}
        name = ids.shot_id(context.own, *span)
        objects = ids.with_ids(name, shot.objects)
        claimed = {each.get("id") for each in (element, *below(element, "SpatioTemporalDecomposition", "*"))}
        false = claimed - {name, *(each.id for each in objects)}
        context.skipped.note("an ID that does not cover its description (given a new one)", len(false))
        return replace(
            shot,
            id=name,
            objects=objects,
            continues=settings.get("continues") == "true",
            segmented=settings.get("segmented") != "false",
        )

    def _shelve(self, video: _Open, layer: Element | None, shot: Shot) -> None:
        video.layers.setdefault(layer, []).append(self.shelf.put(shot))
        self.reading.counts.update(shot=1, object=len(shot.objects), annotation=len(shot.annotations))

    def _loose(self, video: _Open, found: Contents, span: Span | None) -> None:
        """Text and regions for whichever shots they overlap. Text without a time is about them all."""
        start, end = span or (_ZERO, None)
        video.account.annotations += [
            Annotation(note.text, start, end) if note.start is None else note for note in found.annotations
        ]
        video.account.objects += found.objects
        self.parts += len(found.annotations) + len(found.objects)
        self.reading.counts.update(object=len(found.objects), annotation=len(found.annotations))
        self.reading.skipped.note(
            "MotionActivity (of something other than a shot)", found.activity is not None
        )

    def _content(self, element: Element) -> None:
        video = self._opened(element)
        still = name_of(element) == "Image" or type_of(element) in STILL
        described = video_of(video.context, element, still)
        span = (_ZERO, _ZERO) if still else (_ZERO, described.duration) if described.duration else None
        found = read_contents(video.context, element, span, whole_image=still)
        if found.annotations and not video.context.own and (name := self._own_name(element, described)):
            found.annotations = [note for note in found.annotations if note.text != name]
            found.objects = found.objects if found.annotations else [o for o in found.objects if o != _BLANK]
        whole = span and not (video.layers or video.unended) and (found.objects or found.activity)
        if span and whole:
            shot = Shot("", *span, tuple(found.objects), found.activity, annotations=tuple(found.annotations))
            self._shelve(video, None, replace(shot, segmented=still or found.segmented))
        else:
            self._loose(video, found, None)
        self._close(element, described)
        self._release(element)

    def _own_name(self, element: Element, described: Video) -> str:
        """A title that only repeats the file's name says nothing."""
        first = element.getroottree().getroot()[:2]
        named = [each for part in first for each in children(part, "PrivateIdentifier")]
        return PureWindowsPath(described.path).name or (named[0].text or "" if named else "")

    def _close(self, holder: Element, described: Video) -> None:
        video = self.open.pop(holder)
        account = video.account
        account.video = replace(described, path=described.path or account.video.path)
        starts = sorted(
            {shot.start for _, shot in video.unended} | {e.start for v in video.layers.values() for e in v}
        )
        following = dict(zip(starts, [*starts[1:], described.duration], strict=False))
        for layer, shot in video.unended:  # a list of cuts: each shot lasts until the next
            if (end := following[shot.start]) and end > shot.start:
                self._shelve(video, layer, replace(shot, end=end))
            else:
                self.reading.skipped.note("VideoSegment (nothing says when it ends)")
                self._loose(video, Contents(annotations=list(shot.annotations)), (shot.start, shot.start))
        for layer in sorted(
            video.layers, key=lambda each: (each not in video.labelled, -len(video.layers[each]))
        ):
            account.shots += video.layers[layer]
        if account.objects and not account.shots:  # regions of a video that nobody cut into shots
            span = min(each.start for each in account.objects), max(each.end for each in account.objects)
            account.shots.append(self.shelf.put(Shot("", *span, segmented=False)))
            self.reading.counts.update(shot=1)
        position = (settings_of(holder) or {}).get("position", "")[:18]
        account.position = int(position) if position.isdecimal() else 0
        self.parts += 1
        if account.shots or account.annotations or account.objects:
            self.reading.accounts.append(account)
        elif _is_content(holder):
            self.reading.skipped.note(f"{name_of(holder)} (it has no shots, descriptors or text)")

    def _rest(self, root: Element) -> None:
        """What is outside any video: bare segments, and bare descriptors, each set of which is one image."""
        for holder in list(self.open):
            self._close(holder, Video("", ""))
        context, images = Context(self.reading.skipped), [dict[str, object]()]
        waiting = list(children(root))[::-1] if type_of(root) not in APPEARANCE else [root]
        while waiting:
            kind = type_of(element := waiting.pop())
            if kind in APPEARANCE:
                with context.skipped.if_wrong(kind):
                    key, value = descriptor(context, element, None)
                    images += [{}] * (key in images[-1])
                    images[-1][key] = value
            elif re.search(
                "^Description$|^DescriptionUnit$|Collection|^MultimediaContent$", name_of(element)
            ):
                waiting += list(children(element))[::-1]
                if name_of(element) == "DescriptionUnit" and "Collection" not in kind:
                    context.skipped.note(f"{kind} (not read)", child(element) is not None)
            elif element is not self.spent and kind not in ("DescriptionMetadata", "DescriptionProfile"):
                known = kind in ("MediaTime", "MotionActivity", "MotionTrajectory")
                context.skipped.note(f"{kind} ({'it belongs to no video' if known else 'not read'})")
        for fields in filter(None, images):
            shot = Shot("", _ZERO, _ZERO, (replace(_BLANK, **fields),))  # type: ignore[arg-type]
            self.reading.accounts.append(
                Account(str(self.path), Video("", "", still=True), shots=[self.shelf.put(shot)])
            )
            self.reading.counts.update(shot=1, object=1)

    def _gather(self) -> None:
        """A sound track's text goes to the document's video, when it has just one."""
        accounts = self.reading.accounts
        seen = [each for each in accounts if not each.audio]
        if len(seen) == 1 and not seen[0].video.still:
            seen[0].annotations += [note for each in accounts if each.audio for note in each.annotations]
            accounts[:] = seen
        for each in accounts:
            each.alone = len(accounts) == 1
        self.reading.counts.update("image" if each.video.still else "video" for each in accounts)


_BLANK = VideoObject("", "picture", _ZERO, _ZERO)


def _is_content(element: Element) -> bool:
    name = name_of(element)
    if name == "DescriptionUnit":
        return type_of(element) in (*MOVING, "StillRegion")
    return name in CONTENT and child(element, name) is None  # `<VideoType><Video>` is one video


def _is_segment(element: Element) -> bool:
    name = name_of(element)
    return name in SEGMENTS or (name in ("Segment", "DescriptionUnit") and type_of(element) in SEGMENTS)


def _is_audio(segment: Element) -> bool:
    return "AudioSegment" in (name_of(segment), type_of(segment))


def _says_shot(segment: Element) -> bool:
    unit = child(segment, "StructuralUnit")
    label = "" if unit is None else " ".join([unit.get("href", ""), *unit.itertext()])
    return bool(_SAYS_SHOT.search(label or f"{segment.get('id', '')} {type_of(segment)}"))
