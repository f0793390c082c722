"""Writes the fixture of a new format version, once: `python -m tests.formats.freeze`. It needs `semantic`.

The fixture is a library that uses every table, its two kinds of export, and a record of what it held.
"""

import hashlib
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import to_builtins
from PIL import Image

from mpeg7engine import Library
from mpeg7engine.model import Annotation
from mpeg7engine.records import plain
from mpeg7engine.store.catalogue import stamp_of
from mpeg7engine.store.database import FILE_NAME, FORMAT_VERSION
from tests.library.films import film
from tests.made import BLUE, add, shot, thing

MACHINE = "fixture"


def described(library):
    """What an export carries too. Words and scores are left out: a release may improve them."""
    return {
        "shots": {each.id: [each.start, each.end, each.text] for each in library.shots()},
        "objects": {
            each.id: to_builtins(library.description(each.id), enc_hook=str) for each in library.objects()
        },
        "keywords": {k.name: k.definition for k in library.keywords() if k.name in ("Box", "Sky", "Face")},
        "judgements": plain(library.judgements()),
        "ranges": plain(library._ranges()),
    }


def held(library):
    def digest(picture):
        return picture and hashlib.sha256(picture).hexdigest()

    search = library.search("boxes", "editor")
    return described(library) | {
        "videos": plain(library.videos()),
        "keyframes": {s.id: (k := library.keyframe(s.id)) and digest(k.keyframe) for s in library.shots()},
        "examples": {
            e.id: digest(library.example_thumbnail("boxes", e.id, "editor")) for e in search.examples
        },
        "saved": [each.id for each in search.saved],
        "tokens": plain(library.tokens()),
    }


def fill(library, media):
    Image.new("RGB", (96, 64), (200, 30, 30)).save(media / "still.png")
    Image.new("RGB", (96, 64), (30, 30, 200)).save(media / "example.png")
    files = [film(media / "box.mp4", 1, shots=2), film(media / "gone.mp4", 2), media / "still.png"]
    library.index(files)
    library.embed()
    box, other, gone = (o.id for f in files[:2] for o in library.objects(f) if o.kind == "moving")
    library.define("Crate", "red, moving")
    library.define("Sky", "blue, top")
    library.delete_keyword("Face")
    library.feedback("Crate", relevant=[box, gone], irrelevant=[other], user="archivist")
    library.feedback("Crate", relevant=[other], color="neutral", user="editor")
    library.feedback("Crate", irrelevant=[box], user="editor")
    library.feedback("Crate", withdraw=[box], user="editor")
    library.rename_keyword("Crate", "Box")
    library.remove(files[1])
    library.start_search("boxes", [box, media / "example.png"], user="editor")
    library.save_objects("boxes", other, "editor")
    for file in files[::2]:
        library._link(library.description(file), Path("/media", file.name), stamp_of(file))
    things = (thing(BLUE, at=(n / 61, 0.3 + n % 7 / 20), size=(0.02 + n / 300, 0.1)) for n in range(1, 61))
    add(library, shot(*things, annotations=(Annotation("Flood at the café"),)), name="described.mp4")
    library.fit_ontology()
    return library.issue_token("editor")


def main():
    target = Path(__file__).with_name(f"{FORMAT_VERSION}.zip")
    if target.exists():
        raise SystemExit(f"{target.name} exists, and a fixture is never made again.")
    os.environ["MPEG7_MACHINE"] = MACHINE
    with TemporaryDirectory() as media, TemporaryDirectory() as name:
        folder = Path(name)
        with Library(folder / "library") as library:
            token = fill(library, Path(media))
            library.export(folder / "export")
            library.export_knowledge(folder / "taught.jsonld")
            (folder / "held.json").write_text(json.dumps({"token": token, "held": held(library)}))
        with closing(sqlite3.connect(folder / "library" / FILE_NAME)) as database:
            database.execute("VACUUM")
        for derived in ("cache", "staging"):
            shutil.rmtree(folder / "library" / derived, ignore_errors=True)
        shutil.make_archive(str(target.with_suffix("")), "zip", folder)


if __name__ == "__main__":
    main()
