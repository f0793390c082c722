"""Damaged exports, and what must hold whatever a library makes of one."""

import re
import warnings
from dataclasses import replace

import numpy as np

from mpeg7engine import DocumentError, Library
from mpeg7engine.extract.describe import describe_still
from mpeg7engine.knowledge.reading import read_knowledge
from mpeg7engine.knowledge.statements import document
from mpeg7engine.knowledge.votes import Embedding
from tests import made

NUMBERS = (
    "0",
    "1",
    "-1",
    "2",
    "31",
    "32",
    "64",
    "255",
    "256",
    "0.5",
    "1e308",
    "1e-320",
    "9" * 18,
    "9" * 30,
    "null",
)
TEXTS = (
    "",
    " ",
    "any",
    "RedCar",
    "Bus",
    "not Bus",
    "like o0123456789abcdef",
    "withdrawn",
    "neutral",
    "\\u0000",
    "\\ud800",
    "İ\\u200d",
    "\\U000E0100a",
    "9999-12-31T23:59:59-23:59",
    "1970-01-01T00:00:00+14:00",
)
LISTS = ("[]", "null", "[0]", "[0,0]", "[0,0,0]", "[1,0]", "[[]]", "{}")
TERMS = ("[]", "_:b", "()", "<urn:x>", "<<( <a:> <a:> 1 )>>", "true", '"x"@en')
_RULES = (
    (r"(?<=[\[,:])-?\d[\d.]*(?=[\],}])", NUMBERS),
    (r'(?<=\\":)-?\d[\d.]*', NUMBERS),
    (r"\[[^\[\]]*\]", LISTS),
    (r'(?<=[ :]")[^"\\]*(?="[ ^},])', TEXTS),
    (r"<urn:[^>]*>|\b(?:object|video|judgement):\w+", TERMS),
    (r",\d+(?=\])|\n    [^\n]*;", ("",)),
)


def described():
    """Moving objects that have every descriptor."""
    random = np.random.default_rng(0)
    things = []
    for lane in range(3):
        picture = random.integers(0, 255, (48, 64, 4), np.uint8)
        picture[..., 3] = 255 * (np.hypot(*np.mgrid[-24:24, -32:32]) < 12 + 4 * lane)
        (still,) = describe_still("v", picture).shot.objects
        path = made.thing(at=(0.2, 0.2 + 0.3 * lane), to=(0.8, 0.5))
        moving = ("kind", "start", "end", "track", "local", "integrated")
        things.append(replace(still, **{name: getattr(path, name) for name in moving}))
    return things


def seeds(folder):
    """Sound exports by media type, and objects for the library that imports them."""
    with Library(folder / "source") as library:
        things = described()
        (shot,) = made.add(library, made.shot(*things))
        a, b, c = (each.id for each in shot.objects)
        library.define("Bus", "any")
        library.define("Coach", "Bus, not background")
        library.feedback("Bus", [a, c], [b], user="ann")
        library.feedback("Bus", withdraw=[c], user="ann")
        library.feedback("RedCar", [c], user="bob", shape="negative")
        library._embed_snapshots({a: Embedding("model", bytes(8))})
        found = {}
        for name, media_type in (("k.ttl", "text/turtle"), ("k.jsonld", "application/ld+json")):
            library.export_knowledge(folder / name)
            found[media_type] = (folder / name).read_text("utf-8")
    return found, [replace(each, area=0.5) for each in things]


def mutated(text, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        if chance.random() < 0.1:
            first = chance.randrange(len(text))
            text = text[:first] + chance.choice('"<>[]{}\\.;\0') + text[first + chance.choice((0, 1, 40)) :]
            continue
        pattern, choices = chance.choice(_RULES)
        if found := list(re.finditer(pattern, text)):
            place = chance.choice(found)
            text = text[: place.start()] + chance.choice(choices) + text[place.end() :]
    return text.encode()


def examine(data, media_type, things, folder):
    """A file is refused and changes nothing, or it trains, imports once, and exports again. True if taken."""
    try:
        knowledge = read_knowledge(data, media_type)
    except DocumentError:
        return False
    with Library(folder) as library, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        made.add(library, made.shot(*things))
        before = library._db.mark()
        try:
            library._learn(knowledge)
        except DocumentError:
            assert library._db.mark() == before
            return False
        before = library._db.mark()
        library._learn(knowledge)
        library._learn(read_knowledge("".join(document(library._knowledge())).encode(), "text/turtle"))
        assert library._db.mark() == before, "importing again changed the library"
        for keyword in {each.keyword for each in library.judgements()}:
            for method in ("svm", "gmm") if "like" not in library._keyword(keyword)[1].definition else ():
                assert all(np.isfinite(hit.score) for hit in library.query(keyword, method=method))
    return True
